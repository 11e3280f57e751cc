// Finds the remark that already raised a finding. A match spares the author a repeat; it never lifts a block.
import type { ClassifiedFinding } from "../../classify/result.ts";
import { FEEDBACK_KINDS, type Feedback, type InlineComment } from "../pull-request.ts";
import type { Assessment } from "./assessment.ts";
import type { GateFinding } from "./result.ts";

export type FeedbackMatcher = (
  finding: ClassifiedFinding,
  assessment: Assessment,
) => GateFinding["existingFeedback"] | undefined;

/** How far from a finding a comment may stand, and how much of the finding's wording it must then share. */
const NEARBY = { lines: 3, share: 0.4 };
const ELSEWHERE = { words: 4, share: 0.75 };

export function feedbackMatcher(feedback: Feedback): FeedbackMatcher {
  const remarks = FEEDBACK_KINDS.flatMap((kind) =>
    feedback[kind].map((remark) => ({
      reference: { kind, id: remark.id },
      body: remark.body ?? "",
      words: wordsOf(remark.body ?? ""),
      inline: "path" in remark ? remark : undefined,
    })),
  );
  return (finding, { duplicateOf }) => {
    const wanted = [...wordsOf(finding.message ?? "")];
    const named = remarks.find(
      ({ reference, body }) => `${reference.id}` === duplicateOf || body.includes(finding.key),
    );
    const similar = remarks.find(({ body, words, inline }) => {
      const share = wanted.filter((word) => words.has(word)).length / wanted.length;
      if (inline && isNear(inline, finding)) return share >= NEARBY.share || namesRule(body, finding);
      // A comment on another line is about that line, however alike its words. An outdated one has no line.
      const isAboutFile = inline ? inline.path === finding.path && inline.line === null : body.includes(finding.path);
      return isAboutFile && wanted.length >= ELSEWHERE.words && share >= ELSEWHERE.share;
    });
    return (named ?? similar)?.reference;
  };
}

function isNear({ path, line, startLine, side }: InlineComment, finding: ClassifiedFinding): boolean {
  if (line === null || side === "LEFT") return false;
  return [finding, finding.anchor].some(
    (place) =>
      place?.path === path &&
      place.line !== undefined &&
      (startLine ?? line) - NEARBY.lines <= place.line &&
      place.line <= line + NEARBY.lines,
  );
}

function namesRule(body: string, { ruleId }: ClassifiedFinding): boolean {
  return ruleId !== undefined && body.split(/[\s`()[\],:;]+|\.(?:\s|$)/).includes(ruleId);
}

const COMMON_WORDS = new Set(
  "the and for are but not can may has was its this that with from when will here should could would does".split(" "),
);
/** Cutting words short is a rough way to let `retries` meet `retried`. */
const STEM_LENGTH = 5;

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON_WORDS.has(word)).map((word) => word.slice(0, STEM_LENGTH)));
}
