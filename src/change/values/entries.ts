// Tells the entries of a changed table that are as they were.
//     const LIMITS = { page: { rows: 10,
//   +                          columns: 4 } };    // nothing new comes to `LIMITS.page.rows`
import { entryName } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { settingsIn } from "../../values/settings.ts";
import { namesCallee, partsOf, type Value } from "../../values/value.ts";
import type { Comparison } from "../comparison.ts";

/** An entry that is computed from more values than this is taken to have changed. */
const MAX_PARTS = 1000;

/** Whether a value at head is the load of such a table, from which only such entries are taken. */
export function givesOnlyKeptEntries(comparison: Comparison, load: Value): boolean {
  // Only there are all the stores of a global known.
  if (load.kind !== "load" || !conventionsOf(load.code.file.path).importsGlobals) return false;
  const takers = takersOf(load);
  if (takers.length === 0 || takers.some(({ kind }) => kind !== "load")) return false;
  // Finding the stores reads every function that names it.
  const globals = comparison.flows.head.variables.denotedBy(load);
  if (!globals.some((global) => comparison.firstTouched(global.path, global) !== undefined)) return false;
  const store = onlyStoreOf(comparison, load);
  return !!store && isTouched(comparison, store) && takesOnlyKept(comparison, load, store.from[0]);
}

function takesOnlyKept(comparison: Comparison, load: Value, table: Value | undefined): boolean {
  const takers = takersOf(load);
  const isKept = (taker: Value): boolean => {
    const entry = taker.kind === "load" ? entryOf(table, taker.name) : undefined;
    if (!entry) return false;
    return isTouched(comparison, entry)
      ? takesOnlyKept(comparison, taker, entry.from[0])
      : isAsItWas(comparison, entry);
  };
  return takers.length > 0 && takers.every(isKept);
}

function takersOf({ users }: Value): Value[] {
  return users.filter(({ kind, name }) => kind !== "condition" || name !== "handler");
}

function entryOf(table: Value | undefined, key: string): Value | undefined {
  const entries = table?.kind === "operation" ? table.from : [];
  const position = entries.findLastIndex(({ name }) => name === entryName(key));
  // A spread below it may replace it.
  return entries.slice(position + 1).some(({ name }) => name === entryName()) ? undefined : entries[position];
}

/** Untouched lines compute it, from literals, libraries and globals that are as they were but for a library's settings. */
function isAsItWas(comparison: Comparison, entry: Value): boolean {
  const flows = comparison.flows.head;
  const { calls, variables } = flows;
  const parts = new Set(partsOf([entry]));
  for (const part of parts) {
    const { kind } = part;
    if (parts.size > MAX_PARTS || !/^(?:literal|operation|merge|load|store|call)$/.test(kind)) return false;
    if (isTouched(comparison, part) || (kind === "call" && calls.edgesOf(part).length > 0)) return false;
    if (kind !== "load" || part.node.via !== "name" || namesCallee(part)) continue;
    const { values: stores, unsearched } = variables.find("store", part);
    if (unsearched > 0 || stores.some(({ code }) => code.line > 0)) return false;
    for (const behind of partsOf(stores.filter(({ from }) => settingsIn(flows, from[0]).length === 0)))
      parts.add(behind);
  }
  return true;
}

function onlyStoreOf({ flows }: Comparison, load: Value): Value | undefined {
  const [store, other] = flows.head.variables.find("store", load).values;
  return !other && store?.node.via === "name" ? store : undefined;
}

function isTouched(comparison: Comparison, value: Value): boolean {
  return comparison.firstTouched(value.code.file.path, value) !== undefined;
}
