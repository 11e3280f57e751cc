// Binary decision diagrams, reduced and ordered: formulas that hold in the same runs are one diagram.
import { remembered } from "../../support/collections.ts";

export type Diagram = number;

export const NEVER: Diagram = 0;
export const ALWAYS: Diagram = 1;

/** The work that joining two diagrams may take. It bounds the recursion too. */
export const MAX_STEPS = 1000;

/** A test, with what is left to decide if it fails and if it holds. */
type Fork = readonly [test: number, low: Diagram, high: Diagram];

/** Later tests are decided first. So one more exit adds one fork to a path, and shares the rest. */
export class Diagrams {
  readonly #forks: Fork[] = [
    [0, NEVER, NEVER],
    [0, ALWAYS, ALWAYS],
  ];
  readonly #byFork = new Map<string, Diagram>();
  readonly #choices = new Map<string, Diagram>();
  #stepsLeft = 0;

  /** `test` is positive. */
  of(test: number): Diagram {
    return this.#fork(test, NEVER, ALWAYS);
  }

  /** `when ? then : otherwise`, which every connective is a case of. Undefined if that takes too many steps. */
  choose(when: Diagram, then: Diagram, otherwise: Diagram): Diagram | undefined {
    this.#stepsLeft = MAX_STEPS;
    return this.#choose(when, then, otherwise);
  }

  #choose(when: Diagram, then: Diagram, otherwise: Diagram): Diagram | undefined {
    if (when === ALWAYS || then === otherwise) return then;
    if (when === NEVER) return otherwise;
    if (then === ALWAYS && otherwise === NEVER) return when;
    const key = `${when} ${then} ${otherwise}`;
    if (this.#choices.has(key) || this.#stepsLeft-- <= 0) return this.#choices.get(key);

    const top = Math.max(...[when, then, otherwise].map((diagram) => (this.#forks[diagram] as Fork)[0]));
    const given = (diagram: Diagram, holds: boolean): Diagram => {
      const [test, low, high] = this.#forks[diagram] as Fork;
      return test !== top ? diagram : holds ? high : low;
    };
    const low = this.#choose(given(when, false), given(then, false), given(otherwise, false));
    const high = this.#choose(given(when, true), given(then, true), given(otherwise, true));
    if (low === undefined || high === undefined) return undefined;
    return remembered(this.#choices, key, () => this.#fork(top, low, high));
  }

  #fork(test: number, low: Diagram, high: Diagram): Diagram {
    if (low === high) return low;
    return remembered(this.#byFork, `${test} ${low} ${high}`, () => this.#forks.push([test, low, high]) - 1);
  }
}
