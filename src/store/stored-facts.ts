// Facts as the index holds them. The symbols lie apart from the detail, which is most of the bulk and often not read.

import type { Facts, PlatformRegion, SymbolFact, UnparsedRegion } from "../languages/facts.ts";
import type { CodeSymbol, SourceFile } from "../languages/resolver.ts";
import { parseStored } from "./index-failure.ts";

export interface StoredFacts {
  readonly symbols: string;
  readonly detail: string;
}

type Symbols = [rows: Row[], unparsed: readonly UnparsedRegion[], platformRegions?: readonly PlatformRegion[]];
type Detail = Pick<Facts, "detail" | "keys">;
type Regions = Pick<Facts, "unparsed" | "platformRegions">;
type Row = ReturnType<typeof rowOf>;

export function encodeFacts({ symbols, unparsed, platformRegions = [], detail, keys }: Facts): StoredFacts {
  return {
    symbols: JSON.stringify([symbols.map(rowOf), unparsed, platformRegions] satisfies Symbols),
    detail: JSON.stringify({ detail, keys } satisfies Detail),
  };
}

/** A blob's facts, with its symbols placed at a path. */
export function decodeFacts(path: string, symbols: string, fetchDetail: () => string): SourceFile {
  const [rows, unparsed, platformRegions] = parseStored<Symbols>(symbols);
  return new StoredFile(
    path,
    rows.map((row, index) => symbolOf(row, path, index)),
    { unparsed, platformRegions },
    () => parseStored<Detail>(fetchDetail()),
  );
}

class StoredFile implements SourceFile {
  readonly path: string;
  readonly symbols: readonly CodeSymbol[];
  readonly unparsed: readonly UnparsedRegion[];
  readonly platformRegions: Facts["platformRegions"];
  readonly #decode: () => Detail;
  #decoded: Detail | undefined;

  constructor(path: string, symbols: readonly CodeSymbol[], regions: Regions, decode: () => Detail) {
    this.path = path;
    this.symbols = symbols;
    this.unparsed = regions.unparsed;
    this.platformRegions = regions.platformRegions;
    this.#decode = decode;
  }

  get detail(): unknown {
    return this.#rest().detail;
  }

  get keys(): readonly string[] | undefined {
    return this.#rest().keys;
  }

  release(): void {
    this.#decoded = undefined;
  }

  #rest(): Detail {
    this.#decoded ??= this.#decode();
    return this.#decoded;
  }
}

function rowOf(symbol: SymbolFact) {
  const { name, qualifiedName, kind, line, startLine, endLine } = symbol;
  const { overload = null, visibility = null, entryPoint = null, declarationOnly = null } = symbol;
  return [
    name,
    qualifiedName,
    kind,
    line,
    startLine,
    endLine,
    overload,
    visibility,
    entryPoint,
    declarationOnly,
  ] as const;
}

/** Every symbol gets every field, as the engine is much quicker on objects of one shape. */
function symbolOf(row: Row, path: string, index: number): CodeSymbol {
  return {
    name: row[0],
    qualifiedName: row[1],
    kind: row[2],
    line: row[3],
    startLine: row[4],
    endLine: row[5],
    overload: row[6] ?? undefined,
    visibility: row[7] ?? undefined,
    entryPoint: row[8] ?? undefined,
    declarationOnly: row[9] ?? undefined,
    path,
    index,
  };
}
