// Starts at the routes and receivers that a module registers, when the product imports it for the first time.
import type { Graph } from "../../graph/graph.ts";
import { isTestCode } from "../../graph/test-code.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Comparison } from "../comparison.ts";
import type { Start } from "./start.ts";

/** `starts` are those on added lines, and the rebound ones. */
export function firstImportStarts(comparison: Comparison, starts: readonly Start[]): Start[] {
  const { base, head } = comparison;
  const isFirst = (module: CodeSymbol): boolean => {
    const former = comparison.formerSelf(module);
    return former !== undefined && importersOf(base, former).length === 0;
  };
  const anchors = new Map<CodeSymbol, Start["anchor"]>();
  for (const { edge, symbol, anchor } of starts) {
    if (edge?.kind === "import" && !isTestCode(edge.caller) && !anchors.has(symbol) && isFirst(symbol))
      anchors.set(symbol, anchor);
  }
  // What only such modules imported has not run either.
  const hasRun = (module: CodeSymbol): boolean => importersOf(head, module).some((caller) => !anchors.has(caller));
  for (const [module, anchor] of anchors) {
    for (const { kind, callee } of head.edgesFrom(module))
      if (kind === "import" && !anchors.has(callee) && !hasRun(callee)) anchors.set(callee, anchor);
  }
  return [...anchors].flatMap(([module, anchor]) =>
    head.code.subscribersIn(module).map((symbol): Start => ({ symbol, reason: "new-registration", anchor })),
  );
}

/** A class can be a module too, and other edges to that only name it. */
function importersOf(graph: Graph, module: CodeSymbol): CodeSymbol[] {
  return graph.edgesTo(module).flatMap(({ kind, caller }) => (kind === "import" && !isTestCode(caller) ? caller : []));
}
