// A warning that is not listed may be undefined behaviour or a wrong value, on a line that runs.
import { C_FILES, type RuleTable } from "./table.ts";

export const GCC: RuleTable = {
  // Its SARIF names the front end, as in `GNU C++17`.
  tool: /^(gcc|g\+\+|GNU C.*)$/i,
  files: C_FILES,
  // An error stays one: the project has chosen to fail its build on it.
  blanketSeverities: ["medium"],
  affixes: /^-W(error=)?|=\d*$/g,
  groups: [
    {
      scope: "local",
      severity: "low",
      ids: `unused unused-variable unused-parameter unused-function unused-label unused-macros unused-const-variable
        unused-but-set-* unused-local-typedef* shadow* reorder deprecated* overloaded-virtual non-virtual-dtor
        missing-declarations missing-prototypes missing-field-initializers strict-prototypes ignored-qualifiers
        attributes unknown-pragmas undef cpp type-limits switch-default pessimizing-move redundant-move cast-qual`,
    },
    {
      scope: "local",
      severity: "nit",
      ids: `pedantic comment extra-semi old-style-* useless-cast zero-as-null-pointer-constant suggest-* effc++ padded
        redundant-decls missing-braces mismatched-tags long-long variadic-macros declaration-after-statement
        c++*-compat c++*-extensions`,
    },
  ],
};
