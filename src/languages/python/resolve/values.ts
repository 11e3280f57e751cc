// What an expression may evaluate to. Equal values are the same object, and a snapshot has finitely many.
import { remembered } from "../../../support/collections.ts";
import type { Cell } from "../../cells.ts";
import type { FunctionModel } from "../../models.ts";
import type { DisplayExpression, PythonExpression } from "../detail.ts";
import type { Overrides } from "./hierarchy.ts";
import type { Stem } from "./layout.ts";
import { PairMap } from "./pair-map.ts";
import type { Definition } from "./unit.ts";

export type AbstractValue =
  /** Anything at all. An attribute of it is looked up by name alone. */
  | { readonly kind: "unknown" }
  | { readonly kind: "none" }
  /** A string, bytes or a number, or a method of one. */
  | { readonly kind: "scalar" }
  | { readonly kind: "module"; readonly stem: Stem }
  | LibraryValue
  | FunctionValue
  /** Any of the methods in a slot. */
  | { readonly kind: "overrides"; readonly overrides: Overrides; readonly receiver: ObjectValue }
  | ObjectValue
  | { readonly kind: "super"; readonly definition: Definition; readonly receiver: ObjectValue }
  | Container
  | { readonly kind: "containerMethod"; readonly container: Container; readonly name: string }
  /** Something of which an annotation says only what it returns. */
  | { readonly kind: "callable"; readonly returns: ValueCell };

export type ValueCell = Cell<AbstractValue>;

/** Something outside the repository. */
export interface LibraryValue {
  readonly kind: "library";
  /** `named` is the object of that dotted name, `result` what calling it gives, and `member` an attribute of a result. */
  readonly form: "named" | "result" | "member";
  /** `agents.Agent`, under whatever alias it was imported. Of a member, only the kind of library is kept. */
  readonly name: string;
  /** What a result keeps, by its model: the class of a query's rows, the target of a thread. */
  readonly held?: AbstractValue;
  /** Which result it is, where that matters: a signal, a router. */
  readonly identity?: string;
  /** Set on a member that is a method with a model. `name` is then the method's. */
  readonly model?: FunctionModel;
  readonly receiver?: AbstractValue;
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
  /** The code that creates it, by which the flows of all budgets know it. */
  readonly origin?: PythonExpression;
  /** Set on the lists that `defaultdict(list)` creates, as against the dictionary itself. */
  readonly isDefault?: boolean;
  /** A dictionary's values, and any other container's elements. */
  readonly items: ValueCell;
  readonly keys?: ValueCell;
  /** The items at one index or key, when the container keeps them apart. Undefined for one it cannot place. */
  readonly at?: (key: Key) => ValueCell | undefined;
}

export type Key = string | number;

export const UNKNOWN_VALUE: AbstractValue = { kind: "unknown" };
/**
 * Unknown because a budget ran out, not because the code does not say. It could be any function or object of the
 * repository, so wherever it is used, there are guesses at all that it could hide.
 */
export const CUT_VALUE: AbstractValue = { kind: "unknown" };
export const NONE_VALUE: AbstractValue = { kind: "none" };
export const SCALAR_VALUE: AbstractValue = { kind: "scalar" };

export class ValuePool {
  readonly #modules = new Map<Stem, AbstractValue>();
  readonly #libraries = new PairMap<string, string, LibraryValue>();
  readonly #libraryObjects = new PairMap<string, AbstractValue | undefined, LibraryValue>();
  readonly #libraryMethods = new PairMap<string, AbstractValue, LibraryValue>();
  readonly #functions = new PairMap<Definition, ObjectValue | undefined, FunctionValue>();
  readonly #overrides = new PairMap<Overrides, ObjectValue, AbstractValue>();
  readonly #objects = new PairMap<string, Definition, ObjectValue>();
  readonly #supers = new PairMap<Definition, ObjectValue, AbstractValue>();
  readonly #containerMethods = new PairMap<string, Container, AbstractValue>();

  module(stem: Stem): AbstractValue {
    return remembered(this.#modules, stem, () => ({ kind: "module", stem }));
  }

  library(form: LibraryValue["form"], name: string): LibraryValue {
    return this.#libraries.get(form, name, () => ({ kind: "library", form, name }));
  }

  libraryObject(name: string, held: AbstractValue | undefined, identity?: string): LibraryValue {
    if (!held && identity === undefined) return this.library("result", name);
    const make = (): LibraryValue => ({ kind: "library", form: "result", name, held, identity });
    return this.#libraryObjects.get(`${name} ${identity}`, held, make);
  }

  libraryMethod(receiver: AbstractValue, name: string, model: FunctionModel): LibraryValue {
    return this.#libraryMethods.get(name, receiver, () => ({ kind: "library", form: "member", name, model, receiver }));
  }

  function(definition: Definition, receiver?: ObjectValue): FunctionValue {
    return this.#functions.get(definition, receiver, () => ({ kind: "function", definition, receiver }));
  }

  overrides(overrides: Overrides, receiver: ObjectValue): AbstractValue {
    return this.#overrides.get(overrides, receiver, () => ({ kind: "overrides", overrides, receiver }));
  }

  object(kind: ObjectValue["kind"], definition: Definition, orSubclass: boolean): ObjectValue {
    const form = orSubclass ? (kind === "class" ? "subclass" : "subinstance") : kind;
    return this.#objects.get(form, definition, () => ({ kind, definition, orSubclass }));
  }

  super(definition: Definition, receiver: ObjectValue): AbstractValue {
    return this.#supers.get(definition, receiver, () => ({ kind: "super", definition, receiver }));
  }

  containerMethod(container: Container, name: string): AbstractValue {
    return this.#containerMethods.get(name, container, () => ({ kind: "containerMethod", container, name }));
  }
}

/** What code that cannot be followed makes of a value. One that was cut off stays so. */
export function unknownFrom(value: AbstractValue): AbstractValue {
  return value.kind === "unknown" ? value : UNKNOWN_VALUE;
}

export function isObject(value: AbstractValue): value is ObjectValue {
  return value.kind === "class" || value.kind === "instance";
}
