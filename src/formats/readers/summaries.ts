// How analysers say, in text, that they ran and found nothing.

export function isCleanReport(text: string): boolean {
  return CLEAN_SUMMARIES.some((summary) => summary.test(text)) || isAllSuppressed(text);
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
];

/** clang-tidy counts the warnings in system headers, then says that it hid them. */
function isAllSuppressed(text: string): boolean {
  const generated = [...text.matchAll(/^(\d+) warnings? generated\.$/gm)].at(-1)?.[1];
  const suppressed = /^Suppressed (\d+) warnings? \(/m.exec(text)?.[1];
  return Number(suppressed) >= Number(generated);
}
