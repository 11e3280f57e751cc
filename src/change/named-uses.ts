// The lines of the product that name a symbol, in annotations and handlers too, which have no edges.

import { innermostSymbol } from "../graph/enclosing.ts";
import type { Language } from "../languages/language.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Comparison } from "./comparison.ts";

export interface NamedUse {
  readonly user: CodeSymbol;
  readonly line: number;
}

/** Only the lines whose text `fits` are looked into. */
export function usesOf({ head, product }: Comparison, symbol: CodeSymbol, fits = /./): NamedUse[] {
  const { snapshot } = head;
  const paths = filesNaming(snapshot, snapshot.languageOf(symbol.path), symbol.name).filter((path) =>
    product.hasFile(path),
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

/** Those that the tree holds, unlike a framework's stubs. */
export function filesNaming(snapshot: Snapshot, language: Language | undefined, name: string): string[] {
  return (language ? snapshot.sources(language).mentioning(name) : []).filter((file) =>
    snapshot.tree.entries.has(file),
  );
}
