// What analysers say beside their findings survives the way through.
import { describe, expect, test } from "vitest";
import { classify, classifyWithExcerpts, gate, parseFindings } from "../../src/index.ts";
import { BASE, HEAD, sarifErrors, written } from "../formats/writers/support.ts";
import { repoWith } from "../support/repo.ts";

const change = { repo: repoWith(BASE, HEAD).dir, base: "HEAD~1" };
const read = (report: unknown) => parseFindings(typeof report === "string" ? report : JSON.stringify(report), "report");
const judged = async (report: unknown) => classify({ ...change, findings: await read(report) });

const at = (region: object) => ({ physicalLocation: { artifactLocation: { uri: "store.py" }, region } });
const REACHED = { ruleId: "assert", message: { text: "Aborts" }, locations: [at({ startLine: 5 })] };
const sarif = (results: unknown[], more = {}, rules: object[] = []) => ({
  version: "2.1.0",
  runs: [{ tool: { driver: { name: "lint", rules } }, results, ...more }],
});
const ERROR = [{ level: "error", message: { text: "out of memory" } }];
const WARNING = "store.py:8:1: warning: old [rule]\n";

describe("an analyser that reports its own failure", () => {
  const bandit = { filename: "store.py", line_number: 8, test_id: "B101", issue_text: "assert" };

  test.each([
    [sarif([REACHED], { invocations: [{ executionSuccessful: false }] }), "it gave no cause"],
    [sarif([REACHED], { invocations: [{ executionSuccessful: true, toolExecutionNotifications: ERROR }] }), "memory"],
    [sarif([REACHED], { invocations: [{ toolConfigurationNotifications: ERROR }] }), "memory"],
    [{ results: [bandit], errors: [{ filename: "api.py", reason: "syntax error" }] }, "api.py: syntax error"],
    [{ scan: { status: "failure" }, vulnerabilities: [{ location: { file: "store.py", start_line: 8 } }] }, "status"],
    [`${WARNING}Error while processing /ci/a.cpp.\n`, "/ci/a.cpp"],
    [`${WARNING}bash: line 1: mypy: command not found\n`, "mypy"],
    ["store.py:8:1: fatal error: b.h: No such file or directory\n", "b.h"],
    ["store.py:8:0: error: Unknown macro. [unknownMacro]\n", "unknownMacro"],
    ["store.py:1:0: F0002: Fatal error while checking (astroid-error)\n", "F0002"],
  ])("makes the answer partial (%#)", async (report, cause) => {
    const result = await judged(report);
    const limits = [{ kind: "analyser-failure", message: expect.stringContaining(cause) }];
    expect(result).toMatchObject({ status: "partial", limits, findings: [{ path: "store.py" }], unplaced: [] });
    expect(await judged(result)).toMatchObject({ status: "partial", limits });
  });

  test("withholds the gate's approval", async () => {
    const old = { ...REACHED, locations: [at({ startLine: 8 })] };
    const recommendation = async (executionSuccessful: boolean) =>
      (await gate({ ...change, findings: await read(sarif([old], { invocations: [{ executionSuccessful }] })) }))
        .recommendation;
    expect(await recommendation(true)).toBe("APPROVE");
    expect(await recommendation(false)).not.toBe("APPROVE");
  });
});

test.each([null, { locations: [at({ startLine: "x" })] }, { ...REACHED, properties: 7 }])(
  "the odd result %j stops no other",
  async (odd) => {
    expect(await judged(sarif([odd, REACHED]))).toMatchObject({
      status: "partial",
      findings: [{ line: 5, verdict: "introduced" }],
      unplaced: [{ why: expect.stringContaining("runs[0].results[0]") }],
    });
  },
);

test("an offset becomes lines, and a step without a line is dropped", async () => {
  const offset = String(BASE["store.py"]).indexOf("assert");
  const regions = [{ charOffset: offset, charLength: 14 }, { byteOffset: offset, byteLength: 20 }, { charOffset: 999 }];
  const relatedLocations = [at({ charOffset: 1 }), at({ startLine: "x" })];
  const { findings, unplaced } = await judged(
    sarif(regions.map((one) => ({ locations: [at(one)], relatedLocations }))),
  );
  expect(findings.map(({ line, endLine, trace }) => [line, endLine, trace])).toEqual([
    [5, undefined, undefined],
    [5, 7, undefined],
  ]);
  expect(unplaced).toMatchObject([{ why: "the file ends before character 999" }]);
});

test("links in a message become their text", async () => {
  const text = "A [request value](1) in args\\[0\\] or table[0](2). See [this](https://example.com/a).";
  const [finding] = await read(sarif([{ ...REACHED, message: { text }, relatedLocations: [{ id: 1 }] }]));
  expect(finding?.message).toBe("A request value in args[0] or table[0](2). See this (https://example.com/a).");
});

test("a rule keeps its help, tags and security severity, also by way of our JSON", async () => {
  const rule = {
    id: "assert",
    name: "Assertion",
    shortDescription: { text: "Short" },
    fullDescription: { text: "Full" },
    help: { text: "Check\nfirst", markdown: "**Check** first" },
    helpUri: "https://example.com/assert",
    properties: { tags: ["security", "cwe-617"], "security-severity": "9.3", precision: "high" },
  };
  const report = sarif([REACHED], {}, [rule]);
  for (const input of [report, await judged(report)]) {
    const { text } = await written("sarif", await classifyWithExcerpts({ ...change, findings: await read(input) }));
    expect(JSON.parse(text).runs[0].tool.driver.rules).toEqual([rule]);
    expect(sarifErrors(JSON.parse(text))).toEqual([]);
  }
});

test.each([
  (places: string) => `store.py:1:0: R0801: Similar lines in 2 files\n${places}\n    pass (duplicate-code)\n`,
  (places: string) => [
    {
      path: "store.py",
      line: 1,
      obj: "",
      symbol: "duplicate-code",
      module: "store",
      "message-id": "R0801",
      message: `Similar\n${places}`,
    },
  ],
])("pylint's duplicate code is judged by the places that it names (%#)", async (report) => {
  const anchorFor = async (lines: string) =>
    (await judged(report(`==api:[${lines}]\n==store:[0:2]`))).findings[0]?.anchor;
  expect(await anchorFor("1:4")).toEqual({ path: "api.py", line: 4 });
  expect(await anchorFor("1:3")).toBeNull();
});
