// How one language's graph at head differs from that of the base, and why.
// It is read off the two stored graphs, so no edge in it depends on which of them was made from which.
import type { Language } from "../../languages/language.ts";
import type { ChangedLookup } from "../../languages/lookups.ts";
import { type CodeSymbol, MAKES } from "../../languages/resolver.ts";
import { compareText, groupBy, lazy, remembered } from "../../support/collections.ts";
import { hash32 } from "../../support/hash.ts";
import { summariesLookup } from "../sources.ts";
import type { LanguageGraph } from "./language-graph.ts";
import { changedLookups, changedSummaries } from "./plan.ts";
import { type StoredEdge, slotTarget } from "./shard.ts";
import type { GraphTables } from "./tables.ts";

/** What a symbol read, and found otherwise than at the base. */
export interface ChangedReads {
  readonly lookups: readonly ChangedLookup[];
  /** The symbols at head that gave it a summary which the base did not have. */
  readonly summarisers: readonly CodeSymbol[];
}

export class GraphDelta {
  readonly #tables: GraphTables;
  readonly #language: Language;
  readonly #base: LanguageGraph;
  readonly #head: LanguageGraph;
  readonly #summarisers = new Map<string, readonly CodeSymbol[]>();

  constructor(tables: GraphTables, language: Language, base: LanguageGraph, head: LanguageGraph) {
    this.#tables = tables;
    this.#language = language;
    this.#base = base;
    this.#head = head;
  }

  /** The paths whose shard only one of the graphs has. It may include some whose shards are equal. */
  redonePaths(): string[] {
    if (this.#isEmpty()) return [];
    const [base, head] = [this.#base, this.#head];
    const shared = new Set(base.builder.resolved().shards);
    const { sources, shards } = head.builder.resolved();
    return [
      ...sources.paths.filter((_, position) => !shared.has(shards[position] as number)),
      ...base.sources.paths.filter((path) => !sources.has(path)),
    ];
  }

  /** The symbols at head whose edges are not those of the base's symbol with the same id, or that have no such twin. */
  changedSymbols(): CodeSymbol[] {
    const [base, head] = [this.#base, this.#head];
    return this.redonePaths().flatMap((path) =>
      (head.sources.file(path)?.symbols ?? []).filter((symbol) => {
        const twin = base.sources.symbolOf(head.sources.idOf(symbol));
        const edges = head.shardAt(path).edgesFrom(symbol.index);
        const formerEdges = (twin && base.shardAt(path).edgesFrom(twin.index)) ?? [];
        const shift = symbol.startLine - (twin?.startLine ?? 0);
        return edges.length !== formerEdges.length || edges.some((edge, i) => !isSame(edge, formerEdges[i], shift));
      }),
    );
  }

  /** The symbols at head in which a budget runs out that did not at the base. */
  newlyCut(): CodeSymbol[] {
    const [base, head] = [this.#base, this.#head];
    return this.redonePaths().flatMap((path) =>
      (head.sources.file(path)?.symbols ?? []).filter((symbol) => {
        const { length } = head.shardAt(path).cuts(symbol.index);
        const twin = length > 0 && base.sources.symbolOf(head.sources.idOf(symbol));
        return twin && base.shardAt(path).cuts(twin.index).length < length;
      }),
    );
  }

  /** Each slot that gained fillers, with those. Its callers' own edges are as they were. */
  widenedSlots(): { readonly fillers: readonly CodeSymbol[]; readonly callers: () => CodeSymbol[] }[] {
    return this.#changedSummaries()
      .filter((slot) => this.#tables.callers(slotTarget(slot)).length > 0)
      .map((slot) => ({
        fillers: this.#newSummarisers(slot),
        callers: () => this.#head.edgesToSlot(slot).map(({ caller }) => caller),
      }));
  }

  /** Each class that other code now makes objects of, with that code and with all that made any at the base. */
  newlyMade(): { made: CodeSymbol; makers: readonly CodeSymbol[]; formerMakers: readonly CodeSymbol[] }[] {
    return this.#changedSummaries().flatMap((key) => {
      const made = key.startsWith(MAKES) ? this.#head.sources.symbolOf(key.slice(MAKES.length)) : undefined;
      const makers = made ? this.#newSummarisers(key) : [];
      return made && makers.length > 0 ? { made, makers, formerMakers: this.#base.fillersOf(key) } : [];
    });
  }

  /** It resolves the symbol again, as stored look-ups are only known by group. */
  changedReadsOf(symbol: CodeSymbol): ChangedReads {
    if (!this.#head.sources.holds(symbol)) return { lookups: [], summarisers: [] };
    const { lookups } = this.#head.sources;
    const resolver = this.#head.resolver();
    const { reads } = lookups.track(() => resolver.summarise?.(symbol).resolution ?? resolver.resolve(symbol));
    const keys = lookups.keysBehind([reads]);
    const changed = keys.flatMap((key) => this.#lookupsByHash().get(key) ?? []);
    const summaries = keys.flatMap((key) => this.#summariesByHash().get(key) ?? []).sort(compareText);
    return {
      lookups: changed.sort((a, b) => compareText(a.path, b.path) || a.line - b.line || compareText(a.key, b.key)),
      summarisers: summaries.flatMap((key) => this.#newSummarisers(key)),
    };
  }

  /** Then neither graph need be resolved. */
  #isEmpty(): boolean {
    return this.#base.builder.key() === this.#head.builder.key();
  }

  readonly #lookupsByHash = lazy(() => {
    const changed = changedLookups(this.#language, this.#base.sources, this.#head.sources);
    return groupBy(changed, ({ key }) => hash32(key));
  });

  readonly #changedSummaries = lazy(() => {
    if (this.#isEmpty()) return [];
    const [before, after] = [this.#base.builder.resolved(), this.#head.builder.resolved()];
    return changedSummaries(this.#tables, before.shards, after.shards).sort(compareText);
  });

  readonly #summariesByHash = lazy(() => groupBy(this.#changedSummaries(), (key) => hash32(summariesLookup(key))));

  #newSummarisers(key: string): readonly CodeSymbol[] {
    return remembered(this.#summarisers, key, () => {
      const known = new Set(this.#base.sources.storedSummaries(key).map((row) => JSON.stringify(row)));
      const { sources } = this.#head;
      const added = sources.storedSummaries(key).filter((row) => !known.has(JSON.stringify(row)));
      return [...new Set(added.flatMap(([id]) => sources.symbolOf(id) ?? []))];
    });
  }
}

function isSame(edge: StoredEdge, former: StoredEdge | undefined, shift: number): boolean {
  return (
    edge.target === former?.target &&
    edge.line === former.line + shift &&
    edge.kind === former.kind &&
    edge.confidence === former.confidence &&
    edge.context === former.context
  );
}
