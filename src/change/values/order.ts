// The values that a change alters by moving a line past another.
//
// After `use(); init();` takes the place of `init(); use();`, what `use` loads is no longer what `init` stores.
import type { Place } from "../../graph/steps.ts";
import { countWhile, groupBy, remembered } from "../../support/collections.ts";
import { INDIRECT, type Source } from "../../values/arrival.ts";
import type { Flows } from "../../values/flows.ts";
import { isSurelyWritten, isVariable, runsAfter, type Value } from "../../values/value.ts";
import { type Differences, numbered } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

/** The fields and globals that a value touches, itself or in the functions that it calls. */
interface Touches {
  readonly stores: ReadonlySet<string>;
  readonly loads: readonly Omit<Source, "anchor">[];
}

export function reorderedLoads(differences: Differences, routine: Numbering): Source[] {
  const known = new Map<Value, Touches>();
  const touchesOf = (value: Value): Touches => remembered(known, value, () => touchedBy(differences.flows.head, value));
  const loadsOf = (reader: Value, writer: Value) =>
    touchesOf(reader).loads.filter(({ value }) => touchesOf(writer).stores.has(value.name));
  return movesIn(differences, routine).flatMap(({ moved, passed, anchor }) =>
    passed.flatMap((other) => {
      const loads = [...loadsOf(moved, other), ...loadsOf(other, moved)];
      const areInSequence = loads.length > 0 && (runsAfter(moved, other) || runsAfter(other, moved));
      return areInSequence ? loads.map((source) => ({ ...source, anchor })) : [];
    }),
  );
}

/** Each value that one line lost and another gained, with the untouched ones between the two. */
function movesIn(differences: Differences, routine: Numbering): { moved: Value; passed: Value[]; anchor: Place }[] {
  const former = differences.code.formerOf(routine.code);
  const diff = former && former.line > 0 && differences.ancestry.fileOf("base", former.file.path)?.diff;
  if (!diff || differences.ancestry.fileOf("head", routine.code.file.path) === undefined) return [];
  const changedIn = (side: "base" | "head", numbering: Numbering) => {
    const values = numbering.code.values.filter((value) => isAccess(value) && differences.placeOf(side, value));
    return groupBy(numbered(numbering, values), ({ value, number }) => `${value.kind} ${value.name} ${number}`);
  };
  const deleted = changedIn("base", differences.code.numberings.base.whole(former));
  const untouched = routine.code.values
    .filter((value) => isAccess(value) && !differences.placeOf("head", value))
    .sort((a, b) => a.startLine - b.startLine);
  const countBefore = (line: number): number => countWhile(untouched, ({ startLine }) => startLine < line);

  return [...changedIn("head", routine)].flatMap(([key, [now, ...others]]) => {
    const [then, ...more] = deleted.get(key) ?? [];
    const anchor = now && differences.placeOf("head", now.value);
    if (!then || !anchor || others.length + more.length > 0) return [];
    const [from, to] = [diff.across(then.value.startLine), now.value.startLine].map(countBefore).sort((a, b) => a - b);
    return { moved: now.value, passed: untouched.slice(from, to), anchor };
  });
}

function touchedBy(flows: Flows, value: Value): Touches {
  const crossings = value.kind === "call" ? flows.transfers.crossingsOf(value) : [];
  const all = [
    { value },
    ...crossings.flatMap((crossing) =>
      flows
        .valuesIn([crossing])
        .map((inner) => ({ value: inner, entered: crossing.edges.at(-1), distance: 1 + INDIRECT })),
    ),
  ].filter((each) => isAccess(each.value) && each.value.node.via !== "local");
  return {
    stores: new Set(all.flatMap((each) => (each.value.kind === "store" ? each.value.name : []))),
    loads: all.filter((each) => each.value.kind === "load"),
  };
}

function isAccess(value: Value): boolean {
  const { kind } = value;
  return kind === "call" || (kind === "store" ? isSurelyWritten(value) : kind === "load" && isVariable(value));
}
