import { type Command, InvalidArgumentError } from "commander";
import type { AnalysisOptions } from "../../change/open.ts";
import { classifyWithExcerpts } from "../../classify/classify.ts";
import { FAIL_CONDITIONS, type FailCondition, fails } from "../../classify/triage.ts";
import {
  CLASSIFICATION_FORMATS,
  type ClassificationFormat,
  formatClassification,
} from "../../formats/classification.ts";
import { readFindings } from "../../formats/readers/index.ts";
import { ENTRY_POINT_KINDS } from "../../languages/facts.ts";
import { type FindingsFlags, findingsInput, withFindingsOptions } from "../findings-input.ts";
import { collect, someOf, withChangeOptions, withCommonOptions, withPolicyOptions } from "../options.ts";
import { listeners, notice, print, save, stdoutPalette } from "../output.ts";

interface Flags extends AnalysisOptions, FindingsFlags {
  readonly format: ClassificationFormat;
  readonly failOn?: readonly FailCondition[];
  readonly since?: string;
  readonly prior?: readonly string[];
  readonly scope?: readonly string[];
  readonly all?: boolean;
  readonly requestChanges?: boolean;
  readonly output?: readonly Output[];
}

interface Output {
  readonly format: ClassificationFormat;
  readonly file: string;
}

const EXAMPLES = `
Examples:
  diffreach classify --base main --at Svc/Foo.cpp:42
  diffreach classify --worktree findings.sarif --fail-on must-fix
  ruff check --output-format json | diffreach classify --format json`;

export function define(command: Command): void {
  command.description("say which findings a change introduced, and by what path").addHelpText("after", EXAMPLES);
  withPolicyOptions(withChangeOptions(withFindingsOptions(command)))
    .optionsGroup("The report:")
    .option("--fail-on <when>", `exit 1 on any of: ${FAIL_CONDITIONS.join(", ")}`, someOf(FAIL_CONDITIONS))
    .option("--output <format=file>", "also write this format to this file; may be repeated", outputs)
    .option("--request-changes", "github-review: request changes for a finding that must be fixed")
    .option("--all", "list every finding, also those that do not block")
    .option("--scope <dir>", "report only findings in this folder; auto derives it; may be repeated", collect)
    .option("--origins", "say for every finding where its operands can come from, and not only for those that block")
    .option("--entry-points", "list the commands, ports, programs and tests that reach each finding")
    .option(
      "--entry-kinds <kinds>",
      `list only these of them: ${ENTRY_POINT_KINDS.join(", ")}`,
      someOf(ENTRY_POINT_KINDS),
    )
    .option("--since <rev>", "re-review: the head that was last reviewed")
    .option("--prior <file>", "re-review: the findings of the last review; may be repeated", collect);
  withCommonOptions(command, CLASSIFICATION_FORMATS).action(run);
}

async function run(files: string[], flags: Flags): Promise<void> {
  const input = await findingsInput(files, flags);
  const prior = flags.prior && (await readFindings(flags.prior));
  const { result, excerpts } = await classifyWithExcerpts({
    ...flags,
    ...listeners,
    ...input,
    prior,
    scopes: flags.scope,
  });
  const context = { excerpts, all: flags.all, requestChanges: flags.requestChanges, onNotice: notice };
  for (const { format, file } of flags.output ?? []) save(file, await formatClassification(format, result, context));
  print(await formatClassification(flags.format, result, { ...context, palette: stdoutPalette() }));
  if (fails(result, flags.failOn ?? [])) process.exitCode = 1;
}

function outputs(text: string, earlier: readonly Output[] = []): Output[] {
  const [, name, file] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  const format = CLASSIFICATION_FORMATS.find((known) => known === name);
  if (!format || !file) {
    throw new InvalidArgumentError(`Give FORMAT=FILE, with one of ${CLASSIFICATION_FORMATS.join(", ")}.`);
  }
  return [...earlier, { format, file }];
}
