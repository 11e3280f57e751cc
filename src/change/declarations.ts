// Finds the declarations that a line uses, and that a change altered or deleted.

import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { Statement } from "../languages/outline.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering, covers, overlapping } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { groupBy, lazy, remembered } from "../support/collections.ts";
import type { ChangedBindings } from "./bindings.ts";
import type { CodeText, UsedName } from "./code-text.ts";
import type { ChangedFile, Comparison, FileSide } from "./comparison.ts";
import { newParameterFor } from "./generated-parameters.ts";
import { IndirectUses } from "./indirect-uses.ts";
import type { ToggledLines } from "./macros/toggled.ts";
import { filesNaming } from "./named-uses.ts";
import { Orphans } from "./orphans.ts";
import { changedLinesOf } from "./starts/wiring.ts";
import { statementsAt } from "./statements.ts";

export interface DeclarationChange {
  /** Absent for a deletion, and for a parameter or a local. */
  readonly symbol?: CodeSymbol;
  /** For a constant that only follows another: the one whose declaration was edited. */
  readonly source?: CodeSymbol;
  /** For a deletion: the symbol of the base that the line still names. */
  readonly gone?: CodeSymbol;
  readonly anchor: Place;
}

export interface ChangedDeclaration extends DeclarationChange {
  readonly symbol: CodeSymbol;
}

export class Declarations {
  readonly #comparison: Comparison;
  readonly #code: CodeText;
  readonly #bindings: ChangedBindings;
  readonly #orphans: Orphans;
  readonly #indirect: IndirectUses;
  readonly #toggled: () => ToggledLines;
  readonly #namedByFile = new Map<string, ReadonlyMap<CodeSymbol, ChangedDeclaration>>();

  constructor(comparison: Comparison, code: CodeText, bindings: ChangedBindings, toggled: () => ToggledLines) {
    this.#toggled = toggled;
    this.#comparison = comparison;
    this.#code = code;
    this.#bindings = bindings;
    this.#orphans = new Orphans(comparison);
    this.#indirect = new IndirectUses(comparison, code);
  }

  /** The changes to declarations that bear on these lines of `user`. */
  changesFor(user: CodeSymbol, span: Span): DeclarationChange[] {
    const names = this.#code.namesUsedIn(user.path, span);
    const deleted = this.#deleted(user, names);
    const anchor =
      this.#bindings.redeclarationFor(user.path, span) ??
      this.#indirect.missingCaseAt(user, span.startLine) ??
      this.#indirect.lostIncludeAt(user.path, span.startLine) ??
      newParameterFor(this.#comparison, user, span) ??
      this.#orphans.at(user.path, span.startLine);
    const ofBuild = names.map(({ line }) => this.#toggled().fed.get(user.path)?.get(line)).find(Boolean);
    const unnamed = [anchor, ofBuild].flatMap((place) => (place ? { anchor: place } : []));
    return [...this.#changedByName(user, names), ...this.#changedByEdge(user, span), ...deleted, ...unnamed];
  }

  readonly #changed = lazy(() => {
    const { base, head, files } = this.#comparison;
    // Where a framework can compare values, it has the last word.
    const compared = [...head.frameworks].flatMap(
      ([name, framework]) =>
        framework.constantsSince?.(base.frameworks.get(name), changedLinesOf(this.#comparison)) ?? [],
    );
    const settled = new Set(compared.map(({ symbol }) => symbol));
    const isOpen = ({ symbol }: ChangedDeclaration): boolean => !settled.has(symbol);
    const changed: ChangedDeclaration[] = [
      ...withDerivedConstants(
        head,
        this.#code,
        files.flatMap((file) => changedDeclarations(this.#comparison, file)).filter(isOpen),
      ).filter(isOpen),
      ...compared.flatMap(({ symbol, change }) => (change ? { symbol, ...change } : [])),
    ];
    return groupBy(changed, ({ symbol }) => conventionsOf(symbol.path).usedAs?.(symbol) ?? symbol.name);
  });

  readonly #gone = lazy(() =>
    groupBy(this.#comparison.files.flatMap(deletedDeclarations), ({ symbol }) => symbol.name),
  );

  #changedByName(user: CodeSymbol, names: readonly UsedName[]): ChangedDeclaration[] {
    const { head } = this.#comparison;
    return names.flatMap((used) => {
      const namesakes = this.#changed().get(used.name);
      return namesakes?.find(({ symbol }) => symbol !== user && denotes(head, user, used, symbol)) ?? [];
    });
  }

  /** An alias hides the name from the line, but not from its file. */
  #changedByEdge(user: CodeSymbol, span: Span): ChangedDeclaration[] {
    if (this.#changed().size === 0) return [];
    const { head } = this.#comparison;
    const named = remembered(this.#namedByFile, user.path, () => {
      const words = new Set(head.snapshot.lines(user.path).flatMap(wordsOf));
      const changed = [...words].flatMap((word) => this.#changed().get(word) ?? []);
      return new Map(changed.map((declaration) => [declaration.symbol, declaration]));
    });
    if (named.size === 0) return [];
    return overlapping(head.edgesFrom(user), span)
      .filter(({ line, kind, confidence }) => covers(span, line) && kind !== "implicit" && confidence === "exact")
      .flatMap(({ callee }) => named.get(callee) ?? []);
  }

  /** The line used something that is gone, and no namesake takes its place. */
  #deleted(user: CodeSymbol, names: readonly UsedName[]): DeclarationChange[] {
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
        return [{ anchor: used.anchor, gone: used.symbol }];
    }
    return [];
  }
}

/** A call such as `items.size()` that leads to no code of ours is of a library's method. */
function denotes(
  graph: Graph,
  user: CodeSymbol,
  { name, line, isMember, written }: UsedName,
  symbol: CodeSymbol,
): boolean {
  if (!graph.mayDenote(user, line, symbol, written)) return false;
  const isMethodCall = isMember && symbol.kind === "function" && name !== user.name;
  if (!isMethodCall || graph.definitionsOf(symbol).every(({ declarationOnly }) => declarationOnly)) return true;
  return covering(graph.edgesFrom(user), line).some((edge) => edge.line === line && edge.callee.name === name);
}

/** The symbols of a file whose declaration has other tokens than at the base. A function's body does not count. */
function changedDeclarations(comparison: Comparison, { base, head, formerSelves }: ChangedFile): ChangedDeclaration[] {
  if (!base || !head) return [];
  return [...formerSelves].flatMap(([symbol, former]) => {
    const isTouched = (head.diff.firstTouched(symbol) ?? base.diff.firstTouched(former)) !== undefined;
    if (symbol.kind === "file" || !isTouched) return [];
    if (isCalledOtherwise(comparison, former, symbol))
      return { symbol, anchor: { path: head.path, line: symbol.startLine } };
    const [before, after] = [declaratorOf(base, former), declaratorOf(head, symbol)];
    const line = after && before?.digest !== after.digest ? head.diff.firstTouched(after) : undefined;
    return line === undefined ? [] : { symbol, anchor: { path: head.path, line } };
  });
}

/** Without its `@property`, a method is no longer run by naming it. */
export function isCalledOtherwise({ base, head }: Comparison, former: CodeSymbol, symbol: CodeSymbol): boolean {
  const { callingMarks } = conventionsOf(symbol.path);
  const marksOf = ({ snapshot }: Graph, { path, startLine, line }: CodeSymbol): string | undefined =>
    callingMarks &&
    snapshot
      .lines(path)
      .slice(startLine - 1, line - 1)
      .join("\n")
      .match(callingMarks)
      ?.join();
  return marksOf(base, former) !== marksOf(head, symbol);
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
function withDerivedConstants(
  graph: Graph,
  code: CodeText,
  changed: readonly ChangedDeclaration[],
): ChangedDeclaration[] {
  const { snapshot } = graph;
  const all = new Map(changed.map((declaration) => [declaration.symbol, declaration]));
  const byPath = new Map<string, Map<string, { name: string; user: CodeSymbol }[]>>();
  const usesIn = (path: string) =>
    remembered(byPath, path, () => {
      const constants = graph.symbolsIn(path).filter((symbol) => isConstant(code, symbol));
      const uses = constants.flatMap((user) => code.namesUsedIn(path, user).map(({ name }) => ({ name, user })));
      return groupBy(uses, ({ name }) => name);
    });
  for (const { symbol, anchor, source = symbol } of all.values()) {
    const paths = isConstant(code, symbol) ? filesNaming(snapshot, snapshot.languageOf(symbol.path), symbol.name) : [];
    snapshot.preload(paths);
    for (const { name, user } of paths.flatMap((path) => usesIn(path).get(symbol.name) ?? [])) {
      if (!all.has(user) && user.name !== name && graph.mayDenote(user, user.line, symbol))
        all.set(user, { symbol: user, anchor, source });
    }
  }
  return [...all.values()];
}

function isConstant(code: CodeText, symbol: CodeSymbol): boolean {
  const { kind, path, startLine, endLine } = symbol;
  if ((kind !== "macro" && kind !== "variable") || endLine > startLine) return false;
  return conventionsOf(path).isConstant?.(symbol, code.lines(path)[startLine - 1] ?? "") ?? false;
}

function symbolsNamed({ snapshot }: Graph, user: CodeSymbol, name: string): CodeSymbol[] {
  return snapshot.symbolsNamed(snapshot.languageOf(user.path), name);
}
