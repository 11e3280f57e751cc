// The lines of the product that name a symbol, in annotations and handlers too, which have no edges.
import { innermostSymbol } from "../graph/enclosing.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import type { Comparison } from "./comparison.ts";

export interface NamedUse {
  readonly user: CodeSymbol;
  readonly line: number;
}

/** Only the lines whose text `fits` are looked into. */
export function usesOf({ head, product }: Comparison, symbol: CodeSymbol, fits = /./): NamedUse[] {
  const { snapshot } = head;
  const language = snapshot.languageOf(symbol.path);
  const paths = (language ? snapshot.sources(language).mentioning(symbol.name) : []).filter(
    (path) => snapshot.tree.entries.has(path) && product.hasFile(path),
  );
  snapshot.preload(paths);
  return paths.flatMap((path) =>
    snapshot.lines(path).flatMap((text, i) => {
      const isNamed = text.includes(symbol.name) && fits.test(text) && wordsOf(text).includes(symbol.name);
      const user = isNamed ? innermostSymbol(head.symbolsIn(path), i + 1) : undefined;
      return user && head.mayDenote(user, i + 1, symbol) ? { user, line: i + 1 } : [];
    }),
  );
}
