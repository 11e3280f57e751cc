// Finds, from words alone, the code that could refer to a name: directly, or through macros.
import { append, remembered } from "../../../support/collections.ts";
import { keys, PASTE, someCode } from "../detail.ts";
import { fragmentsOf } from "../spelling.ts";
import type { Catalog } from "./names/catalog.ts";
import { type CppFile, type Entity, isMacro } from "./names/entity.ts";

/** A name, and the macros that expand to it at any depth. */
export function wordsFor(catalog: Catalog, name: string): Set<string> {
  const words = new Set([name]);
  const addMacros = (word: string, spelledAs: readonly string[]) => {
    for (const macro of spelling(spelledAs, catalog.filesWith(keys.inMacro(word), "define")).filter(isMacro)) {
      words.add(macro.symbol.name);
    }
  };
  for (const word of words) {
    addMacros(word, [word]);
    for (const part of fragmentsOf(word)) addMacros(part, [part + PASTE, PASTE + part]);
  }
  return words;
}

/** In path order. */
export function pathsMentioning({ sources }: Catalog, words: Iterable<string>): string[] {
  return [...new Set([...words].flatMap((word) => sources.mentioning(word)))].sort();
}

/** Stands among the words of every entity that has a braced list. */
export const ANY_LIST = "{}";

/** The entities of these files that have one of the words in a name or a type of their declaration or code. */
export function spelling(words: Iterable<string>, files: readonly CppFile[]): Entity[] {
  const wanted = [...words].map((word) => (word.startsWith("operator") ? (word.match(WORD)?.[0] ?? word) : word));
  return files.flatMap((file) => {
    const index = remembered(concordances, file, () => concordanceOf(file));
    const found = wanted.flatMap((word) => index.get(word) ?? []);
    return wanted.length > 1 ? [...new Set(found)].sort((a, b) => a.symbol.index - b.symbol.index) : found;
  });
}

const WORD = /\w+/g;
const concordances = new WeakMap<CppFile, ReadonlyMap<string, readonly Entity[]>>();

function concordanceOf({ entities }: CppFile): Map<string, Entity[]> {
  const index = new Map<string, Entity[]>();
  for (const entity of entities) {
    for (const text of textsOf(entity)) {
      for (const word of wordsIn(text)) if (index.get(word)?.at(-1) !== entity) append(index, word, entity);
    }
  }
  return index;
}

function textsOf({ declaration: { type = "", bases = [], parameters = [], code = [] } }: Entity): Set<string> {
  const texts = new Set([type, ...bases, ...parameters.map((parameter) => parameter.type)]);
  someCode(code, (each) => {
    if (each[0] === "list") texts.add(ANY_LIST);
    for (let at = 1; at < each.length; at++) if (typeof each[at] === "string") texts.add(each[at] as string);
    return false;
  });
  return texts;
}

/** A pasted word also counts together with each `##` that it touches. */
function wordsIn(text: string): readonly string[] {
  if (text === ANY_LIST) return [text];
  const words = text.match(WORD) ?? [];
  if (!text.includes(PASTE)) return words;
  const pasted = words.flatMap((word) => [word + PASTE, PASTE + word]).filter((each) => text.includes(each));
  return [...words, ...pasted];
}
