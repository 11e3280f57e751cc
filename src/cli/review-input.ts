// The flags that `bundle` and `gate` share: the pull request's text, the last review, and where guidance comes from.
import type { Command } from "commander";
import type { ReviewFiles } from "../formats/review/review-files.ts";
import type { GuidanceOptions } from "../review/guidance/guidance.ts";
import { collect } from "./options.ts";

export type ReviewFlags = GuidanceOptions & ReviewFiles;

export function withReviewOptions(command: Command): Command {
  return command
    .optionsGroup("The review:")
    .option("--pull <file>", "the pull request, as JSON from its host or as plain text")
    .option("--feedback <file>", "its comments and reviews, as JSON; may be repeated", collect)
    .option("--guidance <rev>", "the trusted commit that guidance is read from (default: the base)")
    .option(
      "--routing <path>",
      "the routing file in that commit (default: from the settings, else .diffreach/routing.md)",
    )
    .option("--no-routing", "route no guides")
    .option("--prior <file>", "verify mode: the last gate's JSON result, or its findings; may be repeated", collect)
    .option("--since <rev>", "verify mode: the head that was last reviewed (default: that of --prior)");
}
