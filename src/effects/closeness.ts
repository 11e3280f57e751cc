// How far from its changed line a value still tells against the lines at which it arrives.
//
// An interpreter's state comes to half of the program in three steps, and to any one line no more than to the others.
// So the steps are fewer where they would take in too much.
import type { Comparison } from "../change/comparison.ts";
import { groupBy, remembered } from "../support/collections.ts";
import { type Arrival, CLOSE, saysLittle } from "../values/arrival.ts";

/** Real regressions lie behind values that come to 40. The first step is close whatever it takes in. */
const MAX_FUNCTIONS = 48;
/** A parser is few functions with many assertions. Past these, the last step is not close. */
const MAX_ASSERTIONS = 16;

export class Closeness {
  readonly #comparison: Comparison;
  readonly #byCause: ReadonlyMap<string, readonly Arrival[]>;
  readonly #steps = new Map<string, number>();

  constructor(comparison: Comparison, arrivals: readonly Arrival[]) {
    this.#comparison = comparison;
    this.#byCause = groupBy(arrivals.filter(isWithinReach), (arrival) => this.#causeOf(arrival));
  }

  /** Whether the value has by then come to more functions than are close. */
  isCrowded(arrival: Arrival): boolean {
    const cause = this.#causeOf(arrival);
    return arrival.distance > remembered(this.#steps, cause, () => stepsFor(this.#byCause.get(cause) ?? []));
  }

  /** The lines of one edit share what they come to, and which of them gets to a value first is chance. */
  #causeOf({ source: { anchor } }: Arrival): string {
    return `${this.#comparison.fileAt(anchor.path)?.head?.diff.nearestHunk(anchor.line)} ${anchor.path}`;
  }
}

/** All that is close has this in common. */
export function isWithinReach(arrival: Arrival): boolean {
  return arrival.distance <= CLOSE && !saysLittle(arrival);
}

function stepsFor(arrivals: readonly Arrival[]): number {
  const functionsWithin = (steps: number): number =>
    new Set(arrivals.flatMap(({ distance, value }) => (distance <= steps ? value.code : []))).size;
  const assertions = arrivals.filter(({ value }) => value.kind === "condition" && value.name === "assertion");
  let steps = assertions.length > MAX_ASSERTIONS ? CLOSE - 1 : CLOSE;
  while (steps > 1 && functionsWithin(steps) > MAX_FUNCTIONS) steps--;
  return steps;
}
