// Untouched lines that an `#if` left out until a `#define` came or went, perhaps in another file.
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering } from "../languages/spans.ts";
import { append, uniqueBy } from "../support/collections.ts";
import type { CodeText } from "./code-text.ts";
import type { Comparison, FileSide } from "./comparison.ts";

/** A macro that an edited file defines on one side only. */
interface Toggle {
  readonly macro: CodeSymbol;
  readonly anchor: Place;
}

/** By path and line at head, the edit responsible. */
export function toggledLines(comparison: Comparison, code: CodeText): Map<string, ReadonlyMap<number, Place>> {
  const { snapshot } = comparison.head;
  const byUser = new Map<string, Toggle[]>();
  for (const toggle of togglesOf(comparison)) {
    const language = snapshot.languageOf(toggle.anchor.path);
    for (const path of language ? snapshot.sources(language).mentioning(toggle.macro.name) : [])
      if (snapshot.tree.entries.has(path)) append(byUser, path, toggle);
  }
  const all = [...byUser].map(([path, toggles]) => [path, linesOpened(comparison, code, path, toggles)] as const);
  return new Map(all.filter(([, lines]) => lines.size > 0));
}

function togglesOf({ files }: Comparison): Toggle[] {
  const onlyIn = (side: FileSide, other: FileSide): CodeSymbol[] => {
    const names = new Set(other.symbols.map(({ name }) => name));
    return side.symbols.filter(({ kind, name }) => kind === "macro" && !names.has(name));
  };
  const toggles = files.flatMap(({ base, head }) => {
    if (!base || !head) return [];
    const at = (macro: CodeSymbol, line: number): Toggle => ({ macro, anchor: { path: head.path, line } });
    return [
      ...onlyIn(head, base).map((macro) =>
        at(macro, head.diff.firstChanged(macro) ?? head.diff.nearestHunk(macro.line)),
      ),
      ...onlyIn(base, head).map((macro) => at(macro, base.diff.across(macro.line))),
    ];
  });
  return uniqueBy(toggles, ({ macro }) => macro.name);
}

function linesOpened(comparison: Comparison, code: CodeText, path: string, all: readonly Toggle[]): Map<number, Place> {
  const { base, head } = comparison;
  const { testedMacros, skippedLines, withoutProse } = conventionsOf(path);
  const formerPath = comparison.formerPlace({ path, line: 1 })?.path;
  const opened = new Map<number, Place>();
  if (!formerPath || !testedMacros || !skippedLines) return opened;

  const text = code.lines(path).join("\n");
  const tested = testedMacros(text);
  const toggles = all.filter(({ macro }) => tested.has(macro.name));
  const formerText = toggles.length > 0 ? withoutProse(base.snapshot.lines(formerPath).join("\n")) : "";
  const diff = comparison.fileAt(path)?.head?.diff;
  for (const { macro, anchor } of toggles) {
    const [before, after] = [valueSeen(base, formerPath, macro.name), valueSeen(head, path, macro.name)];
    if ((before === null) === (after === null)) continue;
    const wasSkipped = skippedLines(formerText, { [macro.name]: before });
    const isSkipped = skippedLines(text, { [macro.name]: after });
    const isIn = (spans: readonly Span[], line: number): boolean => covering(spans, line).length > 0;
    for (let line = 1; wasSkipped.length > 0 && line <= code.lines(path).length; line++) {
      const isOpened = !diff?.isChanged(line) && isIn(wasSkipped, diff?.across(line) ?? line) && !isIn(isSkipped, line);
      if (isOpened) opened.set(line, anchor);
    }
  }
  return opened;
}

/** The body of the macro that a file sees: `null` if there is none, and empty if there are several. */
function valueSeen(graph: Graph, path: string, name: string): string | null {
  const { snapshot } = graph;
  const [language, user] = [snapshot.languageOf(path), snapshot.file(path)?.symbols[0]];
  if (!language || !user) return null;
  const [macro, ...others] = snapshot
    .sources(language)
    .declaring(name)
    .flatMap(({ symbols }) => symbols)
    .filter((symbol) => symbol.kind === "macro" && symbol.name === name && graph.mayDenote(user, 0, symbol));
  if (!macro) return null;
  const line = conventionsOf(macro.path).withoutProse(snapshot.lines(macro.path)[macro.line - 1] ?? "");
  return others.length > 0 ? "" : line.slice(line.indexOf(name) + name.length).trim();
}
