// The payload of GitHub's create-review call. One comment outside the diff loses them all, so only `+` lines get any.

import type { Classification } from "../../classify/result.ts";
import { fails } from "../../classify/triage.ts";
import { ciTarget } from "../../git/ci.ts";
import { isUncommitted } from "../../git/ids.ts";
import { causesOf, isHarmless } from "../causes.ts";
import { toJson } from "../json.ts";
import { counted } from "../terminal.ts";
import { COMMENT_BYTES, report } from "./markdown.ts";
import { commentMarkdown } from "./message.ts";
import { siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

/** Larger reviews run into GitHub's rate limits. */
const MAX_COMMENTS = 30;

export function githubReview(result: Classification, { excerpts, onNotice, requestChanges }: WriterContext): string {
  const head = excerpts.hosted?.head ?? result.boundary.head;
  const obstacle = whyNoComments(head);
  if (obstacle) onNotice?.(`Every finding is in the review's body, because ${obstacle}`);

  const causes = causesOf(result.findings);
  // A comment asks for an answer. A cause that is harmless needs none, and is only counted in the body.
  const sited = causes
    .filter(({ lead }) => lead.accepted || !isHarmless(lead))
    .map((cause) => ({ cause, ...siteOf(cause.lead, excerpts) }));
  const onDiff = obstacle ? [] : sited.filter(({ isAdded }) => isAdded).slice(0, MAX_COMMENTS);
  const comments = onDiff.map(({ cause, path, line }) => ({
    path,
    line,
    side: "RIGHT",
    body: commentMarkdown(cause, result, excerpts),
  }));

  const commented = new Set(onDiff.map(({ cause }) => cause));
  const rest = causes.filter((cause) => !commented.has(cause));
  const preface = prefaceOf(onDiff.length, sited.length - onDiff.length);
  return toJson({
    ...(!obstacle && { commit_id: head }),
    event: requestChanges && fails(result, ["must-fix"]) ? "REQUEST_CHANGES" : "COMMENT",
    body: report(result, { causes: rest, preface, bytes: COMMENT_BYTES, excerpts, onNotice }),
    comments,
  });
}

/** Comments need the line numbers of one of the pull request's own commits. */
function whyNoComments(head: string): string | undefined {
  if (isUncommitted(head)) return "the change is not committed.";
  const request = ciTarget(process.env)?.request;
  if (!request?.isTestMerge || head !== request.built) return undefined;
  return "this is CI's merge commit, and the pull request's own head is not here. Fetch it, or check it out.";
}

function prefaceOf(commented: number, rest: number): string {
  return [
    commented > 0 && `The diff has a comment on ${counted(commented, "changed line")}.`,
    rest > 0 && `The findings of ${counted(rest, "line")} could not be shown on the diff, and are below.`,
  ]
    .filter(Boolean)
    .join(" ");
}
