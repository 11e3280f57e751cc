// One tree as the analysis sees it: its source files by language, their facts and their text.
import { createHash } from "node:crypto";
import type { Tree, TreeEntry } from "../git/types.ts";
import type { Language } from "../languages/language.ts";
import { NO_OUTLINE, type Outline } from "../languages/outline.ts";
import type { CallGraph, SourceFile, Sources } from "../languages/resolver.ts";
import { decodeSource, linesOf } from "../languages/text.ts";
import { remembered } from "../support/collections.ts";
import { asBlob, type Blob, type Origin } from "./blobs.ts";
import { MAX_SCANNED_BYTES } from "./extraction.ts";
import { IndexedSources } from "./sources.ts";
import type { Store } from "./store.ts";

/** Which files to parse at once. The others are parsed when a question needs them. */
export type Eagerness = "all" | readonly string[];

export class Snapshot {
  readonly tree: Tree;
  readonly #store: Store;
  readonly #blobs = new Map<string, Blob>();
  readonly #sources = new Map<Language, IndexedSources>();
  readonly #resolvers = new Map<Language, CallGraph>();
  readonly #unread = new Map<string, SourceFile>();
  readonly #outlines = new Map<string, Outline>();
  readonly #contents = new Map<string, Uint8Array>();
  readonly #lines = new Map<string, readonly string[]>();

  static async open(store: Store, tree: Tree, parse: Eagerness = []): Promise<Snapshot> {
    const snapshot = new Snapshot(store, tree);
    await snapshot.#admit([...tree.entries.values()], tree, parse);
    return snapshot;
  }

  private constructor(store: Store, tree: Tree) {
    this.#store = store;
    this.tree = tree;
  }

  /** Adds files that are not in the tree. Their language's `sources` must be asked for again afterwards. */
  async generate(files: ReadonlyMap<string, string>, parse: Eagerness): Promise<void> {
    const entries = [...files]
      .filter(([path]) => !this.tree.entries.has(path))
      .map(([path, text]): TreeEntry => ({ path, kind: "file", oid: createHash("sha256").update(text).digest("hex") }));
    const read = (wanted: readonly TreeEntry[]): Buffer[] =>
      wanted.map(({ path }) => Buffer.from(files.get(path) ?? ""));
    await this.#admit(entries, { read, sizes: (wanted) => read(wanted).map(({ length }) => length) }, parse);
  }

  /** The paths of all source files, generated ones included. */
  get sourcePaths(): string[] {
    return [...this.#blobs.keys()];
  }

  languageOf(path: string): Language | undefined {
    return this.#blobs.get(path)?.language;
  }

  sources<Detail>(language: Language<Detail>): Sources<Detail> {
    return this.#indexed(language) as Sources as Sources<Detail>;
  }

  /** Ask only once all files have been generated. */
  resolver(language: Language): CallGraph {
    return remembered(this.#resolvers, language, () => this.#store.resolverOf(language, this.#indexed(language)));
  }

  /** The facts of a source file. For an unread one they are a sketch. */
  file(path: string): SourceFile | undefined {
    const blob = this.#blobs.get(path);
    if (!blob) return undefined;
    return this.sources(blob.language).file(path) ?? remembered(this.#unread, path, () => this.#store.fileOf(blob));
  }

  /** Why a source file could not be analysed, if that is known to be so. */
  whyUnread(path: string): string | undefined {
    return this.#blobs.get(path)?.row?.unread;
  }

  /** Parses these files ahead of their use, which is quicker than one by one. */
  async parse(paths: Iterable<string>): Promise<void> {
    await this.#store.parse([...paths].flatMap((path) => this.#blobs.get(path) ?? []));
  }

  /** Fetches or extracts the outlines of these files, ahead of `outline`. */
  async prepareOutlines(paths: readonly string[]): Promise<void> {
    const blobs = paths.flatMap((path) => this.#blobs.get(path) ?? []);
    for (const [{ entry }, outline] of await this.#store.outlinesOf(blobs)) this.#outlines.set(entry.path, outline);
  }

  outline(path: string): Outline {
    return this.#outlines.get(path) ?? NO_OUTLINE;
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
    const sizes = unsized.length > 0 ? this.tree.sizes(unsized) : [];
    const huge = new Set(unsized.filter((_, i) => (sizes[i] ?? 0) > MAX_SCANNED_BYTES));
    const readable = files.filter((entry) => !huge.has(entry));
    const contents = readable.length > 0 ? this.tree.read(readable) : [];
    for (const [i, { path }] of readable.entries()) this.#contents.set(path, contents[i] ?? new Uint8Array());
  }

  #indexed(language: Language): IndexedSources {
    const blobs = (): Blob[] => [...this.#blobs.values()].filter((blob) => blob.language === language);
    return remembered(this.#sources, language, () => new IndexedSources(this.#store, blobs(), this.tree));
  }

  async #admit(entries: readonly TreeEntry[], origin: Origin, parse: Eagerness): Promise<void> {
    const blobs = entries.flatMap((entry) => asBlob(entry, origin) ?? []);
    for (const blob of blobs) {
      this.#blobs.set(blob.entry.path, blob);
      this.#sources.delete(blob.language);
    }
    await (parse === "all" ? this.#store.parse(blobs) : this.parse(parse));
    await this.#store.scan(blobs);
  }
}
