import { describe, expect, test } from "vitest";
import { type GateResult, gateReport, readPrior, readRecord } from "../../src/index.ts";
import { diffreach } from "../support/command.ts";
import { ADDED, AFTER, BEFORE, fileOf, OLD, pullRequest, REACHED, STORE } from "./support.ts";

const ASSERT = { ...REACHED, severity: "high", message: "A request trips this.", properties: { fix: "Clamp it." } };
const NAME = { ...ADDED, severity: "low", message: "The name misleads." };

/** The author answers the first review by moving every line of `store.py` down by two. */
const pr = pullRequest();
const first = await pr.gate({ findings: [ASSERT, NAME] });
const saved = fileOf(first);
const last = await readPrior([saved]);
const head = pr.repo.commit({ ...AFTER, "store.py": `import os\n\n${STORE}` });
const MOVED = { ...ASSERT, line: 4 };

const recheck = (status: string, evidence = ["Read at the new head."]) => ({
  head,
  rechecks: [{ id: "P1", status, evidence }],
});
const fates = ({ verification, recommendation }: GateResult) =>
  `${verification?.findings.map(({ status, current }) => [status, current].filter(Boolean).join(" as ")).join(", ")}: ${recommendation}`;

describe("an earlier blocker", () => {
  test.each([
    ["that is not mentioned", {}, "not rechecked, not rechecked: INSUFFICIENT EVIDENCE"],
    ["that is repeated", { findings: [MOVED] }, "still open as F1, not rechecked: DO NOT APPROVE"],
    [
      "that is reworded",
      { findings: [{ ...MOVED, message: "Aborts." }] },
      "still open as F1, not rechecked: DO NOT APPROVE",
    ],
    [
      "that a finding elsewhere names",
      { findings: [{ ...ADDED, message: "Unchecked.", properties: { prior: "F1" } }] },
      "still open as F1, not rechecked: DO NOT APPROVE",
    ],
    [
      "whose line has only a nit now",
      { findings: [{ ...MOVED, severity: "nit", message: "Spacing." }] },
      "not rechecked, not rechecked: INSUFFICIENT EVIDENCE",
    ],
    [
      "that is disproved",
      { findings: [{ ...MOVED, properties: { class: "verified false positive" } }] },
      "withdrawn as F1, not rechecked: APPROVE",
    ],
    ["that is fixed", { record: recheck("fixed") }, "fixed, not rechecked: APPROVE"],
    ["that is withdrawn", { record: recheck("withdrawn") }, "withdrawn, not rechecked: APPROVE"],
    [
      "that is called fixed without evidence",
      { record: recheck("fixed", []) },
      "not rechecked, not rechecked: INSUFFICIENT EVIDENCE",
    ],
    [
      "that is called fixed and repeated",
      { record: recheck("fixed"), findings: [MOVED] },
      "still open as F1, not rechecked: DO NOT APPROVE",
    ],
    [
      "that is called fixed in the same code",
      { head: pr.head, record: { ...recheck("fixed"), head: pr.head } },
      "not rechecked, not rechecked: INSUFFICIENT EVIDENCE",
    ],
  ])("%s", async (_, options, expected) => {
    expect(fates(await pr.gate({ ...last, ...options }))).toBe(expected);
  });

  test("that is still open is judged again on its new line, and deducts once", async () => {
    for (const findings of [[], [MOVED]]) {
      const result = await pr.gate({ ...last, findings, record: recheck("still open") });
      expect(result.findings).toMatchObject([{ line: 4, disposition: "blocking", fix: "Clamp it." }]);
      expect(result.score.value).toBe(59);
    }
  });
});

test("a blocker that is repeated without the cause that made it one is not approved", async () => {
  const [own, fault] = [pullRequest(), { ...OLD, message: "It now gets 0." }];
  const earlier = await readPrior([fileOf(await own.gate({ findings: [{ ...fault, cause: ADDED }] }))]);
  own.repo.commit({ ...AFTER, "api.py": `\n${AFTER["api.py"]}` });
  expect(await own.gate({ ...earlier, findings: [fault] })).toMatchObject({
    recommendation: "INSUFFICIENT EVIDENCE",
    gaps: [{ needs: expect.stringContaining("api.py:6") }],
  });
  own.repo.commit({ ...BEFORE, "notes.txt": "" });
  expect(await own.gate({ ...earlier, findings: [fault] })).toMatchObject({ recommendation: "APPROVE" });
});

test("what one round leaves outstanding reaches the next, as does a decisive gap", async () => {
  const second = await pr.gate({ ...last, record: { gaps: [{ claim: "The contract is missing." }] } });
  expect(second.status).toBe("INCOMPLETE");
  const third = await pr.gate(await readPrior([fileOf(second)]));
  expect(third.verification?.findings.map(({ line, message, blocked }) => [line, message, blocked])).toEqual([
    [undefined, "The contract is missing.", true],
    [4, ASSERT.message, true],
    [5, NAME.message, false],
  ]);
  expect(third.blockers).toHaveLength(2);
});

test("plain findings need their head, and an analyser that ran again settles its own", async () => {
  const { prior } = await readPrior([fileOf([{ ...OLD, tool: "ruff", ruleId: "S101" }, ASSERT])]);
  await expect(pr.gate({ prior })).rejects.toThrow(/which head/);
  await expect(pr.gate({ since: pr.head })).rejects.toThrow(/no earlier findings/);
  const record = { checks: [{ name: "ruff", head, result: "passed" }] };
  expect(fates(await pr.gate({ prior, since: "HEAD~1", record }))).toBe("fixed, not rechecked: INSUFFICIENT EVIDENCE");
});

test("findings are followed through an amended commit that renames their file, and outlive a lost head", async () => {
  const amended = pullRequest();
  const earlier = await readPrior([fileOf(await amended.gate({ findings: [ASSERT] }))]);
  amended.repo.git("reset", "-q", "--soft", "main");
  amended.repo.commit({ "api.py": AFTER["api.py"].replace("store", "sizes"), "sizes.py": `\n${STORE}` });
  const follow = async (options: object) => (await amended.gate({ ...earlier, ...options })).verification?.findings;
  expect(await follow({})).toMatchObject([{ path: "sizes.py", line: 3, lineIs: "unchanged", status: "not rechecked" }]);
  expect(await follow({ since: "1".repeat(40) })).toMatchObject([{ ...REACHED, lineIs: "unknown", blocked: true }]);
});

test("a file that is put back as it was counts as changed since", async () => {
  const reverted = pullRequest(BEFORE, { ...AFTER, "notes.txt": "new\n" });
  const earlier = await readPrior([fileOf(await reverted.gate({ findings: [ASSERT] }))]);
  const record = { ...recheck("fixed"), head: reverted.repo.commit({ ...BEFORE, "notes.txt": "new\n" }) };
  expect((await reverted.gate({ ...earlier, record })).verification).toMatchObject({
    changedSince: [{ path: "api.py" }],
    findings: [{ status: "fixed" }],
  });
});

test("a bundle carries the earlier review to the gate, and keeps it from the workers' worksheet", async () => {
  const { out, read } = await pr.bundle(last);
  expect(JSON.parse(read("prior.json"))).toMatchObject({
    since: pr.head,
    changedSince: [{ path: "store.py", lines: [{ startLine: 1, endLine: 2 }] }],
    findings: [{ id: "P1", line: 4 }, { id: "P2" }],
  });
  expect(read("worksheet.txt")).not.toContain(ASSERT.message);
  const result = await pr.gate({ bundle: out, record: recheck("fixed") });
  expect(gateReport(result)).toMatch(/### Earlier findings.*\*\*P1\*\* `store.py:4`[^\n]*\| Fixed \|/s);
});

test("an earlier finding does not repeat its secret", async () => {
  const leaky = pullRequest({}, { "conf.py": 'KEY = "tangerine-lantern"\n' });
  leaky.repo.commit({ "conf.py": "KEY = None\n" });
  const prior = [{ path: "conf.py", line: 1, secret: true, message: "It holds tangerine-lantern." }];
  expect(JSON.stringify(await leaky.gate({ prior, since: leaky.head }))).not.toContain("tangerine");
});

test("a slip in the rechecks is an error", async () => {
  const rechecks = [{ id: "P9", status: "fixed", evidence: ["seen"] }];
  await expect(pr.gate({ ...last, record: { head, rechecks } })).rejects.toThrow(/no earlier finding is called "P9"/);
  await expect(pr.gate({ ...last, record: { rechecks } })).rejects.toThrow(/no head/);
  await expect(pr.gate({ record: { head, rechecks } })).rejects.toThrow(/no earlier review/);
  expect(() => readRecord([fileOf({ rechecks: [{ id: "P1", status: "fixed" }] })])).toThrow(/evidence is missing/);
  await expect(readPrior([fileOf("")])).rejects.toThrow(/is empty/);
  await expect(readPrior([fileOf(gateReport(first))])).rejects.toThrow(/report for people/);
});

test("the command saves a result, and takes it as the next round's prior", () => {
  const next = fileOf("");
  const run = (prior: string, ...flags: string[]) =>
    diffreach(pr.repo.dir, ["gate", "--base", "main", "--prior", prior, ...flags], { input: "[]" });
  expect(run(saved, "--save", next)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("P1  not rechecked  high  store.py:4"),
  });
  expect(run(next, "--checks", fileOf(recheck("Withdrawn")))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("1 not rechecked, 1 withdrawn"),
  });
});

test("an earlier finding is followed into a fix that is not yet committed", async () => {
  const draft = pullRequest();
  draft.repo.write({ "store.py": `import os\n\n${STORE}` });
  const { verification } = await draft.gate({ worktree: true, prior: [ASSERT], since: draft.head });
  expect(verification?.findings).toMatchObject([{ path: "store.py", line: 4, lineIs: "unchanged" }]);
  expect(verification?.changedSince).toEqual([{ path: "store.py", lines: [{ startLine: 1, endLine: 2 }] }]);
});
