// Bounded breadth-first search, which goes only as far as the questions put to it require.

import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { append, remembered } from "../support/collections.ts";
import type { Builds } from "./builds/builds.ts";
import { EVERYWHERE, type Presence } from "./builds/presence.ts";

export interface Bounds {
  /** The most edges in a path. */
  readonly maxHops: number;
  /** The most files that one search may visit. */
  readonly maxFiles: number;
}

export const DEFAULT_BOUNDS: Bounds = { maxHops: 64, maxFiles: 20_000 };

/** A search resolves this many contexts, and enters one symbol in as many. Past that, no context stands for them all. */
export const MAX_CONTEXTS = 512;

export function boundsOf({ maxHops, maxFiles }: Partial<Bounds>): Bounds {
  return { maxHops: maxHops ?? DEFAULT_BOUNDS.maxHops, maxFiles: maxFiles ?? DEFAULT_BOUNDS.maxFiles };
}

/** The first two hide paths. Past the bound on contexts, a path may be found that no run can take. */
export type Cut = "max-hops" | "max-files" | "contexts";

/** Where a search begins: at a symbol, or one hop on, at the far end of `edge`. */
export interface SearchStart {
  readonly symbol: CodeSymbol;
  readonly edge?: Edge;
}

/** A symbol as the search first came upon it in some context and builds. */
export interface Visit<From extends SearchStart = SearchStart> {
  readonly origin: From;
  readonly symbol: CodeSymbol;
  readonly hops: number;
  readonly presence: Presence;
  readonly edge?: Edge;
  readonly previous?: Visit<From>;
  /** On the way here, a symbol was followed in all its contexts at once, for want of budget. */
  readonly isMerged?: boolean;
}

/** Which way a search walks. */
export interface Direction {
  readonly builds: Builds;
  edgesAt(visit: Visit): Iterable<Edge>;
  /** Whether `edgesAt` would now give it the edges of every context, and not only of its own. */
  merges?(visit: Visit): boolean;
  farEnd(edge: Edge): CodeSymbol;
  contextAfter(edge: Edge): string | undefined;
}

export class Search<From extends SearchStart = SearchStart> {
  /** The bounds that kept the search from somewhere, so far. */
  readonly cuts = new Set<Cut>();
  readonly #direction: Direction;
  readonly #bounds: Bounds;
  readonly #queue: Visit<From>[] = [];
  readonly #first = new Map<CodeSymbol, Visit<From>>();
  /** The other visits, unless the first was in every build. */
  readonly #later = new Map<CodeSymbol, Visit<From>[]>();
  readonly #seen = new Map<string | undefined, Map<CodeSymbol, readonly Presence[]>>();
  readonly #visitCounts = new Map<CodeSymbol, number>();
  readonly #files = new Set<string>();
  #expanded = 0;

  constructor(origins: readonly From[], direction: Direction, bounds: Bounds) {
    this.#direction = direction;
    this.#bounds = bounds;
    const visits = origins.flatMap((origin) => {
      const { symbol, edge } = origin;
      const presence = direction.builds.startingAt(symbol, edge);
      return presence ? { origin, symbol, hops: edge ? 1 : 0, presence, edge } : [];
    });
    for (const visit of visits.sort((a, b) => a.hops - b.hops)) this.#enter(visit);
  }

  /** The visit with the fewest hops to any of these symbols; the earlier symbol wins a tie. */
  find(symbols: readonly CodeSymbol[], admits: (presence: Presence) => boolean = () => true): Visit<From> | undefined {
    const visitTo = (symbol: CodeSymbol): Visit<From> | undefined =>
      [this.#first.get(symbol), ...(this.#later.get(symbol) ?? [])].find((visit) => visit && admits(visit.presence));
    for (;;) {
      const [best] = symbols.flatMap((symbol) => visitTo(symbol) ?? []).sort((a, b) => a.hops - b.hops);
      const next = this.#queue[this.#expanded];
      // Only a finished level makes the choice among equals independent of earlier questions.
      if (!next || (best && best.hops <= next.hops)) return best;
      this.#expandLevel(next.hops);
    }
  }

  /** The first visit to every symbol within the bounds, nearest first. */
  exhaust(): ReadonlyMap<CodeSymbol, Visit<From>> {
    this.#expandLevel(Number.POSITIVE_INFINITY);
    return this.#first;
  }

  /** The symbols visited so far. */
  visited(): Iterable<CodeSymbol> {
    return this.#first.keys();
  }

  #expandLevel(maxHops: number): void {
    for (let visit = this.#queue[this.#expanded]; visit && visit.hops <= maxHops; visit = this.#queue[this.#expanded]) {
      this.#expanded += 1;
      const isMerged = visit.isMerged || this.#direction.merges?.(visit);
      for (const edge of this.#direction.edgesAt(visit)) {
        const symbol = this.#direction.farEnd(edge);
        // Most edges lead where the search has been.
        const earlier = this.#seen.get(this.#direction.contextAfter(edge))?.get(symbol);
        if (earlier?.[0] === EVERYWHERE || earlier?.includes(visit.presence)) continue;
        const presence = this.#direction.builds.across(visit.presence, edge, symbol);
        if (presence)
          this.#enter({
            origin: visit.origin,
            symbol,
            hops: visit.hops + 1,
            presence,
            edge,
            previous: visit,
            isMerged,
          });
      }
    }
  }

  #enter(visit: Visit<From>): void {
    const { symbol, edge, hops } = visit;
    const context = edge && this.#direction.contextAfter(edge);
    const seen = remembered(this.#seen, context, () => new Map<CodeSymbol, readonly Presence[]>());
    const earlier = seen.get(symbol);
    if (earlier?.includes(visit.presence) || earlier?.includes(EVERYWHERE)) return;
    const presence = earlier ? this.#direction.builds.choices.beyond(earlier, visit.presence) : visit.presence;
    if (!presence) return;
    const count = this.#visitCounts.get(symbol) ?? 0;
    if (edge && context !== undefined && !earlier && count >= MAX_CONTEXTS) {
      this.#enter({ ...visit, edge: { ...edge, context: undefined, frameworkContext: undefined }, isMerged: true });
    } else if (hops > this.#bounds.maxHops) {
      this.cuts.add("max-hops");
    } else if (!this.#files.has(symbol.path) && this.#files.size >= this.#bounds.maxFiles) {
      this.cuts.add("max-files");
    } else {
      seen.set(symbol, earlier ? [...earlier, presence] : [presence]);
      if (!earlier) this.#visitCounts.set(symbol, count + 1);
      this.#files.add(symbol.path);
      const made = presence === visit.presence ? visit : { ...visit, presence };
      const first = remembered(this.#first, symbol, () => made);
      if (first !== made && first.presence !== EVERYWHERE) append(this.#later, symbol, made);
      this.#queue.push(made);
    }
  }
}

/** The edges from the origin to a visit, in the order that the search took them. */
export function pathTo(visit: Visit): Edge[] {
  const edges: Edge[] = [];
  for (let step: Visit | undefined = visit; step?.edge; step = step.previous) edges.push(step.edge);
  return edges.reverse();
}

/** The bounds that the paths to these visits ran into. */
export function cutsBefore(visits: Iterable<Visit>): Cut[] {
  return [...visits].some(({ isMerged }) => isMerged) ? ["contexts"] : [];
}
