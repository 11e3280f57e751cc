// Generates histories of a small C++ and Python program, in which functions call one another at random.
import fc from "fast-check";
import { type Files, TestRepo } from "../support/repo.ts";

const FUNCTIONS = 9;
const FILES = 3;

const functionNumber = fc.nat(FUNCTIONS - 1);
const call = fc.record({ callee: functionNumber, style: fc.constantFrom("plain", "plain", "guarded", "method") });
const body = fc.array(call, { maxLength: 2 });

/** A first version, and edits that each replace one function's body. */
export const histories = fc.record({
  bodies: fc.array(body, { minLength: FUNCTIONS, maxLength: FUNCTIONS }),
  edits: fc.array(fc.tuple(functionNumber, fc.array(call, { minLength: 1, maxLength: 2 })), {
    minLength: 3,
    maxLength: 3,
  }),
});

/** One change for each edit, with a finding in every function. */
export function commitHistory({ bodies, edits }) {
  const repo = new TestRepo();
  let version = bodies;
  let base = repo.commit(filesOf(version));
  const changes = edits.map(([edited, calls], id) => {
    version = version.with(edited, calls);
    const files = filesOf(version);
    const change = { id, base, head: repo.commit(files), findings: findingsIn(files) };
    base = change.head;
    return change;
  });
  return { repo: repo.dir, changes };
}

function filesOf(bodies): Files {
  const numbers = [...bodies.keys()];
  const files = {
    "api.h": numbers
      .map((n) => `void f${n}(int x);\nstruct T${n} { virtual void run(int x) { f${n}(x); } };\n`)
      .join(""),
  };
  for (let file = 0; file < FILES; file++) {
    const own = numbers.filter((n) => n % FILES === file);
    files[`m${file}.cpp`] = `#include "api.h"\n${own.map((n) => cppFunction(n, bodies[n])).join("")}`;
    files[`m${file}.py`] = `import m0, m1, m2\n${own.map((n) => pythonFunction(n, bodies[n])).join("")}`;
  }
  return files;
}

function cppFunction(n, calls) {
  const lines = calls.map(({ callee, style }) => {
    return { plain: `f${callee}(x);`, guarded: `if (x > ${callee}) return;`, method: `T${callee}().run(x);` }[style];
  });
  return `void f${n}(int x) {\n${lines.map((line) => `  ${line}\n`).join("")}  assert(x);\n}\n`;
}

function pythonFunction(n, calls) {
  const lines = calls.map(({ callee, style }) => {
    const plain = `m${callee % FILES}.f${callee}(x)`;
    return { plain, guarded: `if x > ${callee}: return`, method: `x.run${callee}()` }[style];
  });
  const method = `class T${n}:\n    def run${n}(self): f${n}(self)\n`;
  return `def f${n}(x):\n${lines.map((line) => `    ${line}\n`).join("")}    assert(x)\n${method}`;
}

function findingsIn(files: Files) {
  return Object.entries(files).flatMap(([path, text]) =>
    String(text)
      .split("\n")
      .flatMap((line, i) => (line.includes("assert(x)") ? { path, line: i + 1 } : [])),
  );
}
