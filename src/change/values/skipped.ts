// The stores that a function no longer makes on some way through it.
//
//     if (failed) {
//   -     m_open = false;     // `assert(!m_open)` elsewhere may now fail, though the other way out still resets it
//         return;
//     }
import { groupBy, lazy } from "../../support/collections.ts";
import { CLOSE, type Source } from "../../values/arrival.ts";
import { controlsOf, hasReceiver, isLastingStore, partsOf, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

export function skippedStores(differences: Differences, now: Numbering): Source[] {
  const { code, flows } = differences;
  const former = code.formerFunctionOf(now.code);
  // What a new helper does is not told by the names of this function's calls.
  if (!former || now.inlined.size > 0) return [];
  const actsIn = (side: Side, values: readonly Value[]) =>
    groupBy(values.filter(isAct), (value) => `${value.kind} ${code.numberings[side].terms.sharedName(value)}`);
  const [then, acts] = [code.numberings.base.whole(former), actsIn("head", now.code.values)];
  // A new exit only narrows.
  const oldTests = lazy(() => then.testsBefore(former.values));
  const pathTo = now.pathsBy(
    (condition) =>
      condition.name !== "exit" || code.numbers.testsIn(now.of(condition)).every((test) => oldTests().has(test)),
  );

  const offSomePath = (before: readonly Value[], after: readonly Value[]) => {
    const edited = before.find((act) => differences.placeOf("base", act));
    // One that had a guard may get a stricter one.
    if (!edited || after.some(testsItself) || (after.length >= before.length && !isUnconditional(edited)))
      return undefined;
    // Where nothing takes its place, only one that does the same, or that overwrote it, makes up for it.
    const isDropped = after.length < before.length && !after.some((act) => differences.placeOf("head", act));
    const others = isDropped ? after.filter((act) => now.of(act) === then.of(edited)) : after;
    const paths = [...others.map(pathTo), ...(isDropped ? overwritersOf(edited, before).map(then.pathTo) : [])];
    const isAlwaysMade = code.numbers.implies(then.pathTo(edited), code.numbers.joined("or", paths));
    return (isAlwaysMade ?? !isDropped) ? undefined : { edited, anchor: differences.placeOf("base", edited) };
  };
  // A copy in a handler may make up for it.
  const outOfFinally = (before: readonly Value[], after: readonly Value[]) => {
    const edited = before.find(({ node }) => node.isFinal);
    if (!edited || after.length > before.length || after.some(({ node }) => node.isFinal)) return undefined;
    return {
      edited,
      anchor: differences.placeOf("base", edited) ?? differences.placeOf("base", { ...former, code: former }),
    };
  };

  return [...actsIn("base", former.values)].flatMap(([key, before]) => {
    const after = acts.get(key) ?? [];
    // One that is gone altogether is a lost store, or a lost call.
    const { edited, anchor } = (after.length > 0 && (outOfFinally(before, after) ?? offSomePath(before, after))) || {};
    if (!edited || !anchor) return [];
    const callees = edited.kind === "call" ? flows.base.transfers.crossingsOf(edited) : [];
    const own = new Set(callees.map(({ callee }) => callee.name));
    // What a library's method changes is its object: `self.lock.release()`.
    const objects = edited.node.isFinal && hasReceiver(edited) && callees.length === 0 ? edited.from.slice(0, 1) : [];
    const loads = differences
      .loadsOf([
        ...[edited, ...flows.base.valuesIn(callees)].filter(isLastingStore),
        ...objects.filter(({ kind }) => kind === "load"),
      ])
      .filter((load) => !own.has(load.code.name));
    return differences
      .withGettersAfter(anchor.line, now.code, loads)
      .map((value) => ({ value, anchor, distance: CLOSE }));
  });
}

/** The later stores before anything could read it. Two through pointers may be to two objects. */
function overwritersOf({ kind, name, node, code, endLine }: Value, stores: readonly Value[]): Value[] {
  if (kind !== "store" || node.via === "object") return [];
  const mayRead = (value: Value): boolean => value.kind === "call" || (value.kind === "load" && value.name === name);
  const end = code.values.find((value) => value.startLine > endLine && mayRead(value))?.startLine ?? Infinity;
  return stores.filter((store) => store.node.via === node.via && store.startLine > endLine && store.endLine < end);
}

/** `if (mode != wanted) mode = wanted;` leaves out only a store that would change nothing. */
function testsItself({ kind, name, control }: Value): boolean {
  return kind === "store" && partsOf(control?.from ?? []).some((part) => part.kind === "load" && part.name === name);
}

function isUnconditional(act: Value): boolean {
  return [...controlsOf(act)].every(({ name }) => name === "exit" || name === "assertion");
}

function isAct(value: Value): boolean {
  return value.node.isStatement === true || isLastingStore(value);
}
