// What a change did for a line that it introduced, compared with the base.

/** Gravest first. A finding gets the first that holds. */
export const EFFECTS = ["written", "fed", "opened", "called", "unknown", "background", "tested", "unchanged"] as const;

export type Effect = (typeof EFFECTS)[number];

/** The effects with which a finding's tag follows its severity. */
export type BlockOn = readonly Effect[] | "all";

export const DEFAULT_BLOCK_ON: readonly Effect[] = ["written", "fed", "opened", "called", "unknown"];

/** Sorts the gravest first, and what has no effect last. */
export function compareEffects(a: Effect | null | undefined, b: Effect | null | undefined): number {
  return (a ? EFFECTS.indexOf(a) : EFFECTS.length) - (b ? EFFECTS.indexOf(b) : EFFECTS.length);
}
