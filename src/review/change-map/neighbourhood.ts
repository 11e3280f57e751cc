// The graph around a hunk: who calls it, which tests reach it, and what it opens a path to.
import type { Analysis } from "../../change/analysis.ts";
import type { FileSide } from "../../change/comparison.ts";
import { asSeeds } from "../../change/starts/start.ts";
import { groupBy, lazy, remembered, uniqueBy } from "../../collections.ts";
import type { Hunk } from "../../git/types.ts";
import { backward, Callers, runs } from "../../graph/directions.ts";
import { isAnonymous } from "../../graph/enclosing.ts";
import { limitsOfCuts } from "../../graph/limits.ts";
import { Doubt, Reach } from "../../graph/reach.ts";
import { type Cut, Search } from "../../graph/search.ts";
import { type NamedSymbol, namedSymbol, type Step, stepOf } from "../../graph/steps.ts";
import { isTestCode } from "../../graph/test-code.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import type { Limit } from "../../limits.ts";

/** The start of a list that can be long, with the length of all of it. */
export interface Sample<Item> {
  readonly count: number;
  readonly first: readonly Item[];
}

export interface Reached extends NamedSymbol {
  readonly hops: number;
  readonly certain: boolean;
}

/** `maybe`: only by a guessed call. `unknown`: the hunk is in no function, or the search was cut short. */
export type Tested = "yes" | "maybe" | "no" | "unknown";

const SAMPLE_SIZE = 20;

export class Neighbourhood {
  readonly #analysis: Analysis;
  readonly #callers: Callers;
  readonly #limits: Limit[] = [];
  readonly #cuts = new Set<Cut>();
  readonly #tests = new Map<string, { tested: Tested; tests: Sample<Reached> }>();
  readonly #startsByPath = lazy(() => groupBy(this.#analysis.starts(), ({ anchor }) => anchor.path));

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
    this.#callers = new Callers(analysis.comparison.head);
  }

  /** The call sites outside these symbols: sure ones before guesses, and product code before tests. */
  callersOf(symbols: readonly CodeSymbol[]): Sample<Step> {
    const targets = new Set(this.#codeOf(symbols));
    const rank = ({ confidence, caller }: Edge): number =>
      2 * Number(confidence === "guess") + Number(isTestCode(caller));
    const edges = [...targets]
      .flatMap((symbol) => this.#callers.edgesTo(symbol))
      .filter((edge) => runs(edge) && !targets.has(edge.caller))
      .sort((a, b) => rank(a) - rank(b));
    const steps = edges.map((edge) => stepOf(this.#analysis.comparison.head, edge));
    return sampleOf(uniqueBy(steps, ({ path, line, caller, callee }) => [path, line, caller, callee].join("\n")));
  }

  /** Nearest first. Guessed calls are followed only if no test gets there without one. */
  testsOf(symbols: readonly CodeSymbol[]): { tested: Tested; tests: Sample<Reached> } {
    const targets = this.#codeOf(symbols).filter(({ kind }) => kind === "function" || kind === "macro");
    return remembered(this.#tests, targets.map(({ path, index }) => `${path}:${index}`).join("\n"), () => {
      const sure = this.#searchTests(targets, true);
      if (sure.tests.length > 0) return { tested: "yes", tests: sampleOf(sure.tests) };
      const { tests, isCut } = this.#searchTests(targets, false);
      const none = isCut || targets.length === 0 ? "unknown" : "no";
      return { tested: tests.length > 0 ? "maybe" : none, tests: sampleOf(tests) };
    });
  }

  /** Certain ones first, then the nearest. */
  newlyReachedFrom(side: FileSide | undefined, hunks: readonly Hunk[], hunk: Hunk): Sample<Reached> {
    const { comparison, policy } = this.#analysis;
    // A start can be anchored a little below the hunk that caused it, on the line after a deletion.
    const hunkAt = (line: number) => hunks.findLast(({ headLine }) => headLine <= line) ?? hunks[0];
    const inFile = (side && this.#startsByPath().get(side.path)) ?? [];
    const starts = inFile.filter(({ anchor, isCosmetic }) => !isCosmetic && hunkAt(anchor.line) === hunk);
    if (starts.length === 0) return sampleOf([]);
    const reach = new Reach(comparison.head, asSeeds(starts), policy);
    const reached = [...reach.all()]
      .filter(([symbol]) => !isAnonymous(symbol) && comparison.formerSelf(symbol) !== undefined)
      .map(([symbol, { visit, doubt }]) => this.#reached(symbol, visit.hops, doubt === Doubt.none))
      .sort((a, b) => Number(b.certain) - Number(a.certain) || a.hops - b.hops);
    this.#limits.push(...reach.limits([]));
    return sampleOf(reached);
  }

  /** What the questions so far could not see. */
  limits(): Limit[] {
    return [...this.#analysis.limits([]), ...this.#limits, ...limitsOfCuts(this.#cuts, this.#analysis.policy)];
  }

  #codeOf(symbols: readonly CodeSymbol[]): CodeSymbol[] {
    return [...new Set(symbols.flatMap((symbol) => [symbol, ...this.#analysis.comparison.head.definitionsOf(symbol)]))];
  }

  #searchTests(targets: readonly CodeSymbol[], certain: boolean): { tests: Reached[]; isCut: boolean } {
    const direction = backward(this.#callers, ({ confidence }) => !certain || confidence !== "guess");
    const origins = targets.map((symbol) => ({ symbol }));
    const search = new Search(origins, direction, this.#analysis.policy);
    const visits = [...search.exhaust().values()].filter(({ symbol }) => symbol.entryPoint && isTestCode(symbol));
    for (const cut of search.cuts) this.#cuts.add(cut);
    return {
      tests: visits.map(({ symbol, hops }) => this.#reached(symbol, hops, certain)),
      isCut: search.cuts.size > 0,
    };
  }

  #reached(symbol: CodeSymbol, hops: number, certain: boolean): Reached {
    return { ...namedSymbol(this.#analysis.comparison.head, symbol), hops, certain };
  }
}

function sampleOf<Item>(items: readonly Item[]): Sample<Item> {
  return { count: items.length, first: items.slice(0, SAMPLE_SIZE) };
}
