// The index keeps resolved graphs. That must spare work, and never outlive the sources that it came from.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { callees, callers, callGraph, classify, indexCommits } from "../../src/index.ts";
import { openDatabase } from "../../src/store/sqlite.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const CALLER = { "use.cpp": '#include "lib.h"\nvoid use() { put(1); }\n' };
const WIDE = { ...CALLER, "lib.h": "inline void put(long) {}\n" };
const BOTH = { ...CALLER, "lib.h": "inline void put(long) {}\ninline void put(int) {}\n" };

function setUp(...commits) {
  const repo = repoWith(...commits).dir;
  const index = join(scratchDir(), "index.db");
  const notices: string[] = [];
  const where = { repo, index, onNotice: (text) => notices.push(text) };
  const targetsAt = async (rev) => {
    const { edges } = await callees({ ...where, rev, symbol: "use" });
    return edges.map(({ targetLine }) => targetLine);
  };
  const sql = (text) => {
    const database = openDatabase(index);
    const result = text.startsWith("SELECT") ? database.prepare(text).pluck().all()[0] : database.exec(text);
    database.close();
    return result;
  };
  return { where, notices, targetsAt, sql };
}

test("after `index`, callers and callees are answered without any file's detail", async () => {
  const { where, targetsAt, sql, notices } = setUp(WIDE);
  await indexCommits(where);
  sql("UPDATE facts SET detail = 'unreadable'");
  expect(await targetsAt("HEAD")).toEqual([1]);
  expect((await callers({ ...where, symbol: "put" })).edges).toMatchObject([{ caller: "use" }]);
  expect(notices).toEqual([]);
});

test("an untouched file's edges follow a change to another file", async () => {
  const { targetsAt } = setUp(WIDE, BOTH);
  expect([await targetsAt("HEAD~1"), await targetsAt("HEAD"), await targetsAt("HEAD~1")]).toEqual([[1], [2], [1]]);
});

test("an untouched template's edges follow the instances that other files make", async () => {
  const making = (...classes) => ({
    "lib.h": `struct A { void save() {} };
      struct B { void save() {} };
      template <class T> void use(T& store) { store.save(); }
      template <class T> void relay(T& store) { use(store); }\n`,
    ...Object.fromEntries(
      classes.map((name, i) => [`app${i}.cpp`, `#include "lib.h"\nvoid run${i}(${name}& it) { relay(it); }\n`]),
    ),
  });
  const { where } = setUp(making("A"), making("A", "A"), making("A", "B"), making("B", "B"));
  const targets = [];
  for (const rev of ["HEAD~3", "HEAD~2", "HEAD~1", "HEAD"]) {
    const { edges } = await callees({ ...where, rev, symbol: "use" });
    targets.push(edges.flatMap(({ confidence, targetLine }) => (confidence === "guess" ? [] : targetLine)));
  }
  expect(targets).toEqual([[1], [1], [1, 2], [2]]);
});

test("a change redoes its own file and those that looked up what it changed", async () => {
  const model = (value, more = "") => ({
    "limits.fpp": `constant SIZE = ${value}\n${more}`,
    "sized.fpp": "constant TWICE = SIZE * 2\n",
    "spare.fpp": "constant THRICE = SPARE * 3\n",
  });
  const { where, sql } = setUp(model(1), model(2), model(2, "constant SPARE = 1\n"));
  const shardsAfter = async (revision) => {
    await indexCommits({ ...where, revisions: [revision] });
    return sql("SELECT count(*) FROM shards JOIN graphs ON graph = graphs.id WHERE paths LIKE '%limits.fpp%'");
  };
  expect([await shardsAfter("HEAD~2"), await shardsAfter("HEAD~1"), await shardsAfter("HEAD")]).toEqual([3, 4, 6]);
});

test("a run that was stopped keeps the files that it had resolved", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`f${n}.c`, `void f${n}() { f${n + 1}(); }\n`]),
  );
  const { where, notices } = setUp(files);
  const stop = ({ task, done }) => {
    if (task === "resolving" && done > 150) throw new Error("stopped");
  };
  await expect(indexCommits({ ...where, workers: 1, onProgress: stop })).rejects.toThrow("stopped");
  expect((await indexCommits(where)).commits).toMatchObject([{ parsed: 0, resolved: 200 - 128 }]);
  for (const n of [1, 199]) {
    expect((await callers({ ...where, symbol: `f${n}` })).edges).toMatchObject([{ caller: `f${n - 1}` }]);
  }
  expect(notices).toEqual([]);
});

test.each([
  ["UPDATE shards SET edges = substr(edges, 1, length(edges) - 1)", "damaged rows"],
  ["UPDATE shards SET edges = substr(edges, 2)", "lost some of its rows"],
  ["DELETE FROM shards", "lost some of its rows"],
])("damage is noticed, and the graph resolved again: %s", async (damage, cause) => {
  const { targetsAt, sql, notices } = setUp(BOTH);
  await targetsAt("HEAD");
  sql(damage);
  expect(await targetsAt("HEAD")).toEqual([2]);
  expect(notices).toEqual([expect.stringContaining(cause)]);
});

const versions = (count) => Array.from({ length: count }, (_, n) => ({ ...WIDE, "other.cpp": `int n = ${n};\n` }));
const CPP_GRAPHS = "SELECT count(*) FROM graphs WHERE paths LIKE '%use.cpp%'";

test("graphs that were not used for weeks go, with the shards that no other has", async () => {
  const { targetsAt, sql } = setUp(...versions(3));
  for (const rev of ["HEAD~2", "HEAD~1"]) await targetsAt(rev);
  sql("UPDATE graphs SET used_on = used_on - 30");
  expect(await targetsAt("HEAD")).toEqual([1]);
  expect([sql(CPP_GRAPHS), sql("SELECT count(*) FROM shards")]).toEqual([2, 4]);
});

test("pruning drops older graphs first, and keeps the latest usable", async () => {
  const { where, targetsAt, sql, notices } = setUp(...versions(4));
  await indexCommits({ ...where, revisions: ["HEAD~3", "HEAD~2", "HEAD~1", "HEAD"] });
  sql("UPDATE graphs SET paths = paths || printf('%.40000c', ' ')");
  const { index: before } = await indexCommits({ ...where, revisions: [] });
  const { pruned } = await indexCommits({ ...where, revisions: [], maxBytes: before.bytes - 1 });
  expect([pruned, sql(CPP_GRAPHS)]).toEqual([0, 1]);
  expect((await indexCommits(where)).commits).toMatchObject([{ parsed: 0, resolved: 0 }]);
  expect([await targetsAt("HEAD"), notices]).toEqual([[1], []]);
});

test("a file that comes or goes below a link redoes only the files that name it", async () => {
  const repo = repoWith();
  const others = { "lib/old.h": "void old() {}\n", "lib/old.py": "x = 1\n", "other.cpp": "void other() {}\n" };
  const users = { "use.cpp": '#include "inc/new.h"\nvoid use() { PUT; }\n', "use.py": "import inc.new\n" };
  const added = { "lib/new.h": "void put() {}\n#define PUT put()\n", "lib/new.py": "y = 1\n" };
  for (const files of [{}, added, { "more.cpp": "", "more.py": "" }]) {
    repo.commit({ ...others, ...users, ...files });
    symlinkSync("lib", join(repo.dir, "inc"));
    repo.git("add", "inc");
    repo.git("commit", "--amend", "--no-edit");
    const { commits } = await indexCommits({ repo: repo.dir });
    const full = await callGraph({ repo: repo.dir, index: join(scratchDir(), "index.db") });
    expect(await callGraph({ repo: repo.dir })).toEqual(full);
    expect(full.edges.some(({ targetPath }) => targetPath === "lib/new.py")).toBe(files === added);
    if (files === added) expect(commits[0].resolved).toBe(4);
  }
});

test("a question resolves only the languages that the change or the findings are in", async () => {
  const files = (call: string) => ({ "a.cpp": `void f() {}\nvoid g() { ${call} }\n`, "a.py": "def f():\n    pass\n" });
  const repo = repoWith(files(""), files("f();")).dir;
  const graphsAfter = async (path: string) => {
    await classify({ repo, base: "HEAD~1", findings: [{ path, line: 1 }] });
    return (await indexCommits({ repo, revisions: [] })).index.graphs;
  };
  expect([await graphsAfter("a.cpp"), await graphsAfter("a.py")]).toEqual([2, 3]);
});

test("an index of format 1 opens with all its facts", async () => {
  const { where, targetsAt, sql, notices } = setUp(BOTH);
  await indexCommits(where);
  sql(`
    DROP TABLE graphs; DROP TABLE shards; DROP TABLE callers; DROP TABLE summaries; DROP TABLE contents; DROP TABLE flows;
    ALTER TABLE blobs ADD COLUMN parsed INTEGER NOT NULL DEFAULT 1;
    CREATE VIRTUAL TABLE skims USING fts5(words, content = '', contentless_delete = 1, detail = none);
    CREATE TABLE answers (sources TEXT, path TEXT, json TEXT NOT NULL, UNIQUE (sources, path));
    INSERT INTO blobs (id, key, parsed, used_on) VALUES (9, 'only scanned', 0, 1);
    INSERT INTO mentions (rowid, words) VALUES (9, 'scanned');
    PRAGMA user_version = 1`);
  expect(await indexCommits(where)).toMatchObject({ commits: [{ parsed: 0, resolved: 2 }], index: { blobs: 2 } });
  expect([await targetsAt("HEAD"), sql("SELECT * FROM pragma_user_version"), notices]).toEqual([[2], 4, []]);
});
