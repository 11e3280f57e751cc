import { type Command, Option } from "commander";
import type { AnalysisOptions } from "../../change/open.ts";
import { toJson } from "../../formats/json.ts";
import { gateText } from "../../formats/review/gate-text.ts";
import { readRecord } from "../../formats/review/record.ts";
import { gateReport } from "../../formats/review/report.ts";
import { readReviewFiles } from "../../formats/review/review-files.ts";
import { approves, gate } from "../../review/gate/gate.ts";
import type { GateResult } from "../../review/gate/result.ts";
import { type FindingsFlags, findingsInput, withFindingsOptions } from "../findings-input.ts";
import { collect, withChangeOptions, withCommonOptions, withPolicyOptions } from "../options.ts";
import { listeners, print, save, stdoutPalette } from "../output.ts";
import { type ReviewFlags, withReviewOptions } from "../review-input.ts";

const WRITERS = {
  text: (result: GateResult) => gateText(result, stdoutPalette()),
  json: (result: GateResult) => toJson(result),
  markdown: gateReport,
};

interface Flags extends AnalysisOptions, FindingsFlags, ReviewFlags {
  readonly format: keyof typeof WRITERS;
  readonly bundle?: string;
  readonly checks?: readonly string[];
  readonly report?: string;
  readonly save?: string;
  readonly all?: boolean;
}

const EXAMPLES = `
Examples:
  diffreach gate --bundle /tmp/review --checks checks.json findings.json --format markdown
  ruff check --output-format json | diffreach gate --base main

The exit status is 1 when approval is withheld.`;

export function define(command: Command): void {
  command.description("turn findings into a merge recommendation, a score and a report").addHelpText("after", EXAMPLES);
  withReviewOptions(withChangeOptions(withFindingsOptions(command)))
    .addOption(new Option("--bundle <dir>", "the bundle that was reviewed").conflicts(["guidance", "routing"]))
    .option("--checks <file>", "the record of checks, guide results and evidence; may be repeated", collect)
    .option("--report <file>", "also write the Markdown report to this file")
    .option("--save <file>", "also write the JSON result to this file, for --prior in the next round")
    .option("--all", "give every finding a row in that report");
  withCommonOptions(withPolicyOptions(command), Object.keys(WRITERS)).action(run);
}

async function run(files: string[], flags: Flags): Promise<void> {
  const record = flags.checks && readRecord(flags.checks);
  const result = await gate({
    ...flags,
    ...listeners,
    ...(await readReviewFiles(flags)),
    ...(await findingsInput(files, flags)),
    record,
  });
  if (flags.report !== undefined) save(flags.report, gateReport(result, flags));
  if (flags.save !== undefined) save(flags.save, toJson(result));
  print(WRITERS[flags.format](result, flags));
  if (!approves(result)) process.exitCode = 1;
}
