// How well an argument fits a parameter, short of the conversions that classes define.

import { type Entity, has } from "../names/entity.ts";
import type { ClassHierarchy } from "../names/hierarchy.ts";
import { couldBeAlias, isStream, isWellKnown } from "./library.ts";
import { type CppType, couldBeSame, INT, isNull, isUnknown } from "./type.ts";

/** From best to worst. */
export const Rank = {
  exact: 0,
  /** Copied, which is no better and no worse than either way of binding a reference. */
  byValue: 1,
  /** Bound to a reference that adds `const`. */
  constAdded: 2,
  pointeeConstAdded: 3,
  promoted: 4,
  converted: 5,
  toVoidPointer: 6,
  pointerToBool: 7,
  /** The result of a conversion is a temporary, which `T&&` binds better than `const T&` does. */
  userConvertedAndMoved: 8,
  userConverted: 9,
  ellipsis: 10,
  impossible: 11,
  /** A type is not known well enough to say. */
  unsure: Number.NaN,
} as const;

export function rankStandard(from: CppType, to: CppType, hierarchy: ClassHierarchy): number {
  if (isUnknown(from) || isUnknown(to) || from.kind === "list") return Rank.unsure;
  if (couldBeAlias(from) || couldBeAlias(to)) {
    if (from.name && from.name === to.name && from.pointers === to.pointers) return Rank.exact;
    // A library's own types are not the repository's, though the repository's may derive from them.
    return couldBeAlias(from) && from.name && (to.kind === "class" || to.kind === "enum")
      ? Rank.impossible
      : Rank.unsure;
  }
  return from.pointers > 0 || to.pointers > 0 ? rankPointers(from, to, hierarchy) : rankValues(from, to, hierarchy);
}

/** For a parameter whose type is deduced: `T`, `const T&`, `T*`. */
export function rankDeduced(arg: CppType, parameter: CppType): number {
  if (isUnknown(arg) || (couldBeAlias(arg) && (!arg.name || parameter.pointers > 0))) return Rank.unsure;
  if (arg.pointers < parameter.pointers || arg.kind === "list") return Rank.impossible;
  return needsLvalue(parameter) && arg.isTemporary ? Rank.impossible : rankBinding(arg, parameter);
}

export function rankObject(object: CppType | undefined, method: Entity): number {
  if (!object || isUnknown(object) || has(method, "static")) return Rank.unsure;
  if (has(method, "const")) return object.isConst ? Rank.exact : Rank.constAdded;
  return object.isConst ? Rank.impossible : Rank.exact;
}

/** Negative if `a` is better, positive if `b` is, and NaN if that is not known. */
export function compareRanks(a: number, b: number): number {
  const isTie = Math.max(a, b) <= Rank.constAdded && (a === Rank.byValue || b === Rank.byValue);
  return isTie ? 0 : a - b;
}

export function needsLvalue({ reference, isConst, pointers }: CppType): boolean {
  return reference === "&" && !isConst && pointers === 0;
}

function rankBinding(from: CppType, to: CppType): number {
  if (!to.reference) return Rank.byValue;
  return to.isConst && !from.isConst ? Rank.constAdded : Rank.exact;
}

function rankPointers(from: CppType, to: CppType, hierarchy: ClassHierarchy): number {
  if (to.pointers === 0) return to.name === "bool" ? Rank.pointerToBool : Rank.impossible;
  if (from.pointers === 0) return isNull(from) || from.kind === "function" ? Rank.converted : Rank.impossible;
  const isStringLiteral = from.isArray && from.name === "char";
  if (from.isConst && !to.isConst && !isStringLiteral) return Rank.impossible;
  const isSameDepth = from.pointers === to.pointers;
  if (isSameDepth && couldBeSame(from, to)) return from.isConst === to.isConst ? Rank.exact : Rank.pointeeConstAdded;
  if (to.name === "void" && to.pointers === 1) return Rank.toVoidPointer;
  return isSameDepth && hierarchy.isA(from, to) ? rankBase(to, hierarchy) : Rank.impossible;
}

function rankValues(from: CppType, to: CppType, hierarchy: ClassHierarchy): number {
  const isRvalue = from.isTemporary || from.reference === "&&";
  if (needsLvalue(to) && (from.isConst || isRvalue)) return Rank.impossible;
  if (couldBeSame(from.name === "0" ? INT : from, to)) {
    return to.reference === "&&" && !isRvalue && from.kind !== "builtin" ? Rank.impossible : rankBinding(from, to);
  }
  if (to.kind === "function") return from.kind === "builtin" && !isNull(from) ? Rank.impossible : Rank.unsure;
  if (from.kind === "class") return hierarchy.isA(from, to) ? rankBase(to, hierarchy) : Rank.impossible;
  if (from.kind === "library" && to.kind === "library") {
    if (isStream(to) && isStream(from)) return Rank.converted;
    return isWellKnown(from) ? Rank.impossible : Rank.unsure;
  }
  return to.kind === "builtin" && !needsLvalue(to) ? rankArithmetic(from, to.name) : Rank.impossible;
}

/** Of two bases of an argument, the one that derives from the other fits better. */
function rankBase(base: CppType, hierarchy: ClassHierarchy): number {
  return Rank.promoted + 1 / (1 + hierarchy.ancestorsOf(base).length);
}

function rankArithmetic(from: CppType, to: string): number {
  if (from.kind === "function") return to === "bool" ? Rank.pointerToBool : Rank.impossible;
  const isNumber = from.kind === "enum" ? !from.variants.some((each) => has(each, "scoped")) : from.kind === "builtin";
  if (!isNumber || to === "nullptr_t" || from.name === "nullptr_t") return Rank.impossible;
  const isNarrow = from.kind === "enum" || /char|short|bool/.test(from.name);
  return (isNarrow && to === "int") || (from.name === "float" && to === "double") ? Rank.promoted : Rank.converted;
}
