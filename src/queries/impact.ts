// What a change newly reaches, and which tests reach the change.
import { type AnalysisOptions, openChange } from "../change/open.ts";
import { reasonOf, type StartReason } from "../change/starts/start.ts";
import type { Effect } from "../contract/effects.ts";
import { type Answer, answer } from "../contract/limits.ts";
import { Effects } from "../effects/effects.ts";
import type { Boundary } from "../git/types.ts";
import { Doubt } from "../graph/reach.ts";
import { type GraphEdge, graphEdgeOf, type NamedSymbol, namedSymbol, type Place } from "../graph/steps.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { runJob } from "../store/workspace.ts";
import { compareText } from "../support/collections.ts";
import { type AttackSurface, attackSurface } from "./surface.ts";
import type { TestDoubt } from "./tests/doubts.ts";
import { type ReachingTest, selectTests } from "./tests/selection.ts";

export type { ReachingTest, TestDoubt };

export type ImpactOptions = AnalysisOptions;

export interface Impact extends Answer {
  readonly boundary: Boundary;
  readonly surface: AttackSurface;
  /** The symbols whose own lines changed. */
  readonly changed: readonly NamedSymbol[];
  /** Nearest first. */
  readonly reached: readonly ReachedSymbol[];
  /** Nearest first. */
  readonly tests: readonly ReachingTest[];
  /** Why other tests may fail too. */
  readonly testDoubts: readonly TestDoubt[];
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

export function impact(options: ImpactOptions = {}): Promise<Impact> {
  return runJob(options, async (store, { repository }) => {
    const { analysis } = await openChange(store, repository, options);
    const { head, change } = analysis.comparison;
    const changed = analysis.changedSymbols();
    const effects = new Effects(analysis);
    const opened = new Map<CodeSymbol, Place>();
    const reached = [...analysis.reach.all()].map(([symbol, witness]): ReachedSymbol => {
      const { origin, hops, edge } = witness.visit;
      const how = { reason: reasonOf(witness), certain: witness.doubt === Doubt.none, hops, anchor: origin.anchor };
      const effect = effects.ofSymbol(symbol, witness);
      if (effect === "opened") opened.set(symbol, origin.anchor);
      return { ...namedSymbol(head, symbol), ...how, effect, via: edge ? graphEdgeOf(head, edge) : null };
    });
    const surface = attackSurface(analysis, effects, opened);
    const { tests, doubts, limits } = selectTests(analysis, changed);
    return {
      ...answer([...analysis.limits([]), ...effects.feeding.limits(), ...limits]),
      boundary: change.boundary,
      surface,
      changed: changed.map((symbol) => namedSymbol(head, symbol)),
      reached: reached.sort(nearestFirst),
      tests: tests.sort(nearestFirst),
      testDoubts: doubts,
    };
  });
}

function nearestFirst(a: Place & { hops: number }, b: Place & { hops: number }): number {
  return a.hops - b.hops || compareText(a.path, b.path) || a.line - b.line;
}
