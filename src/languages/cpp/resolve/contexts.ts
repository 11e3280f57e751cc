// What a call tells its callee, so that a helper or a template does not join its callers to each other's code.
// A search that starts inside the callee has no context, and follows every callback and instance.
import type { Catalog } from "./names/catalog.ts";
import { decodeTypes, type EncodedType, encodeTypes } from "./types/encoding.ts";
import { type CppType, isKnownPack, isUnknown } from "./types/type.ts";

export interface CallContext {
  /** The arguments of the callee's class template, and its own. */
  readonly template?: readonly [ofClass: readonly CppType[], ofFunction: readonly CppType[]];
  /** The caller has edges to the functions that it passes. */
  readonly coversCallbacks?: boolean;
  /** For `trampoline` in `spawn(run) { native_spawn(trampoline, run); }`: the id of `spawn`, whose callbacks its caller covers. */
  readonly trampolineOf?: string;
  /** By parameter, the derived class of the object that is passed. It is a reference if the object may derive further. */
  readonly objects?: readonly CppType[];
  /** The same, of the object on which an inherited method is called. */
  readonly self?: CppType;
  /** How many callers have handed those objects on. */
  readonly relays?: number;
}

/**
 * A template that calls itself with ever larger types would have no end of contexts.
 * Past this, the callee is entered without one, which covers them all.
 */
const MAX_TYPES = 12;
/** This many types in a pack count as one. */
const PACK_DISCOUNT = 3;

const TRAMPOLINE = "trampoline ";

type EncodedContext = readonly [
  coversCallbacks: boolean,
  relays: number,
  self: EncodedType[],
  objects: EncodedType[],
  ofClass?: EncodedType[],
  ofFunction?: EncodedType[],
];

export function encodeContext(
  catalog: Catalog,
  { template, coversCallbacks = false, objects, self, relays = 0 }: CallContext,
): string | undefined {
  const isUsable = template !== undefined && sizeOf(template.flat()) <= MAX_TYPES;
  if (!isUsable && !coversCallbacks && !objects && !self) return undefined;
  const lists = [self ? [self] : [], objects ?? [], ...(isUsable ? template : [])];
  return JSON.stringify([coversCallbacks, relays, ...lists.map((types) => encodeTypes(catalog, types))]);
}

export function encodeTrampoline(helper: string): string {
  return TRAMPOLINE + helper;
}

/** Whether a context says nothing but the classes of objects. It decodes no types. */
export function isOnlyOfObjects(text: string): boolean {
  if (!text.startsWith("[")) return false;
  const [coversCallbacks, , , , ofClass]: EncodedContext = JSON.parse(text);
  return !coversCallbacks && !ofClass;
}

export function decodeContext(catalog: Catalog, text: string): CallContext {
  if (text.startsWith(TRAMPOLINE)) return { trampolineOf: text.slice(TRAMPOLINE.length) };
  const [coversCallbacks, relays, self, objects, ofClass, ofFunction]: EncodedContext = JSON.parse(text);
  const template =
    ofClass && ofFunction && ([decodeTypes(catalog, ofClass), decodeTypes(catalog, ofFunction)] as const);
  return {
    coversCallbacks,
    relays,
    template,
    objects: decodeTypes(catalog, objects),
    self: decodeTypes(catalog, self)[0],
  };
}

/** Infinite if any part is not known. In `make<Pump>(rate)` the class matters, whatever the pack holds. */
function sizeOf(types: readonly CppType[], isInPack = false): number {
  const isVague = (type: CppType): boolean => isUnknown(type) || type.isUndeclared || type.isPack || type.name === "";
  const mayBeVague = types.some(({ kind }) => kind === "class");
  return types.reduce((sum, type) => {
    if (isKnownPack(type)) return sum + sizeOf(type.args, mayBeVague) / PACK_DISCOUNT;
    const isCounted = isInPack || type.kind === "function" || !isVague(type);
    return sum + (isCounted ? 1 : Number.POSITIVE_INFINITY) + type.pointers + sizeOf(type.args, isInPack);
  }, 0);
}
