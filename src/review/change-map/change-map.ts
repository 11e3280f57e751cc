// What each hunk of a change is, what leads to it and what it opens: the reviewer's worksheet.

import type { Analysis } from "../../change/analysis.ts";
import type { ChangedFile, Comparison, FileSide } from "../../change/comparison.ts";
import { type Answer, answer } from "../../contract/limits.ts";
import { pathOf } from "../../git/paths.ts";
import type { FileChange, Hunk } from "../../git/types.ts";
import { enclosingSymbols, isAnonymous } from "../../graph/enclosing.ts";
import type { Graph } from "../../graph/graph.ts";
import { type NamedSymbol, namedSymbol, type Step } from "../../graph/steps.ts";
import type { Span } from "../../languages/facts.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { ownFiles } from "../boundary.ts";
import { type DeletedGuard, deletedGuardsLookup } from "./deleted-guards.ts";
import { type HunkKind, kindLookup } from "./kinds.ts";
import { namedFilesLookup } from "./named-files.ts";
import { Neighbourhood, type NewlyReached, type Sample, type Testing } from "./neighbourhood.ts";
import { type HunkSides, sidesOf } from "./sides.ts";

export interface ChangeMap extends Answer {
  readonly files: readonly MappedFile[];
}

export interface MappedFile {
  readonly path: string;
  /** A file with no changed line, such as a binary or a renamed one, has one hunk whose numbers are all 0. */
  readonly hunks: readonly MappedHunk[];
}

/** `callers` and what concerns tests are present for a change of behaviour only. */
export interface MappedHunk extends Hunk, Partial<Testing> {
  readonly kind: HunkKind;
  /** Those at head that hold its lines. */
  readonly symbols: readonly NamedSymbol[];
  /** Those at the merge base that went with its lines. */
  readonly removedSymbols: readonly NamedSymbol[];
  readonly deletedGuards: readonly DeletedGuard[];
  /** Old code to which the hunk opens a path: first the code that it widens, the gravest effect first. */
  readonly newlyReaches?: Sample<NewlyReached>;
  readonly callers?: Sample<Step>;
  /** The templates, queries and data files that it or its functions name. */
  readonly namedFiles?: readonly string[];
}

export function mapChange(analysis: Analysis): ChangeMap {
  const neighbourhood = new Neighbourhood(analysis);
  const files = mapFiles(analysis.comparison, neighbourhood);
  return { ...answer(neighbourhood.limits()), files };
}

/** Without a neighbourhood it is quick, and says only what the changed files themselves show. */
export function mapFiles(comparison: Comparison, neighbourhood?: Neighbourhood): MappedFile[] {
  const context = {
    comparison,
    neighbourhood,
    kindOf: kindLookup(comparison),
    filesNamedIn: namedFilesLookup(comparison.head.snapshot),
  };
  const own = new Set(ownFiles(comparison.change));
  return comparison.change.files.flatMap((change, index): MappedFile | never[] => {
    const file = comparison.files[index];
    return file && own.has(change) ? { path: pathOf(change), hunks: mapHunks(context, change, file) } : [];
  });
}

interface Context {
  readonly comparison: Comparison;
  readonly neighbourhood: Neighbourhood | undefined;
  readonly kindOf: (change: FileChange, sides: HunkSides) => HunkKind;
  readonly filesNamedIn: (path: string, spans: readonly Span[]) => string[];
}

const NO_LINES: Hunk = { baseLine: 0, baseCount: 0, headLine: 0, headCount: 0 };

function mapHunks(context: Context, change: FileChange, file: ChangedFile): MappedHunk[] {
  const { comparison, neighbourhood, kindOf, filesNamedIn } = context;
  const { base, head } = comparison;
  const successors = new Map([...file.formerSelves].map(([symbol, former]) => [former, symbol]));
  const deletedGuards = deletedGuardsLookup(file);
  const hunks = change.hunks.length > 0 ? change.hunks : [NO_LINES];
  return hunks.map((hunk, i) => {
    const sides = sidesOf(comparison, file, hunk);
    const kind = kindOf(change, sides);
    const before = symbolsOn(file.base, sides.base.span);
    // Where lines were only deleted, the place at head is between two lines, and may be between two symbols.
    const shortened = before.flatMap((former) => successors.get(former) ?? []);
    const symbols = hunk.headCount > 0 ? symbolsOn(file.head, sides.head.span) : shortened;
    const removed = before.filter((symbol) => !successors.has(symbol));
    const code = [sides.head.span, ...symbols.filter((symbol) => symbol.kind === "function")];
    const namedFiles = neighbourhood && kind === "behaviour" && file.head ? filesNamedIn(file.head.path, code) : [];
    return {
      ...hunk,
      kind,
      symbols: named(head, symbols),
      removedSymbols: named(base, removed),
      deletedGuards: kind === "behaviour" ? deletedGuards(sides) : [],
      newlyReaches: neighbourhood?.newlyReachedFrom(file.head, linesFrom(hunks, i)),
      ...(kind === "behaviour" && { callers: neighbourhood?.callersOf(symbols), ...neighbourhood?.testingOf(symbols) }),
      ...(namedFiles.length > 0 && { namedFiles }),
    };
  });
}

/** The lines at head from a hunk up to the next. A start can be anchored below its hunk, on the line after a deletion. */
function linesFrom(hunks: readonly Hunk[], i: number): Span {
  const startLine = i === 0 ? 0 : (hunks[i]?.headLine ?? 0);
  return { startLine, endLine: (hunks[i + 1]?.headLine ?? Number.POSITIVE_INFINITY) - 1 };
}

function symbolsOn(side: FileSide | undefined, span: Span): CodeSymbol[] {
  if (!side || span.endLine < span.startLine) return [];
  // The first line may be a blank one between two symbols, and the hunk may still end inside the second.
  const lastLine = { startLine: span.endLine, endLine: span.endLine };
  const symbols = [span, lastLine].flatMap((lines) => enclosingSymbols(side.symbols, lines));
  return [...new Set(symbols)].filter(({ kind }) => kind !== "file").sort((a, b) => a.index - b.index);
}

function named(graph: Graph, symbols: readonly CodeSymbol[]): NamedSymbol[] {
  return symbols.filter((symbol) => !isAnonymous(symbol)).map((symbol) => namedSymbol(graph, symbol));
}
