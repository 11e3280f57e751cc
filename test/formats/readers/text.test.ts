import { expect, test } from "vitest";
import { read } from "./support.ts";

test.each([
  ["a.c:3", { path: "a.c", line: 3 }],
  ["a.c:3-9: too long", { path: "a.c", line: 3, endLine: 9, message: "too long" }],
  ["a.c:3:1-9: m", { path: "a.c", line: 3, column: 1, message: "m" }],
  ["a.y:3.1-4.9: m", { path: "a.y", line: 3, endLine: 4, column: 1, message: "m" }],
  [
    "a.py:3:1:5:9: error: m  [misc]",
    { path: "a.py", line: 3, endLine: 5, column: 1, ruleId: "misc", message: "m", severity: "high" },
  ],
  ["a.py: error: Duplicate module", { path: "a.py", message: "Duplicate module", severity: "high" }],
  [
    "./a.py:3:80: E501 line too long",
    { path: "./a.py", line: 3, column: 80, ruleId: "E501", message: "line too long" },
  ],
  ["a.ipynb:cell 2:3:1: F401 unused", { path: "a.ipynb", ruleId: "F401", message: "unused" }],
  ["my dir/a b.c:3: m: n", { path: "my dir/a b.c", line: 3, message: "m: n" }],
  ["Makefile:3: missing separator", { path: "Makefile", line: 3, message: "missing separator" }],
  ["a.c:3: type is int [3]", { path: "a.c", line: 3, message: "type is int [3]" }],
  ["a.c:3: see b.c(4): there", { path: "a.c", line: 3, message: "see b.c(4): there" }],
  ["a.c:3: error: m [-Werror,-Wshadow]", { path: "a.c", line: 3, ruleId: "-Wshadow", message: "m", severity: "high" }],
  ["a.c:3:\u00A0warning:\u00A0m", { path: "a.c", line: 3, message: "m", severity: "medium" }],
  ["C:\\src\\a.c:3:1: fatal error: m", { path: "C:\\src\\a.c", line: 3, column: 1, message: "m", severity: "high" }],
  ["file:///src/a.c:3: m", { path: "file:///src/a.c", line: 3, message: "m" }],
  ["2025-01-02T03:04:05.678Z a.c:3: m", { path: "a.c", line: 3, message: "m" }],
  [
    "  2>C:\\Code (x86)\\a.cpp(3,7): warning C4101: 'x': unused [C:\\b\\a.vcxproj]",
    { path: "C:\\Code (x86)\\a.cpp", line: 3, column: 7, ruleId: "C4101", message: "'x': unused", severity: "medium" },
  ],
  [
    "error[E1]: m\n --> a b.py:3:1",
    { path: "a b.py", line: 3, column: 1, ruleId: "E1", message: "m", severity: "high" },
  ],
  ["a b.py:\n  3:1 F401 m", { path: "a b.py", line: 3, column: 1, ruleId: "F401", message: "m" }],
  [
    "::notice file=a,b%3A.py,line=3,endLine=4::5%250A%0Ax",
    { path: "a,b:.py", line: 3, endLine: 4, message: "5%0A\nx", severity: "low" },
  ],
  ["::error::no place", { path: "", message: "no place", severity: "high" }],
])("reads %j", async (line, finding) => {
  expect(await read(line)).toEqual([finding]);
});

test.each([
  "[1/9] Building CXX object a.o",
  "[ 50%] Built target a",
  "12:30:45: started",
  "2025-01-02 12:30:45 INFO started",
  "[12:30:45] started",
  "make: *** [Makefile:12: all] Error 1",
  "ld.gold: error: no symbol",
  "listening on localhost:8080",
  "see https://example.org:443/a.c:3",
  "In file included from a.h:2,\n                 from a.c:1:",
  "    3 | b.c:9: warning: quoted",
  "    b.c:9: quoted\n    ^~~",
  '{"path": "b.c", "line": 9},\n ^',
  '{"colour": red}',
  '{"colour": "red"}',
  "::group::Lint",
])("passes over %j", async (noise) => {
  const findings = await read(`a.c:1: warning: before\n${noise}\na.c:2: warning: after`);
  expect(findings.map(({ message }) => message)).toEqual(["before", "after"]);
});

test("a note is a finding when it names a rule or follows none", async () => {
  const findings = await read("a.py:1: note: alone\na.sh:2:1: note: quote this [SC2086]\na.sh:1:1: note: set here");
  expect(findings).toEqual([
    { path: "a.py", line: 1, message: "alone", severity: "low" },
    {
      path: "a.sh",
      line: 2,
      column: 1,
      ruleId: "SC2086",
      message: "quote this",
      severity: "low",
      trace: [{ path: "a.sh", line: 1, message: "set here" }],
    },
  ]);
});

test("GCC's hyperlinks do not hide the rule", async () => {
  const [finding] = await read("a.c:1: warning: m [\x1b]8;;https://example.org\x07-Wall\x1b]8;;\x07]");
  expect(finding.ruleId).toBe("-Wall");
});

test("a Latin-1 line does not spoil the UTF-8 around it", async () => {
  const bytes = Buffer.concat([Buffer.from("é.c:1: ‘x’\n"), Buffer.from("a.c:2: café", "latin1")]);
  expect((await read(bytes)).map(({ path, message }) => `${path} ${message}`)).toEqual(["é.c ‘x’", "a.c caf\uFFFD"]);
});

test("UTF-16 without its byte order mark is refused by name", async () => {
  await expect(read(Buffer.from("a.c:1: m\n", "utf16le"))).rejects.toThrow("UTF-16 without a byte order mark");
});
