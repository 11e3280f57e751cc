// Gets blobs into the index and their facts out of it, parsing each at most once.
import { uniqueBy } from "../collections.ts";
import type { Facts } from "../languages/facts.ts";
import { type Grammars, loadGrammars } from "../languages/grammars.ts";
import { extractOutline, OUTLINE_VERSION, type Outline } from "../languages/outline.ts";
import { decodeSource } from "../languages/text.ts";
import { type Blob, type LoadedBlob, load, loadInBatches, READ_BYTES, sizesOf } from "./blobs.ts";
import { type Extraction, extract, MAX_SCANNED_BYTES, scan, tooLarge } from "./extraction.ts";
import { IndexFailure, type IndexFile } from "./index-file.ts";
import type { Pool } from "./pool.ts";

/** Less source than this is parsed sooner than a pool starts. */
const POOL_THRESHOLD_BYTES = 600_000;
/** One message to a worker, and one transaction. */
const BATCH_BYTES = 150_000;
/** Decoded facts are kept for other snapshots up to this much JSON. */
const CACHE_BYTES = 32_000_000;

export type ProgressListener = (progress: { readonly done: number; readonly total: number }) => void;

export class Store {
  readonly index: IndexFile;
  /** How many blobs this process has parsed into the index. */
  parsedCount = 0;
  readonly #pool: Pool;
  readonly #onProgress: ProgressListener | undefined;
  readonly #cache = new Map<number, { facts: Facts; bytes: number }>();
  #cachedBytes = 0;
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
      this.#store(
        batch,
        batch.map(({ content }) => scan(content)),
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
    const usePool = isMuch && this.#pool.size > 1;
    if (!usePool) this.#grammars ??= await loadGrammars();

    const batches = loadInBatches(sizes, BATCH_BYTES);
    let done = 0;
    const drain = async (): Promise<void> => {
      for (const batch of batches) {
        this.#store(batch, usePool ? await this.#extractInPool(batch) : this.#extractHere(batch));
        done += batch.length;
        this.#onProgress?.({ done, total: sizes.size });
      }
    };
    // Two batches in flight for each worker keep it busy while this thread writes.
    const lanes = Array.from({ length: usePool ? 2 * this.#pool.size : 1 }, drain);
    // After a failure the index is closed, so no lane may still be on its way to it.
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
    this.#refresh(blobs);
  }

  /** Parses on this thread, for a resolver that cannot wait. The blobs must have been scanned. */
  parseNow(blobs: readonly Blob[]): void {
    const batch = load(this.#unparsed(blobs));
    this.#store(batch, this.#extractHere(batch));
    this.#refresh(blobs);
  }

  factsOf(blob: Blob): Facts {
    if (!blob.row?.parsed) this.parseNow([blob]);
    const id = idOf(blob);
    const cached = this.#cache.get(id);
    if (cached) return cached.facts;
    const json = this.index.factsJson(id);
    const facts = parseStored<Facts>(json);
    if (this.#cachedBytes > CACHE_BYTES) this.#evictOlderHalf();
    this.#cache.set(id, { facts, bytes: json.length });
    this.#cachedBytes += json.length;
    return facts;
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
      const outline = extractOutline(decodeSource(content) ?? "", blob.language, this.#grammars(blob.language));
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
      this.index.store(new Map([[blob.key, tooLarge()]]));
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

  #store(batch: readonly LoadedBlob[], extractions: readonly Extraction[]): void {
    if (batch.length === 0) return;
    const rows = this.index.store(new Map(batch.map(({ blob }, i) => [blob.key, extractions[i] as Extraction])));
    for (const { blob } of batch) blob.row = rows.get(blob.key);
    this.parsedCount += extractions.filter(({ parsed }) => parsed).length;
  }

  #evictOlderHalf(): void {
    for (const [id, { bytes }] of this.#cache) {
      if (this.#cachedBytes <= CACHE_BYTES / 2) return;
      this.#cache.delete(id);
      this.#cachedBytes -= bytes;
    }
  }
}

function idOf(blob: Blob): number {
  if (!blob.row) throw new IndexFailure("it has lost some of its rows");
  return blob.row.id;
}

function parseStored<Value>(json: string): Value {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new IndexFailure("it holds damaged rows", { cause: error });
  }
}
