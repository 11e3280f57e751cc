// Which commands, ports, programs and tests reach a finding, and which of them did not before.
import type { Comparison } from "../change/comparison.ts";
import { backward, forward } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { type Bounds, type Cut, Search } from "../graph/search.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { compareText } from "../support/collections.ts";
import type { EntryPoint } from "./result.ts";

export class EntryPoints {
  /** The bounds that may have kept an entry point off a list. */
  readonly cuts = new Set<Cut>();
  readonly #comparison: Comparison;
  readonly #bounds: Bounds;

  constructor(comparison: Comparison, bounds: Bounds) {
    this.#comparison = comparison;
    this.#bounds = bounds;
  }

  /** New ones first. */
  reaching(targets: readonly CodeSymbol[]): EntryPoint[] {
    const { base, head } = this.#comparison;
    const formerTargets = targets.flatMap((target) => this.#comparison.formerSelf(target) ?? []);
    const before = new Set([...this.#find(base, formerTargets).keys()]);
    const names = new Set([...before].map((entry) => base.nameOf(entry)));
    const entryPoints = [...this.#find(head, targets)].flatMap(([entry, certain]): EntryPoint | never[] => {
      const [symbol, former] = [head.nameOf(entry), this.#comparison.formerSelf(entry)];
      const isNew = entry.kind === "element" ? !names.has(symbol) : !(former && before.has(former));
      return entry.entryPoint
        ? { symbol, kind: entry.entryPoint, path: entry.path, line: entry.line, isNew, certain }
        : [];
    });
    return entryPoints.sort(
      (a, b) => Number(b.isNew) - Number(a.isNew) || compareText(a.kind, b.kind) || compareText(a.symbol, b.symbol),
    );
  }

  /** Each entry point that reaches a target, and whether it does so without a guess. */
  #find(graph: Graph, targets: readonly CodeSymbol[]): Map<CodeSymbol, boolean> {
    const back = new Search(
      targets.map((symbol) => ({ symbol })),
      backward(graph),
      this.#bounds,
    );
    const ancestors = back.exhaust();
    for (const cut of back.cuts) this.cuts.add(cut);

    // The way back ignores which instance is wired to which, so each candidate is tried forward.
    const reaches = (symbol: CodeSymbol, withGuesses: boolean): boolean => {
      const follows = ({ callee, confidence }: Edge): boolean =>
        ancestors.has(callee) && (withGuesses || confidence !== "guess");
      return new Search([{ symbol }], forward(graph, follows), this.#bounds).find(targets) !== undefined;
    };
    const ofFrameworks = [...graph.frameworks.values()].flatMap((framework) => framework.entryPoints());
    const candidates = new Set([...ancestors.keys(), ...ofFrameworks].filter(({ entryPoint }) => entryPoint));
    return new Map(
      [...candidates].filter((entry) => reaches(entry, true)).map((entry) => [entry, reaches(entry, false)]),
    );
  }
}
