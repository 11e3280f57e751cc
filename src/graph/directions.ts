// The two ways to walk a graph: from callers to callees, and back. Each serves one search.
//
// Once a search has gone through a slot to a symbol, going there through it again finds nothing new. Leaving such edges
// out keeps n overrides that each make the same virtual call from costing n² steps.
import { type CodeSymbol, type Contexts, type Edge, EXPANDED, type SlotEdge } from "../languages/resolver.ts";
import { remembered } from "../support/collections.ts";
import type { Presence } from "./builds/presence.ts";
import { edgeTo, isSlotEdge } from "./code-graph.ts";
import type { Graph } from "./graph.ts";
import { type Direction, MAX_CONTEXTS, type Visit } from "./search.ts";

export type EdgeFilter = (edge: Edge) => boolean;

/** Judges an edge without its callee, and so all the edges through a slot at once. */
export type SiteFilter = (edge: Edge | SlotEdge) => boolean;

export function forward(graph: Graph, admits: EdgeFilter = () => true, admitsSite: SiteFilter = () => true): Direction {
  const follows = (edge: Edge): boolean => runs(edge) && admitsSite(edge) && admits(edge);
  const unvisited = new Map<Presence, Map<string | undefined, Map<readonly CodeSymbol[], readonly CodeSymbol[]>>>();
  const through = (edge: SlotEdge, presence: Presence): Edge[] => {
    const atSite = runs(edge) && admitsSite(edge) && graph.builds.atSite(presence, edge);
    if (!atSite) return [];
    const inBuilds = remembered(unvisited, atSite, () => new Map());
    const inContext = remembered(inBuilds, edge.context, () => new Map());
    return takeFrom(inContext, graph.code.fillersOf(edge), (callee) => edgeTo(callee, edge), follows);
  };
  const inContexts = new Set<readonly (Edge | SlotEdge)[]>();
  const isStored = ({ symbol, edge }: Visit): boolean =>
    edge?.context === undefined || edge.context === EXPANDED || !graph.code.isContextual(symbol);
  // Resolving them is most of the cost of a wide search. The stored edges cover every context.
  const merges = (visit: Visit): boolean => inContexts.size >= MAX_CONTEXTS && !isStored(visit);
  const outgoing = (visit: Visit): readonly (Edge | SlotEdge)[] => {
    const { symbol, edge } = visit;
    if (isStored(visit)) return graph.outgoing(symbol, edge);
    if (merges(visit)) return graph.outgoing(symbol, edge && { ...edge, context: undefined });
    const edges = graph.outgoing(symbol, edge);
    inContexts.add(edges);
    return edges;
  };
  return {
    builds: graph.builds,
    edgesAt(visit) {
      const edges: Edge[] = [];
      for (const next of outgoing(visit)) {
        if (isSlotEdge(next)) for (const edge of through(next, visit.presence)) edges.push(edge);
        else if (follows(next)) edges.push(next);
      }
      return edges;
    },
    merges,
    farEnd: ({ callee }) => callee,
    // A symbol that does the same in any context is visited once.
    contextAfter: (edge) =>
      edge.context === undefined || graph.code.isContextual(edge.callee) ? contextAfter(edge) : edge.frameworkContext,
  };
}

/** It ignores contexts, so it may join wiring of different instances: it finds a superset of the real callers. */
export function backward(graph: Graph, admits: SiteFilter = () => true): Direction {
  const follows: SiteFilter = (edge) => runs(edge) && admits(edge);
  const visitedIn = new Map<Presence, Set<readonly SlotEdge[]>>();
  return {
    builds: graph.builds,
    edgesAt({ symbol, presence }) {
      const visited = remembered(visitedIn, presence, () => new Set());
      const { edges, slots } = graph.incoming(symbol);
      const fresh = slots.filter((calls) => !visited.has(calls) && visited.add(calls));
      const indirect = fresh.flatMap((calls) => calls.filter(follows).map((call) => edgeTo(symbol, call)));
      return [...edges.filter(follows), ...indirect];
    },
    farEnd: ({ caller }) => caller,
    contextAfter: () => undefined,
  };
}

/** Whether running the caller can lead to running the callee. Exporting or registering on import does not. */
export function runs({ kind, caller }: Edge | SlotEdge): boolean {
  return kind !== "export" && !(kind === "registration" && (caller.kind === "file" || caller.kind === "class"));
}

export function contextAfter({ context, frameworkContext }: Contexts): string | undefined {
  // A joined text is hashed anew each time that it keys a map. Languages and frameworks share no spelling.
  return context === undefined || frameworkContext === undefined
    ? (context ?? frameworkContext)
    : `${frameworkContext}\n${context}`;
}

/** The edges to follow for those of `all` that no earlier call took. */
function takeFrom<Item>(
  untaken: Map<readonly Item[], readonly Item[]>,
  all: readonly Item[],
  edgeOf: (item: Item) => Edge,
  follows: EdgeFilter,
): Edge[] {
  const [taken, rest]: [Edge[], Item[]] = [[], []];
  for (const item of untaken.get(all) ?? all) {
    const edge = edgeOf(item);
    if (follows(edge)) taken.push(edge);
    else rest.push(item);
  }
  untaken.set(all, rest);
  return taken;
}
