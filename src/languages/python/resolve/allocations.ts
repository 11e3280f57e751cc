// The containers that code creates: what they start with, and what is put into them later.
import { remembered } from "../../../support/collections.ts";
import { type DisplayExpression, type ExpressionId, type Store, UNKNOWN } from "../detail.ts";
import type { Flow } from "./flow.ts";
import type { Unit } from "./unit.ts";
import { type Container, type Key, UNKNOWN_VALUE, type Values } from "./values.ts";

/** What a new container holds. */
export interface Contents {
  items(out: Values): void;
  keys?(out: Values): void;
  /** Given for a dictionary whose entries are kept apart by key. */
  entry?(out: Values, key: Key): void;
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
        for (const value of items) this.#includeStored(out, unit, { value }, type);
      },
      keys: (out) => out.include(flow.union(() => cellsOf(keys))),
      entry: (out, wanted) => {
        items.forEach((value, index) => {
          this.#includeStored(out, unit, { key: keys[index] ?? UNKNOWN, value }, type, wanted);
        });
      },
    });
  }

  /** The container that the expression `id` stands for. */
  allocate(unit: Unit, id: ExpressionId, type: Container["type"], contents: Contents): Container {
    const flow = this.#flow;
    const filled = (start: (out: Values) => void, add: (out: Values, writer: Unit, store: Store) => void) =>
      flow.cell((out) => {
        start(out);
        this.#eachStore(container, unit, id, (writer, store) => add(out, writer, store));
      });
    const items = filled(contents.items, (out, writer, store) => this.#includeStored(out, writer, store, type));
    const keys = filled(
      (out) => contents.keys?.(out),
      (out, writer, { key }) => out.include(flow.of(writer, key ?? UNKNOWN)),
    );
    const entries = new Map<Key, Values>();
    const at = (key: Key) =>
      remembered(entries, key, () =>
        filled(
          (out) => (contents.entry ?? contents.items)(out, key),
          (out, writer, store) => this.#includeStored(out, writer, store, type, key),
        ),
      );
    const container: Container = { kind: "container", type, items, ...(type === "dict" && { keys, at }) };
    return container;
  }

  /** What `**mapping` supplies under one name. */
  includeEntry(out: Values, mappings: Values, key: Key): void {
    mappings.each((mapping) => {
      if (mapping.kind === "container" && mapping.at) out.include(this.#flow.containers.item(mapping, key));
      else if (mapping.kind !== "none") out.add(UNKNOWN_VALUE);
    });
  }

  #includeStored(
    out: Values,
    unit: Unit,
    { key, value }: Pick<Store, "key" | "value">,
    type: Container["type"],
    wanted?: Key,
  ): void {
    const flow = this.#flow;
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

  /** Looks in the file that creates the container, and wherever the variable that first holds it is named. */
  #eachStore(container: Container, unit: Unit, id: ExpressionId, found: (writer: Unit, store: Store) => void): void {
    const consider = (writer: Unit, store: Store) =>
      this.#flow.of(writer, store.object).each((target) => {
        if (target === container) found(writer, store);
      });
    for (const store of unit.storesTo(undefined)) {
      if (store.object === id) found(unit, store);
      else if (unit.expression(store.object).kind !== "display") consider(unit, store);
    }
    for (const { home, name } of unit.holdersOf(id)) {
      for (const writer of this.#flow.attributes.unitsNear(home, name)) {
        if (writer === unit) continue;
        for (const store of writer.storesTo(undefined))
          if (writer.spelling(store.object) === name) consider(writer, store);
      }
    }
  }
}
