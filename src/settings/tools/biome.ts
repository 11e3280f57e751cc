// Biome sorts its rules into groups, which say most of it. Single rules are named without one, for they move.
import { type RuleTable, SCRIPT_FILES } from "./table.ts";

export const BIOME: RuleTable = {
  tool: /^biome$/i,
  files: SCRIPT_FILES,
  // A rule's level says whether the command should fail, and releases change it.
  blanketSeverities: ["high", "medium"],
  groups: [
    { scope: "local", severity: "nit", ids: "format organizeImports assist/* suppressions/* lint/style/*" },
    { scope: "local", severity: "low", ids: "lint/complexity/* lint/a11y/* lint/performance/*" },
    { scope: "reach", severity: "medium", ids: "lint/correctness/* lint/suspicious/* lint/security/*" },
    // Needless code, loose types and a project's own bans.
    {
      scope: "local",
      severity: "low",
      ids: `lint/*/noUnused* lint/*/noUseless* lint/*/noUnnecessary* lint/*/noRedundant* lint/*/noEmpty* lint/*/noUnreachable
        lint/*/noExplicitAny lint/*/noImplicitAnyLet lint/*/noEvolvingTypes lint/*/noTsIgnore lint/*/noConfusing*
        lint/*/noConstEnum lint/*/noShadow* lint/*/noRedeclare lint/*/noVar lint/*/noConsole* lint/*/noAlert
        lint/*/noAssignInExpressions lint/*/noBitwiseOperators lint/*/noInnerDeclarations lint/*/noSwitchDeclarations
        lint/*/noIrregularWhitespace lint/*/noDeprecated* lint/*/noImportCycles lint/*/noSkippedTests lint/*/useAwait
        lint/*/useYield lint/*/useImportExtensions lint/*/useAdjacentOverloadSignatures lint/*/useNamespaceKeyword`,
    },
    // Wrong whoever calls.
    {
      scope: "local",
      severity: "medium",
      ids: "lint/*/noDuplicate* lint/*/noDebugger lint/*/noFocusedTests lint/*/noSecrets",
    },
    {
      scope: "reach",
      severity: "low",
      ids: `lint/*/noDoubleEquals lint/*/noNonNullAssertion lint/*/noPrototypeBuiltins lint/*/noArrayIndexKey
        lint/*/useParseIntRadix lint/*/useGuardForIn lint/*/noAccumulatingSpread`,
    },
    { scope: "reach", severity: "medium", ids: "lint/*/noEmptyCharacterClassInRegex" },
    // It throws, or data becomes code.
    {
      scope: "reach",
      severity: "high",
      ids: `lint/*/noUndeclaredVariables lint/*/noConstAssign lint/*/noImportAssign lint/*/noGlobalObjectCalls
        lint/*/noInvalidConstructorSuper lint/*/noUnreachableSuper lint/*/useHookAtTopLevel lint/*/noGlobalEval`,
    },
  ],
};
