// One language's graph of one snapshot, read from the index. Only edges in a context are resolved on demand.
import {
  type BudgetCut,
  type CodeSymbol,
  type Edge,
  EXPANDED,
  type Resolver,
  type SlotEdge,
} from "../../languages/resolver.ts";
import { append, compareText, groupBy, lazy, remembered, uniqueBy } from "../../support/collections.ts";
import { lostRows, parseStored } from "../index-failure.ts";
import type { IndexedSources } from "../sources.ts";
import type { Store } from "../store.ts";
import type { GraphBuilder } from "./builder.ts";
import type { Records } from "./records.ts";
import {
  baseTarget,
  guessedTarget,
  type StoredEdge,
  type Summaries,
  slotOf,
  slotTarget,
  unparsedTarget,
} from "./shard.ts";

/** What is not wanted is not read. */
export interface WantedEdges {
  readonly withGuesses?: boolean;
  /** The files in which they may stand. */
  readonly admits?: (path: string) => boolean;
}

export class LanguageGraph {
  readonly builder: GraphBuilder;
  readonly sources: IndexedSources;
  readonly #store: Store;
  readonly #shards = new Map<string, Records>();
  readonly #summaryKeys = new Map<string, ReadonlyMap<string, readonly { readonly key: string }[]>>();
  readonly #slotEdges = new Map<string, readonly SlotEdge[]>();
  readonly #callerPaths = new Map<string, readonly string[]>();
  readonly #fillers = new Map<string, readonly CodeSymbol[]>();
  /** The callee or slot of each target. Slots key maps, which is quick only if equal ones are one string. */
  readonly #ends = new Map<string, CodeSymbol | string>();
  readonly #cutsInContexts = new Map<CodeSymbol, BudgetCut[]>();
  readonly #shardIds = lazy(() => this.builder.resolved().shards);

  constructor(store: Store, builder: GraphBuilder) {
    this.builder = builder;
    this.sources = builder.sources;
    this.#store = store;
  }

  /** For what is not stored. It may need any summary, so the graph is completed first. */
  resolver(): Resolver {
    this.#shardIds();
    return this.builder.resolver();
  }

  edgesFrom(caller: CodeSymbol, context?: string): readonly (Edge | SlotEdge)[] {
    if (context === undefined || !this.isContextual(caller)) {
      const edges = this.#shardOf(caller)?.edgesFrom(caller.index) ?? [];
      return edges.map((edge) => this.#edgeOf(caller, edge));
    }
    if (context === EXPANDED) return [];
    const narrowed = this.resolver().narrow?.(caller, context, this.edgesFrom(caller));
    if (narrowed) return narrowed;
    const { edges, cuts = [] } = this.resolver().resolve(caller, context);
    for (const cut of cuts) append(this.#cutsInContexts, caller, cut);
    return edges;
  }

  isContextual(symbol: CodeSymbol): boolean {
    return this.#shardOf(symbol)?.isContextual(symbol.index) ?? false;
  }

  /** Those that name it, without the ones that lead to its slots. They are read a file at a time. */
  edgesTo(callee: CodeSymbol, wanted: WantedEdges = {}): Iterable<Edge> {
    return this.sources.holds(callee) ? (this.#edgesTo(this.sources.idOf(callee), wanted) as Iterable<Edge>) : [];
  }

  eachEdgeToSlot(slot: string, wanted: WantedEdges): Iterable<SlotEdge> {
    return this.#edgesTo(slotTarget(slot), wanted) as Iterable<SlotEdge>;
  }

  edgesToSlot(slot: string): readonly SlotEdge[] {
    return remembered(this.#slotEdges, slot, () => [...this.eachEdgeToSlot(slot, {})]);
  }

  fillersOf(slot: string): readonly CodeSymbol[] {
    this.#shardIds();
    return remembered(this.#fillers, slot, () => [
      ...new Set(this.sources.summaries(slot).map(({ symbol }) => symbol)),
    ]);
  }

  /** The keys of its summaries. Any of them may be a slot. */
  slotsOf(symbol: CodeSymbol): string[] {
    if (!this.sources.holds(symbol)) return [];
    const byId = remembered(this.#summaryKeys, symbol.path, () => {
      const summaries = parseStored<Summaries>(this.#store.index.graphs.summariesOf(this.shardIdAt(symbol.path)));
      const pairs = Object.entries(summaries).flatMap(([key, rows]) => rows.map(([id]) => ({ key, id })));
      return groupBy(pairs, ({ id }) => id);
    });
    return [...new Set(byId.get(this.sources.idOf(symbol))?.map(({ key }) => key))];
  }

  /** A class's bases, or a declaration's definitions. */
  relatedTo(symbol: CodeSymbol): CodeSymbol[] {
    const ids = this.#shardOf(symbol)?.related(symbol.index) ?? [];
    return ids.map((id) => this.sources.symbolOf(id) ?? lostRows());
  }

  childrenOf(base: CodeSymbol): CodeSymbol[] {
    if (!this.sources.holds(base)) return [];
    const id = this.sources.idOf(base);
    return this.#pathsWith(baseTarget(id)).flatMap((path) => {
      const isChild = ({ kind, index }: CodeSymbol): boolean =>
        kind === "class" && this.shardAt(path).related(index).includes(id);
      return this.sources.file(path)?.symbols.filter((symbol) => !symbol.declarationOnly && isChild(symbol)) ?? [];
    });
  }

  /** The files in which this name may stand in an unparsed region. */
  pathsHiding(name: string): readonly string[] {
    return this.#pathsWith(unparsedTarget(name));
  }

  nameOf(symbol: CodeSymbol): string {
    return this.#shardOf(symbol)?.name(symbol.index) ?? symbol.qualifiedName;
  }

  /** Those of its stored edges, and of the contexts in which it was entered so far. */
  cutsIn(symbol: CodeSymbol): readonly BudgetCut[] {
    const cuts = [...(this.#shardOf(symbol)?.cuts(symbol.index) ?? []), ...(this.#cutsInContexts.get(symbol) ?? [])];
    return cuts.length > 1 ? uniqueBy(cuts, ({ line, message }) => `${line} ${message}`) : cuts;
  }

  shardIdAt(path: string): number {
    return this.#shardIds()[this.sources.positionOf(path) ?? -1] ?? lostRows();
  }

  shardAt(path: string): Records {
    return remembered(this.#shards, path, () => this.#store.shard(this.shardIdAt(path)));
  }

  /** A framework's symbol shares its path with the file's own, but has no record. */
  #shardOf(symbol: CodeSymbol): Records | undefined {
    return this.sources.holds(symbol) ? this.shardAt(symbol.path) : undefined;
  }

  #pathsWith(target: string, withGuesses = true): readonly string[] {
    this.#shardIds();
    return remembered(this.#callerPaths, withGuesses ? guessedTarget(target) : target, () => {
      const shards = this.#store.index.graphs.callers(target, withGuesses);
      return shards.flatMap((shard) => this.sources.pathOfShard(shard) ?? []).sort(compareText);
    });
  }

  *#edgesTo(target: string, { withGuesses = true, admits }: WantedEdges): Generator<Edge | SlotEdge> {
    for (const path of this.#pathsWith(target, withGuesses)) {
      if (admits && !admits(path)) continue;
      const symbols = this.sources.file(path)?.symbols;
      const sites = this.shardAt(path).edgesTo(target);
      for (const [caller, edge] of sites)
        if (withGuesses || edge.confidence !== "guess") yield this.#edgeOf(symbols?.[caller] ?? lostRows(), edge);
    }
  }

  #edgeOf(caller: CodeSymbol, stored: StoredEdge): Edge | SlotEdge {
    const { target, line, startLine, endLine, kind, confidence, context } = stored;
    const { path } = caller;
    const end = this.#ends.get(target) ?? this.#endOf(target);
    return typeof end === "string"
      ? { caller, slot: end, path, line, startLine, endLine, kind, confidence, context }
      : { caller, callee: end, path, line, startLine, endLine, kind, confidence, context };
  }

  #endOf(target: string): CodeSymbol | string {
    const end = slotOf(target) ?? this.sources.symbolOf(target) ?? lostRows();
    this.#ends.set(target, end);
    return end;
  }
}
