// Tells the entries of a changed table that are as they were.
//     const LIMITS = { rows: 10,
//   +                  columns: 4 };    // nothing new comes to `LIMITS.rows`
import { entryName } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { partsOf, type Value } from "../../values/value.ts";
import type { Comparison } from "../comparison.ts";

/** Whether a value at head is the load of such an entry, and a constant. */
export function isKeptEntry(comparison: Comparison, { kind, name, from: [table] }: Value): boolean {
  if (kind !== "load" || table?.kind !== "load" || table.node.via !== "name") return false;
  // Only there are all the stores of a global known.
  if (!conventionsOf(table.code.file.path).importsGlobals) return false;
  const [store, other] = comparison.flows.head.variables.find("store", table).values;
  const isTouched = (value: Value): boolean => comparison.firstTouched(value.code.file.path, value) !== undefined;
  if (!store || other || !isTouched(store)) return false;
  const entries = store.from[0]?.from ?? [];
  const position = entries.findLastIndex((entry) => entry.name === entryName(name));
  const mayReplace = (later: Value): boolean => later.name === entryName();
  const entry = entries.slice(position + 1).some(mayReplace) ? undefined : entries[position];
  return (
    entry !== undefined &&
    !isTouched(entry) &&
    partsOf([entry]).every((part) => /^(?:literal|operation)$/.test(part.kind))
  );
}
