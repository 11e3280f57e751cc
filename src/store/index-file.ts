// The SQLite index. Every row is a function of its key, so none is ever stale.
import { Connection, today } from "./connection.ts";
import { type Extraction, markCapitals } from "./extraction.ts";
import { GraphTables } from "./graphs/tables.ts";
import { lostRows } from "./index-failure.ts";
import { prepareSchema } from "./schema.ts";
import type { StoredFacts } from "./stored-facts.ts";

export interface BlobRow {
  readonly id: number;
  /** Why the blob has no real facts. */
  readonly unread?: string;
}

export interface NewBlob extends Extraction {
  /** Its text, by whose words it is found, as `markCapitals` spells it. */
  readonly words: string;
  readonly content?: Uint8Array;
}

export interface IndexStatistics {
  readonly bytes: number;
  readonly blobs: number;
  /** The same as `blobs`. */
  readonly parsedBlobs: number;
  readonly symbols: number;
  /** One for each language of each commit that was resolved. */
  readonly graphs: number;
}

const CONTENT_BY_KEY = "FROM blobs JOIN contents ON blob = id WHERE key = ?";

export interface FlowRow {
  readonly blob: number;
  readonly part: number;
  readonly json: string;
}

export class IndexFile {
  readonly connection: Connection;
  readonly graphs: GraphTables;
  #ownPrunings = 0;
  #isClosed = false;

  /** `path` may be `:memory:`. */
  constructor(path: string) {
    this.connection = new Connection(path);
    this.graphs = new GraphTables(this.connection);
    try {
      prepareSchema(this.connection);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The rows that exist for these keys. Finding one counts as using it. */
  find(keys: readonly string[]): Map<string, BlobRow> {
    const { connection } = this;
    const rows = connection.rows<[at: number, id: number, unread: string | null, usedOn: number]>(
      "SELECT wanted.key, b.id, unread, used_on FROM json_each(?) wanted JOIN blobs b ON b.key = wanted.value",
      JSON.stringify(keys),
    );
    const now = today();
    const aging = rows.filter((row) => row[3] < now).map((row) => row[1]);
    const markUsed = "UPDATE blobs SET used_on = ? WHERE id IN (SELECT value FROM json_each(?))";
    if (aging.length > 0) connection.tryToWrite(() => connection.run(markUsed, now, JSON.stringify(aging)));
    return new Map(rows.map((row) => [keys[row[0]] as string, { id: row[1], unread: row[2] ?? undefined }]));
  }

  /** Stores all or nothing. What another process has stored meanwhile is the same, and stays. */
  store(entries: ReadonlyMap<string, NewBlob>): void {
    const { connection } = this;
    connection.transaction(() => {
      for (const [key, { unread = null, symbols, detail, names, words, content }] of entries) {
        const id = connection.run("INSERT OR IGNORE INTO blobs VALUES (NULL, ?, ?, ?)", key, unread, today());
        if (id === undefined) continue;
        connection.run("INSERT INTO facts VALUES (?, ?, ?)", id, symbols, detail);
        connection.run("INSERT INTO symbols SELECT value, ? FROM json_each(?)", id, names);
        if (words) connection.run("INSERT INTO mentions (rowid, words) VALUES (?, ?)", BigInt(id), words);
        if (content && !unread) connection.run("INSERT INTO contents VALUES (?, ?)", id, content);
      }
    });
  }

  facts(blob: number, part: keyof StoredFacts): string {
    return this.connection.column<string>(`SELECT ${part} FROM facts WHERE blob = ?`, blob)[0] ?? lostRows();
  }

  /** A closed index has none, so that a report can still get its excerpts from git. */
  content(key: string): Buffer | undefined {
    if (this.#isClosed) return undefined;
    const [bytes] = this.connection.column<Uint8Array>(`SELECT content ${CONTENT_BY_KEY}`, key);
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  size(key: string): number | undefined {
    if (this.#isClosed) return undefined;
    return this.connection.column<number>(`SELECT length(content) ${CONTENT_BY_KEY}`, key)[0];
  }

  outlineJson(blob: number, version: number): string | undefined {
    return this.connection.column<string>("SELECT json FROM outlines WHERE blob = ? AND version = ?", blob, version)[0];
  }

  storeOutlines(version: number, byBlob: ReadonlyMap<number, string>): void {
    const { connection } = this;
    connection.transaction(() => {
      for (const [blob, json] of byBlob)
        connection.run("INSERT OR IGNORE INTO outlines VALUES (?, ?, ?)", blob, version, json);
    });
  }

  flowJson(blob: number, part: number, version: number): string | undefined {
    const sql = "SELECT json FROM flows WHERE blob = ? AND part = ? AND version = ?";
    return this.connection.column<string>(sql, blob, part, version)[0];
  }

  /** It is only a saving, so an index that is busy goes without. */
  storeFlows(version: number, rows: Iterable<FlowRow>): void {
    const { connection } = this;
    connection.tryToWrite(() => {
      for (const { blob, part, json } of rows)
        connection.run("INSERT OR IGNORE INTO flows VALUES (?, ?, ?, ?)", blob, part, version, json);
    });
  }

  /** The blobs, of any commit, that declare this name. */
  declaring(name: string): number[] {
    return this.connection.column("SELECT blob FROM symbols WHERE name = ?", name);
  }

  /** The names that begin so, each with a blob of any commit. */
  namesFrom(prefix: string): [blob: number, name: string][] {
    return this.connection.rows(
      "SELECT blob, name FROM symbols WHERE name >= ? AND name < ?",
      prefix,
      `${prefix}\u{10ffff}`,
    );
  }

  /** The blobs, of any commit, that hold all of these words. */
  mentioning(words: readonly string[]): number[] {
    const query = words.map((word) => `"${markCapitals(word).replaceAll('"', '""')}"`).join(" ");
    // One text crosses into JavaScript much sooner than many rows.
    const sql = "SELECT json_group_array(rowid) FROM mentions WHERE mentions MATCH ?";
    return JSON.parse(this.connection.column<string>(sql, query)[0] ?? "[]");
  }

  prunings(): number {
    return this.#count("prunings");
  }

  /** How often other processes have pruned it. */
  foreignPrunings(): number {
    return this.prunings() - this.#ownPrunings;
  }

  statistics(): IndexStatistics {
    const blobs = this.#count("blobs");
    const bytes = this.connection.number("PRAGMA page_count") * this.connection.number("PRAGMA page_size");
    return { bytes, blobs, parsedBlobs: blobs, symbols: this.#count("symbols"), graphs: this.#count("graphs") };
  }

  /**
   * Shrinks the file until it fits, and returns the number of blobs dropped. What spares the next run least goes first:
   * older graphs, the blobs that only those needed, the latest graphs, and then the blobs used longest ago.
   */
  prune(maxBytes: number): number {
    const before = this.statistics().blobs;
    const fits = (): boolean => this.statistics().bytes <= maxBytes;
    for (const keepsLatest of [true, false]) {
      if (!fits()) this.#drop(() => this.graphs.dropAll({ keepsLatest }));
      while (!fits() && this.#count("blobs") > this.graphs.blobsInUse().length) {
        const { bytes, blobs } = this.statistics();
        this.#drop(() => this.#dropOldest(Math.ceil(blobs * Math.max(1 - maxBytes / bytes, 0.05))));
      }
    }
    return before - this.statistics().blobs;
  }

  close(): void {
    this.#isClosed = true;
    this.connection.close();
  }

  #drop(rows: () => void): void {
    this.connection.transaction(() => {
      rows();
      this.connection.run("INSERT INTO prunings VALUES (?)", today());
    });
    this.#ownPrunings += 1;
    this.connection.run("VACUUM");
  }

  #dropOldest(count: number): void {
    const { connection } = this;
    const oldest = "SELECT id FROM blobs WHERE id NOT IN (SELECT value FROM json_each(?)) ORDER BY used_on, id LIMIT ?";
    const ids = JSON.stringify(connection.column(oldest, JSON.stringify(this.graphs.blobsInUse()), count));
    const columns = {
      facts: "blob",
      contents: "blob",
      outlines: "blob",
      flows: "blob",
      symbols: "blob",
      mentions: "rowid",
      blobs: "id",
    };
    for (const [table, column] of Object.entries(columns)) {
      connection.run(`DELETE FROM ${table} WHERE ${column} IN (SELECT value FROM json_each(?))`, ids);
    }
    connection.run("INSERT INTO mentions (mentions) VALUES ('optimize')");
  }

  #count(table: string): number {
    return this.connection.number(`SELECT count(*) FROM ${table}`);
  }
}
