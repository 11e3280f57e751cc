// Starts at symbols that became visible to more callers, whom we may never see.
import type { Graph } from "../../graph/graph.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { encloses } from "../../languages/spans.ts";
import type { Comparison } from "../comparison.ts";
import type { Start } from "./start.ts";

const NARROW_TO_WIDE = ["private", "protected", "internal", undefined];

export function exposedStarts(comparison: Comparison): Start[] {
  comparison.head.snapshot.preload(
    comparison.files.flatMap(({ base, head }) => (base?.symbols.length && head?.path) || []),
  );
  return comparison.files.flatMap(({ base, head, formerSelves }) => {
    if (!base || !head) return [];
    const isWidened = ([symbol, former]: [CodeSymbol, CodeSymbol]): boolean =>
      (widthOf(symbol) > widthOf(former) && !wasDeclaredApart(comparison, symbol, former)) ||
      (isHiddenByName(comparison.base, former) && isPublicByName(comparison.head, symbol)) ||
      (head.diff.isChanged(symbol.line) && isExported(comparison.head, symbol) && !isExported(comparison.base, former));
    return [...formerSelves].filter(isWidened).flatMap(([declaration]) => {
      // An access specifier that changed stands above the member, not on it.
      const line = head.diff.isChanged(declaration.line) ? declaration.line : head.diff.nearestHunk(declaration.line);
      const anchor = { path: head.path, line };
      return comparison.head.definitionsOf(declaration).map((symbol): Start => ({ symbol, reason: "exposed", anchor }));
    });
  });
}

function widthOf({ visibility }: CodeSymbol): number {
  return NARROW_TO_WIDE.indexOf(visibility);
}

/** A leading underscore on a class or module hides all that is in it. */
const HIDDEN_PART = /(?:^|[.:])_(?!_\w+__\b)/;

function isHiddenByName(graph: Graph, symbol: CodeSymbol): boolean {
  // Asking for the whole name is slow, and only the path can add an underscore to it.
  return (
    HIDDEN_PART.test(symbol.qualifiedName) || (/(?:^|\/)_/.test(symbol.path) && HIDDEN_PART.test(graph.nameOf(symbol)))
  );
}

function isPublicByName(graph: Graph, symbol: CodeSymbol): boolean {
  const isLocal = (): boolean =>
    graph
      .symbolsIn(symbol.path)
      .some((outer) => outer !== symbol && outer.kind === "function" && encloses(outer, symbol));
  return symbol.kind === "function" && !symbol.visibility && !isHiddenByName(graph, symbol) && !isLocal();
}

/** What a shared library writes before the names that it offers. */
const EXPORT_MARK = /\b(?:[A-Z\d_]*(?:EXPORT|_API|_PUBLIC)|dllexport)\b|visibility\s*\(\s*"default"/;

function isExported({ snapshot }: Graph, { path, kind, name, startLine, line }: CodeSymbol): boolean {
  if (kind !== "function") return false;
  const declarator = snapshot
    .lines(path)
    .slice(startLine - 1, line)
    .join(" ");
  return EXPORT_MARK.test(declarator.slice(0, Math.max(declarator.lastIndexOf(`${name}(`), 0)));
}

/** A body that moved out of its class no longer states its access, but its declaration still does. */
function wasDeclaredApart(comparison: Comparison, symbol: CodeSymbol, former: CodeSymbol): boolean {
  return comparison.head.symbolsIn(symbol.path).some((other) => {
    const isItsDeclaration = other.declarationOnly && other !== symbol && other.qualifiedName === symbol.qualifiedName;
    return isItsDeclaration && other.overload === symbol.overload && widthOf(other) <= widthOf(former);
  });
}
