// Turns declared types into values, and decides when a declaration makes value flow unnecessary.
import { remembered } from "../../../support/collections.ts";
import type { ExpressionId } from "../detail.ts";
import type { Flow } from "./flow.ts";
import { type ContainerType, type DeclaredType, isAny, type TypeOption } from "./types.ts";
import type { Definition, Unit } from "./unit.ts";
import {
  type AbstractValue,
  CUT_VALUE,
  type Key,
  NONE_VALUE,
  SCALAR_VALUE,
  UNKNOWN_VALUE,
  type ValueCell,
} from "./values.ts";

/** What the type variables of one call stand for. */
export type Substitution = (variable: string) => ValueCell | undefined;

export class DeclaredValues {
  readonly #flow: Flow;
  /** By the type's text, so that the many `list[str]` of a repository are one value. */
  readonly #shared = new Map<string, AbstractValue>();
  readonly #serials = new Map<Definition, number>();

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  /** Adds what the annotation says, and tells whether that is all there is to know. */
  settles(out: ValueCell, unit: Unit, annotation: ExpressionId | undefined): boolean {
    if (annotation === undefined) return false;
    const type = this.#flow.types.of(unit, annotation);
    // `Any` says nothing, so only the flow can make the value unknown.
    this.include(out, type.flatMap(withoutAny));
    return this.#flow.types.isComplete(type);
  }

  /** Takes in the values that flow to a declared place. An unknown one is known to have the declared type. */
  constrained(out: ValueCell, unit: Unit, annotation: ExpressionId | undefined): (value: AbstractValue) => void {
    const type = annotation === undefined ? undefined : this.#flow.types.of(unit, annotation);
    if (!type || isAny(type)) return (value) => out.add(value);
    return (value) => {
      if (value === CUT_VALUE) this.include(out, cutOff(type));
      else if (value !== UNKNOWN_VALUE) out.add(value);
    };
  }

  include(out: ValueCell, type: DeclaredType, substitution?: Substitution): void {
    for (const option of type) {
      if (option.kind === "library" && option.held) this.#includeHolder(out, option.name, option.held);
      else if (option.kind !== "variable") out.add(this.#valueOf(option, substitution));
      else {
        const actual = substitution?.(option.name);
        if (actual) out.include(actual);
        else this.include(out, option.bound);
      }
    }
  }

  #includeHolder(out: ValueCell, name: string, held: DeclaredType): void {
    const { pool, program } = this.#flow;
    const options = program.catalog.classes([name]).length > 0 ? held.filter(({ kind }) => kind !== "variable") : [];
    if (options.length === 0) out.add(pool.library("result", name));
    for (const option of options) {
      const type = option.kind === "instance" ? ({ ...option, kind: "class" } as const) : option;
      if (type.kind !== "variable") out.add(pool.libraryObject(name, this.#valueOf(type)));
    }
  }

  #valueOf(option: Exclude<TypeOption, { kind: "variable" }>, substitution?: Substitution): AbstractValue {
    const { pool } = this.#flow;
    switch (option.kind) {
      case "any":
        return UNKNOWN_VALUE;
      case "cut":
        return CUT_VALUE;
      case "none":
        return NONE_VALUE;
      case "scalar":
        return SCALAR_VALUE;
      case "library":
        return pool.library("result", option.name);
      case "class":
      case "instance":
        return pool.object(option.kind, option.definition, true);
      default: {
        const create = (): AbstractValue =>
          option.kind === "callable"
            ? { kind: "callable", returns: this.#cellOf(option.returns, substitution) }
            : this.#containerOf(option, substitution);
        return substitution ? create() : remembered(this.#shared, this.#textOf(option), create);
      }
    }
  }

  #containerOf({ type, items, keys, positions }: ContainerType, substitution?: Substitution): AbstractValue {
    const cells = positions?.map((position) => this.#cellOf(position, substitution));
    const at = cells && ((key: Key) => cells.at(Number(key)));
    return {
      kind: "container",
      type,
      items: this.#cellOf(items, substitution),
      ...(keys && { keys: this.#cellOf(keys, substitution) }),
      ...(at && { at }),
    };
  }

  #cellOf(type: DeclaredType, substitution?: Substitution): ValueCell {
    return this.#flow.cell((out) => this.include(out, type, substitution));
  }

  #textOf(option: TypeOption): string {
    return JSON.stringify(option, (key, value) =>
      key === "definition" ? remembered(this.#serials, value, () => this.#serials.size) : value,
    );
  }
}

/** The type, with a mark wherever it does not say which code runs: `list[Callable]` holds values that were cut off. */
function cutOff(type: DeclaredType): DeclaredType {
  return type.flatMap((option): DeclaredType => {
    if (option.kind === "variable") return cutOff(option.bound);
    if (option.kind === "any" || option.kind === "callable") return [{ kind: "cut" }];
    if (option.kind !== "container") return [option];
    const { items, keys, positions } = option;
    return [{ ...option, items: cutOff(items), keys: keys && cutOff(keys), positions: positions?.map(cutOff) }];
  });
}

function withoutAny(option: TypeOption): DeclaredType {
  return option.kind === "any" ? [] : option.kind === "variable" ? option.bound.flatMap(withoutAny) : [option];
}
