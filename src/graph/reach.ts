// What some seeds reach, and by which best path.

import type { Limit } from "../contract/limits.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { remembered } from "../support/collections.ts";
import type { Presence } from "./builds/presence.ts";
import { backward, forward, type SiteFilter } from "./directions.ts";
import type { Graph } from "./graph.ts";
import { limitsOfCuts, limitsOn } from "./limits.ts";
import { type Bounds, cutsBefore, Search, type SearchStart, type Visit } from "./search.ts";
import { isTestCode } from "./test-code.ts";

/** How far a path can be trusted, from best to worst. */
export const Doubt = { none: 0, seed: 1, guess: 2, unparsed: 3 } as const;
export type Doubt = (typeof Doubt)[keyof typeof Doubt];

/** An origin, and what tells against the paths that begin with it. */
export interface Seed extends SearchStart {
  readonly doubt?: Doubt;
  /** Its line was only reformatted or moved. */
  readonly isCosmetic?: boolean;
}

export interface Witness<From extends Seed> {
  readonly visit: Visit<From>;
  readonly doubt: Doubt;
}

export interface FindOptions {
  readonly withCosmetic?: boolean;
  /** Only the builds that have these lines count. */
  readonly lines?: Span & { readonly path: string };
}

/** The seeds and edges that one search may use. */
interface Tier {
  readonly doubt: Doubt;
  readonly withCosmetic: boolean;
  readonly withTests: boolean;
}

/**
 * One breadth-first search for each tier, asked from the strictest to the widest. So the witness has the least doubt,
 * then a seed that is not cosmetic, then no test code, and then the fewest hops.
 */
const TIERS: readonly Tier[] = Object.values(Doubt).flatMap((doubt) =>
  [false, true].flatMap((withCosmetic) => [false, true].map((withTests) => ({ doubt, withCosmetic, withTests }))),
);

export class Reach<From extends Seed> {
  readonly #graph: Graph;
  readonly #seeds: readonly From[];
  readonly #bounds: Bounds;
  readonly #tiers: readonly Tier[];
  readonly #searches = new Map<Tier, Search<From>>();
  readonly #testCode = new Map<CodeSymbol, boolean>();
  readonly #visitedBackward = new Set<CodeSymbol>();
  /** The visits that were given as answers. */
  readonly #witnessed = new Set<Visit>();

  /** Of two equally good paths, that from the earlier seed wins. */
  constructor(graph: Graph, seeds: readonly From[], bounds: Bounds & { readonly ignoreTests?: boolean }) {
    this.#graph = graph;
    this.#seeds = seeds;
    this.#bounds = bounds;
    this.#tiers = TIERS.filter(
      // A tier that admits nothing more than an earlier one would only repeat its search.
      ({ doubt, withCosmetic, withTests }) =>
        !(withTests && bounds.ignoreTests) &&
        (!withCosmetic || seeds.some(({ isCosmetic }) => isCosmetic)) &&
        (doubt !== Doubt.seed || seeds.some((seed) => seed.doubt === doubt)),
    );
  }

  /** The best path to any of these symbols that the forward search finds within its bounds. */
  find(symbols: readonly CodeSymbol[], { withCosmetic = true, lines }: FindOptions = {}): Witness<From> | undefined {
    const admits = lines && ((presence: Presence) => this.#graph.builds.holds(presence, lines.path, lines));
    const find = (tier: Tier): Visit<From> | undefined => this.#search(tier).find(symbols, admits);
    const tiers = this.#tiersFor(withCosmetic);
    // Most symbols are reached in the strictest way or not at all, which spares the searches in between.
    const isHopeless = (): boolean =>
      !this.#widest(withCosmetic).find(symbols, admits) && this.#widest(withCosmetic).cuts.size === 0;
    return this.#firstWitness(tiers.slice(0, 1), find) ?? (isHopeless() ? undefined : this.#firstWitness(tiers, find));
  }

  /**
   * For symbols that `find` did not reach. If the forward search was cut, searches back from them:
   * that gives a path, or proves that there is none, or is cut as well.
   */
  settle(symbols: readonly CodeSymbol[], { withCosmetic = true } = {}): Witness<From> | "unreached" | "unclear" {
    if (this.#widest(withCosmetic).cuts.size === 0 || symbols.length === 0) return "unreached";
    const back = new Search(
      symbols.map((symbol) => ({ symbol })),
      backward(this.#graph),
      this.#bounds,
    );
    const ancestors = back.exhaust();
    for (const symbol of ancestors.keys()) this.#visitedBackward.add(symbol);
    // Only going forward respects contexts, so the way back merely says where to look.
    const leadsThere = ({ callee }: Edge): boolean => ancestors.has(callee);
    const seeds = this.#seeds.filter(({ symbol }) => ancestors.has(symbol));
    const unbounded = { maxHops: Number.POSITIVE_INFINITY, maxFiles: Number.POSITIVE_INFINITY };
    const witness = this.#firstWitness(this.#tiersFor(withCosmetic), (tier) =>
      this.#newSearch(tier, seeds, unbounded, leadsThere).find(symbols),
    );
    if (witness) return witness.visit.hops <= this.#bounds.maxHops ? witness : "unclear";
    return back.cuts.size === 0 ? "unreached" : "unclear";
  }

  /** Every symbol within the bounds, with its best path. */
  all(): Map<CodeSymbol, Witness<From>> {
    const reached = new Map<CodeSymbol, Witness<From>>();
    for (const tier of this.#tiers) {
      for (const [symbol, visit] of this.#search(tier).exhaust()) {
        if (!reached.has(symbol)) reached.set(symbol, this.#witness(visit, tier));
      }
    }
    return reached;
  }

  /** Every symbol within the bounds, nearest first. */
  symbols(): CodeSymbol[] {
    return [...this.#widest(true).exhaust().keys()];
  }

  /** The seed from which the nearest path enters any of these files. */
  seedReaching(paths: ReadonlySet<string>): From | undefined {
    return [...this.#widest(true).exhaust().values()].find(({ symbol }) => paths.has(symbol.path))?.origin;
  }

  /** What the searches so far could not see. `alsoVisited` are symbols that the caller has looked at by itself. */
  limits(alsoVisited: Iterable<CodeSymbol>): Limit[] {
    const searches = [...this.#searches];
    const visited = [
      ...searches.flatMap(([, search]) => [...search.visited()]),
      ...this.#visitedBackward,
      ...alsoVisited,
    ];
    // Only a search that admits every doubt can prove that there is no path, so only its cuts matter.
    const cuts = searches.flatMap(([{ doubt }, search]) => (doubt === Doubt.unparsed ? [...search.cuts] : []));
    return [
      ...limitsOfCuts([...cuts, ...cutsBefore(this.#witnessed)], this.#bounds),
      ...limitsOn(this.#graph, new Set(visited)),
    ];
  }

  #firstWitness(tiers: readonly Tier[], find: (tier: Tier) => Visit<From> | undefined): Witness<From> | undefined {
    for (const tier of tiers) {
      const visit = find(tier);
      if (visit) return this.#witness(visit, tier);
    }
    return undefined;
  }

  #witness(visit: Visit<From>, { doubt }: Tier): Witness<From> {
    this.#witnessed.add(visit);
    return { visit, doubt };
  }

  #isTestCode(symbol: CodeSymbol): boolean {
    return remembered(this.#testCode, symbol, () => isTestCode(symbol));
  }

  #tiersFor(withCosmetic: boolean): Tier[] {
    return this.#tiers.filter((tier) => withCosmetic || !tier.withCosmetic);
  }

  #widest(withCosmetic: boolean): Search<From> {
    return this.#search(this.#tiersFor(withCosmetic).at(-1) as Tier);
  }

  #search(tier: Tier): Search<From> {
    return remembered(this.#searches, tier, () => this.#newSearch(tier, this.#seeds, this.#bounds, () => true));
  }

  #newSearch(tier: Tier, seeds: readonly From[], bounds: Bounds, admits: (edge: Edge) => boolean): Search<From> {
    const admitted = seeds.filter(
      (seed) =>
        doubtOfSeed(seed) <= tier.doubt &&
        (tier.withCosmetic || !seed.isCosmetic) &&
        (tier.withTests || !isTestCode(seed.edge?.caller ?? seed.symbol)),
    );
    const isInTier: SiteFilter = (edge) =>
      doubtOfEdge(edge) <= tier.doubt && (tier.withTests || !this.#isTestCode(edge.caller));
    return new Search(admitted, forward(this.#graph, admits, isInTier), bounds);
  }
}

function doubtOfSeed({ doubt = Doubt.none, edge }: Seed): number {
  return Math.max(doubt, edge ? doubtOfEdge(edge) : Doubt.none);
}

export function doubtOfEdge({ kind, confidence }: Pick<Edge, "kind" | "confidence">): Doubt {
  if (kind === "unparsed") return Doubt.unparsed;
  return confidence === "guess" ? Doubt.guess : Doubt.none;
}
