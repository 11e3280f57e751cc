import { functionsWithin } from "../../graph/enclosing.ts";
import type { Graph } from "../../graph/graph.ts";
import { functionsNamed } from "../../graph/hidden-edges.ts";
import {
  distinctiveValueIn,
  dottedNamesIn,
  type ForeignLanguage,
  isConfiguration,
  isMangled,
  scriptsRunBy,
} from "../../languages/foreign.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import type { CodeSymbol, Edge, Sources } from "../../languages/resolver.ts";
import { calledWordsOf } from "../../languages/text.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Comparison } from "../comparison.ts";
import { foreignLanguageOf, preloadScripts } from "../foreign.ts";
import type { Start } from "./start.ts";

/** Foreign code or a configuration that names a function of ours on an added line may be calling it. */
export function foreignStarts(comparison: Comparison): Start[] {
  const { snapshot } = comparison.head;
  preloadScripts(comparison);
  return comparison.files.flatMap(({ head }) => {
    const foreign = head && foreignLanguageOf(comparison, head.path);
    const isData = head && isConfiguration(head.path) && !snapshot.excludes(head.path);
    if (!head || !(foreign?.calls || foreign?.runsScripts || isData)) return [];
    const named = (text: string): CodeSymbol[] => {
      if (foreign?.calls) return calleesOf(snapshot, foreign, text);
      return [
        ...(foreign ? scriptsNamed(snapshot, text) : functionsValued(comparison, text)),
        ...functionsAt(comparison, text),
      ];
    };
    // The entry points in `pyproject.toml` have edges.
    const resolved = new Set(
      head.symbols.flatMap((symbol) => comparison.head.edgesFrom(symbol).map(({ line }) => line)),
    );
    return snapshot.lines(head.path).flatMap((text, i) => {
      const anchor = { path: head.path, line: i + 1 };
      const symbols = head.diff.isChanged(anchor.line) && !resolved.has(anchor.line) ? named(text) : [];
      return symbols.map((symbol): Start => ({ symbol, reason: "unclear", anchor }));
    });
  });
}

function calleesOf(snapshot: Snapshot, foreign: ForeignLanguage, line: string): CodeSymbol[] {
  const { calls = [], namesIn = calledWordsOf, hasObjects } = foreign;
  return LANGUAGES.filter(({ name }) => calls.includes(name)).flatMap((language) =>
    namesIn(line).flatMap((word) => {
      const functions = functionsNamed(snapshot, language, word);
      // What the compiler has mangled can be any function of that name.
      if (!hasObjects) return functions.filter((each) => isMangled(line) || isPublicAndFree(each));
      const files = snapshot.sources(language).declaring(word);
      const constructors = files.flatMap(({ symbols }) =>
        symbols.filter((each) => each.kind === "function" && language.conventions.usedAs?.(each) === word),
      );
      return [...functions, ...constructors].filter(({ path }) => snapshot.tree.entries.has(path));
    }),
  );
}

const WITH_DOTTED_PATHS = LANGUAGES.filter(({ conventions }) => conventions.hasDottedPaths);

/** Those that a line names by a dotted path. A class stands for its unused methods. */
function functionsAt(comparison: Comparison, line: string): CodeSymbol[] {
  const graph = comparison.head;
  const named = dottedNamesIn(line).flatMap((dotted) =>
    WITH_DOTTED_PATHS.flatMap((language) => definitionsAt(graph, graph.snapshot.sources(language), dotted)),
  );
  return named.flatMap((owner) =>
    owner.kind === "class"
      ? functionsWithin(graph.symbolsIn(owner.path), owner).filter((method) => isUnused(comparison, method))
      : owner,
  );
}

/** The path may lack a source folder, and its module may only import the name. */
function definitionsAt(graph: Graph, sources: Sources, dotted: string): CodeSymbol[] {
  const name = dotted.slice(dotted.lastIndexOf(".") + 1);
  const namesakes = sources
    .declaring(name)
    .flatMap(({ symbols }) => symbols)
    .filter(({ kind, qualifiedName }) => /^(?:function|class)$/.test(kind) && dotted.endsWith(`.${qualifiedName}`));
  const isIn = (path: string, { qualifiedName }: CodeSymbol): boolean => {
    const [module] = graph.symbolsIn(path);
    return module !== undefined && `.${graph.nameOf(module)}.${qualifiedName}`.endsWith(`.${dotted}`);
  };
  const own = namesakes.filter((symbol) => isIn(symbol.path, symbol));
  return own.length > 0
    ? own
    : namesakes.filter((symbol) => sources.mentioning(name).some((path) => isIn(path, symbol)));
}

function functionsValued(comparison: Comparison, line: string): CodeSymbol[] {
  const name = distinctiveValueIn(line);
  return WITH_DOTTED_PATHS.flatMap((language) =>
    name ? functionsNamed(comparison.head.snapshot, language, name) : [],
  ).filter((symbol) => isPublicAndFree(symbol) && isUnused(comparison, symbol));
}

/** To any other function, a mere mention is at most one more way in. */
export function isUnused({ head, product }: Comparison, symbol: CodeSymbol): boolean {
  const isSureCall = ({ caller, confidence }: Edge): boolean => confidence === "exact" && product.has(caller);
  return head.entryPointsAt(symbol).length === 0 && !head.edgesTo(symbol).some(isSureCall);
}

export function isPublicAndFree({ name, qualifiedName, visibility }: CodeSymbol): boolean {
  return name === qualifiedName && !visibility;
}

function scriptsNamed(snapshot: Snapshot, line: string): CodeSymbol[] {
  const endings = scriptsRunBy(line);
  if (endings.length === 0) return [];
  // `$ROOT/tools/sync.py` has more folders than the tree, and `./sync.py` may have fewer.
  const isNamed = (path: string) =>
    endings.some((ending) => `/${path}`.endsWith(ending) || ending.endsWith(`/${path}`));
  const symbols = snapshot.sourcePaths.filter(isNamed).flatMap((path) => snapshot.file(path)?.symbols ?? []);
  return symbols.filter(({ kind, entryPoint }) => kind === "file" || entryPoint === "main");
}
