// Where the openings of a change arrive with an effect that matters: close by, or in code that the product did not run.

import type { Analysis } from "../change/analysis.ts";
import { backward, contextAfter, forward } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { type Direction, pathTo, Search, type Visit } from "../graph/search.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { append, groupBy, lazy, remembered, uniqueBy } from "../support/collections.ts";
import type { Opening } from "./openings.ts";

/** A close path enters at most this many functions. */
const CLOSE = 2;

export interface PathArrival {
  readonly visit: Visit<Opening>;
  /** For every line of the symbol. */
  readonly effect: NonNullable<Opening["effect"]>;
  readonly isInWideUse?: boolean;
  /** The product did not run the symbol at all. */
  readonly isFirst?: boolean;
}

export class Arrivals {
  readonly #analysis: Analysis;
  readonly #openings: readonly Opening[];
  readonly #formerKinds = new Map<CodeSymbol, ReadonlySet<string>>();

  constructor(analysis: Analysis, openings: readonly Opening[]) {
    this.#analysis = analysis;
    this.#openings = openings.filter(({ edge, symbol }) =>
      edge ? this.#enters(edge) : this.#analysis.comparison.product.has(symbol),
    );
  }

  at(symbol: CodeSymbol): PathArrival[] {
    const first = this.#firstReached().get(symbol);
    const entered = [...this.#fromNewEntryPoints()].flatMap(([kind, visits]) => {
      const visit = visits.get(symbol);
      return visit && !this.#kindsThatReached(symbol).has(kind) ? visit : [];
    });
    return [
      ...(this.#close().get(symbol) ?? []),
      ...[first ?? [], entered]
        .flat()
        .map((visit): PathArrival => ({ visit, effect: "opened", isFirst: visit === first })),
    ];
  }

  /** The paths from new entry points, be their kind new there or not. */
  fromOutside(symbol: CodeSymbol): PathArrival[] {
    return [...this.#fromNewEntryPoints().values()].flatMap((visits) => {
      const visit = visits.get(symbol);
      return visit ? { visit, effect: "opened" } : [];
    });
  }

  readonly #close = lazy(() => {
    const { usage, ancestry } = this.#analysis;
    const arrivals = new Map<CodeSymbol, PathArrival[]>();
    // All that a wholly new function does starts on its own lines.
    const holdsOldCode = ({ symbol, reason }: Opening): boolean =>
      reason === "unclear" ||
      symbol.kind === "element" ||
      !!ancestry.formerOf(symbol) ||
      ancestry.donorsOf(symbol).size > 0;
    const isWide = ({ symbol, edge }: Visit): boolean => usage.isInWideUse(symbol, edge);

    for (const opening of distinct(this.#openings.filter(holdsOldCode))) {
      const { effect, weakening, edge } = opening;
      if (!effect) continue;
      // Losing the very guard around a call, or being offered to outsiders, counts even for code in wide use.
      const isDirect = !edge || (weakening?.wasAround && !weakening.isRewritten);
      // A guard that may be no weaker tells against the function that it guards. Beyond that, only its values do.
      const isFaint = weakening?.isRewritten || opening.isRewritten || opening.isRepeated;
      for (const visit of this.#walk(opening, isFaint ? 1 : CLOSE, isWide))
        if (!isWide(visit) || (isDirect && !visit.previous))
          append(arrivals, visit.symbol, { visit, effect, isInWideUse: isWide(visit) });
    }
    return arrivals;
  });

  /** The paths from one opening that enter at most so many functions. */
  #walk(opening: Opening, reach: number, isLast: (visit: Visit) => boolean): Iterable<Visit<Opening>> {
    const { comparison, policy } = this.#analysis;
    const direction = forward(comparison.head, (edge) => this.#follows(edge));
    const functionsUpTo = (visit: Visit): number =>
      visit.edge ? pathTo(visit).reduce((sum, edge) => sum + costOf(edge), visit.origin.edge ? 0 : 1) : 1;
    const edgesAt: Direction["edgesAt"] = (visit) => {
      const left = reach - functionsUpTo(visit);
      if (left <= 0 || isLast(visit)) return [];
      return [...direction.edgesAt(visit)].filter((edge) => costOf(edge) <= left).sort((a, b) => costOf(a) - costOf(b));
    };
    return new Search([opening], { ...direction, edgesAt }, policy).exhaust().values();
  }

  /** The code that no product code called, and the code that only such code called. */
  readonly #firstReached = lazy(() => {
    const { comparison, policy, ancestry, usage } = this.#analysis;
    const opened = new Set<CodeSymbol | undefined>();
    const wasUnreached = (symbol: CodeSymbol): boolean =>
      !ancestry.formerOf(symbol)?.entryPoint && !usage.hadCaller(symbol, (caller) => !opened.has(caller));
    const isOld = (symbol: CodeSymbol): boolean => symbol.kind === "element" || !!ancestry.formerOf(symbol);
    const isSure = (edge: Edge): boolean => edge.confidence !== "guess" && isOld(edge.callee);
    const calls = this.#openings.filter(({ effect, edge }) => effect === "called" && edge && isSure(edge));
    const search = (): ReadonlyMap<CodeSymbol, Visit<Opening>> => {
      const admits = (edge: Edge): boolean => isSure(edge) && this.#enters(edge) && wasUnreached(edge.callee);
      const direction = forward(comparison.head, admits);
      const edgesAt: Direction["edgesAt"] = (visit) => {
        opened.add(ancestry.formerOf(visit.symbol));
        return direction.edgesAt(visit);
      };
      const seeds = calls.filter(({ symbol }) => wasUnreached(symbol));
      return new Search(seeds, { ...direction, edgesAt }, policy).exhaust();
    };
    // The first search enters a symbol from its last caller. The second knows them all, and finds the shortest paths.
    search();
    return search();
  });

  /** By kind, all that new entry points reach without passing through code in wide use. */
  readonly #fromNewEntryPoints = lazy(() => {
    const { comparison, policy, ancestry, usage } = this.#analysis;
    const isNarrow = (edge: Edge): boolean => edge.confidence !== "guess" && !usage.isInWideUse(edge.callee);
    const direction = forward(comparison.head, (edge) => this.#follows(edge) && isNarrow(edge));
    const byKind = new Map<string, Opening[]>();
    for (const opening of this.#openings) {
      for (const entry of new Set([opening.edge?.caller ?? opening.symbol, opening.symbol])) {
        const former = waysInto(comparison.base, ancestry.formerOf(entry));
        for (const kind of waysInto(comparison.head, entry)) if (!former.includes(kind)) append(byKind, kind, opening);
      }
    }
    return new Map([...byKind].map(([kind, seeds]) => [kind, new Search(seeds, direction, policy).exhaust()]));
  });

  #kindsThatReached(symbol: CodeSymbol): ReadonlySet<string> {
    const { comparison, policy, ancestry } = this.#analysis;
    return remembered(this.#formerKinds, symbol, () => {
      const former = ancestry.formerOf(symbol);
      const direction = backward(comparison.base, ({ caller }) => this.#analysis.comparison.product.has(caller));
      const ancestors = new Search(former ? [{ symbol: former }] : [], direction, policy).exhaust();
      return new Set([...ancestors.keys()].flatMap((ancestor) => waysInto(comparison.base, ancestor)));
    });
  }

  /** A global's initializer and an imported module ran already. Only the functions in a table run anew. */
  #follows(edge: Edge): boolean {
    const hasRun = edge.kind === "import" || (edge.caller.kind === "variable" && !HANDS_ON.includes(edge.kind));
    return !hasRun && this.#enters(edge);
  }

  #enters(edge: Edge): boolean {
    return this.#analysis.comparison.product.has(edge.callee) && !this.#analysis.usage.leadsToUnusedClass(edge);
  }
}

const HANDS_ON: readonly Edge["kind"][] = ["reference", "registration", "use"];

/** The ports and connections of a model are no functions. A guess at a receiver uses up all that is close. */
function costOf({ callee, kind, confidence }: Edge): number {
  if (confidence === "guess" && kind !== "unparsed") return CLOSE;
  return callee.kind === "element" ? 0 : 1;
}

/** The kinds of entry point at a symbol through which input comes from outside the program while it runs. */
function waysInto(graph: Graph, symbol: CodeSymbol | undefined): string[] {
  return (symbol ? graph.entryPointsAt(symbol) : []).flatMap(({ kind, guards }) => {
    // Only the program itself queues a task.
    if (kind === "test" || kind === "main" || kind === "script" || kind === "task") return [];
    return kind === "route" && guards.length === 0 ? [kind, "route without authentication"] : kind;
  });
}

/** Many calls of one function need one walk. */
function distinct(openings: readonly Opening[]): Opening[] {
  return [...groupBy(openings, ({ symbol }) => symbol).values()].flatMap((own) =>
    uniqueBy(own, ({ effect, weakening, isRewritten, isRepeated, doubt, edge }) =>
      JSON.stringify([
        effect,
        weakening?.wasAround,
        weakening?.isRewritten ?? isRewritten,
        isRepeated,
        doubt,
        edge?.confidence,
        edge && contextAfter(edge),
      ]),
    ),
  );
}
