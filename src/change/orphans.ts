// Finds the definitions whose last use a change deleted.

import { Callers } from "../graph/directions.ts";
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covers } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { groupBy, lazy } from "../support/collections.ts";
import { scopeOf } from "./bindings.ts";
import type { ChangedFile, Comparison } from "./comparison.ts";

export class Orphans {
  readonly #comparison: Comparison;
  readonly #callers: Record<"base" | "head", Callers>;

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
    this.#callers = { base: new Callers(comparison.base), head: new Callers(comparison.head) };
  }

  /** Where the last use of what this line defines was deleted. */
  at(path: string, line: number): Place | undefined {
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
    const scope = scopeOf(symbols, line);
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
