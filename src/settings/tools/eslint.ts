// ESLint, typescript-eslint and the common plugins. A rule that is not listed may be a fault of a line that runs.
import { type RuleTable, SCRIPT_FILES } from "./table.ts";

export const ESLINT: RuleTable = {
  tool: /^eslint$/i,
  files: SCRIPT_FILES,
  // Presets call nearly everything an error, and warnings are what a team has yet to clean up.
  blanketSeverities: ["high", "medium"],
  // typescript-eslint's rules share their names with those that they extend. The other prefix is Checkstyle's.
  affixes: /^(?:eslint\.rules\.)?(?:@typescript-eslint\/)?/,
  groups: [
    // Layout, names, and one way of writing a thing in place of another.
    {
      scope: "local",
      severity: "nit",
      ids: `*-spacing *-newline *-style space-* spaced-comment lines-* newline-* padded-blocks padding-* indent semi quotes
        quote-props jsx-quotes arrow-parens new-parens comma-dangle dot-* eol-last wrap-* operator-* unicode-bom curly yoda
        camelcase capitalized-comments func-name* id-* new-cap naming-convention sort-* member-ordering one-var* vars-on-top
        prefer-* consistent-* explicit-* array-type typedef unified-signatures adjacent-overload-signatures object-shorthand
        logical-assignment-operators no-extra-* no-multi-* no-multiple-empty-lines no-mixed-spaces-and-tabs no-tabs
        no-trailing-spaces no-else-return no-lonely-if no-negated-condition no-*ternary no-plusplus no-continue no-undefined
        no-undef-init no-underscore-dangle no-inline-comments no-warning-comments no-magic-numbers no-implicit-coercion
        no-inferrable-types no-duplicate-imports no-regex-spaces no-var no-void unused-directive
        @stylistic/* prettier/* perfectionist/* simple-import-sort/* jsdoc/* tsdoc/* import/order import-x/order
        unicorn/prefer-* unicorn/consistent-* unicorn/filename-case unicorn/prevent-abbreviations
        react/jsx-sort-* react/jsx-indent* react/self-closing-comp`,
    },
    // Needless code, size, loose types and a project's own bans.
    {
      scope: "local",
      severity: "low",
      ids: `no-unused-* no-useless-* no-unnecessary-* no-redundant-* no-empty* no-restricted-* no-unreachable no-lone-blocks
        no-shadow* no-redeclare no-param-reassign no-case-declarations no-inner-declarations no-irregular-whitespace
        no-console no-alert no-bitwise no-labels no-await-in-loop max-* complexity class-methods-use-this default-case*
        default-param-last require-await require-yield require-unicode-regexp preserve-caught-error strict
        no-explicit-any ban-* no-namespace no-this-alias no-require-imports no-var-requires no-deprecated no-extraneous-class
        no-unsafe-function-type no-wrapper-object-types no-invalid-void-type no-confusing-* triple-slash-reference
        no-duplicate-type-constituents promise-function-async
        unused-imports/* import/no-duplicates import/no-cycle import/no-extraneous-dependencies import/no-named-as-default*
        react/prop-types react/display-name react/no-unescaped-entities react/no-unused-* react-refresh/*
        jsx-a11y/* @next/next/no-img-element`,
    },
    // Wrong whoever calls: a definition that another hides, something left in, a secret or a hidden character.
    {
      scope: "local",
      severity: "medium",
      ids: `no-dupe-* no-duplicate-case no-duplicate-enum-values no-debugger react/jsx-no-duplicate-props
        */no-focused-tests no-secrets/* security/detect-bidi-characters security/detect-invisible-characters`,
    },
    // Usually harmless, and by the thousand in code that has them at all.
    {
      scope: "reach",
      severity: "low",
      ids: `eqeqeq no-eq-null radix guard-for-in consistent-return no-prototype-builtins no-non-null-assertion
        no-unsafe-argument no-unsafe-assignment no-unsafe-call no-unsafe-member-access no-unsafe-return
        no-unsafe-type-assertion no-unsafe-enum-comparison restrict-template-expressions strict-boolean-expressions
        prefer-promise-reject-errors react/no-array-index-key security/detect-object-injection`,
    },
    {
      scope: "reach",
      severity: "medium",
      ids: `array-callback-return getter-return for-direction use-isnan valid-typeof require-atomic-updates no-fallthrough
        no-cond-assign no-constant-* no-self-* no-async-promise-executor no-loss-of-precision no-unsafe-finally
        no-unsafe-negation no-unsafe-optional-chaining no-empty-character-class no-use-before-define await-thenable
        no-floating-promises no-misused-* no-base-to-string no-for-in-array restrict-plus-operands unbound-method
        switch-exhaustiveness-check react/jsx-key react/no-danger react-hooks/exhaustive-deps
        security/detect-non-literal-* security/detect-unsafe-regex security/detect-possible-timing-attacks`,
    },
    // It throws, or data becomes code.
    {
      scope: "reach",
      severity: "high",
      ids: `no-undef no-const-assign no-import-assign no-obj-calls no-invalid-regexp no-this-before-super constructor-super
        no-eval no-implied-eval no-new-func react/jsx-no-undef react-hooks/rules-of-hooks no-unsanitized/*
        security/detect-eval-with-expression security/detect-child-process`,
    },
  ],
};
