// Remembers answers to questions that may, in broken or very generic code, depend on themselves.

/** How deeply aliases, bases and deduced types may refer to one another. */
const MAX_DEPTH = 48;
/** How many answers one outermost question may work out without being able to keep them. */
const MAX_UNKEPT = 2_000;

export type Answers<Key, Value> = Map<Key, { value: Value; height: number } | "pending">;

/** An answer that a cycle or a bound cut short is not kept, so no answer depends on the order of the questions. */
export class Memo {
  #depth = 0;
  #deepest = 0;
  #cuts = 0;
  #unkept = 0;

  /** Without `answers`, only the bounds apply. */
  get<Key, Value>(answers: Answers<Key, Value> | undefined, key: Key, fallback: Value, compute: () => Value): Value {
    const known = answers?.get(key);
    if (this.#depth === 0) this.#unkept = 0;
    if (known && known !== "pending" && this.#depth + known.height <= MAX_DEPTH) {
      this.#deepest = Math.max(this.#deepest, this.#depth + known.height);
      return known.value;
    }
    if (known === "pending" || this.#depth >= MAX_DEPTH || this.#unkept > MAX_UNKEPT) {
      this.#cuts++;
      return fallback;
    }
    const [cuts, deepest] = [this.#cuts, this.#deepest];
    answers?.set(key, "pending");
    this.#deepest = ++this.#depth;
    try {
      const value = compute();
      if (answers && this.#cuts === cuts) answers.set(key, { value, height: this.#deepest - this.#depth + 1 });
      else this.#unkept++;
      return value;
    } finally {
      if (answers?.get(key) === "pending") answers.delete(key);
      this.#depth--;
      this.#deepest = Math.max(deepest, this.#deepest);
    }
  }
}
