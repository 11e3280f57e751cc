// A type error that is not listed may be an exception in waiting, which a new caller or a lost check sets off.
import { PYTHON_FILES, type RuleTable } from "./table.ts";

export const MYPY: RuleTable = {
  tool: /^mypy$/i,
  files: PYTHON_FILES,
  blanketSeverities: ["high"],
  groups: [
    // The annotations are wrong, whatever the code does.
    {
      scope: "local",
      severity: "medium",
      ids: `valid-type valid-newtype type-var type-abstract name-match no-redef no-overload-impl overload-* assert-type
        mutable-override narrowed-type-not-subtype method-assign`,
    },
    // The annotations are missing or loose, or the code is needless.
    {
      scope: "local",
      severity: "low",
      ids: `no-untyped-def no-untyped-call untyped-decorator no-any-return no-any-unimported explicit-any var-annotated
        type-arg has-type import-untyped annotation-unchecked prop-decorator exit-return deprecated unreachable`,
    },
    { scope: "local", severity: "nit", ids: "redundant-* unused-ignore ignore-without-code explicit-override" },
  ],
};
