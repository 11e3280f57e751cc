// One snapshot's call graph: every language's resolver and every framework behind one face.

import type { FrameworkGraph } from "../frameworks/framework.ts";
import { FRAMEWORKS } from "../frameworks/registry.ts";
import type { Tree } from "../git/types.ts";
import type { CallGraph, CodeSymbol, Edge } from "../languages/resolver.ts";
import { type Eagerness, Snapshot } from "../store/snapshot.ts";
import type { Store } from "../store/store.ts";
import { lazy, remembered } from "../support/collections.ts";
import { Callers } from "./directions.ts";
import { HiddenEdges } from "./hidden-edges.ts";

export interface GraphOptions {
  /** Follow paths on through the output ports of F Prime services. */
  readonly throughServices?: boolean;
}

export class Graph {
  readonly snapshot: Snapshot;
  /** By name, those that the snapshot uses. */
  readonly frameworks: ReadonlyMap<string, FrameworkGraph>;
  /** The languages alone; `#resolver` has the frameworks around them. */
  readonly #code: CallGraph;
  readonly #resolver: CallGraph;
  readonly #hidden: HiddenEdges;
  readonly #edges = new Map<string | undefined, Map<CodeSymbol, readonly Edge[]>>();
  readonly #symbols = new Map<string, readonly CodeSymbol[]>();

  static async open(store: Store, tree: Tree, options: GraphOptions = {}, parse: Eagerness = []): Promise<Graph> {
    const snapshot = await Snapshot.open(store, tree, parse);
    const absent = [...tree.entries.values()].filter(({ kind }) => kind === "absent-submodule");
    const frameworks = new Map<string, FrameworkGraph>();
    const code = byLanguage(snapshot);
    let resolver = code;
    for (const framework of FRAMEWORKS) {
      const generated = new Map<string, string>();
      const graph = framework.open({
        throughServices: options.throughServices ?? false,
        absentSubmodules: absent.map(({ path }) => path),
        sources: (language) => snapshot.sources(language),
        generate: (path, text) => generated.set(path, text),
        code: resolver,
      });
      if (!graph) continue;
      await snapshot.generate(generated, parse);
      frameworks.set(framework.name, graph);
      resolver = graph;
    }
    return new Graph(snapshot, code, resolver, frameworks);
  }

  private constructor(
    snapshot: Snapshot,
    code: CallGraph,
    resolver: CallGraph,
    frameworks: ReadonlyMap<string, FrameworkGraph>,
  ) {
    this.snapshot = snapshot;
    this.frameworks = frameworks;
    this.#code = code;
    this.#resolver = resolver;
    this.#hidden = new HiddenEdges(snapshot);
  }

  /** The source files of the tree, in path order. */
  readonly paths = lazy(() => this.snapshot.sourcePaths.filter((path) => this.snapshot.tree.entries.has(path)));

  /** The symbols that a file's text defines, followed by those that frameworks attribute to it. */
  symbolsIn(path: string): readonly CodeSymbol[] {
    return remembered(this.#symbols, path, () => [
      ...(this.snapshot.file(path)?.symbols ?? []),
      ...[...this.frameworks.values()].flatMap((framework) => framework.symbolsIn(path)),
    ]);
  }

  edgesFrom(symbol: CodeSymbol, context?: string): readonly Edge[] {
    const inContext = remembered(this.#edges, context, () => new Map<CodeSymbol, readonly Edge[]>());
    return remembered(inContext, symbol, () => {
      const resolved = this.#isRead(symbol) ? this.#resolver.edgesFrom(symbol, context) : [];
      const hidden = this.#hidden.edgesFrom(symbol);
      return hidden.length > 0 ? [...resolved, ...hidden] : resolved;
    });
  }

  /** The edges that lead to a symbol in any context, by the caller's path. */
  edgesTo(symbol: CodeSymbol): readonly Edge[] {
    return this.#callers().edgesTo(symbol);
  }

  readonly #callers = lazy(() => new Callers(this));

  /** The paths of all files that could hold an edge to this symbol. */
  possibleCallers(symbol: CodeSymbol): Set<string> {
    const resolved = this.#isRead(symbol) ? this.#resolver.possibleCallers(symbol) : [];
    const paths = [...resolved, ...this.#hidden.possibleCallers(symbol)];
    return new Set(paths.filter((path) => this.snapshot.tree.entries.has(path)));
  }

  nameOf(symbol: CodeSymbol): string {
    return (this.#isRead(symbol) && this.#resolver.nameOf(symbol)) || symbol.path;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    return symbol.declarationOnly ? this.#resolver.definitionsOf(symbol) : [symbol];
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    return this.#code.basesOf?.(derived) ?? [];
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    return this.#isRead(user) && this.#resolver.mayDenote(user, line, target);
  }

  #isRead(symbol: CodeSymbol): boolean {
    return !this.snapshot.whyUnread(symbol.path);
  }
}

/** Hands each question to the resolver of the symbol's language, which is created on first use. */
function byLanguage(snapshot: Snapshot): CallGraph {
  const resolverOf = ({ path }: CodeSymbol): CallGraph | undefined => {
    const language = snapshot.languageOf(path);
    return language && snapshot.resolver(language);
  };
  return {
    edgesFrom: (symbol, context) => resolverOf(symbol)?.edgesFrom(symbol, context) ?? [],
    possibleCallers: (symbol) => resolverOf(symbol)?.possibleCallers(symbol) ?? [],
    nameOf: (symbol) => resolverOf(symbol)?.nameOf(symbol) ?? symbol.qualifiedName,
    definitionsOf: (symbol) => resolverOf(symbol)?.definitionsOf(symbol) ?? [],
    basesOf: (derived) => resolverOf(derived)?.basesOf?.(derived) ?? [],
    mayDenote: (user, line, target) => {
      const resolver = resolverOf(user);
      return resolver !== undefined && resolver === resolverOf(target) && resolver.mayDenote(user, line, target);
    },
  };
}
