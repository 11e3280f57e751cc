/** Gives its items back by distance, and those at one distance in the order that they came. */
export class DistanceQueue<Item extends { readonly distance: number }> {
  readonly #levels: (Item[] | undefined)[] = [];

  /** It may not be nearer than the item last given. */
  add(item: Item): void {
    const level = this.#levels[item.distance] ?? [];
    this.#levels[item.distance] = level;
    level.push(item);
  }

  *[Symbol.iterator](): Generator<Item> {
    for (const level of this.#levels) yield* level ?? [];
  }
}
