// Blobs' facts, decoded and placed at a path. Snapshots that have the same file mostly get the same object.
import { LRUCache } from "lru-cache";
import type { CodeSymbol, SourceFile } from "../languages/resolver.ts";
import { lazy } from "../support/collections.ts";
import { hash32 } from "../support/hash.ts";
import type { IndexFile } from "./index-file.ts";
import { decodeFacts } from "./stored-facts.ts";

/** Decoded files are kept for other snapshots up to this many symbols. */
const MAX_KEPT_SYMBOLS = 20_000;

export class PlacedFile {
  readonly file: SourceFile;
  /** By the symbol's index. See `Sources.idOf`. */
  readonly ids = lazy(() => idsOf(this.file));
  readonly symbolsById = lazy(() => new Map(this.ids().map((id, index) => [id, this.file.symbols[index]])));

  constructor(file: SourceFile) {
    this.file = file;
  }
}

export class Files {
  readonly #index: IndexFile;
  readonly #kept = new LRUCache<string, PlacedFile>({ maxSize: MAX_KEPT_SYMBOLS });

  constructor(index: IndexFile) {
    this.#index = index;
  }

  at(path: string, blob: number): PlacedFile {
    const index = this.#index;
    const known = this.#kept.get(`${blob} ${path}`);
    if (known) return known;
    const placed = new PlacedFile(decodeFacts(path, index.facts(blob, "symbols"), () => index.facts(blob, "detail")));
    this.#kept.set(`${blob} ${path}`, placed, { size: placed.file.symbols.length });
    return placed;
  }
}

export function pathOfId(id: string): string {
  return id.slice(id.indexOf(" ") + 1);
}

function idsOf({ path, symbols }: SourceFile): string[] {
  const counts = new Map<number, number>();
  return symbols.map(({ kind, qualifiedName, overload = "", declarationOnly }: CodeSymbol) => {
    const hash = hash32(`${kind}${declarationOnly ? ";" : " "}${qualifiedName}${overload}`) >>> 0;
    const ordinal = counts.get(hash) ?? 0;
    counts.set(hash, ordinal + 1);
    return ordinal === 0 ? `${hash.toString(36)} ${path}` : `${hash.toString(36)}.${ordinal} ${path}`;
  });
}
