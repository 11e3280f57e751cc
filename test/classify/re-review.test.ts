import { describe, expect, test } from "vitest";
import { classify, parseFindings } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";

const LIB = "def helper():\n    return eval(a)\n";
const FIRST = `${LIB}def one():\n    eval(b)\n    eval(gone)\ndef two():\n    eval(c)\n`;
const SECOND = `# drift\n${FIRST.replace("    eval(gone)\n", "")}def three():\n    helper()\n`;

const repo = repoWith({ "a.py": LIB }, { "a.py": FIRST }, { "a.py": SECOND }).dir;
const at = (line: number, rest = {}) => ({ path: "a.py", line, ruleId: "eval", severity: "low" as const, ...rest });
const [IN_HELPER, IN_ONE, IN_TWO] = [3, 5, 7];

test("a minor finding is in scope only if the new commits introduce it, and verdicts do not change", async () => {
  const findings = [at(IN_HELPER), at(IN_TWO), at(IN_TWO, { severity: "high" })];
  const plain = await classify({ repo, base: "HEAD~2", findings });
  const again = await classify({ repo, base: "HEAD~2", since: "HEAD~1", findings });
  expect(again.findings.map(({ inScope }) => inScope)).toEqual([true, false, true]);
  expect(again.findings).toMatchObject(plain.findings);
});

test.each(["our own JSON", "the analyser's output"])(
  "prior findings from %s stay in scope, or are resolved",
  async (form) => {
    const raw = [at(4), at(5)];
    const first = await classify({ repo, base: "HEAD~2", head: "HEAD~1", findings: raw });
    const prior = form === "our own JSON" ? await parseFindings(JSON.stringify(first), "prior") : raw;
    const findings = [at(IN_ONE), at(IN_ONE, { ruleId: "botched-fix" }), at(IN_TWO, { ruleId: "botched-fix" })];
    const again = await classify({ repo, base: "HEAD~2", since: "HEAD~1", prior, findings });
    expect(again.findings.map(({ inScope }) => inScope)).toEqual([true, true, false]);
    expect(again.reReview?.resolved).toMatchObject([{ line: 5 }]);
  },
);

test("the same head as last time brings nothing new", async () => {
  const again = await classify({ repo, base: "HEAD~2", since: "HEAD", findings: [at(IN_HELPER)] });
  expect(again.findings).toMatchObject([{ verdict: "introduced", inScope: false }]);
});

test("after a force push the whole change is in scope, and the result says why", async () => {
  const again = await classify({ repo, base: "HEAD~2", since: "f".repeat(40), findings: [at(IN_TWO)] });
  expect(again.findings[0].inScope).toBe(true);
  expect(again.reReview).toMatchObject({ since: null, why: expect.stringContaining("force push") });
});

test("a finding that one round left out does not come back in the next", async () => {
  const round = { repo, base: "HEAD~2", since: "HEAD", findings: [at(IN_HELPER)] };
  const second = await classify(round);
  for (const prior of [second.findings, await parseFindings(JSON.stringify(second), "prior")]) {
    expect((await classify({ ...round, prior })).findings).toMatchObject([{ inScope: false }]);
  }
});

test("a finding that only the baseline shows to be new is in scope if there are new commits", async () => {
  const round = { repo: repoWith({ "a.py": LIB }, { "a.py": LIB, "b.txt": "" }).dir, base: "HEAD~1", baseline: [] };
  const scopeSince = async (since: string) =>
    (await classify({ ...round, since, findings: [at(2)] })).findings[0].inScope;
  expect([await scopeSince("HEAD~1"), await scopeSince("HEAD")]).toEqual([true, false]);
});

describe("a finding that is still reported is not resolved", () => {
  const fixed = at(5, { message: "gone" });
  const resolved = async (options: object) =>
    (await classify({ repo, base: "HEAD~2", findings: [at(IN_ONE)], prior: [at(4), fixed], ...options })).reReview
      ?.resolved;

  test("when the last reviewed head is gone, and its line has drifted", async () => {
    expect(await resolved({ since: "f".repeat(40) })).toEqual([fixed]);
  });

  test("when the last reviewed commit was amended", async () => {
    const amended = repoWith({ "a.py": LIB }, { "a.py": FIRST });
    const since = amended.git("rev-parse", "HEAD");
    amended.git("reset", "-q", "--hard", "HEAD~1");
    amended.commit({ "a.py": SECOND });
    expect(await resolved({ repo: amended.dir, base: "HEAD~1", since })).toEqual([fixed]);
  });

  test("when its analyser has keys of its own", async () => {
    expect(await resolved({ since: "HEAD~1", prior: [at(4, { properties: { key: "AX-17" } })] })).toEqual([]);
  });

  test("when it has no place in the repository", async () => {
    const system = { path: "/usr/include/string.h", line: 9 };
    expect(await resolved({ since: "HEAD~1", findings: [system], prior: [system, fixed] })).toEqual([fixed]);
  });

  test("when it is outside the folders asked about", async () => {
    const files = { "a.py": FIRST, "app/b.py": "" };
    const scoped = { repo: repoWith(files, { ...files, "a.py": SECOND }).dir, base: "HEAD~1", scopes: ["app"] };
    expect(await resolved({ ...scoped, since: "HEAD~1" })).toEqual([fixed]);
  });

  test("when its file was renamed, and it stays in scope", async () => {
    const renamed = repoWith({ "a.py": LIB }, { "a.py": FIRST }, { "b.py": SECOND }).dir;
    const findings = [at(IN_ONE, { path: "b.py" })];
    const again = await classify({ repo: renamed, base: "HEAD~2", since: "HEAD~1", findings, prior: [at(4), fixed] });
    expect(again).toMatchObject({ findings: [{ inScope: true }], reReview: { resolved: [fixed] } });
  });
});
