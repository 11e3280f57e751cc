import fc from "fast-check";
import { expect, test } from "vitest";
import { EFFECTS } from "../../src/contract/effects.ts";
import { causesOf, gate, gateReport } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";
import { altered, classified, repeated, written } from "./writers/support.ts";

const LIB = `def entry(x):
    middle(x)
def middle(x):
    left(x)
    right(x)
def left(x):
    eval(x)
def right(x):
    exec(x)
    print(x)
def idle(x):
    eval(x)
`;
const side = (body: string) => ({ "lib.py": LIB, "app.py": `import lib\ndef run(x):\n${body}    return 0\n` });
const COMMITS = [side(""), side("    lib.entry(x)\n")];
const FINDINGS = [
  { path: "lib.py", line: 10, message: "Prints", severity: "low" },
  { path: "lib.py", line: 9, message: "Executes" },
  { path: "lib.py", line: 7, message: "Evaluates", severity: "high" },
  { path: "lib.py", line: 12, message: "Idle" },
];
const sample = await classified(FINDINGS, {}, COMMITS);
const [minor, executes, evaluates, idle] = sample.result.findings;
const HOSTS = ["sarif", "rdjsonl", "github", "github-review", "gitlab"];

const text = async (findings: object[], options = {}, format = "text") =>
  (await written(format, altered(sample, { findings }), options)).text;

test("a shared path is drawn once, and what does not block is counted", async () => {
  const lines = (await text(sample.result.findings)).split("\n").filter((line) => !line.includes(" key "));
  expect(lines.slice(2, 12)).toEqual([
    "+ app.py:3  lib.entry(x)",
    "  -> lib.entry",
    "  -> lib.middle  at lib.py:2  middle(x)",
    "  ├─ -> lib.left  at lib.py:4  left(x)",
    "  │  └─ must fix  lib.py:7  Evaluates",
    "  │     eval(x)",
    "  └─ -> lib.right  at lib.py:5  right(x)",
    "     └─ must fix  lib.py:9  Executes",
    "        exec(x)",
    "  also due to this line: 1 that does not block (minor); --all lists them",
  ]);
  expect(await text(sample.result.findings, { all: true })).toContain("could fix  lib.py:10  Prints");
});

test("the gravest effect comes before the severest finding, and then the shortest path", () => {
  const at = (line: number, changes: object) => ({ ...executes, anchor: { path: "app.py", line }, ...changes });
  const findings = [
    at(1, { effect: "background", tag: "could fix", severity: "critical" }),
    at(2, { effect: "called", severity: "critical" }),
    at(3, { effect: "opened" }),
    at(4, { effect: "opened", chain: [] }),
    idle,
  ];
  expect(causesOf(findings).map(({ anchor }) => anchor?.line)).toEqual([4, 3, 2, 1]);
});

const anyFindings = fc.array(
  fc.record({
    line: fc.integer({ min: 1, max: 12 }),
    anchor: fc.option(fc.record({ path: fc.constant("app.py"), line: fc.integer({ min: 1, max: 40 }) })),
    effect: fc.constantFrom(...EFFECTS),
    tag: fc.constantFrom("must fix", "could fix"),
    chain: fc.array(fc.constantFrom(...executes.chain, ...evaluates.chain), { maxLength: 30 }),
  }),
  { maxLength: 400, size: "max" },
);

test("every introduced finding is in one cause, and the text fits two screens", () =>
  fc.assert(
    fc.asyncProperty(anyFindings, async (changes) => {
      const findings = changes.map((change) => ({ ...executes, ...change }));
      const parts = causesOf(findings).flatMap(({ blocking, accepted, folded }) => [
        ...blocking,
        ...accepted,
        ...folded,
      ]);
      expect([parts.length, new Set(parts).size]).toEqual([findings.length, findings.length]);
      expect((await text(findings)).split("\n").length).toBeLessThan(120);
      expect((await text(findings, { all: true })).match(/ key /g) ?? []).toHaveLength(findings.length);
    }),
    { seed: 1, numRuns: 25 },
  ));

test("each bound of the text says what it cut", async () => {
  const findings = repeated(300, (i) => ({ ...executes, anchor: { path: "app.py", line: 1 + (i % 30) } }));
  const report = await text([...findings, ...repeated(50, () => idle)]);
  const inFull = report.match(/also due to this line: 7 more must fix/g)?.length ?? 0;
  const inBrief = report.match(/10 must fix, first/g)?.length ?? 0;
  expect(report).toContain(`and ${30 - inFull - inBrief} more changed lines; --all lists them`);
  expect(report).toContain("Preexisting (future work): 50;");
});

test.each(HOSTS)("%s has one remark for a cause, which accounts for all its findings", async (format) => {
  const harmless = { ...minor, effect: "background", severity: "high", message: "Harmless" };
  const report = await text([minor, executes, evaluates, harmless], {}, format);
  const remarks = {
    github: /^::error /gm,
    rdjsonl: /\n/g,
    sarif: /"ruleId": .*\n.*"level"/g,
    gitlab: /"fingerprint"/g,
  };
  expect(report.match(remarks[format] ?? /"side"/g)).toHaveLength(1);
  expect(report).toMatch(/Evaluates.*Executes.*2 that do not block \(1 minor, 1 in wide use or far away\)/s);
  expect(report).toContain("--accept KEY=REASON");
});

test.each(["text", "markdown", "html", ...HOSTS])("%s shows why a finding was accepted", async (format) => {
  const accepted = { ...executes, tag: "could fix", accepted: { reason: "It is sandboxed", by: "comment" } };
  for (const others of [[], repeated(20, () => evaluates)]) {
    expect(await text([accepted, ...others], {}, format)).toMatch(/ccepted by a comment: It is sandboxed/);
  }
});

test("the gate's report folds a linter's flood, but nothing that a reviewer wrote about", async () => {
  const flood = repeated(40, (i) => ({ path: "lib.py", line: 9, ruleId: `R${i}` }));
  const reviewed = {
    path: "lib.py",
    line: 7,
    message: "Evaluates",
    properties: { fix: "Parse it", confidence: "low" },
  };
  const result = await gate({ repo: repoWith(...COMMITS).dir, base: "HEAD~1", findings: [...flood, reviewed] });
  const rows = (report: string) => report.match(/^\| Medium /gm)?.length;
  const report = gateReport(result);
  expect([rows(report), rows(gateReport(result, { all: true }))]).toEqual([4, 41]);
  expect(report).toContain("- `app.py:3`: 37 blocking (F4, F5, F6 and 34 more)");
  expect(report).toContain("as for F1 up to `lib.middle` → `lib.left`");
});

test("a deletion is shown by its code, whatever comments and empty lines stand around it", async () => {
  const divide = (guard: string) => ({ "a.py": `def divide(x):\n${guard}\n    # Exact.\n    return 1 / x\n` });
  const commits = [divide("    # Zero is common.\n    if x == 0:\n        return 0\n"), divide("")];
  const { text } = await written("text", await classified([{ path: "a.py", line: 4 }], {}, commits));
  expect(text).toContain("\n- a.py:4  if x == 0: return 0\n");
});
