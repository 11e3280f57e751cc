// Which symbol a line belongs to.
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering, covers, encloses, overlapping } from "../languages/spans.ts";

/** The narrowest symbol around a line; among equals, the outer. A file's top level is around every line. */
export function innermostSymbol(
  symbols: readonly CodeSymbol[],
  line: number,
  admits: (symbol: CodeSymbol) => boolean = () => true,
): CodeSymbol | undefined {
  let innermost: CodeSymbol | undefined;
  for (const symbol of covering(symbols, line)) {
    if (!admits(symbol)) continue;
    if (!innermost || innermost.kind === "file" || lengthOf(symbol) < lengthOf(innermost)) innermost = symbol;
  }
  const [top] = symbols;
  return innermost ?? (top?.kind === "file" && admits(top) ? top : undefined);
}

/** Every symbol whose own code could stand on these lines. The first is the one to name them by. */
export function enclosingSymbols(symbols: readonly CodeSymbol[], span: Span): CodeSymbol[] {
  const line = span.startLine;
  const named = innermostSymbol(symbols, line, (symbol) => !isAnonymous(symbol) || symbol.startLine < line);
  if (!named) return [];
  // The first line of what is nested in a function, or a lambda's last, also runs as part of that function.
  const isShared = line === named.startLine || (isAnonymous(named) && line === named.endLine);
  const isAround = (outer: CodeSymbol): boolean =>
    outer !== named && outer.kind === "function" && encloses(outer, named);
  const outer = isShared ? innermostSymbol(symbols, line, isAround) : undefined;
  // The fields of a class that is local to a function exist only through that function.
  const owner = named.kind === "function" ? undefined : innermostSymbol(symbols, line, isAround);
  const inner = overlapping(symbols, span).filter((symbol) => symbol.kind !== "file" && covers(span, symbol.startLine));
  const twins = covering(symbols, named.startLine).filter(
    (symbol) => symbol.kind !== "file" && encloses(symbol, named) && encloses(named, symbol),
  );
  return [...new Set([named, outer, owner, ...inner, ...twins].flatMap((symbol) => symbol ?? []))];
}

/** Those whose statement a line is. In `const add = wrap(() => sum())`, it is the closure's as much as the variable's. */
export function ownersOf(symbols: readonly CodeSymbol[], line: number): CodeSymbol[] {
  const within = covering(symbols, line).filter(
    ({ kind, startLine, endLine }) => kind === "function" && startLine === endLine,
  );
  return [innermostSymbol(symbols, line) ?? [], within].flat();
}

/** A lambda, or another piece of code whose name in angle brackets is of our making. */
export function isAnonymous({ name }: CodeSymbol): boolean {
  return name.startsWith("<");
}

function lengthOf({ startLine, endLine }: Span): number {
  return endLine - startLine;
}

/** The methods of a class, or a function with those nested in it. */
export function functionsWithin(symbols: readonly CodeSymbol[], owner: CodeSymbol): CodeSymbol[] {
  return symbols.filter(({ kind, line }) => kind === "function" && covers(owner, line));
}
