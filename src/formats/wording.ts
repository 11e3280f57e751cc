// How every format words a verdict.

import type { Classification, ClassifiedFinding, EntryPoint, Reason, UnplacedFinding } from "../classify/result.ts";
import { DEFAULT_BLOCK_ON, type Effect } from "../contract/effects.ts";
import { ACCEPT_MARK } from "../contract/keys.ts";
import { shortId } from "../git/ids.ts";
import { shortened } from "../support/abridge.ts";
import { groupBy } from "../support/collections.ts";
import type { Attributed, Cause } from "./causes.ts";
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
  "value-changed": "a value that it depends on is computed differently",
  trace: "the analyser's own trace passes through an added line",
  "declaration-changed": "a declaration or use that it depends on changed",
  "not-in-baseline": "it was not reported at the base",
  unclear: "a path to it could not be ruled out",
  unreached: "nothing in the change reaches it",
};

/** Each goes on from a phrase above. */
const EFFECT_PHRASES: Record<Effect, string> = {
  written: "",
  fed: ", and a value from the change can arrive here",
  opened: ", and more can get here than before",
  called: ", close by",
  unknown: "",
  background: ", but it is in wide use or far from the change",
  tested: ", but only from tests, examples or benchmarks",
  unchanged: ", but the code does what it did before",
};

/** `a new call reaches it, close by (uncertain)` */
export function explanationOf(
  finding: Pick<ClassifiedFinding, "reason" | "effect" | "effectReason" | "certain" | "cosmetic" | "cause">,
): string {
  const { effect, certain, cosmetic, cause } = finding;
  // It stands beside the path, which a new test's `new-entry-point` would belie.
  const reason = finding.effectReason ?? finding.reason;
  // These name the value's source themselves.
  const isSaid =
    effect === "fed" && ["trace", "not-in-baseline", "declaration-changed", "value-changed"].includes(reason);
  const consequence = cosmetic
    ? ", but it was only reformatted or moved"
    : effect && !isSaid
      ? EFFECT_PHRASES[effect]
      : "";
  const phrase = reason === "trace" && cause ? "the reviewer traces it to the change" : REASON_PHRASES[reason];
  return `${phrase}${consequence}${certain ? "" : " (uncertain)"}`;
}

/** `due to this line: 12 more must fix`, of the findings that are neither shown nor accepted. Empty if there are none. */
export function restText<Finding extends Attributed>(
  { blocking, folded }: Cause<Finding>,
  shown: readonly Finding[],
): string {
  const seen = new Set(shown);
  const isHidden = (finding: Finding): boolean => !seen.has(finding);
  const [more, quiet] = [blocking.filter(isHidden), folded.filter(isHidden)];
  const parts = [more.length > 0 && `${more.length} more must fix`, quiet.length > 0 && foldedText(quiet)];
  const text = parts.filter(Boolean).join(", and ");
  return text && `due to this line: ${text}`;
}

/** `40 that do not block (38 in wide use or far away, 2 minor)` */
export function foldedText(findings: readonly Attributed[]): string {
  const kinds = [...groupBy(findings, whyNotBlocking)];
  const why = kinds.map(([kind, { length }]) => (kinds.length > 1 ? `${length} ${kind}` : kind)).join(", ");
  return `${findings.length} that ${findings.length === 1 ? "does" : "do"} not block (${why})`;
}

/** Each can follow a count. */
export const EFFECT_LABELS: Record<Effect, string> = {
  written: "written by the change",
  fed: "given a value by the change",
  opened: "opened to more than before",
  called: "given a new caller",
  unknown: "not ruled out",
  background: "in wide use or far away",
  tested: "reached only from tests",
  unchanged: "in effect unchanged",
};

function whyNotBlocking({ effect, severity, certain }: Attributed): string {
  if (effect && !DEFAULT_BLOCK_ON.includes(effect)) return EFFECT_LABELS[effect];
  if (severity === "low" || severity === "nit") return "minor";
  return certain ? "set aside" : "uncertain";
}

const ACCEPTED_BY = { settings: "in the settings", flag: "for this run", comment: "by a comment" };
const MAX_REASON_LENGTH = 300;

/** `accepted by a comment: the text is our own`. Empty if it is not accepted. */
export function acceptanceText({ accepted }: Pick<ClassifiedFinding, "accepted">): string {
  return accepted ? `accepted ${ACCEPTED_BY[accepted.by]}: ${shortened(accepted.reason, MAX_REASON_LENGTH)}` : "";
}

/** Sentences, with what is to be typed in backticks. */
export function howToAccept({ acceptComments }: Pick<Classification, "acceptComments">): string[] {
  const byKey =
    'pass `--accept KEY=REASON`, or put `"accept": {"KEY": "REASON"}` in the base branch\'s `.diffreach.json`.';
  if (!acceptComments) return [`To accept a finding, ${byKey}`];
  return [
    `To accept the findings of a changed line, give it the comment \`${ACCEPT_MARK}: REASON\`.`,
    `For just one, ${byKey}`,
  ];
}

export function notesOf({ notes, reReview }: Classification): string[] {
  return [...notes, ...(reReview?.why ? [`The whole change is in scope: ${reReview.why}.`] : [])];
}

/** `route POST /notes (app.create)` */
export function entryPointText({ kind, name, symbol, certain }: EntryPoint): string {
  return `${kind} ${name ? `${name} (${symbol})` : symbol}${certain ? "" : " (uncertain)"}`;
}

export function whyUnplaced({ why, candidates }: UnplacedFinding): string {
  return [why, candidates?.join(", ")].filter(Boolean).join(": ");
}

/** `2 introduced (1 uncertain), 5 preexisting; 1 must fix` */
export function countsOf({ findings, unplaced, outOfScope }: Classification): string {
  const introduced = findings.filter(({ verdict }) => verdict === "introduced");
  const count = (label: string, holds: (finding: ClassifiedFinding) => unknown): string[] => {
    const { length } = introduced.filter(holds);
    return length > 0 ? [`${length} ${label}`] : [];
  };
  const [blocking = "nothing blocks"] = count("must fix", ({ tag }) => tag === "must fix");
  const remarks = [...count("uncertain", ({ certain }) => !certain), ...count("accepted", ({ accepted }) => accepted)];
  const reviewed = findings.filter(({ inScope }) => inScope === false).length;
  const counts = [
    `${introduced.length} introduced${remarks.length > 0 ? ` (${remarks.join(", ")})` : ""}`,
    `${findings.length - introduced.length} preexisting`,
    unplaced.length > 0 && `${unplaced.length} unplaced`,
    outOfScope && `${outOfScope} outside the scope`,
    reviewed > 0 && `${counted(reviewed, "finding")} not new since the last review`,
  ];
  return `${counts.filter(Boolean).join(", ")}; ${blocking}`;
}

/** `3f2a9c1d0e..77b0e4aa21`, from the merge base. */
export function rangeOf({ mergeBase, head }: Classification["boundary"]): string {
  return `${shortId(mergeBase)}..${shortId(head)}`;
}
