// The files that `bundle` and `gate` both take.
import type { BundleOptions } from "../../review/bundle/bundle.ts";
import { readPrior } from "./prior.ts";
import { readFeedback, readPullRequest } from "./pull-request.ts";

export interface ReviewFiles {
  readonly pull?: string;
  readonly feedback?: readonly string[];
  readonly prior?: readonly string[];
  /** Default: the head that `prior` names. */
  readonly since?: string;
}

/** Each field is there, so that it replaces the name of the file when both are spread into one object. */
type ReviewInput = { readonly [Name in keyof Required<ReviewFiles>]: BundleOptions[Name] };

export async function readReviewFiles({ pull, feedback, prior, since }: ReviewFiles): Promise<ReviewInput> {
  return {
    pull: pull === undefined ? undefined : readPullRequest(pull),
    feedback: feedback && readFeedback(feedback),
    ...(prior ? await readPrior(prior, since) : { prior, since }),
  };
}
