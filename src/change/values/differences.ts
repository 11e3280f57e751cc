// The numbered values of both sides of a change, and the changed lines that explain why two of them differ.
import type { Place } from "../../graph/steps.ts";
import type { Span } from "../../languages/facts.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { groupBy, lazy, remembered, uniqueBy } from "../../support/collections.ts";
import { CLOSE, INDIRECT, type Source } from "../../values/arrival.ts";
import type { Crossing } from "../../values/calls.ts";
import type { Flows } from "../../values/flows.ts";
import { type Code, controlsOf, isLastingStore, plainSourceOf, type Value } from "../../values/value.ts";
import type { Ancestry, BySide, Side } from "../ancestry.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";
import type { Numbering } from "./numbering.ts";
import { bySide, ChangedRoutines } from "./sides.ts";

/** An interpreter's loop calls its getters all over. Following them all would crowd out the loads themselves. */
const MAX_GETTERS = 16;

/** A value, in one of the ways in which its routine runs. */
export interface Numbered {
  readonly value: Value;
  readonly numbering: Numbering;
  readonly number: number;
}

export class Differences {
  readonly comparison: Comparison;
  readonly flows: BySide<Flows>;
  readonly ancestry: Ancestry;
  readonly code: ChangedRoutines;
  /** All that each side's changed code computes. */
  readonly numbers: BySide<ReadonlySet<number>>;
  readonly #values: BySide<ReadonlyMap<Value["kind"], readonly Numbered[]>>;
  readonly #causes = new Map<Numbering, ReadonlyMap<Value, Place>>();

  /** `files` are those of its changed files whose values count. */
  constructor(comparison: Comparison, files: readonly ChangedFile[], ancestry: Ancestry) {
    const { flows } = comparison;
    [this.comparison, this.flows, this.ancestry] = [comparison, flows, ancestry];
    this.code = new ChangedRoutines(files, flows, ancestry);
    const all = bySide((side) => this.code.all[side].flatMap((numbering) => numbered(numbering)));
    this.#values = bySide((side) => groupBy(all[side], ({ value }) => value.kind));
    this.numbers = bySide((side) => new Set(all[side].map(({ number }) => number)));
  }

  /** The changed ones at head, without the helpers that are a part of them. */
  routines(): Numbering[] {
    return this.code.all.head.filter(({ entry }) => !entry);
  }

  all(side: Side): Numbered[] {
    return [...this.#values[side].values()].flat();
  }

  of(side: Side, kind: Value["kind"]): readonly Numbered[] {
    return this.#values[side].get(kind) ?? [];
  }

  /**
   * Of the results, or the stores to one variable: those with a new value; else all, if a test before them is lost;
   * else those that are given in other runs.
   */
  between(then: readonly Numbered[], now: readonly Numbered[]): Source[] {
    const fresh = this.#withNewValues(then, now);
    if (fresh.length > 0 || then.length === 0) return fresh;
    const untested = this.#withLostTests(then, now);
    return untested.length > 0 ? untested : this.#inOtherRuns(then, now);
  }

  /** Whether the function that it is a part of had none of these at the base. */
  isNewTo({ numbering }: Numbered, then: readonly Numbered[]): boolean {
    const former = this.code.formerOf(numbering.root.code);
    return !then.some((each) => each.numbering.root.code === former);
  }

  /**
   * Whether a field's declaration now gives it what its deleted stores did: `int size{8};` for `Pool() : size(8)`.
   * Where a field can lack a value, zero is no worse than none.
   */
  isInitializedAsBefore({ value, number }: Numbered): boolean {
    if (value.code.line > 0 || conventionsOf(value.code.file.path).lexicon.zeros.length === 0) return false;
    const deleted = this.#deletedStores().get(this.ancestry.formerName(value.name)) ?? [];
    const isAlike = deleted.length > 0 ? deleted.every((each) => each.number === number) : value.from[0]?.name === "0";
    return isAlike && this.flows.head.isOfReceiver(value);
  }

  /** The first changed line behind a value that computes something which the other side does not. */
  causeOf(side: Side, { value, numbering }: Omit<Numbered, "number">): Place | undefined {
    const causes = remembered(this.#causes, numbering, () => this.#causesIn(side, numbering));
    return causes.get(value) ?? (numbering.entry && this.placeOf(side, numbering.entry.call));
  }

  /** The place at head of a value on a changed line. */
  placeOf(side: Side, value: Pick<Value, "code" | keyof Span>): Place | undefined {
    const line = this.code.touchedLineOf(side, value);
    if (line === undefined) return undefined;
    const place = { path: value.code.file.path, line };
    return side === "head" ? place : this.comparison.placeAtHead(place);
  }

  /** The product's calls of a routine at head. */
  crossingsInto(code: Code): Crossing[] {
    const { calls, files } = this.flows.head;
    const symbol = files.symbolOf(code);
    return symbol ? calls.entriesOf(symbol).flatMap((edges) => calls.crossingsBy(edges)) : [];
  }

  /** The untouched loads at head that the stores among some values of the base could serve. */
  loadsServedBy(values: readonly Value[]): Value[] {
    return this.loadsOf(values.filter(isLastingStore));
  }

  /** The untouched loads at head of the variables that some accesses of the base name. */
  loadsOf(accesses: readonly Value[]): Value[] {
    const { base } = this.flows;
    const real = accesses.filter((access) => !base.transfers.isOfConstantArgument(access));
    const served = uniqueBy(real, ({ name }) => name).flatMap((access) =>
      base.variables.find("load", access).values.filter((load) => base.areBuiltTogether(access, load)),
    );
    return served.flatMap((load) => this.untouchedLoads({ path: load.code.file.path, line: load.endLine }, load.name));
  }

  /** Some loads, and a routine's later calls that give what they read: the `size(b)` after a deleted `clear(b)`. */
  withGettersAfter(line: number, code: Code | undefined, loads: readonly Value[]): Value[] {
    const { files, transfers } = this.flows.head;
    const readers = new Set(loads.map((load) => load.code));
    const names = new Set([...readers].map(({ name }) => name));
    const getters = (code?.values ?? []).filter(
      (call) =>
        call.kind === "call" &&
        names.has(call.name) &&
        (call.startLine >= line || call.node.loops) &&
        transfers.crossingsOf(call).some(({ callee }) => readers.has(files.codeOf(callee) as Code)),
    );
    return [...loads, ...(getters.length > MAX_GETTERS ? [] : getters)];
  }

  /** The loads at head that name it on what was this line of the base. */
  untouchedLoads(former: Place, name: string): Value[] {
    const isChanged = this.ancestry.fileOf("base", former.path)?.diff.isChanged(former.line);
    const place = isChanged ? undefined : this.comparison.placeAtHead(former);
    const loads = place ? this.flows.head.files.at(place.path).accesses("load", name) : [];
    return loads.filter((load) => load.endLine === place?.line);
  }

  #withNewValues(then: readonly Numbered[], now: readonly Numbered[]): Source[] {
    const { numbers } = this.code;
    const old = new Set(then.flatMap(({ number }) => numbers.alternativesIn(number)));
    const replaced = rarerAmong(then, now);
    const deleted = lazy(() => then.flatMap((each) => this.causeOf("base", each) ?? [])[0]);
    return now
      .filter(({ number }) => numbers.alternativesIn(number).some((alternative) => !old.has(alternative)))
      .flatMap((each) => {
        const anchor = this.causeOf("head", each) ?? this.placeOf("head", textOf(each.value)) ?? deleted();
        const turn = numbers.turnOf(each.number, replaced);
        const constant = each.value.kind === "result" ? numbers.newConstantIn(each.number, replaced) : undefined;
        return anchor ? { value: each.value, anchor, isNew: this.isNewTo(each, then), turn, constant } : [];
      });
  }

  #withLostTests(then: readonly Numbered[], now: readonly Numbered[]): Source[] {
    const kept = new Set([...this.#testsBefore(now), ...this.#helperTests()]);
    const lost = new Set(this.#testsBefore(then).filter((test) => !kept.has(test)));
    if (lost.size === 0) return [];
    const isLost = ({ value, number }: Numbered): boolean =>
      value.kind === "condition" && this.code.numbers.testsIn(number).some((test) => lost.has(test));
    const cause = [...new Set(then.map(({ numbering }) => numbering))].flatMap((each) => numbered(each)).find(isLost);
    const anchor = cause && (this.causeOf("base", cause) ?? this.placeOf("base", cause.value));
    if (!anchor) return [];
    // Where one `return false` goes with its test, the runs that took it come to the `return true`.
    const rarer = rarerAmong(then, now);
    return now.map(({ value, number }) => ({
      value,
      anchor,
      hasLostTest: true,
      distance: distanceOfOld(value),
      turn: value.kind === "result" ? this.code.numbers.turnOf(number, rarer) : undefined,
    }));
  }

  /** The same tests lead to an old value in other runs: `||` for `&&` above it, or `return 0` for one `return -1`. */
  #inOtherRuns(then: readonly Numbered[], now: readonly Numbered[]): Source[] {
    const { numbers } = this.code;
    const tests = new Set(this.#testsBefore(then));
    const pathOf = ({ value, numbering }: Numbered) => (numbering.entry ? undefined : numbering.pathTo(value));
    const whenGiven = (all: readonly Numbered[]) => numbers.joined("or", all.map(pathOf));
    const formers = groupBy(then, ({ number }) => number);
    const byOldTests = new Map<Numbering, Numbering["pathTo"]>();
    const hasOldTests = (each: Numbered): boolean => {
      const { value, numbering } = each;
      const isOld = (condition: Value) => numbers.testsIn(numbering.of(condition)).every((test) => tests.has(test));
      const path = pathOf(each);
      return path !== undefined && path === remembered(byOldTests, numbering, () => numbering.pathsBy(isOld))(value);
    };
    const newly = [...groupBy(now.filter(hasOldTests), ({ number }) => number)].flatMap(([number, twins]) => {
      const before = formers.has(number) ? whenGiven(formers.get(number) ?? []) : undefined;
      const isNewly = (path: number | undefined): boolean => numbers.implies(path, before) === false;
      return isNewly(whenGiven(twins)) ? twins.filter((each) => isNewly(pathOf(each))) : [];
    });
    const rarer = rarerAmong(then, now);
    return newly.flatMap(({ value, number }) => {
      const [anchor] = [value, ...controlsOf(value)].flatMap((each) => this.placeOf("head", each) ?? []);
      const turn = numbers.turnOf(number, rarer);
      return anchor ? { value, anchor, turn, hasLostTest: true, distance: distanceOfOld(value) } : [];
    });
  }

  /** What leads to some values, and what chooses among their alternatives. */
  #testsBefore(all: readonly Numbered[]): number[] {
    return [...groupBy(all, ({ numbering }) => numbering)].flatMap(([numbering, own]) => {
      const values = own.map(({ value }) => value);
      const merges = values.flatMap(({ from }) => from.slice(0, 1).map(plainSourceOf));
      const gates = merges.flatMap(({ kind, inputs, from }) => (kind === "merge" ? inputs.slice(from.length) : []));
      return [
        ...numbering.testsBefore(values),
        ...gates.flatMap((gate) => this.code.numbers.testsIn(numbering.of(gate))),
      ];
    });
  }

  readonly #deletedStores = lazy(() =>
    groupBy(
      this.of("base", "store").filter(({ value }) => this.placeOf("base", value)),
      ({ value }) => value.name,
    ),
  );

  readonly #tested = lazy(() => bySide((side) => new Set(this.of(side, "condition").map(({ number }) => number))));

  /** A test that moved into a helper is not lost. */
  readonly #helperTests = lazy(() =>
    this.of("head", "condition").flatMap(({ numbering, number }) =>
      numbering.entry ? this.code.numbers.testsIn(number) : [],
    ),
  );

  #causesIn(side: Side, numbering: Numbering): Map<Value, Place> {
    const otherSide = side === "head" ? "base" : "head";
    // A new `if (k)` computes nothing new, but decides something.
    const [other, otherTests] = [this.numbers[otherSide], this.#tested()[otherSide]];
    const causes = new Map<Value, Place>();
    // Such a read is a source itself. The search knows better than numbers do what follows from it.
    const isUntouchedRead = (value: Value): boolean => value.kind === "read" && !this.placeOf(side, value);
    const causeOf = (value: Value): Place | undefined => {
      const { kind, node, from, inputs } = value;
      const [held] = kind === "read" ? from : [];
      if (held && held.code !== value.code)
        return this.causeOf(side, { value: held, numbering: this.code.numberings[side].whole(held.code) });
      const isOwn =
        kind === "assign" || node.isSure || !(kind === "condition" ? otherTests : other).has(numbering.of(value));
      if (!isOwn && kind !== "read" && kind !== "merge") return undefined;
      const own = isOwn && kind !== "merge" ? this.placeOf(side, value) : undefined;
      const behind = kind === "output" && !node.isSure ? from.slice(1) : inputs;
      return own ?? behind.flatMap((input) => (isUntouchedRead(input) ? [] : (causes.get(input) ?? [])))[0];
    };
    // Twice, for the heads of loops.
    for (const value of [...numbering.code.values, ...numbering.code.values]) {
      const cause = causes.get(value) ?? causeOf(value);
      if (cause) causes.set(value, cause);
    }
    return causes;
  }
}

export function numbered(numbering: Numbering, values: readonly Value[] = numbering.code.values): Numbered[] {
  return values.map((value) => ({ value, numbering, number: numbering.of(value) }));
}

/** The same store under fewer tests says little, and through a pointer nothing to the readers of all other objects. */
function distanceOfOld({ kind, node }: Value): number {
  if (kind !== "store") return 0;
  return node.via === "object" ? CLOSE - INDIRECT : INDIRECT;
}

/** The numbers that fewer of `those` have than of `these`. */
function rarerAmong(these: readonly Numbered[], those: readonly Numbered[]): number[] {
  const others = groupBy(those, ({ number }) => number);
  const own = [...groupBy(these, ({ number }) => number)];
  return own.flatMap(([number, { length }]) => ((others.get(number)?.length ?? 0) < length ? number : []));
}

/** What a function gives by running off its end has no line of its own. */
function textOf(value: Value): Pick<Value, "code" | keyof Span> {
  const { code, startLine, endLine } = value;
  return endLine < startLine ? { code, startLine: code.startLine, endLine: code.endLine + 1 } : value;
}
