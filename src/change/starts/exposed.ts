// Starts at symbols that became visible to more callers, whom we may never see.
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Comparison } from "../comparison.ts";
import type { Start } from "./start.ts";

const NARROW_TO_WIDE = ["private", "protected", "internal", undefined];

export function exposedStarts(comparison: Comparison): Start[] {
  return comparison.files.flatMap(({ head, formerSelves }) => {
    if (!head) return [];
    return [...formerSelves]
      .filter(([symbol, former]) => widthOf(symbol) > widthOf(former) && !wasDeclaredApart(comparison, symbol, former))
      .flatMap(([declaration]) => {
        // An access specifier that changed stands above the member, not on it.
        const line = head.diff.isChanged(declaration.line) ? declaration.line : head.diff.nearestHunk(declaration.line);
        const anchor = { path: head.path, line };
        return comparison.head
          .definitionsOf(declaration)
          .map((symbol): Start => ({ symbol, reason: "exposed", anchor }));
      });
  });
}

function widthOf({ visibility }: CodeSymbol): number {
  return NARROW_TO_WIDE.indexOf(visibility);
}

/** A body that moved out of its class no longer states its access, but its declaration still does. */
function wasDeclaredApart(comparison: Comparison, symbol: CodeSymbol, former: CodeSymbol): boolean {
  return comparison.head.symbolsIn(symbol.path).some((other) => {
    const isItsDeclaration = other.declarationOnly && other !== symbol && other.qualifiedName === symbol.qualifiedName;
    return isItsDeclaration && other.overload === symbol.overload && widthOf(other) <= widthOf(former);
  });
}
