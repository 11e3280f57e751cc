// Starts on the changed lines themselves: calls, references, registrations and connections.
import { innermostSymbol } from "../../graph/enclosing.ts";
import type { CodeSymbol, Edge, EdgeKind } from "../../languages/resolver.ts";
import type { Comparison } from "../comparison.ts";
import type { Cosmetics } from "../statements.ts";
import { type Start, type StartReason, startAt } from "./start.ts";

const REASONS: Partial<Record<EdgeKind, StartReason>> = {
  wiring: "new-wiring",
  registration: "new-registration",
  export: "exposed",
  unparsed: "unclear",
};

export function newEdgeStarts(comparison: Comparison, cosmetics: Cosmetics): Start[] {
  return comparison.files
    .flatMap(({ head }) => (head ? comparison.head.symbolsIn(head.path) : []))
    .filter((symbol) => symbol.kind === "file" || comparison.firstTouched(symbol.path, symbol) !== undefined)
    .flatMap((symbol) => comparison.head.edgesFrom(symbol))
    .flatMap((edge) => {
      // An old connection that a changed function merely feeds is no start; a new one is its framework's to report.
      const line = edge.path === edge.caller.path ? comparison.firstTouched(edge.path, edge) : undefined;
      if (line === undefined) return [];
      const isOnSite = comparison.fileAt(edge.path)?.head?.diff.isChanged(edge.line);
      const anchor = { path: edge.path, line: isOnSite ? edge.line : line };
      return {
        ...startAt(edge, reasonOf(comparison, edge), anchor),
        isCosmetic: cosmetics.isCosmetic(edge.path, edge),
      };
    });
}

/** Old code that something outside now runs, such as a helper renamed to `main` or to a test. */
export function newEntryPointStarts(comparison: Comparison): Start[] {
  return comparison.files.flatMap(({ base, head }) => {
    if (!base || !head) return [];
    return head.symbols
      .filter((symbol) => isNewEntryPoint(comparison, symbol) && !head.diff.isWhollyChanged(symbol))
      .filter((symbol) => head.diff.isChanged(symbol.line) && keepsOldCode(comparison, symbol))
      .map((symbol): Start => ({ symbol, reason: "new-entry-point", anchor: { path: head.path, line: symbol.line } }));
  });
}

function reasonOf(comparison: Comparison, { kind, caller }: Edge): StartReason {
  if (kind === "unparsed") return "unclear";
  return isNewEntryPoint(comparison, caller) && kind !== "wiring" ? "new-entry-point" : (REASONS[kind] ?? "new-call");
}

function isNewEntryPoint(comparison: Comparison, symbol: CodeSymbol): boolean {
  const isOfCode = symbol.entryPoint === "main" || symbol.entryPoint === "test" || symbol.entryPoint === "script";
  return isOfCode && !comparison.formerSelf(symbol)?.entryPoint;
}

/** Renaming one test to another name starts nothing. */
function keepsOldCode(comparison: Comparison, symbol: CodeSymbol): boolean {
  const former = comparison.formerPlace(symbol);
  return !former || !innermostSymbol(comparison.base.symbolsIn(former.path), former.line)?.entryPoint;
}
