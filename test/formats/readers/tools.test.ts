import { describe, expect, test } from "vitest";
import { createPathMapper } from "../../../src/classify/paths.ts";
import { EXPECTED, fixture, read, refusal } from "./support.ts";

const FILES = ["jobs.py", "widget.cpp", "widget.h", "jobs.ts", "(shop)/[id]/page.js", "panel.jsx", "old.js"];
const mapPath = createPathMapper(
  FILES.map((name) => `src/${name}`),
  { subfolder: "" },
);

describe.each(Object.entries(EXPECTED))("%s", (name, expected) => {
  test("yields every finding and nothing else", async () => {
    const findings = await read(fixture(name));
    expect(findings.map(({ path, line, ruleId }) => `${Object.values(mapPath(path))}:${line} ${ruleId}`)).toEqual(
      expected,
    );
  });

  test("reads the same however it was saved", async () => {
    const text = fixture(name).toString();
    const windows = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const coloured = text.replace(/^.+$/gm, "\x1b[01;31m\x1b[K$&\x1b[m");
    const utf16 = (content) => Buffer.from(content, "utf16le");
    const original = await read(text);
    for (const variant of [Buffer.from(windows), utf16(windows), utf16(windows).swap16(), coloured]) {
      expect(await read(variant)).toEqual(original);
    }
  });

  test("reads back from our own JSON", async () => {
    const findings = await read(fixture(name));
    expect(await read({ findings })).toEqual(findings);
  });
});

test.each([
  ["gcc.txt", 19, [25]],
  ["gcc.txt", 5, [9]],
  ["gcc.txt", 26, [22]],
  ["gcc.txt", 4, undefined],
  ["gcc.json", 26, [22]],
  ["gcc.json", 29, [23]],
  ["clang.sarif", 19, [25]],
  ["clang.sarif", 27, undefined],
  ["clang-analyzer.sarif", 5, [9, 9, 5]],
  ["clang-tidy.txt", 5, [9, 9, 5]],
  ["cppcheck.txt", 5, [9, 5]],
  ["cppcheck.xml", 5, [9]],
  ["cppcheck.sarif", 5, [9]],
  ["tsc-pretty.txt", 15, [4]],
  ["tsc-7-pretty.txt", 15, [4]],
])("in %s the trace of line %i is %j", async (name, line, steps) => {
  const finding = (await read(fixture(name))).find((candidate) => candidate.line === line);
  expect(finding).toBeDefined();
  expect(finding.trace?.map((step) => step.line)).toEqual(steps);
});

test.each([
  ["pylint.txt", 3, { column: 5, severity: "medium", message: "Unused variable 'unused'" }],
  ["pylint.json", 3, { column: 5, severity: "medium", message: "Unused variable 'unused'" }],
  ["eslint.txt", 6, { column: 14, severity: "medium", message: "Expected '===' and instead saw '=='", tool: "eslint" }],
  ["eslint.json", 4, { column: 7, severity: "high", hasFix: true, tool: "eslint" }],
  ["eslint-metadata.json", 2, { ruleHelp: { url: "https://eslint.org/docs/latest/rules/no-undef" } }],
  ["biome.txt", 1, { column: 8, severity: "medium", message: "This import is unused.", hasFix: true, tool: "biome" }],
  ["biome-1.json", 0, { line: 3, column: 5, severity: "high", hasFix: true }],
  ["tsc-pretty.txt", 5, { column: 3, severity: "high", message: "'job' is possibly 'undefined'." }],
  ["mypy.jsonl", 0, { line: 5, endLine: 10, column: 1, severity: "high", tool: "mypy" }],
  ["bandit.json", 1, { line: 9, endLine: 10, severity: "high", tool: "bandit" }],
  ["ruff-full.txt", 0, { column: 8, message: "`os` imported but unused", hasFix: true }],
  ["ruff-gitlab.json", 0, { column: 8, message: "`os` imported but unused", severity: "medium" }],
  ["ruff-github.txt", 0, { message: "`os` imported but unused\n  help: Remove unused import: `os`", tool: "ruff" }],
  ["ruff-rdjson.json", 0, { severity: "medium", tool: "ruff", hasFix: true }],
  ["semgrep.json", 0, { line: 7, endLine: 10, severity: "medium", hasFix: true }],
  ["cppcheck.xml", 6, { severity: "nit", message: "Local variable 'count' shadows outer argument" }],
])("%s, finding %i, has %j", async (name, index, details) => {
  expect((await read(fixture(name)))[index]).toMatchObject(details);
});

test("several tools can share one pipe", async () => {
  const names = ["gcc.txt", "ruff.json", "mypy.txt", "clang.sarif", "ruff.jsonl", "ruff-github.txt"];
  const separately = await Promise.all(names.map((name) => read(fixture(name))));
  expect(await read(names.map(fixture).join("\n"))).toEqual(separately.flat());
});

test("a report that breaks off is refused, even after another tool's findings", async () => {
  const cut = fixture("ruff.json").toString().slice(0, 900);
  expect(await refusal(`a.c:1: warning: w\n${cut}`)).toMatch(/^report, line \d+: the JSON/);
});

test("rdjsonl has exclusive ends, numeric severities and related locations", async () => {
  const at = (start, end?) => ({ path: "a.py", range: { start, end } });
  const related = [{ message: "from", location: at({ line: 9 }) }];
  const lines = [
    { message: "m", location: at({ line: 1 }, { line: 3 }), severity: 1, relatedLocations: related },
    { message: "m", location: at({ line: 1, column: 2 }, { line: 3, column: 1 }), severity: "INFO" },
  ];
  expect(await read(lines.map((line) => JSON.stringify(line)).join("\n"))).toEqual([
    {
      path: "a.py",
      line: 1,
      endLine: 3,
      message: "m",
      severity: "high",
      trace: [{ path: "a.py", line: 9, message: "from" }],
    },
    { path: "a.py", line: 1, endLine: 2, column: 2, message: "m", severity: "low" },
  ]);
});

test("Code Quality's five severities become our five", async () => {
  const location = { path: "a.py", lines: { begin: 2, end: 4 } };
  const issues = ["blocker", "critical", "major", "minor", "info"].map((severity) => ({
    check_name: "r",
    severity,
    location,
  }));
  const findings = await read(issues);
  expect(findings.map(({ severity }) => severity)).toEqual(["critical", "high", "medium", "low", "nit"]);
  expect(findings[0]).toMatchObject({ line: 2, endLine: 4 });
});

test("Checkstyle decodes entities, skips ignored errors and takes line 0 for the file", async () => {
  const xml = `<checkstyle version="8"><file name="empty.py"/><file name="a&amp;b.py">
    <error line="3" column="2" severity="warning" message="x &lt; y" source="r"/>
    <error line="4" severity="ignore"/><error line="0" message="whole"/></file></checkstyle>`;
  expect(await read(xml)).toEqual([
    { path: "a&b.py", line: 3, column: 2, ruleId: "r", message: "x < y", severity: "medium" },
    { path: "a&b.py", message: "whole" },
  ]);
});

test("semgrep's taint trace is kept and its ignored matches are not", async () => {
  const at = (line) => ({ path: "a.py", start: { line, col: 1 } });
  const dataflow_trace = {
    taint_source: ["CliLoc", [at(1), "input()"]],
    intermediate_vars: [{ location: at(2), content: "x" }],
    taint_sink: ["CliLoc", [at(3), "eval(x)"]],
  };
  const results = [{ dataflow_trace }, { is_ignored: true }].map((extra) => ({ check_id: "r", ...at(3), extra }));
  const findings = await read({ results, errors: [] });
  expect(findings.map(({ trace }) => trace.map(({ line }) => line))).toEqual([[1, 2, 3]]);
});

test.each([
  "",
  " \n",
  "[]",
  '{"findings": []}',
  '{"diagnostics": []}',
  '{"errors": [], "results": []}',
  '{"messages": [], "statistics": {}}',
  "<checkstyle/>",
  '<results version="2"><errors/></results>',
  "All checks passed!\n",
  "Success: no issues found in 3 source files\n",
  "\n-----\nYour code has been rated at 10.00/10\n",
  "12 warnings generated.\nSuppressed 12 warnings (12 in non-user code).\n",
  "nofile:0:0: information: Active checkers: 1/9 [checkersReport]\n",
])("%j is a clean report", async (input) => {
  expect(await read(input)).toEqual([]);
});

test.each([
  ["bash: ruff: command not found", "holds no finding or report"],
  ["9 warnings generated.", "holds no finding or report"],
  ["9 warnings generated.\nSuppressed 2 warnings (2 in non-user code).", "holds no finding or report"],
  ["Checking a.c ...", "add 2>&1"],
  ["Your code has been rated at 9.00/10", "holds no finding or report"],
  ["# only a comment", "holds no finding or report"],
  ["{}", 'with a "path"'],
  [
    '{"results": [], "errors": [{"level": "error", "message": "bad rule"}]}',
    '"bad rule", so the analyser did not finish',
  ],
  ["a.c:1: warning: w\n│ 3 Code Findings │", "line 2: semgrep's terminal output cannot be read"],
  ['Checking a.c ...\n<?xml version="1.0"?>', "add --quiet"],
  ['<?xml version="1.0"?><coverage/>', 'the root "coverage"'],
  ['<checkstyle>\n<file name="a">', "line 2: the XML is not valid"],
  ['<checkstyle><file name="a">\n<error line="x"/></file></checkstyle>', 'line 2: line is "x"'],
  ['<!DOCTYPE c [<!ENTITY e "x">]><checkstyle><file name="&e;"/></checkstyle>', "undefined entity"],
  [Buffer.from([0x1f, 0x8b, 8, 0]), "is compressed"],
])("%j is never taken for a clean report", async (input, complaint) => {
  expect(await refusal(input)).toContain(complaint);
});

test("reports nested in reports do not overflow the stack", async () => {
  const nested = '{"errors": [], "results": ['.repeat(20_000) + "]}".repeat(20_000);
  expect(await refusal(nested)).toContain("levels deep");
});

test("pylint's json2 reads like its json", async () => {
  const messages = JSON.parse(fixture("pylint.json").toString()).map(({ "message-id": messageId, ...rest }) => ({
    messageId,
    ...rest,
  }));
  expect(await read({ messages, statistics: {} })).toEqual(await read(fixture("pylint.json")));
});
