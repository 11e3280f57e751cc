// The payload of GitHub's create-review call. One comment outside the diff loses them all, so only `+` lines get any.
import type { Classification, ClassifiedFinding } from "../../classify/result.ts";
import { fails } from "../../classify/triage.ts";
import { ciTarget } from "../../git/ci.ts";
import { groupBy } from "../../support/collections.ts";
import { toJson } from "../json.ts";
import { counted } from "../terminal.ts";
import { COMMENT_BYTES, fitting, report } from "./markdown.ts";
import { findingMarkdown } from "./message.ts";
import { reportedFindings } from "./selection.ts";
import { siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

/** Larger reviews run into GitHub's rate limits. */
const MAX_COMMENTS = 30;
const RULE = "\n\n---\n\n";

export function githubReview(result: Classification, { excerpts, onNotice, requestChanges }: WriterContext): string {
  const head = excerpts.hosted?.head ?? result.boundary.head;
  const obstacle = whyNoComments(head);
  if (obstacle) onNotice?.(`Every finding is in the review's body, because ${obstacle}`);

  const findings = reportedFindings(result);
  const sited = findings.map((finding) => ({ finding, ...siteOf(finding, excerpts) }));
  const onAddedLines = obstacle ? [] : sited.filter(({ isAdded }) => isAdded);
  const groups = [...groupBy(onAddedLines, ({ path, line }) => `${line}:${path}`).values()].slice(0, MAX_COMMENTS);

  const commented = new Set<ClassifiedFinding>();
  const comments = groups.flatMap((group) => {
    const texts = fitting(group, ({ finding }) => findingMarkdown(finding, excerpts), COMMENT_BYTES);
    for (const { finding } of group.slice(0, texts.length)) commented.add(finding);
    const [first] = group;
    return first && texts.length > 0
      ? { path: first.path, line: first.line, side: "RIGHT", body: texts.join(RULE) }
      : [];
  });

  const detailed = findings.filter((finding) => !commented.has(finding));
  const preface = prefaceOf(commented.size, detailed.length);
  return toJson({
    ...(!obstacle && { commit_id: head }),
    event: requestChanges && fails(result, ["must-fix"]) ? "REQUEST_CHANGES" : "COMMENT",
    body: report(result, { detailed, preface, bytes: COMMENT_BYTES, excerpts, onNotice }),
    comments,
  });
}

/** Comments need the line numbers of one of the pull request's own commits. */
function whyNoComments(head: string): string | undefined {
  if (head.startsWith("sha256:")) return "the change is not committed.";
  const request = ciTarget(process.env)?.request;
  if (!request?.isTestMerge || head !== request.built) return undefined;
  return "this is CI's merge commit, and the pull request's own head is not here. Fetch it, or check it out.";
}

function prefaceOf(commented: number, rest: number): string {
  return [
    commented > 0 && `The comments on the diff hold ${counted(commented, "finding")}.`,
    rest > 0 && `${counted(rest, "finding")} could not be shown on the diff:`,
  ]
    .filter(Boolean)
    .join(" ");
}
