// One language's files in one snapshot, looked up through the index.
import { createHash } from "node:crypto";
import type { ResolverSettings } from "../languages/language.ts";
import { Lookups } from "../languages/lookups.ts";
import type { CodeSymbol, SourceFile, Sources } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import { groupBy, lazy, remembered } from "../support/collections.ts";
import { type Files, type PlacedFile, pathOfId } from "./files.ts";
import type { Summaries } from "./graphs/shard.ts";
import { lostRows, parseStored } from "./index-failure.ts";
import type { IndexFile } from "./index-file.ts";

/** All that another thread, or a later run, needs in order to see the same sources. */
export interface Listing {
  /** In order. */
  readonly paths: readonly string[];
  /** The id in the index of each path's blob. */
  readonly blobs: Int32Array;
  readonly aliases: ReadonlyMap<string, string>;
}

export function summariesLookup(key: string): string {
  return `\0${key}`;
}

export class IndexedSources implements Sources, Listing {
  readonly paths: readonly string[];
  readonly blobs: Int32Array;
  readonly aliases: ReadonlyMap<string, string>;
  readonly includePaths: Sources["includePaths"];
  /** Of the one resolver that works on these sources. */
  readonly lookups = new Lookups();
  readonly #index: IndexFile;
  readonly #files: Files;
  readonly #positions = new Map<string, number>();
  readonly #positionsByBlob = lazy(() => groupBy(this.blobs.keys(), (position) => this.blobs[position]));
  readonly #placed = new Map<string, PlacedFile>();
  readonly #symbols = new Map<string, CodeSymbol | undefined>();
  readonly #declaring = new Map<string, readonly SourceFile[]>();
  readonly #mentioning = new Map<string, readonly string[]>();
  readonly #summaries = new Map<string, ReturnType<Sources["summaries"]>>();
  #positionsByShard: () => ReadonlyMap<number, number> = () => {
    throw new Error("summaries were asked for before they were complete");
  };

  constructor(index: IndexFile, files: Files, { paths, blobs, aliases }: Listing, settings?: ResolverSettings) {
    this.includePaths = settings?.includePaths;
    this.paths = paths;
    this.blobs = blobs;
    this.aliases = aliases;
    this.#index = index;
    this.#files = files;
    for (let position = 0; position < paths.length; position++)
      this.#positions.set(paths[position] as string, position);
  }

  readonly digest = lazy(() => createHash("sha256").update(this.paths.join("\0")).update(this.blobs).digest("base64"));

  has(path: string): boolean {
    return this.#positions.has(path);
  }

  positionOf(path: string): number | undefined {
    return this.#positions.get(path);
  }

  blobAt(path: string): number | undefined {
    return this.blobs[this.#positions.get(path) ?? -1];
  }

  file(path: string): SourceFile | undefined {
    return this.#placedAt(path)?.file;
  }

  /** Whether a symbol is one of its file's text. */
  holds(symbol: CodeSymbol): boolean {
    return this.file(symbol.path)?.symbols[symbol.index] === symbol;
  }

  declaring(name: string, ...words: string[]): readonly SourceFile[] {
    return remembered(this.#declaring, `${name}\n${words}`, () => {
      const paths = this.pathsDeclaring(name);
      const isNarrowed = paths.length > 0 && words.some((word) => wordsOf(word).length > 0);
      const mentioning = isNarrowed && new Set(this.mentioning(...words));
      return paths.flatMap((path) => (!mentioning || mentioning.has(path) ? (this.file(path) ?? []) : []));
    });
  }

  pathsDeclaring(name: string): readonly string[] {
    return this.#pathsOf(this.#index.declaring(name));
  }

  mentioning(...texts: string[]): readonly string[] {
    return remembered(this.#mentioning, texts.join(" ").trim(), () => {
      const words = wordsOf(texts.join(" "));
      return words.length > 0 && this.paths.length > 0 ? this.#pathsOf(this.#index.mentioning(words)) : [];
    });
  }

  summaries(key: string): ReturnType<Sources["summaries"]> {
    this.lookups.note(summariesLookup(key));
    return remembered(this.#summaries, key, () =>
      this.storedSummaries(key).map(([id, value]) => ({ symbol: this.symbolOf(id) ?? lostRows(), value })),
    );
  }

  storedSummaries(key: string): Summaries[string] {
    const positions = this.#positionsByShard();
    return this.#index.graphs
      .summaries(key)
      .filter(([shard]) => positions.has(shard))
      .sort((a, b) => (positions.get(a[0]) as number) - (positions.get(b[0]) as number))
      .flatMap(([, json]) => parseStored<Summaries[string]>(json));
  }

  /** `shards` has one for each path, with its summaries final. */
  showSummariesOf(shards: Int32Array): void {
    this.#positionsByShard = lazy(() => new Map(Array.from(shards, (shard, position) => [shard, position])));
  }

  /** Undefined for a shard of another graph. */
  pathOfShard(shard: number): string | undefined {
    const position = this.#positionsByShard().get(shard);
    return position === undefined ? undefined : this.paths[position];
  }

  idOf({ path, index }: CodeSymbol): string {
    return this.#placedAt(path)?.ids()[index] ?? lostRows();
  }

  symbolOf(id: string): CodeSymbol | undefined {
    return remembered(this.#symbols, id, () => this.#placedAt(pathOfId(id))?.symbolsById().get(id));
  }

  #placedAt(path: string): PlacedFile | undefined {
    const known = this.#placed.get(path);
    if (known) return known;
    const blob = this.blobAt(path);
    if (blob === undefined) return undefined;
    const placed = this.#files.at(path, blob);
    this.#placed.set(path, placed);
    return placed;
  }

  #pathsOf(blobs: readonly number[]): string[] {
    const positions = blobs.flatMap((blob) => this.#positionsByBlob().get(blob) ?? []);
    return positions.sort((a, b) => a - b).map((position) => this.paths[position] as string);
  }
}
