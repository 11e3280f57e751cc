// The answers of `graph`, `callers`, `callees` and `reach` as text.

import type { GraphEdge } from "../graph/steps.ts";
import type { CallGraph } from "../queries/graph.ts";
import type { Neighbours } from "../queries/neighbours.ts";
import type { Reachability } from "../queries/reach.ts";
import { groupBy } from "../support/collections.ts";
import { arrowOf, boxOf, remarkOn, stepLine, symbolLine } from "./edges.ts";
import { limitLines } from "./limits.ts";
import { counted, type Palette, printable, textOf } from "./terminal.ts";
import { type TreeNode, treeLines } from "./tree.ts";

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

/** One neighbour, with the lines of all its call sites. */
function neighbourLine(sites: readonly GraphEdge[], end: "caller" | "callee", palette: Palette): string {
  const best = sites.find(({ confidence }) => confidence !== "guess") ?? (sites[0] as GraphEdge);
  const places = [...groupBy(sites, ({ path }) => path)].map(
    ([path, own]) => `${path}:${[...new Set(own.map(({ line }) => line))].join(",")}`,
  );
  return `${printable(best[end])}  ${palette.cyan(printable(places.join(" ")))}${remarkOn(best, palette)}`;
}
