// ESLint, Biome and tsc: a run that was clean, one that failed, and several in one pipe.
import { expect, test } from "vitest";
import { EXPECTED, fixture, read, refusal } from "./support.ts";

const RULE = "━".repeat(20);
const text = (name: string) => fixture(name).toString();
const failuresOf = async (input: unknown) =>
  (await read(input)).flatMap(({ isFailure, message }) => (isFailure ? message : []));

test("the three share a pipe, in any order, and behind npm's banner", async () => {
  const names = [
    "eslint-multiline.txt",
    "biome.txt",
    "tsc-pretty.txt",
    "eslint.txt",
    "biome-2.json",
    "ruff-grouped.txt",
  ];
  for (const order of [names, names.toReversed()]) {
    const findings = await read(`\n> app@1.0.0 lint\n> run-s lint:*\n\n${order.map(text).join("\n")}`);
    expect(findings.map(({ line, ruleId }) => `${line} ${ruleId}`)).toEqual(
      order.flatMap((name) => EXPECTED[name].map((finding) => finding.replace(/^[^:]*:/, ""))),
    );
  }
});

test.each([
  ["a Windows path", "C:\\my app\\a.ts\n  3:1  error  Bad  no-eval\n", "C:\\my app\\a.ts:3 no-eval"],
  ["Next's layout", "./app/page.tsx\n3:7  Warning: Bad.  no-eval\n", "./app/page.tsx:3 no-eval"],
  [
    "a message that repeats its place",
    "/a.jsx\n  3:1  error  Bad\n\n/a.jsx:3:1\n> 3 | x  react-hooks/refs\n",
    "/a.jsx:3 react-hooks/refs",
  ],
  ["a whole file", `my app/a.ts format ${RULE}\n\n  ✖ Differs:\n    1 │ - b.ts:2: x\n`, "my app/a.ts:undefined format"],
  [
    "quoted source, and the closing tally",
    "a.ts:2:1 - error TS2304: No.\n\n2 x // b.ts:7: old\n  ~\n\nFound 1 error in a.ts:2\n",
    "a.ts:2 TS2304",
  ],
])("%s gives one finding", async (_, input, expected) => {
  expect((await read(input)).map(({ path, line, ruleId }) => `${path}:${line} ${ruleId}`)).toEqual([expected]);
});

test.each([
  [[{ filePath: "/a.ts", messages: [] }]],
  [[{ filePath: "/a.ts", messages: [{ ruleId: null, severity: 1, message: "File ignored by default." }] }]],
  ["/a.ts\n  0:0  warning  File ignored by default\n\n✖ 1 problem (0 errors, 1 warning)\n"],
  ["Checked 1 file in 22ms. No fixes applied.\n"],
  [{ summary: { diagnosticsNotPrinted: 0 }, diagnostics: [], command: "lint" }],
  ["\n> app@1.0.0 lint\n> eslint .\n\n"],
])("%j is clean", async (input) => {
  expect(await read(input)).toEqual([]);
});

test.each([
  ["/a.ts\n  2:0  error  Parsing error: '}' expected\n", /a\.ts: Parsing error/],
  [[{ filePath: "/a.ts", messages: [{ fatal: true, severity: 2, message: "Parsing error: No.", line: 2 }] }], /No\.$/],
  [`${text("tsc.txt")}Oops! Something went wrong! :(\n`, /Oops/],
  ["a.ts(2,1): error TS1005: '}' expected.\n", /TS1005/],
  ["tsconfig.json(1,21): error TS5023: Unknown compiler option 'foo'.\n", /TS5023/],
  [`${text("eslint.txt")}error TS5058: The specified path does not exist.\n`, /TS5058/],
  [`${text("biome.txt")}Diagnostics not shown: 9.\n`, /left out 9 .*--max-diagnostics=none/],
  [{ summary: { diagnosticsNotPrinted: 3 }, diagnostics: [], command: "lint" }, /left out 3/],
  [`nothing fs/cantRead ${RULE}\n\n  × Cannot read file.\n`, /Cannot read/],
  [`${text("tsc.txt")}configuration ${RULE}\n\n  × Biome exited.\n`, /Biome exited/],
])("failure %# is passed on", async (input, expected) => {
  expect(await failuresOf(input)).toEqual([expect.stringMatching(expected)]);
});

test.each([
  ["Checked 2 files in 9ms. No fixes applied.\nFound 10 errors.\n", /Biome report on standard error/],
  [`lint ${RULE}\n\n  × Some errors were emitted while running checks.\n`, /no finding or report/],
  ["Oops! Something went wrong! :(\n\nESLint: 10.17.0\n", /no finding or report/],
  ["error TS18003: No inputs were found in config file.\n", /TS18003/],
  [`${text("tsc.txt")}reporter/violations ${RULE}\n`, /another --reporter/],
  [`${text("tsc.txt")}/a.js: line 2, col 9, Error - Bad. (no-eval)\n`, /--format json/],
  [`${text("tsc.txt")}web:lint: ✖ 3 problems (3 errors, 0 warnings)\n`, /a report of its own/],
  ["packages/web check: src/a.ts(1,2): error TS2304: No.\n", /a report of its own/],
  [{ results: [{ path: "a.ts", line: 1 }], metadata: {} }, /ESLint's messages/],
  [{ diagnostics: [{ filename: "a.ts", message: "Bad", labels: [{ span: { line: 3 } }] }] }, /may hold a place/],
])("refusal %# names its remedy", async (input, expected) => {
  expect(await refusal(input)).toMatch(expected);
});
