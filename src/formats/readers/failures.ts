// An analyser's word that it did not finish. What it did not look at must not pass for clean.
import type { Finding } from "../../contract/findings.ts";

export function failure(tool: string | undefined, message: string | undefined): Finding {
  return { path: "", tool, message, isFailure: true };
}

/** With each of these the analyser gives up on a file. */
const GIVING_UP = new Set([
  // pylint
  ...["F0001", "F0002", "F0010", "F0011", "F0202"],
  // cppcheck
  ...["cppcheckError", "cppcheckLimit", "instantiationError", "internalAstError", "internalError", "missingFile"],
  ...["preprocessorErrorDirective", "syntaxError", "unhandledChar", "unknownMacro"],
  // ruff and flake8
  "E902",
]);

/** Some analysers dress a failure as a finding, which may well lie on an untouched line. */
export function failuresShownBy({ ruleId = "", tool, path, message }: Partial<Omit<Finding, "trace">>): Finding[] {
  return GIVING_UP.has(ruleId) ? [failure(tool, `${path}: ${message} [${ruleId}]`)] : [];
}

const FAILURE_LINE = new RegExp(
  [
    String.raw`^Error while processing .+\.$`, // clang-tidy
    String.raw`^(?:[^\s:][^:]*(?::\d+){0,2}: )?(?:fatal error|internal compiler error): `, // compilers
    String.raw`\(errors prevented further checking\)$|: error: INTERNAL ERROR`, // mypy
    String.raw`^(?:ruff failed$|Traceback \(most recent call last\):$|PLEASE submit a bug report)`,
    String.raw`^(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Killed|Aborted)(?: +\(core dumped\)|$| {2})`, // shells
    String.raw`^\S+: (?:line \d+: |\d+: )?\S+: (?:command )?not found$`,
  ].join("|"),
);

/** For a line of a tool's output that is not quoted source. */
export function failuresInLine(line: string): Finding[] {
  return FAILURE_LINE.test(line) ? [failure(undefined, line)] : [];
}
