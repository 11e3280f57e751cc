// The graph around a hunk: who calls it, which tests reach it, and what it opens a path to.

import type { Analysis } from "../../change/analysis.ts";
import type { FileSide } from "../../change/comparison.ts";
import { asSeeds } from "../../change/starts/start.ts";
import { compareEffects, DEFAULT_BLOCK_ON, type Effect } from "../../contract/effects.ts";
import type { Limit } from "../../contract/limits.ts";
import { Effects } from "../../effects/effects.ts";
import { backward, runs, type SiteFilter } from "../../graph/directions.ts";
import { isAnonymous } from "../../graph/enclosing.ts";
import { limitsOfCuts } from "../../graph/limits.ts";
import { Doubt, Reach } from "../../graph/reach.ts";
import { type Cut, Search, type Visit } from "../../graph/search.ts";
import { type NamedSymbol, namedSymbol, type Step, stepOf } from "../../graph/steps.ts";
import { isTestCode } from "../../graph/test-code.ts";
import type { Span } from "../../languages/facts.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { overlapping } from "../../languages/spans.ts";
import { groupBy, lazy, remembered, uniqueBy } from "../../support/collections.ts";

/** The start of a list that can be long, with the length of all of it. */
export interface Sample<Item> {
  readonly count: number;
  readonly first: readonly Item[];
}

export interface Reached extends NamedSymbol {
  readonly hops: number;
  readonly certain: boolean;
}

export interface NewlyReached extends Reached {
  /** What the change as a whole did for it. */
  readonly effect: Effect;
}

export interface Testing {
  /** `maybe`: only by a guessed call. `unknown`: the hunk is in no function's code, or the search was cut short. */
  readonly tested: (typeof TESTED)[number];
  /** The nearest few. `impact` lists all. */
  readonly tests: readonly Reached[];
  /** Those of its functions that no test reaches. */
  readonly untested: readonly NamedSymbol[];
}

/** From best to worst. */
const TESTED = ["yes", "maybe", "unknown", "no"] as const;

/** Going on would mean resolving most of the repository for a function that everything calls. */
const ENOUGH_TESTS = 10;
const SAMPLE_SIZE = 20;

export class Neighbourhood {
  readonly #analysis: Analysis;
  readonly #visited = new Set<CodeSymbol>();
  readonly #cuts = new Set<Cut>();
  readonly #tests = new Map<CodeSymbol, Omit<Testing, "untested">>();
  readonly #effects = lazy(() => new Effects(this.#analysis));
  /** A test reaches a route through its client, and not by a call. */
  readonly #requestsByCallee = lazy(() => {
    const edges = this.#analysis.comparison.head.code.requests().flatMap((request) => request.edges);
    return groupBy(edges, ({ callee }) => callee);
  });
  readonly #startsByPath = lazy(() => {
    const anchored = this.#analysis
      .starts()
      .map((start) => ({ start, startLine: start.anchor.line, endLine: start.anchor.line }));
    return groupBy(anchored, ({ start }) => start.anchor.path);
  });

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  /** The call sites outside these symbols: sure ones before guesses, and product code before tests. */
  callersOf(symbols: readonly CodeSymbol[]): Sample<Step> {
    const targets = new Set(this.#codeOf(symbols));
    const rank = ({ confidence, caller }: Edge): number =>
      2 * Number(confidence === "guess") + Number(isTestCode(caller));
    const edges = [...targets]
      .flatMap((symbol) => this.#analysis.comparison.head.edgesTo(symbol))
      .filter((edge) => runs(edge) && !targets.has(edge.caller) && !isDefinition(edge))
      .sort((a, b) => rank(a) - rank(b));
    const steps = edges.map((edge) => stepOf(this.#analysis.comparison.head, edge));
    return sampleOf(uniqueBy(steps, ({ path, line, caller, callee }) => [path, line, caller, callee].join("\n")));
  }

  testingOf(symbols: readonly CodeSymbol[]): Testing {
    const functions = this.#codeOf(symbols)
      .filter(({ kind, declarationOnly }) => (kind === "function" || kind === "macro") && !declarationOnly)
      .map((symbol) => ({ symbol, ...remembered(this.#tests, symbol, () => this.#testsOf(symbol)) }));
    const tests = functions.flatMap((one) => one.tests).sort(bestFirst);
    const untested = functions.filter(({ symbol, tested }) => tested === "no" && symbol.kind === "function");
    return {
      tested: TESTED.find((grade) => functions.some(({ tested }) => tested === grade)) ?? "unknown",
      tests: uniqueBy(tests, ({ path, line }) => `${path}:${line}`).slice(0, ENOUGH_TESTS),
      untested: untested
        .filter(({ symbol }) => !isAnonymous(symbol))
        .map(({ symbol }) => namedSymbol(this.#analysis.comparison.head, symbol)),
    };
  }

  newlyReachedFrom(side: FileSide | undefined, lines: Span): Sample<NewlyReached> {
    const { comparison, policy } = this.#analysis;
    const inFile = (side && this.#startsByPath().get(side.path)) ?? [];
    const starts = overlapping(inFile, lines).flatMap(({ start }) => (start.isCosmetic ? [] : start));
    if (starts.length === 0) return sampleOf([]);
    const reach = new Reach(comparison.head, asSeeds(starts), policy);
    const witnesses = reach.all();
    for (const symbol of witnesses.keys()) this.#visited.add(symbol);
    for (const { kind } of reach.limits([])) if (kind === "max-hops" || kind === "max-files") this.#cuts.add(kind);
    const reached = [...witnesses]
      .filter(([symbol]) => !isAnonymous(symbol) && comparison.formerSelf(symbol) !== undefined)
      .map(([symbol, witness]) => ({
        ...this.#reached(symbol, witness.visit.hops, witness.doubt === Doubt.none),
        effect: this.#effects().ofSymbol(symbol, witness),
      }))
      .sort(
        (a, b) => Number(isWidened(b)) - Number(isWidened(a)) || compareEffects(a.effect, b.effect) || bestFirst(a, b),
      );
    return sampleOf(reached);
  }

  /** What the questions so far could not see. */
  limits(): Limit[] {
    return [...this.#analysis.limits([...this.#visited]), ...limitsOfCuts(this.#cuts, this.#analysis.policy)];
  }

  #codeOf(symbols: readonly CodeSymbol[]): CodeSymbol[] {
    return [...new Set(symbols.flatMap((symbol) => [symbol, ...this.#analysis.comparison.head.definitionsOf(symbol)]))];
  }

  /** Guessed calls are followed only if no test gets there without one. */
  #testsOf(target: CodeSymbol): Omit<Testing, "untested"> {
    const sure = this.#searchTests(target, true);
    if (sure.tests.length > 0) return { tested: "yes", tests: sure.tests };
    const { tests, cuts } = this.#searchTests(target, false);
    if (tests.length > 0) return { tested: "maybe", tests };
    for (const cut of cuts) this.#cuts.add(cut);
    return { tested: cuts.size > 0 ? "unknown" : "no", tests };
  }

  #searchTests(target: CodeSymbol, certain: boolean): { tests: Reached[]; cuts: ReadonlySet<Cut> } {
    const admits: SiteFilter = ({ confidence }) => !certain || confidence !== "guess";
    const back = backward(this.#analysis.comparison.head, admits);
    const tests: Reached[] = [];
    const edgesAt = (visit: Visit): Iterable<Edge> => {
      const { symbol, hops } = visit;
      if (symbol.entryPoint && isTestCode(symbol)) tests.push(this.#reached(symbol, hops, certain));
      if (tests.length >= ENOUGH_TESTS) return [];
      const requests =
        this.#analysis.comparison.head.snapshot.languageOf(symbol.path)?.models && this.#requestsByCallee().get(symbol);
      return [...back.edgesAt(visit), ...(requests ?? []).filter(admits)];
    };
    const search = new Search([{ symbol: target }], { ...back, edgesAt }, this.#analysis.policy);
    search.exhaust();
    return { tests, cuts: search.cuts };
  }

  #reached(symbol: CodeSymbol, hops: number, certain: boolean): Reached {
    return { ...namedSymbol(this.#analysis.comparison.head, symbol), hops, certain };
  }
}

/** Old code that runs, for which the change matters. The fields that it merely names would crowd that out. */
export function isWidened({ kind, effect }: NewlyReached): boolean {
  return ["function", "macro", "file"].includes(kind) && effect !== "written" && DEFAULT_BLOCK_ON.includes(effect);
}

/** A class statement runs the body of its class. */
function isDefinition({ path, line, callee }: Edge): boolean {
  return callee.kind === "class" && path === callee.path && line === callee.line;
}

function bestFirst(a: Reached, b: Reached): number {
  return Number(b.certain) - Number(a.certain) || a.hops - b.hops;
}

function sampleOf<Item>(items: readonly Item[]): Sample<Item> {
  return { count: items.length, first: items.slice(0, SAMPLE_SIZE) };
}
