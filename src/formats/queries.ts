// The answers of `graph`, `callers`, `callees`, `reach` and `impact` as text.

import type { GraphEdge, NamedSymbol } from "../graph/steps.ts";
import type { CallGraph } from "../queries/graph.ts";
import type { Impact, ReachedSymbol } from "../queries/impact.ts";
import type { Neighbours } from "../queries/neighbours.ts";
import type { Reachability } from "../queries/reach.ts";
import { groupBy, remembered } from "../support/collections.ts";
import { arrowOf, boxOf, remarkOn, stepLine } from "./edges.ts";
import { limitLines } from "./limits.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";
import { type TreeNode, treeLines } from "./tree.ts";
import { rangeOf } from "./wording.ts";

export function graphText({ edges, limits }: CallGraph, palette: Palette): string {
  return textOf([...edges.map((edge) => stepLine(edge, palette)), ...limitLines(limits, palette)]);
}

export function neighboursText({ direction, symbols, edges, limits }: Neighbours, palette: Palette): string {
  const [near, far] = direction === "callers" ? (["to", "from"] as const) : (["from", "to"] as const);
  const byNearEnd = groupBy(edges, (edge) => arrowOf(edge)[near].key);
  const expanded = new Set(symbols.map((symbol) => boxOf(symbol).key));
  // Breadth first, so that a symbol is expanded where it is nearest to the root.
  const roots = symbols.map((symbol) => ({
    key: boxOf(symbol).key,
    text: symbolLine(symbol, palette),
    children: [] as TreeNode[],
  }));
  const queue = [...roots];
  for (const { key, children } of queue) {
    for (const [farKey, sites] of groupBy(byNearEnd.get(key) ?? [], (edge) => arrowOf(edge)[far].key)) {
      const isRepeat = expanded.has(farKey) && byNearEnd.has(farKey);
      const text = neighbourLine(sites, far === "from" ? "caller" : "callee", palette);
      const child = { key: farKey, text: isRepeat ? `${text} ${palette.dim("…")}` : text, children: [] };
      // The branches of an `#if` are different symbols that read the same.
      if (!byNearEnd.has(farKey) && children.at(-1)?.text === child.text) continue;
      children.push(child);
      if (!expanded.has(farKey)) queue.push(child);
      expanded.add(farKey);
    }
  }
  const lines = roots.flatMap((root) =>
    root.children.length > 0 ? treeLines(root) : `${root.text}  ${palette.dim(`no ${direction}`)}`,
  );
  return textOf([...lines, ...limitLines(limits, palette)]);
}

export function reachText({ from, to, reachable, certain, chain, limits }: Reachability, palette: Palette): string {
  const [source, target] = [from, to].map(([first]) => printable(first?.symbol ?? ""));
  const headline = reachable
    ? `${source} reaches ${target} in ${counted(chain.length, "hop")}${certain ? "" : " (uncertain)"}`
    : reachable === null
      ? `unclear whether ${source} reaches ${target}`
      : `${source} does not reach ${target}`;
  return textOf([
    palette.bold(headline),
    ...chain.map((step) => `  ${stepLine(step, palette)}`),
    ...limitLines(limits, palette),
  ]);
}

export function impactText({ boundary, changed, reached, tests, limits }: Impact, palette: Palette): string {
  const { bold, dim, yellow } = palette;
  const counts = `${counted(changed.length, "symbol")} changed, ${reached.length} newly reached, ${counted(tests.length, "test")} reaching the change`;
  const shown = leadingToCode(reached);
  const hidden = reached.length - shown.length;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", bold(title), ...lines] : [];
  return textOf([
    `${bold(counts)}  ${dim(rangeOf(boundary))}`,
    ...section(
      "Changed",
      changed.map((symbol) => symbolLine(symbol, palette)),
    ),
    ...section(
      "Tests",
      tests.map(
        (test) =>
          `${symbolLine(test, palette)}  ${dim(`-> ${printable(test.reaches)}`)}${test.certain ? "" : yellow(" (uncertain)")}`,
      ),
    ),
    ...section("Newly reached", [
      ...reachedForest(shown, palette).flatMap(treeLines),
      ...(hidden > 0 ? [dim(`and ${counted(hidden, "model element")} that lead to no code; see --format json`)] : []),
    ]),
    ...limitLines(limits, palette),
  ]);
}

/** Drops the ports, events and declarations of a model that are on the way to nothing else. */
function leadingToCode(reached: readonly ReachedSymbol[]): ReachedSymbol[] {
  const needed = new Set<string>();
  const kept: ReachedSymbol[] = [];
  for (const one of reached.toReversed()) {
    if (one.kind === "element" && one.hops > 1 && !needed.has(boxOf(one).key)) continue;
    if (one.via) needed.add(arrowOf(one.via).from.key);
    kept.push(one);
  }
  return kept.reverse();
}

/** A tree for each changed place, in which a symbol hangs below the last hop of its best path. */
function reachedForest(reached: readonly ReachedSymbol[], palette: Palette): TreeNode[] {
  const roots = new Map<string, TreeNode>();
  const nodes = new Map<string, TreeNode>();
  for (const one of reached) {
    const node = { text: `${symbolLine(one, palette)}${one.via ? remarkOn(one.via, palette) : ""}`, children: [] };
    const start = `${palette.cyan(placeText(one.anchor))}  ${palette.dim(`[${one.reason}]`)}`;
    const parent = one.via && one.hops > 1 ? nodes.get(arrowOf(one.via).from.key) : undefined;
    (parent ?? remembered(roots, start, () => ({ text: start, children: [] }))).children.push(node);
    nodes.set(boxOf(one).key, node);
  }
  return [...roots.values()];
}

function symbolLine(symbol: NamedSymbol, palette: Palette): string {
  return `${printable(symbol.symbol)}  ${palette.cyan(placeText(symbol))}`;
}

/** One neighbour, with the lines of all its call sites. */
function neighbourLine(sites: readonly GraphEdge[], end: "caller" | "callee", palette: Palette): string {
  const best = sites.find(({ confidence }) => confidence !== "guess") ?? (sites[0] as GraphEdge);
  const places = [...groupBy(sites, ({ path }) => path)].map(
    ([path, own]) => `${path}:${[...new Set(own.map(({ line }) => line))].join(",")}`,
  );
  return `${printable(best[end])}  ${palette.cyan(printable(places.join(" ")))}${remarkOn(best, palette)}`;
}
