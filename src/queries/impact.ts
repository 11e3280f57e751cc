// What a change newly reaches, and which tests reach the change.
import type { Analysis } from "../change/analysis.ts";
import { type AnalysisOptions, openChange } from "../change/open.ts";
import { reasonOf, type StartReason } from "../change/starts/start.ts";
import type { Effect } from "../contract/effects.ts";
import { type Answer, answer, type Limit } from "../contract/limits.ts";
import { Effects } from "../effects/effects.ts";
import type { Boundary } from "../git/types.ts";
import { backward } from "../graph/directions.ts";
import { limitsOfCuts } from "../graph/limits.ts";
import { Doubt } from "../graph/reach.ts";
import { Search } from "../graph/search.ts";
import { type GraphEdge, graphEdgeOf, type NamedSymbol, namedSymbol, type Place } from "../graph/steps.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { runJob } from "../store/workspace.ts";
import { compareText } from "../support/collections.ts";

export type ImpactOptions = AnalysisOptions;

export interface Impact extends Answer {
  readonly boundary: Boundary;
  /** The symbols whose own lines changed. */
  readonly changed: readonly NamedSymbol[];
  /** Nearest first. */
  readonly reached: readonly ReachedSymbol[];
  /** Nearest first. */
  readonly tests: readonly ReachingTest[];
}

export interface ReachedSymbol extends NamedSymbol {
  readonly reason: StartReason;
  /** What the change did for it, compared with the base. */
  readonly effect: Effect;
  readonly certain: boolean;
  readonly hops: number;
  readonly anchor: Place;
  /** The last hop of its best path. Null when the change starts at the symbol itself. */
  readonly via: GraphEdge | null;
}

export interface ReachingTest extends NamedSymbol {
  /** The nearest changed symbol that it reaches. */
  readonly reaches: string;
  readonly certain: boolean;
  readonly hops: number;
}

export function impact(options: ImpactOptions = {}): Promise<Impact> {
  return runJob(options, async (store, { repository }) => {
    const { analysis } = await openChange(store, repository, options);
    const { head, change } = analysis.comparison;
    const changed = analysis.changedSymbols();
    const effects = new Effects(analysis);
    const reached = [...analysis.reach.all()].map(([symbol, witness]): ReachedSymbol => {
      const { origin, hops, edge } = witness.visit;
      const how = { reason: reasonOf(witness), certain: witness.doubt === Doubt.none, hops, anchor: origin.anchor };
      return {
        ...namedSymbol(head, symbol),
        ...how,
        effect: effects.ofSymbol(symbol, witness),
        via: edge ? graphEdgeOf(head, edge) : null,
      };
    });
    const { tests, limits } = testsReaching(analysis, changed);
    return {
      ...answer([...analysis.limits([]), ...limits]),
      boundary: change.boundary,
      changed: changed.map((symbol) => namedSymbol(head, symbol)),
      reached: reached.sort(nearestFirst),
      tests: tests.sort(nearestFirst),
    };
  });
}

function testsReaching(
  { comparison, policy }: Analysis,
  changed: readonly CodeSymbol[],
): { tests: ReachingTest[]; limits: Limit[] } {
  const { head } = comparison;
  const origins = changed.map((symbol) => ({ symbol }));
  const sure = new Search(
    origins,
    backward(head, ({ confidence }) => confidence !== "guess"),
    policy,
  ).exhaust();
  const all = new Search(origins, backward(head), policy);
  const tests = [...all.exhaust()]
    .filter(([{ entryPoint }]) => entryPoint === "test")
    .map(([test, anyWay]) => {
      const { origin, hops } = sure.get(test) ?? anyWay;
      return { ...namedSymbol(head, test), reaches: head.nameOf(origin.symbol), certain: sure.has(test), hops };
    });
  return { tests, limits: limitsOfCuts(all.cuts, policy) };
}

function nearestFirst(a: Place & { hops: number }, b: Place & { hops: number }): number {
  return a.hops - b.hops || compareText(a.path, b.path) || a.line - b.line;
}
