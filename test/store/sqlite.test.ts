// These run against whichever SQLite this Node gets, and must hold for both.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isBusy, isSqliteError, openDatabase } from "../../src/store/sqlite.ts";
import { scratchDir } from "../support/repo.ts";

function filled(path = ":memory:") {
  const database = openDatabase(path);
  database.exec("CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO t VALUES (1, 'a'), (2, NULL)");
  return database;
}

function thrownBy(work: () => unknown): unknown {
  try {
    return work();
  } catch (error) {
    return error;
  }
}

test("rows come as objects, arrays or first columns", () => {
  const select = filled().prepare("SELECT name, id FROM t WHERE id >= ?");
  expect(select.all(2)).toEqual([{ name: null, id: 2 }]);
  expect(select.raw().all(2)).toEqual([[null, 2]]);
  expect(select.pluck().all(1)).toEqual(["a", null]);
  expect(select.all(3)).toEqual([]);
  expect(select.raw().all(2)).toEqual([[null, 2]]);
});

test("an empty blob is not NULL", () => {
  const empty = new Uint8Array(new Int32Array(0).buffer);
  expect(filled().prepare("SELECT typeof(?)").pluck().all(empty)).toEqual(["blob"]);
});

test("a transaction that fails within another undoes only its own work", () => {
  const database = filled();
  const insert = database.prepare("INSERT INTO t VALUES (?, ?)");
  const clash = () => [insert.run(4, "d"), insert.run(1, "again")];
  database
    .transaction(() => {
      expect(insert.run(3, "c")).toEqual({ changes: 1, lastInsertRowid: 3 });
      expect(() => database.transaction(clash).immediate()).toThrow(/UNIQUE/);
    })
    .immediate();
  expect(() => database.transaction(clash).immediate()).toThrow(/UNIQUE/);
  expect(database.prepare("SELECT id FROM t").pluck().all()).toEqual([1, 2, 3]);
});

test("a lock is told from damage, and both from our own faults", () => {
  const path = join(scratchDir(), "index.db");
  filled(path).exec("BEGIN IMMEDIATE");
  expect(isBusy(thrownBy(() => openDatabase(path).exec("BEGIN IMMEDIATE")))).toBe(true);

  writeFileSync(`${path}2`, "not a database, though long enough to have a header");
  const damage = thrownBy(() => openDatabase(`${path}2`).exec("PRAGMA user_version"));
  expect([isSqliteError(damage), isBusy(damage)]).toEqual([true, false]);
  expect(isSqliteError(new TypeError("ours"))).toBe(false);
});
