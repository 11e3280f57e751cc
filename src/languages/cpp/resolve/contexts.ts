// What a call tells its callee, so that a helper or a template does not join its callers to each other's code.
// A search that starts inside the callee has no context, and follows every callback and instance.
import type { Catalog } from "./names/catalog.ts";
import { isUnknown, type Type, UNKNOWN } from "./types/type.ts";

export interface Context {
  /** The arguments of the callee's class template, and its own. */
  readonly template?: readonly [ofClass: readonly Type[], ofFunction: readonly Type[]];
  /** The caller has edges to the functions that it passes. */
  readonly coversCallbacks?: boolean;
}

/** A template that calls itself with ever larger types would have no end of contexts. */
const MAX_TYPES = 12;

type Written = readonly [
  kind: Type["kind"],
  name: string,
  variants: readonly (readonly [path: string, index: number])[],
  args: readonly Written[],
  pointers: number,
  isConst: boolean,
  reference: Type["reference"],
];

/** The text stands alone, as an edge may be kept in the index and followed by another process. */
export function writeContext({ template, coversCallbacks = false }: Context): string | undefined {
  const isUsable = template !== undefined && sizeOf(template.flat()) <= MAX_TYPES;
  if (!isUsable && !coversCallbacks) return undefined;
  return JSON.stringify([coversCallbacks, ...(isUsable ? template.map((types) => types.map(write)) : [])]);
}

/** Another language's or a framework's context says nothing here. */
export function readContext(catalog: Catalog, text: string | undefined): Context {
  if (!text?.startsWith("[")) return {};
  const [coversCallbacks, ofClass, ofFunction]: [boolean, Written[]?, Written[]?] = JSON.parse(text);
  const read = ([kind, name, places, args, pointers, isConst, reference]: Written): Type => {
    const variants = places.flatMap(([path, index]) => catalog.file(path)?.entities[index] ?? []);
    return { ...UNKNOWN, kind, name, variants, args: args.map(read), pointers, isConst, reference };
  };
  return { coversCallbacks, template: ofClass && ofFunction && [ofClass.map(read), ofFunction.map(read)] };
}

function write({ kind, name, variants, args, pointers, isConst, reference }: Type): Written {
  const places = variants.map(({ symbol: { path, index } }) => [path, index] as const);
  return [kind, name, places, args.map(write), pointers, isConst, reference];
}

/** Infinite if any part is not known. */
function sizeOf(types: readonly Type[]): number {
  const isVague = (type: Type): boolean => isUnknown(type) || type.isUndeclared || type.isPack || type.name === "";
  return types.reduce(
    (sum, type) =>
      sum +
      (type.kind === "function" ? 1 : isVague(type) ? Number.POSITIVE_INFINITY : 1) +
      type.pointers +
      sizeOf(type.args),
    0,
  );
}
