// The values that a change alters by editing, adding or deleting a call.

import { innermostSymbol } from "../../graph/enclosing.ts";
import { entryName, Passed } from "../../languages/flow/nodes.ts";
import { append, groupBy, lazy, remembered } from "../../support/collections.ts";
import { CLOSE, INDIRECT, type Source } from "../../values/arrival.ts";
import type { Crossing } from "../../values/calls.ts";
import { truthIf } from "../../values/constants.ts";
import type { Turn } from "../../values/flags.ts";
import type { Flows } from "../../values/flows.ts";
import { controlsOf, hasReceiver, isLastingStore, type Value } from "../../values/value.ts";
import type { Ancestry, Side } from "../ancestry.ts";
import type { Start } from "../starts/start.ts";
import type { Differences, Numbered } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

/** A call is compared with the nearest of those that the base made of the same function, out of so many. */
const MAX_CANDIDATES = 16;
const MAX_CONSIDERED = 1024;
/** Into the callee, out through its variable, and only by being left out. */
const LOST_CALL_DISTANCE = 2 + INDIRECT;
/** No parameter has this name. */
const RECEIVER = Passed.asReceiver;

/** A call passes what no call of that function, among the changed ones, passed at the base. */
export function changedArguments(differences: Differences): Source[] {
  const { flows, ancestry, code } = differences;
  const touched = (side: Side): Numbered[] =>
    differences
      .of(side, "call")
      .filter(({ value, numbering }) => !numbering.inlined.has(value) && differences.placeOf(side, value));
  const before = lazy(() => groupBy(touched("base"), ({ value }) => value.name));
  const passedBefore = new Map<Numbered, ReadonlyMap<string, number>>();
  const isOld = ({ callee }: Crossing): boolean => flows.head.admits(callee.path) && !!ancestry.formerOf(callee);

  const candidatesFor = (call: Value): Numbered[] => {
    const distanceTo = ({ value }: Numbered): number =>
      value.code === code.formerOf(call.code) ? Math.abs(value.startLine - call.startLine) : Number.MAX_SAFE_INTEGER;
    const all = before().get(ancestry.formerName(call.name))?.slice(0, MAX_CONSIDERED) ?? [];
    return all.sort((a, b) => distanceTo(a) - distanceTo(b)).slice(0, MAX_CANDIDATES);
  };

  const defaultOf = ({ callee }: Crossing, name: string): number | undefined => {
    const parameters = flows.head.files.codeOf(callee)?.parameters;
    const [value] = parameters?.find((parameter) => parameter.name === name)?.value.from ?? [];
    return value?.kind === "literal"
      ? code.numbers.noteConstant(code.numbers.literal(value.name, value), value)
      : undefined;
  };

  /** The parameters in which it differs from the call that is most like it, and how those turned that are flags. */
  const alteredBy = (
    now: Numbered,
    crossing: Crossing,
    candidates: readonly Numbered[],
  ): ReadonlyMap<string, Turn | undefined> => {
    const given = passedBy(differences, "head", now, crossing);
    const all = candidates.map((then) => {
      const old = remembered(passedBefore, then, () =>
        passedBy(differences, "base", then, flows.base.calls.crossingsFrom(then.value)[0]),
      );
      const altered = new Map<string, Turn | undefined>();
      for (const name of [...given.keys(), ...old.keys()]) {
        const [before, after] = [old, given].map((passed) => passed.get(name) ?? defaultOf(crossing, name));
        if (before !== after) altered.set(name, before && after ? code.numbers.turnOf(after, [before]) : undefined);
      }
      return altered;
    });
    return all.sort((a, b) => a.size - b.size)[0] ?? new Map([...given.keys()].map((name) => [name, undefined]));
  };

  return touched("head").flatMap((now) => {
    const { value: call } = now;
    const anchor = differences.placeOf("head", call);
    if (!anchor || call.from.length === 0 || differences.numbers.base.has(now.number)) return [];
    const candidates = candidatesFor(call);
    const isNew = differences.isNewTo(now, candidates);
    return flows.head.calls
      .passingsFrom(call)
      .filter(isOld)
      .flatMap((crossing): Source[] => {
        const altered = alteredBy(now, crossing, candidates);
        const pairs = flows.head.calls.pairsOf(crossing);
        const parameters = (pairs && flows.head.files.codeOf(crossing.callee)?.parameters) ?? [];
        const sourceAt = (value: Value, at = -1): Source => {
          return { value, anchor, isNew, passed: { edges: crossing.edges, argument: call.from[at] } };
        };
        // A new call says nothing of its object, which may be the one that all the others use.
        const loads = altered.has(RECEIVER) && !isNew ? flows.head.receiverLoadsOf(crossing) : [];
        return [
          ...parameters
            .filter(({ value }) => altered.has(code.formerNameOf(value)))
            .map(({ value }) => ({
              ...sourceAt(value, pairs?.find(([parameter]) => parameter === value)?.[1]),
              turn: isNew ? undefined : altered.get(code.formerNameOf(value)),
            })),
          ...loads.map((load) => ({ ...sourceAt(load, 0), distance: INDIRECT })),
        ];
      });
  });
}

/** A function that lives on calls another one less often, so what that one stores may be missing: `open()`. */
export function lostCalls(differences: Differences): Source[] {
  const { code, ancestry } = differences;
  const { base } = differences.flows;
  const made = groupBy(differences.of("head", "call"), ({ value }) => code.numberings.head.terms.sharedName(value));
  const survivors = new Map(code.all.head.map((numbering) => [code.formerOf(numbering.code), numbering.code]));
  const isLost = ({ value, number, numbering }: Numbered): boolean =>
    survivors.has(numbering.root.code) && !differences.numbers.head.has(number) && !!differences.placeOf("base", value);

  return [...groupBy(differences.of("base", "call"), ({ value }) => value.name)].flatMap(([name, then]) => {
    const call = then.length > (made.get(name)?.length ?? 0) ? then.find(isLost)?.value : undefined;
    const anchor = call && differences.placeOf("base", call);
    if (!anchor) return [];
    const crossings = base.transfers
      .crossingsOf(call)
      .filter(({ callee, edges }) => edges[0]?.kind === "call" && !ancestry.isGone(callee));
    return differences
      .withGettersAfter(anchor.line, survivors.get(call.code), differences.loadsServedBy(base.valuesIn(crossings)))
      .map((value) => ({ value, anchor, distance: LOST_CALL_DISTANCE }));
  });
}

/** The same call now stands in a loop, so its callee finds what it stored the round before: `assert(!ready); ready = 1;`. */
export function repeatedCalls(differences: Differences): Source[] {
  const { head } = differences.flows;
  const before = lazy(() => groupBy(differences.of("base", "call"), ({ number }) => number));
  return differences.of("head", "call").flatMap(({ value: call, number }) => {
    const { loops } = call.node;
    const former = loops && differences.code.formerOf(call.code);
    if (!loops || !former) return [];
    const twins = (before().get(number) ?? []).filter(({ value }) => value.code === former);
    if (twins.length === 0 || twins.some(({ value }) => (value.node.loops ?? 0) >= loops)) return [];
    const [anchor] = [call, ...controlsOf(call)].flatMap((each) => differences.placeOf("head", each) ?? []);
    // Each round makes another object.
    const values = head.valuesIn(head.transfers.crossingsOf(call).filter(({ edges }) => edges[0]?.kind === "call"));
    const stored = new Set(values.filter(isLastingStore).map(({ name }) => name));
    return values.flatMap((value) =>
      anchor && value.kind === "load" && stored.has(value.name) ? { value, anchor, distance: CLOSE } : [],
    );
  });
}

/** An untouched call gets its result from another function of the same name: an override or an import came or went. */
export function reboundResults(head: Flows, ancestry: Ancestry, rebound: readonly Start[]): Source[] {
  return rebound.flatMap(({ edge, anchor }) => {
    if (edge?.confidence !== "exact" || edge.kind !== "call" || !head.admits(edge.path)) return [];
    const { same, namesakes } = ancestry.formerCallsLike(edge);
    if (namesakes.length === 0 || same.length > 0) return [];
    return head.calls.crossingsBy([edge]).map(({ call }) => ({ value: call, anchor, distance: 1 + INDIRECT }));
  });
}

/** A new override gives one constant to the old calls of the method: `def allowed(self): return True`. */
export function overridingResults({ code, flows, ancestry }: Differences, { code: routine }: Numbering): Source[] {
  const [result, ...others] = routine.values.filter(({ kind }) => kind === "result");
  const turn =
    others.length === 0 && result?.from[0] && result.startLine <= result.endLine ? truthIf(result.from[0]) : undefined;
  const symbol =
    result && turn !== undefined && !code.formerOf(routine) ? flows.head.files.symbolOf(routine) : undefined;
  const owner =
    symbol && innermostSymbol(flows.head.graph.symbolsIn(symbol.path), symbol.line, ({ kind }) => kind === "class");
  if (!result || !symbol || !owner || !ancestry.formerOf(owner)) return [];
  return [{ value: result, anchor: { path: symbol.path, line: result.startLine }, turn }];
}

/** The number of what each parameter gets, by its name at the base. */
function passedBy(
  { flows, code }: Differences,
  side: Side,
  { value: call, numbering }: Numbered,
  crossing: Crossing | undefined,
): Map<string, number> {
  const passed = new Map<string, number[]>();
  const pass = (name: string, at: number): void => {
    const argument = call.from[at] as Value;
    const isProperty = argument.kind === "operation" && argument.name === entryName(name);
    // An object whose properties are passed one by one has nothing left.
    if (argument.kind === "operation" && argument.from.length === 0 && call.node.keys?.[at + 1]?.includes(".")) return;
    append(passed, name, numbering.of((isProperty && argument.from.at(-1)) || argument));
  };
  if (hasReceiver(call)) pass(RECEIVER, 0);
  for (const [parameter, at] of (crossing && flows[side].calls.pairsOf(crossing)) ?? [])
    pass(side === "head" ? code.formerNameOf(parameter) : parameter.name, at);
  return new Map(
    [...passed].map(([name, numbers]) => [
      name,
      numbers.length === 1 ? (numbers[0] as number) : code.numbers.of("arguments", numbers),
    ]),
  );
}
