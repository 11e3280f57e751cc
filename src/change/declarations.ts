// Finds the changed declarations that a line uses, and the definitions that lost their last use.
import { groupBy, lazy } from "../collections.ts";
import { Callers } from "../graph/directions.ts";
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covers } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import type { ChangedFile, Comparison, FileSide } from "./comparison.ts";
import { statementsAt } from "./statements.ts";

export interface ChangedDeclaration {
  readonly symbol: CodeSymbol;
  readonly anchor: Place;
}

export class Declarations {
  readonly #comparison: Comparison;
  readonly #callers: Record<"base" | "head", Callers>;

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    this.#callers = { base: new Callers(comparison.base), head: new Callers(comparison.head) };
  }

  /** Where a signature, field, constant or macro that this line uses was changed. */
  changedFor(user: CodeSymbol, line: number): Place | undefined {
    if (this.#changedByName().size === 0) return undefined;
    const { head } = this.#comparison;
    return wordsOnLine(head, user.path, line)
      .flatMap((word) => this.#changedByName().get(word) ?? [])
      .find(({ symbol }) => symbol !== user && head.mayDenote(user, line, symbol))?.anchor;
  }

  /** Where the last use of what this line defines was deleted. */
  orphanedAt(path: string, line: number): Place | undefined {
    const { head } = this.#comparison;
    const deletionsOf = (name: string): Deletion[] => this.#deletionsByWord().get(name) ?? [];
    for (const symbol of head.snapshot.file(path)?.symbols ?? []) {
      if (symbol.line !== line || deletionsOf(symbol.name).length === 0) continue;
      const deletion = this.#lastUseOfSymbol(symbol, deletionsOf(symbol.name));
      if (deletion) return anchorOf(deletion);
    }
    const file = this.#comparison.fileAt(path);
    for (const binding of file?.head?.outline.bindings ?? []) {
      const deletion = binding.line === line && file && this.#lastUseOfBinding(file, line, binding.name);
      if (deletion) return anchorOf(deletion);
    }
    return undefined;
  }

  readonly #changedByName = lazy(() =>
    groupBy(this.#comparison.files.flatMap(changedDeclarations), ({ symbol }) => symbol.name),
  );

  readonly #deletionsByWord = lazy(() => {
    const { base, files } = this.#comparison;
    const sources = files.filter((file) => file.base && base.snapshot.languageOf(file.base.path));
    base.snapshot.preload(sources.flatMap((file) => file.base?.path ?? []));
    return groupBy(
      sources.flatMap((file) => deletedWords(base, file)),
      ({ word }) => word,
    );
  });

  #lastUseOfSymbol(symbol: CodeSymbol, deletions: readonly Deletion[]): Deletion | undefined {
    const { base, head } = this.#comparison;
    const former = this.#comparison.formerSelf(symbol);
    if (!former) return undefined;
    const use = deletions.find(({ path, line }) => {
      const user = innermostSymbol(base.symbolsIn(path), line);
      return user !== undefined && user.name !== symbol.name && base.mayDenote(user, line, former);
    });
    if (!use) return undefined;
    if (symbol.kind !== "function") return isStillNamed(head, symbol) ? undefined : use;
    const isCalled = (side: "base" | "head", callee: CodeSymbol): boolean =>
      this.#comparison[side]
        .definitionsOf(callee)
        .some((code) => this.#callers[side].edgesTo(code).some(({ caller }) => caller !== code));
    return !isCalled("head", symbol) && isCalled("base", former) ? use : undefined;
  }

  /** An import, parameter or local is unused when its scope no longer names it on any other line. */
  #lastUseOfBinding(file: ChangedFile, line: number, name: string): Deletion | undefined {
    const symbols = file.head?.symbols ?? [];
    const scope = innermostSymbol(symbols, line, ({ kind }) => kind === "function" || kind === "file");
    // A global has users in other files too.
    const isGlobal = symbols.some((symbol) => symbol.line === line && symbol.name === name);
    if (!scope || isGlobal) return undefined;
    const deletion = this.#deletionsByWord()
      .get(name)
      ?.find((gone) => gone.file === file && covers(file.formerSelves.get(scope) ?? scope, gone.line));
    const isUsed =
      deletion && linesNaming(this.#comparison.head, scope.path, name, scope).some((other) => other !== line);
    return isUsed ? undefined : deletion;
  }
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

function declaratorOf({ outline }: FileSide, { line }: CodeSymbol): (Span & { digest: string }) | undefined {
  return statementsAt(outline.statements, line)[0];
}

/** A word on a `-` line, at its place in the base. */
interface Deletion extends Place {
  readonly word: string;
  readonly file: ChangedFile;
}

function deletedWords(base: Graph, file: ChangedFile): Deletion[] {
  if (!file.base) return [];
  const { path, diff } = file.base;
  return diff.changedSpans.flatMap(({ startLine, endLine }) =>
    base.snapshot
      .lines(path)
      .slice(startLine - 1, endLine)
      .flatMap((text, i) => wordsOf(text).map((word) => ({ word, file, path, line: startLine + i }))),
  );
}

function anchorOf({ file, path, line }: Deletion): Place {
  return file.head && file.base ? { path: file.head.path, line: file.base.diff.across(line) } : { path, line };
}

function isStillNamed(graph: Graph, symbol: CodeSymbol): boolean {
  const language = graph.snapshot.languageOf(symbol.path);
  const paths = language ? graph.snapshot.sources(language).mentioning(symbol.name) : [];
  graph.snapshot.preload(paths);
  return paths.some((path) =>
    linesNaming(graph, path, symbol.name).some((line) => {
      const user = innermostSymbol(graph.symbolsIn(path), line);
      return user !== undefined && user.name !== symbol.name && graph.mayDenote(user, line, symbol);
    }),
  );
}

function linesNaming(graph: Graph, path: string, name: string, within?: Span): number[] {
  return graph.snapshot
    .lines(path)
    .flatMap((text, i) => (text.includes(name) && wordsOf(text).includes(name) ? i + 1 : []))
    .filter((line) => !within || covers(within, line));
}

function wordsOnLine(graph: Graph, path: string, line: number): string[] {
  return wordsOf(graph.snapshot.lines(path)[line - 1] ?? "");
}
