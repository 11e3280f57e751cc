// Gets blobs into the index and their facts out of it, parsing each at most once.
import { LRUCache } from "lru-cache";
import { loadGrammars } from "../languages/grammars.ts";
import { uniqueBy } from "../support/collections.ts";
import { type Blob, contentsOf, type LoadedBlob, loadInBatches, sizesOf } from "./blobs.ts";
import { today } from "./connection.ts";
import { extractBlob, MAX_SCANNED_BYTES, tooLarge } from "./extraction.ts";
import { Files } from "./files.ts";
import { FlowGraphs } from "./flow-graphs.ts";
import { Records } from "./graphs/records.ts";
import { lostRows } from "./index-failure.ts";
import type { IndexFile, NewBlob } from "./index-file.ts";
import type { Pool } from "./pool.ts";
import { type ProgressListener, ProgressMeter } from "./progress.ts";

/** Less source than this is parsed sooner than a pool starts. */
const POOL_THRESHOLD_BYTES = 700_000;
/** One message to a worker. */
const BATCH_BYTES = 40_000;
/** Each transaction adds a segment to the word index, which then has to merge them. */
const BATCHES_PER_TRANSACTION = 16;
/** Decoded shards are kept for other snapshots up to this size. */
const MAX_KEPT_SHARD_BYTES = 4_000_000;

export class Store {
  readonly index: IndexFile;
  readonly pool: Pool;
  readonly files: Files;
  readonly flows: FlowGraphs;
  readonly progress: ProgressMeter;
  /** How many blobs this process has parsed, and how many files it has resolved in whole or in part. */
  parsedCount = 0;
  resolvedCount = 0;
  #kept: { readonly key: string; readonly value: object; readonly era: string } | undefined;
  readonly #derived = new LRUCache<string, object>({ max: 2 });
  readonly #shards = new LRUCache<number, Records>({ maxSize: MAX_KEPT_SHARD_BYTES });

  constructor(index: IndexFile, pool: Pool, onProgress?: ProgressListener) {
    this.index = index;
    this.pool = pool;
    this.files = new Files(index);
    this.flows = new FlowGraphs(index);
    this.progress = new ProgressMeter(onProgress);
  }

  /** Gives each blob its row, parsing those that are new: in the pool, if they are many. */
  async parse(blobs: readonly Blob[]): Promise<void> {
    const pending = uniqueBy(this.#withoutRows(blobs), ({ key }) => key);
    if (pending.length === 0) return;
    const sizes = this.#withoutHuge(pending);
    const batches = loadInBatches(sizes, BATCH_BYTES);
    const unstored: [string, NewBlob][][] = [];
    const flush = (): void => this.index.store(new Map(unstored.splice(0).flat()));
    const report = this.progress.begin("parsing", sizes.size);
    await this.pool.share<LoadedBlob[], NewBlob[]>({
      take: () => batches.next().value,
      here: parseHere,
      jobOf: (batch) => ({ kind: "parse", blobs: contentsOf(batch) }),
      isMuch: [...sizes.values()].reduce((sum, size) => sum + size, 0) > POOL_THRESHOLD_BYTES,
      onDone: (batch, made) => {
        const entries = batch.map(({ blob, content }, i): [string, NewBlob] => [
          blob.key,
          { ...(made[i] as NewBlob), content },
        ]);
        if (unstored.push(entries) === BATCHES_PER_TRANSACTION) flush();
        this.parsedCount += batch.length;
        report(batch.length);
      },
    });
    flush();
    if (this.#withoutRows(blobs).length > 0) lostRows();
  }

  /** What a job derived from files alone, for the next job that has the same. Only the latest few are kept. */
  derived<Value extends object>(key: string, make: () => Value): Value {
    const value = (this.#derived.get(key) as Value | undefined) ?? make();
    this.#derived.set(key, value);
    return value;
  }

  /** Holds one thing, which may be large, for the next job. */
  keep(key: string, value: object): void {
    this.#kept = { key, value, era: this.#era() };
  }

  takeKept<Value>(key: string): Value | undefined {
    const kept = this.#kept;
    this.#kept = undefined;
    return kept?.key === key && kept.era === this.#era() ? (kept.value as Value) : undefined;
  }

  /** Only for the shards of complete graphs, which never change. */
  shard(id: number): Records {
    const known = this.#shards.get(id);
    if (known) return known;
    const bytes = this.index.graphs.records(id);
    const shard = new Records(bytes);
    this.#shards.set(id, shard, { size: bytes.length });
    return shard;
  }

  /** Within one, no row of a graph that was used goes: pruning is recorded, and expiry takes days. */
  #era(): string {
    return `${today()} ${this.index.prunings()}`;
  }

  /** Looks for the rows of the blobs that have none yet, and gives those that still have none. */
  #withoutRows(blobs: readonly Blob[]): Blob[] {
    const open = blobs.filter(({ row }) => !row);
    if (open.length === 0) return open;
    const rows = this.index.find(open.map(({ key }) => key));
    for (const blob of open) blob.row = rows.get(blob.key);
    return open.filter(({ row }) => !row);
  }

  /** The sizes of the blobs that can be loaded. The others are stored as unread. */
  #withoutHuge(blobs: readonly Blob[]): Map<Blob, number> {
    const sizes = sizesOf(blobs);
    for (const [blob, size] of sizes) {
      if (size <= MAX_SCANNED_BYTES) continue;
      this.index.store(new Map([[blob.key, { ...tooLarge(blob.language), words: "" }]]));
      sizes.delete(blob);
    }
    return sizes;
  }
}

export function idOf(blob: Blob): number {
  return blob.row?.id ?? lostRows();
}

async function parseHere(batch: readonly LoadedBlob[]): Promise<NewBlob[]> {
  const grammars = await loadGrammars();
  return batch.map(({ blob, content }) => extractBlob(content, blob.language, blob.dialect, grammars, blob.prelude));
}
