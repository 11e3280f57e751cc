import { beforeAll, describe, expect, test } from "vitest";
import { DEFAULT_BLOCK_ON } from "../../src/contract/effects.ts";
import type { Files } from "../support/repo.ts";
import { AFTER, BEFORE, pullRequest } from "./support.ts";

async function hunksOf(before: Files, after: Files) {
  const { changeMap } = await pullRequest(before, after).bundle();
  return Object.fromEntries(changeMap.files.map(({ path, hunks }) => [path, hunks]));
}

/** Each case is one file of a single change. */
function asChange(cases: readonly (readonly [string, string, string, ...unknown[]])[]) {
  const side = (index: 1 | 2) => Object.fromEntries(cases.map((one) => [one[0], one[index]]));
  return [side(1), side(2)] as const;
}

const names = (symbols = []) => symbols.map(({ symbol }) => symbol);

describe("the kind of a hunk", () => {
  const cases = [
    ["value.c", "int f() { return 1; }\n", "int f() { return 2; }\n", "behaviour"],
    ["wrap.c", "void f() {\n  g(1, 2);\n}\n", "void f() {\n  g(1,\n    2);\n}\n", "formatting"],
    ["brace.c", "void f() {\n  g();\n}\n", "void f()\n{\n  g();\n}\n", "formatting"],
    ["string.c", 'char *s = "a b";\n', 'char *s = "a  b";\n', "behaviour"],
    ["comment.c", "int a; // one\n", "int a; // two\n", "docs"],
    ["disabled.c", "void f() {\n  g();\n}\n", "void f() {\n  // g();\n}\n", "behaviour"],
    ["define.h", "#define N 1\n", "#define N 2\n", "behaviour"],
    ["include.c", '#include "a.h"\n', '#include "b.h"\n', "behaviour"],
    ["entry.c", "int a[] = {\n  1,\n  2,\n};\n", "int a[] = {\n  1,\n};\n", "behaviour"],
    ["dedent.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", "behaviour"],
    ["leave.py", "def f():\n    b()\n    c()\n", "def f():\n    b()\nc()\n", "behaviour"],
    ["docstring.py", 'def f():\n    """One."""\n', 'def f():\n    """Two."""\n', "docs"],
    ["query.py", 'Q = [\n    """one""",\n]\n', 'Q = [\n    """two""",\n]\n', "behaviour"],
    ["indent.yml", "a:\n  b: 1\n", "a:\nb: 1\n", "behaviour"],
    ["trailing.yml", "a: 1  \n", "a: 1\n", "formatting"],
    ["endings.txt", "a\r\n", "a\n", "formatting"],
    ["README.md", "One\n", "Two\n", "docs"],
    ["docs/conf.py", "a = 1\n", "a = 2\n", "behaviour"],
    ["tests/test_a.py", "a = 1\n", "a = 2\n", "test"],
    ["poetry.lock", "1\n", "2\n", "generated"],
    ["marked.c", "// @generated\nint a;\n", "// @generated\nint b;\n", "generated"],
    ["newly-marked.c", "int a;\n", "// @generated\nint b;\n", "behaviour"],
    ["out/table.c", "int a;\n", "int b;\n", "generated"],
  ] as const;
  const attributes = { ".gitattributes": "out/** linguist-generated\n" };
  const [before, after] = asChange(cases);
  let hunks: Awaited<ReturnType<typeof hunksOf>>;
  beforeAll(async () => {
    hunks = await hunksOf({ ...before, ...attributes }, { ...after, ...attributes });
  });

  test.each(cases)("%s", (path, _before, _after, kind) => {
    expect(hunks[path].map((hunk) => hunk.kind)).toEqual([kind]);
  });
});

describe("deleted guards", () => {
  const body = (text: string) => `void f(int *p) {\n${text}}\n`;
  const cases = [
    ["exit.c", body("  if (!p)\n    return;\n  use(p);\n"), body("  use(p);\n"), ["2 if (!p)"]],
    ["assert.c", body("  assert(p);\n  use(p);\n"), body("  use(p);\n"), ["2 assert(p);"]],
    [
      "weaker.c",
      body("  if (p && q) {\n    use(p);\n  }\n"),
      body("  if (q) {\n    use(p);\n  }\n"),
      ["2 if (p && q) { replaced"],
    ],
    ["unwrapped.py", "def f(p):\n    if p:\n        use(p)\n", "def f(p):\n    use(p)\n", ["2 if p:"]],
    ["added.c", body("  use(p);\n"), body("  assert(p);\n  use(p);\n"), []],
    ["whole.c", body("  if (p) {\n    log(p);\n  }\n  use(p);\n"), body("  use(p);\n"), []],
    ["spaced.c", body("  if (p)\n    use(p);\n"), body("  if ( p )\n    use(p);\n"), []],
  ] as const;
  let hunks: Awaited<ReturnType<typeof hunksOf>>;
  beforeAll(async () => {
    hunks = await hunksOf(...asChange(cases));
  });

  test.each(cases)("%s", (path, _before, _after, expected) => {
    const guards = hunks[path].flatMap(({ deletedGuards }) => deletedGuards);
    expect(guards.map(({ line, source, isReplaced }) => `${line} ${source}${isReplaced ? " replaced" : ""}`)).toEqual(
      expected,
    );
  });
});

test("a hunk has its symbols, callers and tests, and the old code that it newly reaches", async () => {
  const users = {
    "cli.py": "from api import handle\n\n\ndef run():\n    handle(1)\n",
    "tests/test_cli.py": "from cli import run\n\n\ndef test_run():\n    run()\n\n\ndef test_other():\n    pass\n",
  };
  const [hunk] = (await hunksOf({ ...BEFORE, ...users }, { ...AFTER, ...users }))["api.py"];
  expect(hunk).toMatchObject({ kind: "behaviour", headLine: 5, headCount: 1, tested: "yes", untested: [] });
  expect(names(hunk.symbols)).toEqual(["api.handle"]);
  expect(hunk.callers).toMatchObject({ count: 1, first: [{ path: "cli.py", line: 5, caller: "cli.run" }] });
  expect(hunk.newlyReaches).toMatchObject({ count: 1, first: [{ symbol: "store.grow", hops: 1, certain: true }] });
  expect(DEFAULT_BLOCK_ON).toContain(hunk.newlyReaches.first[0].effect);
  expect(hunk.tests).toMatchObject([{ symbol: expect.stringContaining("test_run"), hops: 2 }]);
});

test("a test reaches a route through its client", async () => {
  const side = (value: number) => ({
    "app.py": `from flask import Flask\napp = Flask("a")\n${["one", "two"].map((name) => `@app.route("/${name}")\ndef ${name}():\n    return ${value}\n`).join("")}`,
    "tests/test_app.py": 'def test_one(client):\n    client.get("/one")\n',
  });
  const hunks = (await hunksOf(side(1), side(2)))["app.py"];
  expect(hunks.map(({ tested }) => tested)).toEqual(["yes", "no"]);
});

test("the worksheet names the functions that a hunk widens, and not the fields that it mentions", async () => {
  const lib = "class Job:\n    size = 1\n    def run(self):\n        pass\n";
  const side = (body: string) => ({ "lib.py": lib, "app.py": `from lib import Job\ndef go(job: Job):\n    ${body}\n` });
  const { read } = await pullRequest(side("pass"), side("job.run(Job.size)")).bundle();
  expect(read("change-map.json")).toContain("lib.Job.size");
  expect(read("worksheet.txt")).toMatch(/widens: lib.Job.run \(lib.py:3, \w+\)\n/);
});

test("each hunk is credited with what it reaches, though another reaches it too", async () => {
  const file = (call: string) => `void old() {}\nvoid a() {\n${call}}\nvoid b() {\n${call}}\n`;
  const hunks = (await hunksOf({ "a.c": file("") }, { "a.c": file("  old();\n") }))["a.c"];
  expect(hunks.map(({ newlyReaches }) => names(newlyReaches.first))).toEqual([["old"], ["old"]]);
});

test("a deleted guard newly reaches what it protected, and a cut search is a limit", async () => {
  const file = (guard: string) => `void far() {}\nvoid near() { far(); }\nvoid f(int *p) {\n${guard}  near();\n}\n`;
  const pr = pullRequest({ "a.c": file("  if (!p) return;\n") }, { "a.c": file("") });
  const { changeMap } = await pr.bundle({ maxHops: 1 });
  expect(changeMap.files[0].hunks[0].newlyReaches.first).toMatchObject([{ symbol: "near", certain: false }]);
  expect(changeMap).toMatchObject({ status: "partial", limits: [{ kind: "max-hops" }] });
});

test("untested functions are named, and code that cannot be followed is not called untested", async () => {
  const after = {
    "lib.py": "def used():\n    pass\n\n\ndef unused():\n    pass\n",
    "test_lib.py": "from lib import used\n\n\ndef test_used():\n    used()\n",
    "lonely.py": "def f():\n    pass\n",
    "main.go": "package main\n",
  };
  const hunks = await hunksOf({}, after);
  expect(hunks["lib.py"]).toMatchObject([{ tested: "yes", untested: [{ symbol: "lib.unused" }] }]);
  expect(hunks["lonely.py"]).toMatchObject([{ tested: "no", tests: [] }]);
  expect(hunks["main.go"]).toMatchObject([{ tested: "unknown", untested: [] }]);
});

test("a deletion belongs to the symbol that lost it, not to the next one", async () => {
  const hunks = await hunksOf(
    { "a.c": "void gone() {}\nvoid kept() {\n  one();\n  two();\n}\n" },
    { "a.c": "void kept() {\n  one();\n}\n" },
  );
  expect(hunks["a.c"].map((hunk) => [names(hunk.symbols), names(hunk.removedSymbols)])).toEqual([
    [[], ["gone"]],
    [["kept"], []],
  ]);
});
