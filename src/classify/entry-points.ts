// Which routes, commands, ports, programs and tests reach a finding, and which of them did not before.
import type { Analysis } from "../change/analysis.ts";
import type { Comparison } from "../change/comparison.ts";
import { backward } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { Runs } from "../graph/runs.ts";
import { type Cut, Search } from "../graph/search.ts";
import { isTestCode } from "../graph/test-code.ts";
import type { EntryPointKind } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { compareText, remembered } from "../support/collections.ts";
import type { EntryPoint } from "./result.ts";

export class EntryPoints {
  readonly #comparison: Comparison;
  readonly #maxHops: number;
  readonly #base: Runs;
  readonly #head: Runs;
  readonly #lists = new Map<string, EntryPoint[]>();

  /** `targets` are all the symbols that will be asked about. Without `kinds`, every kind is listed. */
  constructor({ comparison, policy }: Analysis, targets: readonly CodeSymbol[], kinds?: readonly EntryPointKind[]) {
    const formerTargets = targets.flatMap((target) => comparison.formerSelf(target) ?? []);
    this.#comparison = comparison;
    this.#maxHops = policy.maxHops;
    this.#head = runsTo(comparison.head, targets, policy, kinds);
    this.#base = runsTo(comparison.base, formerTargets, policy, kinds);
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
    const maxHops = this.#maxHops;
    const formerTargets = targets.flatMap((target) => comparison.formerSelf(target) ?? []);
    const before = this.#base.startsOf(formerTargets, { maxHops });
    const elements = new Set(
      [...before.keys()].flatMap(({ kind, qualifiedName }) => (kind === "element" ? qualifiedName : [])),
    );
    const sure = this.#head.startsOf(targets, { maxHops, withGuesses: false });
    const entryPoints = [...this.#head.startsOf(targets, { maxHops }).keys()].flatMap((entry): EntryPoint[] => {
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

/** From all the entry points that could lead to the targets. */
function runsTo(
  graph: Graph,
  targets: readonly CodeSymbol[],
  policy: Analysis["policy"],
  kinds: readonly EntryPointKind[] | undefined,
): Runs {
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
  const runs = new Runs(entries, (symbol, entered) =>
    counts(symbol) ? graph.edgesFrom(symbol, entered).filter(({ callee }) => ancestors.has(callee)) : [],
  );
  for (const cut of back.cuts) runs.cuts.add(cut);
  return runs;
}
