// One tree as the analysis sees it: its source files by language, their facts, their stored graphs and their text.
import { createHash } from "node:crypto";
import { aliasesOf, linksBehind } from "../git/links.ts";
import type { Tree, TreeEntry } from "../git/types.ts";
import { type FlowGraph, NO_FLOW } from "../languages/flow/nodes.ts";
import { NO_PARTS, type Part, Parts } from "../languages/flow/parts.ts";
import { type Language, type ResolverSettings, settingsFor } from "../languages/language.ts";
import { NO_OUTLINE, type Outline } from "../languages/outline.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type { CodeSymbol, SourceFile, Sources } from "../languages/resolver.ts";
import { decodeSource, linesOf } from "../languages/text.ts";
import { compareText, remembered } from "../support/collections.ts";
import { isWithin } from "../support/folders.ts";
import { asBlob, type Blob, type BlobReader, blobIn, withPrelude } from "./blobs.ts";
import { throughIndex } from "./contents.ts";
import { MAX_SCANNED_BYTES } from "./extraction.ts";
import { GraphBuilder } from "./graphs/builder.ts";
import { GraphDelta } from "./graphs/delta.ts";
import { LanguageGraph } from "./graphs/language-graph.ts";
import { notesOf } from "./notes.ts";
import type { Outlines } from "./outlines.ts";
import { IndexedSources } from "./sources.ts";
import { idOf, type Store } from "./store.ts";

export interface SnapshotSettings extends ResolverSettings {
  /** Folders and files that are read as data, and not as code. */
  readonly exclude?: readonly string[];
}

export class Snapshot {
  readonly tree: Tree;
  readonly settings: SnapshotSettings;
  readonly #store: Store;
  readonly #reader: BlobReader;
  readonly #blobs = new Map<string, Blob>();
  readonly #sources = new Map<Language, IndexedSources>();
  readonly #graphs = new Map<Language, LanguageGraph>();
  /** Weak, or in a series of changes each head would keep all the bases before it. */
  readonly #deltas = new WeakMap<LanguageGraph, GraphDelta>();
  readonly #generated = new Set<Language | undefined>();
  readonly #unread = new Map<string, SourceFile>();
  readonly #outlines = new Map<string, Outline>();
  readonly #contents = new Map<string, Uint8Array>();
  readonly #lines = new Map<string, readonly string[]>();

  static async open(store: Store, tree: Tree, settings: SnapshotSettings = {}): Promise<Snapshot> {
    const snapshot = new Snapshot(store, tree, settings);
    await snapshot.#admit(
      [...tree.entries.values()].filter(({ path }) => !snapshot.excludes(path)),
      snapshot.#reader,
    );
    for (const language of LANGUAGES) await snapshot.#complete(language);
    return snapshot;
  }

  private constructor(store: Store, tree: Tree, settings: SnapshotSettings) {
    this.settings = settings;
    this.#store = store;
    this.tree = tree;
    this.#reader = throughIndex(store.index, tree);
  }

  /** Adds files that are not in the tree. Their language's `sources` must be asked for again afterwards. */
  async generate(files: ReadonlyMap<string, string>): Promise<void> {
    const entries = [...files]
      .filter(([path]) => !this.tree.entries.has(path))
      .map(([path, text]): TreeEntry => ({ path, kind: "file", oid: createHash("sha256").update(text).digest("hex") }));
    const read = (wanted: readonly TreeEntry[]): Buffer[] =>
      wanted.map(({ path }) => Buffer.from(files.get(path) ?? ""));
    await this.#admit(entries, { read, sizes: (wanted) => read(wanted).map(({ length }) => length) });
    for (const { path } of entries) this.#generated.add(this.languageOf(path));
  }

  /** The paths of all source files, generated ones included. */
  get sourcePaths(): string[] {
    return [...this.#blobs.keys()];
  }

  excludes(path: string): boolean {
    return this.settings.exclude?.some((folder) => isWithin(path, folder.replace(/^\.?\/|\/$/g, ""))) ?? false;
  }

  languageOf(path: string): Language | undefined {
    return this.#blobs.get(path)?.language;
  }

  sources<Detail>(language: Language<Detail>): Sources<Detail> {
    return this.#indexed(language) as Sources as Sources<Detail>;
  }

  symbolsNamed(language: Language | undefined, name: string): CodeSymbol[] {
    const files = language ? this.sources(language).declaring(name) : [];
    return files.flatMap(({ symbols }) => symbols.filter((symbol) => symbol.name === name));
  }

  /** Ask only once all files have been generated. */
  graphOf(language: Language): LanguageGraph {
    return remembered(this.#graphs, language, () => {
      const sources = this.#indexed(language);
      const surroundings = {
        links: linksBehind(this.tree, sources.aliases),
        settings: settingsFor(language, this.settings),
      };
      return new LanguageGraph(this.#store, new GraphBuilder(this.#store, language, sources, surroundings));
    });
  }

  /** Resolves in the pool what `graphOf` would resolve on this thread. `near` is a snapshot much like this one. */
  async resolveAhead(near?: Snapshot, languages: readonly Language[] = LANGUAGES): Promise<void> {
    // The workers begin with the largest language, while this thread does the others, which are often not worth sharing.
    const sizeOf = (language: Language): number => this.#indexed(language).paths.length;
    const [largest, ...others] = languages.toSorted((a, b) => sizeOf(b) - sizeOf(a));
    if (!largest) return;
    const { builder } = this.graphOf(largest);
    await builder.resolveAhead(near?.graphOf(largest).builder, () => this.resolveAhead(near, others));
  }

  /** The languages that any question about a change will need: those that it alters, and those that a model joins. */
  languagesAtStake(base: Snapshot): Language[] {
    const isAltered = (language: Language): boolean =>
      this.graphOf(language).builder.key() !== base.graphOf(language).builder.key();
    return LANGUAGES.filter((language) => this.#generated.has(language) || isAltered(language));
  }

  /** Something that follows from one language's files alone, and is shared by the snapshots that have the same. */
  derivedFrom<Value extends object>(language: Language, name: string, make: () => Value): Value {
    return this.#store.derived(`${name} ${this.#indexed(language).digest()}`, make);
  }

  deltaSince(base: Snapshot, language: Language): GraphDelta {
    const [before, after] = [base.graphOf(language), this.graphOf(language)];
    return remembered(this.#deltas, before, () => new GraphDelta(this.#store.index.graphs, language, before, after));
  }

  /** The facts of a source file. For an unread one they are a sketch. */
  file(path: string): SourceFile | undefined {
    const blob = this.#blobs.get(path);
    if (!blob) return undefined;
    return (
      this.sources(blob.language).file(path) ??
      remembered(this.#unread, path, () => this.#store.files.at(path, idOf(blob)).file)
    );
  }

  /** Why a source file could not be analysed, if that is known to be so. */
  whyUnread(path: string): string | undefined {
    return this.#blobs.get(path)?.row?.unread;
  }

  /** Takes the outlines of these files, ahead of `outline`. */
  async adoptOutlines(outlines: Outlines, paths: readonly string[]): Promise<void> {
    const blobs = paths.flatMap((path) => this.#blobs.get(path) ?? []);
    for (const [path, outline] of await outlines.of(blobs.map((blob) => blob.plain ?? blob)))
      this.#outlines.set(path, outline);
  }

  outline(path: string): Outline {
    return this.#outlines.get(path) ?? NO_OUTLINE;
  }

  /** Only a few of them are ever asked for their flow graphs, so those are read on demand. */
  parts(path: string): Parts {
    const file = this.#hasFlow(path) && this.file(path);
    return file ? new Parts(this.lines(path), file, this.languageOf(path)?.excerpts) : NO_PARTS;
  }

  flowGraph(path: string, parts: Parts, part: Part | undefined): FlowGraph {
    return this.#hasFlow(path) ? this.#store.flows.of(this.#blobs.get(path) as Blob, parts, part) : NO_FLOW;
  }

  #hasFlow(path: string): boolean {
    return this.languageOf(path)?.readFlow !== undefined && !this.whyUnread(path) && this.tree.entries.has(path);
  }

  /** The lines of any file in the tree; none if it is binary or too large to load. */
  lines(path: string): readonly string[] {
    return remembered(this.#lines, path, () => {
      this.preload([path]);
      return linesOf(decodeSource(this.#contents.get(path) ?? new Uint8Array()) ?? "");
    });
  }

  /** Fetches the text of these files in one batch, ahead of `lines`. */
  preload(paths: Iterable<string>): void {
    const wanted = [...new Set(paths)].filter((path) => !this.#contents.has(path));
    const files = wanted.flatMap((path) => this.tree.entries.get(path) ?? []).filter(({ kind }) => kind === "file");
    for (const path of wanted) this.#contents.set(path, new Uint8Array());
    // Only a blob that the index has read is known to be small.
    const unsized = files.filter(({ path }) => !this.#blobs.has(path) || this.whyUnread(path));
    const sizes = this.#reader.sizes(unsized);
    const huge = new Set(unsized.filter((_, i) => (sizes[i] ?? 0) > MAX_SCANNED_BYTES));
    const readable = files.filter((entry) => !huge.has(entry));
    const contents = this.#reader.read(readable);
    for (const [i, { path }] of readable.entries()) this.#contents.set(path, contents[i] ?? new Uint8Array());
  }

  #indexed(language: Language): IndexedSources {
    return remembered(this.#sources, language, () => {
      // A resolver never sees an unread file, whose sketch has no detail.
      const blobs = [...this.#blobs.values()].filter((blob) => blob.language === language && !blob.row?.unread);
      const paths = blobs.sort((a, b) => compareText(a.entry.path, b.entry.path)).map(({ entry }) => entry.path);
      const listing = { paths, blobs: Int32Array.from(blobs, idOf), aliases: aliasesOf(this.tree, paths) };
      return new IndexedSources(this.#store.index, this.#store.files, listing, this.settings);
    });
  }

  async #admit(entries: readonly TreeEntry[], reader: BlobReader): Promise<void> {
    await this.#add(entries.flatMap((entry) => asBlob(entry, reader) ?? []));
  }

  /** Adds the files that a language's own take in, and extracts again those that need text from others. */
  async #complete(language: Language): Promise<void> {
    if (!language.includedFiles && !language.preludes) return;
    const { entries } = this.tree;
    const own = [...this.#blobs.values()].filter((blob) => blob.language === language);
    const others = () =>
      [...entries.values()]
        .filter(({ path, kind }) => kind === "file" && !this.#blobs.has(path) && !this.excludes(path))
        .map(({ path }) => path);
    for (let added = own; added.length > 0; ) {
      const included = language.includedFiles?.(notesOf(this.#store.index, added), others) ?? [];
      added = [...included].map(([path, dialect]) =>
        blobIn(language, dialect, entries.get(path) as TreeEntry, this.#reader),
      );
      for (const blob of added) own.push(blob);
      await this.#add(added);
    }
    const preludes = own.length > 0 ? language.preludes?.(notesOf(this.#store.index, own)) : undefined;
    await this.#add(
      [...(preludes ?? [])].map(([path, prelude]) => withPrelude(this.#blobs.get(path) as Blob, prelude)),
    );
  }

  async #add(blobs: readonly Blob[]): Promise<void> {
    for (const blob of blobs) {
      this.#blobs.set(blob.entry.path, blob);
      this.#sources.delete(blob.language);
    }
    await this.#store.parse(blobs);
  }
}
