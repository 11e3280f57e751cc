// Finds where a change leads to code in which a resolver's budget ran out. Such code could call anything.

import type { Reach, Witness } from "../graph/reach.ts";
import type { Place } from "../graph/steps.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { spanOf } from "../languages/spans.ts";
import type { Comparison } from "./comparison.ts";
import { Causes } from "./starts/rebound-causes.ts";
import type { Start } from "./starts/start.ts";

export interface ReachedCut {
  readonly symbol: CodeSymbol;
  readonly anchor: Place;
  /** Absent where the change touches the symbol, or causes the cut. */
  readonly witness?: Witness<Start>;
}

/** The nearest first. */
export function reachedCuts(
  comparison: Comparison,
  reach: Reach<Start>,
  touched: readonly CodeSymbol[],
  caused: readonly ReachedCut[],
): ReachedCut[] {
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
  return [...changed, ...caused, ...reached];
}

/** Those that the change brings about in code that it need not touch, where they may hide a rebound call. */
export function causedCuts(comparison: Comparison): ReachedCut[] {
  const { base, head } = comparison;
  return LANGUAGES.flatMap((language) => {
    const delta = head.snapshot.deltaSince(base.snapshot, language);
    const causes = new Causes(comparison, delta);
    const symbols = delta.newlyCut().filter(({ path }) => head.snapshot.tree.entries.has(path));
    return symbols.map((symbol) => ({
      symbol,
      anchor: causes.of({ caller: symbol, callee: symbol, line: symbol.line }),
    }));
  });
}

/** A file's top level spans every change to the file, so there only the line of the cut counts. */
function isOn(comparison: Comparison, path: string): (cut: { readonly line: number }) => boolean {
  return ({ line }) => comparison.firstTouched(path, spanOf(line)) !== undefined;
}
