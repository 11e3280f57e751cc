// Finds where a change leads to code in which a resolver's budget ran out. Such code could call anything.
import type { Reach, Witness } from "../graph/reach.ts";
import type { Place } from "../graph/steps.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import type { Comparison } from "./comparison.ts";
import type { Start } from "./starts/start.ts";

export interface ReachedCut {
  readonly symbol: CodeSymbol;
  readonly anchor: Place;
  /** Absent where the change is in the symbol itself. */
  readonly witness?: Witness<Start>;
}

/** The nearest first. */
export function reachedCuts(comparison: Comparison, reach: Reach<Start>, touched: readonly CodeSymbol[]): ReachedCut[] {
  const { head } = comparison;
  const isCut = (symbol: CodeSymbol): boolean => head.cutsIn(symbol).length > 0;
  const changed = touched
    .filter((symbol) => symbol.kind !== "file" || head.cutsIn(symbol).some(isOn(comparison, symbol.path)))
    .filter(isCut)
    .map((symbol) => ({
      symbol,
      anchor: { path: symbol.path, line: comparison.firstTouched(symbol.path, symbol) ?? 1 },
    }));
  const reached = reach
    .symbols()
    .filter(isCut)
    .flatMap((symbol) => {
      const witness = reach.find([symbol]);
      return witness ? { symbol, witness, anchor: witness.visit.origin.anchor } : [];
    });
  return [...changed, ...reached];
}

/** A file's top level spans every change to the file, so there only the line of the cut counts. */
function isOn(comparison: Comparison, path: string): (cut: { readonly line: number }) => boolean {
  return ({ line }) => comparison.firstTouched(path, { startLine: line, endLine: line }) !== undefined;
}
