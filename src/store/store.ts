// Gets blobs into the index and their facts out of it, parsing each at most once.
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Grammars, loadGrammars } from "../languages/grammars.ts";
import type { Language } from "../languages/language.ts";
import { extractOutline, OUTLINE_VERSION, type Outline } from "../languages/outline.ts";
import type { CallGraph, SourceFile } from "../languages/resolver.ts";
import { decodeSource } from "../languages/text.ts";
import { uniqueBy } from "../support/collections.ts";
import { RememberingResolver } from "./answers.ts";
import { type Blob, type LoadedBlob, load, loadInBatches, READ_BYTES, sizesOf } from "./blobs.ts";
import { type Extraction, extract, MAX_SCANNED_BYTES, readableText, tooLarge } from "./extraction.ts";
import { lostRows, parseStored } from "./index-failure.ts";
import type { IndexFile, NewBlob } from "./index-file.ts";
import type { Pool } from "./pool.ts";
import type { IndexedSources } from "./sources.ts";
import { decodeFacts } from "./stored-facts.ts";

/** Less source than this is parsed sooner than a pool starts. */
const POOL_THRESHOLD_BYTES = 700_000;
/** One message to a worker. */
const BATCH_BYTES = 40_000;
/** Each transaction adds a segment to the word index, which then has to merge them. */
const BATCHES_PER_TRANSACTION = 16;
/** Decoded files are kept for other snapshots up to this many symbols. */
const MAX_KEPT_SYMBOLS = 60_000;

export type ProgressListener = (progress: { readonly done: number; readonly total: number }) => void;

export class Store {
  readonly index: IndexFile;
  /** How many blobs this process has parsed into the index. */
  parsedCount = 0;
  readonly #pool: Pool;
  readonly #onProgress: ProgressListener | undefined;
  readonly #files = new LRUCache<string, SourceFile>({ maxSize: MAX_KEPT_SYMBOLS });
  readonly #resolvers: RememberingResolver[] = [];
  #grammars: Grammars | undefined;

  constructor(index: IndexFile, pool: Pool, onProgress?: ProgressListener) {
    this.index = index;
    this.#pool = pool;
    this.#onProgress = onProgress;
  }

  /** Makes blobs searchable by their words, and gets ready to parse them on demand. */
  async scan(blobs: readonly Blob[]): Promise<void> {
    const unknown = this.#unparsed(blobs).filter(({ row }) => !row);
    for (const batch of loadInBatches(this.#withoutHuge(unknown), READ_BYTES)) {
      const texts = batch.map(({ blob, content }) => readableText(content, blob.language));
      this.#store(
        batch,
        texts.map((text) => (typeof text === "string" ? undefined : text)),
      );
    }
    if (unknown.length > 0) this.#refresh(blobs);
    if (blobs.some(({ row }) => !row?.parsed)) this.#grammars ??= await loadGrammars();
  }

  /** Parses blobs ahead of their use, in the pool if they are many. */
  async parse(blobs: readonly Blob[]): Promise<void> {
    const pending = this.#unparsed(blobs);
    if (pending.length === 0) return;
    const sizes = this.#withoutHuge(pending);
    const isMuch = [...sizes.values()].reduce((sum, size) => sum + size, 0) > POOL_THRESHOLD_BYTES;
    const batches = loadInBatches(sizes, BATCH_BYTES);
    const unstored: { batch: readonly LoadedBlob[]; extractions: readonly Extraction[] }[] = [];
    const flush = (): void => {
      const all = unstored.splice(0);
      this.#store(
        all.flatMap(({ batch }) => batch),
        all.flatMap(({ extractions }) => extractions),
      );
    };
    let done = 0;
    const drain = async (extractAll: (batch: readonly LoadedBlob[]) => Promise<Extraction[]>): Promise<void> => {
      for (const batch of batches) {
        const extractions = await extractAll(batch);
        if (unstored.push({ batch, extractions }) === BATCHES_PER_TRANSACTION) flush();
        done += batch.length;
        this.#onProgress?.({ done, total: sizes.size });
      }
    };
    const inPool = Array.from({ length: isMuch ? this.#pool.capacity : 0 }, () =>
      drain((batch) => this.#extractInPool(batch)),
    );
    const here = drain(async (batch) => {
      this.#grammars ??= await loadGrammars();
      // The pool's answers are heard only between batches.
      await setImmediate();
      return this.#extractHere(batch);
    });
    const lanes = [...inPool, here];
    // After a failure the index is closed, so no lane may still be on its way to it.
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
    flush();
    this.#refresh(blobs);
  }

  /** Parses on this thread, for a resolver that cannot wait. The blobs must have been scanned. */
  parseNow(blobs: readonly Blob[]): void {
    const batch = load(this.#unparsed(blobs));
    this.#store(batch, this.#extractHere(batch));
    this.#refresh(blobs);
  }

  /** A parsed blob's facts at its path. Snapshots that have the same file mostly get the same object. */
  fileOf(blob: Blob): SourceFile {
    const [id, { path }] = [idOf(blob), blob.entry];
    const known = this.#files.get(`${id} ${path}`);
    if (known) return known;
    const file = decodeFacts(path, this.index.facts(id, "symbols"), detailFetcher(this.index, id));
    this.#files.set(`${id} ${path}`, file, { size: file.symbols.length });
    return file;
  }

  /** A language's resolver, with a memory that lasts from run to run. */
  resolverOf(language: Language, sources: IndexedSources): CallGraph {
    const resolver = new RememberingResolver(language, sources, this.index);
    this.#resolvers.push(resolver);
    return resolver;
  }

  /** Writes what the resolvers have worked out, and lets go of them. */
  saveAnswers(): void {
    for (const resolver of this.#resolvers.splice(0)) resolver.save();
  }

  dropAnswers(): void {
    this.#resolvers.length = 0;
  }

  /** Only changed files need an outline, so it is extracted apart from the facts. */
  async outlinesOf(blobs: readonly Blob[]): Promise<Map<Blob, Outline>> {
    const outlines = new Map<Blob, Outline>();
    const missing: Blob[] = [];
    for (const blob of blobs.filter(({ row }) => !row?.unread)) {
      const stored = this.index.outlineJson(idOf(blob), OUTLINE_VERSION);
      if (stored) outlines.set(blob, parseStored(stored));
      else missing.push(blob);
    }
    for (const { blob, content } of load(missing)) {
      this.#grammars ??= await loadGrammars();
      const outline = extractOutline(
        decodeSource(content) ?? "",
        blob.language,
        this.#grammars(blob.language, blob.dialect),
      );
      this.index.storeOutline(idOf(blob), OUTLINE_VERSION, JSON.stringify(outline));
      outlines.set(blob, outline);
    }
    return outlines;
  }

  /** One blob for each key that no process has parsed yet. */
  #unparsed(blobs: readonly Blob[]): Blob[] {
    this.#refresh(blobs);
    return uniqueBy(
      blobs.filter(({ row }) => !row?.parsed),
      ({ key }) => key,
    );
  }

  #refresh(blobs: readonly Blob[]): void {
    const open = blobs.filter(({ row }) => !row?.parsed);
    if (open.length === 0) return;
    const rows = this.index.find(open.map(({ key }) => key));
    for (const blob of open) blob.row = rows.get(blob.key);
  }

  /** The sizes of the blobs that can be loaded. The others are stored as unread. */
  #withoutHuge(blobs: readonly Blob[]): Map<Blob, number> {
    const sizes = sizesOf(blobs);
    for (const [blob, size] of sizes) {
      if (size <= MAX_SCANNED_BYTES) continue;
      this.index.store(new Map([[blob.key, { words: () => ({}), parsed: tooLarge(blob.language) }]]));
      sizes.delete(blob);
    }
    return sizes;
  }

  #extractHere(batch: readonly LoadedBlob[]): Extraction[] {
    return batch.map(({ blob, content }) => {
      if (!this.#grammars) throw new Error(`${blob.entry.path} was needed before it was scanned`);
      return extract(content, blob.language, blob.dialect, this.#grammars);
    });
  }

  #extractInPool(batch: readonly LoadedBlob[]): Promise<Extraction[]> {
    // A view would carry the whole buffer that git filled over to the worker.
    const jobs = batch.map(({ blob, content }) => ({
      content: new Uint8Array(content),
      language: blob.language.name,
      dialect: blob.dialect,
    }));
    return this.#pool.extract(jobs);
  }

  #store(batch: readonly LoadedBlob[], extractions: readonly (Extraction | undefined)[]): void {
    if (batch.length === 0) return;
    const entries = batch.map(({ blob, content }, i): [string, NewBlob] => {
      const parsed = extractions[i];
      const words: NewBlob["words"] = () => {
        const mentions = decodeSource(content) ?? "";
        return { mentions, skims: parsed ? undefined : blob.language.skim?.of(mentions) };
      };
      return [blob.key, { words, parsed }];
    });
    const rows = this.index.store(new Map(entries));
    for (const { blob } of batch) blob.row = rows.get(blob.key);
    this.parsedCount += extractions.filter(Boolean).length;
  }
}

/** Made apart from any blob, so that a kept file does not keep its whole snapshot alive. */
function detailFetcher(index: IndexFile, id: number): () => string {
  return () => index.facts(id, "detail");
}

function idOf(blob: Blob): number {
  return blob.row?.id ?? lostRows();
}
