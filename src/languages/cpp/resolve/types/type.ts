// The types of C++ expressions, as far as they decide which function a call means.
import { preferring, unique } from "../../../../support/collections.ts";
import { type Entity, isFunction, NO_ENTITIES } from "../names/entity.ts";

export interface CppType {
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
  readonly args: readonly CppType[];
  /** Array dimensions count too. */
  readonly pointers: number;
  /** All of `pointers` are dimensions. */
  readonly isArray: boolean;
  /** Of the innermost type. */
  readonly isConst: boolean;
  readonly reference: "" | "&" | "&&";
  /** The expression makes a new object, rather than naming one. */
  readonly isTemporary: boolean;
  /** For a function type: the functions that the value is, and the places from which it was read. */
  readonly origins: readonly ValueOrigin[];
  /** For a `library` type: nothing shows that it is one, so its methods may be the repository's. */
  readonly isUndeclared: boolean;
  /** A parameter pack, which stands for any number of arguments. If they are known, it is the `list` of them. */
  readonly isPack: boolean;
  /** For an item of a list: the field that it names. */
  readonly designator: string;
  /** For a lambda: reports the edges of its body again, as those of the line that uses it. */
  readonly rerun: ((line: number) => void) | undefined;
  /** For a pointer or reference: how the object came into the function, or that it is of just this class. */
  readonly referent: number | "this" | "exact" | "any";
  /** Kept by `identityOf`. */
  identity: string | undefined;
}

/** A function, a field or a global; or, with `parameter`, that parameter of a function, or its result. */
export interface ValueOrigin {
  readonly entity: Entity;
  readonly parameter?: number | "result";
  /** The parameter or result is that of every override in this slot. */
  readonly slot?: string;
  /** In place of the entity: any field of this name. */
  readonly field?: string;
  /**
   * It stands for a lambda: the entity holds its lines, or it calls the entity, the overrides in `slot`, or a pointer.
   * A holder that is a `template` knows its calls only from its instances, so it is followed whole.
   */
  readonly lambda?: "holder" | "template" | "callee" | "overrides" | "pointer";
}

/** Whether an origin is a function itself, rather than a place that holds one. */
export function isDirect({ entity, parameter, lambda }: ValueOrigin): boolean {
  return parameter === undefined && lambda === undefined && isFunction(entity);
}

export function isPlace(origin: ValueOrigin): boolean {
  return !isDirect(origin) && !isLambda(origin);
}

export function isLambda({ lambda }: ValueOrigin): boolean {
  return lambda !== undefined;
}

/** A declaration that a look-up found, and the class in which it did. */
export interface Found {
  readonly entity: Entity;
  readonly owner?: CppType;
}

export const UNKNOWN: CppType = {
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
  isUndeclared: false,
  isPack: false,
  designator: "",
  rerun: undefined,
  referent: "any",
  identity: undefined,
};

export const NO_TYPES: readonly CppType[] = [];
export const OPAQUE = library("");
export const BOOL = builtin("bool");
export const INT = builtin("int");

/** As a spread, but every copy has the same shape, on which the engine is several times quicker. */
export function typeWith(type: CppType, changes: Partial<CppType>): CppType {
  return {
    kind: changes.kind ?? type.kind,
    name: changes.name ?? type.name,
    variants: changes.variants ?? type.variants,
    args: changes.args ?? type.args,
    pointers: changes.pointers ?? type.pointers,
    isArray: changes.isArray ?? type.isArray,
    isConst: changes.isConst ?? type.isConst,
    reference: changes.reference ?? type.reference,
    isTemporary: changes.isTemporary ?? type.isTemporary,
    origins: changes.origins ?? type.origins,
    isUndeclared: changes.isUndeclared ?? type.isUndeclared,
    isPack: changes.isPack ?? type.isPack,
    designator: changes.designator ?? type.designator,
    rerun: changes.rerun ?? type.rerun,
    referent: changes.referent ?? type.referent,
    identity: undefined,
  };
}

export function builtin(name: string): CppType {
  return typeWith(UNKNOWN, { kind: "builtin", name });
}

export function library(name: string, ...args: readonly CppType[]): CppType {
  return typeWith(UNKNOWN, { kind: "library", name, args });
}

export function classType(variants: readonly Entity[], args: readonly CppType[] = []): CppType {
  return typeWith(UNKNOWN, { kind: "class", name: variants[0]?.symbol.name ?? "", variants, args });
}

/** Each branch of an `#if` may give one name another class, or a smart pointer to another. */
export function eitherOf(types: readonly CppType[]): CppType {
  const [chosen = UNKNOWN, ...others] = preferring(types, ({ kind }) => kind === "class");
  if (others.length === 0) return chosen;
  if (chosen.kind === "class")
    return typeWith(chosen, { variants: unique([chosen, ...others].flatMap(({ variants }) => variants)) });
  const alike = chosen.kind === "library" ? types.filter(({ name }) => name === chosen.name) : [];
  const args = alike.length > 1 && chosen.args.map((_, at) => eitherOf(alike.flatMap((type) => type.args[at] ?? [])));
  return args ? typeWith(chosen, { args }) : chosen;
}

export function functionType(result: CppType, parameters: readonly CppType[]): CppType {
  return typeWith(UNKNOWN, { kind: "function", args: [result, ...parameters] });
}

export function pointerTo(type: CppType): CppType {
  return type.kind === "function"
    ? type
    : typeWith(type, { pointers: type.pointers + 1, isArray: false, reference: "", isTemporary: false });
}

/** What a pointer points at, which may be of a derived class. */
export function pointee(type: CppType): CppType {
  return typeWith(type, {
    pointers: Math.max(0, type.pointers - 1),
    reference: type.isArray ? "" : "&",
    isTemporary: false,
  });
}

/** As declared by `auto`. */
export function decayed(type: CppType): CppType {
  return typeWith(type, {
    isArray: false,
    isConst: type.isConst && type.pointers > 0,
    reference: "",
    isTemporary: false,
  });
}

/** The type of a variable that is declared as `auto`, `const auto&` or the like, given its value's. */
export function asAuto(written: string, value: CppType): CppType {
  const named = value.name === "0" ? INT : value;
  const type: CppType = /&$|decltype/.test(written)
    ? typeWith(named, { reference: "&", isTemporary: false })
    : decayed(named);
  return typeWith(type, {
    isConst: type.isConst || (type.pointers === 0 && /\bconst\b/.test(written)),
    referent: "any",
  });
}

export function isKnownPack({ kind, isPack }: CppType): boolean {
  return isPack && kind === "list";
}

/** With the items of each known pack in its place. */
export function unpacked(types: readonly CppType[]): CppType[] {
  return types.flatMap((type) => (isKnownPack(type) ? unpacked(type.args) : type));
}

/** `0` or `nullptr`. */
export function isNull({ name }: CppType): boolean {
  return name === "0" || name === "nullptr_t";
}

/** How libraries name their types of callbacks, and programs the fields that hold one: `uv_close_cb`, `TaskFunction_t`. */
const CALLBACK_NAME = /(?:(?:^|_)(?:cb|fn|fun|proc)|func|function|callback|handler|hook|routine)(?:_t|_type|_?ptr)?$/i;

export function namesCallback(name: string): boolean {
  return CALLBACK_NAME.test(name);
}

/** Whether it is a function or has some inside: `map<int, vector<function<void()>>>`. */
export function holdsFunctions({ kind, name, args }: CppType): boolean {
  if (kind === "class") return args.some((arg) => arg.kind === "function");
  if (kind === "library") return args.length > 0 ? args.some(holdsFunctions) : namesCallback(name);
  return kind === "function";
}

/** A template's argument may be one, and C keeps a callback in a `void*`, too. */
export function mayHoldFunction(type: CppType): boolean {
  return (
    holdsFunctions(type) ||
    (type.kind !== "class" && dependsOnParameter(type)) ||
    (type.name === "void" && type.pointers > 0)
  );
}

export function isUnknown({ kind }: CppType): boolean {
  return kind === "unknown" || kind === "parameter";
}

/** An object of one of the repository's classes, not a pointer to one. */
export function isObject({ kind, pointers }: CppType): boolean {
  return kind === "class" && pointers === 0;
}

/** A pointer or reference to an object of one of the repository's classes, or of a derived one. */
export function refersToObject({ kind, pointers, reference }: CppType): boolean {
  return kind === "class" && pointers + Number(reference !== "") === 1;
}

export function involvesRepository(type: CppType): boolean {
  return type.kind === "class" || isUnknown(type) || type.args.some(involvesRepository);
}

/** Whether two types, pointers and qualifiers aside, could be the same. */
export function couldBeSame(a: CppType, b: CppType): boolean {
  if (isUnknown(a) || isUnknown(b)) return true;
  if (a.kind !== b.kind) return false;
  const isNamesake = a.name === b.name && a.variants[0]?.symbol.qualifiedName === b.variants[0]?.symbol.qualifiedName;
  if (!isNamesake && !sharesVariant(a, b)) return false;
  return a.args.every((arg, index) => {
    const other = b.args[index];
    return !other || isUnknown(arg) || isUnknown(other) || (arg.pointers === other.pointers && couldBeSame(arg, other));
  });
}

/** The class of a type that has one definition and no arguments. That class then says all about its members. */
export function plainClassOf({ variants, args }: CppType): Entity | undefined {
  return variants.length === 1 && args.length === 0 ? variants[0] : undefined;
}

export function sharesVariant(a: CppType, b: CppType): boolean {
  return a.variants.some((variant) => b.variants.includes(variant));
}

export function dependsOnParameter(type: CppType): boolean {
  return type.kind === "parameter" || type.args.some(dependsOnParameter);
}

/** Counts names and pointers, and no more of them than it must. */
export function isLargerThan(type: CppType, size: number): boolean {
  return sizeLeft(type, size) < 0;
}

function sizeLeft({ args, pointers }: CppType, size: number): number {
  let left = size - 1 - pointers;
  for (const arg of args) if (left >= 0) left = sizeLeft(arg, left);
  return left;
}

/** A type without what only one value of it has. */
export function withoutValue(type: CppType): CppType {
  if (!hasValue(type)) return type;
  const { kind, name, variants, args, pointers, isArray, isConst, reference, isUndeclared, isPack } = type;
  const kept = { kind, name, variants, pointers, isArray, isConst, reference, isUndeclared, isPack };
  return typeWith(UNKNOWN, { ...kept, args: args.map(withoutValue) });
}

function hasValue({ origins, rerun, designator, isTemporary, referent, args }: CppType): boolean {
  return (
    origins.length > 0 ||
    referent !== "any" ||
    rerun !== undefined ||
    designator !== "" ||
    isTemporary ||
    args.some(hasValue)
  );
}

/** A key, which is not stored, for all that `withoutValue` leaves of a type. */
export function identityOf(type: CppType): string {
  if (type.identity === undefined) {
    const flags = +type.isArray + 2 * +type.isConst + 4 * +type.isUndeclared + 8 * +type.isPack;
    type.identity = `${type.kind} ${type.name}${instanceKeyOf(type)}${type.pointers}${type.reference} ${flags}`;
  }
  return type.identity;
}

/** A key for the variants and arguments of a type, which decide its members. */
export function instanceKeyOf({ variants, args }: CppType): string {
  let text = "";
  for (const { file, symbol } of variants) text += `|${file.serial}:${symbol.index}`;
  return `${text}<${args.map(identityOf).join()}>`;
}

/** A coarser key than `identityOf`, which ignores references. */
export function describeTypes(types: readonly CppType[]): string {
  let text = "";
  for (const { name, variants, args, pointers, isConst } of types) {
    if (isConst && variants.length > 0) text += "const ";
    if (variants.length === 0) text += name;
    for (const { file, symbol } of variants) text += `${file.serial}:${symbol.index}|`;
    text += `<${describeTypes(args)}>${pointers},`;
  }
  return text;
}
