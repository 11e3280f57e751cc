// SQL on the index file. Whatever SQLite refuses is an `IndexFailure`.
import { remembered } from "../support/collections.ts";
import { IndexFailure } from "./index-failure.ts";
import { type Database, isSqliteError, openDatabase, type SqlStatement, type SqlValue } from "./sqlite.ts";

const BUSY_TIMEOUT_MS = 30_000;
const DAY_MS = 86_400_000;

export class Connection {
  /** It may be `:memory:`. */
  readonly path: string;
  readonly #statements = new Map<string, SqlStatement>();
  readonly #database: Database;

  constructor(path: string) {
    this.path = path;
    this.#database = guarded(() => openDatabase(path, BUSY_TIMEOUT_MS));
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
    guarded(() => this.#database.exec(sql));
  }

  transaction<Result>(work: () => Result): Result {
    return guarded(() => this.#database.transaction(work).immediate());
  }

  /** For what no answer needs. A read-only index is still worth reading. */
  tryToWrite(work: () => void): void {
    try {
      this.transaction(work);
    } catch (error) {
      if (!(error instanceof IndexFailure)) throw error;
    }
  }

  close(): void {
    this.#database.close();
  }

  #prepared(sql: string): SqlStatement {
    return remembered(this.#statements, sql, () => this.#database.prepare(sql));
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
