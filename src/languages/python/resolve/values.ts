// What an expression may evaluate to. Equal values are the same object, and a snapshot has finitely many.
import { remembered } from "../../../support/collections.ts";
import type { DisplayExpression } from "../detail.ts";
import type { Cell } from "./cells.ts";
import type { Stem } from "./layout.ts";
import { Memo } from "./memo.ts";
import type { Definition } from "./unit.ts";

export type Value =
  /** Anything at all. An attribute of it is looked up by name alone. */
  | { readonly kind: "unknown" }
  | { readonly kind: "none" }
  /** A string, bytes or a number, or a method of one. */
  | { readonly kind: "scalar" }
  | { readonly kind: "module"; readonly stem: Stem }
  | LibraryValue
  | FunctionValue
  | ObjectValue
  | { readonly kind: "super"; readonly definition: Definition; readonly receiver: ObjectValue }
  | Container
  | { readonly kind: "containerMethod"; readonly container: Container; readonly name: string }
  /** Something of which an annotation says only what it returns. */
  | { readonly kind: "callable"; readonly returns: Values };

export type Values = Cell<Value>;

/** Something outside the repository. */
export interface LibraryValue {
  readonly kind: "library";
  /** `named` is the object of that dotted name, `result` what calling it gives, and `member` an attribute of a result. */
  readonly form: "named" | "result" | "member";
  /** `agents.Agent`, under whatever alias it was imported.  Of a member, only the kind of library is kept. */
  readonly name: string;
}

export interface FunctionValue {
  readonly kind: "function";
  readonly definition: Definition;
  /** What it is bound to, which fills its first parameter. */
  readonly receiver?: ObjectValue;
}

/** A class of the repository, or an instance of one. */
export interface ObjectValue {
  readonly kind: "class" | "instance";
  readonly definition: Definition;
  /** True when only a base is known, as for `self` and for annotations. */
  readonly orSubclass: boolean;
}

/** A builtin collection, an iterator or a library's context manager. */
export interface Container {
  readonly kind: "container";
  readonly type: DisplayExpression["type"];
  /** A dictionary's values, and any other container's elements. */
  readonly items: Values;
  readonly keys?: Values;
  /** The items at one index or key, when the container keeps them apart. Undefined for one it cannot place. */
  readonly at?: (key: Key) => Values | undefined;
}

export type Key = string | number;

export const UNKNOWN_VALUE: Value = { kind: "unknown" };
export const NONE_VALUE: Value = { kind: "none" };
export const SCALAR_VALUE: Value = { kind: "scalar" };

export class ValuePool {
  readonly #modules = new Map<Stem, Value>();
  readonly #libraries = new Memo<string, string, LibraryValue>();
  readonly #functions = new Memo<Definition, ObjectValue | undefined, FunctionValue>();
  readonly #objects = new Memo<Definition, string, ObjectValue>();
  readonly #supers = new Memo<Definition, ObjectValue, Value>();
  readonly #containerMethods = new Memo<Container, string, Value>();

  module(stem: Stem): Value {
    return remembered(this.#modules, stem, () => ({ kind: "module", stem }));
  }

  library(form: LibraryValue["form"], name: string): LibraryValue {
    return this.#libraries.get(form, name, () => ({ kind: "library", form, name }));
  }

  function(definition: Definition, receiver?: ObjectValue): FunctionValue {
    return this.#functions.get(definition, receiver, () => ({
      kind: "function",
      definition,
      ...(receiver && { receiver }),
    }));
  }

  object(kind: ObjectValue["kind"], definition: Definition, orSubclass: boolean): ObjectValue {
    return this.#objects.get(definition, orSubclass ? `${kind}+` : kind, () => ({ kind, definition, orSubclass }));
  }

  super(definition: Definition, receiver: ObjectValue): Value {
    return this.#supers.get(definition, receiver, () => ({ kind: "super", definition, receiver }));
  }

  containerMethod(container: Container, name: string): Value {
    return this.#containerMethods.get(container, name, () => ({ kind: "containerMethod", container, name }));
  }
}

export function isObject(value: Value): value is ObjectValue {
  return value.kind === "class" || value.kind === "instance";
}
