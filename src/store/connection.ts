// SQL on the index file. Whatever SQLite refuses is an `IndexFailure`.
import { remembered } from "../support/collections.ts";
import { IndexFailure } from "./index-failure.ts";
import { type Database, isSqliteError, openDatabase, type SqlValue, type Statement } from "./sqlite.ts";

const BUSY_TIMEOUT_MS = 30_000;
const DAY_MS = 86_400_000;

export class Connection {
  /** It may be `:memory:`. */
  readonly path: string;
  readonly #statements = new Map<string, Statement>();
  #database: Database | undefined;
  #isClosed = false;

  constructor(path: string) {
    this.path = path;
  }

  rows<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return guarded(() => {
      const statement = this.#prepared(sql).raw();
      return statement.all(...values) as Row[];
    });
  }

  column<Value>(sql: string, ...values: SqlValue[]): Value[] {
    return guarded(() => {
      const statement = this.#prepared(sql).pluck();
      return statement.all(...values) as Value[];
    });
  }

  number(sql: string): number {
    return this.column<number>(sql)[0] ?? 0;
  }

  /** Gives the id of the row that it inserted, unless it changed nothing. */
  run(sql: string, ...values: SqlValue[]): number | undefined {
    const { changes, lastInsertRowid } = guarded(() => this.#prepared(sql).run(...values));
    return changes > 0 ? Number(lastInsertRowid) : undefined;
  }

  script(sql: string): void {
    guarded(() => this.#open().exec(sql));
  }

  transaction<Result>(work: () => Result): Result {
    return guarded(() => this.#open().transaction(work).immediate());
  }

  /** For what no answer needs. A read-only index is still worth reading. */
  tryToWrite(work: () => void): void {
    try {
      this.transaction(work);
    } catch (error) {
      if (!(error instanceof IndexFailure)) throw error;
    }
  }

  /** Lets go of the file until the next statement. */
  release(): void {
    this.#statements.clear();
    this.#database?.close();
    this.#database = undefined;
  }

  close(): void {
    this.release();
    this.#isClosed = true;
  }

  #open(): Database {
    if (this.#isClosed) throw new IndexFailure("it is closed");
    if (!this.#database) {
      this.#database = openDatabase(this.path, BUSY_TIMEOUT_MS);
      // With the second, damage within a page is found when the page is read.
      this.#database.exec("PRAGMA synchronous = NORMAL; PRAGMA cell_size_check = ON");
    }
    return this.#database;
  }

  #prepared(sql: string): Statement {
    return remembered(this.#statements, sql, () => this.#open().prepare(sql));
  }
}

/** What the `used_on` columns hold. */
export function today(): number {
  return Math.floor(Date.now() / DAY_MS);
}

function guarded<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (isSqliteError(error)) throw new IndexFailure(error.message, { cause: error });
    throw error;
  }
}
