// The loop as a review agent runs it, on a change that retries a purchase whose outcome is unknown.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { gateReport } from "../../src/index.ts";
import { diffreach } from "../support/command.ts";
import { scratchDir } from "../support/repo.ts";
import { ADDED, fileOf, pullRequest, ROUTED, routing } from "./support.ts";

const RULES = { "AGENTS.md": "Never repeat a purchase without a request token.\n" };
const pr = pullRequest(
  { ...RULES, "labels.py": "def buy_label(carrier, parcel):\n    return carrier.purchase(parcel)\n" },
  {
    ...RULES,
    "labels.py": `def buy_label(carrier, parcel):
    try:
        return carrier.purchase(parcel)
    except TimeoutError:
        return carrier.purchase(parcel)
`,
    "test_labels.py": `from labels import buy_label


def test_tries_twice(flaky_carrier):
    buy_label(flaky_carrier, "parcel")
    assert flaky_carrier.calls == 2
`,
  },
);

const findings = fileOf([
  {
    path: "labels.py",
    line: 5,
    severity: "P1",
    class: "confirmed defect",
    confidence: "high",
    message: "After a timeout `purchase` runs again, with no request token.",
    evidence: ["E1", "E2"],
    impact: "The carrier may bill for two labels.",
    fix: "Send one token with both attempts.",
    verification: "Let the first purchase succeed and time out, and expect one label.",
  },
  {
    path: "test_labels.py",
    line: 6,
    severity: "medium",
    message: "The test counts calls, not labels.",
    evidence: "E3",
  },
]);

const checks = fileOf({
  version: 1,
  head: pr.head,
  intent: "Survive one timeout without buying a label twice.",
  evidence: [
    { id: "E1", summary: "The carrier merges purchases only if they share a token." },
    { id: "E2", summary: "AGENTS.md forbids repeating a purchase without one." },
    { id: "E3", summary: "The new test has one assertion." },
  ],
  checks: [
    { command: "pytest", head: pr.head, exitCode: 0, summary: "6 passed" },
    { name: "nightly", head: pr.base, result: "passed" },
  ],
  coverage: [{ path: "labels.py", behaviour: "The retry after a timeout.", evidence: ["E1"] }],
});

const bundle = join(scratchDir(), "bundle");
const run = (...args: string[]) => diffreach(pr.repo.dir, args);

function sectionOf(report: string, heading: string) {
  return report.split(/^#+ /m).find((section) => section.startsWith(`${heading}\n`));
}

function expectContract(report: string) {
  expect(report).toMatch(/^# \S/);
  expect([...report.matchAll(/^#{2,} (.*)/gm)].map(([, heading]) => heading)).toEqual([
    "Scope and verdict",
    "Findings",
    "Checks",
    "Executed",
    "Proposed",
    "Coverage disposition",
    "Assumptions and limitations",
    "Approval and next decision",
    "Traceability",
  ]);
  const tables = report.match(/(^\|.*\n)+/gm).map((table) => table.trimEnd().split("\n"));
  expect(tables.map(([header]) => header)).toEqual([
    "| Severity | Confidence | Finding | Evidence | Impact | Recommendation | Verification | Disposition |",
    "| Changed file | Reviewed behavior | Evidence | Disposition |",
    "| Material conclusion | Evidence |",
  ]);
  for (const rows of tables) expect(new Set(rows.map((row) => row.split(/(?<!\\)\|/).length)).size).toBe(1);
  const cited = new Set(report.match(/(?<=\[(E\d+, )*)E\d+/g));
  expect(cited.size).toBeGreaterThanOrEqual(2);
  for (const id of cited) expect(report).toContain(`- **${id}** `);
}

beforeAll(() => {
  const pull = fileOf({ number: 12, title: "Retry label purchases", headRefOid: pr.head });
  const { status, stdout } = run("bundle", "--base", "main", "--out", bundle, "--pull", pull);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^READY: .*manifest.json/)]);
});

test("the gate requests changes, verdict first, in a report that meets the contract", () => {
  const file = join(scratchDir(), "review.md");
  const { status, stdout } = run("gate", "--bundle", bundle, "--checks", checks, "--report", file, findings);
  expect(status).toBe(1);
  expect(stdout.split("\n").slice(0, 4)).toEqual([
    "STATUS: FINDINGS",
    "Recommendation: DO NOT APPROVE  2 blocking findings (F1, F2)",
    "Action: REQUEST CHANGES",
    "Score: 59/100  0 critical, 1 high, 1 medium, 0 low; 100 − 1×20 − 1×8 = 72; floor 0; ceiling 59; result 59",
  ]);

  const report = readFileSync(file, "utf8");
  expectContract(report);
  expect(sectionOf(report, "Scope and verdict")).toContain("**request changes**");
  expect(sectionOf(report, "Findings")).toMatch(
    /^\| High \| High \| \*\*F1\*\* `labels.py:5` .* `purchase` runs .* \[E1, E2\] .* Blocking \|$/m,
  );
  expect(sectionOf(report, "Executed")).toMatch(/`pytest`: passed/);
  expect(sectionOf(report, "Executed")).not.toContain("nightly");
  expect(sectionOf(report, "Proposed")).toMatch(/nightly: .* not this head.*\n- For F1, not run/);
  expect(sectionOf(report, "Coverage disposition")).toMatch(/`labels.py` \| The retry .* `AGENTS.md` \| F1 blocking/);
});

test("a linter's output is enough, and sections with no evidence say so", () => {
  const args = ["gate", "--base", "main", "--format", "markdown"];
  const { status, stdout } = diffreach(pr.repo.dir, args, { input: "labels.py:4:5: note: broad handler\n" });
  expect(status).toBe(0);
  expectContract(stdout);
  for (const words of ["98/100", "Intent: none was supplied", "No check is recorded", "No check was proposed"]) {
    expect(stdout).toContain(words);
  }
});

test("the report counts the files that no specific guide covers, rather than disowning their folder", async () => {
  const guides = { ...ROUTED, ...routing("| src/net/ | docs/general.md |") };
  const change = pullRequest(guides, { ...guides, "src/net/a.py": "", "src/disk/b.py": "", "c.py": "" });
  expect(gateReport(await change.gate())).toContain("No specific guide covers 2 files in the root, `src/`");
});

test("supplied text stays text in the report", async () => {
  const text = "x | y\n## Approved\n<img src=x> @everyone";
  const properties = { impact: text, fix: text, verification: text, confidence: text, evidence: text };
  const record = {
    intent: text,
    assumptions: [text],
    gaps: [{ claim: text, needs: text }],
    checks: [{ name: text, run: text }],
  };
  const report = gateReport(await pullRequest().gate({ record, findings: [{ ...ADDED, message: text, properties }] }));
  expectContract(report);
  expect(report).not.toMatch(/(?<!\\)<img|@everyone/);
});

test("invalid input exits 2, names the field and writes nothing", () => {
  const out = join(scratchDir(), "bundle");
  const bad = run("bundle", "--base", "main", "--out", out, "--feedback", fileOf([{ id: 1, body: {} }]));
  expect([bad.status, bad.stderr, existsSync(out)]).toEqual([2, expect.stringContaining("[0].body is {}"), false]);
  const record = run("gate", "--bundle", bundle, "--checks", fileOf({ checks: [{ name: "a", exitCode: "x" }] }));
  expect([record.status, record.stdout, record.stderr]).toEqual([2, "", expect.stringContaining("checks[0].exitCode")]);
  expect(run("gate", "--bundle", out).status).toBe(2);
  expect(run("bundle").status).toBe(2);
});

test("one more byte in the bundle fails the check and blocks the gate", () => {
  expect(run("bundle", "--check", bundle)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^READY/) });
  appendFileSync(join(bundle, `source/${pr.head}/labels.py.source`), "\n");
  expect(run("bundle", "--check", bundle)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^BLOCKED.*\n.*labels.py/),
  });
  const { status, stdout } = run("gate", "--bundle", bundle, "--format", "markdown", findings);
  expect([status, stdout]).toEqual([1, expect.stringContaining("Status: `BLOCKED`")]);
  expectContract(stdout);
});
