// Text that holds no finding we can read: a tool's word that it found nothing, or a layout meant only for the eye.

import { DiffreachError } from "../../support/errors.ts";

export function isCleanReport(text: string): boolean {
  return CLEAN_SUMMARIES.some((summary) => summary.test(text)) || isAllSuppressed(text) || isCleanForBiome(text);
}

const CLEAN_SUMMARIES = [
  /^All checks passed!$/m, // ruff
  /^Found \d+ errors? \(\d+ fixed, 0 remaining\)\.$/m, // ruff --fix
  /^Success: no issues found in \d+ source files?$/m, // mypy
  /^Your code has been rated at 10\.00\/10/m, // pylint
  /^[ \t]*No issues identified\.$/m, // bandit
  /^Ran \d+ rules? on \d+ files?: 0 findings\.$/m, // semgrep
  /^0 errors, 0 warnings, 0 (?:informations|notes)/m, // pyright
  /^nofile:0:0: information: Active checkers/m, // cppcheck
  /^ +0:0 +warning +File ignored /m, // ESLint
  /^\s*> \S.*\n> \S.*\s*$/, // `npm run` of a tool that says nothing
];

/** Its summary may be all that reached the pipe. */
function isCleanForBiome(text: string): boolean {
  return /^Checked [1-9]\d* files? in /m.test(text) && !/^Found \d+ (?:error|warning|info)/m.test(text);
}

/** These hold findings. Passing over them as noise would lose those whenever another tool shares the pipe. */
export function refuseUnreadableLayouts(line: string, where: string): void {
  const layout = UNREADABLE_LAYOUTS.find(({ mark }) => mark.test(line));
  if (layout) throw new DiffreachError(`${where}: ${layout.name} cannot be read`, layout.remedy);
}

const UNREADABLE_LAYOUTS = [
  { mark: /^│ \d+ [\w -]*Findings? │$/, name: "semgrep's terminal output", remedy: "Run it with --json or --sarif." },
  { mark: /^>> Issue: \[B\d+/, name: "bandit's terminal output", remedy: "Run it with -f json." },
  { mark: /^reporter\/\w+ ━/, name: "Biome's summary", remedy: "Run it with another --reporter." },
  {
    mark: /^[^:]+: line \d+, col \d+, (?:Error|Warning) - /,
    name: "ESLint's compact format",
    remedy: "Run it with --format json.",
  },
  {
    mark: /^[\w@/.-]+[: ][\w:-]+: (?:✖ \d+ problems? \(|[^:]+\(\d+,\d+\): error TS\d)/,
    name: "output with a task's name before each line",
    remedy: "Have each task write a report of its own.",
  },
  { mark: /^MainSourceFile: /, name: "clang-tidy's file of fixes", remedy: "Pass what clang-tidy prints instead." },
  {
    mark: /^<(?:\?xml |checkstyle[ >])/,
    name: "XML that follows other output",
    remedy: "Write the XML to a file of its own. For cppcheck, add --quiet.",
  },
];

/** clang-tidy counts the warnings in system headers, then says that it hid them. */
function isAllSuppressed(text: string): boolean {
  const generated = [...text.matchAll(/^(\d+) warnings? generated\.$/gm)].at(-1)?.[1];
  const suppressed = /^Suppressed (\d+) warnings? \(/m.exec(text)?.[1];
  return Number(suppressed) >= Number(generated);
}
