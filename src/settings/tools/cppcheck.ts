// Cppcheck grades its own findings. Its errors, and the warnings that are not listed, are faults of a line that runs.
import { C_FILES, type RuleTable } from "./table.ts";

export const CPPCHECK: RuleTable = {
  tool: /^cppcheck$/i,
  files: C_FILES,
  blanketSeverities: [],
  groups: [
    // About the run of the tool.
    { scope: "local", ids: "missingInclude* toomanyconfigs purgedConfiguration ConfigurationNotChecked unknownMacro" },
    // Unused, repeated or always the same.
    {
      scope: "local",
      ids: `unusedFunction unusedPrivateFunction unusedVariable unusedStructMember unusedLabel* unusedAllocatedMemory
        unreadVariable unreachableCode uselessAssignment* redundant* duplicate* known* multiCondition
        identicalInnerCondition unsignedLessThanZero unsignedPositive selfAssignment constStatement`,
    },
    // Declarations and the design of classes.
    {
      scope: "local",
      ids: `variableScope shadow* constParameter* constVariable* functionConst functionStatic funcArgNamesDifferent
        initializerList missingOverride noConstructor noExplicitConstructor noCopyConstructor noOperatorEq noDestructor
        copyCtorAndEqOperator duplInheritedMember operatorEqRetRefThis`,
    },
    // A clearer or quicker way to write the same.
    {
      scope: "local",
      ids: `cstyleCast clarifyCalculation clarifyCondition commaSeparatedReturn catchExceptionByValue exceptRethrowCopy
        useStlAlgorithm useStandardLibrary useInitializationList passedByValue* postfixOperator returnStdMoveLocal
        stlSize stlFindInsert stlIfStrFind stlcstrParam stlcstrReturn uselessCallsSubstr uselessCallsSwap`,
    },
  ],
};
