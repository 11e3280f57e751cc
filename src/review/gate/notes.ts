// What a reader of the gate's result should know, though it decides nothing.
import type { ClassifiedFinding } from "../../classify/result.ts";
import { listed } from "../../support/abridge.ts";
import { assessmentOf, wouldBlock } from "./assessment.ts";
import type { ReviewRecord } from "./record.ts";
import { bindingFiles, type Subject } from "./subject.ts";

export function notesOn(
  { files, criteria }: Subject,
  { guides = [], coverage = [] }: ReviewRecord,
  findings: readonly ClassifiedFinding[],
): string[] {
  const accounted = new Set(coverage.map(({ path }) => path));
  const unaccounted =
    accounted.size > 0 ? files.map(({ filename }) => filename).filter((path) => !accounted.has(path)) : [];
  // The reviewer may see what the graph cannot, and would otherwise be overruled without a word.
  const overruled = findings
    .filter((finding) => finding.verdict === "preexisting" && !finding.cause)
    .filter(({ tool, ruleId, properties }) => properties?.class !== undefined || !(tool || ruleId))
    .filter((finding) => wouldBlock(finding.severity, assessmentOf(finding)))
    .map(({ path, line }) => (line ? `${path}:${line}` : path));
  const binding = new Set(bindingFiles(criteria));
  const edited = files.map((file) => file.previousFilename ?? file.filename).filter((path) => binding.has(path));
  const unrouted = guides.map(({ path }) => path).filter((path) => !criteria.guides.includes(path));
  return [
    ...edited.map((path) => `The change edits ${path}. The review is bound by that file as it was before.`),
    ...unrouted.map((path) => `The record has a result for ${path}, which is not a guide that this change routes to.`),
    ...(unaccounted.length > 0 ? [`The record's coverage leaves out ${listed(unaccounted)}.`] : []),
    ...(overruled.length > 0
      ? [
          `Nothing in the change is seen to reach ${listed(overruled)}. If the change is to blame, give the finding a "cause": the changed line.`,
        ]
      : []),
  ];
}
