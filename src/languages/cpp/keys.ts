// The keys under which `Sources.declaring` finds a file, so that a search loads only the files that could answer.
import { posix } from "node:path";
import type { SymbolFact } from "../facts.ts";
import type { Declaration } from "./detail.ts";
import { lastName } from "./spelling.ts";

export const keys = {
  /** What a namespace declares under this name, or a macro. */
  free: (name: string) => `::${name}`,
  /** A definition outside its class or namespace: `void Store::grow() {}`. */
  qualified: (owner: string, name: string) => `${owner}::${name}`,
  /** An alias or a macro that is another name for this one. */
  aliasOf: (name: string) => `${name}:aliased`,
  specializes: (className: string) => `${className}:specialized`,
  /** Not a declaration: the file has an #include that ends this way. */
  includes: (ending: string) => `${ending}:included`,
};

/** The keys by which any file can find a declaration, whatever it includes. */
export function keysOf({ name, kind, entryPoint }: SymbolFact, declaration: Declaration): string[] {
  if (kind === "file" || entryPoint === "test") return [];
  const { parent, qualifier, traits, renamed, specializes, type } = declaration;
  const found: string[] = [];
  if (qualifier) found.push(keys.qualified(lastName(qualifier), name));
  else if (parent === undefined || traits?.includes("friend")) found.push(keys.free(name));
  if (renamed) found.push(keys.free(renamed));
  if (kind === "class" && specializes) found.push(keys.specializes(name));
  if ((kind === "type" || kind === "macro") && type && !/[*&)\]]$/.test(type)) found.push(keys.aliasOf(lastName(type)));
  return found;
}

/** What the path of every file that an #include could mean ends with. */
export function endingOf(include: string): string {
  return posix.normalize(include).replace(/^(\.\.\/)+/, "");
}
