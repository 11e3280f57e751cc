// The two ways to walk a graph: from callers to callees, and back.

import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { groupBy, remembered } from "../support/collections.ts";
import type { Graph } from "./graph.ts";
import type { Direction } from "./search.ts";

export type EdgeFilter = (edge: Edge) => boolean;

export function forward(graph: Graph, admits: EdgeFilter = () => true): Direction {
  return {
    edgesAt: ({ symbol, edge }) => graph.edgesFrom(symbol, edge?.context).filter((next) => runs(next) && admits(next)),
    farEnd: ({ callee }) => callee,
    contextAfter: ({ context }) => context,
  };
}

/** It ignores contexts, so it may join wiring of different instances: it finds a superset of the real callers. */
export function backward(callers: Callers, admits: EdgeFilter = () => true): Direction {
  return {
    edgesAt: ({ symbol }) => callers.edgesTo(symbol).filter((next) => runs(next) && admits(next)),
    farEnd: ({ caller }) => caller,
    contextAfter: () => undefined,
  };
}

/** Whether running the caller can lead to running the callee. Exporting or registering on import does not. */
export function runs({ kind, caller }: Edge): boolean {
  return kind !== "export" && !(kind === "registration" && (caller.kind === "file" || caller.kind === "class"));
}

/** The graph's edges by callee. It resolves a file only once that file could hold a wanted edge. */
export class Callers {
  readonly #graph: Graph;
  readonly #byFile = new Map<string, ReadonlyMap<CodeSymbol, Edge[]>>();
  readonly #byCallee = new Map<CodeSymbol, readonly Edge[]>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  edgesTo(callee: CodeSymbol): readonly Edge[] {
    return remembered(this.#byCallee, callee, () =>
      [...this.#graph.possibleCallers(callee)].sort().flatMap((path) => this.#edgesIn(path).get(callee) ?? []),
    );
  }

  #edgesIn(path: string): ReadonlyMap<CodeSymbol, Edge[]> {
    return remembered(this.#byFile, path, () => {
      const edges = this.#graph.symbolsIn(path).flatMap((symbol) => this.#graph.edgesFrom(symbol));
      return groupBy(edges, ({ callee }) => callee);
    });
  }
}
