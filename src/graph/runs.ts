// All the ways from some starts to some targets. Only going forward respects contexts, such as which instance is wired
// to which. So one pass forward from all the starts notes who leads to whom, and each question goes back on that.
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { remembered } from "../support/collections.ts";
import { contextAfter, runs } from "./directions.ts";
import { type Cut, MAX_CONTEXTS } from "./search.ts";

/** How far it is to the nearest of some targets. */
export interface Distance {
  readonly target: CodeSymbol;
  readonly hops: number;
}

/** A symbol in one context. */
interface Run {
  readonly symbol: CodeSymbol;
  readonly entered?: Edge;
  readonly callers: { readonly run: Run; readonly isGuess: boolean }[];
}

export class Runs {
  /** The bounds that a question ran into, so far. */
  readonly cuts = new Set<Cut>();
  readonly #starts: ReadonlySet<Run>;
  readonly #bySymbol = new Map<CodeSymbol, Map<string | undefined, Run>>();

  /** `edgesFrom` should give only the edges that could lead to a target. */
  constructor(starts: readonly CodeSymbol[], edgesFrom: (symbol: CodeSymbol, entered?: Edge) => readonly Edge[]) {
    this.#starts = new Set(starts.map((start) => this.#runOf(start)));
    const all = new Set(this.#starts);
    for (const run of all) {
      for (const edge of edgesFrom(run.symbol, run.entered).filter(runs)) {
        const next = this.#runOf(edge.callee, edge);
        next.callers.push({ run, isGuess: edge.confidence === "guess" });
        all.add(next);
      }
    }
  }

  reaches(symbol: CodeSymbol): boolean {
    return this.#bySymbol.has(symbol);
  }

  /** The starts that lead to any of the targets, nearest first. */
  startsOf(
    targets: readonly CodeSymbol[],
    { withGuesses = true, maxHops = Number.POSITIVE_INFINITY } = {},
  ): Map<CodeSymbol, Distance> {
    const distances = new Map<Run, Distance>();
    for (const target of targets)
      for (const run of this.#bySymbol.get(target)?.values() ?? []) distances.set(run, { target, hops: 0 });
    for (const [{ callers }, { target, hops }] of distances) {
      for (const { run, isGuess } of callers) {
        if (distances.has(run) || (isGuess && !withGuesses)) continue;
        if (hops < maxHops) distances.set(run, { target, hops: hops + 1 });
        else this.cuts.add("max-hops");
      }
    }
    const ofStarts = [...distances].filter(([run]) => this.#starts.has(run));
    return new Map(ofStarts.map(([{ symbol }, distance]) => [symbol, distance]));
  }

  #runOf(symbol: CodeSymbol, entered?: Edge): Run {
    const byContext = remembered(this.#bySymbol, symbol, () => new Map<string | undefined, Run>());
    const context = entered && contextAfter(entered);
    if (entered && byContext.size >= MAX_CONTEXTS && !byContext.has(context)) {
      this.cuts.add("contexts");
      return this.#runOf(symbol);
    }
    return remembered(byContext, context, () => ({ symbol, entered, callers: [] }));
  }
}
