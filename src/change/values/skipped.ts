// The stores that a function no longer makes on some way through it.
//
//     if (failed) {
//   -     m_open = false;     // `assert(!m_open)` elsewhere may now fail, though the other way out still resets it
//         return;
//     }
import { groupBy, uniqueBy } from "../../support/collections.ts";
import { CLOSE, type Source } from "../../values/arrival.ts";
import { controlsOf, isSurelyWritten, runsAfter, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

export function skippedStores(differences: Differences, now: Numbering): Source[] {
  const { code, ancestry, flows } = differences;
  const former = now.code.line > 0 ? code.formerOf(now.code) : undefined;
  const diff = former && ancestry.fileOf("base", former.file.path)?.diff;
  // What a new helper does is not told by the names of this function's calls.
  if (!former || !diff || now.inlined.size > 0) return [];
  const actsIn = (side: Side, values: readonly Value[]) =>
    groupBy(values.filter(isAct), (value) => `${value.kind} ${code.numberings[side].terms.sharedName(value)}`);
  const acts = actsIn("head", now.code.values);
  const exits = groupBy(now.code.values.filter(isExit), ({ startLine }) => startLine);

  return [...actsIn("base", former.values)].flatMap(([key, before]) => {
    const after = acts.get(key) ?? [];
    const edited = before.find((act) => differences.placeOf("base", act));
    // One that is gone altogether is a lost store, or a lost call.
    if (!edited || after.length === 0) return [];
    const isSkippedAt = (exit: Value): boolean => {
      const [twin] = diff.isChanged(exit.startLine) ? [] : (exits.get(diff.across(exit.startLine)) ?? []);
      return twin !== undefined && runsAfter(exit, edited) && !mayPrecede(after, twin);
    };
    const isSkipped =
      (isUnconditional(edited) && !mayPrecede(after)) ||
      (after.length < before.length && former.values.filter(isExit).some(isSkippedAt));
    const anchor = isSkipped && differences.placeOf("base", edited);
    if (!anchor) return [];
    const callees = edited.kind === "call" ? flows.base.transfers.crossingsOf(edited) : [];
    const stores = [edited, ...callees.flatMap(({ callee }) => flows.base.files.codeOf(callee)?.values ?? [])];
    const own = new Set(callees.map(({ callee }) => callee.name));
    return uniqueBy(stores.filter(isLasting), ({ name }) => name)
      .flatMap((store) => differences.loadsServedBy(store))
      .flatMap((value) => (own.has(value.code.name) ? [] : { value, anchor, distance: CLOSE }));
  });
}

/** Whether every run to an exit, or to the end, does one of these first. Several may be the arms of one choice. */
function mayPrecede(acts: readonly Value[], exit?: Value): boolean {
  const above = acts.filter(({ startLine }) => !exit || startLine <= exit.startLine);
  return above.length > 1 || above.some((act) => (exit ? !act.control || runsAfter(exit, act) : isUnconditional(act)));
}

function isUnconditional(act: Value): boolean {
  return [...controlsOf(act)].every(({ name }) => name === "exit" || name === "assertion");
}

function isAct(value: Value): boolean {
  return value.node.isStatement === true || isLasting(value);
}

function isLasting(value: Value): boolean {
  return value.kind === "store" && value.node.via !== "local" && isSurelyWritten(value);
}

function isExit({ kind, startLine, endLine }: Value): boolean {
  return kind === "result" && startLine <= endLine;
}
