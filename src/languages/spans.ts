import { countWhile, remembered } from "../support/collections.ts";
import type { Span } from "./facts.ts";

export function spanOf(line: number): Span {
  return { startLine: line, endLine: line };
}

export function covers(span: Span, line: number): boolean {
  return span.startLine <= line && line <= span.endLine;
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.startLine <= b.endLine && b.startLine <= a.endLine;
}

/** The items that hold a line, as `overlapping` finds them. */
export function covering<Item extends Span>(items: readonly Item[], line: number): Item[] {
  return overlapping(items, spanOf(line));
}

/** The items that overlap a span, in their order. A long list is indexed on first use, so it must never change. */
export function overlapping<Item extends Span>(items: readonly Item[], span: Span): Item[] {
  if (items.length <= MAX_SCANNED) return items.filter((item) => overlaps(item, span));
  const tree = remembered(TREES, items, () => new IntervalTree(items));
  return tree.positionsIn(span).map((position) => items[position] as Item);
}

const MAX_SCANNED = 32;
/** Each is a function of its key alone, so no answer depends on who shares it. */
const TREES = new WeakMap<readonly Span[], IntervalTree>();

/** Spans in the order of their starts, as the leaves of a binary tree whose nodes hold the last line below them. */
class IntervalTree {
  readonly #leaves: readonly { readonly startLine: number; readonly position: number }[];
  readonly #width: number;
  readonly #endLines: Float64Array;

  constructor(spans: readonly Span[]) {
    const leaves = spans.map(({ startLine, endLine }, position) => ({ startLine, endLine, position }));
    leaves.sort((a, b) => a.startLine - b.startLine);
    const width = 2 ** Math.ceil(Math.log2(leaves.length));
    const endLines = new Float64Array(2 * width);
    for (const [i, { endLine }] of leaves.entries()) endLines[width + i] = endLine;
    for (let node = width - 1; node > 0; node--)
      endLines[node] = Math.max(endLines[2 * node] ?? 0, endLines[2 * node + 1] ?? 0);
    [this.#leaves, this.#width, this.#endLines] = [leaves, width, endLines];
  }

  positionsIn({ startLine, endLine }: Span): number[] {
    const started = countWhile(this.#leaves, (leaf) => leaf.startLine <= endLine);
    const positions: number[] = [];
    const visit = (node: number, first: number, width: number): void => {
      if (first >= started || (this.#endLines[node] ?? 0) < startLine) return;
      if (width === 1) positions.push(this.#leaves[first]?.position ?? 0);
      else for (const half of [0, 1]) visit(2 * node + half, first + (half * width) / 2, width / 2);
    };
    visit(1, 0, this.#width);
    return positions.sort((a, b) => a - b);
  }
}
