// From what a user types to the symbols that they mean. It never answers with none.

import { posix } from "node:path";
import { shortId } from "../git/ids.ts";
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { TypedName } from "../languages/conventions.ts";
import type { Language } from "../languages/language.ts";
import { conventionsOf, LANGUAGES } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { compareText, preferring, uniqueBy } from "../support/collections.ts";
import { DiffreachError } from "../support/errors.ts";

const MAX_CANDIDATES = 20;

export interface LookupOptions {
  /** Take every symbol that an ambiguous name matches, such as all of its overloads. */
  readonly allMatches?: boolean;
}

/** `query` is a qualified name or the end of one, `PATH:LINE`, or a path. A class stands for its methods too. */
export function lookUp(graph: Graph, query: string, subfolder: string, options: LookupOptions): CodeSymbol[] {
  const found = byPlace(graph, query, subfolder) ?? byName(graph, query);
  const matches = found.length > 0 ? found : byShownName(graph, query);
  if (matches.length === 0) throw unknownName(graph, query);
  // The branches of an `#if`, or a property's getter and setter, are one symbol to a user.
  const distinct = uniqueBy(matches, ({ path, qualifiedName, overload }) => `${path} ${qualifiedName} ${overload}`);
  if (distinct.length > 1 && !options.allMatches) {
    const remedy = "Name one of these by its PATH:LINE, or take them all with --all-matches:";
    throw new DiffreachError(`${query} is ambiguous`, [remedy, ...candidateLines(graph, distinct)].join("\n"));
  }
  return matches.flatMap((symbol) => [symbol, ...methodsOf(graph, symbol)]);
}

function byPlace(graph: Graph, query: string, subfolder: string): CodeSymbol[] | undefined {
  const place = placeIn(graph, query, subfolder);
  const symbols = place ? graph.symbolsIn(place.path) : [];
  const symbol = place && (symbols.find(({ line }) => line === place.line) ?? innermostSymbol(symbols, place.line));
  return symbol && codeOf(graph, [symbol]);
}

/** For `PATH:LINE`, or for a path alone with line 0. Undefined for what is neither. */
export function placeIn(graph: Graph, query: string, subfolder: string): Place | undefined {
  const [, file = query, line] = /^(.+?):(\d+)(?::\d+)?$/s.exec(query) ?? [];
  const path = [posix.join(subfolder, file), posix.normalize(file)].find((known) =>
    graph.snapshot.tree.entries.has(known),
  );
  if (path === undefined && line === undefined) return undefined;
  const symbols = path === undefined ? [] : graph.symbolsIn(path);
  if (path === undefined || symbols.length === 0) {
    const remedy = "Give the path of a file in an analysed language, from this folder or from the repository root.";
    throw new DiffreachError(`${file} is no source file of ${shortId(graph.snapshot.tree.id)}`, remedy);
  }
  const length = graph.snapshot.lines(path).length;
  if (Number(line) > length) throw new DiffreachError(`${path} has only ${length} lines`, "Check the line and --rev.");
  return { path, line: Number(line ?? 0) };
}

function byName(graph: Graph, query: string): CodeSymbol[] {
  const named = LANGUAGES.flatMap((language) => {
    const { qualifiedName, name, overload } = readName(query, language);
    return namesakes(graph, language, name).flatMap((symbol) => {
      const whole = graph.nameOf(symbol);
      const isWhole = whole === qualifiedName;
      const fits = !overload || symbol.overload?.replaceAll(" ", "") === overload.replaceAll(" ", "");
      return isWhole || whole.endsWith(language.conventions.separator + qualifiedName) ? { symbol, isWhole, fits } : [];
    });
  });
  const all = preferring(named, ({ isWhole }) => isWhole);
  const fitting = all.filter(({ fits }) => fits);
  // People also write `f()` for any function called f.
  const matches = (query.endsWith("()") && fitting.length === 0 ? all : fitting).map(({ symbol }) => symbol);
  // A constructor has its class's name, and is among that class's methods anyway.
  const classes = matches.filter(({ kind }) => kind === "class");
  return codeOf(
    graph,
    matches.filter((symbol) => !classes.some((owner) => isMember(graph, symbol, owner))),
  );
}

/** Names that answers show but no file declares: a module's, or `TEST(Suite, Case)`. Every file is read to find them. */
function byShownName(graph: Graph, query: string): CodeSymbol[] {
  return graph
    .paths()
    .flatMap((path) => graph.symbolsIn(path))
    .filter((symbol) => query.endsWith(symbol.name) && graph.nameOf(symbol) === query);
}

function namesakes({ snapshot, frameworks }: Graph, language: Language, name: string): CodeSymbol[] {
  const sources = snapshot.sources(language);
  const inFiles = sources
    .declaring(name)
    .filter(({ path }) => snapshot.tree.entries.has(path))
    .flatMap(({ symbols }) => symbols);
  const inModels = [...frameworks.values()].flatMap((framework) =>
    sources.mentioning(name).flatMap((path) => framework.symbolsIn(path)),
  );
  return [...inFiles, ...inModels].filter((symbol) => symbol.name === name);
}

/** Declarations give way to their definitions, where there are any. */
function codeOf(graph: Graph, symbols: readonly CodeSymbol[]): CodeSymbol[] {
  const definitions = new Set(symbols.flatMap((symbol) => graph.definitionsOf(symbol)));
  return definitions.size > 0 ? [...definitions] : [...symbols];
}

function methodsOf(graph: Graph, owner: CodeSymbol): CodeSymbol[] {
  if (owner.kind !== "class") return [];
  const members = graph
    .symbolsIn(owner.path)
    .filter((symbol) => symbol.kind === "function" && isMember(graph, symbol, owner));
  return codeOf(graph, members);
}

function isMember(graph: Graph, symbol: CodeSymbol, owner: CodeSymbol): boolean {
  return graph.nameOf(symbol) === graph.nameOf(owner) + conventionsOf(owner.path).separator + symbol.name;
}

function readName(query: string, { conventions }: Language): TypedName {
  const qualifiedName = query.replace(/\(\)$/, "");
  return (
    conventions.readName?.(query) ?? { qualifiedName, name: qualifiedName.split(conventions.separator).at(-1) ?? "" }
  );
}

function unknownName(graph: Graph, query: string): DiffreachError {
  const lastParts = LANGUAGES.map((language) => readName(query.replace(/\(.*/, ""), language).name.toLowerCase());
  const [wanted = ""] = lastParts.sort((a, b) => a.length - b.length);
  const similar = graph
    .paths()
    .flatMap((path) => graph.symbolsIn(path))
    .filter(({ name, declarationOnly }) => name !== "" && !declarationOnly)
    .map((symbol) => ({ symbol, distance: distanceBetween(wanted, symbol.name.toLowerCase()) }))
    .filter(({ distance }) => distance <= Math.ceil(wanted.length / 3))
    .sort((a, b) => a.distance - b.distance || compareText(a.symbol.qualifiedName, b.symbol.qualifiedName));
  const candidates = candidateLines(
    graph,
    similar.map(({ symbol }) => symbol),
  );
  return new DiffreachError(
    `no symbol is named ${query} at ${shortId(graph.snapshot.tree.id)}`,
    candidates.length > 0
      ? ["Did you mean one of these?", ...candidates].join("\n")
      : "Check the name and --rev, or give a PATH:LINE.",
  );
}

function candidateLines(graph: Graph, symbols: readonly CodeSymbol[]): string[] {
  const lines = symbols
    .slice(0, MAX_CANDIDATES)
    .map((one) => `  ${graph.nameOf(one)}${one.overload ?? ""}  ${one.path}:${one.line}`);
  return symbols.length > lines.length ? [...lines, `  and ${symbols.length - lines.length} more`] : lines;
}

/** Edit distance, except that a name which holds the wanted one is always near. */
function distanceBetween(wanted: string, name: string): number {
  if (wanted.length > 3 && name !== wanted && name.includes(wanted)) return 2;
  if (Math.abs(wanted.length - name.length) > wanted.length / 3 + 1) return Number.POSITIVE_INFINITY;
  let row = Array.from({ length: name.length + 1 }, (_, i) => i);
  for (const [i, letter] of [...wanted].entries()) {
    const next = [i + 1];
    for (let j = 0; j < name.length; j++) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + Number(letter !== name[j])));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}
