// How every format words a verdict.
import type { Classification, ClassifiedFinding, Reason } from "../classify/result.ts";
import { counted } from "./terminal.ts";

export const REASON_PHRASES: Record<Reason, string> = {
  "added-line": "its line was added",
  "statement-changed": "another line of its statement changed",
  "new-call": "a new call reaches it",
  "new-wiring": "a new connection reaches it",
  "new-registration": "a new registration reaches it",
  "new-entry-point": "a new entry point reaches it",
  exposed: "it can now be reached from outside",
  rebound: "an untouched call now leads here",
  "guard-changed": "a condition on the way to it changed",
  trace: "the analyser's own trace passes through an added line",
  "declaration-changed": "a declaration or use that it depends on changed",
  "not-in-baseline": "it was not reported at the base",
  unclear: "a path to it could not be ruled out",
  unreached: "nothing in the change reaches it",
};

/** `a new call reaches it (uncertain)` */
export function explanationOf({ reason, certain, cosmetic }: ClassifiedFinding): string {
  const remarks = [!certain && "uncertain", cosmetic && "only reformatted or moved"].filter(Boolean).join(", ");
  return `${REASON_PHRASES[reason]}${remarks && ` (${remarks})`}`;
}

/** `2 introduced (1 uncertain), 5 preexisting` */
export function countsOf({ findings, unplaced, outOfScope }: Classification): string {
  const introduced = findings.filter(({ verdict }) => verdict === "introduced");
  const uncertain = introduced.filter(({ certain }) => !certain).length;
  const reviewed = findings.filter(({ inScope }) => inScope === false).length;
  return [
    `${introduced.length} introduced${uncertain > 0 ? ` (${uncertain} uncertain)` : ""}`,
    `${findings.length - introduced.length} preexisting`,
    unplaced.length > 0 && `${unplaced.length} unplaced`,
    outOfScope && `${outOfScope} outside the scope`,
    reviewed > 0 && `${counted(reviewed, "finding")} not new since the last review`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** `3f2a9c1d0e..77b0e4aa21`, from the merge base. */
export function rangeOf({ mergeBase, head }: Classification["boundary"]): string {
  return `${mergeBase.slice(0, 10)}..${head.replace(/^(sha256:)?(.{10}).*/, "$1$2")}`;
}
