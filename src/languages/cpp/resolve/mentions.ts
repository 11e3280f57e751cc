// Finds, from words alone, the code that could refer to a name: directly, or through macros.
import { keys, PASTE, someCode } from "../detail.ts";
import { fragmentsOf } from "../spelling.ts";
import type { Catalog } from "./names/catalog.ts";
import { type Entity, isMacro } from "./names/entity.ts";

/** A name, and the macros that expand to it at any depth. */
export function wordsFor(catalog: Catalog, name: string): Set<string> {
  const words = new Set([name]);
  const addMacros = (word: string, pattern: RegExp) => {
    for (const each of catalog.filesWith(keys.inMacro(word), "define").flatMap(({ entities }) => entities)) {
      if (isMacro(each) && spells(each, pattern)) words.add(each.symbol.name);
    }
  };
  for (const word of words) {
    addMacros(word, wordPattern([word]));
    for (const part of fragmentsOf(word))
      addMacros(part, new RegExp(`${escaped(part + PASTE)}|${escaped(PASTE + part)}`));
  }
  return words;
}

/** In path order. */
export function pathsMentioning({ sources }: Catalog, words: Iterable<string>): string[] {
  return [...new Set([...words].flatMap((word) => sources.mentioning(word)))].sort();
}

/** Whether a pattern occurs in a name or a type of an entity's declaration or code. */
export function spells({ declaration }: Entity, pattern: RegExp): boolean {
  const { type = "", bases = [], parameters = [], code = [] } = declaration;
  const inText = (part: unknown, index: number) => index > 0 && typeof part === "string" && pattern.test(part);
  const written = [type, ...bases, ...parameters.map((parameter) => parameter.type)];
  return written.some((text) => pattern.test(text)) || someCode(code, (each) => each.some(inText));
}

export function wordPattern(words: Iterable<string>): RegExp {
  return new RegExp(`(?<!\\w)(?:${[...words].map(escaped).join("|")})(?!\\w)`);
}

function escaped(text: string): string {
  return text.replace(/\W/g, "\\$&");
}
