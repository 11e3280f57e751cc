// Which files could hold an edge to a symbol, from the words in them.
import { keys } from "../detail.ts";
import { type Catalog, type Entity, has } from "./catalog.ts";

/** Undefined where a caller need not name the symbol at all. */
export function filesNaming(catalog: Catalog, entity: Entity): Set<string> | undefined {
  const { name, kind } = entity.symbol;
  if (kind === "field" || has(entity, "constructor") || CALLED_IMPLICITLY.test(name)) return undefined;
  const paths = new Set<string>();
  const words = new Set([name]);
  const visit = (word: string, isWhole: boolean) => {
    if (isWhole) for (const path of catalog.sources.mentioning(word)) paths.add(path);
    for (const file of catalog.filesWith(keys.inMacro(word), "define")) {
      for (const each of file.entities) {
        if (each.symbol.kind === "macro" && mentions(each, word, isWhole)) words.add(each.symbol.name);
      }
    }
  };
  for (const word of words) {
    visit(word, true);
    for (const fragment of fragmentsOf(word)) visit(fragment, false);
  }
  return paths;
}

/** By the compiler, by the standard library, or by a test framework. */
const CALLED_IMPLICITLY = /^(~|operator\b)|^(begin|end|lock|unlock|(SetUp|TearDown)(TestSuite)?)$/;

function mentions({ declaration }: Entity, word: string, isWhole: boolean): boolean {
  const body = JSON.stringify(declaration.code ?? []);
  return isWhole ? body.includes(word) : body.includes(`${word}$$`) || body.includes(`$$${word}`);
}

/** The beginnings and endings that a macro could have pasted a name from, cut where its words meet. */
function fragmentsOf(name: string): string[] {
  const cuts = [...name.matchAll(/(?<=.)(?=[A-Z_])|(?<=_)(?=.)/g)].map(({ index }) => index);
  return cuts.flatMap((cut) => [name.slice(0, cut), name.slice(cut)]).filter((fragment) => fragment.length > 1);
}
