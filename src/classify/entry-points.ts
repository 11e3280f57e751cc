// Which routes, commands, ports, programs and tests reach a finding, and which of them did not before.
import type { Analysis } from "../change/analysis.ts";
import type { Comparison } from "../change/comparison.ts";
import { backward, contextAfter, runs } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { type Cut, MAX_CONTEXTS, Search } from "../graph/search.ts";
import { isTestCode } from "../graph/test-code.ts";
import type { EntryPointKind } from "../languages/facts.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { compareText, remembered } from "../support/collections.ts";
import type { EntryPoint } from "./result.ts";

export class EntryPoints {
  readonly #comparison: Comparison;
  readonly #base: Runs;
  readonly #head: Runs;
  readonly #lists = new Map<string, EntryPoint[]>();

  /** `targets` are all the symbols that will be asked about. Without `kinds`, every kind is listed. */
  constructor({ comparison, policy }: Analysis, targets: readonly CodeSymbol[], kinds?: readonly EntryPointKind[]) {
    const formerTargets = targets.flatMap((target) => comparison.formerSelf(target) ?? []);
    this.#comparison = comparison;
    this.#head = new Runs(comparison.head, targets, policy, kinds);
    this.#base = new Runs(comparison.base, formerTargets, policy, kinds);
  }

  /** The bounds that may have kept an entry point off a list. */
  get cuts(): Set<Cut> {
    return new Set([...this.#head.cuts, ...this.#base.cuts]);
  }

  /** New ones first. */
  reaching(targets: readonly CodeSymbol[]): EntryPoint[] {
    const key = targets.map(({ path, index }) => `${index} ${path}`).join("\n");
    return remembered(this.#lists, key, () => this.#list(targets));
  }

  #list(targets: readonly CodeSymbol[]): EntryPoint[] {
    const comparison = this.#comparison;
    const before = this.#base.entriesTo(targets.flatMap((target) => comparison.formerSelf(target) ?? []));
    const elements = new Set(
      [...before].flatMap(({ kind, qualifiedName }) => (kind === "element" ? qualifiedName : [])),
    );
    const sure = this.#head.entriesTo(targets, { withGuesses: false });
    const entryPoints = [...this.#head.entriesTo(targets)].flatMap((entry): EntryPoint[] => {
      const { kind, qualifiedName, path, line } = entry;
      const isOld =
        kind === "element" ? elements.has(qualifiedName) : before.has(comparison.formerSelf(entry) ?? entry);
      const symbol = comparison.head.nameOf(entry);
      const way = { symbol, path, line, isNew: !isOld, certain: sure.has(entry) };
      if (entry.entryPoint) return [{ ...way, kind: entry.entryPoint }];
      const registered = comparison.head.entryPointsAt(entry);
      return registered.map(({ kind, name, guards }) => ({ ...way, kind, name, authenticated: guards.length > 0 }));
    });
    return entryPoints.sort(
      (a, b) =>
        Number(b.isNew) - Number(a.isNew) ||
        compareText(a.kind, b.kind) ||
        compareText(a.symbol, b.symbol) ||
        compareText(a.path, b.path) ||
        a.line - b.line,
    );
  }
}

/** A symbol in one context. */
interface Run {
  readonly symbol: CodeSymbol;
  readonly entered?: Edge;
  readonly callers: { readonly run: Run; readonly isGuess: boolean }[];
}

/**
 * All the ways from entry points to some targets. Only going forward respects contexts, such as which instance is
 * wired to which. So one pass forward from all entry points notes who leads to whom, and each question goes back on that.
 */
class Runs {
  readonly cuts: Set<Cut>;
  readonly #maxHops: number;
  readonly #starts: ReadonlySet<Run>;
  readonly #bySymbol = new Map<CodeSymbol, Map<string | undefined, Run>>();

  constructor(
    graph: Graph,
    targets: readonly CodeSymbol[],
    policy: Analysis["policy"],
    kinds: readonly EntryPointKind[] | undefined,
  ) {
    const counts = (symbol: CodeSymbol): boolean => !(policy.ignoreTests && isTestCode(symbol));
    const origins = [...new Set(targets)].map((symbol) => ({ symbol }));
    const back = new Search(
      origins,
      backward(graph, ({ caller }) => counts(caller)),
      policy,
    );
    const ancestors = back.exhaust();
    const ofFrameworks = [...graph.frameworks.values()].flatMap((framework) => framework.entryPoints());
    const entries = [...ancestors.keys(), ...ofFrameworks].filter(
      (symbol) => graph.entryPointsAt(symbol).some(({ kind }) => kinds?.includes(kind) ?? true) && counts(symbol),
    );
    this.cuts = back.cuts;
    this.#maxHops = policy.maxHops;
    this.#starts = new Set(entries.map((entry) => this.#runOf(entry)));

    const all = new Set(this.#starts);
    for (const run of all) {
      for (const edge of graph.edgesFrom(run.symbol, run.entered)) {
        if (!runs(edge) || !ancestors.has(edge.callee) || !counts(run.symbol)) continue;
        const next = this.#runOf(edge.callee, edge);
        next.callers.push({ run, isGuess: edge.confidence === "guess" });
        all.add(next);
      }
    }
  }

  entriesTo(targets: readonly CodeSymbol[], { withGuesses = true } = {}): Set<CodeSymbol> {
    const hops = new Map(
      targets.flatMap((target) => [...(this.#bySymbol.get(target)?.values() ?? [])]).map((run) => [run, 0]),
    );
    for (const [{ callers }, count] of hops) {
      for (const { run, isGuess } of callers) {
        if (hops.has(run) || (isGuess && !withGuesses)) continue;
        if (count < this.#maxHops) hops.set(run, count + 1);
        else this.cuts.add("max-hops");
      }
    }
    return new Set([...hops.keys()].filter((run) => this.#starts.has(run)).map(({ symbol }) => symbol));
  }

  #runOf(symbol: CodeSymbol, entered?: Edge): Run {
    const byContext = remembered(this.#bySymbol, symbol, () => new Map<string | undefined, Run>());
    const context = entered && contextAfter(entered);
    if (entered && byContext.size >= MAX_CONTEXTS && !byContext.has(context)) return this.#runOf(symbol);
    return remembered(byContext, context, () => ({ symbol, entered, callers: [] }));
  }
}
