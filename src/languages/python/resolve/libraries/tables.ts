// What the product stores in a library's dictionaries of callbacks:
//   app.dependency_overrides[current_user] = guest
//   environment.filters.update({"price": price})
import type { ExpressionId } from "../../detail.ts";
import type { Statics } from "../flow.ts";
import type { Definition, Unit } from "../unit.ts";
import type { Written } from "./model-uses.ts";
import { registered, registeredDefinitions } from "./operands.ts";

const REPLACEMENTS = "replacement";

interface TableEntry {
  readonly registry: string;
  readonly keys: readonly string[];
  readonly callback: Definition;
  readonly line: number;
}

export function tableEntriesIn(statics: Statics, unit: Unit): TableEntry[] {
  const { evident, program } = statics;
  const { tables, tableNames } = program.catalog;
  return (unit.realm === "product" ? unit.detail.stores : []).flatMap(({ object, attribute, key, value, line }) => {
    const table = attribute === undefined ? unit.expression(object) : { object, name: attribute };
    if (!("object" in table && "name" in table && tableNames.has(table.name))) return [];
    const types = evident
      .objects(unit, table.object)
      .flatMap((one) => one.types.flatMap((type) => program.catalog.classTable.withBases(type)));
    const [registry] = [...types, "?"].flatMap((type) => tables.get(`${type}.${table.name}`) ?? []);
    if (registry === undefined) return [];
    const stored = unit.expression(value);
    const pairs =
      key !== undefined && stored.kind !== "spread"
        ? [{ unit, key, value }]
        : pairsIn(statics, unit, stored.kind === "spread" ? stored.object : value);
    return pairs.flatMap(({ unit, key, value }) => {
      const keys = keysOf(statics, { unit, id: key });
      return evident.definitions({ unit, id: value }).map((callback) => ({ registry, keys, callback, line }));
    });
  });
}

/** The functions and classes that a library injects in place of a dependency. */
export function replacementsFor(statics: Statics, dependency: Written): Definition[] {
  return keysOf(statics, dependency).flatMap((key) => registeredDefinitions(statics, REPLACEMENTS, key));
}

/** The lines that make it so. It notes no look-up, so no stored answer may depend on it. */
export function placesReplacing(statics: Statics, dependency: Written): (TableEntry & { readonly path: string })[] {
  const keys = keysOf(statics, dependency);
  const paths = new Set(keys.flatMap((key) => registered(statics, REPLACEMENTS, key)).map(({ by }) => by.path));
  return statics.program
    .unitsAt(paths)
    .flatMap((unit) => tableEntriesIn(statics, unit).map((entry) => ({ ...entry, path: unit.path })))
    .filter((entry) => entry.registry === REPLACEMENTS && entry.keys.some((key) => keys.includes(key)));
}

function pairsIn({ evident }: Statics, home: Unit, id: ExpressionId) {
  return evident.values({ unit: home, id }).flatMap((found) => {
    const display = found.kind === "computed" ? found.unit.expression(found.id) : undefined;
    if (found.kind !== "computed" || display?.kind !== "display") return [];
    return (display.keys ?? []).map((key, at) => ({ unit: found.unit, key, value: display.items[at] as ExpressionId }));
  });
}

/** A text, a function or a class of ours, or a library's object. */
function keysOf({ evident }: Statics, written: Written): string[] {
  const text = written.unit.literal(written.id);
  if (text !== undefined) return [String(text)];
  return [
    ...evident.definitions(written).map(({ id }) => id),
    ...evident.objects(written.unit, written.id).flatMap(({ identity }) => identity ?? []),
  ];
}
