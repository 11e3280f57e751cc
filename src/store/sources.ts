import { compareText, groupBy, remembered } from "../collections.ts";
import type { SourceFile, Sources } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import type { Blob } from "./blobs.ts";
import type { Store } from "./store.ts";

/** One language's files in one snapshot, looked up through the index and parsed on demand. */
export class IndexedSources implements Sources {
  readonly paths: readonly string[];
  readonly #store: Store;
  readonly #byPath: ReadonlyMap<string, Blob>;
  readonly #byId: ReadonlyMap<number | undefined, readonly Blob[]>;
  readonly #isAllParsed: boolean;
  readonly #files = new Map<string, SourceFile>();
  readonly #declaring = new Map<string, readonly SourceFile[]>();
  readonly #mentioning = new Map<string, readonly Blob[]>();

  /** The blobs must have been scanned. */
  constructor(store: Store, blobs: readonly Blob[]) {
    // A resolver never sees an unread file, whose sketch has no detail.
    const readable = blobs.filter(({ row }) => !row?.unread).sort(byPath);
    this.#store = store;
    this.paths = readable.map(({ entry }) => entry.path);
    this.#byPath = new Map(readable.map((blob) => [blob.entry.path, blob]));
    this.#byId = groupBy(readable, ({ row }) => row?.id);
    this.#isAllParsed = readable.every(({ row }) => row?.parsed);
  }

  has(path: string): boolean {
    return this.#byPath.has(path);
  }

  file(path: string): SourceFile | undefined {
    const known = this.#files.get(path);
    const blob = this.#byPath.get(path);
    if (known || !blob) return known;
    const file = placeFacts(this.#store, blob);
    if (blob.row?.unread) return undefined;
    this.#files.set(path, file);
    return file;
  }

  declaring(name: string, ...words: string[]): readonly SourceFile[] {
    return remembered(this.#declaring, [name, ...words].join("\n"), () => {
      const needsWords = !this.#isAllParsed || words.length > 0;
      const candidates = needsWords ? this.#blobsMentioning([wordsOf(name)[0] ?? "", ...words]) : undefined;
      if (candidates?.length === 0) return [];
      if (candidates && !this.#isAllParsed) this.#store.parseNow(candidates);
      const allowed = candidates && new Set(candidates);
      return this.#blobsWith(this.#store.index.declaring(name))
        .filter((blob) => allowed?.has(blob) ?? true)
        .flatMap(({ entry }) => this.file(entry.path) ?? []);
    });
  }

  mentioning(...words: string[]): readonly string[] {
    return this.#blobsMentioning(words).map(({ entry }) => entry.path);
  }

  #blobsMentioning(texts: readonly string[]): readonly Blob[] {
    const joined = texts.join(" ");
    return remembered(this.#mentioning, joined, () => {
      const words = wordsOf(joined);
      return words.length === 0 ? [] : this.#blobsWith(this.#store.index.mentioning(words));
    });
  }

  #blobsWith(ids: readonly number[]): Blob[] {
    return ids.flatMap((id) => this.#byId.get(id) ?? []).sort(byPath);
  }
}

/** A blob's facts, with its symbols placed at the blob's path. */
export function placeFacts(store: Store, blob: Blob): SourceFile {
  const { path } = blob.entry;
  const facts = store.factsOf(blob);
  return { ...facts, path, symbols: facts.symbols.map((symbol, index) => ({ ...symbol, path, index })) };
}

function byPath(a: Blob, b: Blob): number {
  return compareText(a.entry.path, b.entry.path);
}
