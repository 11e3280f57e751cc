// A change with both of its graphs, and its changed files side by side.
import type { Change, FileChange, Hunk, Tree } from "../git/types.ts";
import { Graph, type GraphOptions } from "../graph/graph.ts";
import { Product } from "../graph/product.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import type { Language } from "../languages/language.ts";
import type { Outline } from "../languages/outline.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { asBlob, type Blob } from "../store/blobs.ts";
import { throughIndex } from "../store/contents.ts";
import { Outlines } from "../store/outlines.ts";
import type { Store } from "../store/store.ts";
import { unique } from "../support/collections.ts";
import { Flows } from "../values/flows.ts";
import { LineDiff } from "./line-diff.ts";
import { pairSymbols } from "./pairing.ts";
import { withCheckingCalls } from "./values/checking-calls.ts";

export interface ChangedFile {
  /** Absent when the file is new. */
  readonly base?: FileSide;
  /** Absent when the file was deleted. */
  readonly head?: FileSide;
  /** Its content changed, but git gives no lines for it. */
  readonly isOpaque: boolean;
  /** For each symbol at head, what it was at the base. New symbols are absent. */
  readonly formerSelves: ReadonlyMap<CodeSymbol, CodeSymbol>;
}

export interface FileSide {
  readonly path: string;
  readonly diff: LineDiff;
  readonly outline: Outline;
  /** Those of its text, without any that a framework adds. */
  readonly symbols: readonly CodeSymbol[];
}

export class Comparison {
  readonly change: Change;
  readonly base: Graph;
  readonly head: Graph;
  readonly files: readonly ChangedFile[];
  /** That of the head. */
  readonly product: Product;
  readonly flows: { readonly base: Flows; readonly head: Flows };
  readonly #byHeadPath: ReadonlyMap<string | undefined, ChangedFile>;
  readonly #byBasePath: ReadonlyMap<string | undefined, ChangedFile>;

  /** Of the `wanted` languages, those at stake are resolved ahead. */
  static async open(store: Store, change: Change, options: GraphOptions, wanted = LANGUAGES): Promise<Comparison> {
    const pathsAt = (side: "base" | "head"): string[] => change.files.flatMap((file) => file[side]?.path ?? []);
    const blobsAt = (side: "base" | "head"): Blob[] => {
      const origin = throughIndex(store.index, change[side]);
      return change.files.flatMap((file) => (file[side] && asBlob(file[side], origin)) ?? []);
    };
    const outlines = await Outlines.begin(store, [...blobsAt("base"), ...blobsAt("head")]);
    // In a series of changes, each head is the next base.
    const { throughServices = false, models, deployments, exclude, includePaths, build } = options;
    const keyOf = ({ id, entries }: Tree): string =>
      JSON.stringify([id, entries.size, throughServices, models, deployments, exclude, includePaths, build]);
    const latest = store.takeKept<Graph>(keyOf(change.base));
    const base = latest ?? (await Graph.open(store, change.base, options));
    const head = await Graph.open(store, change.head, options);
    const languages = head.snapshot.languagesAtStake(base.snapshot).filter((language) => wanted.includes(language));
    await base.snapshot.resolveAhead(undefined, languages);
    await head.snapshot.resolveAhead(base.snapshot, languages);
    await head.snapshot.adoptOutlines(outlines, pathsAt("head"));
    await base.snapshot.adoptOutlines(outlines, pathsAt("base"));
    await store.flows.prepare();
    store.keep(keyOf(change.head), head);
    return new Comparison(change, base, head);
  }

  private constructor(change: Change, base: Graph, head: Graph) {
    this.change = change;
    this.base = base;
    this.head = head;
    this.product = new Product(head);
    const admits = (path: string): boolean => this.product.hasFile(path);
    this.flows = { base: new Flows(base, admits), head: new Flows(head, admits) };
    this.files = change.files.map((file) => sideBySide(file, this.flows));
    this.#byHeadPath = new Map(this.files.map((file) => [file.head?.path, file]));
    this.#byBasePath = new Map(this.files.map((file) => [file.base?.path, file]));
  }

  /** Those of the changed files. No other language's graph need be read for what only it can change. */
  changedLanguages(): readonly Language[] {
    const paths = this.files.flatMap(({ base, head }) => (head ?? base)?.path ?? []);
    return unique(
      paths.flatMap((path) => this.head.snapshot.languageOf(path) ?? this.base.snapshot.languageOf(path) ?? []),
    );
  }

  /** Undefined for a path at head that the change leaves alone. */
  fileAt(path: string): ChangedFile | undefined {
    return this.#byHeadPath.get(path);
  }

  /** The same for a path at the base. */
  fileFrom(path: string): ChangedFile | undefined {
    return this.#byBasePath.get(path);
  }

  /** The first `+` line of a span at head. */
  firstAdded(path: string, span: Span): number | undefined {
    return this.fileAt(path)?.head?.diff.firstChanged(span);
  }

  /** The first `+` line of a span at head, or else the line after a deletion within it. */
  firstTouched(path: string, span: Span): number | undefined {
    const file = this.fileAt(path);
    return file?.isOpaque ? span.startLine : file?.head?.diff.firstTouched(span);
  }

  /** Where a place at head was at the base. Undefined in a new file. */
  formerPlace({ path, line }: Place): Place | undefined {
    const file = this.fileAt(path);
    if (!file) return { path, line };
    return file.base && file.head && { path: file.base.path, line: file.head.diff.across(line) };
  }

  /** Where a place of the base is at head. Undefined in a deleted file. */
  placeAtHead({ path, line }: Place): Place | undefined {
    const file = this.fileFrom(path);
    if (!file) return { path, line };
    return file.base && file.head && { path: file.head.path, line: file.base.diff.across(line) };
  }

  /** What a symbol at head was at the base. Undefined for a new one. */
  formerSelf(symbol: CodeSymbol): CodeSymbol | undefined {
    const file = this.fileAt(symbol.path);
    const isOfText = this.head.snapshot.file(symbol.path)?.symbols[symbol.index] === symbol;
    if (isOfText && file) return file.formerSelves.get(symbol);
    const candidates = this.base.symbolsIn(file?.base?.path ?? symbol.path);
    // An untouched file has other symbols if a macro that it uses has changed.
    const twin = isOfText ? candidates[symbol.index] : undefined;
    if (twin?.qualifiedName === symbol.qualifiedName && twin.line === symbol.line) return twin;
    return candidates.find(({ qualifiedName, kind }) => qualifiedName === symbol.qualifiedName && kind === symbol.kind);
  }
}

/** Every line of a file that only one side has counts as changed, whether or not git shows it. */
const WHOLE_FILE: Hunk = { baseLine: 1, baseCount: 2 ** 31, headLine: 1, headCount: 2 ** 31 };

function sideBySide(file: FileChange, flows: Comparison["flows"]): ChangedFile {
  const isTwoSided = file.base !== undefined && file.head !== undefined;
  const hunks = isTwoSided || file.hunks.length > 0 ? file.hunks : [WHOLE_FILE];
  const sideOf = ({ snapshot }: Graph, path: string, diff: LineDiff): FileSide => {
    return { path, diff, outline: snapshot.outline(path), symbols: snapshot.file(path)?.symbols ?? [] };
  };
  const base = file.base && sideOf(flows.base.graph, file.base.path, LineDiff.ofBase(hunks));
  const head = file.head && sideOf(flows.head.graph, file.head.path, LineDiff.ofHead(hunks));
  if (!base || !head) return { base, head, isOpaque: false, formerSelves: new Map() };
  const outlines = withCheckingCalls({ base, head }, flows);
  return {
    base: { ...base, outline: outlines.base },
    head: { ...head, outline: outlines.head },
    isOpaque: file.opaque === true,
    formerSelves: pairSymbols(base.symbols, head.symbols, head.diff),
  };
}
