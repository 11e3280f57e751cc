// Finds the definitions whose last use a change deleted.

import { innermostSymbol } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { Binding } from "../languages/outline.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering, spanOf } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { countWhile, groupBy, lazy, remembered } from "../support/collections.ts";
import { isSymbol, scopeOf } from "./bindings.ts";
import type { ChangedFile, Comparison } from "./comparison.ts";

export class Orphans {
  readonly #comparison: Comparison;
  readonly #deletions = new Map<string, ReadonlyMap<string, readonly Deletion[]>>();
  readonly #mentions = new Map<string, ReadonlyMap<string, readonly Mention[]>>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
  }

  /** Where the last use of what this line defines was deleted. */
  at(path: string, line: number): Place | undefined {
    const { head } = this.#comparison;
    const deletionsOf = (name: string): Deletion[] => this.#deletionsByWord().get(name) ?? [];
    for (const symbol of covering(head.snapshot.file(path)?.symbols ?? [], line)) {
      if (symbol.line !== line || deletionsOf(symbol.name).length === 0) continue;
      const deletion = this.#lastUseOfSymbol(symbol, deletionsOf(symbol.name));
      if (deletion) return this.#anchorOf(deletion);
    }
    const file = this.#comparison.fileAt(path);
    for (const binding of within(file?.head?.outline.bindings ?? [], spanOf(line))) {
      const deletion = file && this.#lastUseOfBinding(file, binding);
      if (deletion) return this.#anchorOf(deletion);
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

  #anchorOf({ path, line }: Deletion): Place {
    return this.#comparison.placeAtHead({ path, line }) ?? { path, line };
  }

  #lastUseOfSymbol(symbol: CodeSymbol, deletions: readonly Deletion[]): Deletion | undefined {
    const { base } = this.#comparison;
    const former = this.#comparison.formerSelf(symbol);
    if (!former) return undefined;
    const use = deletions.find(({ path, line }) => {
      const user = innermostSymbol(base.symbolsIn(path), line);
      return user !== undefined && user.name !== symbol.name && base.mayDenote(user, line, former);
    });
    if (!use) return undefined;
    if (symbol.kind !== "function") return this.#isStillNamed(symbol) ? undefined : use;
    const isCalled = (side: "base" | "head", callee: CodeSymbol): boolean =>
      this.#comparison[side]
        .definitionsOf(callee)
        .some((code) => this.#comparison[side].edgesTo(code).some(({ caller }) => caller !== code));
    return !isCalled("head", symbol) && isCalled("base", former) ? use : undefined;
  }

  /** An import, parameter or local is unused when its scope no longer names it on any other line. */
  #lastUseOfBinding(file: ChangedFile, binding: Binding): Deletion | undefined {
    const symbols = file.head?.symbols ?? [];
    const scope = scopeOf(symbols, binding.line);
    // A global has users in other files too.
    if (!scope || !file.base || isSymbol(symbols, binding)) return undefined;
    const deletions = this.#deletionsByWordAndPath(binding.name).get(file.base.path) ?? [];
    const [deletion] = within(deletions, file.formerSelves.get(scope) ?? scope);
    if (!deletion) return undefined;
    const uses = within(this.#mentionsIn(scope.path, binding.name), scope);
    return uses.some(({ line }) => line !== binding.line) ? undefined : deletion;
  }

  #deletionsByWordAndPath(word: string): ReadonlyMap<string, readonly Deletion[]> {
    return remembered(this.#deletions, word, () =>
      groupBy(this.#deletionsByWord().get(word) ?? [], ({ path }) => path),
    );
  }

  #isStillNamed(symbol: CodeSymbol): boolean {
    const { head } = this.#comparison;
    const language = head.snapshot.languageOf(symbol.path);
    const paths = language ? head.snapshot.sources(language).mentioning(symbol.name) : [];
    head.snapshot.preload(paths);
    return paths.some((path) =>
      this.#mentionsIn(path, symbol.name).some(({ line }) => {
        const user = innermostSymbol(head.symbolsIn(path), line);
        return user !== undefined && user.name !== symbol.name && head.mayDenote(user, line, symbol);
      }),
    );
  }

  #mentionsIn(path: string, name: string): readonly Mention[] {
    const byWord = remembered(this.#mentions, path, () =>
      groupBy(mentionsOn(this.#comparison.head.snapshot.lines(path), 1), ({ word }) => word),
    );
    return byWord.get(name) ?? [];
  }
}

interface Mention {
  readonly word: string;
  readonly line: number;
}

/** A word on a `-` line, at its place in the base. */
type Deletion = Mention & Place;

function deletedWords(base: Graph, file: ChangedFile): Deletion[] {
  if (!file.base) return [];
  const { path, diff } = file.base;
  return diff.changedSpans.flatMap(({ startLine, endLine }) =>
    mentionsOn(base.snapshot.lines(path).slice(startLine - 1, endLine), startLine).map((one) => ({ ...one, path })),
  );
}

function mentionsOn(lines: readonly string[], startLine: number): Mention[] {
  return lines.flatMap((text, i) => wordsOf(text).map((word) => ({ word, line: startLine + i })));
}

/** `items` are in the order of their lines. */
function within<Item extends { readonly line: number }>(items: readonly Item[], span: Span): Item[] {
  const countBefore = (limit: number): number => countWhile(items, ({ line }) => line < limit);
  return items.slice(countBefore(span.startLine), countBefore(span.endLine + 1));
}
