// One snapshot's call graph: every language and every framework behind one face.

import type { Bridge, FrameworkGraph, Overlay } from "../frameworks/framework.ts";
import { FRAMEWORKS } from "../frameworks/registry.ts";
import type { Tree } from "../git/types.ts";
import type { Language } from "../languages/language.ts";
import type { BudgetCut, CodeSymbol, Contexts, Edge, ResolvedEntryPoint, SlotEdge } from "../languages/resolver.ts";
import type { WantedEdges } from "../store/graphs/language-graph.ts";
import { Snapshot, type SnapshotSettings } from "../store/snapshot.ts";
import type { Store } from "../store/store.ts";
import { compareText, groupBy, lazy, remembered } from "../support/collections.ts";
import { checkMemory } from "../support/memory.ts";
import { Builds } from "./builds/builds.ts";
import type { GivenBuild } from "./builds/given-build.ts";
import { CodeGraph, edgeTo, siteOf } from "./code-graph.ts";
import { contextAfter } from "./directions.ts";
import { HiddenEdges } from "./hidden-edges.ts";

export interface GraphOptions extends SnapshotSettings {
  /** Follow paths on through the output ports of F Prime services. */
  readonly throughServices?: boolean;
  /** The F Prime topologies that the project builds. */
  readonly deployments?: readonly string[];
  readonly build?: GivenBuild;
}

/** The edges that lead to a symbol: those that name it, and those to each of the slots that it fills. */
export interface Incoming {
  readonly edges: readonly Edge[];
  readonly slots: readonly (readonly SlotEdge[])[];
}

export class Graph {
  readonly snapshot: Snapshot;
  /** By name, those that the snapshot uses. */
  readonly frameworks: ReadonlyMap<string, FrameworkGraph>;
  /** The languages alone. */
  readonly code: CodeGraph;
  readonly builds: Builds;
  readonly #overlay: Overlay | undefined;
  /** What adds edges to those that were resolved. */
  readonly #bridges: readonly Bridge[];
  /** The one cache of edges, by context and caller. Slots stay folded in it. */
  readonly #outgoing = new Map<string | undefined, Map<CodeSymbol, readonly (Edge | SlotEdge)[]>>();
  readonly #incoming = new Map<CodeSymbol, Incoming>();
  readonly #symbols = new Map<string, readonly CodeSymbol[]>();

  /** It parses the tree. A language is resolved when first needed, or sooner by `snapshot.resolveAhead`. */
  static async open(store: Store, tree: Tree, options: GraphOptions = {}): Promise<Graph> {
    const snapshot = await Snapshot.open(store, tree, options);
    const absent = [...tree.entries.values()].filter(({ kind }) => kind === "absent-submodule");
    const frameworks = new Map<string, FrameworkGraph>();
    const code = new CodeGraph(snapshot);
    for (const framework of FRAMEWORKS) {
      const generated = new Map<string, string>();
      const graph = framework.open({
        throughServices: options.throughServices ?? false,
        deployments: options.deployments,
        absentSubmodules: absent.map(({ path }) => path),
        sources: (language) => snapshot.sources(language),
        isWritten: (path) => tree.entries.has(path),
        lines: (path) => snapshot.lines(path),
        preload: (paths) => snapshot.preload(paths),
        resolver: (language) => snapshot.graphOf(language).resolver(),
        derive: (language, make) => snapshot.derivedFrom(language, framework.name, make),
        generate: (path, text) => generated.set(path, text),
        code,
      });
      if (!graph) continue;
      await snapshot.generate(generated);
      frameworks.set(framework.name, graph);
    }
    return new Graph(snapshot, code, frameworks, options.build);
  }

  /** For a job that will follow edges, which is then quicker. */
  static async openResolved(store: Store, tree: Tree, options: GraphOptions = {}): Promise<Graph> {
    const graph = await Graph.open(store, tree, options);
    await graph.snapshot.resolveAhead();
    return graph;
  }

  private constructor(
    snapshot: Snapshot,
    code: CodeGraph,
    frameworks: ReadonlyMap<string, FrameworkGraph>,
    build?: GivenBuild,
  ) {
    this.snapshot = snapshot;
    this.frameworks = frameworks;
    this.code = code;
    [this.#overlay] = [...frameworks.values()].flatMap(({ overlay }) => overlay ?? []);
    this.builds = new Builds(snapshot, code, this.#overlay, build);
    this.#bridges = [new HiddenEdges(snapshot), ...[...frameworks.values()].flatMap(({ bridge }) => bridge ?? [])];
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

  /** `entered` is the edge by which a path came to the symbol. Without one, the edges of every context are given. */
  edgesFrom(symbol: CodeSymbol, entered?: Contexts): readonly Edge[] {
    return this.unfold(this.outgoing(symbol, entered));
  }

  /** What `edgesFrom` makes of those of a symbol's `outgoing` edges that stand on some lines. */
  unfold(edges: readonly (Edge | SlotEdge)[]): readonly Edge[] {
    return this.code.unfold(edges).filter(this.#isInSomeBuild);
  }

  /** The edges that lead to a symbol in any context, by the caller's path. */
  edgesTo(symbol: CodeSymbol): readonly Edge[] {
    const { edges, slots } = this.incoming(symbol);
    if (slots.length === 0) return edges.filter(this.#isInSomeBuild);
    // As in `edgesFrom`, a call that names the symbol is not listed again for a slot.
    const named = new Set(edges.map(siteOf));
    const others = slots.flat().filter((edge) => !named.has(siteOf(edge)));
    return [...edges, ...others.map((edge) => edgeTo(symbol, edge))].filter(this.#isInSomeBuild).sort(byCaller);
  }

  /** As `edgesTo`, without reading the others. */
  someEdgesTo(symbol: CodeSymbol, wanted: WantedEdges): Edge[] {
    return [...new Set(this.eachEdgeTo(symbol, wanted))].sort(byCaller);
  }

  /** As `edgesTo`, for a question that the first few may settle. They come in no order, and some more than once. */
  *eachEdgeTo(symbol: CodeSymbol, wanted: WantedEdges = {}): Generator<Edge> {
    const { withGuesses = true, admits = () => true } = wanted;
    const counts = (edge: Edge): boolean =>
      (withGuesses || edge.confidence !== "guess") && admits(edge.caller.path) && this.#isInSomeBuild(edge);
    if (this.#overlay?.covers(symbol)) {
      for (const caller of this.#overlay.possibleCallers(symbol))
        yield* this.#edgesBetween(caller, symbol).filter(counts);
    } else {
      for (const edge of this.code.eachEdgeTo(symbol, wanted)) if (this.#isInSomeBuild(edge)) yield edge;
    }
    for (const bridge of this.#bridges) yield* bridge.edgesTo(symbol).filter(counts);
  }

  #edgesBetween(caller: CodeSymbol, callee: CodeSymbol): Edge[] {
    const edges = this.code.unfold(this.outgoing(caller));
    return edges.filter((edge) => edge.callee === callee && this.#isInSomeBuild(edge));
  }

  readonly #isInSomeBuild = (edge: Edge): boolean => this.builds.startingAt(edge.callee, edge) !== undefined;

  /** As `edgesFrom`, for a search that unfolds each slot only once. */
  outgoing(symbol: CodeSymbol, entered: Contexts = {}): readonly (Edge | SlotEdge)[] {
    const { frameworkContext } = entered;
    const context = entered.context !== undefined && this.code.isContextual(symbol) ? entered.context : undefined;
    const key = contextAfter({ context, frameworkContext });
    const inContext = remembered(this.#outgoing, key, () => new Map<CodeSymbol, readonly (Edge | SlotEdge)[]>());
    return remembered(inContext, symbol, () => {
      if (inContext.size % 256 === 255) checkMemory();
      const resolved = this.#overlay?.covers(symbol)
        ? this.#overlay.edgesFrom(symbol, { context, frameworkContext })
        : this.code.outgoing(symbol, context);
      const added = this.#bridges.flatMap((bridge) => bridge.edgesFrom(symbol));
      return added.length > 0 ? [...resolved, ...added] : resolved;
    });
  }

  /** As `edgesTo`, likewise. Symbols that fill the same slot get the same list for it. */
  incoming(symbol: CodeSymbol): Incoming {
    return remembered(this.#incoming, symbol, () => {
      const overlay = this.#overlay?.covers(symbol) ? this.#overlay : undefined;
      const resolved = overlay
        ? [...new Set(overlay.possibleCallers(symbol))].flatMap((caller) => this.#edgesBetween(caller, symbol))
        : this.code.edgesNaming(symbol);
      return {
        edges: [...new Set([...resolved, ...this.#bridges.flatMap((bridge) => bridge.edgesTo(symbol))])].sort(byCaller),
        slots: overlay ? [] : this.code.edgesToSlotsOf(symbol),
      };
    });
  }

  /** The routes, tasks and commands that code registers with libraries. */
  registeredEntryPoints(languages: readonly Language[]): ResolvedEntryPoint[] {
    return languages.flatMap((language) => [...this.#entryPointsIn(language).values()].flat());
  }

  #entryPointsIn(language: Language): ReadonlyMap<CodeSymbol, readonly ResolvedEntryPoint[]> {
    return remembered(this.#entryPoints, language, () =>
      groupBy(this.code.entryPointsIn(language), ({ symbol }) => symbol),
    );
  }

  readonly #entryPoints = new Map<Language, ReadonlyMap<CodeSymbol, readonly ResolvedEntryPoint[]>>();

  /** Each way in which something outside starts a symbol, be it by its own text or by a registration. */
  entryPointsAt(symbol: CodeSymbol): readonly ResolvedEntryPoint[] {
    const { entryPoint: kind } = symbol;
    if (kind) return [{ symbol, kind, name: this.nameOf(symbol), guards: [], injected: [] }];
    const language = this.snapshot.languageOf(symbol.path);
    return (language && this.#entryPointsIn(language).get(symbol)) ?? [];
  }

  nameOf(symbol: CodeSymbol): string {
    return (this.#overlay?.covers(symbol) ? this.#overlay : this.code).nameOf(symbol) || symbol.path;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    if (!symbol.declarationOnly) return [symbol];
    return (this.#overlay?.covers(symbol) ? this.#overlay : this.code).definitionsOf(symbol);
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    return this.code.basesOf(derived);
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol, written?: string): boolean {
    return (this.#overlay?.covers(user) ? this.#overlay : this.code).mayDenote(user, line, target, written);
  }

  cutsIn(symbol: CodeSymbol): readonly BudgetCut[] {
    return this.code.cutsIn(symbol);
  }
}

function byCaller({ caller: a }: Edge, { caller: b }: Edge): number {
  return compareText(a.path, b.path) || a.index - b.index;
}
