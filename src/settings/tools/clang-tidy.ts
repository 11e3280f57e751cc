// What is not listed depends on reach: most of `bugprone`, `cert`, `concurrency` and the static analyser.
import { CLANG } from "./clang.ts";
import { C_FILES, type RuleTable } from "./table.ts";

export const CLANG_TIDY: RuleTable = {
  tool: /^clang-tidy$/i,
  files: C_FILES,
  blanketSeverities: ["medium"],
  affixes: /^clang-(diagnostic|analyzer)-/,
  groups: [
    ...CLANG.groups,
    { scope: "local", severity: "nit", ids: "readability-* modernize-* google-* llvm-* llvmlibc-* fuchsia-* altera-*" },
    {
      scope: "local",
      severity: "low",
      ids: `cppcoreguidelines-* hicpp-* misc-* performance-* portability-* abseil-* boost-* cert-dcl*
        bugprone-argument-comment bugprone-assignment-in-* bugprone-branch-clone bugprone-easily-swappable-parameters
        bugprone-empty-catch bugprone-macro-parentheses bugprone-reserved-identifier bugprone-suspicious-include
        bugprone-switch-missing-default-case bugprone-unused-local-non-trivial-variable optin.performance.Padding`,
    },
    {
      scope: "local",
      severity: "medium",
      ids: "misc-misleading-* misc-confusable-identifiers misc-redundant-expression",
    },
    // Guidelines against an index, a cast or a recursion that goes wrong only with some callers.
    {
      scope: "reach",
      severity: "low",
      ids: `cppcoreguidelines-pro-bounds-constant-array-index cppcoreguidelines-pro-bounds-avoid-unchecked-container-access
        cppcoreguidelines-pro-bounds-pointer-arithmetic cppcoreguidelines-pro-type-static-cast-downcast misc-no-recursion`,
    },
    {
      scope: "reach",
      severity: "medium",
      ids: `cppcoreguidelines-narrowing-conversions cppcoreguidelines-slicing cppcoreguidelines-pro-type-member-init
        cppcoreguidelines-no-suspend-with-lock cppcoreguidelines-*-coroutine* hicpp-invalid-access-moved hicpp-member-init
        misc-predictable-rand misc-coroutine-hostile-raii abseil-unchecked-statusor-access`,
    },
    // The static analyser has found a path on which it happens.
    {
      scope: "reach",
      severity: "high",
      ids: "core.* cplusplus.NewDelete unix.Malloc security.ArrayBound optin.taint.*",
    },
  ],
};
