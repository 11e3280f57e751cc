import { type Command, Option } from "commander";
import type { AnalysisOptions } from "../../change/open.ts";
import { toJson } from "../../formats/json.ts";
import { bundleCheckText, bundleSummary, bundleText } from "../../formats/review/bundle-text.ts";
import { readReviewFiles } from "../../formats/review/review-files.ts";
import { createBundle, DEFAULT_MAX_LINE_BYTES } from "../../review/bundle/bundle.ts";
import { checkBundle } from "../../review/bundle/check.ts";
import { DiffreachError } from "../../support/errors.ts";
import { wholeNumber, withChangeOptions, withCommonOptions, withPolicyOptions } from "../options.ts";
import { listeners, print, stdoutPalette } from "../output.ts";
import { type ReviewFlags, withReviewOptions } from "../review-input.ts";

interface Flags extends AnalysisOptions, ReviewFlags {
  readonly format: "text" | "json";
  readonly out?: string;
  readonly check?: string;
  readonly maxLineBytes?: number;
}

const EXAMPLES = `
Examples:
  diffreach bundle --base main --out /tmp/review --pull pull.json --feedback comments.json
  diffreach bundle --check /tmp/review

With --check, the exit status is 1 if the bundle is damaged or stale.`;

export function define(command: Command): void {
  const makingFlags = ["out", "pull", "feedback", "guidance", "routing", "prior", "since", "maxLineBytes"];
  command
    .description("freeze the evidence for a review in a folder, or verify such a folder")
    .addHelpText("after", EXAMPLES)
    .optionsGroup("The bundle:")
    .option("--out <dir>", "write it to this new or empty folder")
    .addOption(new Option("--check <dir>", "verify the one in this folder").conflicts(makingFlags))
    .option(
      "--max-line-bytes <n>",
      `the longest line of required text (default: ${DEFAULT_MAX_LINE_BYTES})`,
      wholeNumber(256),
    );
  withPolicyOptions(withReviewOptions(withChangeOptions(command)), { givesTags: false });
  withCommonOptions(command, ["text", "json"]).action(run);
}

async function run(flags: Flags): Promise<void> {
  if (flags.check !== undefined) return check(flags.check, flags);
  if (flags.out === undefined) {
    throw new DiffreachError("no folder was named", "Pass --out DIR to write a bundle, or --check DIR to verify one.");
  }
  const bundle = await createBundle({ ...flags, ...listeners, ...(await readReviewFiles(flags)), out: flags.out });
  print(flags.format === "json" ? toJson(bundleSummary(bundle)) : bundleText(bundle, stdoutPalette()));
}

async function check(bundle: string, flags: Flags): Promise<void> {
  const result = await checkBundle({ ...flags, bundle });
  print(flags.format === "json" ? toJson(result) : bundleCheckText(result, stdoutPalette()));
  if (result.problems.length > 0) process.exitCode = 1;
}
