// What a reviewer says beyond a finding's place reaches every form of the result.
import { expect, test } from "vitest";
import { gateText } from "../../src/formats/review/gate-text.ts";
import { PLAIN } from "../../src/formats/terminal.ts";
import { type GateResult, gateReport, readRecord } from "../../src/index.ts";
import { ADDED, AFTER, BEFORE, fileOf, OLD, pullRequest, pullRequestWith, REACHED, ROUTED, STORE } from "./support.ts";

const [plain, routed] = [pullRequest(), pullRequestWith(ROUTED)];
const formsOf = (result: GateResult) => [JSON.stringify(result), gateText(result, PLAIN), gateReport(result)];

test("remarks on a finding, positive evidence and a guide's worker are kept and shown", async () => {
  const properties = {
    category: "safety",
    governing_instruction: "Rule seven",
    repro: ["Send 100"],
    rationale: "Any caller can",
  };
  const guides = [
    { guide: "docs/general.md", status: "complete", model: "tiny", effort: "utmost", PATH: "per-guide-worker" },
  ];
  const record = readRecord([fileOf({ guides, positives: ["Errors are logged"] })]);
  for (const text of formsOf(await routed.gate({ findings: [{ ...ADDED, message: "Aborts.", properties }], record }))) {
    for (const word of [...Object.values(properties).flat(), "tiny", "utmost", "per-guide", "Errors are logged"]) {
      expect(text).toContain(word);
    }
  }
});

test("a confirmed defect with neither message nor evidence is a gap", async () => {
  const judge = async (properties: object, more = {}) => {
    const result = await plain.gate({ findings: [{ ...ADDED, ...more, properties }] });
    return `${result.findings[0]?.disposition}: ${result.recommendation}`;
  };
  const confirmed = { class: "confirmed defect" };
  expect(await judge({ ...confirmed, decisive: false })).toBe("evidence gap: INSUFFICIENT EVIDENCE");
  expect(await judge(confirmed, { severity: "low" })).toBe("evidence gap: APPROVE");
  expect(await judge({ ...confirmed, evidence: "It aborts." })).toBe("blocking: DO NOT APPROVE");
  expect(await judge({})).toBe("blocking: DO NOT APPROVE");
});

test("an approval of nothing says so", async () => {
  const [json, ...texts] = formsOf(await plain.gate({ record: { head: plain.head } }));
  expect(json).toContain('"nothingReviewed":true');
  for (const text of texts) expect(text).toContain("Nothing was reviewed");
  const record = { coverage: [{ path: "api.py", behaviour: "The new call." }] };
  for (const options of [{ record }, { findings: [OLD] }])
    expect((await plain.gate(options)).nothingReviewed).toBe(false);
});

test("a cause may name the bundle's copy of a file", async () => {
  const { out, manifest } = await plain.bundle();
  const cause = { path: `${out}/${manifest.sources.head.root}/api.py.source`, line: 5 };
  const { findings } = await plain.gate({ bundle: out, findings: [{ ...OLD, cause }] });
  expect(findings).toMatchObject([{ disposition: "blocking", cause: ADDED, anchor: ADDED }]);
});

test("the limit that a long paragraph asks for does for all of them", async () => {
  const feedback = { comments: [{ id: 1, author: null, body: "word ".repeat(1000) }], reviews: [], inline: [] };
  const options = { pull: { number: 1, title: "", body: "word ".repeat(500) }, feedback };
  await expect(plain.bundle(options)).rejects.toMatchObject({
    remedy: expect.stringContaining("--max-line-bytes 5120 "),
  });
  expect((await plain.bundle({ ...options, maxLineBytes: 5120 })).manifest.ready).toBe(true);
});

test("a worker's worksheet is no longer than the diff, and says what it leaves out", async () => {
  const names = Array.from({ length: 60 }, (_, i) => `a_function_with_a_long_name_${i}`);
  const lib = (factor: number) => names.map((name) => `def ${name}(x):\n  return x*${factor}\n`).join("");
  const path = `${"deep/".repeat(12)}lib.py`;
  const wide = pullRequest({ ...BEFORE, ...ROUTED, [path]: lib(1) }, { ...AFTER, ...ROUTED, [path]: lib(2) });
  const { manifest, read } = await wide.bundle();
  const sizes = Object.fromEntries(manifest.guides[0].assignment.files.map(({ kind, utf8Bytes }) => [kind, utf8Bytes]));
  expect(sizes.changeMap).toBeUndefined();
  expect(sizes.worksheet).toBeLessThanOrEqual(sizes.diff);
  expect(read("worksheet.txt")).toMatch(
    /api.py:5 {2}api.handle\n {2}widens: store.grow \(store.py:1, \w+\).*\d+ more entries are left out/s,
  );
});

test("the worksheet points to a template that a changed function names, and the gate asks for a cause there", async () => {
  const side = (value: string) => ({
    "views.py": `def show():\n    context = ${value}\n    return render("form.html", context)\ndef other():\n    render("list.html")\n`,
    "templates/form.html": "{{ priority }}\n",
    "templates/list.html": "",
  });
  const change = pullRequest(side("{'priority': 5}"), side("{}"));
  expect((await change.bundle()).read("worksheet.txt")).toContain("to read as well: templates/form.html\n");
  const { notes } = await change.gate({
    findings: [{ path: "templates/form.html", line: 1, message: "It is empty." }],
  });
  expect(notes).toEqual([expect.stringMatching(/templates\/form.html:1.*"cause"/)]);
});

test("a cause that misses the change withholds approval, unless the finding is minor or blocks anyway", async () => {
  const judge = async (finding: object) => {
    const { recommendation, gaps } = await plain.gate({ findings: [{ ...finding, cause: { ...ADDED, line: 2 } }] });
    return [recommendation, ...gaps.map(({ claim }) => claim)].join(": ");
  };
  expect(await judge(OLD)).toMatch(/^INSUFFICIENT EVIDENCE: F1 gives api.py:2 as its cause/);
  expect(await judge({ ...OLD, severity: "low" })).toBe("APPROVE");
  expect(await judge(REACHED)).toBe("DO NOT APPROVE");
});

test("a finding counts for the file that it shows in, and for the one that causes it", async () => {
  const both = pullRequest(BEFORE, { ...AFTER, "store.py": `${STORE}LIMIT = 1\n` });
  const { coverage } = await both.gate({ findings: [{ ...OLD, cause: ADDED }] });
  expect(coverage.map(({ findings }) => findings)).toEqual([["F1"], ["F1"]]);
});

test("outside input is shown, and comes first among equals", async () => {
  const lib = "def a(x):\n    eval(x)\ndef b(x):\n    eval(x)\n";
  const app = 'import sys, lib\nlib.a("1")\nlib.b(sys.argv[1])\n';
  const findings = [2, 4].map((line) => ({ path: "lib.py", line }));
  const result = await pullRequest({ "lib.py": lib }, { "lib.py": lib, "app.py": app }).gate({ findings });
  expect(result.findings.map(({ line, origin }) => `${line} ${origin?.kind}`)).toEqual(["4 process", "2 constant"]);
  for (const text of formsOf(result).slice(1)) expect(text).toContain("input from the process");
});

test("a record that accounts for some changed files is told of the others", async () => {
  const record = { coverage: [{ path: "api.py", behaviour: "The new call." }] };
  const { notes } = await pullRequest(BEFORE, { ...AFTER, "new.py": "" }).gate({ record });
  expect(notes).toEqual(["The record's coverage leaves out new.py."]);
});
