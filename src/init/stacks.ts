// What `init` sets up for each kind of code. A new language is one entry.
import type { Settings } from "../settings/schema.ts";
import { linterFor } from "./linters.ts";

export interface Stack {
  readonly name: string;
  /** It is there if the repository's own product code has a file in this language. */
  readonly language: string;
  /** It may go by which files the repository has. */
  readonly analyser: Analyser | ((has: (path: string) => boolean) => Analyser);
  readonly rules?: Settings["rules"];
  readonly probes: readonly Probe[];
  /** Something to tell the user, by a file whose presence makes it apply. */
  readonly advice?: Readonly<Record<string, string>>;
}

/** One that needs no build, so that the workflow runs as it is written. */
export interface Analyser {
  /** The Debian package that it needs. */
  readonly package?: string;
  /** It writes `report`, and succeeds whatever it finds. */
  readonly command: string;
  readonly report: string;
}

/** Lines that stand in for an analyser's findings in the preview. */
export interface Probe {
  readonly id: string;
  readonly pattern: RegExp;
  /** Writing such a line is no fault, so it counts only where a change leaves it untouched. */
  readonly isSoundToWrite?: boolean;
}

const LOW = { scope: "line", severity: "low" } as const;

export const STACKS: readonly Stack[] = [
  {
    name: "C and C++",
    language: "cpp",
    analyser: {
      package: "cppcheck",
      command: 'cppcheck --quiet -j "$(nproc)" --enable=warning --inline-suppr --xml --output-file=cppcheck.xml .',
      report: "cppcheck.xml",
    },
    // Without the build's include paths, these tell of cppcheck's trouble and not of the code's.
    rules: { unknownMacro: LOW, syntaxError: LOW, internalAstError: LOW, preprocessorErrorDirective: LOW },
    probes: [
      { id: "assertion", pattern: /^\s*(?:assert|[A-Z_]*ASSERT)\s*\(/, isSoundToWrite: true },
      { id: "unbounded-copy", pattern: /^[^"/*]*(?<![\w.>])(?:strcpy|strcat|v?sprintf|gets)\s*\(/ },
      { id: "shell", pattern: /^[^"/*]*(?<![\w.>])(?:system|popen)\s*\(/ },
    ],
    advice: {
      ".clang-tidy": "clang-tidy needs your build, so the workflow does not run it. Add its output to the findings.",
    },
  },
  {
    name: "Python",
    language: "python",
    analyser: {
      package: "pipx",
      command: "pipx run ruff check --exit-zero --extend-select S,B --output-format json --output-file ruff.json",
      report: "ruff.json",
    },
    probes: [
      { id: "eval", pattern: /^[^"'#]*(?<![\w.]|def )(?:eval|exec)\(/ },
      { id: "shell", pattern: /^[^#]*(?:\bos\.(?:system|popen)\(|\bshell\s*=\s*True\b)/ },
      { id: "unsafe-load", pattern: /^[^"'#]*\b(?:(?:pickle|marshal)\.loads?|yaml\.(?:unsafe_)?load)\(/ },
      { id: "unescaped-html", pattern: /^[^"'#]*\bmark_safe\(/ },
    ],
  },
  {
    name: "TypeScript and JavaScript",
    language: "typescript",
    analyser: linterFor,
    probes: [
      { id: "eval", pattern: /^[^"'`/*]*(?<![\w.$]|function )(?:eval|new Function)\(/ },
      { id: "shell", pattern: /^[^"'`/*]*(?<![\w.$]|function )(?:child_process\.)?exec(?:Sync)?\(/ },
      { id: "unescaped-html", pattern: /^[^"'`/*]*(?:\.innerHTML\s*\+?=(?!=)|\bdangerouslySetInnerHTML=)/ },
    ],
    advice: { "tsconfig.json": "The workflow does not run tsc. Add the output of `tsc --noEmit` to the findings." },
  },
  {
    name: "F Prime",
    language: "fpp",
    analyser: {
      command:
        "{ git grep --recurse-submodules -nE '^[[:space:]]*FW_ASSERT[(]' -- '*.cpp' '*.hpp' || true; } |" +
        " cut -d: -f1,2 | sed 's/$/: warning: this assertion ends the program if it fails [fw-assert]/' > asserts.txt",
      report: "asserts.txt",
    },
    // Reviewers are shown each assertion that a change newly reaches. At `medium`, writing one would block.
    rules: { "fw-assert": { severity: "low" } },
    probes: [],
  },
];
