// Where the values that a change computes differently arrive.
import type { Limit } from "../../contract/limits.ts";
import type { Span } from "../../languages/facts.ts";
import { Passed } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { lazy, remembered } from "../../support/collections.ts";
import type { Arrival, Arrived, Source } from "../../values/arrival.ts";
import { constantOf } from "../../values/constants.ts";
import type { Flows } from "../../values/flows.ts";
import type { Terrain } from "../../values/forward.ts";
import { Spread } from "../../values/spread.ts";
import { isFreshInput } from "../../values/trace.ts";
import { controlsOf, partsOf, type Value } from "../../values/value.ts";
import type { Ancestry } from "../ancestry.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";
import { type Start, startAt } from "../starts/start.ts";
import type { Usage } from "../usage.ts";
import { reboundResults } from "./calls.ts";
import { givesOnlyKeptEntries } from "./entries.ts";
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
    return this.#spreadOut()
      .at(path, span)
      .filter(({ arrival }) => !this.givesOnlyKeptEntries(arrival.value));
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

  isGrave({ value, passed }: Source): boolean {
    const supplied = passed ? passed.argument : value;
    if (!supplied) return false;
    return remembered(this.#isGrave, supplied, () => isFreshInput(this.flows, supplied, MAX_FILES_BEHIND_SOURCE));
  }

  /** A changed constant in a condition is a changed guard of the calls within: `#if WITH_CONSOLE`. */
  readonly starts = lazy((): Start[] => {
    const isOfConstant = (arrival: Arrival): boolean => {
      const { value, source, distance } = arrival;
      const isOfGlobal = source.value.kind === "store" && source.value.code.line === 0 && distance <= 1;
      return value.kind === "condition" && value.name === "branch" && isOfGlobal && !isOnlyLimit(arrival);
    };
    const guards = new Map([...this.arrivals()].filter(isOfConstant).map(({ value, source }) => [value, source]));
    const calls = [...new Set([...guards.keys()].map(({ code }) => code))].flatMap(({ values }) =>
      values.filter(({ kind }) => kind === "call"),
    );
    return calls.flatMap((call) => {
      const [source] = [...controlsOf(call)].flatMap((control) => guards.get(control) ?? []);
      if (!source || isThrough(source.value.name, call)) return [];
      return this.flows.calls.edgesOf(call).map((edge) => startAt(edge, "value-changed", source.anchor));
    });
  });

  #spreadOut(): Spread {
    const { files, flows, product } = this.#comparison;
    const matters = (file: ChangedFile): boolean =>
      product.hasFile((file.head ?? file.base)?.path ?? "") && !isOnlyLaidOut(file);
    const sources = (): Source[] => [
      ...changedValues(files.filter(matters), flows, this.#ancestry),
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
