// The types of C++ expressions, as far as they decide which function a call means.
import { type Entity, NO_ENTITIES } from "./catalog.ts";

export interface Type {
  /**
   * `library`: named, but not defined in the repository. `parameter`: a template parameter with no argument.
   * `function`: a function or a pointer to one. `list`: a braced list.
   */
  readonly kind: "class" | "enum" | "builtin" | "library" | "function" | "list" | "parameter" | "unknown";
  /** Unqualified. Empty for a library type of which nothing else is known. */
  readonly name: string;
  /** The definitions that a class may have: one for each platform, or each specialization that could apply. */
  readonly variants: readonly Entity[];
  /** Template arguments; a function's result and then its parameters; a list's items. */
  readonly args: readonly Type[];
  /** Array dimensions count too. */
  readonly pointers: number;
  readonly isArray: boolean;
  /** Of the innermost type. */
  readonly isConst: boolean;
  readonly reference: "" | "&" | "&&";
  /** The expression makes a new object, rather than naming one. */
  readonly isTemporary: boolean;
  /** For a function type: the functions that the value is, and the places from which it was read. */
  readonly origins: readonly Origin[];
  /** An expanded parameter pack, which stands for any number of arguments. */
  readonly isPack?: boolean;
  /** For an item of a list: the field that it names. */
  readonly designator?: string;
}

/** A function, a field or a global; or, with `parameter`, that parameter of a function. */
export interface Origin {
  readonly entity: Entity;
  readonly parameter?: number;
}

/** The arguments of template parameters, by name. */
export type Bindings = ReadonlyMap<string, Type>;

/** A declaration that a look-up found, and the class in which it did. */
export interface Found {
  readonly entity: Entity;
  readonly owner?: Type;
}

export const UNKNOWN: Type = {
  kind: "unknown",
  name: "",
  variants: NO_ENTITIES,
  args: [],
  pointers: 0,
  isArray: false,
  isConst: false,
  reference: "",
  isTemporary: false,
  origins: [],
};

export const OPAQUE = library("");
export const BOOL = builtin("bool");
export const INT = builtin("int");

export function builtin(name: string): Type {
  return { ...UNKNOWN, kind: "builtin", name };
}

export function library(name: string, ...args: readonly Type[]): Type {
  return { ...UNKNOWN, kind: "library", name, args };
}

export function classType(variants: readonly Entity[], args: readonly Type[] = []): Type {
  return { ...UNKNOWN, kind: "class", name: variants[0]?.symbol.name ?? "", variants, args };
}

export function pointerTo(type: Type): Type {
  return type.kind === "function"
    ? type
    : { ...type, pointers: type.pointers + 1, isArray: false, reference: "", isTemporary: false };
}

/** What a pointer points at, which may be of a derived class. */
export function pointee(type: Type): Type {
  return { ...type, pointers: Math.max(0, type.pointers - 1), reference: type.isArray ? "" : "&", isTemporary: false };
}

/** As declared by `auto`. */
export function decayed(type: Type): Type {
  return { ...type, isArray: false, isConst: type.isConst && type.pointers > 0, reference: "", isTemporary: false };
}

export function isUnknown({ kind }: Type): boolean {
  return kind === "unknown" || kind === "parameter";
}

/** An object of one of the repository's classes, not a pointer to one. */
export function isObject({ kind, pointers }: Type): boolean {
  return kind === "class" && pointers === 0;
}

export function involvesRepository(type: Type): boolean {
  return type.kind === "class" || isUnknown(type) || type.args.some(involvesRepository);
}

/** Whether two types, pointers and qualifiers aside, could be the same. */
export function couldBeSame(a: Type, b: Type): boolean {
  if (isUnknown(a) || isUnknown(b)) return true;
  if (a.kind !== b.kind || a.name !== b.name) return false;
  if (a.variants[0]?.symbol.qualifiedName !== b.variants[0]?.symbol.qualifiedName && !sharesVariant(a, b)) return false;
  return a.args.every((arg, index) => {
    const other = b.args[index];
    return !other || isUnknown(arg) || isUnknown(other) || (arg.pointers === other.pointers && couldBeSame(arg, other));
  });
}

export function sharesVariant(a: Type, b: Type): boolean {
  return a.variants.some((variant) => b.variants.includes(variant));
}

/** Binds the template parameters in `pattern` so that it becomes `actual`. */
export function deduce(pattern: Type, actual: Type, bindings: Map<string, Type>): void {
  if (pattern.kind === "parameter") {
    if (actual.pointers < pattern.pointers || bindings.has(pattern.name) || actual.kind === "list") return;
    bindings.set(pattern.name, decayed({ ...actual, pointers: actual.pointers - pattern.pointers }));
  } else if (pattern.name === actual.name) {
    for (const [index, arg] of pattern.args.entries()) deduce(arg, actual.args[index] ?? UNKNOWN, bindings);
  }
}
