// Opens SQLite: Node's own where it has one, which needs no install script or compiler, else better-sqlite3.
import { createRequire } from "node:module";
import { lazy } from "../support/collections.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";

// Importing a CommonJS package would first have Node scan it for exports, on every start.
const require = createRequire(import.meta.url);

/** A number is bound as a real, and a bigint as an integer. */
export type SqlValue = string | number | bigint | Uint8Array | null;

export interface RunResult {
  readonly changes: number | bigint;
  readonly lastInsertRowid: number | bigint;
}

/** Rows are objects, until `raw` makes them arrays or `pluck` their first column. */
export interface SqlStatement {
  run(...values: SqlValue[]): RunResult;
  all(...values: SqlValue[]): unknown[];
  raw(): this;
  pluck(): this;
}

export interface Database {
  prepare(sql: string): SqlStatement;
  exec(sql: string): unknown;
  /** All or nothing. Within another transaction, it is a savepoint. */
  transaction<Result>(work: () => Result): { immediate(): Result };
  close(): unknown;
}

/** `path` may be `:memory:`. A locked database is waited for, up to `timeout` milliseconds. */
export function openDatabase(path: string, timeout = 0): Database {
  const builtIn = builtInModule();
  if (builtIn) return new BuiltInDatabase(new builtIn.DatabaseSync(path, { timeout }));
  try {
    return new (require("better-sqlite3"))(path, { timeout });
  } catch (error) {
    if (isSqliteError(error)) throw error;
    throw new DiffreachError(
      `Node ${process.versions.node} has no usable SQLite of its own, and better-sqlite3 does not load: ` +
        causeOf(error).split("\n")[0],
      "Use Node 22.16, 24 or later. Or install diffreach again under this Node, with install scripts and optional " +
        "dependencies allowed, and with Python, make and a C++ compiler at hand.",
    );
  }
}

/** Whether SQLite itself refused: the file is locked, damaged, read-only or the like. */
export function isSqliteError(error: unknown): error is Error & { code: string; errcode?: number } {
  return error instanceof Error && "code" in error && /^(?:ERR_SQLITE_ERROR$|SQLITE_)/.test(String(error.code));
}

export function isBusy(error: unknown): boolean {
  const SQLITE_BUSY = 5;
  return isSqliteError(error) && (error.code.startsWith("SQLITE_BUSY") || (error.errcode ?? 0) % 256 === SQLITE_BUSY);
}

// The types of Node 20 do not describe node:sqlite.
interface StatementSync extends Omit<SqlStatement, "raw" | "pluck"> {
  setReturnArrays(enabled: boolean): void;
}

interface DatabaseSync {
  readonly isOpen: boolean;
  readonly isTransaction: boolean;
  prepare(sql: string): StatementSync;
  exec(sql: string): void;
  close(): void;
}

interface BuiltInModule {
  DatabaseSync: new (path: string, options: { timeout: number }) => DatabaseSync;
  StatementSync: { prototype: Partial<StatementSync> };
}

const builtInModule = lazy((): BuiltInModule | undefined => {
  const { emitWarning } = process;
  // Node 22 would call the module experimental, on standard error of every run.
  process.emitWarning = () => undefined;
  try {
    const sqlite = process.getBuiltinModule?.("node:sqlite") as BuiltInModule | undefined;
    // Rows as arrays came in the same releases as full-text search and the timeout: 22.16 and 24.
    return sqlite?.StatementSync.prototype.setReturnArrays ? sqlite : undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
});

class BuiltInDatabase implements Database {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  prepare(sql: string): SqlStatement {
    return new BuiltInStatement(this.#database.prepare(sql));
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  transaction<Result>(work: () => Result): { immediate(): Result } {
    return { immediate: () => this.#atomically(work) };
  }

  close(): void {
    if (this.#database.isOpen) this.#database.close();
  }

  #atomically<Result>(work: () => Result): Result {
    const isNested = this.#database.isTransaction;
    this.exec(isNested ? "SAVEPOINT nested" : "BEGIN IMMEDIATE");
    try {
      const result = work();
      this.exec(isNested ? "RELEASE nested" : "COMMIT");
      return result;
    } catch (error) {
      // After some failures, such as a full disk, SQLite has already rolled back.
      if (this.#database.isTransaction) this.exec(isNested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK");
      throw error;
    }
  }
}

class BuiltInStatement implements SqlStatement {
  readonly #statement: StatementSync;
  #isPlucked = false;

  constructor(statement: StatementSync) {
    this.#statement = statement;
  }

  run(...values: SqlValue[]): RunResult {
    return this.#statement.run(...values.map(bindable));
  }

  all(...values: SqlValue[]): unknown[] {
    const rows = this.#statement.all(...values.map(bindable));
    return this.#isPlucked ? rows.map((row) => (row as unknown[])[0]) : rows;
  }

  raw(): this {
    this.#statement.setReturnArrays(true);
    this.#isPlucked = false;
    return this;
  }

  pluck(): this {
    this.#statement.setReturnArrays(true);
    this.#isPlucked = true;
    return this;
  }
}

const NO_BYTES = new Uint8Array(new ArrayBuffer(1), 0, 0);

/** Node 22 binds an array that has no memory behind it as NULL. */
function bindable(value: SqlValue): SqlValue {
  return value instanceof Uint8Array && value.length === 0 ? NO_BYTES : value;
}
