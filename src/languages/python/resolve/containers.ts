// What iterating, indexing, unpacking and `with` take out of any value.

import type { Flow } from "./flow.ts";
import { partOfLibrary } from "./libraries/opaque.ts";
import { includeResult, methodOf } from "./libraries/operands.ts";
import { PairMap } from "./pair-map.ts";
import type { BoundVariable } from "./unit.ts";
import {
  type AbstractValue,
  type Container,
  CUT_VALUE,
  type Key,
  SCALAR_VALUE,
  UNKNOWN_VALUE,
  type ValueCell,
} from "./values.ts";

export class Containers {
  readonly #flow: Flow;
  readonly #parts = new PairMap<string, AbstractValue, ValueCell>();
  #knownStrings: Container | undefined;
  #knownCutList: Container | undefined;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  /** A list of strings. */
  get strings(): Container {
    this.#knownStrings ??= this.listOf(this.#flow.just(SCALAR_VALUE));
    return this.#knownStrings;
  }

  /** A list whose items were cut off. */
  get cutList(): Container {
    this.#knownCutList ??= this.listOf(this.#flow.just(CUT_VALUE));
    return this.#knownCutList;
  }

  listOf(items: ValueCell): Container {
    return { kind: "container", type: "list", items };
  }

  tupleOf(positions: readonly ValueCell[]): Container {
    const items = this.#flow.union(() => positions);
    return { kind: "container", type: "tuple", items, at: (key) => positions.at(Number(key)) ?? this.#flow.nothing };
  }

  /** The elements of everything in `iterables`. */
  elementsOf(iterables: ValueCell): ValueCell {
    return this.#flow.cell((out) => iterables.each((iterable) => out.include(this.element(iterable))));
  }

  element(value: AbstractValue): ValueCell {
    if (value.kind === "container") return value.keys ?? value.items;
    return this.#part(value, "element", (out) => {
      if (value.kind !== "instance") return this.#includeOfLibrary(out, value, "__iter__");
      const { results, hierarchy } = this.#flow;
      const fields = this.#tupleFields(value);
      for (const field of fields) out.include(this.#flow.variable(field));
      const method = ["__iter__", "__aiter__", "__next__", "__getitem__"].find((name) =>
        hierarchy.has(value.definition, name),
      );
      if (method === "__next__" || method === "__getitem__") return out.include(results.ofMethod(value, method));
      if (!method) return fields.length > 0 ? undefined : this.#includeOfLibrary(out, value, "__iter__");
      results.ofMethod(value, method).each((iterator) => {
        out.include(
          iterator.kind === "instance"
            ? results.ofMethod(iterator, method === "__iter__" ? "__next__" : "__anext__")
            : this.element(iterator),
        );
      });
    });
  }

  item(value: AbstractValue, key: Key | undefined): ValueCell {
    if (value.kind === "container") return (key === undefined ? undefined : value.at?.(key)) ?? value.items;
    // `Stack[int]` is still the class, and `Color["RED"]` one of its instances.
    if (
      value.kind === "class" ||
      (value.kind === "library" && /\.[A-Z][a-z]\w*$/.test(value.name) && value.form === "named")
    ) {
      return this.#flow.just(value);
    }
    const field = typeof key === "number" ? this.#tupleFields(value).at(key) : undefined;
    if (field) return this.#flow.variable(field);
    return this.#part(value, "item", (out) => {
      const isIndexable = value.kind === "instance" && this.#flow.hierarchy.has(value.definition, "__getitem__");
      if (isIndexable) out.include(this.#flow.results.ofMethod(value, "__getitem__"));
      else this.#includeOfLibrary(out, value, "__getitem__");
    });
  }

  slice(value: AbstractValue): ValueCell {
    if (value.kind === "instance") return this.item(value, undefined);
    if (value.kind !== "container" || value.type !== "tuple") return this.#flow.just(value);
    return this.#part(value, "slice", (out) => out.add(this.listOf(value.items)));
  }

  unpacked(value: AbstractValue, index: number): ValueCell {
    if (value.kind === "container" && value.type === "tuple") return this.item(value, index);
    const field = this.#tupleFields(value).at(index);
    return field ? this.#flow.variable(field) : this.element(value);
  }

  entered(value: AbstractValue): ValueCell {
    // A generator is entered only once `contextmanager` has wrapped it, and then gives what it yields.
    if (value.kind === "container") return value.items;
    const method = ["__enter__", "__aenter__"].find(
      (name) => value.kind === "instance" && this.#flow.hierarchy.has(value.definition, name),
    );
    return method ? this.#flow.results.ofMethod(value, method) : this.#flow.just(value);
  }

  /** What calling a container's method gives, apart from any default among its arguments. */
  resultOf(container: Container, method: string, key?: Key): ValueCell {
    if (/^(?:get|get_nowait|pop|popleft|setdefault|send)$/.test(method)) return this.item(container, key);
    if (/^(?:copy|union|intersection|difference)$/.test(method)) return this.#flow.just(container);
    return this.#part(container, method, (out) => {
      const { items, keys = items } = container;
      if (method === "keys" || method === "values") out.add(this.listOf(method === "keys" ? keys : items));
      else if (method === "popitem") out.add(this.tupleOf([keys, items]));
      else if (method === "items") out.add(this.listOf(this.resultOf(container, "popitem")));
      else out.add(SCALAR_VALUE);
    });
  }

  /** The values of a dictionary, or of the pairs that would make one. */
  includeMapped(out: ValueCell, source: AbstractValue, position: 0 | 1): void {
    if (source.kind === "container" && source.keys) out.include(position === 0 ? source.keys : source.items);
    else this.element(source).each((pair) => out.include(this.unpacked(pair, position)));
  }

  /** In a model, the result of `__iter__` is the element itself. */
  #includeOfLibrary(out: ValueCell, value: AbstractValue, method: string): void {
    const flow = this.#flow;
    const invocation = methodOf(flow, value, method);
    // In `for tag in note.tags`, a relation is taken both for one record and for a list of them.
    if (value.kind === "instance" && flow.isRecord(value.definition)) return;
    if (!invocation || !includeResult(flow, out, invocation))
      out.add(value.kind === "library" ? partOfLibrary(flow, value.name) : UNKNOWN_VALUE);
  }

  #part(value: AbstractValue, name: string, rule: (out: ValueCell) => void): ValueCell {
    if (value.kind === "scalar" || value.kind === "unknown") return this.#flow.just(value);
    return this.#parts.get(name, value, () => this.#flow.cell(value.kind === "none" ? () => {} : rule));
  }

  #tupleFields(value: AbstractValue): BoundVariable[] {
    const { hierarchy } = this.#flow;
    if (
      value.kind !== "instance" ||
      !hierarchy.lineage(value.definition).libraries.some((base) => base.endsWith(".NamedTuple"))
    )
      return [];
    return hierarchy.order(value.definition).at(-1)?.annotatedVariables ?? [];
  }
}
