// Findings as a command line gives them: files, standard input and `--at`.
import type { Command } from "commander";
import type { Finding } from "../contract/findings.ts";
import { parsePlace, readFindings } from "../formats/readers/index.ts";
import { DiffreachError } from "../support/errors.ts";
import { collect, withAcceptOption } from "./options.ts";

export interface FindingsFlags {
  readonly at?: readonly string[];
  readonly baseline?: readonly string[];
  readonly pathPrefix?: readonly string[];
}

export function withFindingsOptions(command: Command): Command {
  const withInputs = command
    .argument("[files...]", "findings, as files or globs; `-` or no file reads standard input")
    .optionsGroup("The findings:")
    .option("--at <path:line>", "a finding on this line, range or file; may be repeated", collect)
    .option("--baseline <file>", "what the same analysers found at the base; may be repeated", collect)
    .option("--path-prefix <from[=to]>", "cut or replace this start of findings' paths; may be repeated", collect);
  return withAcceptOption(withInputs);
}

export async function findingsInput(
  files: readonly string[],
  { at = [], baseline, pathPrefix }: FindingsFlags,
): Promise<{ findings: Finding[]; baseline: Finding[] | undefined; pathPrefixes?: readonly string[] }> {
  const isUnnamed = files.length + at.length === 0;
  if (isUnnamed && process.stdin.isTTY) {
    throw new DiffreachError(
      "no findings were given",
      "Name a file, pipe in an analyser's output, or use --at PATH:LINE.",
    );
  }
  return {
    findings: [...(await readFindings(isUnnamed ? ["-"] : files)), ...at.map((place) => parsePlace(place))],
    baseline: baseline && (await readFindings(baseline)),
    pathPrefixes: pathPrefix,
  };
}
