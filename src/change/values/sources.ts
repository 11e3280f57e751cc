// What a change computes differently: the values at head from which the search goes forward.
import type { Place } from "../../graph/steps.ts";
import { append, groupBy, lazy, remembered, uniqueBy } from "../../support/collections.ts";
import type { Crossing } from "../../values/calls.ts";
import type { Flows } from "../../values/flows.ts";
import { INDIRECT, type Source } from "../../values/spread.ts";
import { type Code, plainSourceOf, type Value } from "../../values/value.ts";
import type { Ancestry, BySide, Side } from "../ancestry.ts";
import type { ChangedFile } from "../comparison.ts";
import type { Numbering } from "./numbering.ts";
import { ChangedCode } from "./sides.ts";

/** A value, in one of the ways in which its routine runs. */
interface Numbered {
  readonly value: Value;
  readonly numbering: Numbering;
  readonly number: number;
}

/** A call is compared with at most this many of those that the base made of the same function. */
const MAX_CANDIDATES = 16;
/** Into the callee, out through its variable, and only by being left out. */
const LOST_CALL_DISTANCE = 2 + INDIRECT;

export function changedValues(files: readonly ChangedFile[], flows: BySide<Flows>, ancestry: Ancestry): Source[] {
  return new Differences(files, flows, ancestry).sources();
}

class Differences {
  readonly #flows: BySide<Flows>;
  readonly #ancestry: Ancestry;
  readonly #files: readonly ChangedFile[];
  readonly #code: ChangedCode;
  readonly #values: BySide<ReadonlyMap<Value["kind"], readonly Numbered[]>>;
  readonly #numbers: BySide<ReadonlySet<number>>;
  readonly #causes = new Map<Numbering, ReadonlyMap<Value, Place>>();

  constructor(files: readonly ChangedFile[], flows: BySide<Flows>, ancestry: Ancestry) {
    [this.#files, this.#flows, this.#ancestry] = [files, flows, ancestry];
    this.#code = new ChangedCode(files, flows, ancestry);
    const [base, head] = [this.#code.all.base.flatMap(numbered), this.#code.all.head.flatMap(numbered)];
    this.#values = { base: groupBy(base, ({ value }) => value.kind), head: groupBy(head, ({ value }) => value.kind) };
    this.#numbers = {
      base: new Set(base.map(({ number }) => number)),
      head: new Set(head.map(({ number }) => number)),
    };
  }

  sources(): Source[] {
    const roots = this.#code.all.head.filter(({ entry }) => !entry);
    return [
      ...this.#reads(),
      ...roots.flatMap((numbering) => [...this.#defaults(numbering), ...this.#exits(numbering)]),
      ...this.#arguments(),
      ...this.#stores(),
      ...this.#lostCalls(),
    ];
  }

  /** An untouched line reads a variable that now holds something else. */
  #reads(): Source[] {
    const keyOf = (path: string, line: number, { name }: Value): string => `${line} ${name} ${path}`;
    const reads = (side: Side): Numbered[] => [
      ...this.#of(side, "read"),
      ...this.#of(side, "load").filter(({ value }) => value.node.via === "name"),
    ];
    const before = groupBy(reads("base"), ({ value }) => keyOf(value.code.file.path, value.startLine, value));
    const formerPaths = new Map(this.#files.map(({ base, head }) => [head?.path, base?.path]));
    return reads("head").flatMap((now): Source | never[] => {
      const { value } = now;
      const { path } = value.code.file;
      const diff = this.#ancestry.fileOf("head", path)?.diff;
      if (!diff || diff.isChanged(value.startLine)) return [];
      const then = before.get(keyOf(formerPaths.get(path) ?? "", diff.across(value.startLine), value));
      const anchor =
        then?.[0] &&
        !then.some(({ number }) => number === now.number) &&
        (this.#causeOf("head", now) ?? this.#causeOf("base", then[0]));
      return anchor ? { value, anchor } : [];
    });
  }

  #defaults({ code }: Numbering): Source[] {
    const { numberings } = this.#code;
    const numberOf = (side: Side, { from: [fallback] }: Value) =>
      fallback && numberings[side].of(fallback.code).of(fallback);
    return code.parameters.flatMap(({ value }): Source | never[] => {
      const line = this.#code.touchedLineOf("head", value);
      const former = this.#code.formerOf(code)?.parameters.find(({ name }) => name === this.#code.formerNameOf(value));
      const isChanged =
        line !== undefined &&
        former?.value.from[0] &&
        value.from[0] &&
        numberOf("base", former.value) !== numberOf("head", value);
      return isChanged ? { value, anchor: { path: code.file.path, line } } : [];
    });
  }

  /** A function gives what it did not give, or no longer tests what it tested before giving it. */
  #exits(numbering: Numbering): Source[] {
    const former = this.#code.formerOf(numbering.code);
    if (!former || former.line === 0) return [];
    const before = this.#code.numberings.base.whole(former);
    const positionOf = ({ code, name }: Value): number => code.parameters.findIndex((each) => each.name === name);
    const exitsOf = ({ code }: Numbering) =>
      groupBy(
        code.values.filter(({ kind, from }) => /^(?:result|emit|raise)$/.test(kind) && isSure(from[0])),
        (exit) => (exit.kind === "emit" ? positionOf(exit) : exit.kind),
      );
    const then = exitsOf(before);
    return [...exitsOf(numbering)].flatMap(([key, exits]) => {
      const [now, old] = [
        exits.map((value) => withNumber(numbering, value)),
        (then.get(key) ?? []).map((value) => withNumber(before, value)),
      ];
      const fresh = this.#withNewValues(now, old);
      if (fresh.length > 0) return fresh;
      return this.#withLostTests(now, old).map((source): Source => ({ ...source, hasLostTest: true }));
    });
  }

  /** A call passes what no call of that function, among the changed ones, passed at the base. */
  #arguments(): Source[] {
    const touched = (side: Side): Numbered[] =>
      this.#of(side, "call").filter(
        ({ value, numbering }) => !numbering.inlined.has(value) && this.#code.touchedLineOf(side, value) !== undefined,
      );
    const before = lazy(() => groupBy(touched("base"), ({ value }) => value.name));
    const passed = new Map<Numbered, ReadonlyMap<string, number>>();
    const { calls, files, admits } = this.#flows.head;
    return touched("head").flatMap((now) => {
      const { value: call } = now;
      if (this.#numbers.base.has(now.number)) return [];
      const anchor = { path: call.code.file.path, line: this.#code.touchedLineOf("head", call) as number };
      const distance = ({ value }: Numbered): number =>
        value.code === this.#code.formerOf(call.code)
          ? Math.abs(value.startLine - call.startLine)
          : Number.MAX_SAFE_INTEGER;
      const candidates = (before().get(this.#ancestry.formerName(call.name)) ?? [])
        .slice(0, 64 * MAX_CANDIDATES)
        .sort((a, b) => distance(a) - distance(b))
        .slice(0, MAX_CANDIDATES);
      const isOld = ({ callee }: Crossing): boolean =>
        admits(callee.path) && this.#ancestry.formerOf(callee) !== undefined;
      const crossings = call.from.length > 0 ? calls.passingsFrom(call).filter(isOld) : [];
      return crossings.flatMap((crossing) => {
        const given = this.#passedBy("head", now, crossing);
        const differences = candidates.map((then) => {
          const old = remembered(passed, then, () =>
            this.#passedBy("base", then, this.#flows.base.calls.crossingsFrom(then.value)[0]),
          );
          return new Set([...given.keys(), ...old.keys()].filter((name) => given.get(name) !== old.get(name)));
        });
        const [altered = given] = differences.sort((a, b) => a.size - b.size);
        const pairs = calls.pairsOf(crossing);
        return ((pairs && files.codeOf(crossing.callee)?.parameters) || []).flatMap(({ value }): Source | never[] => {
          const argument = call.from[pairs?.find(([parameter]) => parameter === value)?.[1] ?? -1];
          return altered.has(this.#code.formerNameOf(value))
            ? { value, anchor, passed: { edges: crossing.edges, argument }, isNew: this.#isNewTo(now, candidates) }
            : [];
        });
      });
    });
  }

  #passedBy(side: Side, { value: call, numbering }: Numbered, crossing: Crossing | undefined): Map<string, number> {
    const passed = new Map<string, number[]>();
    for (const [parameter, at] of (crossing && this.#flows[side].calls.pairsOf(crossing)) ?? [])
      append(
        passed,
        side === "head" ? this.#code.formerNameOf(parameter) : parameter.name,
        numbering.of(call.from[at] as Value),
      );
    return new Map([...passed].map(([name, numbers]) => [name, this.#code.numbers.of("arguments", numbers)]));
  }

  /** A field or a global gets a new value, gets one under fewer tests, or no longer gets one. */
  #stores(): Source[] {
    const byName = (side: Side) =>
      groupBy(
        this.#of(side, "store").filter(({ value }) => isSure(value.from[0])),
        ({ value }) => this.#code.numberings[side].terms.sharedName(value),
      );
    const [before, after] = [byName("base"), byName("head")];
    const isNewConstant = (store: Numbered): boolean =>
      this.#code.numberings.head.terms.constantNamed(store.value.name) === store.value;
    const changed = [...after].flatMap(([name, now]) => {
      const then = before.get(name) ?? [];
      const fresh = this.#withNewValues(
        now.filter((store) => !isNewConstant(store)),
        then,
      );
      return fresh.length > 0 || then.length === 0 ? fresh : this.#withLostTests(now, then);
    });
    return [
      ...changed,
      ...[...before].flatMap(([name, then]) => (after.has(name) ? [] : this.#lostStore(then[0] as Numbered))),
    ];
  }

  #lostStore({ value }: Numbered): Source[] {
    const anchor = value.code.line > 0 || value.node.via === "receiver" ? this.#placeOf("base", value) : undefined;
    return anchor ? this.#loadsServedBy(value).map((load) => ({ value: load, anchor })) : [];
  }

  /** A function that lives on calls another one less often, so what that one stores may be missing: `init()`. */
  #lostCalls(): Source[] {
    const { terms } = this.#code.numberings.head;
    const { files, transfers } = this.#flows.base;
    const made = groupBy(this.#of("head", "call"), ({ value }) => terms.sharedName(value));
    const survivors = new Set(this.#code.all.head.map(({ code }) => this.#code.formerOf(code)));
    return [...groupBy(this.#of("base", "call"), ({ value }) => value.name)].flatMap(([name, then]) => {
      const isLost = ({ value, number, numbering }: Numbered): boolean =>
        survivors.has(numbering.root.code) && !this.#numbers.head.has(number) && !!this.#placeOf("base", value);
      const lost = then.length > (made.get(name)?.length ?? 0) ? then.find(isLost)?.value : undefined;
      const anchor = lost && this.#placeOf("base", lost);
      if (!anchor) return [];
      const callees = transfers.crossingsOf(lost).filter(({ callee, edges }) => {
        return edges[0]?.kind === "call" && !this.#ancestry.isGone(callee);
      });
      const stores = callees
        .flatMap(({ callee }) => files.codeOf(callee)?.values ?? [])
        .filter(({ kind, from, node }) => kind === "store" && isSure(from[0]) && node.via !== "local");
      const loads = uniqueBy(stores, (store) => store.name).flatMap((store) => this.#loadsServedBy(store));
      return loads.map((value) => ({ value, anchor, distance: LOST_CALL_DISTANCE }));
    });
  }

  /** At head. They are found at the base, where the store still is. */
  #loadsServedBy(store: Value): Value[] {
    return this.#flows.base.variables.find("load", store).values.flatMap(({ code, name, startLine }) => {
      const changed = this.#ancestry.fileOf("base", code.file.path);
      const place = changed
        ? !changed.diff.isChanged(startLine) && this.#atHead(code, startLine)
        : { path: code.file.path, line: startLine };
      const same = place
        ? this.#flows.head.files
            .at(place.path)
            .accesses("load", name)
            .filter((load) => load.startLine === place.line)
        : [];
      return same;
    });
  }

  #withNewValues(now: readonly Numbered[], then: readonly Numbered[]): Source[] {
    const { numbers } = this.#code;
    const old = new Set(then.flatMap(({ number }) => numbers.alternativesIn(number)));
    return now.flatMap((each): Source | never[] => {
      const isNew = numbers.alternativesIn(each.number).some((number) => !old.has(number));
      const anchor =
        isNew && (this.#causeOf("head", each) ?? this.#placeOf("head", each.value) ?? this.#firstCause(then));
      return anchor ? { value: each.value, anchor, isNew: this.#isNewTo(each, then) } : [];
    });
  }

  /** Whether the function that it is a part of had none of these at the base. */
  #isNewTo({ numbering }: Numbered, then: readonly Numbered[]): boolean {
    const former = this.#code.formerOf(numbering.root.code);
    return !then.some((each) => each.numbering.root.code === former);
  }

  #withLostTests(now: readonly Numbered[], then: readonly Numbered[]): Source[] {
    const testsOf = (all: readonly Numbered[]): number[] =>
      [...groupBy(all, ({ numbering }) => numbering)].flatMap(([numbering, own]) => [
        ...numbering.testsBefore(own.map(({ value }) => value)),
        ...own.flatMap(({ value }) => this.#gatesOf(numbering, value)),
      ]);
    const kept = new Set([...testsOf(now), ...this.#helperTests()]);
    const lost = new Set(testsOf(then).filter((test) => !kept.has(test)));
    const tested = then.flatMap(({ numbering }) => (lost.size > 0 ? numbering : []));
    const [cause] = [...new Set(tested)].flatMap((numbering) =>
      numbered(numbering).filter(
        ({ value, number }) =>
          value.kind === "condition" && this.#code.numbers.testsIn(number).some((test) => lost.has(test)),
      ),
    );
    const anchor = cause && (this.#causeOf("base", cause) ?? this.#placeOf("base", cause.value));
    return anchor ? now.map(({ value }) => ({ value, anchor, distance: value.kind === "store" ? INDIRECT : 0 })) : [];
  }

  /** What chooses among the alternatives of a value. */
  #gatesOf(numbering: Numbering, { from: [value] }: Value): number[] {
    const merge = value && plainSourceOf(value);
    return merge?.kind === "merge"
      ? merge.inputs.slice(merge.from.length).flatMap((gate) => this.#code.numbers.testsIn(numbering.of(gate)))
      : [];
  }

  /** A test that moved into a helper is not lost. */
  readonly #helperTests = lazy(() =>
    this.#of("head", "condition").flatMap(({ numbering, number }) =>
      numbering.entry ? this.#code.numbers.testsIn(number) : [],
    ),
  );

  #firstCause(all: readonly Numbered[]): Place | undefined {
    return all.flatMap((each) => this.#causeOf("base", each) ?? [])[0];
  }

  /** The first changed line behind a value that computes something which the other side does not. */
  #causeOf(side: Side, { value, numbering }: Numbered): Place | undefined {
    const causes = remembered(this.#causes, numbering, () => {
      const other = this.#numbers[side === "head" ? "base" : "head"];
      const causes = new Map<Value, Place>();
      // Such a read is a source itself. The search knows better than numbers do what follows from it.
      const isUntouchedRead = (each: Value): boolean =>
        each.kind === "read" && this.#code.touchedLineOf(side, each) === undefined;
      const explain = (each: Value): void => {
        const isOwn = each.kind === "assign" || each.node.isSure || !other.has(numbering.of(each));
        const inputs = each.kind === "output" && !each.node.isSure ? each.from.slice(1) : each.inputs;
        const inherited =
          isOwn || each.kind === "read" || each.kind === "merge"
            ? inputs.flatMap((input) => (isUntouchedRead(input) ? [] : (causes.get(input) ?? [])))
            : [];
        const cause =
          causes.get(each) ?? (isOwn && each.kind !== "merge" ? this.#placeOf(side, each) : undefined) ?? inherited[0];
        if (cause) causes.set(each, cause);
      };
      // Twice, for the heads of loops.
      for (const each of [...numbering.code.values, ...numbering.code.values]) explain(each);
      return causes;
    });
    return causes.get(value) ?? (numbering.entry && this.#placeOf(side, numbering.entry.call));
  }

  /** The place at head of a value on a changed line. */
  #placeOf(side: Side, value: Value): Place | undefined {
    const line = this.#code.touchedLineOf(side, value);
    if (line === undefined) return undefined;
    return side === "head" ? { path: value.code.file.path, line } : this.#atHead(value.code, line);
  }

  #atHead({ file: { path } }: Code, line: number): Place | undefined {
    const { base, head } = this.#files.find((file) => file.base?.path === path) ?? {};
    return base && head && { path: head.path, line: base.diff.across(line) };
  }

  #of(side: Side, kind: Value["kind"]): readonly Numbered[] {
    return this.#values[side].get(kind) ?? [];
  }
}

function numbered(numbering: Numbering): Numbered[] {
  return numbering.code.values.map((value) => withNumber(numbering, value));
}

function withNumber(numbering: Numbering, value: Value): Numbered {
  return { value, numbering, number: numbering.of(value) };
}

/** False for an argument that its call only might write. */
function isSure(value: Value | undefined): boolean {
  return value?.kind !== "output" || value.node.isSure === true;
}
