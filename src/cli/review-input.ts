// The flags that `bundle` and `gate` share: the pull request's text, and where guidance comes from.
import type { Command } from "commander";
import { readFeedback, readPullRequest } from "../formats/review/pull-request.ts";
import type { GuidanceOptions } from "../review/guidance/guidance.ts";
import type { Feedback, HostedPullRequest } from "../review/pull-request.ts";
import { collect } from "./options.ts";

export interface ReviewFlags extends GuidanceOptions {
  readonly pull?: string;
  readonly feedback?: readonly string[];
}

export function withReviewOptions(command: Command): Command {
  return command
    .optionsGroup("The review:")
    .option("--pull <file>", "the pull request, as JSON from its host or as plain text")
    .option("--feedback <file>", "its comments and reviews, as JSON; may be repeated", collect)
    .option("--guidance <rev>", "the trusted commit that guidance is read from (default: the base)")
    .option("--routing <path>", "the routing file in that commit (default: .diffreach/routing.md)")
    .option("--no-routing", "route no guides");
}

export function reviewInput({ pull, feedback }: ReviewFlags): {
  pull: HostedPullRequest | undefined;
  feedback: Feedback | undefined;
} {
  return { pull: pull === undefined ? undefined : readPullRequest(pull), feedback: feedback && readFeedback(feedback) };
}
