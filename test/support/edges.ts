// Checks on inline code. A line that ends in `#> a, b` or `//> a, b` has edges to exactly these symbols, or to none.
//
// A symbol is named by the end of its full name. `name?` is a guess and `name*` a dispatch; anything else is exact.
// `kind:name` also fixes the edge's kind. Edges to files, classes and variables count only where one is written out.
import { expect } from "vitest";
import type { Graph } from "../../src/graph/graph.ts";
import type { Edge } from "../../src/languages/resolver.ts";
import { groupBy } from "../../src/support/collections.ts";
import { withGraph } from "./graph.ts";

const MARKS = { exact: "", dispatch: "*", guess: "?" };

export async function check(fixture: string, main = "main.py") {
  const files = filesOf(fixture, main);
  const { actual, expected } = await withGraph(files, (graph) => compare(graph, files));
  expect(Object.keys(expected)).not.toHaveLength(0);
  expect(actual).toEqual(expected);
}

/** `--- path` starts a file. Text before the first is `main`. */
export function filesOf(fixture: string, main = "main.py") {
  const indent = /^\n( *)/.exec(fixture)?.[1] ?? "";
  const text = fixture.replaceAll(`\n${indent}`, "\n").slice(1).trimEnd();
  const parts = `${text.startsWith("---") ? "" : `--- ${main}\n`}${text}\n`.split(/^--- (.*)\n/m).slice(1);
  const files: Record<string, string> = {};
  for (let index = 0; index < parts.length; index += 2) files[parts[index]] = parts[index + 1];
  return files;
}

export function symbolsOf(graph: Graph) {
  return graph.paths().flatMap((path) => graph.symbolsIn(path));
}

export function symbolNamed(graph: Graph, name: string) {
  const symbol = symbolsOf(graph).find((candidate) => graph.nameOf(candidate) === name);
  if (!symbol) throw new Error(`no symbol ${name}`);
  return symbol;
}

function compare(graph: Graph, files: Record<string, string>) {
  const edges = symbolsOf(graph).flatMap((symbol) => graph.edgesFrom(symbol));
  const actual: Record<string, string[]> = {};
  const expected: Record<string, string[]> = {};
  for (const [path, text] of Object.entries(files)) {
    text.split("\n").forEach((source, index) => {
      const wanted = /(?:#|\/\/)>(.*)/
        .exec(source)?.[1]
        .split(/[\s,]+/)
        .filter(Boolean);
      if (!wanted) return;
      const found = edges
        .filter((edge) => edge.path === path && edge.line === index + 1)
        .flatMap(({ callee, kind, confidence }) => {
          const name = `.${graph.nameOf(callee)}${MARKS[confidence]}`;
          const match = wanted.find((one) =>
            [".", "/"].some((mark) => name.endsWith(mark + one.replace(`${kind}:`, ""))),
          );
          return match ?? (callee.kind === "function" ? `${kind}:${name.slice(1)}` : []);
        });
      const place = `${path}:${index + 1} ${source.replace(/(?:#|\/\/)>.*/, "").trim()}`;
      actual[place] = [...new Set(found)].sort();
      expected[place] = wanted.sort();
    });
  }
  for (const [callee, incoming] of groupBy(edges, (edge) => edge.callee)) {
    const callersIn = (all: readonly Edge[]) => new Set(all.map(({ caller }) => graph.nameOf(caller)));
    expect(callersIn(graph.edgesTo(callee)), graph.nameOf(callee)).toEqual(callersIn(incoming));
  }
  return { actual, expected };
}
