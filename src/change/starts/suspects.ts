// The symbols whose calls a change could have rebound. Resolving every call on both sides would be exact, but slow.
import { posix } from "node:path";
import { enclosingSymbols, innermostSymbol, isAnonymous } from "../../graph/enclosing.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Place } from "../../graph/steps.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { covers } from "../../languages/spans.ts";
import { wordsOf } from "../../languages/text.ts";
import { append, groupBy, lazy, remembered } from "../../support/collections.ts";
import type { ChangedFile, Comparison, FileSide } from "../comparison.ts";
import { changedDeclarations } from "../declarations.ts";
import { touchedStatements } from "../statements.ts";
import { classesNamed, lineageOf, ownerNameOf } from "./lineage.ts";

/** A change that may give a name, or the code near it, another meaning. */
export interface Cause {
  readonly name?: string;
  readonly anchor: Place;
}

interface Rebinding extends Cause {
  readonly name: string;
  /** Only files that mention this as well can be affected. */
  readonly near?: string;
  /** Only these files are looked at. */
  readonly within?: ReadonlySet<string>;
}

/** What the language calls without naming it. Its callers are looked for by the name of its class. */
const IMPLICIT_NAME = /^__\w+__$|^operator\b/;

export function suspectsOf(comparison: Comparison): Map<CodeSymbol, Cause[]> {
  const { base, head } = comparison;
  const suspects = new Map<CodeSymbol, Cause[]>();
  const suspect = (symbol: CodeSymbol, cause: Cause): void => append(suspects, symbol, cause);
  const shadowing = shadowingIn(base);
  const byPath = new Map<string, Map<string, Rebinding>>();

  for (const file of comparison.files) {
    const language = file.base
      ? base.snapshot.languageOf(file.base.path)
      : head.snapshot.languageOf(file.head?.path ?? "");
    if (!language) continue;
    const { factories, injections } = newObjects(comparison, file);
    for (const [symbol, anchor] of nearTheChange(file, factories[0]?.anchor)) suspect(symbol, { anchor });
    const hidden = !file.base && file.head ? shadowing(file.head.path) : [];
    for (const rebinding of [...injections, ...hidden, ...rebindingsIn(comparison, file), ...factories]) {
      const { name, near = "", within } = rebinding;
      if (wordsOf(name)[0] !== name) continue;
      for (const path of head.snapshot.sources(language).mentioning(name, near)) {
        if (comparison.change.head.entries.has(path) && (within?.has(path) ?? true))
          remembered(byPath, path, () => new Map()).set(name, rebinding);
      }
    }
  }

  head.snapshot.preload(byPath.keys());
  for (const [path, rebindings] of byPath) {
    for (const [user, cause] of usersIn(head, path, rebindings)) suspect(user, cause);
  }
  return suspects;
}

/** A changed function may have changed the types of its locals. A change outside functions may affect them all. */
function nearTheChange({ base, head }: ChangedFile, factory: Place | undefined): [CodeSymbol, Place][] {
  if (!base || !head) return [];
  const [added] = touchedOutsideFunctions(head);
  const [removed] = touchedOutsideFunctions(base);
  const wide = added ?? (removed === undefined ? factory?.line : base.diff.across(removed));
  return head.symbols.flatMap((symbol): [CodeSymbol, Place][] => {
    const line = head.diff.firstTouched(symbol) ?? wide;
    return line === undefined ? [] : [[symbol, { path: head.path, line }]];
  });
}

/**
 * Old code that builds an object of another class than before. It may return or store the object, which makes it a
 * factory, or hand it to the code that it calls, which may then call the object's methods.
 */
function newObjects(
  { base, head }: Comparison,
  file: ChangedFile,
): { factories: Rebinding[]; injections: Rebinding[] } {
  const built = (graph: Graph, symbol: CodeSymbol): Edge[] =>
    graph.edgesFrom(symbol).filter(({ kind, callee }) => kind === "construct" && callee.kind === "class");
  const [factories, injections]: [Rebinding[], Rebinding[]] = [[], []];
  for (const [symbol, former] of file.formerSelves) {
    if (file.head?.diff.firstChanged(symbol) === undefined) continue;
    for (const { callee, path, line } of built(head, symbol)) {
      if (built(base, former).some((before) => base.nameOf(before.callee) === head.nameOf(callee))) continue;
      const anchor = { path, line };
      const within = new Set([path, ...head.edgesFrom(symbol).map((edge) => edge.callee.path)]);
      if (symbol.kind === "function") factories.push({ name: symbol.name, anchor });
      for (const { name, kind } of lineageOf(head, [callee])) {
        if (kind === "function" && !IMPLICIT_NAME.test(name)) injections.push({ name, anchor, within });
      }
    }
  }
  return { factories, injections };
}

/** A new file can hide an old one of the same name from the files beside it. */
function shadowingIn(base: Graph): (newPath: string) => Rebinding[] {
  const byFolder = lazy(() => groupBy(base.paths(), posix.dirname));
  const fileNames = lazy(() => new Set(base.paths().map((path) => posix.basename(path))));
  return (path) => {
    const beside = byFolder().get(posix.dirname(path));
    if (!beside || !fileNames().has(posix.basename(path))) return [];
    return [{ name: posix.parse(path).name, anchor: { path, line: 1 }, within: new Set(beside) }];
  };
}

function rebindingsIn(comparison: Comparison, file: ChangedFile): Rebinding[] {
  const { base, head, formerSelves } = file;
  if (!base) return [];
  const at = (line: number): Place => ({ path: (head ?? base).path, line });
  const kept = new Set(formerSelves.values());
  const removed = base.symbols.filter((symbol) => !kept.has(symbol));
  // A new name for old code, or a new declaration, can draw calls to code that is not new.
  const arrived = (head?.symbols ?? []).filter(
    (symbol) => !formerSelves.has(symbol) && (symbol.declarationOnly || !head?.diff.isWhollyChanged(symbol)),
  );
  return [
    ...removed.map((symbol) => ofMember(comparison, symbol, at(head ? base.diff.across(symbol.line) : symbol.line))),
    ...arrived.map((symbol) => ofMember(comparison, symbol, at(symbol.line))),
    ...redecorated(file).map((symbol) => ({ name: symbol.name, anchor: at(symbol.startLine) })),
    ...changedDeclarations(file).flatMap(({ symbol, anchor }): Rebinding[] => {
      if (symbol.overload !== formerSelves.get(symbol)?.overload) return [ofMember(comparison, symbol, anchor)];
      // With other bases a class inherits other methods, which callers name instead of the class.
      const inherited = symbol.kind === "class" ? lineageOf(comparison.head, [symbol]) : [];
      return [symbol, ...inherited.filter(({ kind }) => kind === "function")].map(({ name }) => ({ name, anchor }));
    }),
    ...(head ? changedImports(head, base) : []).map(({ name, line }) => ({ name, anchor: at(line) })),
  ];
}

/** A decorator can turn a method into a property, so that what only named it now runs it. */
function redecorated({ head, formerSelves }: ChangedFile): CodeSymbol[] {
  return [...formerSelves].flatMap(([symbol, former]) => {
    const hasMoreLines = symbol.line - symbol.startLine > former.line - former.startLine;
    return hasMoreLines && symbol.kind === "function" && head?.diff.isChanged(symbol.startLine) ? symbol : [];
  });
}

/** Far from its class, calls of a member can only move to a namesake in the same class or in a base. */
function ofMember({ base, head }: Comparison, symbol: CodeSymbol, anchor: Place): Rebinding {
  const { name, overload, qualifiedName } = symbol;
  const owner = ownerNameOf(symbol);
  if (owner === undefined || classesNamed(base, owner).length === 0) return { name, anchor };
  if (IMPLICIT_NAME.test(name)) return { name: owner, anchor };
  const hasRival = lineageOf(head, classesNamed(head, owner)).some(
    (member) => member.name === name && (member.overload !== overload || member.qualifiedName !== qualifiedName),
  );
  return { name, anchor, near: hasRival ? undefined : owner };
}

/** Names that a file imported before and now imports otherwise. Other files may import them from it in turn. */
function changedImports(head: FileSide, base: FileSide): { name: string; line: number }[] {
  const touchedAtTop = (side: FileSide): { name: string; line: number }[] => {
    const statements = touchedStatements(side).filter(({ startLine }) => side.diff.isChanged(startLine));
    return side.outline.bindings.filter(
      ({ line }) => statements.some((own) => covers(own, line)) && innermostSymbol(side.symbols, line)?.kind === "file",
    );
  };
  const before = new Set(touchedAtTop(base).map(({ name }) => name));
  return touchedAtTop(head).filter(({ name }) => before.has(name));
}

/** The symbols that use one of the names, as opposed to merely bearing it. */
function usersIn(graph: Graph, path: string, rebindings: ReadonlyMap<string, Rebinding>): [CodeSymbol, Cause][] {
  return graph.snapshot.lines(path).flatMap((text, i) => {
    const causes = wordsOf(text).flatMap((word) => rebindings.get(word) ?? []);
    if (causes.length === 0) return [];
    const line = i + 1;
    return enclosingSymbols(graph.symbolsIn(path), { startLine: line, endLine: line }).flatMap((user) => {
      const isOwnName = causes.length === 1 && user.line === line && user.name === causes[0]?.name;
      return isOwnName ? [] : causes.map((cause): [CodeSymbol, Cause] => [user, cause]);
    });
  });
}

function touchedOutsideFunctions(side: FileSide): number[] {
  const isFunction = (symbol: CodeSymbol): boolean => symbol.kind === "function" && !isAnonymous(symbol);
  return touchedStatements(side)
    .filter(({ startLine }) => !innermostSymbol(side.symbols, startLine, isFunction))
    .flatMap((statement) => side.diff.firstTouched(statement) ?? []);
}
