// Which files could hold an edge to a symbol, from the words in them.
import { keys, PASTE, someCode } from "../detail.ts";
import type { Catalog } from "./names/catalog.ts";
import { type Entity, has } from "./names/entity.ts";
import { FIXTURE_HOOKS } from "./walk/fixtures.ts";
import { fragmentsOf } from "./walk/generated.ts";

/** By the compiler, by the standard library, or by a test framework. */
const CALLED_IMPLICITLY = new Set(["begin", "end", "lock", "unlock", ...FIXTURE_HOOKS]);

/** Undefined where a caller need not name the symbol at all. */
export function filesNaming(catalog: Catalog, entity: Entity): Set<string> | undefined {
  const { name, kind } = entity.symbol;
  const isImplicit = has(entity, "constructor") || /^(~|operator\b)/.test(name) || CALLED_IMPLICITLY.has(name);
  if (isImplicit || kind === "field" || kind === "class" || has(entity, "macro-body")) return undefined;
  const paths = new Set<string>();
  const words = new Set([name]);
  const addMacros = (word: string, matches: (written: string) => boolean) => {
    for (const each of catalog.filesWith(keys.inMacro(word), "define").flatMap(({ entities }) => entities)) {
      if (each.symbol.kind === "macro" && mentions(each, matches)) words.add(each.symbol.name);
    }
  };
  for (const word of words) {
    for (const path of catalog.sources.mentioning(word)) paths.add(path);
    addMacros(word, (written) => written.includes(word));
    for (const part of fragmentsOf(word)) {
      addMacros(part, (written) => written.includes(part + PASTE) || written.includes(PASTE + part));
    }
  }
  return paths;
}

function mentions({ declaration }: Entity, matches: (written: string) => boolean): boolean {
  return someCode(
    declaration.code ?? [],
    (code) => (code[0] === "name" && matches(code[1])) || (code[0] === "member" && matches(code[3])),
  );
}
