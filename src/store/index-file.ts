// The SQLite index. Every row is a function of its key, so none is ever stale.
import { remembered } from "../support/collections.ts";
import type { Extraction } from "./extraction.ts";
import { IndexFailure, lostRows } from "./index-failure.ts";
import {
  type Database,
  isBusy,
  isSqliteError,
  openDatabase,
  type RunResult,
  type SqlValue,
  type Statement,
} from "./sqlite.ts";
import type { StoredFacts } from "./stored-facts.ts";

const INDEX_FORMAT_VERSION = 1;
/** "dfrc". It keeps us from writing into a database that is not ours. */
const APPLICATION_ID = 0x64667263;
const BUSY_TIMEOUT_MS = 30_000;
/** Answers are kept for this many sets of sources, the latest. */
const MAX_ANSWERED_SOURCES = 12;
const DAY_MS = 86_400_000;

const WORD_INDEX = `fts5(words, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'")`;

/** `mentions` has all the words of a blob. `skims` has those that an unparsed one could declare. */
export type WordTable = "mentions" | "skims";

const SCHEMA = `
  CREATE TABLE blobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    parsed INTEGER NOT NULL DEFAULT 0,
    unread TEXT,
    used_on INTEGER NOT NULL
  );
  CREATE TABLE facts (blob INTEGER PRIMARY KEY, symbols TEXT NOT NULL, detail TEXT NOT NULL);
  CREATE TABLE outlines (blob INTEGER, version INTEGER, json TEXT NOT NULL, UNIQUE (blob, version));
  CREATE TABLE symbols (name TEXT, blob INTEGER, PRIMARY KEY (name, blob)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE mentions USING ${WORD_INDEX};
  CREATE VIRTUAL TABLE skims USING ${WORD_INDEX};
  CREATE TABLE answers (sources TEXT, path TEXT, json TEXT NOT NULL, UNIQUE (sources, path));
  CREATE TABLE prunings (day INTEGER NOT NULL);
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${INDEX_FORMAT_VERSION};`;

export interface BlobRow {
  readonly id: number;
  readonly parsed: boolean;
  /** Why the blob has no real facts. */
  readonly unread?: string;
}

export interface NewBlob {
  /** The texts by whose words it is found. They are asked for only if the blob is unknown. */
  words(): Partial<Record<WordTable, string>>;
  /** Absent after a mere scan. */
  readonly parsed?: Extraction;
}

export interface IndexStatistics {
  readonly bytes: number;
  readonly blobs: number;
  readonly parsedBlobs: number;
  readonly symbols: number;
}

export class IndexFile {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();
  #ownPrunings = 0;

  /** `path` may be `:memory:`. */
  constructor(path: string) {
    this.#database = guarded(() => openDatabase(path, BUSY_TIMEOUT_MS));
    try {
      guarded(() => this.#prepareSchema());
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** The rows that exist for these keys. Finding one counts as using it. */
  find(keys: readonly string[]): Map<string, BlobRow> {
    const rows = this.#rows<[key: string, id: number, parsed: number, unread: string | null, usedOn: number]>(
      "SELECT b.key, b.id, parsed, unread, used_on FROM json_each(?) wanted JOIN blobs b ON b.key = wanted.value",
      JSON.stringify(keys),
    );
    const now = today();
    const aging = rows.flatMap(([, id, , , usedOn]) => (usedOn < now ? id : []));
    if (aging.length > 0) this.#markUsed(aging);
    return new Map(
      rows.map(([key, id, parsed, unread]) => [key, { id, parsed: !!parsed, unread: unread ?? undefined }]),
    );
  }

  /** Stores all or nothing. What another process has stored meanwhile is the same, and stays. */
  store(entries: ReadonlyMap<string, NewBlob>): Map<string, BlobRow> {
    return this.#transaction(() => {
      const rows = this.find([...entries.keys()]);
      for (const [key, { words, parsed }] of entries) {
        const row = remembered(rows, key, () => this.#insertBlob(key, words()));
        if (!parsed || row.parsed) continue;
        this.#run("INSERT INTO facts VALUES (?, ?, ?)", row.id, parsed.symbols, parsed.detail);
        this.#run("INSERT INTO symbols SELECT value, ? FROM json_each(?)", row.id, parsed.names);
        this.#run("UPDATE blobs SET parsed = 1, unread = ? WHERE id = ?", parsed.unread ?? null, row.id);
        rows.set(key, { id: row.id, parsed: true, unread: parsed.unread });
      }
      return rows;
    });
  }

  facts(blob: number, part: keyof StoredFacts): string {
    return this.#column<string>(`SELECT ${part} FROM facts WHERE blob = ?`, blob)[0] ?? lostRows();
  }

  answeredPaths(sources: string): string[] {
    return this.#column("SELECT path FROM answers WHERE sources = ?", sources);
  }

  answers(sources: string, path: string): string | undefined {
    return this.#column<string>("SELECT json FROM answers WHERE sources = ? AND path = ?", sources, path)[0];
  }

  storeAnswers(sources: string, byPath: ReadonlyMap<string, string>): void {
    const older = "SELECT sources FROM answers GROUP BY sources ORDER BY max(rowid) DESC LIMIT -1 OFFSET ?";
    this.#tryToWrite(() => {
      for (const [path, json] of byPath) this.#run("REPLACE INTO answers VALUES (?, ?, ?)", sources, path, json);
      this.#run(`DELETE FROM answers WHERE sources IN (${older})`, MAX_ANSWERED_SOURCES);
    });
  }

  outlineJson(blob: number, version: number): string | undefined {
    return this.#column<string>("SELECT json FROM outlines WHERE blob = ? AND version = ?", blob, version)[0];
  }

  storeOutline(blob: number, version: number, json: string): void {
    this.#run("INSERT OR IGNORE INTO outlines VALUES (?, ?, ?)", blob, version, json);
  }

  /** The parsed blobs, of any commit, that declare this name. */
  declaring(name: string): number[] {
    return this.#column("SELECT blob FROM symbols WHERE name = ?", name);
  }

  /** The blobs, of any commit, that hold all of these words. */
  holding(table: WordTable, words: readonly string[]): number[] {
    const query = words.map((word) => `"${markCapitals(word).replaceAll('"', '""')}"`).join(" ");
    // One text crosses into JavaScript much sooner than many rows.
    const [ids] = this.#column<string>(`SELECT json_group_array(rowid) FROM ${table} WHERE ${table} MATCH ?`, query);
    return JSON.parse(ids ?? "[]");
  }

  /** How often other processes have pruned it. */
  foreignPrunings(): number {
    return this.#count("prunings") - this.#ownPrunings;
  }

  statistics(): IndexStatistics {
    return {
      bytes: this.#pragma("page_count") * this.#pragma("page_size"),
      blobs: this.#count("blobs"),
      parsedBlobs: this.#count("facts"),
      symbols: this.#count("symbols"),
    };
  }

  /** Drops the blobs that were used longest ago until the file fits, and returns their number. */
  prune(maxBytes: number): number {
    const before = this.statistics();
    if (before.bytes > maxBytes) this.#dropAnswers();
    let now = this.statistics();
    while (now.bytes > maxBytes && now.blobs > 0) {
      this.#dropOldest(Math.ceil(now.blobs * Math.max(1 - maxBytes / now.bytes, 0.05)));
      this.#run("VACUUM");
      now = this.statistics();
    }
    return before.blobs - now.blobs;
  }

  close(): void {
    this.#database.close();
  }

  #prepareSchema(): void {
    const isEmpty = (): boolean => this.#count("sqlite_schema") === 0;
    if (isEmpty()) {
      this.#database.pragma("page_size = 16384");
      this.#useWriteAheadLog();
      this.#transaction(() => isEmpty() && this.#database.exec(SCHEMA));
    }
    if (this.#pragma("application_id") !== APPLICATION_ID) throw new IndexFailure("it is not a diffreach index");
    if (this.#pragma("user_version") > INDEX_FORMAT_VERSION) throw new IndexFailure("a newer diffreach wrote it");
    this.#database.pragma("synchronous = NORMAL");
    // Damage within a page is then found when the page is read.
    this.#database.pragma("cell_size_check = ON");
  }

  /** Readers then never wait for a writer, and a killed writer leaves no half-written state. */
  #useWriteAheadLog(): void {
    try {
      this.#database.pragma("journal_mode = WAL");
    } catch (error) {
      // SQLite does not wait when two runs make this switch at once. The other run makes it for both.
      if (!isBusy(error)) throw error;
    }
  }

  #insertBlob(key: string, words: ReturnType<NewBlob["words"]>): BlobRow {
    const id = Number(this.#run("INSERT INTO blobs (key, used_on) VALUES (?, ?)", key, today()).lastInsertRowid);
    for (const [table, text] of Object.entries(words)) {
      if (text) this.#run(`INSERT INTO ${table} (rowid, words) VALUES (?, ?)`, BigInt(id), markCapitals(text));
    }
    return { id, parsed: false };
  }

  #markUsed(ids: readonly number[]): void {
    const sql = "UPDATE blobs SET used_on = ? WHERE id IN (SELECT value FROM json_each(?))";
    this.#tryToWrite(() => this.#run(sql, today(), JSON.stringify(ids)));
  }

  /** For what no answer needs. A read-only index is still worth reading. */
  #tryToWrite(work: () => void): void {
    try {
      this.#transaction(work);
    } catch (error) {
      if (!(error instanceof IndexFailure)) throw error;
    }
  }

  #dropAnswers(): void {
    this.#run("DELETE FROM answers");
    this.#run("VACUUM");
  }

  #dropOldest(count: number): void {
    const oldest = "SELECT id FROM blobs ORDER BY used_on, id LIMIT ?";
    this.#transaction(() => {
      for (const table of ["facts", "outlines", "symbols"]) {
        this.#run(`DELETE FROM ${table} WHERE blob IN (${oldest})`, count);
      }
      for (const table of ["mentions", "skims"]) {
        this.#run(`DELETE FROM ${table} WHERE rowid IN (${oldest})`, count);
        this.#run(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
      }
      this.#run(`DELETE FROM blobs WHERE id IN (${oldest})`, count);
      this.#run("INSERT INTO prunings VALUES (?)", today());
    });
    this.#ownPrunings += 1;
  }

  #transaction<Result>(work: () => Result): Result {
    return guarded(() => this.#database.transaction(work).immediate());
  }

  #count(table: string): number {
    return this.#column<number>(`SELECT count(*) FROM ${table}`)[0] ?? 0;
  }

  #pragma(name: string): number {
    return this.#column<number>(`PRAGMA ${name}`)[0] ?? 0;
  }

  #rows<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return guarded(
      () =>
        this.#prepared(sql)
          .raw()
          .all(...values) as Row[],
    );
  }

  #column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return guarded(
      () =>
        this.#prepared(sql)
          .pluck()
          .all(...values) as Value[],
    );
  }

  #run(sql: string, ...values: SqlValue[]): RunResult {
    return guarded(() => this.#prepared(sql).run(...values));
  }

  #prepared(sql: string): Statement {
    return remembered(this.#statements, sql, () => this.#database.prepare(sql));
  }
}

function guarded<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (isSqliteError(error)) throw new IndexFailure(error.message, { cause: error });
    throw error;
  }
}

/** SQLite's word index ignores case, and would take every `buffer` for a `Buffer`. */
function markCapitals(text: string): string {
  return text.replace(/\b(?=[A-Z])/g, "0");
}

function today(): number {
  return Math.floor(Date.now() / DAY_MS);
}
