// Finds the declarations that a line uses, and that a change altered or deleted.

import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { Statement } from "../languages/outline.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covers } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { groupBy, lazy, remembered } from "../support/collections.ts";
import { changedBindingFor } from "./bindings.ts";
import type { ChangedFile, Comparison, FileSide } from "./comparison.ts";
import { Orphans } from "./orphans.ts";
import { ownerNameOf } from "./starts/lineage.ts";
import { statementsAt } from "./statements.ts";
import { codeOf, namesUsedIn, type UsedName } from "./used-names.ts";

export interface ChangedDeclaration {
  readonly symbol: CodeSymbol;
  readonly anchor: Place;
}

export class Declarations {
  readonly #comparison: Comparison;
  readonly #orphans: Orphans;
  readonly #namedByFile = new Map<string, ChangedDeclaration[]>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    this.#orphans = new Orphans(comparison);
  }

  /** The change to a declaration that bears on these lines of `user`. */
  anchorFor(user: CodeSymbol, span: Span): Place | undefined {
    const names = namesUsedIn(this.#comparison.head, user.path, span);
    return (
      this.#changedByName(user, names) ??
      this.#changedByEdge(user, span) ??
      this.#deleted(user, names) ??
      changedBindingFor(this.#comparison, user.path, span) ??
      this.#orphans.at(user.path, span.startLine)
    );
  }

  readonly #changed = lazy(() => {
    const { head, files } = this.#comparison;
    // A constructor is used by the name of its class.
    return groupBy(withDerivedConstants(head, files.flatMap(changedDeclarations)), ({ symbol }) =>
      /^__(?:init|new)__$/.test(symbol.name) ? ownerNameOf(symbol) : symbol.name,
    );
  });

  readonly #gone = lazy(() =>
    groupBy(this.#comparison.files.flatMap(deletedDeclarations), ({ symbol }) => symbol.name),
  );

  #changedByName(user: CodeSymbol, names: readonly UsedName[]): Place | undefined {
    const { head } = this.#comparison;
    return names.flatMap((used) =>
      (this.#changed().get(used.name) ?? []).filter(
        ({ symbol }) => symbol !== user && denotes(head, user, used, symbol),
      ),
    )[0]?.anchor;
  }

  /** An alias hides the name from the line, but not from its file. */
  #changedByEdge(user: CodeSymbol, span: Span): Place | undefined {
    if (this.#changed().size === 0) return undefined;
    const { head } = this.#comparison;
    const named = remembered(this.#namedByFile, user.path, () => {
      const words = new Set(head.snapshot.lines(user.path).flatMap(wordsOf));
      return [...words].flatMap((word) => this.#changed().get(word) ?? []);
    });
    if (named.length === 0) return undefined;
    const used = head
      .edgesFrom(user)
      .filter(({ line, kind, confidence }) => covers(span, line) && kind !== "implicit" && confidence === "exact");
    return named.find(({ symbol }) => used.some(({ callee }) => callee === symbol))?.anchor;
  }

  /** The line used something that is gone, and no namesake takes its place. */
  #deleted(user: CodeSymbol, names: readonly UsedName[]): Place | undefined {
    const comparison = this.#comparison;
    const { base, head } = comparison;
    for (const { name, line, isMember } of names) {
      const gone = this.#gone().get(name);
      const [former, place] = gone ? [comparison.formerSelf(user), comparison.formerPlace({ ...user, line })] : [];
      const used =
        former &&
        place &&
        gone?.find(({ symbol }) => denotes(base, former, { name, line: place.line, isMember }, symbol));
      if (used && !symbolsNamed(head, user, name).some((other) => other === user || head.mayDenote(user, line, other)))
        return used.anchor;
    }
    return undefined;
  }
}

/** A call such as `items.size()` that leads to no code of ours is of a library's method. */
function denotes(graph: Graph, user: CodeSymbol, { name, line, isMember }: UsedName, symbol: CodeSymbol): boolean {
  if (!graph.mayDenote(user, line, symbol)) return false;
  const isMethodCall = isMember && symbol.kind === "function" && name !== user.name;
  if (!isMethodCall || graph.definitionsOf(symbol).every(({ declarationOnly }) => declarationOnly)) return true;
  return graph.edgesFrom(user).some((edge) => edge.line === line && edge.callee.name === name);
}

/** The symbols of a file whose declaration has other tokens than at the base. A function's body does not count. */
export function changedDeclarations({ base, head, formerSelves }: ChangedFile): ChangedDeclaration[] {
  if (!base || !head) return [];
  return [...formerSelves].flatMap(([symbol, former]) => {
    if (symbol.kind === "file" || head.diff.firstTouched(symbol) === undefined) return [];
    const [before, after] = [declaratorOf(base, former), declaratorOf(head, symbol)];
    const line = after && before?.digest !== after.digest ? head.diff.firstTouched(after) : undefined;
    return line === undefined ? [] : { symbol, anchor: { path: head.path, line } };
  });
}

function declaratorOf({ outline }: FileSide, { name, line }: CodeSymbol): Statement | undefined {
  const statements = statementsAt(outline.statements, line);
  return statements.findLast(({ declares }) => declares?.includes(name)) ?? statements[0];
}

function deletedDeclarations({ base, head, formerSelves }: ChangedFile): ChangedDeclaration[] {
  if (!base) return [];
  const kept = new Set(formerSelves.values());
  return base.symbols
    .filter((symbol) => symbol.kind !== "file" && !kept.has(symbol))
    .map((symbol) => ({
      symbol,
      anchor: head ? { path: head.path, line: base.diff.across(symbol.line) } : { path: base.path, line: symbol.line },
    }));
}

/** `#define SIZE (2 * BASE)` changes when `BASE` does. */
function withDerivedConstants(graph: Graph, changed: readonly ChangedDeclaration[]): ChangedDeclaration[] {
  const { snapshot } = graph;
  const all = new Map(changed.map((declaration) => [declaration.symbol, declaration]));
  const byPath = new Map<string, Map<string, { name: string; user: CodeSymbol }[]>>();
  const usesIn = (path: string) =>
    remembered(byPath, path, () => {
      const constants = graph.symbolsIn(path).filter((symbol) => isConstant(graph, symbol));
      const uses = constants.flatMap((user) => namesUsedIn(graph, path, user).map(({ name }) => ({ name, user })));
      return groupBy(uses, ({ name }) => name);
    });
  for (const { symbol, anchor } of all.values()) {
    const language = isConstant(graph, symbol) && snapshot.languageOf(symbol.path);
    const mentioning = language ? snapshot.sources(language).mentioning(symbol.name) : [];
    const paths = mentioning.filter((path) => snapshot.tree.entries.has(path));
    snapshot.preload(paths);
    for (const { name, user } of paths.flatMap((path) => usesIn(path).get(symbol.name) ?? [])) {
      if (!all.has(user) && user.name !== name && graph.mayDenote(user, user.line, symbol))
        all.set(user, { symbol: user, anchor });
    }
  }
  return [...all.values()];
}

/** A macro or a global whose value is one line of arithmetic: no call, no parameters and no table. */
function isConstant({ snapshot }: Graph, { kind, path, startLine, endLine }: CodeSymbol): boolean {
  if ((kind !== "macro" && kind !== "variable") || endLine > startLine) return false;
  const code = codeOf(snapshot.lines(path)[startLine - 1] ?? "");
  return (kind === "macro" || code.includes("=")) && !/\w\(|[[{]/.test(code.replaceAll("sizeof", ""));
}

function symbolsNamed({ snapshot }: Graph, user: CodeSymbol, name: string): CodeSymbol[] {
  const language = snapshot.languageOf(user.path);
  const files = language ? snapshot.sources(language).declaring(name) : [];
  return files.flatMap(({ symbols }) => symbols).filter((symbol) => symbol.name === name);
}
