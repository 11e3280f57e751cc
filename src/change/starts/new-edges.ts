// Starts on the changed lines themselves: calls, references, registrations and connections.

import { innermostSymbol } from "../../graph/enclosing.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol, Edge, EdgeKind } from "../../languages/resolver.ts";
import { remembered } from "../../support/collections.ts";
import type { Comparison } from "../comparison.ts";
import { type Cosmetics, statementsAt } from "../statements.ts";
import { type Start, type StartReason, startAt } from "./start.ts";

const REASONS: Partial<Record<EdgeKind, StartReason>> = {
  wiring: "new-wiring",
  registration: "new-registration",
  export: "exposed",
  unparsed: "unclear",
};

export function newEdgeStarts(comparison: Comparison, cosmetics: Cosmetics): Start[] {
  const wasExported = formerExports(comparison);
  return comparison.files
    .flatMap(({ head }) => (head ? comparison.head.symbolsIn(head.path) : []))
    .filter((symbol) => symbol.kind === "file" || comparison.firstTouched(symbol.path, symbol) !== undefined)
    .flatMap((symbol) => comparison.head.edgesFrom(symbol))
    .flatMap((edge) => {
      // An old connection that a changed function merely feeds is no start; a new one is its framework's to report.
      const line = edge.path === edge.caller.path ? comparison.firstTouched(edge.path, edge) : undefined;
      if (line === undefined || wasExported(edge)) return [];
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

/** A name that shares its line with a new export was offered before. */
function formerExports(comparison: Comparison): (edge: Edge) => boolean {
  const offers = new Map<CodeSymbol, ReadonlySet<CodeSymbol | undefined>>();
  return ({ kind, caller, callee }) => {
    const former = kind === "export" && comparison.formerSelf(caller);
    if (!former) return false;
    const offered = remembered(offers, former, () => {
      const exports = comparison.base.edgesFrom(former).filter((edge) => edge.kind === "export");
      return new Set(exports.map((edge) => edge.callee));
    });
    return offered.has(comparison.formerSelf(callee));
  };
}

function reasonOf(comparison: Comparison, edge: Edge): StartReason {
  const { kind, caller } = edge;
  if (kind === "unparsed") return "unclear";
  if (kind !== "wiring" && (isNewEntryPoint(comparison, caller) || isNewProgram(comparison, caller)))
    return "new-entry-point";
  return REASONS[kind] ?? (isInTable(comparison, edge) ? "new-registration" : "new-call");
}

function isNewEntryPoint(comparison: Comparison, symbol: CodeSymbol): boolean {
  const isOfCode = symbol.entryPoint === "main" || symbol.entryPoint === "test" || symbol.entryPoint === "script";
  return isOfCode && !comparison.formerSelf(symbol)?.entryPoint;
}

/** A script that is given another function, or a new `main` that only convention makes one. */
function isNewProgram(comparison: Comparison, symbol: CodeSymbol): boolean {
  const isMain = conventionsOf(symbol.path).isMain?.(symbol) === true;
  return symbol.entryPoint === "script" || (isMain && !comparison.formerSelf(symbol));
}

/** A function that an entry of a global's table hands on, as in `route("/a", view),`. */
function isInTable(comparison: Comparison, { kind, caller, path, line }: Edge): boolean {
  if (kind !== "reference" || (caller.kind !== "variable" && caller.kind !== "field")) return false;
  const [statement] = statementsAt(comparison.fileAt(path)?.head?.outline.statements ?? [], line);
  return statement !== undefined && statement.startLine > caller.startLine;
}

/** Renaming one test to another name starts nothing. */
function keepsOldCode(comparison: Comparison, symbol: CodeSymbol): boolean {
  const former = comparison.formerPlace(symbol);
  return !former || !innermostSymbol(comparison.base.symbolsIn(former.path), former.line)?.entryPoint;
}
