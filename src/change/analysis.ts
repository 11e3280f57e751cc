// All that is known about one change, whichever findings are asked about.
import { lazy } from "../collections.ts";
import type { Bounds } from "../graph/search.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import type { Limit } from "../limits.ts";
import type { Comparison } from "./comparison.ts";
import { Declarations } from "./declarations.ts";
import { foreignLimits, foreignStarts } from "./foreign.ts";
import { Reach } from "./reach.ts";
import { exposedStarts } from "./starts/exposed.ts";
import { newEdgeStarts, newEntryPointStarts } from "./starts/new-edges.ts";
import { reboundStarts } from "./starts/rebound.ts";
import type { Start } from "./starts/start.ts";
import { unguardedStarts } from "./starts/unguarded.ts";
import { wiringStarts } from "./starts/wiring.ts";
import { Cosmetics } from "./statements.ts";

/** What counts as introduced, after settings and flags have been merged. */
export interface Policy extends Bounds {
  readonly ignoreCosmetic: boolean;
  readonly ignoreTests: boolean;
  readonly disabledReasons: ReadonlySet<string>;
}

export class Analysis {
  readonly comparison: Comparison;
  readonly policy: Policy;
  readonly cosmetics: Cosmetics;
  readonly declarations: Declarations;
  #reach: Reach | undefined;

  constructor(comparison: Comparison, policy: Policy) {
    this.comparison = comparison;
    this.policy = policy;
    this.cosmetics = new Cosmetics(comparison);
    this.declarations = new Declarations(comparison);
  }

  /** Made on first use: findings on added lines need no graph. */
  get reach(): Reach {
    this.#reach ??= new Reach(this.comparison.head, this.#starts(), this.policy);
    return this.#reach;
  }

  /** The symbols at head that hold a change in their own or their members' lines. */
  readonly touchedSymbols = lazy((): CodeSymbol[] =>
    this.comparison.files
      .flatMap(({ head }) => (head ? this.comparison.head.symbolsIn(head.path) : []))
      .filter((symbol) => this.comparison.firstTouched(symbol.path, symbol) !== undefined),
  );

  /** What could not be seen of the change, of these symbols, and on the way between them. */
  limits(asked: readonly CodeSymbol[]): Limit[] {
    const reach = this.#reach ?? new Reach(this.comparison.head, [], this.policy);
    return [...foreignLimits(this.comparison), ...reach.limits([...this.touchedSymbols(), ...asked])];
  }

  #starts(): Start[] {
    const { comparison, cosmetics, policy } = this;
    return [
      ...wiringStarts(comparison),
      ...newEdgeStarts(comparison, cosmetics),
      ...newEntryPointStarts(comparison),
      ...exposedStarts(comparison),
      ...reboundStarts(comparison, cosmetics),
      ...(policy.disabledReasons.has("guard-changed") ? [] : unguardedStarts(comparison)),
      ...foreignStarts(comparison),
    ].filter((start) => !(policy.ignoreCosmetic && start.isCosmetic));
  }
}
