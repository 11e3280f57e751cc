// Clang keeps GCC's names for warnings, and adds to them. Its SARIF has only numbers, which differ by version.
import { GCC } from "./gcc.ts";
import { C_FILES, type RuleTable } from "./table.ts";

export const CLANG: RuleTable = {
  tool: /^clang(\+\+)?$/i,
  files: C_FILES,
  blanketSeverities: ["medium"],
  affixes: /^-W/,
  groups: [
    ...GCC.groups,
    {
      scope: "local",
      severity: "low",
      ids: `unused-private-field unused-lambda-capture unused-member-function unused-template unused-exception-parameter
        unneeded-internal-declaration unreachable-code* reorder-ctor inconsistent-missing-* missing-variable-declarations
        unknown-attributes unknown-warning-option deadcode.DeadStores`,
    },
    {
      scope: "local",
      severity: "nit",
      ids: `documentation* newline-eof extra-semi-stmt reserved-*identifier gnu-* c99-extensions c11-extensions
        c++*-compat-pedantic weak-vtables covered-switch-default missing-noreturn`,
    },
  ],
};
