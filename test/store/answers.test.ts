// The index keeps what resolvers answered. That must spare work, and never outlive the sources that it came from.
import { join } from "node:path";
import { expect, test } from "vitest";
import { callees, indexCommits } from "../../src/index.ts";
import { openDatabase } from "../../src/store/sqlite.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const CALLER = { "use.cpp": '#include "lib.h"\nvoid use() { put(1); }\n' };
const WIDE = { ...CALLER, "lib.h": "inline void put(long) {}\n" };
const BOTH = { ...CALLER, "lib.h": "inline void put(long) {}\ninline void put(int) {}\n" };

function setUp(...commits) {
  const repo = repoWith(...commits).dir;
  const index = join(scratchDir(), "index.db");
  const notices: string[] = [];
  const targetsAt = async (rev) => {
    const { edges } = await callees({ repo, index, rev, symbol: "use", onNotice: (text) => notices.push(text) });
    return edges.map(({ targetLine }) => targetLine);
  };
  const sql = (text) => {
    const database = openDatabase(index);
    const statement = database.prepare(text);
    const result = text.startsWith("SELECT") ? statement.pluck().get() : statement.run();
    database.close();
    return result;
  };
  return { repo, index, notices, targetsAt, sql };
}

test("a repeated question is answered without the files' detail", async () => {
  const { targetsAt, sql, notices } = setUp(WIDE);
  expect(await targetsAt("HEAD")).toEqual([1]);
  sql("UPDATE facts SET detail = 'unreadable'");
  expect(await targetsAt("HEAD")).toEqual([1]);
  expect(notices).toEqual([]);
});

test("an untouched file's edges follow a change to another file", async () => {
  const { targetsAt } = setUp(WIDE, BOTH);
  expect([await targetsAt("HEAD~1"), await targetsAt("HEAD"), await targetsAt("HEAD~1")]).toEqual([[1], [2], [1]]);
});

test("damaged answers are noticed, and worked out again", async () => {
  const { targetsAt, sql, notices } = setUp(BOTH);
  await targetsAt("HEAD");
  sql("UPDATE answers SET json = substr(json, 2)");
  expect(await targetsAt("HEAD")).toEqual([2]);
  expect(notices).toEqual([expect.stringContaining("damaged rows")]);
});

test("only the latest answers are kept, and pruning drops them before any facts", async () => {
  const commits = Array.from({ length: 14 }, (_, n) => ({ ...WIDE, "other.cpp": `int n = ${n};\n` }));
  const { repo, index, targetsAt, sql } = setUp(...commits);
  for (const back of commits.keys()) await targetsAt(`HEAD~${back}`);
  expect(sql("SELECT count(DISTINCT sources) FROM answers")).toBe(12);

  sql("UPDATE answers SET json = json || printf('%.20000c', ' ')");
  const { index: before } = await indexCommits({ repo, index, revisions: [] });
  const { pruned } = await indexCommits({ repo, index, revisions: [], maxBytes: before.bytes - 1 });
  expect([pruned, sql("SELECT count(*) FROM answers")]).toEqual([0, 0]);
});

test("a cold run does not parse a C++ file that only uses a name", async () => {
  const { targetsAt, sql } = setUp({
    ...CALLER,
    "lib.h": "void put(int);\n",
    "lib.cpp": "\n\nvoid put(int) {}\n",
    "bystander.cpp": "void other() { put(2); }\n",
  });
  expect(await targetsAt("HEAD")).toEqual([3]);
  expect(sql("SELECT count(*) FROM blobs WHERE NOT parsed")).toBe(1);
});
