// Types as JSON, for contexts and summaries. It stands alone, since it is kept in the index and read by other processes.
import type { Catalog } from "../names/catalog.ts";
import { type CppType, typeWith, UNKNOWN } from "./type.ts";

/** The fields that differ from those of `UNKNOWN`. */
export type EncodedType = Partial<Pick<CppType, (typeof PLAIN_FIELDS)[number]>> & {
  variants?: readonly string[];
  args?: readonly EncodedType[];
};

const PLAIN_FIELDS = ["kind", "name", "pointers", "isArray", "isConst", "reference", "isUndeclared", "isPack"] as const;

export function encodeTypes(catalog: Catalog, types: readonly CppType[]): EncodedType[] {
  return types.map((type) => {
    const encoded: Record<string, unknown> = {};
    for (const field of PLAIN_FIELDS) if (type[field] !== UNKNOWN[field]) encoded[field] = type[field];
    if (type.variants.length > 0) encoded.variants = type.variants.map((variant) => catalog.idOf(variant));
    if (type.args.length > 0) encoded.args = encodeTypes(catalog, type.args);
    return encoded;
  });
}

export function decodeTypes(catalog: Catalog, types: readonly EncodedType[]): CppType[] {
  return types.map(({ variants: ids = [], args = [], ...plain }) => {
    const variants = ids.flatMap((id) => catalog.withId(id) ?? []);
    return typeWith(UNKNOWN, { ...plain, variants, args: decodeTypes(catalog, args) });
  });
}
