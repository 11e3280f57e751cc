// All that is known about one change, whichever findings are asked about.

import type { Limit } from "../contract/limits.ts";
import { ownersOf } from "../graph/enclosing.ts";
import { Reach } from "../graph/reach.ts";
import type { Bounds } from "../graph/search.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { overlapping } from "../languages/spans.ts";
import { groupBy, lazy } from "../support/collections.ts";
import { Ancestry, type BySide } from "./ancestry.ts";
import { ChangedBindings } from "./bindings.ts";
import { CodeText } from "./code-text.ts";
import type { Comparison } from "./comparison.ts";
import { causedCuts, reachedCuts } from "./cuts.ts";
import { Declarations } from "./declarations.ts";
import { foreignLimits } from "./foreign.ts";
import { LostGuards } from "./lost-guards.ts";
import { ToggledLines } from "./macros/toggled.ts";
import { RevivedLines } from "./revived.ts";
import { unauthenticatedStarts } from "./starts/authentication.ts";
import { exposedStarts } from "./starts/exposed.ts";
import { firstImportStarts } from "./starts/first-imports.ts";
import { firstConstructionStarts } from "./starts/first-objects.ts";
import { foreignStarts } from "./starts/foreign.ts";
import { newEdgeStarts, newEntryPointStarts } from "./starts/new-edges.ts";
import { reboundStarts } from "./starts/rebound.ts";
import { spelledNameStarts } from "./starts/spelled-names.ts";
import { asSeeds, type Start } from "./starts/start.ts";
import { revivedStarts, unguardedStarts } from "./starts/unguarded.ts";
import { unparsedStarts } from "./starts/unparsed.ts";
import { wiringStarts } from "./starts/wiring.ts";
import { Cosmetics, touchedStatements } from "./statements.ts";
import { TokenReader } from "./token-reader.ts";
import { Usage } from "./usage.ts";
import { ChangedValues } from "./values/changed-values.ts";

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
  readonly bindings: ChangedBindings;
  readonly lostGuards: LostGuards;
  readonly revived: RevivedLines;
  /** The text of the head. */
  readonly code: CodeText;
  readonly sources: BySide<TokenReader>;
  readonly ancestry: Ancestry;
  readonly usage: Usage;
  readonly values: ChangedValues;
  #reach: Reach<Start> | undefined;

  constructor(comparison: Comparison, policy: Policy) {
    this.comparison = comparison;
    this.policy = policy;
    this.cosmetics = new Cosmetics(comparison);
    this.code = new CodeText(comparison.head.snapshot);
    this.bindings = new ChangedBindings(comparison, this.code);
    const toggled = lazy(() => new ToggledLines(comparison, this.code));
    this.declarations = new Declarations(comparison, this.code, this.bindings, toggled);
    this.lostGuards = new LostGuards(comparison);
    this.revived = new RevivedLines(comparison, this.lostGuards, toggled);
    this.sources = { base: new TokenReader(comparison.base.snapshot), head: new TokenReader(comparison.head.snapshot) };
    this.ancestry = new Ancestry(comparison, this.sources);
    this.usage = new Usage(comparison, this.ancestry, this.code);
    this.values = new ChangedValues(comparison, this.ancestry, this.usage, this.#rebound, () => toggled().sources);
  }

  /** Made on first use: findings on added lines need no graph. */
  get reach(): Reach<Start> {
    this.#reach ??= new Reach(this.comparison.head, asSeeds(this.starts()), this.policy);
    return this.#reach;
  }

  /** The symbols at head that hold a change in their own or their members' lines. */
  readonly touchedSymbols = lazy((): CodeSymbol[] =>
    this.comparison.files
      .flatMap(({ head }) => (head ? this.comparison.head.symbolsIn(head.path) : []))
      .filter((symbol) => this.comparison.firstTouched(symbol.path, symbol) !== undefined),
  );

  readonly cuts = lazy(() => reachedCuts(this.comparison, this.reach, this.touchedSymbols(), this.#causedCuts()));
  readonly #rebound = lazy(() => reboundStarts(this.comparison, this.cosmetics));
  readonly #causedCuts = lazy(() => causedCuts(this.comparison));

  /** The symbols at head whose own statements changed, or lost one. */
  changedSymbols(): CodeSymbol[] {
    return this.comparison.files.flatMap(({ base, head, formerSelves }) => {
      const [before, after] = [base, head].map((side) => {
        const lines = side ? touchedStatements(side).map((statement) => side.diff.firstTouched(statement) ?? 0) : [];
        return new Set(lines.flatMap((line) => ownersOf(side?.symbols ?? [], line)));
      });
      return (
        head?.symbols.filter((symbol) => after?.has(symbol) || before?.has(formerSelves.get(symbol) as CodeSymbol)) ??
        []
      );
    });
  }

  /** What could not be seen of the change, of these symbols, and on the way between them. */
  limits(asked: readonly CodeSymbol[]): Limit[] {
    const reach = this.#reach ?? new Reach(this.comparison.head, [], this.policy);
    const cut = this.#causedCuts().map(({ symbol }) => symbol);
    return [
      ...foreignLimits(this.comparison),
      ...this.revived.limits(),
      ...this.values.limits(),
      ...reach.limits([...this.touchedSymbols(), ...cut, ...asked]),
    ];
  }

  /** The starts at calls on these lines. */
  startsOn(path: string, span: Span): Start[] {
    return overlapping(this.#startsByPath().get(path) ?? [], span).map(({ start }) => start);
  }

  readonly #startsByPath = lazy(() => {
    const sites = this.starts().flatMap((start) =>
      start.edge ? { start, path: start.edge.path, startLine: start.edge.line, endLine: start.edge.line } : [],
    );
    return groupBy(sites, ({ path }) => path);
  });

  /** Every way into the code that the change opened. */
  readonly starts = lazy((): Start[] => {
    const { comparison, cosmetics, policy } = this;
    const onAddedLines = newEdgeStarts(comparison, cosmetics);
    return [
      ...wiringStarts(comparison, cosmetics),
      ...onAddedLines,
      ...revivedStarts(comparison, this.revived),
      ...newEntryPointStarts(comparison),
      ...exposedStarts(comparison),
      ...this.#rebound(),
      ...(policy.disabledReasons.has("guard-changed") ? [] : unguardedStarts(comparison, this.lostGuards)),
      ...(policy.disabledReasons.has("guard-changed") ? [] : unauthenticatedStarts(comparison, this.values)),
      ...firstConstructionStarts(comparison, onAddedLines),
      ...firstImportStarts(comparison, [...onAddedLines, ...this.#rebound()]),
      ...(policy.disabledReasons.has("value-changed") ? [] : this.values.starts()),
      ...unparsedStarts(comparison, this.code, onAddedLines),
      ...foreignStarts(comparison),
      ...spelledNameStarts(comparison),
    ].filter((start) => !(policy.ignoreCosmetic && start.isCosmetic));
  });
}
