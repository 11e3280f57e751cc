import { Doubt, type Seed, type Witness } from "../../graph/reach.ts";
import type { Place } from "../../graph/steps.ts";
import type { Edge } from "../../languages/resolver.ts";

/** A way into the code that the change opened. Whatever it reaches is introduced. */
export interface Start extends Seed {
  readonly reason: StartReason;
  /** The changed place responsible. */
  readonly anchor: Place;
  /** The flag that guards it may be no weaker than it was. */
  readonly isRewritten?: boolean;
}

/** From the most specific to the least, which settles ties between equally good paths. */
const START_REASONS = [
  "new-wiring",
  "new-registration",
  "new-entry-point",
  "new-call",
  "exposed",
  "rebound",
  "guard-changed",
  "value-changed",
  "unclear",
] as const;

export type StartReason = (typeof START_REASONS)[number];

export function startAt(edge: Edge, reason: StartReason, anchor: Place): Start {
  return { symbol: edge.callee, edge, reason, anchor };
}

const DOUBTS: Partial<Record<StartReason, Doubt>> = {
  "guard-changed": Doubt.seed,
  "value-changed": Doubt.seed,
  unclear: Doubt.unparsed,
};

/** Readies starts for the search: the most specific first, each with the doubt that its reason carries. */
export function asSeeds(starts: readonly Start[]): Start[] {
  return starts
    .map((start) => ({ ...start, doubt: DOUBTS[start.reason] }))
    .sort((a, b) => START_REASONS.indexOf(a.reason) - START_REASONS.indexOf(b.reason));
}

/** A path through text that was not analysed is no proof, however it starts. */
export function reasonOf({ doubt, visit }: Witness<Start>): StartReason {
  return doubt === Doubt.unparsed ? "unclear" : visit.origin.reason;
}
