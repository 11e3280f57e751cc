// Finds the imports, parameters and locals that a line uses, and that the change redeclared or deleted.
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { Binding } from "../languages/outline.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { append, countWhile, remembered } from "../support/collections.ts";
import type { CodeText } from "./code-text.ts";
import type { Comparison, FileSide } from "./comparison.ts";

export class ChangedBindings {
  readonly #comparison: Comparison;
  readonly #code: CodeText;
  readonly #scopes = new Map<FileSide, Scopes>();
  readonly #addedWords = new Map<string, ReadonlySet<string>>();

  constructor(comparison: Comparison, code: CodeText) {
    this.#comparison = comparison;
    this.#code = code;
  }

  /** Where a name that these lines use got another type, size or default, or lost its binding. */
  redeclarationFor(path: string, span: Span): Place | undefined {
    const change = this.#changesOf(path, span).find(({ before, after }) =>
      after ? !after.isImport && !before.isImport : !this.#isOnAddedLine(path, before.name),
    );
    return change && { path, line: change.line };
  }

  /** Where a name that these lines use came to be imported from another library. The graph knows only our own code. */
  swappedImportFor(path: string, span: Span): Place | undefined {
    const { head } = this.#comparison;
    const swap = this.#changesOf(path, span).find(({ before, after }) => {
      const scope = after?.isImport && before.isImport && innermostSymbol(head.symbolsIn(path), after.line);
      return scope && !covering(head.edgesFrom(scope), after.line).some(({ kind }) => kind === "import");
    });
    return swap && { path, line: swap.line };
  }

  #changesOf(path: string, span: Span): BindingChange[] {
    const { base, head } = this.#comparison.fileAt(path) ?? {};
    if (!base || !head) return [];
    return this.#code.namesUsedIn(path, span).flatMap(({ name, line, isMember }): BindingChange | never[] => {
      const before = isMember ? undefined : this.#bindingAt(base, name, head.diff.across(line));
      if (!before) return [];
      const after = this.#bindingAt(head, name, line);
      if (!after) return base.diff.isChanged(before.line) ? { before, line: base.diff.across(before.line) } : [];
      const isRedeclared = before.form && after.form && before.form !== after.form;
      const isReplaced = base.diff.isChanged(before.line) && head.diff.isChanged(after.line);
      const isInPlace = head.diff.across(after.line) === before.line;
      return isRedeclared && (isReplaced || isInPlace) ? { before, after, line: after.line } : [];
    });
  }

  /** The nearest binding above a line, among those in scope there. */
  #bindingAt(side: FileSide, name: string, line: number): Binding | undefined {
    const scopes = remembered(this.#scopes, side, () => scopesOf(side));
    return [undefined, ...covering(side.symbols, line)]
      .map((scope) => scopes.get(scope)?.get(name) ?? [])
      .flatMap((namesakes) => namesakes[countWhile(namesakes, (binding) => binding.line <= line) - 1] ?? [])
      .sort((a, b) => a.line - b.line)
      .at(-1);
  }

  /** The name may then have been given a new meaning that is no binding, such as a field's or a function's. */
  #isOnAddedLine(path: string, name: string): boolean {
    return remembered(this.#addedWords, path, () => {
      const lines = this.#comparison.head.snapshot.lines(path);
      const added = this.#comparison.fileAt(path)?.head?.diff.changedSpans ?? [];
      return new Set(added.flatMap(({ startLine, endLine }) => lines.slice(startLine - 1, endLine).flatMap(wordsOf)));
    }).has(name);
  }
}

export function scopeOf(symbols: readonly CodeSymbol[], line: number): CodeSymbol | undefined {
  return innermostSymbol(symbols, line, ({ kind }) => kind === "function" || kind === "file");
}

/** A global is a symbol, and is compared as one. */
export function isSymbol(symbols: readonly CodeSymbol[], { name, line }: Binding): boolean {
  return covering(symbols, line).some((symbol) => symbol.name === name && symbol.line === line);
}

interface BindingChange {
  readonly before: Binding;
  /** Absent when it was deleted. */
  readonly after?: Binding;
  /** The line of the change at head. */
  readonly line: number;
}

/** Bindings by their function, which those of the top level lack, and then by name. */
type Scopes = Map<CodeSymbol | undefined, Map<string, Binding[]>>;

function scopesOf({ outline, symbols }: FileSide): Scopes {
  const scopes: Scopes = new Map();
  for (const binding of outline.bindings) {
    const owner = innermostSymbol(symbols, binding.line, ({ kind }) => kind === "function");
    if (!owner && isSymbol(symbols, binding)) continue;
    append(
      remembered(scopes, owner, () => new Map()),
      binding.name,
      binding,
    );
  }
  return scopes;
}
