// What tests run, symbol by symbol and context by context. Only going forward keeps a wrapper's functions apart.
import { contextAfter, runs } from "../../graph/directions.ts";
import type { Graph } from "../../graph/graph.ts";
import { MAX_CONTEXTS } from "../../graph/search.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { groupBy, remembered } from "../../support/collections.ts";

/** The way from a test to the nearest of some symbols. */
export interface Route {
  readonly target: CodeSymbol;
  readonly hops: number;
}

interface Run {
  readonly symbol: CodeSymbol;
  readonly entered?: Edge;
  readonly callers: { readonly run: Run; readonly isGuess: boolean }[];
}

export class TestRuns {
  readonly #bySymbol = new Map<CodeSymbol, Map<string | undefined, Run>>();

  /** It stays `within` the symbols that could lead to a target. */
  constructor(graph: Graph, within: ReadonlySet<CodeSymbol>, requests: readonly Edge[]) {
    const sent = groupBy(requests, ({ caller }) => caller);
    const tests = [...within].filter(({ entryPoint }) => entryPoint === "test");
    const all = new Set(tests.map((test) => this.#runOf(test)));
    for (const run of all) {
      for (const edge of [...graph.edgesFrom(run.symbol, run.entered), ...(sent.get(run.symbol) ?? [])]) {
        if (!runs(edge) || !within.has(edge.callee)) continue;
        const next = this.#runOf(edge.callee, edge);
        next.callers.push({ run, isGuess: edge.confidence === "guess" });
        all.add(next);
      }
    }
  }

  reached(): ReadonlySet<CodeSymbol> {
    return new Set(this.#bySymbol.keys());
  }

  /** For each test that reaches any of them. */
  routesTo(targets: readonly CodeSymbol[], { withGuesses = true } = {}): Map<CodeSymbol, Route> {
    const routes = new Map<Run, Route>();
    for (const target of targets)
      for (const run of this.#bySymbol.get(target)?.values() ?? []) routes.set(run, { target, hops: 0 });
    const tests = new Map<CodeSymbol, Route>();
    for (const [{ symbol, callers }, { target, hops }] of routes) {
      if (symbol.entryPoint === "test" && !tests.has(symbol)) tests.set(symbol, { target, hops });
      for (const { run, isGuess } of callers)
        if (!routes.has(run) && (withGuesses || !isGuess)) routes.set(run, { target, hops: hops + 1 });
    }
    return tests;
  }

  #runOf(symbol: CodeSymbol, entered?: Edge): Run {
    const byContext = remembered(this.#bySymbol, symbol, () => new Map<string | undefined, Run>());
    const context = entered && contextAfter(entered);
    if (entered && byContext.size >= MAX_CONTEXTS && !byContext.has(context)) return this.#runOf(symbol);
    return remembered(byContext, context, () => ({ symbol, entered, callers: [] }));
  }
}
