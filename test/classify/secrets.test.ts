import { expect, test } from "vitest";
import { isAboutSecret, Secrets } from "../../src/classify/secrets.ts";
import { CLASSIFICATION_FORMATS } from "../../src/formats/classification.ts";
import { classifyWithExcerpts, gate, gateReport } from "../../src/index.ts";
import { written } from "../formats/writers/support.ts";
import { repoWith } from "../support/repo.ts";

const change = {
  base: "HEAD~1",
  repo: repoWith(
    { "conf.py": 'PASSWORD = "old-tangerine"\nprint(1)\n' },
    {
      "conf.py": 'PASSWORD = "new-tangerine"\nprint(1)\n',
      "keys.pem": "-----BEGIN PRIVATE KEY-----\ntangerineAAAA\n-----END PRIVATE KEY-----\n",
      ".env": "TOKEN=tangerine\n",
    },
  ).dir,
  findings: [
    { path: "conf.py", line: 1, ruleId: "B105", message: "Possible hardcoded password: 'new-tangerine'" },
    { path: "conf.py", line: 1, ruleId: "Q000", message: 'Use other quotes for "new-tangerine"' },
    { path: "conf.py", line: 2, ruleId: "T201", message: "Prints" },
    { path: "keys.pem", line: 1, ruleId: "private-key", tool: "gitleaks" },
    { path: ".env", line: 1, message: "The API key tangerine is committed", properties: { fix: "Revoke tangerine" } },
    { path: "gone.py", line: 1, ruleId: "B106", message: "Possible hardcoded password: 'lost-tangerine'" },
    { path: "gone.py", line: 2, message: "Found x1tangerine", properties: { Secret: "x1tangerine" } },
  ],
};

test.each(CLASSIFICATION_FORMATS)("%s repeats no secret, new or replaced", async (format) => {
  const { text, notices } = await written(format, await classifyWithExcerpts(change), { all: true });
  expect(text).toContain("Possible hardcoded password");
  expect(text + notices.join()).not.toContain("tangerine");
});

test("nor does the gate", async () => {
  const result = await gate(change);
  expect(gateReport(result)).toContain("conf.py");
  expect(gateReport(result) + JSON.stringify(result)).not.toContain("tangerine");
});

test("other lines, and the secret's name, are still shown", async () => {
  const named = {
    path: "conf.py",
    line: 1,
    ruleId: "S105",
    message: 'Possible hardcoded password assigned to: "PASSWORD"',
  };
  const { result, excerpts } = await classifyWithExcerpts({ ...change, findings: [named] });
  expect(result.findings).toMatchObject([{ message: named.message, secret: true }]);
  expect(excerpts.line("conf.py", 2)).toBe("print(1)");
});

test.each([
  [{ ruleId: "generic.secrets.security.detected-jwt" }, true],
  [{ ruleId: "x", ruleHelp: { tags: ["external/cwe/cwe-798"] } }, true],
  [{ message: "This password is hard-coded" }, true],
  [{ message: "Unexpected token" }, false],
  [{ ruleId: "S311", message: "Not suitable for secrets or cryptographic purposes" }, false],
  [{ ruleId: "B108", message: "Probable insecure usage of a hardcoded temp file" }, false],
])("%j is about a secret: %s", (finding, expected) => {
  expect(isAboutSecret({ path: "a", ...finding })).toBe(expected);
});

test("a secret of any length is hidden", () => {
  const value = "ab1".repeat(50_000);
  const secrets = new Secrets([{ path: "a", line: 1, secret: true }], () => [`KEY = "${value}"`]);
  expect(secrets.masked(`Found ${value}.`)).toBe("Found (hidden).");
});
