import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchDir, TestRepo } from "../support/repo.ts";

function run(program: string, script: string, ...args: string[]) {
  return spawnSync(program, [join(import.meta.dirname, "../../bench/accuracy", script), ...args], { encoding: "utf8" });
}

function jsonFile(name: string, value: unknown) {
  const file = join(scratchDir(), name);
  writeFileSync(file, JSON.stringify(value));
  return file;
}

function pairsIn(json: string) {
  const { functions, calls } = JSON.parse(json) as { functions: string[][]; calls: [number, number, string][] };
  return calls.map(([caller, callee, kind]) => `${functions[caller]?.[3]} ${kind} ${functions[callee]?.[3]}`).sort();
}

describe("the scorer", () => {
  const library = "def a():\n    b()\n    c()\ndef b():\n    pass\ndef c():\n    pass\ndef d():\n    pass\n";
  const score = (...args: string[]) => run(process.execPath, "score.mjs", ...args);

  test("counts missed and invented pairs, and enforces a minimum", () => {
    const repo = new TestRepo();
    const truth = jsonFile("x.calls.json", {
      commit: repo.commit({ "m.py": library }),
      complete: true,
      functions: [
        ["m.py", 1, 3, "a"],
        ["m.py", 4, 5, "b"],
        ["m.py", 6, 7, "c"],
        ["m.py", 8, 9, "d"],
      ],
      calls: [
        [0, 1, "call"],
        [0, 3, "call"],
        [1, 2, "implicit"],
        [2, 2, "call"],
      ],
    });
    const { status, stdout } = score("--faults", "--need", "recall=0.6", repo.dir, truth);
    expect(stdout.split("\n")).toEqual([
      "  missed call: a (m.py:1) -> d (m.py:8)",
      "  invented: a (m.py:1) -> c (m.py:6)",
      "x.calls.json: recall=0.500 sureRecall=0.500 recallAllKinds=0.333 precision=0.500 surePrecision=0.500",
      "",
    ]);
    expect(status).toBe(1);
    expect(score("--need", "recall=0.5", repo.dir, truth).status).toBe(0);
    expect(score(scratchDir(), truth).status).toBe(2);
  });

  test("joins a pair that a library lies between by a short path", () => {
    const repo = new TestRepo();
    const truth = jsonFile("x.calls.json", {
      commit: repo.commit({ "m.py": library.replace("pass", "d()") }),
      functions: ["a", "b", "c", "d"].map((name, i) => ["m.py", i > 0 ? 2 * i + 2 : 1, 2 * i + 3, name]),
      calls: [
        [0, 3, "library"],
        [2, 3, "library"],
      ],
    });
    expect(score("--faults", repo.dir, truth).stdout).toMatch(/^ {2}missed through a library: c .*\n.*Libraries=0.500/);
  });

  test("scores the tests that are selected against those that fail", () => {
    const repo = new TestRepo();
    const tests = "import m\ndef test_b(n): m.b()\ndef test_c(): m.c()\ndef test_eval(): eval('m.b()')\n";
    const patch = "--- a/m.py\n+++ b/m.py\n@@ -4,3 +4,4 @@\n def b():\n+    raise Error\n     pass\n def c():\n";
    const truth = jsonFile("x.failures.json", {
      commit: repo.commit({ "m.py": library, "test_m.py": tests }),
      tests: ["test_b[1]", "test_c", "test_eval"].map((name) => `test_m.py::${name}`),
      broken: [{ name: "b", patch, failed: [0, 2] }],
    });
    expect(score("--faults", repo.dir, truth).stdout.split("\n")).toEqual([
      "  b fails test_m.py::test_eval, which is not selected",
      "x.failures.json: failingSelected=0.500 allSelected=0.333",
      "",
    ]);
  });

  test("scores verdicts by rule", () => {
    const repo = new TestRepo();
    const base = repo.commit({ "m.py": library });
    const head = repo.commit({ "m.py": `${library}def e():\n    b()\n` });
    const cases = [
      { path: "m.py", line: 11, rule: 1, expect: "introduced" },
      { path: "m.py", line: 5, rule: 2, expect: "introduced" },
      { path: "m.py", line: 7, rule: 2, expect: "introduced" },
      { path: "m.py", line: 9, rule: 3, expect: "preexisting" },
    ];
    const { stdout } = score(repo.dir, jsonFile("x.verdicts.json", { changes: [{ base, head, cases }] }));
    expect(stdout).toBe("x.verdicts.json: caught=0.500 cleared=1.000 caughtCertain=0.500 addedLines=1.000\n");
  });
});

// The makers need tools that diffreach itself does not. Name them in these variables to test the makers too.
const { LLVM_CONFIG, TRUTH_PYTHON = "" } = process.env;

test.runIf(LLVM_CONFIG)("clang's truth has each kind of pair", { timeout: 300_000 }, () => {
  const repo = new TestRepo();
  const tool = `#include "shape.h"\nstruct Dot : Round { int area() override { return 0; } };`;
  repo.commit({
    "shape.h": `
      struct Shape { virtual int area() = 0; };
      struct Round : Shape {};
      struct Disc : Round { int area() override; };
      struct Box : Shape { int area() override { return 1; } };
      template <class T> int measure(T& shape) { return shape.area(); }`,
    "disc.cpp": `#include "shape.h"\nint Disc::area() { return 3; }`,
    "tool1.cpp": tool,
    "tool2.cpp": tool,
    "main.cpp": `#include <memory>
      #include "shape.h"
      struct Lock {
        Lock() {}
        ~Lock() {}
      };
      void callback() {}
      int run(Round& round) {
        auto lock = std::make_unique<Lock>();
        auto pointer = &callback;
        return [&] { return measure(round); }();
      }`,
  });
  const units = ["main.cpp", "disc.cpp", "tool1.cpp", "tool2.cpp"].map((file) => ({
    directory: repo.dir,
    file,
    command: `c++ -c "${file}"`,
  }));
  const { stdout } = run(process.execPath, "clang-truth.mjs", "--name=a/b", repo.dir, jsonFile("units.json", units));
  expect(pairsIn(stdout)).toEqual([
    "measure virtual Disc::area",
    "measure virtual Dot::area",
    "measure virtual Dot::area",
    "run call measure",
    "run construct Lock::Lock",
    "run implicit Lock::~Lock",
    "run ref callback",
  ]);
});

test.runIf(TRUTH_PYTHON)("a traced run has each kind of pair", () => {
  const repo = new TestRepo();
  repo.commit({
    "test_all.py": "from pkg.m import run, leaf\ndef test():\n    run(leaf)\n",
    "pkg/m.py": [
      "import json",
      "class Box:\n    def __init__(self): pass\n    def __len__(self): return 0",
      "def leaf(): pass",
      "def late(_): pass",
      "def unused(): leaf()",
      "def numbers(): yield 1",
      "def consume(items): return list(items)",
      "def run(leaf):\n    leaf()\n    len(Box())\n    consume(numbers())\n    json.dumps(1j, default=late)\n",
    ].join("\n"),
  });
  const out = join(scratchDir(), "x.calls.json");
  run(TRUTH_PYTHON, "pytest_truth.py", "--name=a/b", "--package=pkg", `--out=${out}`, repo.dir);
  expect(pairsIn(readFileSync(out, "utf8"))).toEqual([
    "run call Box.__init__",
    "run call consume",
    "run call numbers",
    "run implicit Box.__len__",
    "run indirect leaf",
    "run library late",
  ]);
});

test.runIf(TRUTH_PYTHON)("a broken function is listed with the tests that fail, and then mended", () => {
  const repo = new TestRepo();
  const source = "def used():\n    pass\ndef unused():\n    pass\n";
  repo.commit({ "m.py": source, "test_m.py": "import m\ndef test_a(): pass\ndef test_b(): m.used()\n" });
  const out = join(scratchDir(), "x.failures.json");
  run(TRUTH_PYTHON, "pytest_failures.py", "--name=a/b", "--package=.", `--out=${out}`, repo.dir);
  expect(JSON.parse(readFileSync(out, "utf8"))).toMatchObject({
    tests: ["test_m.py::test_a", "test_m.py::test_b"],
    broken: [{ name: "used (m.py:1)", patch: expect.stringContaining("+    raise"), failed: [1] }],
  });
  expect(readFileSync(join(repo.dir, "m.py"), "utf8")).toBe(source);
});

test.runIf(process.env.TRUTH_TYPESCRIPT)("the TypeScript checker's truth has each kind of pair", () => {
  const repo = new TestRepo();
  repo.commit({
    "shapes.ts": `
      export interface Shape { area(): number }
      export class Disc implements Shape {
        constructor() {}
        area() { return 3; }
        get size() { return 1; }
      }
      export const log = () => {};
      export function callback() {}`,
    "main.ts": `import { callback, Disc, log as print, type Shape } from "./shapes";
      export function run(shape: Shape) {
        [new Disc().size].map(() => print());
        setTimeout(callback, shape.area());
      }`,
  });
  const compiler = `--typescript=${process.env.TRUTH_TYPESCRIPT}`;
  const { stdout } = run(process.execPath, "typescript-truth.mjs", "--name=a/b", compiler, repo.dir, ".");
  expect(pairsIn(stdout)).toEqual([
    "run call log",
    "run construct Disc.constructor",
    "run implicit Disc.size",
    "run ref callback",
    "run virtual Disc.area",
  ]);
});
