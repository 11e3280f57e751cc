// The rows of stored graphs. A graph is one language's part of one snapshot: a list of files, each with a shard.
// Graphs share the shards that a change left alone.
import { hash32 } from "../../support/hash.ts";
import { type Connection, today } from "../connection.ts";
import { lostRows, parseStored } from "../index-failure.ts";
import type { Listing } from "../sources.ts";
import { guessedTarget, type ShardRows } from "./shard.ts";

/** An origin is chosen among this many graphs, the latest. */
const MAX_CANDIDATE_ORIGINS = 256;
/** A graph that was not used for this long is dropped. So none is dropped under a run that is using it. */
const KEPT_DAYS = 14;

const SHARDS_PER_SCAN = 500;

export interface GraphRow {
  readonly id: number;
  /** The graph of which it is a delta. */
  readonly origin: number | undefined;
  /** One for each file of its listing. Absent until it is complete. */
  readonly shards: Int32Array | undefined;
}

export interface NewShard extends ShardRows {
  /** Of its file in the graph's listing. */
  readonly position: number;
}

export class GraphTables {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** Finding a graph counts as using it. */
  find(key: string): GraphRow | undefined {
    const connection = this.#connection;
    const [[id, usedOn] = []] = connection.rows<[number, number]>("SELECT id, used_on FROM graphs WHERE key = ?", key);
    if (id === undefined) return undefined;
    if (usedOn !== today()) connection.tryToWrite(() => this.#markUsed(id));
    return this.row(id);
  }

  row(id: number): GraphRow {
    const sql = "SELECT origin, shards FROM graphs WHERE id = ?";
    const [origin, shards] = this.#connection.rows<[number | null, Uint8Array | null]>(sql, id)[0] ?? lostRows();
    return { id, origin: origin ?? undefined, shards: shards ? integersOf(shards) : undefined };
  }

  listing(id: number): Listing {
    const sql = "SELECT blobs, paths FROM graphs WHERE id = ?";
    const [blobs, json] = this.#connection.rows<[Uint8Array, string]>(sql, id)[0] ?? lostRows();
    const [paths, aliases] = parseStored<[string[], [string, string][]]>(json);
    return { paths, blobs: integersOf(blobs), aliases: new Map(aliases) };
  }

  /** The complete graph that differs from these blobs least, if it is worth starting from. */
  nearest(family: string, blobs: Int32Array): number | undefined {
    const sql =
      "SELECT id, blobs FROM graphs WHERE family = ? AND shards NOTNULL ORDER BY used_on DESC, id DESC LIMIT ?";
    const wanted = new Set(blobs);
    let best = { id: undefined as number | undefined, distance: blobs.length };
    for (const [id, bytes] of this.#connection.rows<[number, Uint8Array]>(sql, family, MAX_CANDIDATE_ORIGINS)) {
      const own = integersOf(bytes);
      let shared = 0;
      for (const blob of own) if (wanted.has(blob)) shared += 1;
      const distance = own.length + blobs.length - 2 * shared;
      if (distance < best.distance) best = { id, distance };
    }
    return best.id;
  }

  /** If another run has begun the same graph, its origin stands, and both work on the same rows. */
  begin(key: string, family: string, { paths, blobs, aliases }: Listing, origin: number | undefined): GraphRow {
    const sql = "INSERT OR IGNORE INTO graphs VALUES (NULL, ?, ?, ?, ?, NULL, ?, ?)";
    return this.#connection.transaction(() => {
      if (origin !== undefined) this.#markUsed(origin);
      const json = JSON.stringify([paths, [...aliases]]);
      this.#connection.run(sql, key, family, today(), origin ?? null, bytesOf(blobs), json);
      return this.find(key) ?? lostRows();
    });
  }

  complete(id: number, shards: Int32Array): void {
    this.#connection.transaction(() => {
      this.#connection.run("UPDATE graphs SET shards = ? WHERE id = ? AND shards ISNULL", bytesOf(shards), id);
      // The latest of a family is the origin of the next, however long that takes to come.
      const isLatest =
        "id IN (SELECT max(id) FROM graphs WHERE shards NOTNULL GROUP BY family ORDER BY 1 DESC LIMIT 8)";
      this.#dropGraphs(`used_on < ${today() - KEPT_DAYS} AND NOT ${isLatest}`);
    });
  }

  /** The shards that were made for this graph so far. */
  ownShards(graph: number): [id: number, position: number, isWaiting: number][] {
    return this.#connection.rows("SELECT id, position, is_waiting FROM shards WHERE graph = ?", graph);
  }

  /** A first version of a shard never replaces a later one, which a faster run may have stored. */
  storeShards(graph: number, shards: readonly NewShard[], replaces: boolean): void {
    const connection = this.#connection;
    const update = "UPDATE SET is_waiting = excluded.is_waiting, lookups = excluded.lookups, edges = excluded.edges";
    const insert = `INSERT INTO shards VALUES (NULL, ?, ?, ?, ?, ?, ?)
      ON CONFLICT DO ${replaces ? update : "NOTHING"} RETURNING id`;
    connection.transaction(() => {
      for (const { position, isWaiting, lookups, summaries, edges, targets } of shards) {
        const [id] = connection.column<number>(insert, graph, position, +isWaiting, bytesOf(lookups), summaries, edges);
        if (id === undefined) continue;
        connection.run("INSERT OR IGNORE INTO callers SELECT value, ? FROM json_each(?)", id, targets);
        connection.run("INSERT OR IGNORE INTO summaries SELECT key, ?, value FROM json_each(?)", id, summaries);
      }
    });
  }

  records(shard: number): Uint8Array {
    const sql = "SELECT CAST(edges AS BLOB) FROM shards WHERE id = ?";
    return this.#connection.column<Uint8Array>(sql, shard)[0] ?? lostRows();
  }

  summariesOf(shard: number): string {
    return this.#connection.column<string>("SELECT summaries FROM shards WHERE id = ?", shard)[0] ?? lostRows();
  }

  lookups(shard: number): Int32Array {
    const sql = "SELECT lookups FROM shards WHERE id = ?";
    return integersOf(this.#connection.column<Uint8Array>(sql, shard)[0] ?? lostRows());
  }

  /** Hands over the look-ups of each of these shards that exists, with its position among them. */
  scanLookups(shards: Int32Array, read: (position: number, lookups: Int32Array) => void): void {
    const sql = "SELECT wanted.key, lookups FROM json_each(?) wanted JOIN shards s ON s.id = wanted.value";
    for (let start = 0; start < shards.length; start += SHARDS_PER_SCAN) {
      const ids = `[${shards.subarray(start, start + SHARDS_PER_SCAN)}]`;
      for (const [at, bytes] of this.#connection.rows<[number, Uint8Array]>(sql, ids))
        read(start + at, integersOf(bytes));
    }
  }

  /** The shards, of any graph, that have an edge to this target, and perhaps a few whose target has the same hash. */
  callers(target: string, withGuesses = true): number[] {
    const sql = "SELECT json_group_array(DISTINCT shard) FROM callers WHERE target IN (?, ?)";
    const hashes = [target, withGuesses ? guessedTarget(target) : target].map(hash32);
    return JSON.parse(this.#connection.column<string>(sql, ...hashes)[0] ?? "[]");
  }

  /** The summaries under a key, in any graph. */
  summaries(key: string): [shard: number, json: string][] {
    return this.#connection.rows("SELECT shard, json FROM summaries WHERE key = ?", key);
  }

  dropAll({ keepsLatest }: { keepsLatest: boolean }): void {
    const latest = `SELECT first_value(id) OVER (PARTITION BY family ORDER BY used_on DESC, id DESC)
      FROM graphs WHERE shards NOTNULL`;
    this.#dropGraphs(keepsLatest ? `id NOT IN (${latest})` : "true");
  }

  blobsInUse(): number[] {
    return this.#integersIn("SELECT blobs FROM graphs");
  }

  #markUsed(id: number): void {
    this.#connection.run("UPDATE graphs SET used_on = ? WHERE id = ?", today(), id);
  }

  #dropGraphs(condition: string): void {
    const connection = this.#connection;
    if (connection.run(`DELETE FROM graphs WHERE ${condition}`) === undefined) return;
    connection.run(
      "DELETE FROM graphs WHERE shards ISNULL AND origin NOT IN (SELECT id FROM graphs) AND origin NOTNULL",
    );
    connection.run(
      "DELETE FROM shards WHERE graph NOT IN (SELECT id FROM graphs) AND id NOT IN (SELECT value FROM json_each(?))",
      JSON.stringify(this.#integersIn("SELECT shards FROM graphs WHERE shards NOTNULL")),
    );
    for (const table of ["callers", "summaries"]) {
      connection.run(`DELETE FROM ${table} WHERE shard NOT IN (SELECT id FROM shards)`);
    }
  }

  #integersIn(sql: string): number[] {
    const all = new Set<number>();
    for (const bytes of this.#connection.column<Uint8Array>(sql)) for (const each of integersOf(bytes)) all.add(each);
    return [...all];
  }
}

function bytesOf({ buffer, byteOffset, byteLength }: Int32Array): Uint8Array {
  return Buffer.from(buffer, byteOffset, byteLength);
}

function integersOf(bytes: Uint8Array): Int32Array {
  if (bytes.length % 4 !== 0) lostRows();
  const { buffer, byteOffset, length } = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  return new Int32Array(buffer, byteOffset, length / 4);
}
