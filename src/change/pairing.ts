// Tells which symbol at head is which symbol of the base.

import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { groupBy } from "../support/collections.ts";
import type { LineDiff } from "./line-diff.ts";

export function pairSymbols(
  base: readonly CodeSymbol[],
  head: readonly CodeSymbol[],
  headDiff: LineDiff,
): Map<CodeSymbol, CodeSymbol> {
  const pairs = new Map<CodeSymbol, CodeSymbol>();
  const unpaired = new Set(base);
  const pairBy = (
    keyOf: (symbol: CodeSymbol, baseLine: number) => string,
    at: "line" | "endLine" = "line",
    among = head,
  ): void => {
    if (unpaired.size === 0) return;
    const candidates = groupBy([...unpaired].reverse(), (symbol) => keyOf(symbol, symbol[at]));
    for (const symbol of among) {
      const former = pairs.has(symbol) ? undefined : candidates.get(keyOf(symbol, headDiff.across(symbol[at])))?.pop();
      if (!former) continue;
      pairs.set(symbol, former);
      unpaired.delete(former);
    }
  };
  // From the surest match to the loosest: untouched; in place; moved; given other parameters, in place or moved; in a class
  // that was renamed; and made more or less private.
  const inPlace = (symbol: CodeSymbol, line: number): string => `${identityOf(symbol)} ${symbol.overload} ${line}`;
  pairBy(
    inPlace,
    "line",
    head.filter(({ line }) => !headDiff.isChanged(line)),
  );
  pairBy(inPlace);
  pairBy((symbol) => `${identityOf(symbol)} ${symbol.overload}`);
  // The body tells more than the head, whose line may be that of a deleted overload above it.
  pairBy((symbol, line) => `${identityOf(symbol)} ${line}`, "endLine");
  pairBy((symbol, line) => `${identityOf(symbol)} ${line}`);
  pairBy(identityOf);
  pairBy(({ kind, name }, line) => `${kind} ${name} ${line}`);
  pairBy((symbol) => {
    const qualifiedName = conventionsOf(symbol.path).publicNameOf?.(symbol.qualifiedName) ?? symbol.qualifiedName;
    return identityOf({ ...symbol, qualifiedName });
  });
  return pairs;
}

function identityOf({ kind, declarationOnly, qualifiedName }: CodeSymbol): string {
  return `${kind} ${declarationOnly} ${qualifiedName}`;
}
