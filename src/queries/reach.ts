// Whether one symbol reaches another, and by what path.

import { type Answer, answer } from "../contract/limits.ts";
import { Doubt, Reach } from "../graph/reach.ts";
import { type Bounds, boundsOf, pathTo } from "../graph/search.ts";
import { type GraphEdge, graphEdgeOf, type NamedSymbol, namedSymbol } from "../graph/steps.ts";
import { runJob } from "../store/workspace.ts";
import type { RevisionOptions } from "./graph.ts";
import { type LookupOptions, lookUp } from "./lookup.ts";
import { openRevision } from "./revision.ts";

export interface ReachOptions extends RevisionOptions, LookupOptions, Partial<Bounds> {
  /** Each is a qualified name or the end of one, or `PATH:LINE`. */
  readonly from: string;
  readonly to: string;
}

export interface Reachability extends Answer {
  readonly commit: string;
  readonly from: readonly NamedSymbol[];
  readonly to: readonly NamedSymbol[];
  /** Null when the bounds cut the search from both ends. */
  readonly reachable: boolean | null;
  readonly certain: boolean;
  readonly chain: readonly GraphEdge[];
}

export function reach(options: ReachOptions): Promise<Reachability> {
  return runJob(options, async (store, { repository }) => {
    const graph = await openRevision(store, repository.tree(options.rev ?? "HEAD"), options);
    const from = lookUp(graph, options.from, repository.prefix, options);
    const to = lookUp(graph, options.to, repository.prefix, options);
    const search = new Reach(
      graph,
      from.map((symbol) => ({ symbol })),
      boundsOf(options),
    );
    const outcome = search.find(to) ?? search.settle(to);
    const witness = typeof outcome === "string" ? undefined : outcome;
    return {
      ...answer(search.limits(to)),
      commit: graph.snapshot.tree.id,
      from: from.map((symbol) => namedSymbol(graph, symbol)),
      to: to.map((symbol) => namedSymbol(graph, symbol)),
      reachable: outcome === "unclear" ? null : witness !== undefined,
      certain: witness ? witness.doubt === Doubt.none : outcome === "unreached",
      chain: witness ? pathTo(witness.visit).map((edge) => graphEdgeOf(graph, edge)) : [],
    };
  });
}
