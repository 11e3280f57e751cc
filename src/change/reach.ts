// What a change reaches, and by which best path.
import { lazy, remembered } from "../collections.ts";
import { backward, Callers, forward } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { limitsOfCuts, limitsOn } from "../graph/limits.ts";
import { type Bounds, Search, type Visit } from "../graph/search.ts";
import type { Place } from "../graph/steps.ts";
import { isTestCode, isTestPath } from "../graph/test-code.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import type { Limit } from "../limits.ts";
import { START_REASONS, type Start } from "./starts/start.ts";

/** How far a path can be trusted, from best to worst. */
export const Doubt = { none: 0, start: 1, guess: 2, unparsed: 3 } as const;
export type Doubt = (typeof Doubt)[keyof typeof Doubt];

export interface Witness {
  readonly visit: Visit<Start>;
  readonly doubt: Doubt;
}

/** The starts and edges that one search may use. */
interface Tier {
  readonly doubt: Doubt;
  readonly withCosmetic: boolean;
  readonly withTests: boolean;
}

/**
 * One breadth-first search for each tier, asked from the strictest to the widest. So the witness has the least doubt,
 * then a start that is not cosmetic, then no test code, and then the fewest hops.
 */
const TIERS: readonly Tier[] = Object.values(Doubt).flatMap((doubt) =>
  [false, true].flatMap((withCosmetic) => [false, true].map((withTests) => ({ doubt, withCosmetic, withTests }))),
);

export class Reach {
  readonly #graph: Graph;
  readonly #starts: readonly Start[];
  readonly #bounds: Bounds;
  readonly #tiers: readonly Tier[];
  readonly #searches = new Map<Tier, Search<Start>>();
  readonly #visitedBackward = new Set<CodeSymbol>();
  readonly #callers = lazy(() => new Callers(this.#graph));

  constructor(graph: Graph, starts: readonly Start[], bounds: Bounds & { readonly ignoreTests: boolean }) {
    this.#graph = graph;
    this.#starts = starts.toSorted((a, b) => START_REASONS.indexOf(a.reason) - START_REASONS.indexOf(b.reason));
    this.#bounds = bounds;
    this.#tiers = TIERS.filter(({ withTests }) => !(withTests && bounds.ignoreTests));
  }

  /** The best path to any of these symbols that the forward search finds within its bounds. */
  find(symbols: readonly CodeSymbol[], { withCosmetic = true } = {}): Witness | undefined {
    return firstWitness(this.#tiersFor(withCosmetic), (tier) => this.#search(tier).find(symbols));
  }

  /**
   * For symbols that `find` did not reach. If the forward search was cut, searches back from them:
   * that gives a path, or proves that there is none, or is cut as well.
   */
  settle(symbols: readonly CodeSymbol[], { withCosmetic = true } = {}): Witness | "unreached" | "unclear" {
    if (this.#widest(withCosmetic).cuts.size === 0 || symbols.length === 0) return "unreached";
    const back = new Search(
      symbols.map((symbol) => ({ symbol })),
      backward(this.#callers()),
      this.#bounds,
    );
    const ancestors = back.exhaust();
    for (const symbol of ancestors.keys()) this.#visitedBackward.add(symbol);
    // Only going forward respects contexts, so the way back merely says where to look.
    const leadsThere = ({ callee }: Edge): boolean => ancestors.has(callee);
    const starts = this.#starts.filter(({ symbol }) => ancestors.has(symbol));
    const unbounded = { maxHops: Number.POSITIVE_INFINITY, maxFiles: Number.POSITIVE_INFINITY };
    const witness = firstWitness(this.#tiersFor(withCosmetic), (tier) =>
      this.#newSearch(tier, starts, unbounded, leadsThere).find(symbols),
    );
    if (witness) return witness.visit.hops <= this.#bounds.maxHops ? witness : "unclear";
    return back.cuts.size === 0 ? "unreached" : "unclear";
  }

  /** Every symbol within the bounds, with its best path. */
  all(): Map<CodeSymbol, Witness> {
    const reached = new Map<CodeSymbol, Witness>();
    for (const tier of this.#tiers) {
      for (const [symbol, visit] of this.#search(tier).exhaust()) {
        if (!reached.has(symbol)) reached.set(symbol, { visit, doubt: tier.doubt });
      }
    }
    return reached;
  }

  /** The changed place from which the nearest path enters any of these files. */
  anchorReaching(paths: ReadonlySet<string>): Place | undefined {
    return [...this.#widest(true).exhaust().values()].find(({ symbol }) => paths.has(symbol.path))?.origin.anchor;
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
    return [...limitsOfCuts(cuts, this.#bounds), ...limitsOn(this.#graph, new Set(visited))];
  }

  #tiersFor(withCosmetic: boolean): Tier[] {
    return this.#tiers.filter((tier) => withCosmetic || !tier.withCosmetic);
  }

  #widest(withCosmetic: boolean): Search<Start> {
    return this.#search(this.#tiersFor(withCosmetic).at(-1) as Tier);
  }

  #search(tier: Tier): Search<Start> {
    return remembered(this.#searches, tier, () => this.#newSearch(tier, this.#starts, this.#bounds, () => true));
  }

  #newSearch(tier: Tier, starts: readonly Start[], bounds: Bounds, admits: (edge: Edge) => boolean): Search<Start> {
    const admitted = starts.filter(
      (start) =>
        doubtOfStart(start) <= tier.doubt &&
        (tier.withCosmetic || !start.isCosmetic) &&
        (tier.withTests || !isTestStart(start)),
    );
    const follows = (edge: Edge): boolean =>
      doubtOfEdge(edge) <= tier.doubt && (tier.withTests || !isTestCode(edge.caller)) && admits(edge);
    return new Search(admitted, forward(this.#graph, follows), bounds);
  }
}

function isTestStart({ edge, symbol, anchor }: Start): boolean {
  return isTestCode(edge?.caller ?? symbol) || (!edge && isTestPath(anchor.path));
}

function firstWitness(tiers: readonly Tier[], find: (tier: Tier) => Visit<Start> | undefined): Witness | undefined {
  for (const tier of tiers) {
    const visit = find(tier);
    if (visit) return { visit, doubt: tier.doubt };
  }
  return undefined;
}

function doubtOfStart({ reason, edge }: Start): number {
  const own = reason === "unclear" ? Doubt.unparsed : reason === "guard-changed" ? Doubt.start : Doubt.none;
  return Math.max(own, edge ? doubtOfEdge(edge) : Doubt.none);
}

function doubtOfEdge({ kind, confidence }: Edge): Doubt {
  if (kind === "unparsed") return Doubt.unparsed;
  return confidence === "guess" ? Doubt.guess : Doubt.none;
}
