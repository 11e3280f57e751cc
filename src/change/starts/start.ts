import type { Origin } from "../../graph/search.ts";
import type { Place } from "../../graph/steps.ts";
import type { Edge } from "../../languages/resolver.ts";

/** A way into the code that the change opened. Whatever it reaches is introduced. */
export interface Start extends Origin {
  readonly reason: StartReason;
  /** The changed place responsible. */
  readonly anchor: Place;
  /** The line was only reformatted or moved. */
  readonly isCosmetic?: boolean;
}

/** From the most specific to the least, which settles ties between equally good paths. */
export const START_REASONS = [
  "new-wiring",
  "new-registration",
  "new-entry-point",
  "new-call",
  "exposed",
  "rebound",
  "guard-changed",
  "unclear",
] as const;

export type StartReason = (typeof START_REASONS)[number];

export function startAt(edge: Edge, reason: StartReason, anchor: Place): Start {
  return { symbol: edge.callee, edge, reason, anchor };
}
