import type { Lookups, Tracked } from "../../lookups.ts";

/** Values by two keys, each made on first use. */
export class PairMap<First, Second, Value> {
  readonly #rows = new Map<First, Map<Second, Value>>();

  get(first: First, second: Second, make: () => Value): Value {
    let row = this.#rows.get(first);
    if (!row) {
      row = new Map();
      this.#rows.set(first, row);
    }
    let value = row.get(second);
    if (value === undefined) {
      value = make();
      row.set(second, value);
    }
    return value;
  }
}

/** The same for answers that rest on look-ups, which a hit must note again. */
export class TrackedPairMap<First, Second, Value> {
  readonly #lookups: Lookups;
  readonly #answers = new PairMap<First, Second, Tracked<Value>>();

  constructor(lookups: Lookups) {
    this.#lookups = lookups;
  }

  get(first: First, second: Second, work: () => Value): Value {
    const { value, reads } = this.#answers.get(first, second, () => this.#lookups.track(work));
    this.#lookups.replay(reads);
    return value;
  }
}
