import { expect, test } from "vitest";
import { parsePlace } from "../../../src/formats/readers/index.ts";
import { read, refusal } from "./support.ts";

const finding = { path: "a.c", line: 3 };
const json = JSON.stringify(finding);

test.each([
  ["one object", JSON.stringify(finding, null, 2), 1],
  ["a list", `[${json},${json}]`, 2],
  ["a report", `{"findings": [${json}]}`, 1],
  ["JSON Lines", `${json}\n\n// comment\n${json}\n`, 2],
  ["joined documents", `[${json}][${json}]`, 2],
  ["a Markdown fence", `\`\`\`json\n${json}\n\`\`\``, 1],
])("reads %s", async (_, input, count) => {
  expect(await read(input)).toEqual(Array(count).fill(finding));
});

test.each([
  [{ file: "a.c", line: "3" }, finding],
  [
    { "File Path": "a.c", line_number: 3.0, "END-LINE": " 5 " },
    { ...finding, endLine: 5 },
  ],
  [
    { path: "a.c", line: "3-5" },
    { ...finding, endLine: 5 },
  ],
  [{ path: "a.c", line: null }, { path: "a.c" }],
  [
    { ...finding, rule: "no-abort", severity: "Warning" },
    { ...finding, ruleId: "no-abort", severity: "medium" },
  ],
  [
    { ...finding, suggestion: "x" },
    { ...finding, hasFix: true, properties: { suggestion: "x" } },
  ],
  [
    { ...finding, file: "b.c", runs: [1], id: null },
    { ...finding, properties: { file: "b.c", runs: [1], id: null } },
  ],
])("reads %j", async (input, expected) => {
  expect(await read(input)).toEqual([expected]);
});

test("an earlier result reads back without its verdicts", async () => {
  const verdict = {
    verdict: "introduced",
    rule: 2,
    reason: "new-call",
    certain: true,
    chain: [],
    ping: [],
    tag: "must fix",
    origin: { kind: "constant", flow: [] },
  };
  const findings = [{ ...finding, ...verdict, key: "k", properties: { agent: "a" } }];
  const unplaced = [
    { path: "", why: "the analyser named no file" },
    { path: "b.c", why: "ambiguous", candidates: [] },
  ];
  expect(await read({ schemaVersion: 1, findings, unplaced })).toEqual([
    { ...finding, properties: { agent: "a", key: "k" } },
    { path: "" },
    { path: "b.c" },
  ]);
});

test("a field called __proto__ stays data", async () => {
  const [{ properties }] = await read('{"path": "a.c", "__proto__": {"x": 1}}');
  expect(JSON.stringify(properties)).toBe('{"__proto__":{"x":1}}');
});

test.each([
  [[finding, { path: "a.c", line: "x" }], 'report, line 1: [1].line is "x". Make it a whole number'],
  [`${json}\n{"path": "a.c", "line": 0}`, "report, line 2: line is 0. Make it a line number from 1"],
  [{ path: "a.c", line: 1.5 }, "line is 1.5"],
  [{ ...finding, endLine: 2 }, "endLine is 2. Make it a range that ends on line 3 or later"],
  [{ line: 3 }, 'Make it a finding with a "path"'],
  [{ path: "" }, 'path is ""'],
  [{ path: 7 }, "path is 7"],
  [{ ...finding, severity: "urgent" }, 'severity is "urgent". Make it one of critical, high, medium, low, nit'],
  [{ ...finding, message: ["\x1b[2J"] }, 'message is ["\\u001b[2J"]'],
  [{ file: "a.c", range: { start: 3 } }, 'range may hold a place, but there is no "line"'],
  [{ findings: [null] }, "findings[0] is missing"],
  [{ findings: 3 }, "findings is 3. Make it a list"],
  [`${json}\noops\n${json}`, 'report, line 2: "oops" is not a finding'],
  [`[\n${json},\n{"path": "a.c", "line": NaN, "message": "m"}\n]`, "report, line 3: the JSON is not valid near"],
  [`[\n${json},\n{"path": "a.c",}\n]`, "report, line 3: the JSON is not valid near"],
  [`[\n${json},`, "report, line 2: the JSON breaks off"],
  [`{"path": "a.c", "x": ${"[".repeat(500)}${"]".repeat(500)}}`, "at most 200 levels deep"],
])("refusal %#", async (input, complaint) => {
  expect(await refusal(input)).toContain(complaint);
});

test.each([
  ["a.c", { path: "a.c" }],
  ["a.c:3", finding],
  ["a.c:3-5", { ...finding, endLine: 5 }],
  ["a.c:3:7:", { ...finding, column: 7 }],
  ["C:\\src\\a.c:3", { path: "C:\\src\\a.c", line: 3 }],
  ["a:b.c", { path: "a:b.c" }],
])("--at %s", (text, expected) => {
  expect(parsePlace(text)).toEqual(expected);
});

test.each(["", ":3", "a.c:", "a.c:0", "a.c:x", "a.c:-3", "a.c:5-3", "a.c:99999999999999999999"])(
  "--at %j is refused",
  (text) => {
    expect(() => parsePlace(text)).toThrow("is not a place");
  },
);
