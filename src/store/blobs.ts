// Source files as the store handles them, and their content in batches of bounded size.

import { createHash } from "node:crypto";
import type { Tree, TreeEntry } from "../git/types.ts";
import type { Language } from "../languages/language.ts";
import { LANGUAGES } from "../languages/registry.ts";
import { groupBy } from "../support/collections.ts";
import type { BlobRow } from "./index-file.ts";

/** One read from git. It bounds memory. */
const READ_BYTES = 8_000_000;

/** A source file, and what the index has of it. */
export interface Blob {
  readonly entry: TreeEntry;
  readonly reader: BlobReader;
  readonly language: Language;
  readonly dialect: string;
  /** Object id, language, dialect and extractor version. */
  readonly key: string;
  row?: BlobRow;
  /** Text from other files that is extracted with it, and is part of its key. `plain` is the blob without. */
  readonly prelude?: string;
  readonly plain?: Blob;
}

export type BlobReader = Pick<Tree, "read" | "sizes">;

export interface LoadedBlob {
  readonly blob: Blob;
  readonly content: Uint8Array;
}

/** Undefined for what is in none of our languages. */
export function asBlob(entry: TreeEntry, reader: BlobReader): Blob | undefined {
  if (entry.kind !== "file") return undefined;
  for (const language of LANGUAGES) {
    const dialect = language.dialectOf(entry.path);
    if (dialect !== undefined) return blobIn(language, dialect, entry, reader);
  }
  return undefined;
}

export function blobIn(language: Language, dialect: string, entry: TreeEntry, reader: BlobReader): Blob {
  return { entry, reader, language, dialect, key: `${entry.oid} ${language.name}/${dialect} ${language.version}` };
}

export function withPrelude(plain: Blob, prelude: string): Blob {
  const key = `${plain.key} ${createHash("sha256").update(prelude).digest("base64")}`;
  return { ...plain, key, row: undefined, prelude, plain };
}

export function sizesOf(blobs: readonly Blob[]): Map<Blob, number> {
  return new Map(askReaders(blobs, (reader, entries) => reader.sizes(entries)));
}

function load(blobs: readonly Blob[]): LoadedBlob[] {
  return askReaders(blobs, (reader, entries) => reader.read(entries)).map(([blob, content]) => ({ blob, content }));
}

export function* loadInBatches(
  sizes: ReadonlyMap<Blob, number>,
  batchBytes: number,
): Generator<LoadedBlob[], undefined> {
  for (const chunk of chunks([...sizes.keys()], (blob) => sizes.get(blob) ?? 0, READ_BYTES)) {
    yield* chunks(load(chunk), ({ content }) => content.length, batchBytes);
  }
}

/** Asks each reader once, about all of its blobs. */
function askReaders<Answer>(
  blobs: readonly Blob[],
  ask: (reader: BlobReader, entries: TreeEntry[]) => Answer[],
): [Blob, Answer][] {
  return [...groupBy(blobs, ({ reader }) => reader)].flatMap(([reader, group]) => {
    const answers = ask(
      reader,
      group.map(({ entry }) => entry),
    );
    return group.map((blob, i): [Blob, Answer] => [blob, answers[i] as Answer]);
  });
}

function* chunks<Item>(items: readonly Item[], weigh: (item: Item) => number, capacity: number): Generator<Item[]> {
  let chunk: Item[] = [];
  let weight = 0;
  for (const item of items) {
    chunk.push(item);
    weight += weigh(item);
    if (weight < capacity) continue;
    yield chunk;
    [chunk, weight] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}

/** A blob as it goes to a worker. */
export interface BlobContent {
  readonly content: Uint8Array;
  readonly language: string;
  readonly dialect: string;
  readonly prelude?: string;
}

export function contentsOf(batch: readonly LoadedBlob[]): BlobContent[] {
  return batch.map(({ blob, content }) => ({
    // A view would carry the whole buffer that git filled over to the worker.
    content: new Uint8Array(content),
    language: blob.language.name,
    dialect: blob.dialect,
    prelude: blob.prelude,
  }));
}
