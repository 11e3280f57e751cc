// A fixture says after `//>` which symbols each line reaches. A line without that mark must reach nothing.
// `~` after a name means `dispatch` and `?` means `guess`. Where several symbols share a name, the parameters tell them
// apart, and failing that `@path`, or `@line` within one file.
import { expect } from "vitest";
import type { Graph } from "../../../src/graph/graph.ts";
import { cpp } from "../../../src/languages/cpp/index.ts";
import { loadGrammars } from "../../../src/languages/grammars.ts";
import type { CodeSymbol } from "../../../src/languages/resolver.ts";
import { withGraph } from "../../support/graph.ts";

type Sources = Record<string, string>;

const MARKS = { exact: "", dispatch: "~", guess: "?" };

/** Also checks that a backward search finds every edge. */
export async function check(fixture: string | Sources) {
  const files = typeof fixture === "string" ? { "main.cpp": fixture } : fixture;
  const found = await withGraph(files, (graph) => {
    const lines = new Map<string, Set<string>>();
    const symbols = symbolsOf(graph);
    for (const edge of symbols.flatMap((symbol) => graph.edgesFrom(symbol))) {
      const place = `${edge.path}:${edge.line}`;
      const label = labelOf(graph, edge.callee, symbols) + MARKS[edge.confidence];
      lines.set(place, (lines.get(place) ?? new Set()).add(label));
      expect(
        graph.edgesTo(edge.callee).some(({ caller, line }) => caller === edge.caller && line === edge.line),
        `callers of ${label}`,
      ).toBe(true);
    }
    return Object.fromEntries([...lines].map(([place, labels]) => [place, [...labels].sort().join(" | ")]));
  });
  expect(found).toEqual(expectedIn(files));
}

export function symbolsOf(graph: Graph) {
  return graph.paths().flatMap((path) => graph.symbolsIn(path));
}

export async function extract(text: string, dialect = "c++") {
  return cpp.extract(text, dialect, (await loadGrammars())(cpp, dialect));
}

function labelOf(graph: Graph, callee: CodeSymbol, symbols: readonly CodeSymbol[]) {
  const name = graph.nameOf(callee);
  const rivals = symbols.filter((each) => each !== callee && !each.declarationOnly && graph.nameOf(each) === name);
  if (rivals.length === 0 || callee.declarationOnly) return name;
  if (rivals.every(({ overload }) => overload !== callee.overload)) return `${name}${callee.overload}`;
  return `${name}@${rivals.some(({ path }) => path === callee.path) ? callee.line : callee.path}`;
}

function expectedIn(files: Sources) {
  const entries = Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, index) => {
      const labels = /\/[/*]> (.*?)( \*\/.*)?$/.exec(line)?.[1]?.split(" | ");
      return labels ? [[`${path}:${index + 1}`, labels.sort().join(" | ")]] : [];
    }),
  );
  return Object.fromEntries(entries);
}
