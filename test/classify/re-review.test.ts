import { expect, test } from "vitest";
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
