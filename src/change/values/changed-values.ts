// Where the values that a change computes differently arrive.
import type { Limit } from "../../contract/limits.ts";
import type { OriginKind } from "../../contract/origins.ts";
import type { Place } from "../../graph/steps.ts";
import type { Span } from "../../languages/facts.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { covers } from "../../languages/spans.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import type { Arrival, Arrived, Source } from "../../values/arrival.ts";
import type { Flows } from "../../values/flows.ts";
import type { Terrain } from "../../values/forward.ts";
import { Spread } from "../../values/spread.ts";
import { freshInputIn } from "../../values/trace.ts";
import type { Value } from "../../values/value.ts";
import type { Ancestry, BySide, Side } from "../ancestry.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";
import type { Start } from "../starts/start.ts";
import type { Usage } from "../usage.ts";
import { reboundResults } from "./calls.ts";
import { Differences, type Numbered } from "./differences.ts";
import { givesOnlyKeptEntries } from "./entries.ts";
import { withLoosenedInputs } from "./loosened-inputs.ts";
import { lostStops, readsAfter, uncheckedFields, uncheckedStores, weakenedChecks } from "./lost-stops.ts";
import { OpenedGuards } from "./opened.ts";
import { keepsConditions } from "./paths.ts";
import { bySide } from "./sides.ts";
import { changedValues } from "./sources.ts";
import { uncomparedCode } from "./uncompared.ts";

/** Whether a source is outside input is asked of many, so each looks only this far. */
const MAX_FILES_BEHIND_SOURCE = 6;

export class ChangedValues implements Terrain {
  readonly #comparison: Comparison;
  readonly #ancestry: Ancestry;
  readonly #usage: Usage;
  readonly #rebound: () => readonly Start[];
  readonly #ofBuild: () => readonly Source[];
  readonly #inputs = new Map<Value, OriginKind | undefined>();
  #spread: Spread | undefined;

  constructor(
    comparison: Comparison,
    ancestry: Ancestry,
    usage: Usage,
    rebound: () => readonly Start[],
    ofBuild: () => readonly Source[],
  ) {
    this.#ofBuild = ofBuild;
    this.#rebound = rebound;
    this.#comparison = comparison;
    this.#ancestry = ancestry;
    this.#usage = usage;
  }

  get flows(): Flows {
    return this.#comparison.flows.head;
  }

  at(path: string, span: Span): Arrived<Source>[] {
    const arrived = this.#spreadOut()
      .at(path, span)
      .filter(({ arrival }) => !this.givesOnlyKeptEntries(arrival.value));
    return [...arrived, ...this.#opened().checksAt(path, span)];
  }

  arrivals(): Iterable<Arrival> {
    return this.#spreadOut().arrivals();
  }

  /** None before the first question. */
  limits(): readonly Limit[] {
    return this.#spread ? [...this.#spread.limits, ...uncomparedCode(this.#differences())] : [];
  }

  isInWideUse: Terrain["isInWideUse"] = (symbol, entered) => this.#usage.isInWideUse(symbol, entered);

  isOneOfMany: Terrain["isOneOfMany"] = (edge) => this.#usage.isOneOfMany(edge);

  givesOnlyKeptEntries(table: Value): boolean {
    return givesOnlyKeptEntries(this.#comparison, table);
  }

  /** Whether all that some lines take from a global are such entries. */
  usesOnlyKeptEntries(path: string, span: Span, name: string): boolean {
    if (!conventionsOf(path).importsGlobals) return false;
    const operands = this.flows.files.at(path).operandsOn(span);
    const loads = operands.filter((value) => value.kind === "load" && value.name === name);
    return loads.length > 0 && loads.every((load) => this.givesOnlyKeptEntries(load));
  }

  /** Whether a global, a field or a macro that the change rewrote is given the value that it was given. */
  isInitializedAlike(symbol: CodeSymbol): boolean {
    const storesOf = (side: Side, own: CodeSymbol | undefined): Numbered[] =>
      (this.#initializers()[side].get(`${own?.name} ${own?.path}`) ?? []).filter(
        ({ value }) => own && covers(own, value.startLine),
      );
    const [before, after] = [storesOf("base", this.#ancestry.formerOf(symbol)), storesOf("head", symbol)];
    const numbersOf = (stores: readonly Numbered[]): string => stores.map(({ number }) => number).join();
    if (before.length > 0) return numbersOf(before) === numbersOf(after);
    return after.length > 0 && after.every((store) => this.#differences().isInitializedAsBefore(store));
  }

  keepsConditions(places: BySide<Place>, count: number): boolean {
    return keepsConditions(this.#differences(), places, count);
  }

  isGrave(source: Source): boolean {
    return this.inputIn(source) !== undefined;
  }

  inputIn({ value, passed }: Source): OriginKind | undefined {
    const supplied = passed ? passed.argument : value;
    return (
      supplied && remembered(this.#inputs, supplied, () => freshInputIn(this.flows, supplied, MAX_FILES_BEHIND_SOURCE))
    );
  }

  differences(): Differences {
    return this.#differences();
  }

  starts(): Start[] {
    return this.#opened().starts();
  }

  readonly #initializers = lazy(() =>
    bySide((side) => {
      const stores = this.#differences()
        .of(side, "store")
        .filter(({ value }) => value.code.line === 0);
      return groupBy(stores, ({ value }) => `${value.name} ${value.code.file.path}`);
    }),
  );

  readonly #opened = lazy(() => new OpenedGuards(this.#differences(), [...this.arrivals()], this.#weakenedChecks()));

  readonly #weakenedChecks = lazy(() => weakenedChecks(this.#differences(), this.#lostStops()));

  readonly #lostStops = lazy(() => {
    const differences = this.#differences();
    return differences.routines().flatMap((routine) => lostStops(differences, routine));
  });

  readonly #differences = lazy(() => {
    const { files, product } = this.#comparison;
    const matters = (file: ChangedFile): boolean =>
      product.hasFile((file.head ?? file.base)?.path ?? "") && !isOnlyLaidOut(file);
    return new Differences(this.#comparison, files.filter(matters), this.#ancestry);
  });

  #spreadOut(): Spread {
    const { flows, product } = this.#comparison;
    const sources = (): Source[] => [
      ...withLoosenedInputs(this.#comparison, this.#ancestry, changedValues(this.#differences(), this.#usage)),
      ...this.#lostStops().flatMap(uncheckedStores),
      ...uncheckedFields(this.#differences(), this.#lostStops()),
      ...this.#weakenedChecks().flatMap(readsAfter),
      ...this.#ofBuild(),
      ...reboundResults(
        flows.head,
        this.#ancestry,
        this.#rebound().filter(({ anchor }) => product.hasFile(anchor.path)),
      ),
    ];
    this.#spread ??= new Spread(this.flows, sources(), this);
    return this.#spread;
  }
}

/** It spares reading the flow of files that were only reformatted. */
function isOnlyLaidOut({ base, head }: ChangedFile): boolean {
  const [before, after] = [base, head].map((side) =>
    side?.outline.statements.map(({ digest, context }) => digest + context).join(),
  );
  return before === after;
}
