// One cause, one report: introduced findings, grouped by the changed line that is responsible. Every format starts here.
import type { ClassifiedFinding } from "../classify/result.ts";
import { compareEffects, DEFAULT_BLOCK_ON } from "../contract/effects.ts";
import { SEVERITIES } from "../contract/findings.ts";
import { isOutside } from "../contract/origins.ts";
import type { Place } from "../graph/steps.ts";
import { compareText, groupBy } from "../support/collections.ts";

/** What grouping needs of a finding. The gate's findings have it too. */
export type Attributed = Pick<
  ClassifiedFinding,
  | "path"
  | "line"
  | "severity"
  | "verdict"
  | "reason"
  | "effect"
  | "certain"
  | "accepted"
  | "tag"
  | "anchor"
  | "chain"
  | "origin"
  | "inScope"
>;

/** Each list has the most pressing finding first. */
export interface Cause<Finding extends Attributed = ClassifiedFinding> {
  /** Null if no one line is known to be responsible. */
  readonly anchor: Place | null;
  /** The first of `findings`. */
  readonly lead: Finding;
  /** The three lists below, joined. */
  readonly findings: readonly Finding[];
  readonly blocking: readonly Finding[];
  readonly accepted: readonly Finding[];
  /** Those that do not block. A report only counts them, unless it is asked for all. */
  readonly folded: readonly Finding[];
}

/** The most pressing come first, so that a bound cuts what matters least. */
export function causesOf<Finding extends Attributed>(findings: readonly Finding[]): Cause<Finding>[] {
  const introduced = findings.filter(({ verdict, inScope }) => verdict === "introduced" && inScope !== false);
  return [...groupBy(introduced.sort(byUrgency), causeKey).values()].map(causeFrom);
}

/** `findings` are in order, and there is at least one. */
export function causeFrom<Finding extends Attributed>(findings: readonly Finding[]): Cause<Finding> {
  const lead = findings[0] as Finding;
  const those = (standing: Standing): Finding[] => findings.filter((finding) => standingOf(finding) === standing);
  return {
    anchor: lead.anchor,
    lead,
    findings,
    blocking: those("blocking"),
    accepted: those("accepted"),
    folded: those("folded"),
  };
}

/** It is introduced by the letter of the rules, but the change did nothing that makes it matter more. */
export function isHarmless({ tag, effect }: Attributed): boolean {
  return tag !== "must fix" && effect !== null && !DEFAULT_BLOCK_ON.includes(effect);
}

/** Outside input first; then the gravest effect, the severest, the surest and the shortest path. The input's order is of no account. */
export function byUrgency(a: Attributed, b: Attributed): number {
  return (
    STANDINGS.indexOf(standingOf(a)) - STANDINGS.indexOf(standingOf(b)) ||
    rankOfInput(a) - rankOfInput(b) ||
    compareEffects(a.effect, b.effect) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(b.certain) - Number(a.certain) ||
    a.chain.length - b.chain.length ||
    compareText(a.path, b.path) ||
    (a.line ?? 0) - (b.line ?? 0)
  );
}

/**
 * Foremost is outside input in the very operands that nobody has thought about: it is unchecked, or comes to an old line.
 * An author who writes an assertion behind checks of their own has.
 */
function rankOfInput({ origin, effect }: Attributed): number {
  if (!origin || !isOutside(origin.kind)) return 2;
  const isChecked = origin.flow.some(({ checks }) => checks.length > 0);
  return origin.flow.at(-1)?.kind === "condition" || (isChecked && effect === "written") ? 1 : 0;
}

const STANDINGS = ["blocking", "accepted", "folded"] as const;
type Standing = (typeof STANDINGS)[number];

function standingOf({ tag, accepted }: Attributed): Standing {
  if (accepted) return "accepted";
  return tag === "must fix" ? "blocking" : "folded";
}

/** With no anchor, a search that was cut is one cause, and each finding that a baseline lacks is its own. */
function causeKey({ anchor, reason, path, line }: Attributed): string {
  if (anchor) return `${anchor.line}:${anchor.path}`;
  return reason === "unclear" ? reason : `${reason}:${line}:${path}`;
}
