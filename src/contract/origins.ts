// Where the operands of a line can come from.

/** Gravest first. The first five are outside input. */
export const ORIGIN_KINDS = [
  "ground",
  "hardware",
  "request",
  "agent",
  "process",
  "unknown",
  "internal",
  "constant",
] as const;

export type OriginKind = (typeof ORIGIN_KINDS)[number];

export interface Origin {
  readonly kind: OriginKind;
  /** From where the value enters to the line itself. */
  readonly flow: readonly FlowStep[];
  /** Set when a budget ended the search, so that a graver kind may have been missed. */
  readonly isCut?: boolean;
}

export const STEP_KINDS = ["source", "assignment", "argument", "result", "store", "operand", "condition"] as const;

export interface FlowStep {
  readonly path: string;
  readonly line: number;
  /** The function in which it stands. */
  readonly symbol: string;
  /** The last is `condition` for a line that only fails, such as `assert(0)`. */
  readonly kind: (typeof STEP_KINDS)[number];
  /** What holds the value here: a parameter, a variable, or the function that is called. */
  readonly name: string;
  /** The conditions on the value that hold by the time it leaves this step. They narrow it, but it keeps its origin. */
  readonly checks: readonly Check[];
}

export interface Check {
  readonly line: number;
  /** The text of that line. */
  readonly source: string;
}

/** Sorts the gravest first. What has no origin ranks as `unknown`. */
export function compareOrigins(a: OriginKind = "unknown", b: OriginKind = "unknown"): number {
  return ORIGIN_KINDS.indexOf(a) - ORIGIN_KINDS.indexOf(b);
}

export function isOutside(kind: OriginKind | undefined): boolean {
  return compareOrigins(kind, "unknown") < 0;
}
