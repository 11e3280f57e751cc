// How much a declaration can hold, where its own words say so.
import type { Capacity } from "../../flow/nodes.ts";

/** As on a 64-bit Unix. A `char` may have a sign. */
const BITS: Readonly<Record<string, number>> = {
  bool: 1,
  char: 8,
  short: 16,
  int: 32,
  long: 64,
  size_t: 64,
  ssize_t: 64,
};
/** `uint8_t`, and the `u8` and `I16` of kernels and frameworks. */
const SIZED = /^(?:(u?)int|([ui]))(8|16|32|64)(?:_t)?$/i;

/** `declarator` is what follows the type: the `name[16]` of `char name[16]`. */
export function capacityOf(type: string, declarator = ""): Capacity | undefined {
  const [, length] = /^\w+\s*\[\s*(\d+)\s*\]/.exec(declarator) ?? [];
  if (length) return { of: "elements", size: Number(length) };
  const words = type
    .replace(/\b(?:const|volatile)\b|std::/g, "")
    .trim()
    .split(/\s+/);
  return /^[*&(]/.test(declarator) ? undefined : bitsOf(words);
}

/** Its size is without the sign. */
function bitsOf(words: readonly string[]): Capacity | undefined {
  const sized = (bits: number, isSigned: boolean): Capacity => ({
    of: "bits",
    size: bits - Number(isSigned),
    isSigned,
  });
  const [, unsigned, letter = unsigned, bits] = SIZED.exec(words.join(" ")) ?? [];
  if (bits) return sized(Number(bits), letter?.toLowerCase() !== "u");
  const [base = "int", ...others] = words.filter((word) => !/^(?:(?:un)?signed|int)$/.test(word));
  if (!Object.hasOwn(BITS, base) || others.some((word) => word !== "long")) return undefined;
  return sized(BITS[base] as number, !words.includes("unsigned") && base !== "size_t" && base !== "bool");
}
