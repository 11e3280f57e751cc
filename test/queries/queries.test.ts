import { describe, expect, test } from "vitest";
import { callees, callers, callGraph, impact, indexCommits, reach } from "../../src/index.ts";
import { changeFrom } from "../support/cases.ts";
import { repoWith } from "../support/repo.ts";

const repo = repoWith({
  "db/store.hpp": "namespace db {\nstruct Store { Store(); void put(int); void put(const char*); void grow(); };\n}\n",
  "db/store.cpp": [
    '#include "db/store.hpp"',
    "namespace db {",
    "Store::Store() {}",
    "void Store::put(int key) { grow(); }",
    "void Store::put(const char* key) {}",
    "void Store::grow() {",
    "  abort();",
    "}",
    "}",
  ].join("\n"),
  "api.cpp": '#include "db/store.hpp"\nvoid handle() { db::Store store; store.put(1); }\nint main() { handle(); }\n',
}).dir;

const arrows = (edges: readonly { caller: string; callee: string }[]) =>
  edges.map(({ caller, callee }) => `${caller} > ${callee}`);

describe("callers and callees", () => {
  test("are the direct ones, unless hops are given", async () => {
    const direct = await callers({ repo, symbol: "grow" });
    expect(arrows(direct.edges)).toEqual(["db::Store::put > db::Store::grow"]);
    expect(direct.status).toBe("complete");
    const all = await callers({ repo, symbol: "grow", maxHops: 9 });
    expect(all.edges.map(({ caller, hops }) => `${hops} ${caller}`)).toEqual([
      "1 db::Store::put",
      "2 handle",
      "3 main",
    ]);
  });

  test("name the bound that cut them", async () => {
    const result = await callees({ repo, symbol: "main", maxHops: 2 });
    expect(arrows(result.edges).sort()).toEqual([
      "handle > db::Store::Store",
      "handle > db::Store::put",
      "main > handle",
    ]);
    expect(result).toMatchObject({ status: "partial", limits: [{ kind: "max-hops" }] });
  });
});

describe("a symbol is named", () => {
  test.each([
    ["db::Store::grow", [6]],
    ["Store::grow", [6]],
    ["db/store.cpp:7", [6]],
    ["put(int)", [4]],
    ["put(const char*)", [5]],
    ["Store", [2, 3, 4, 5, 6]],
  ])("as %s", async (symbol, lines) => {
    expect((await callers({ repo, symbol })).symbols.map(({ line }) => line)).toEqual(lines);
  });

  test.each(["pkg.util", "TEST(Store, Grows)"])("as answers show it: %s", async (symbol) => {
    const { dir } = repoWith({ "pkg/util.py": "print(1)\n", "store_test.cc": "TEST(Store, Grows) {}\n" });
    expect((await callees({ repo: dir, symbol })).symbols).toMatchObject([{ symbol }]);
  });

  test("ambiguously: the candidates are listed, or all are taken on request", async () => {
    await expect(callers({ repo, symbol: "put" })).rejects.toMatchObject({
      remedy: expect.stringMatching(/store.cpp:4\n.*store.cpp:5/),
    });
    expect((await callers({ repo, symbol: "put", allMatches: true })).symbols).toHaveLength(2);
  });

  test("wrongly: that is never an empty answer", async () => {
    await expect(callers({ repo, symbol: "Cache::grwo" })).rejects.toMatchObject({
      remedy: expect.stringContaining("db::Store::grow"),
    });
    await expect(callers({ repo, symbol: "nowhere.cpp:1" })).rejects.toThrow("no source file");
    await expect(callers({ repo, symbol: "api.cpp:99" })).rejects.toThrow("only 3 lines");
  });
});

test("reach gives a path, a proof that there is none, or says that it could not tell", async () => {
  const found = await reach({ repo, from: "main", to: "grow" });
  expect(arrows(found.chain)).toEqual(["main > handle", "handle > db::Store::put", "db::Store::put > db::Store::grow"]);
  expect(await reach({ repo, from: "grow", to: "main" })).toMatchObject({ reachable: false, certain: true });
  expect(await reach({ repo, from: "main", to: "grow", maxHops: 1 })).toMatchObject({
    reachable: null,
    status: "partial",
  });
});

test("the graph can be confined to a folder", async () => {
  expect(arrows((await callGraph({ repo, paths: ["db/"] })).edges)).toEqual(["db::Store::put > db::Store::grow"]);
  await expect(callGraph({ repo, paths: ["nowhere"] })).rejects.toThrow("no file or folder");
});

test("impact counts a closure as changed when its one line is", async () => {
  const { changed } = await impact(
    changeFrom(`
--- lib.ts
 const wrap = (run) => run;
-export const add = wrap(() => 1);
+export const add = wrap(() => 2);
 export const idle = wrap(() => 3);`),
  );
  expect(changed.map(({ kind, line }) => [kind, line])).toEqual([
    ["variable", 2],
    ["function", 2],
  ]);
});

test("impact lists what changed, what that newly reaches, and the tests that reach it", async () => {
  const result = await impact(
    changeFrom(`
--- lib.py
 def deep(): pass
 def near(): deep()
 def idle(): pass
 def run():
+    near()
     idle()
 def trimmed():
-    print(1)
     print(2)
--- test_lib.py
 import lib
 def test_run(): lib.run()
 def test_idle(): lib.idle()`),
  );
  expect(result.changed.map(({ symbol }) => symbol)).toEqual(["lib.run", "lib.trimmed"]);
  expect(result.reached).toMatchObject([
    { symbol: "lib.near", hops: 1, reason: "new-call", anchor: { line: 5 } },
    { symbol: "lib.deep", hops: 2, via: { caller: "lib.near" } },
  ]);
  expect(result.tests).toMatchObject([{ symbol: "test_lib.test_run", reaches: "lib.run", certain: true }]);
});

describe("the index", () => {
  const files = { "a.py": "def a(): pass\n", "b.py": "def b(): pass\n", "c.c": "int c;\n", "notes.txt": "text\n" };

  test("parses a commit once, and of its child only what changed", async () => {
    const { dir } = repoWith(files, { ...files, "a.py": "def a(): return 1\n", "copy.py": files["b.py"] });
    const { commits } = await indexCommits({ repo: dir, revisions: ["HEAD~1", "HEAD~1", "HEAD~1..HEAD"] });
    expect(commits.map(({ files, parsed }) => [files, parsed])).toEqual([
      [3, 3],
      [3, 0],
      [4, 1],
    ]);
  });

  test("is filled by the first query", async () => {
    const { dir } = repoWith({ ...files, "main.py": "from a import a\ndef main(): a()\n" });
    await callees({ repo: dir, symbol: "main.main" });
    expect((await indexCommits({ repo: dir })).commits).toMatchObject([{ parsed: 0, resolved: 0 }]);
  });

  test("can be pruned, and refills", async () => {
    const { dir } = repoWith(files);
    expect(await indexCommits({ repo: dir, maxBytes: 0 })).toMatchObject({
      pruned: 3,
      index: { blobs: 0, symbols: 0 },
    });
    expect((await callers({ repo: dir, symbol: "a.a" })).symbols).toHaveLength(1);
  });
});
