// The containers that code creates: what they start with, and what is put into them later.
import { remembered } from "../../../support/collections.ts";
import { type DisplayExpression, type ExpressionId, isPlainData, type PythonExpression, UNKNOWN } from "../detail.ts";
import type { Flow } from "./flow.ts";
import { LOOKUP } from "./keys.ts";
import type { Unit } from "./unit.ts";
import type { PlacedStore } from "./uses.ts";
import { type Container, CUT_VALUE, type Key, unknownFrom, type ValueCell } from "./values.ts";

/** What a new container holds. */
export interface Contents {
  items(out: ValueCell): void;
  keys?(out: ValueCell): void;
  /** Given for a dictionary whose entries are kept apart by key. */
  entry?(out: ValueCell, key: Key): void;
  readonly isDefault?: boolean;
}

export class Allocations {
  readonly #flow: Flow;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  display(unit: Unit, id: ExpressionId, { type, items, keys = [], summarized }: DisplayExpression): Container {
    const flow = this.#flow;
    const cellsOf = (ids: readonly ExpressionId[]) => ids.map((item) => flow.of(unit, item));
    if (type === "tuple") {
      const isFixed = !summarized && !items.some((item) => unit.expression(item).kind === "spread");
      return isFixed
        ? flow.containers.tupleOf(cellsOf(items))
        : flow.containers.listOf(flow.union(() => cellsOf(items)));
    }
    return this.allocate(unit, id, type, {
      items: (out) => {
        for (const value of items) includeStored(flow, out, { unit, value }, type);
      },
      keys: (out) => out.include(flow.union(() => cellsOf(keys))),
      entry: (out, wanted) => {
        items.forEach((value, index) => {
          includeStored(flow, out, { unit, key: keys[index] ?? UNKNOWN, value }, type, wanted);
        });
      },
    });
  }

  /** The container that the expression `id` stands for. */
  allocate(unit: Unit, id: ExpressionId, type: Container["type"], contents: Contents): Container {
    const flow = this.#flow;
    const filled = (start: (out: ValueCell) => void, add: (out: ValueCell, flow: Flow, store: PlacedStore) => void) =>
      flow.cell((out) => {
        start(out);
        this.#eachStore(out, container, unit, id, (writer, store) => add(out, writer, store));
      });
    const items = filled(contents.items, (out, writer, store) => includeStored(writer, out, store, type));
    const keys = filled(
      (out) => contents.keys?.(out),
      (out, writer, store) => out.include(writer.of(store.unit, store.key ?? UNKNOWN)),
    );
    const entries = new Map<Key, ValueCell>();
    const at = (key: Key) =>
      remembered(entries, key, () =>
        filled(
          (out) => (contents.entry ?? contents.items)(out, key),
          (out, writer, store) => includeStored(writer, out, store, type, key),
        ),
      );
    const { isDefault = false } = contents;
    const origin = unit.expression(id);
    const container: Container = {
      kind: "container",
      type,
      origin,
      isDefault,
      items,
      ...(type === "dict" && { keys, at }),
    };
    return container;
  }

  /** What `**mapping` supplies under one name. */
  includeEntry(out: ValueCell, mappings: ValueCell, key: Key): void {
    mappings.each((mapping) => {
      if (mapping.kind === "container" && mapping.at) out.include(this.#flow.containers.item(mapping, key));
      else if (mapping.kind !== "none") out.add(unknownFrom(mapping));
    });
  }

  /**
   * Looks in the function that creates the container, wherever a variable that first holds it is named, and in the
   * rest of its file. `found` is given the flow in which to follow the store.
   */
  #eachStore(
    out: ValueCell,
    container: Container,
    unit: Unit,
    id: ExpressionId,
    found: (flow: Flow, store: PlacedStore) => void,
  ): void {
    const flow = this.#flow;
    const consider = (there: Flow, store: PlacedStore, isLikely: boolean) =>
      there.of(store.unit, store.object).each((target) => {
        const isSame =
          target.kind === "container" && target.origin === container.origin && target.isDefault === container.isDefault;
        if (isSame || (isLikely && target === CUT_VALUE)) found(there, store);
      });
    const home = unit.scopeOf(id);
    unit.lookups.note(LOOKUP.itemStoresIn(home.id));
    const local = unit.stores.byScope.get(home) ?? [];
    for (const store of local) {
      if (store.object === id) found(flow, store);
      else if (unit.expression(store.object).kind !== "display") consider(flow, store, false);
    }
    const named = unit.holdersOf(id).map(({ name }) => flow.program.itemStores(unit, name));
    for (const stores of named) {
      const there = flow.follow(out, stores.length);
      if (there) for (const store of stores) consider(there, store, true);
    }
    unit.lookups.note(LOOKUP.itemStoresIn(unit.path));
    const { aliased } = unit.stores;
    const elsewhere = flow.beyond(aliased.length);
    if (elsewhere) for (const store of aliased) consider(elsewhere, store, false);
    // Any store that cannot be followed could fill any container. It is taken to fill those that are passed
    // somewhere, and those that are empty and not seen filled.
    const isSeenFilled = named.flat().length > 0 || local.some((store) => !store.isAliased);
    if (!isPassed(unit, id) && (!isEmpty(unit.expression(id)) || isSeenFilled)) return;
    const adding = aliased.filter(({ value }) => !isPlainData(unit.expression(value)));
    if (!elsewhere && adding.length > 0) out.add(CUT_VALUE);
    for (const { object } of adding)
      elsewhere?.of(unit, object).each((target) => target === CUT_VALUE && out.add(target));
  }
}

function isPassed(unit: Unit, id: ExpressionId): boolean {
  const created = unit.expression(id);
  const names = unit.holdersOf(id).map(({ name }) => name);
  for (const name of names) unit.lookups.note(LOOKUP.callsIn(unit.path, name));
  return (created.kind === "display" && created.isPassed) || names.some((name) => unit.uses.handedOn.has(name));
}

function isEmpty(created: PythonExpression): boolean {
  return created.kind === "display"
    ? created.items.length === 0
    : created.kind === "call" && created.positional.length === 0;
}

function includeStored(
  flow: Flow,
  out: ValueCell,
  { unit, key, value }: Pick<PlacedStore, "unit" | "key" | "value">,
  type: Container["type"],
  wanted?: Key,
): void {
  const stored = unit.expression(value);
  if (type === "dict" && stored.kind === "spread") {
    flow.of(unit, stored.object).each((source) => {
      if (wanted !== undefined && source.kind === "container" && source.keys)
        out.include(flow.containers.item(source, wanted));
      else flow.containers.includeMapped(out, source, 1);
    });
  } else if (wanted === undefined || (unit.literal(key) ?? wanted) === wanted) {
    out.include(flow.of(unit, value));
  }
}
