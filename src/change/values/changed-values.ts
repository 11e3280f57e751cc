// Where the values that a change computes differently arrive.
import type { Limit } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import type { Span } from "../../languages/facts.ts";
import { Passed } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { covers } from "../../languages/spans.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import { type Arrival, type Arrived, CLOSE, type Source, startOf } from "../../values/arrival.ts";
import { constantOf } from "../../values/constants.ts";
import type { Flows } from "../../values/flows.ts";
import type { Terrain } from "../../values/forward.ts";
import { Spread } from "../../values/spread.ts";
import { isFreshInput } from "../../values/trace.ts";
import { controlsOf, partsOf, runsAfter, type Value } from "../../values/value.ts";
import type { Ancestry, BySide } from "../ancestry.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";
import { type Start, startAt } from "../starts/start.ts";
import type { Usage } from "../usage.ts";
import { reboundResults } from "./calls.ts";
import { readsAfter, weakenedChecks } from "./checkers.ts";
import { Differences, type Numbered } from "./differences.ts";
import { givesOnlyKeptEntries } from "./entries.ts";
import { keepsConditions } from "./paths.ts";
import { changedValues } from "./sources.ts";

/** Whether a source is outside input is asked of many, so each looks only this far. */
const MAX_FILES_BEHIND_SOURCE = 6;

export class ChangedValues implements Terrain {
  readonly #comparison: Comparison;
  readonly #ancestry: Ancestry;
  readonly #usage: Usage;
  readonly #rebound: () => readonly Start[];
  readonly #isGrave = new Map<Value, boolean>();
  #spread: Spread | undefined;

  constructor(comparison: Comparison, ancestry: Ancestry, usage: Usage, rebound: () => readonly Start[]) {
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
    const isChecked = [...this.#weakenedChecks().keys()].some(({ file }) => file.path === path);
    const checks = isChecked ? this.#checksBefore(this.flows.files.at(path).operandsOn(span)[0]) : [];
    return [...arrived, ...checks.map((check): Arrived<Source> => ({ arrival: startOf(check), role: "guard" }))];
  }

  arrivals(): Iterable<Arrival> {
    return this.#spreadOut().arrivals();
  }

  /** None before the first question. */
  limits(): readonly Limit[] {
    return this.#spread?.limits ?? [];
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

  /** Whether a global or a field that the change rewrote is given the value that it was given. */
  isInitializedAlike(symbol: CodeSymbol): boolean {
    const [before, after] = [this.#ancestry.formerOf(symbol), symbol].map((own, i) => {
      const isIt = ({ value }: Numbered): boolean =>
        value.name === own?.name &&
        value.code.line === 0 &&
        value.code.file.path === own.path &&
        covers(own, value.startLine);
      return this.#differences()
        .of(i === 0 ? "base" : "head", "store")
        .filter(isIt)
        .map(({ number }) => number)
        .join();
    });
    return before !== "" && before === after;
  }

  keepsConditions(places: BySide<Place>, count: number): boolean {
    return keepsConditions(this.#differences(), places, count);
  }

  isGrave({ value, passed }: Source): boolean {
    const supplied = passed ? passed.argument : value;
    if (!supplied) return false;
    return remembered(this.#isGrave, supplied, () => isFreshInput(this.flows, supplied, MAX_FILES_BEHIND_SOURCE));
  }

  /** A changed constant or flag in a condition is a changed guard of the calls under it: `#if WITH_CONSOLE`. */
  readonly starts = lazy((): Start[] => {
    // A condition that was edited is compared as a guard.
    const isUntouched = ({ value }: Arrival): boolean => !this.#differences().placeOf("head", value);
    const arrivals = [...this.arrivals()].filter((arrival) => opensGuard(arrival) && isUntouched(arrival));
    const guards = new Map(arrivals.map((arrival) => [arrival.value, arrival]));
    const codes = new Set([...[...guards.keys()].map(({ code }) => code), ...this.#weakenedChecks().keys()]);
    const calls = [...codes].flatMap(({ values }) => values.filter(({ kind }) => kind === "call"));
    return calls.flatMap((call) => {
      const [guard] = [...controlsOf(call)].flatMap((control) => guards.get(control) ?? []);
      const source = guard?.source ?? this.#checksBefore(call)[0];
      if (!source || isThrough(source.value.name, call)) return [];
      const isRewritten = guard?.turn === "either";
      return this.flows.calls
        .edgesOf(call)
        .map((edge) => ({ ...startAt(edge, "value-changed", source.anchor), isRewritten }));
    });
  });

  /** The calls of weakened checks that every run to a value makes first. */
  #checksBefore(value: Value | undefined): Source[] {
    return (
      (value &&
        this.#weakenedChecks()
          .get(value.code)
          ?.filter((check) => runsAfter(value, check.value))) ??
      []
    );
  }

  readonly #weakenedChecks = lazy(() => {
    const differences = this.#differences();
    const checks = differences.routines().flatMap((routine) => weakenedChecks(differences, routine));
    return groupBy(checks, ({ value }) => value.code);
  });

  readonly #differences = lazy(() => {
    const { files, flows, product } = this.#comparison;
    const matters = (file: ChangedFile): boolean =>
      product.hasFile((file.head ?? file.base)?.path ?? "") && !isOnlyLaidOut(file);
    return new Differences(files.filter(matters), flows, this.#ancestry);
  });

  #spreadOut(): Spread {
    const { flows, product } = this.#comparison;
    const sources = (): Source[] => [
      ...changedValues(this.#differences()),
      ...[...this.#weakenedChecks().values()].flat().flatMap(readsAfter),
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

function opensGuard(arrival: Arrival): boolean {
  const { value, source, distance, turn, isIndirect, isDiffuse, isGuess } = arrival;
  if (value.kind !== "condition" || turn === false) return false;
  const isOfFlag = turn !== undefined && distance < CLOSE && !isIndirect && !isDiffuse && !isGuess;
  const isOfConstant = source.value.kind === "store" && source.value.code.line === 0 && distance <= 1;
  return value.name === "branch"
    ? isOfFlag || (isOfConstant && !isOnlyLimit(arrival))
    : value.name === "exit" && isOfFlag;
}

/** It spares reading the flow of files that were only reformatted. */
function isOnlyLaidOut({ base, head }: ChangedFile): boolean {
  const [before, after] = [base, head].map((side) =>
    side?.outline.statements.map(({ digest, context }) => digest + context).join(),
  );
  return before === after;
}

/** `TABLE[i].handle()` leads to all the old entries' functions too. That of a new entry is a start of its own. */
function isThrough(table: string, { from, node }: Value): boolean {
  let part = node.keys?.[0] === Passed.byPosition ? undefined : from[0];
  if (part?.name === table) return false;
  while (part && part.name !== table && /^(?:load|operation)$/.test(part.kind)) part = part.from[0];
  return part?.name === table;
}

/**
 * What `if (depth < MAX_DEPTH)` guards ran before too. Only greater values of `depth` are new to it,
 * and those are followed as values.
 */
function isOnlyLimit(arrival: Arrival): boolean {
  const isLocal = (part: Value): boolean => part.kind === "read" && constantOf(part) === undefined;
  for (let step: Arrival | undefined = arrival; step?.previous && !step.hop; step = step.previous) {
    const { kind, name, from } = step.value;
    const carrier = step.previous.value;
    if (kind === "operation" && /^[<>]=?$/.test(name))
      return partsOf(from.filter((operand) => operand !== carrier)).some(isLocal);
  }
  return false;
}
