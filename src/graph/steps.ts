// Edges and symbols as answers show them: plain data, by name and place.
import type { SymbolKind } from "../languages/facts.ts";
import type { CodeSymbol, Confidence, Edge, EdgeKind } from "../languages/resolver.ts";
import type { Graph } from "./graph.ts";

export interface Place {
  readonly path: string;
  readonly line: number;
}

/** A symbol, at the line of its name; 0 for a file's top level. */
export interface NamedSymbol extends Place {
  readonly symbol: string;
  readonly kind: SymbolKind;
}

/** One hop of a path, at its call site. */
export interface Step extends Place {
  readonly caller: string;
  readonly callee: string;
  /** A value also passes from a function to its caller as a `result`, and to any other in a field or a global. */
  readonly kind: EdgeKind | "result" | "variable";
  readonly confidence: Confidence;
}

/** A step that also says where its two ends are defined. */
export interface GraphEdge extends Step {
  readonly kind: EdgeKind;
  readonly callerPath: string;
  readonly callerLine: number;
  readonly targetPath: string;
  readonly targetLine: number;
}

export function namedSymbol(graph: Graph, symbol: CodeSymbol): NamedSymbol {
  return { symbol: graph.nameOf(symbol), kind: symbol.kind, path: symbol.path, line: symbol.line };
}

export function stepOf(graph: Graph, { path, line, caller, callee, kind, confidence }: Edge): Step {
  return { path, line, caller: graph.nameOf(caller), callee: graph.nameOf(callee), kind, confidence };
}

export function graphEdgeOf(graph: Graph, edge: Edge): GraphEdge {
  const { path, line, caller, callee, kind, confidence } = edge;
  // Spreading a step would take longer than all else in an export.
  return {
    path,
    line,
    caller: graph.nameOf(caller),
    callee: graph.nameOf(callee),
    kind,
    confidence,
    callerPath: caller.path,
    callerLine: caller.line,
    targetPath: callee.path,
    targetLine: callee.line,
  };
}
