// Extents in order, and how they nest.
import { countWhile } from "../support/collections.ts";
import type { Extent } from "./syntax.ts";

/** By start, outer before inner. */
export function inOrder<Item extends Extent>(extents: readonly Item[]): Item[] {
  return extents.toSorted((a, b) => a.start - b.start || b.end - a.end);
}

export function startingIn<Item extends Pick<Extent, "start">>(
  ordered: readonly Item[],
  from: number,
  before: number,
): Item[] {
  return ordered.slice(countBefore(ordered, from), countBefore(ordered, before));
}

export function countBefore(ordered: readonly Pick<Extent, "start">[], offset: number): number {
  return countWhile(ordered, ({ start }) => start < offset);
}

/** The part of a node that precedes its body. */
export function headOf(node: Extent, body: Extent): Extent {
  return { start: node.start, end: body.start };
}

export function without(whole: Extent, gaps: readonly Extent[]): Extent[] {
  const parts: Extent[] = [];
  let start = whole.start;
  for (const gap of inOrder(gaps)) {
    if (whole.end <= gap.start) break;
    if (start < gap.start) parts.push({ start, end: gap.start });
    start = Math.max(start, gap.end);
  }
  return start < whole.end ? [...parts, { start, end: whole.end }] : parts;
}

export class Nesting<Item extends Extent> {
  /** Outer before inner. */
  readonly items: readonly Item[];
  readonly #outer = new Map<Item, Item | undefined>();

  constructor(items: readonly Item[]) {
    this.items = inOrder(items);
    for (const [i, item] of this.items.entries()) this.#outer.set(item, this.#reaching(this.items[i - 1], item.end));
  }

  outerOf(item: Item): Item | undefined {
    return this.#outer.get(item);
  }

  innermostAround({ start, end }: Extent): Item | undefined {
    return this.#reaching(this.items[countBefore(this.items, start + 1) - 1], end);
  }

  #reaching(inner: Item | undefined, end: number): Item | undefined {
    let item = inner;
    while (item && item.end < end) item = this.#outer.get(item);
    return item;
  }
}
