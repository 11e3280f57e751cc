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
  // tsc checks no type in any file while one has a syntax error.
  ...[1002, 1003, 1005, 1010, 1068, 1109, 1110, 1127, 1128, 1131, 1136, 1160, 1161, 1434, 17002, 17008].map(
    (code) => `TS${code}`,
  ),
]);

function givesUp(ruleId: string, path = "", message = ""): boolean {
  if (ruleId === "") return message.startsWith("Parsing error: "); // ESLint
  const isBadOption = /^TS[56]\d{3}$/.test(ruleId) && path.endsWith(".json");
  return GIVING_UP.has(ruleId) || isBadOption || /^(?:fs|internalError)\//.test(ruleId); // Biome
}

/** Some analysers dress a failure as a finding, which may well lie on an untouched line. */
export function failuresShownBy({ ruleId = "", tool, path, message }: Partial<Omit<Finding, "trace">>): Finding[] {
  return givesUp(ruleId, path, message) ? [failure(tool, `${path}: ${message}${ruleId && ` [${ruleId}]`}`)] : [];
}

const FAILURE_LINE = new RegExp(
  [
    String.raw`^Error while processing .+\.$`, // clang-tidy
    String.raw`^(?:[^\s:][^:]*(?::\d+){0,2}: )?(?:fatal error|internal compiler error): `, // compilers
    String.raw`\(errors prevented further checking\)$|: error: INTERNAL ERROR`, // mypy
    String.raw`^error TS\d+: |^Oops! Something went wrong! :\($`, // tsc and ESLint
    String.raw`^(?:ruff failed$|Traceback \(most recent call last\):$|PLEASE submit a bug report)`,
    String.raw`^(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Killed|Aborted)(?: +\(core dumped\)|$| {2})`, // shells
    String.raw`^\S+: (?:line \d+: |\d+: )?\S+: (?:command )?not found$`,
  ].join("|"),
);

/** For a line of a tool's output that is not quoted source. */
export function failuresInLine(line: string): Finding[] {
  return FAILURE_LINE.test(line) ? [failure(undefined, line)] : [];
}
