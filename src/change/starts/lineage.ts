// Classes by bare name. Namesakes are taken too, which costs only time.
import type { Graph } from "../../graph/graph.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { wordsOf } from "../../languages/text.ts";

export function classesNamed({ snapshot }: Graph, name: string): CodeSymbol[] {
  return LANGUAGES.flatMap((language) => snapshot.sources(language).declaring(name))
    .flatMap(({ symbols }) => symbols)
    .filter((symbol) => symbol.kind === "class" && symbol.name === name);
}

/** The members of these classes and of all their bases. */
export function lineageOf(graph: Graph, classes: readonly CodeSymbol[]): CodeSymbol[] {
  const lineage = new Set(classes);
  for (const derived of lineage) for (const base of graph.basesOf(derived)) lineage.add(base);
  return [...lineage].flatMap(({ path, name }) =>
    graph.symbolsIn(path).filter((symbol) => ownerNameOf(symbol) === name),
  );
}

/** The last name that qualifies a symbol: its class, or else its namespace or function. */
export function ownerNameOf({ qualifiedName, name }: CodeSymbol): string | undefined {
  return wordsOf(qualifiedName.slice(0, -name.length)).at(-1);
}
