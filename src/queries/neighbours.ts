// Who calls a symbol, and whom it calls.

import { type Answer, answer } from "../contract/limits.ts";
import { contextAfter, runs } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { limitsOfCuts, limitsOn } from "../graph/limits.ts";
import { type Bounds, boundsOf, cutsBefore, type Direction, Search } from "../graph/search.ts";
import { type GraphEdge, graphEdgeOf, type NamedSymbol, namedSymbol } from "../graph/steps.ts";
import type { Edge } from "../languages/resolver.ts";
import { runJob } from "../store/workspace.ts";
import { uniqueBy } from "../support/collections.ts";
import type { RevisionOptions } from "./graph.ts";
import { type LookupOptions, lookUp } from "./lookup.ts";
import { openRevision } from "./revision.ts";

export interface NeighboursOptions extends RevisionOptions, LookupOptions, Partial<Bounds> {
  /** A qualified name or the end of one, or `PATH:LINE`. */
  readonly symbol: string;
  /** Without it, only direct neighbours are listed. */
  readonly maxHops?: number;
}

export interface Neighbours extends Answer {
  readonly commit: string;
  readonly direction: "callers" | "callees";
  /** What the name was taken to mean. */
  readonly symbols: readonly NamedSymbol[];
  /** Nearest first. Direct neighbours are 1 hop away. */
  readonly edges: readonly (GraphEdge & { readonly hops: number })[];
}

export function callers(options: NeighboursOptions): Promise<Neighbours> {
  return neighbours("callers", options, (graph) => {
    return {
      // A registration is worth listing though it does not run its target.
      builds: graph.builds,
      edgesAt: ({ symbol }) => graph.edgesTo(symbol).filter(({ kind }) => kind !== "export"),
      farEnd: ({ caller }) => caller,
      contextAfter: () => undefined,
    };
  });
}

export function callees(options: NeighboursOptions): Promise<Neighbours> {
  return neighbours("callees", options, (graph) => ({
    builds: graph.builds,
    edgesAt: ({ symbol, edge }) => graph.edgesFrom(symbol, edge).filter(runs),
    farEnd: ({ callee }) => callee,
    contextAfter,
  }));
}

function neighbours(
  direction: Neighbours["direction"],
  options: NeighboursOptions,
  directionIn: (graph: Graph) => Direction,
): Promise<Neighbours> {
  return runJob(options, async (store, { repository }) => {
    const graph = await openRevision(store, repository.tree(options.rev ?? "HEAD"), options);
    const roots = lookUp(graph, options.symbol, repository.prefix, options);
    const bounds = boundsOf(options);
    const way = directionIn(graph);

    const taken: { edge: Edge; hops: number }[] = [];
    const edgesAt: Direction["edgesAt"] = (visit) => {
      const edges = visit.hops > 0 && options.maxHops === undefined ? [] : [...way.edgesAt(visit)];
      for (const edge of edges) taken.push({ edge, hops: visit.hops + 1 });
      return edges;
    };
    const search = new Search(
      roots.map((symbol) => ({ symbol })),
      { ...way, edgesAt },
      bounds,
    );
    const visited = search.exhaust();

    const edges = taken
      .filter(({ edge, hops }) => hops <= bounds.maxHops && visited.has(way.farEnd(edge)))
      .map(({ edge, hops }) => ({ ...graphEdgeOf(graph, edge), hops }));
    return {
      ...answer([
        ...limitsOfCuts([...search.cuts, ...cutsBefore(visited.values())], bounds),
        ...limitsOn(graph, new Set(visited.keys())),
      ]),
      commit: graph.snapshot.tree.id,
      direction,
      symbols: roots.map((symbol) => namedSymbol(graph, symbol)),
      edges: uniqueBy(edges, (edge) => Object.values({ ...edge, hops: 0 }).join("\n")),
    };
  });
}
