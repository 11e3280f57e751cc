// Extreme source ends in an answer, with a named limit where it is not certain, and does not hide a regression.
import { describe, expect, test } from "vitest";
import { batch, classify } from "../../src/index.ts";
import { type Files, repoWith } from "../support/repo.ts";

const DEEP = 20_000;
const nested = (open, core, close) => open.repeat(DEEP) + core + close.repeat(DEEP);
const chain = (length, link) => Array.from({ length }, (_, n) => `${link(n + 1, n)}\n`).join("");
const TABLE = `int table[] = {\n${"0x00, 0x01, 0x02,\n".repeat(1_700_000)}};`;

const AROUND = {
  cpp: {
    sink: "int sink() {\n  abort();\n}\nint idle() {\n  abort();\n}\n",
    api: (call) => `int middle();\nvoid handle() {\n${call ? "  middle();\n" : ""}}\n`,
  },
  py: {
    sink: "def sink():\n    abort()\n\ndef idle():\n    abort()\n",
    api: (call) => `from middle import middle\ndef handle():\n    pass\n${call ? "    middle()\n" : ""}`,
  },
};

/** A change that adds a call of `middle`, which `files` define and which leads to `sink`, but not to `idle`. */
function changeThrough(files: Files) {
  const language = "middle.cpp" in files ? "cpp" : "py";
  const { sink, api } = AROUND[language];
  const repo = repoWith({ ...files, [`sink.${language}`]: sink, [`api.${language}`]: api(false) });
  repo.write({ [`api.${language}`]: api(true) });
  repo.git("commit", "-qam", "call");
  const findings = [2, 5].map((line) => ({ path: `sink.${language}`, line }));
  return { repo: repo.dir, base: "HEAD~1", head: "HEAD", findings };
}

const cpp = (body, before = "") => ({ "middle.cpp": `int sink();\n${before}\nint middle() {\n${body}\n}\n` });
const python = (body, before = "") => ({
  "middle.py": `from sink import sink\n${before}\ndef middle():\n    ${body}\n`,
});
const inLatin1 = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text, "latin1")]));

describe("the path is found through", () => {
  test.each([
    ["C++ in Latin-1", inLatin1(cpp('puts("à"); sink();', "// é"))],
    ["a file with a 30 MB table", cpp("return sink();", TABLE)],
    ["unclosed C++ brackets", cpp(`sink(); ${"(".repeat(DEEP)}`)],
    ["unclosed Python brackets", python(`sink()\n    ${"(".repeat(DEEP)}`)],
    ["nested C++ parentheses", cpp(`return ${nested("(", "sink()", ")")};`)],
    ["nested C++ blocks", cpp(nested("{", "sink();", "}"))],
    ["nested C++ calls", cpp(`return ${nested("abs(", "sink()", ")")};`)],
    ["a long C++ sum", cpp(`return sink()${" + 1".repeat(DEEP)};`)],
    ["a long chain of else-if", cpp(`${"if (x) {} else ".repeat(3000)}sink();`)],
    ["a macro bomb", cpp("return M40;", `#define M0 sink()\n${chain(40, (n, m) => `#define M${n} M${m} + M${m}`)}`)],
    [
      "macros that stand for statements",
      cpp("M40", `#define M0 sink();\n${chain(40, (n, m) => `#define M${n} M${m} M${m}`)}`),
    ],
    [
      "a long line of C++ bases",
      cpp(
        "C3000().go();",
        `struct C0 { void go() { sink(); } };\n${chain(3000, (n, m) => `struct C${n} : C${m} {};`)}`,
      ),
    ],
    [
      "a template that calls itself with ever larger types",
      cpp(
        "grow<int>();",
        `${chain(6, (n) => `template <class T> struct W${n} {};`)}template <class T> void grow() {\n${chain(6, (n) => `grow<W${n}<T>>();`)}sink();\n}`,
      ),
    ],
    ["macros that name each other", cpp("A(1);", "#define A(x) B(x) + A(x)\n#define B(x) A(x) + sink()")],
    ["a cycle of C++ bases", cpp("A().go();", "struct A : B {};\nstruct B : A { void go() { sink(); } };")],
    [
      "an include cycle",
      {
        ...cpp("return a();", '#include "a.h"'),
        "a.h": '#include "b.h"\nint a() { return b(); }\n',
        "b.h": '#include "a.h"\n#include "b.h"\nint b() { return sink(); }\n',
      },
    ],
    ["Python in Latin-1", inLatin1(python('print("é"); sink()'))],
    ["nested Python lists", python(`return ${nested("[", "sink()", "]")}`)],
    ["nested Python calls", python(`return ${nested("abs(", "sink()", ")")}`)],
    ["a long Python sum", python(`return sink()${" + 1".repeat(DEEP)}`)],
    ["a long chain of aliases", python("a3000()", `a0 = sink\n${chain(3000, (n, m) => `a${n} = a${m}`)}`)],
    ["a cycle of Python bases", python("A().go()", "class A(B): pass\nclass B(A):\n    def go(self): sink()")],
    [
      "a long line of Python bases",
      python(
        "C3000().go()",
        `class C0:\n    def go(self): sink()\n${chain(3000, (n, m) => `class C${n}(C${m}): pass`)}`,
      ),
    ],
    [
      "an import cycle",
      {
        ...python("go()", "from a import *"),
        "a.py": "from b import *\n",
        "b.py": "from a import *\nfrom sink import sink as go\n",
      },
    ],
  ])("%s", async (_, files) => {
    const { findings, limits } = await classify(changeThrough(files));
    // Code in which a budget ran out could call anything.
    const isCut = limits.some(({ kind }) => kind === "budget");
    expect(findings).toMatchObject([{ verdict: "introduced" }, { reason: isCut ? "unclear" : "unreached" }]);
    if (findings[0].reason === "unclear") expect(limits.map(({ path }) => path).join()).toContain("middle.");
  });
});

test("deep nesting reads the same on a worker, whose stack is larger", async () => {
  const change = changeThrough(cpp(`return ${nested("(", "sink()", ")")};`));
  const lines = [];
  for await (const { line } of batch({
    corpus: [{ id: 1, ...change }],
    index: `${change.repo}/other.db`,
    workers: 1,
  })) {
    lines.push(line);
  }
  expect(lines.map(({ result }) => result)).toEqual([await classify(change)]);
});

test.each([
  ["binary content", Buffer.from(Array.from({ length: 5000 }, (_, n) => (n * 7919) % 256)), /binary/],
  ["a 30 MB table", TABLE, /larger than 12 MiB/],
  ["a small but dense table", `int table[] = {${"1,".repeat(1_300_000)}};`, /million tokens/],
])("a new .cpp file of %s is a named limit", async (_, content, why) => {
  const repo = repoWith({}, { "blob.cpp": content }).dir;
  const result = await classify({ repo, base: "HEAD~1", findings: [{ path: "blob.cpp", line: 1 }] });
  expect(result).toMatchObject({ status: "partial", findings: [{ verdict: "introduced" }] });
  expect(result.limits).toContainEqual({ kind: "unread-file", path: "blob.cpp", message: expect.stringMatching(why) });
});

test.skipIf(process.platform === "win32")("odd file names are followed like any other", async () => {
  const names = [
    "with space",
    "-rf",
    'quo"te',
    "new\nline",
    "tab\t",
    "é日本",
    "*[a]",
    ":(top)",
    "$(id)",
    "back\\slash",
  ];
  const files = Object.fromEntries(names.map((name, n) => [`${name}.cpp`, `void f${n}() {\n  f${n + 1}();\n}\n`]));
  const repo = repoWith(files, { ...files, "a b/=>.cpp": "void handle() { f0(); }\n" }).dir;
  const paths = Object.keys(files);
  const { findings } = await classify({ repo, base: "HEAD~1", findings: paths.map((path) => ({ path, line: 2 })) });
  expect(findings.map(({ path, reason }) => [path, reason])).toEqual(paths.map((path) => [path, "new-call"]));
});
