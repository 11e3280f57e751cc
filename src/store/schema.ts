// The tables of the index, and the way to them from an older format.
import type { Connection } from "./connection.ts";
import { IndexFailure } from "./index-failure.ts";
import { isBusy } from "./sqlite.ts";

const FORMAT = 4;
/** "dfrc". It keeps us from writing into a database that is not ours. */
const APPLICATION_ID = 0x64667263;

/** Enough for the inner pages of every table, which each look-up passes. */
const CACHE_KIB = 8_000;

const BLOB_TABLES = `
  CREATE TABLE blobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    unread TEXT,
    used_on INTEGER NOT NULL
  );
  CREATE TABLE facts (blob INTEGER PRIMARY KEY, symbols TEXT NOT NULL, detail TEXT NOT NULL);
  CREATE TABLE outlines (blob INTEGER, version INTEGER, json TEXT NOT NULL, UNIQUE (blob, version));
  CREATE TABLE symbols (name TEXT, blob INTEGER, PRIMARY KEY (name, blob)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE mentions
    USING fts5(words, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_'");
  CREATE TABLE prunings (day INTEGER NOT NULL);`;

/** A graph has no `shards` until it is complete. Large columns come last, so that reading the others skips them. */
const GRAPH_TABLES = `
  CREATE TABLE graphs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    family TEXT NOT NULL,
    used_on INTEGER NOT NULL,
    origin INTEGER,
    shards BLOB,
    blobs BLOB NOT NULL,
    paths TEXT NOT NULL
  );
  CREATE TABLE shards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    graph INTEGER NOT NULL,
    position INTEGER NOT NULL,
    is_waiting INTEGER NOT NULL,
    lookups BLOB NOT NULL,
    summaries TEXT NOT NULL,
    edges BLOB NOT NULL,
    UNIQUE (graph, position)
  );
  CREATE TABLE callers (target INTEGER, shard INTEGER, PRIMARY KEY (target, shard)) WITHOUT ROWID;
  CREATE TABLE summaries (key TEXT, shard INTEGER, json TEXT NOT NULL, PRIMARY KEY (key, shard)) WITHOUT ROWID;`;

/** What a blob has no row of here is read from git, and worked out when it is needed. */
const CONTENTS = "CREATE TABLE contents (blob INTEGER PRIMARY KEY, content BLOB NOT NULL);";
/** `part` is the first line of a function, or 0. Format 3 had a row for each whole blob. */
const FLOWS = `
  DROP TABLE IF EXISTS flows;
  CREATE TABLE flows (blob INTEGER, part INTEGER, version INTEGER, json TEXT NOT NULL, UNIQUE (blob, part, version));`;

/** Format 1 also held the words of blobs that it had not parsed, and answers that only its own build could use. */
const FROM_FORMAT_1 = `
  DROP TABLE answers;
  DROP TABLE skims;
  DELETE FROM mentions WHERE rowid IN (SELECT id FROM blobs WHERE NOT parsed);
  DELETE FROM outlines WHERE blob IN (SELECT id FROM blobs WHERE NOT parsed);
  DELETE FROM blobs WHERE NOT parsed;
  ALTER TABLE blobs DROP COLUMN parsed;
  ${GRAPH_TABLES}`;

/** The first leads from format 1 to format 2. */
const MIGRATIONS = [FROM_FORMAT_1, CONTENTS, FLOWS];

/** Another process may be doing the same, so each step looks again once it holds the lock. */
export function prepareSchema(connection: Connection): void {
  const isEmpty = (): boolean => connection.number("SELECT count(*) FROM sqlite_schema") === 0;
  const format = (): number => connection.number("PRAGMA user_version");
  // With `cell_size_check`, damage within a page is found when the page is read.
  connection.script(`PRAGMA synchronous = NORMAL; PRAGMA cell_size_check = ON; PRAGMA cache_size = -${CACHE_KIB}`);
  if (isEmpty()) {
    connection.script("PRAGMA page_size = 16384");
    useWriteAheadLog(connection);
    const marks = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT};`;
    connection.transaction(() => isEmpty() && connection.script(BLOB_TABLES + GRAPH_TABLES + CONTENTS + FLOWS + marks));
  }
  if (connection.number("PRAGMA application_id") !== APPLICATION_ID)
    throw new IndexFailure("it is not a diffreach index");
  if (format() > FORMAT) throw new IndexFailure("a newer diffreach wrote it");
  const migrate = (): void =>
    connection.script(`${MIGRATIONS.slice(format() - 1).join("")} PRAGMA user_version = ${FORMAT}`);
  if (format() < FORMAT) connection.transaction(migrate);
}

/** Readers then never wait for a writer, and a killed writer leaves no half-written state. */
function useWriteAheadLog(connection: Connection): void {
  try {
    connection.script("PRAGMA journal_mode = WAL");
  } catch (error) {
    // SQLite does not wait when two runs make this switch at once. The other run makes it for both.
    if (!(error instanceof IndexFailure && isBusy(error.cause))) throw error;
  }
}
