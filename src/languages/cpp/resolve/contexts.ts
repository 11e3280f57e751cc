// What a call tells its callee, so that a helper or a template does not join its callers to each other's code.
// A search that starts inside the callee has no context, and follows every callback and instance.
import type { Catalog } from "./names/catalog.ts";
import { decodeTypes, type EncodedType, encodeTypes } from "./types/encoding.ts";
import { type CppType, isUnknown } from "./types/type.ts";

export interface CallContext {
  /** The arguments of the callee's class template, and its own. */
  readonly template?: readonly [ofClass: readonly CppType[], ofFunction: readonly CppType[]];
  /** The caller has edges to the functions that it passes. */
  readonly coversCallbacks?: boolean;
  /** The id of a helper that was entered so, and that handed this function on to call what it was given. */
  readonly trampolineOf?: string;
}

/**
 * A template that calls itself with ever larger types would have no end of contexts.
 * Past this, the callee is entered without one, which covers them all.
 */
const MAX_TYPES = 12;

const TRAMPOLINE = "trampoline ";

type EncodedContext = readonly [coversCallbacks: boolean, ofClass?: EncodedType[], ofFunction?: EncodedType[]];

export function encodeContext(
  catalog: Catalog,
  { template, coversCallbacks = false }: CallContext,
): string | undefined {
  const isUsable = template !== undefined && sizeOf(template.flat()) <= MAX_TYPES;
  if (!isUsable && !coversCallbacks) return undefined;
  return JSON.stringify([coversCallbacks, ...(isUsable ? template.map((types) => encodeTypes(catalog, types)) : [])]);
}

export function encodeTrampoline(helper: string): string {
  return TRAMPOLINE + helper;
}

export function decodeContext(catalog: Catalog, text: string): CallContext {
  if (text.startsWith(TRAMPOLINE)) return { trampolineOf: text.slice(TRAMPOLINE.length) };
  const [coversCallbacks, ofClass, ofFunction]: EncodedContext = JSON.parse(text);
  const template =
    ofClass && ofFunction && ([decodeTypes(catalog, ofClass), decodeTypes(catalog, ofFunction)] as const);
  return { coversCallbacks, template };
}

/** Infinite if any part is not known. */
function sizeOf(types: readonly CppType[]): number {
  const isVague = (type: CppType): boolean => isUnknown(type) || type.isUndeclared || type.isPack || type.name === "";
  return types.reduce(
    (sum, type) =>
      sum +
      (type.kind === "function" ? 1 : isVague(type) ? Number.POSITIVE_INFINITY : 1) +
      type.pointers +
      sizeOf(type.args),
    0,
  );
}
