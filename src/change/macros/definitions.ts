// The definitions of macros that a file sees.
import { posix } from "node:path";
import type { Graph } from "../../graph/graph.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { groupBy, remembered } from "../../support/collections.ts";

/** Each is a function of its key alone. */
const MACROS = new WeakMap<readonly CodeSymbol[], ReadonlyMap<string, readonly CodeSymbol[]>>();
const PATHS = new WeakMap<Snapshot, ReadonlyMap<string, readonly string[]>>();

/** Among the symbols of one file. */
export function macrosNamed(symbols: readonly CodeSymbol[], name: string): readonly CodeSymbol[] {
  const index = () =>
    groupBy(
      symbols.filter(({ kind }) => kind === "macro"),
      (macro) => macro.name,
    );
  return remembered(MACROS, symbols, index).get(name) ?? [];
}

/** The body of the macro that a file sees: `null` if there is none, and empty if there are several. */
export function valueSeen(graph: Graph, path: string, name: string): string | null {
  const language = graph.snapshot.languageOf(path);
  const [macro, ...others] = (language ? graph.snapshot.sources(language).declaring(name) : [])
    .flatMap(({ symbols }) => macrosNamed(symbols, name))
    .filter((symbol) => sees(graph, path, symbol));
  if (!macro) return null;
  return others.length > 0 ? "" : bodyOf(graph, macro);
}

export function sees(graph: Graph, path: string, symbol: CodeSymbol | undefined): boolean {
  const user = graph.snapshot.file(path)?.symbols[0];
  return user !== undefined && symbol !== undefined && graph.mayDenote(user, 0, symbol);
}

export function bodyOf({ snapshot }: Graph, { path, line, name }: CodeSymbol): string {
  const text = conventionsOf(path).withoutProse(snapshot.lines(path)[line - 1] ?? "");
  return text.slice(text.indexOf(name) + name.length).trim();
}

/** The macros without parameters that an `#include` could bring, at any depth, through the files that it `enters`. */
export function constantsBehind({ snapshot }: Graph, written: string, enters: (path: string) => boolean): string[] {
  const paths = new Set(pathsMeant(snapshot, written));
  const names: string[] = [];
  for (const path of paths) {
    if (!enters(path)) continue;
    const lines = snapshot.lines(path);
    const { includedBy } = conventionsOf(path);
    for (const { kind, line, name } of snapshot.file(path)?.symbols ?? [])
      if (kind === "macro" && !lines[line - 1]?.includes(`${name}(`)) names.push(name);
    for (const operand of lines.flatMap((text) => includedBy?.(text) ?? []))
      for (const next of pathsMeant(snapshot, operand)) paths.add(next);
  }
  return names;
}

function pathsMeant(snapshot: Snapshot, written: string): string[] {
  const byName = remembered(PATHS, snapshot, () => groupBy(snapshot.sourcePaths, (path) => posix.basename(path)));
  const ending = `/${written.replace(/^(?:\.\.?\/)+/, "")}`;
  return byName.get(posix.basename(written))?.filter((path) => `/${path}`.endsWith(ending)) ?? [];
}
