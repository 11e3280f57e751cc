// What a search could not see on its way.

import type { Limit } from "../contract/limits.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { overlaps } from "../languages/spans.ts";
import { groupBy } from "../support/collections.ts";
import type { Graph } from "./graph.ts";
import { type Bounds, type Cut, MAX_CONTEXTS } from "./search.ts";

const MERGED = `Past ${MAX_CONTEXTS} contexts the search no longer told callers apart, so a far path may be one that no run takes.`;

/** The limits that bear on these symbols. */
export function limitsOn(graph: Graph, visited: ReadonlySet<CodeSymbol>): Limit[] {
  const inFiles = [...groupBy(visited, ({ path }) => path)].flatMap(([path, symbols]): Limit[] => {
    const regions = graph.snapshot.file(path)?.unparsed ?? [];
    const unread = graph.snapshot.whyUnread(path);
    if (unread) return [{ kind: "unread-file", path, message: `This file was not analysed: ${unread}.` }];
    return regions
      .filter((region) => symbols.some((symbol) => overlaps(region, symbol)))
      .map(({ startLine, endLine }) => ({
        kind: "unparsed-region",
        path,
        line: startLine,
        endLine,
        message: "These lines could not be parsed, so calls in them are known by name only.",
      }));
  });
  const cuts = [...visited].flatMap((symbol) =>
    graph.cutsIn(symbol).map(({ line, message }): Limit => ({ kind: "budget", path: symbol.path, line, message })),
  );
  return [...inFiles, ...cuts, ...[...graph.frameworks.values()].flatMap((framework) => framework.limitsOn(visited))];
}

export function limitsOfCuts(cuts: Iterable<Cut>, bounds: Bounds): Limit[] {
  return [...new Set(cuts)].sort().map((kind): Limit => {
    if (kind === "contexts") return { kind: "budget", message: MERGED };
    const bound = kind === "max-hops" ? `hop ${bounds.maxHops}` : `file ${bounds.maxFiles}`;
    return { kind, message: `The search stopped after ${bound}. Raise --${kind} to let it finish.` };
  });
}
