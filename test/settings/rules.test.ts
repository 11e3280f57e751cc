import { expect, test } from "vitest";
import { classify, type Finding, parseFindings } from "../../src/index.ts";
import { scopeOf, severityOf } from "../../src/settings/rules.ts";
import type { Settings } from "../../src/settings/schema.ts";
import { changeFrom } from "../support/cases.ts";

const treatment = (finding: Finding, settings: Settings = {}) =>
  `${scopeOf(settings, finding)} ${severityOf(settings, finding)}`;

test.each([
  ["a.py:1:1: E501 line too long", "local nit"],
  ["a.py:1:1: F821 undefined name", "reach high"],
  ["a.py:1:1: S101 use of assert", "local low"],
  ["a.py:1:1: S602 a shell", "reach high"],
  ["a.py:1:1: SIM102 nested if", "local nit"],
  ["a.py:1:1: B904 raise without from", "local low"],
  ["a.py:1:0: W0611: Unused import os (unused-import)", "local medium"],
  ["a.py:1:0: W0123: Use of eval (eval-used)", "reach medium"],
  ["a.py:1:0: E1101: No member (no-member)", "reach high"],
  ["a.py:1: error: No annotation  [no-untyped-def]", "local low"],
  ["a.py:1: error: None has no attribute  [union-attr]", "reach high"],
  ["a.c:1:1: warning: unused [-Wunused-variable]", "local low"],
  ["a.c:1:1: warning: ignored [-Wunused-result]", "reach medium"],
  ["a.c:1:1: error: unused [-Werror=unused-variable]", "local high"],
  ["a.c:1:1: warning: shadows [-Wshadow=local]", "local low"],
  ["a.cpp:1:1: warning: unused [-Wunused-private-field]", "local low"],
  ["a.cpp:1:1: warning: unused [clang-diagnostic-unused-variable]", "local low"],
  ["a.cpp:1:1: warning: null [clang-analyzer-core.NullDereference]", "reach high"],
  ["a.cpp:1:1: warning: array [cppcoreguidelines-avoid-c-arrays,modernize-avoid-c-arrays]", "local low"],
  ["a.cpp:1:1: warning: moved [bugprone-use-after-move,hicpp-braces-around-statements]", "reach medium"],
  ["a.cpp:1:1: style: scope [variableScope]", "local nit"],
  ["a.cpp:1:1: error: null [nullPointer]", "reach high"],
  ["a.ts\n  1:1  error  Use const  prefer-const", "local nit"],
  ["a.ts\n  1:1  error  Unused  @typescript-eslint/no-unused-vars", "local low"],
  ["a.vue\n  1:1  warning  Harmful  no-eval", "reach high"],
  ["a.ts\n  1:1  error  Floats  @typescript-eslint/no-floating-promises", "reach medium"],
  ["a.ts\n  1:1  error  Never heard of  house/no-such-rule", "reach high"],
  ["a.ts\n  1:1  warning  Unused eslint-disable directive", "local nit"],
  ["× a.ts:1:1: lint/style/useConst: Use const.", "local nit"],
  ["× a.ts:1:1: lint/correctness/noUnusedImports: Unused.", "local low"],
  ["× a.ts:1:1: lint/correctness/noEmptyCharacterClassInRegex: Empty.", "reach medium"],
  ["::error title=lint/security/noGlobalEval,file=a.ts,line=1::No eval.", "reach high"],
  ["a.ts(1,1): error TS6133: Unused.", "local low"],
  ["a.ts(1,1): error TS18048: Possibly undefined.", "reach high"],
  // MSVC's ids look like pylint's.
  ["a.cpp(1): warning C4700: uninitialized", "reach medium"],
  ["a.py:1:1: XYZ123 never heard of", "reach medium"],
])("%s is %s", async (line, expected) => {
  expect((await parseFindings(line, "report")).map((finding) => treatment(finding))).toEqual([expected]);
});

test("a tool's own grading stands, and only its blanket severity gives way", () => {
  const at = { path: "a.py", line: 1 };
  expect(treatment({ ...at, tool: "bandit", ruleId: "B602", severity: "low" })).toBe("reach low");
  expect(treatment({ ...at, tool: "Ruff", ruleId: "F401", severity: "high" })).toBe("local low");
  expect(treatment({ ...at, tool: "ruff", ruleId: "F401", severity: "critical" })).toBe("local critical");
});

test("another tool's rule of the same name is unknown", () => {
  expect(treatment({ path: "a.py", tool: "sonar", ruleId: "S101", severity: "high" })).toBe("reach high");
  expect(treatment({ path: "a.java", ruleId: "S101", severity: "high" })).toBe("reach high");
});

test("settings override the table, field by field", () => {
  const finding = { path: "a.py", ruleId: "S101" };
  expect(treatment(finding, { rules: { "S*": { scope: "reach" } } })).toBe("reach low");
  expect(treatment(finding, { rules: { S101: { severity: "high" } } })).toBe("local high");
  expect(treatment(finding, { defaultSeverity: "critical" })).toBe("local critical");
  expect(treatment({ ...finding, severity: "high" }, { blockOn: "all" })).toBe("reach high");
});

test("a new caller introduces no local finding, but the loss of a last use does", async () => {
  const change = changeFrom(`
--- app.py
 import os
 def risky(text):
     assert eval(text)
 def run(text):
-    os.remove(text)
+    risky(text)
`);
  const findings = [
    { path: "app.py", line: 1, ruleId: "F401" },
    { path: "app.py", line: 3, ruleId: "S101" },
    { path: "app.py", line: 3, ruleId: "S307" },
  ];
  const reasons = async (options = {}) =>
    (await classify({ ...change, findings, ...options })).findings.map(({ reason }) => reason);
  expect(await reasons()).toEqual(["declaration-changed", "unreached", "new-call"]);
  expect((await reasons({ baseline: [] }))[1]).toBe("not-in-baseline");
});
