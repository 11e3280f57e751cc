/** A cache that forgets what was used longest ago, once the weights of its values add up to more than its capacity. */
export class Recent<Key, Value> {
  readonly #capacity: number;
  readonly #entries = new Map<Key, { value: Value; weight: number }>();
  #weight = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key);
    if (!entry) return undefined;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry.value;
  }

  set(key: Key, value: Value, weight = 1): Value {
    this.#forget(key);
    this.#entries.set(key, { value, weight });
    this.#weight += weight;
    if (this.#weight > this.#capacity) this.#shrink();
    return value;
  }

  /** It makes room for many at once, because finding the oldest of a busy map is slow. */
  #shrink(): void {
    for (const key of this.#entries.keys()) {
      if (this.#weight <= 0.8 * this.#capacity) return;
      this.#forget(key);
    }
  }

  #forget(key: Key): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0;
    this.#entries.delete(key);
  }
}
