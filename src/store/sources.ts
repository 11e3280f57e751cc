import { aliasesOf } from "../git/links.ts";
import type { Tree } from "../git/types.ts";
import type { CodeSymbol, SourceFile, Sources } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import { compareText, groupBy, remembered } from "../support/collections.ts";
import { type Blob, prefetch } from "./blobs.ts";
import type { Store } from "./store.ts";

/** Each read starts git. After this many, reading all that is unparsed is the cheaper bet. */
const MAX_SINGLE_READS = 3;

/** One language's files in one snapshot, looked up through the index and parsed on demand. */
export class IndexedSources implements Sources {
  readonly paths: readonly string[];
  readonly aliases: ReadonlyMap<string, string>;
  /** In path order. */
  readonly blobs: readonly Blob[];
  readonly #store: Store;
  readonly #byPath: ReadonlyMap<string, Blob>;
  readonly #positionsById: ReadonlyMap<number | undefined, readonly number[]>;
  readonly #files = new Map<string, SourceFile>();
  readonly #declaring = new Map<string, readonly SourceFile[]>();
  readonly #mentioning = new Map<string, readonly Blob[]>();
  readonly #wasAllParsed: boolean;
  #reads = 0;

  /** The blobs must have been scanned. */
  constructor(store: Store, blobs: readonly Blob[], tree: Tree) {
    // A resolver never sees an unread file, whose sketch has no detail.
    this.blobs = blobs.filter(({ row }) => !row?.unread).sort((a, b) => compareText(a.entry.path, b.entry.path));
    this.paths = this.blobs.map(({ entry }) => entry.path);
    this.aliases = aliasesOf(tree, this.paths);
    this.#store = store;
    this.#wasAllParsed = !this.blobs.some(isUnparsed);
    this.#byPath = new Map(this.blobs.map((blob) => [blob.entry.path, blob]));
    this.#positionsById = groupBy(this.blobs.keys(), (position) => this.blobs[position]?.row?.id);
  }

  has(path: string): boolean {
    return this.#byPath.has(path);
  }

  file(path: string): SourceFile | undefined {
    const known = this.#files.get(path);
    if (known) return known;
    const blob = this.#byPath.get(path);
    if (!blob) return undefined;
    this.#parse([blob]);
    if (blob.row?.unread) return undefined;
    const file = this.#store.fileOf(blob);
    this.#files.set(path, file);
    return file;
  }

  declaring(name: string, ...words: string[]): readonly SourceFile[] {
    return remembered(this.#declaring, `${name}\n${words}`, () => {
      if (this.#wasAllParsed && this.#store.index.declaring(name).length === 0) return [];
      // An unparsed blob is found by its words alone. Asking the same of all makes cold and warm answers equal.
      const candidates = this.#blobsMentioning(`${wordsOf(name)[0] ?? ""} ${words.join(" ")}`);
      if (candidates.length === 0) return [];
      this.#parse(this.#couldDeclare(name, candidates.filter(isUnparsed)));
      const declaring = new Set<number | undefined>(this.#store.index.declaring(name));
      return candidates.filter(({ row }) => declaring.has(row?.id)).flatMap(({ entry }) => this.file(entry.path) ?? []);
    });
  }

  mentioning(...words: string[]): readonly string[] {
    return this.#blobsMentioning(words.join(" ")).map(({ entry }) => entry.path);
  }

  summaries(): never[] {
    return [];
  }

  idOf({ path, index }: CodeSymbol): string {
    return `${index} ${path}`;
  }

  symbolOf(id: string): CodeSymbol | undefined {
    return this.file(id.slice(id.indexOf(" ") + 1))?.symbols[Number.parseInt(id, 10)];
  }

  #blobsMentioning(text: string): readonly Blob[] {
    return remembered(this.#mentioning, text.trim(), () => {
      const words = wordsOf(text);
      const positions: number[] = [];
      for (const id of words.length > 0 ? this.#store.index.holding("mentions", words) : []) {
        for (const position of this.#positionsById.get(id) ?? []) positions.push(position);
      }
      return positions.sort((a, b) => a - b).map((position) => this.blobs[position] as Blob);
    });
  }

  #couldDeclare(name: string, unparsed: readonly Blob[]): readonly Blob[] {
    if (!unparsed[0]?.language.skim?.covers(name)) return unparsed;
    const ids = new Set<number | undefined>(this.#store.index.holding("skims", wordsOf(name).slice(0, 1)));
    return unparsed.filter(({ row }) => ids.has(row?.id));
  }

  #parse(blobs: readonly Blob[]): void {
    if (!blobs.some(isUnparsed)) return;
    if (this.#reads++ === MAX_SINGLE_READS) prefetch(this.blobs.filter(isUnparsed));
    this.#store.parseNow(blobs);
  }
}

function isUnparsed({ row }: Blob): boolean {
  return !row?.parsed;
}
