// Starts at untouched calls that now bind to a target which they did not have.
import { groupBy, remembered } from "../../collections.ts";
import { runs } from "../../graph/directions.ts";
import { enclosingSymbols, innermostSymbol, isAnonymous } from "../../graph/enclosing.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Place } from "../../graph/steps.ts";
import type { Language } from "../../languages/language.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { covers, encloses } from "../../languages/spans.ts";
import { wordsOf } from "../../languages/text.ts";
import type { ChangedFile, Comparison, FileSide } from "../comparison.ts";
import { changedDeclarations } from "../declarations.ts";
import { type Cosmetics, touchedStatements } from "../statements.ts";
import { type Start, startAt } from "./start.ts";

/** A name that may mean something else than at the base, and the change that makes it so. */
interface Rebinding {
  readonly name: string;
  readonly language: Language;
  readonly anchor: Place;
}

/** Resolving every call twice would be exact but slow, so only calls that the change could bear on are compared. */
export function reboundStarts(comparison: Comparison, cosmetics: Cosmetics): Start[] {
  const rebindings = comparison.files.flatMap((file) => rebindingsIn(comparison, file));
  const suspects = new Map([...inChangedFiles(comparison), ...usersOf(comparison.head, rebindings)]);
  const byName = groupBy(rebindings, ({ name }) => name);
  return [...suspects].flatMap(([caller, cause]) =>
    reboundEdges(comparison, cosmetics, caller).map((edge) =>
      startAt(edge, "rebound", byName.get(edge.callee.name)?.[0]?.anchor ?? cause),
    ),
  );
}

function reboundEdges(comparison: Comparison, cosmetics: Cosmetics, caller: CodeSymbol): Edge[] {
  const former = comparison.formerSelf(caller);
  if (!former) return [];
  return comparison.head.edgesFrom(caller).filter((edge) => {
    const { path, callee, kind } = edge;
    if (!runs(edge) || kind === "unparsed" || kind === "wiring" || path !== caller.path) return false;
    // All that a wholly new callee does starts on added lines anyway.
    if (comparison.fileAt(callee.path)?.head?.diff.isWhollyChanged(callee)) return false;
    const isTouched = comparison.firstTouched(path, edge) !== undefined;
    if (isTouched && !cosmetics.isCosmetic(path, edge)) return false;
    const formerCallee = comparison.formerSelf(callee);
    const formerLine = comparison.formerPlace(edge)?.line;
    const formerEdges = comparison.base.edgesFrom(former).filter(({ line }) => isTouched || line === formerLine);
    return !formerEdges.some((before) => before.callee === formerCallee || isSameInModel(before.callee, callee));
  });
}

function isSameInModel(a: CodeSymbol, b: CodeSymbol): boolean {
  return a.kind === "element" && b.kind === "element" && a.qualifiedName === b.qualifiedName;
}

/** A changed function may have changed the types of its locals; a change outside functions may affect them all. */
function inChangedFiles(comparison: Comparison): [CodeSymbol, Place][] {
  return comparison.files.flatMap(({ base, head }) => {
    if (!base || !head) return [];
    const [added] = touchedOutsideFunctions(head);
    const [removed] = touchedOutsideFunctions(base);
    const wide = added ?? (removed === undefined ? undefined : base.diff.across(removed));
    return head.symbols.flatMap((symbol): [CodeSymbol, Place][] => {
      const line = head.diff.firstTouched(symbol) ?? wide;
      return line === undefined ? [] : [[symbol, { path: head.path, line }]];
    });
  });
}

function rebindingsIn(comparison: Comparison, file: ChangedFile): Rebinding[] {
  const { base, head, formerSelves } = file;
  const language = head
    ? comparison.head.snapshot.languageOf(head.path)
    : base && comparison.base.snapshot.languageOf(base.path);
  if (!language || !base) return [];
  const atHead = (line: number): Place => ({ path: head?.path ?? base.path, line });
  const fromBase = (line: number): Place => atHead(head ? base.diff.across(line) : line);
  const kept = new Set(formerSelves.values());
  const removed = base.symbols.filter((symbol) => !kept.has(symbol));
  const renamed =
    head?.symbols.filter((symbol) => !formerSelves.has(symbol) && !head.diff.isWhollyChanged(symbol)) ?? [];
  const declared = head?.symbols.filter((symbol) => !formerSelves.has(symbol) && symbol.declarationOnly) ?? [];
  return [
    ...removed.map(({ name, line }) => ({ name, anchor: fromBase(line) })),
    ...[...renamed, ...declared].map(({ name, line }) => ({ name, anchor: atHead(line) })),
    ...changedDeclarations(file).flatMap(({ symbol, anchor }) =>
      namesBehind(comparison.head, symbol, anchor).map((name) => ({ name, anchor })),
    ),
    ...(head ? changedImports(head, base) : []).map(({ name, line }) => ({ name, anchor: atHead(line) })),
  ].flatMap(({ name, anchor }) => (wordsOf(name)[0] === name ? { name, anchor, language } : []));
}

/** A class with other bases has other inherited methods, which callers name instead of the class. */
function namesBehind(graph: Graph, symbol: CodeSymbol, anchor: Place): string[] {
  const language = graph.snapshot.languageOf(symbol.path);
  if (symbol.kind !== "class" || !language) return [symbol.name];
  const inherited = wordsOf(graph.snapshot.lines(anchor.path)[anchor.line - 1] ?? "")
    .flatMap((word) =>
      graph.snapshot
        .sources(language)
        .declaring(word)
        .map(({ symbols }) => ({ word, symbols })),
    )
    .flatMap(({ word, symbols }) => {
      const classes = symbols.filter(({ name, kind }) => name === word && kind === "class");
      return symbols.filter((member) => member.kind === "function" && classes.some((owner) => encloses(owner, member)));
    });
  return [symbol.name, ...inherited.map(({ name }) => name)];
}

/** Names that a file imported before and now imports otherwise. Other files may import them from it in turn. */
function changedImports(head: FileSide, base: FileSide): { name: string; line: number }[] {
  const touchedAtTop = (side: FileSide): { name: string; line: number }[] => {
    const statements = touchedStatements(side);
    return side.outline.bindings.filter(
      ({ line }) =>
        innermostSymbol(side.symbols, line)?.kind === "file" &&
        statements.some((statement) => covers(statement, line) && side.diff.isChanged(statement.startLine)),
    );
  };
  const before = new Set(touchedAtTop(base).map(({ name }) => name));
  return touchedAtTop(head).filter(({ name }) => before.has(name));
}

/** The symbols that have one of these names in their text. */
function usersOf(graph: Graph, rebindings: readonly Rebinding[]): [CodeSymbol, Place][] {
  const byPath = new Map<string, Map<string, Place>>();
  for (const { name, language, anchor } of rebindings) {
    for (const path of graph.snapshot.sources(language).mentioning(name)) {
      remembered(byPath, path, () => new Map<string, Place>()).set(name, anchor);
    }
  }
  graph.snapshot.preload(byPath.keys());
  return [...byPath].flatMap(([path, anchors]) =>
    graph.snapshot.lines(path).flatMap((text, i) => {
      const [anchor] = wordsOf(text).flatMap((word) => anchors.get(word) ?? []);
      if (!anchor) return [];
      const users = enclosingSymbols(graph.symbolsIn(path), { startLine: i + 1, endLine: i + 1 });
      return users.map((user): [CodeSymbol, Place] => [user, anchor]);
    }),
  );
}

function touchedOutsideFunctions(side: FileSide): number[] {
  const isFunction = (symbol: CodeSymbol): boolean => symbol.kind === "function" && !isAnonymous(symbol);
  return touchedStatements(side)
    .filter(({ startLine }) => !innermostSymbol(side.symbols, startLine, isFunction))
    .flatMap((statement) => side.diff.firstTouched(statement) ?? []);
}
