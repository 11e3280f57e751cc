// Gets the outlines of changed files. Only those need one, so it is extracted apart from the facts.
import { loadGrammars } from "../languages/grammars.ts";
import type { Outline } from "../languages/outline.ts";
import { OUTLINE_VERSION } from "../languages/outline.ts";
import { uniqueBy } from "../support/collections.ts";
import { type Blob, contentsOf, type LoadedBlob, loadInBatches, sizesOf } from "./blobs.ts";
import { MAX_SOURCE_BYTES, outlineJsonOf } from "./extraction.ts";
import { parseStored } from "./index-failure.ts";
import { idOf, type Store } from "./store.ts";

/** Less source than this is outlined sooner than a worker starts. */
const WORKER_THRESHOLD_BYTES = 30_000;
/** One message to a worker. */
const BATCH_BYTES = 30_000;

/** Workers begin at once, so that they are at it while this thread resolves. */
export class Outlines {
  readonly #store: Store;
  readonly #json = new Map<string, string>();
  readonly #begun = new Set<string>();
  readonly #new = new Set<string>();
  #finish: () => Promise<void> = async () => undefined;

  /** The blobs need not have been parsed yet. */
  static async begin(store: Store, blobs: readonly Blob[]): Promise<Outlines> {
    const outlines = new Outlines(store);
    await outlines.#begin(uniqueBy(blobs, ({ key }) => key));
    return outlines;
  }

  private constructor(store: Store) {
    this.#store = store;
  }

  /** For parsed blobs. One that could not be read has none. */
  async of(blobs: readonly Blob[]): Promise<Map<string, Outline>> {
    await this.#finish();
    // Only a snapshot knows that a file of another kind is included as code.
    const late = blobs.filter(({ key }) => !this.#begun.has(key));
    if (late.length > 0) await this.#begin(late).then(() => this.#finish());
    const { index } = this.#store;
    const read = blobs.filter(({ row, key }) => !row?.unread && this.#json.has(key));
    const jsonOf = ({ key }: Blob): string => this.#json.get(key) as string;
    const unstored = read.filter(({ key }) => this.#new.delete(key));
    if (unstored.length > 0)
      index.storeOutlines(OUTLINE_VERSION, new Map(unstored.map((blob) => [idOf(blob), jsonOf(blob)])));
    return new Map(read.map((blob) => [blob.entry.path, parseStored(jsonOf(blob))]));
  }

  async #begin(blobs: readonly Blob[]): Promise<void> {
    const { index, pool } = this.#store;
    for (const { key } of blobs) this.#begun.add(key);
    const rows = index.find(blobs.map(({ key }) => key));
    const missing = blobs.filter(({ key }) => {
      const row = rows.get(key);
      const stored = row && index.outlineJson(row.id, OUTLINE_VERSION);
      if (stored) this.#json.set(key, stored);
      return !stored && !row?.unread;
    });
    const sizes = new Map([...sizesOf(missing)].filter(([, size]) => size <= MAX_SOURCE_BYTES));
    const batches = loadInBatches(sizes, BATCH_BYTES);
    this.#finish = await pool.begin<LoadedBlob[], string[]>({
      take: () => batches.next().value,
      here: outlineHere,
      jobOf: (batch) => ({ kind: "outline", blobs: contentsOf(batch) }),
      isMuch: [...sizes.values()].reduce((sum, size) => sum + size, 0) > WORKER_THRESHOLD_BYTES,
      onDone: (batch, made) => {
        for (const [i, { blob }] of batch.entries()) this.#json.set(blob.key, made[i] as string);
        for (const { blob } of batch) this.#new.add(blob.key);
      },
    });
  }
}

async function outlineHere(batch: readonly LoadedBlob[]): Promise<string[]> {
  const grammars = await loadGrammars();
  return batch.map(({ blob, content }) => outlineJsonOf(content, blob.language, blob.dialect, grammars));
}
