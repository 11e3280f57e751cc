// Starts at symbols that became visible to more callers, whom we may never see.

import type { Graph } from "../../graph/graph.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { covering, encloses } from "../../languages/spans.ts";
import { groupBy, lazy } from "../../support/collections.ts";
import type { Side } from "../ancestry.ts";
import type { Comparison } from "../comparison.ts";
import type { Start } from "./start.ts";

const NARROW_TO_WIDE = ["private", "protected", "internal", undefined];

export function exposedStarts(comparison: Comparison): Start[] {
  comparison.head.snapshot.preload(
    comparison.files.flatMap(({ base, head }) => (base?.symbols.length && head?.path) || []),
  );
  // Before a library had its `LIB_API`, all in its headers was public.
  const newMacros = lazy(() => {
    const macrosOf = (side: Side) => comparison.files.flatMap((file) => file[side]?.symbols.filter(isMacro) ?? []);
    const old = new Set(macrosOf("base").map(({ name }) => name));
    return new Set(macrosOf("head").flatMap(({ name }) => (old.has(name) ? [] : name)));
  });
  return comparison.files.flatMap(({ base, head, formerSelves }) => {
    if (!base || !head) return [];
    const declarations = lazy(() =>
      groupBy(
        head.symbols.filter(({ declarationOnly }) => declarationOnly),
        signatureOf,
      ),
    );
    // A body that moved out of its class no longer states its access, but its declaration still does.
    const isDeclaredApart = (symbol: CodeSymbol, former: CodeSymbol): boolean =>
      declarations()
        .get(signatureOf(symbol))
        ?.some((other) => other !== symbol && widthOf(other) <= widthOf(former)) ?? false;
    const isWidened = ([symbol, former]: [CodeSymbol, CodeSymbol]): boolean =>
      (widthOf(symbol) > widthOf(former) && !isDeclaredApart(symbol, former)) ||
      lostPrivateName(comparison, symbol, former) ||
      (head.diff.isChanged(symbol.line) &&
        isExported(comparison.head, symbol, newMacros()) &&
        !isExported(comparison.base, former));
    return [...formerSelves].filter(isWidened).flatMap(([declaration]) => {
      // An access specifier that changed stands above the member, not on it.
      const line = head.diff.isChanged(declaration.line) ? declaration.line : head.diff.nearestHunk(declaration.line);
      const anchor = { path: head.path, line };
      return comparison.head.definitionsOf(declaration).map((symbol): Start => ({ symbol, reason: "exposed", anchor }));
    });
  });
}

function isMacro({ kind }: CodeSymbol): boolean {
  return kind === "macro";
}

function widthOf({ visibility }: CodeSymbol): number {
  return NARROW_TO_WIDE.indexOf(visibility);
}

function signatureOf({ qualifiedName, overload }: CodeSymbol): string {
  return `${qualifiedName} ${overload}`;
}

/** As when `_flush` becomes `flush`, or its class or module loses such a mark. */
function lostPrivateName({ base, head }: Comparison, symbol: CodeSymbol, former: CodeSymbol): boolean {
  const isRenamed = symbol.qualifiedName !== former.qualifiedName || symbol.path !== former.path;
  if (!isRenamed || symbol.kind !== "function" || symbol.visibility) return false;
  return hasPrivateName(base, former) && !hasPrivateName(head, symbol) && !isLocal(head, symbol);
}

function hasPrivateName(graph: Graph, symbol: CodeSymbol): boolean {
  const name = graph.nameOf(symbol);
  return (conventionsOf(symbol.path).publicNameOf?.(name) ?? name) !== name;
}

function isLocal(graph: Graph, symbol: CodeSymbol): boolean {
  return covering(graph.symbolsIn(symbol.path), symbol.line).some(
    (outer) => outer !== symbol && outer.kind === "function" && encloses(outer, symbol),
  );
}

function isExported({ snapshot }: Graph, symbol: CodeSymbol, ignored?: ReadonlySet<string>): boolean {
  const { path, kind, startLine, line } = symbol;
  if (kind !== "function") return false;
  const written = snapshot.lines(path).slice(startLine - 1, line);
  const declaration = written.join(" ").replace(/\w+/g, (word) => (ignored?.has(word) ? "" : word));
  return conventionsOf(path).isExported?.(symbol, declaration) ?? false;
}
