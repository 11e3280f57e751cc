// Finds the imports, parameters and locals that a line uses, and that the change redeclared or deleted.
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { Binding } from "../languages/outline.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covers } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import type { Comparison, FileSide } from "./comparison.ts";
import { namesUsedIn } from "./used-names.ts";

/** Where a name that these lines use got another type, size or default, or lost its binding. */
export function changedBindingFor(comparison: Comparison, path: string, span: Span): Place | undefined {
  const [line] = changesOf(comparison, path, span).flatMap(({ before, after, line }) => {
    if (after) return after.isImport || before.isImport ? [] : line;
    return isNamedOnAddedLine(comparison, path, before.name) ? [] : line;
  });
  return line === undefined ? undefined : { path, line };
}

/** Where a name that these lines use came to be imported from another library. The graph knows only our own code. */
export function swappedImportFor(comparison: Comparison, path: string, span: Span): Place | undefined {
  const { head } = comparison;
  const swap = changesOf(comparison, path, span).find(({ before, after }) => {
    const scope = after?.isImport && before.isImport && innermostSymbol(head.symbolsIn(path), after.line);
    return scope && !head.edgesFrom(scope).some((edge) => edge.kind === "import" && covers(edge, after.line));
  });
  return swap && { path, line: swap.line };
}

export function scopeOf(symbols: readonly CodeSymbol[], line: number): CodeSymbol | undefined {
  return innermostSymbol(symbols, line, ({ kind }) => kind === "function" || kind === "file");
}

interface BindingChange {
  readonly before: Binding;
  /** Absent when it was deleted. */
  readonly after?: Binding;
  /** The line of the change at head. */
  readonly line: number;
}

function changesOf(comparison: Comparison, path: string, span: Span): BindingChange[] {
  const { base, head } = comparison.fileAt(path) ?? {};
  if (!base || !head) return [];
  return namesUsedIn(comparison.head, path, span).flatMap(({ name, line, isMember }): BindingChange | never[] => {
    const before = isMember ? undefined : bindingAt(base, name, head.diff.across(line));
    if (!before) return [];
    const after = bindingAt(head, name, line);
    if (!after) return base.diff.isChanged(before.line) ? { before, line: base.diff.across(before.line) } : [];
    const isRedeclared = before.form && after.form && before.form !== after.form;
    const isReplaced = base.diff.isChanged(before.line) && head.diff.isChanged(after.line);
    const isInPlace = head.diff.across(after.line) === before.line;
    return isRedeclared && (isReplaced || isInPlace) ? { before, after, line: after.line } : [];
  });
}

/** The nearest binding above a line, among those in scope there. A global is a symbol, and is compared as one. */
function bindingAt({ outline, symbols }: FileSide, name: string, line: number): Binding | undefined {
  return outline.bindings.findLast((binding) => {
    if (binding.name !== name || binding.line > line) return false;
    const scope = scopeOf(symbols, binding.line);
    if (scope?.kind === "function") return covers(scope, line);
    return !symbols.some((symbol) => symbol.name === name && symbol.line === binding.line);
  });
}

/** The name may then have been given a new meaning that is no binding, such as a field's or a function's. */
function isNamedOnAddedLine(comparison: Comparison, path: string, name: string): boolean {
  const lines = comparison.head.snapshot.lines(path);
  const added = comparison.fileAt(path)?.head?.diff.changedSpans ?? [];
  return added.some(({ startLine, endLine }) =>
    lines.slice(startLine - 1, endLine).some((text) => wordsOf(text).includes(name)),
  );
}
