// The objects to which code now writes, where it wrote to a copy of them.
//
//   -   values = list(values)
//       values.sort()               # the caller's list is now sorted too
import { lazy } from "../../support/collections.ts";
import { INDIRECT, type Source } from "../../values/arrival.ts";
import { containerOf, isWrite, writeInto } from "../../values/containers.ts";
import { type Code, holdersOf, isVariable, partsOf, plainSourceOf, runsAfter, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

export function uncopiedObjects(differences: Differences, { code }: Numbering): Source[] {
  const former = differences.code.formerFunctionOf(code);
  if (!former) return [];
  const keyOf = (side: Side, value: Value): string =>
    `${value.kind} ${differences.code.numberings[side].terms.sharedName(value)}`;
  const newlyShared = (usesIn: (routine: Code) => readonly Value[]): Value[] => {
    const now = objectsBehind(usesIn(code)).filter(isShared);
    const then =
      now.length > 0
        ? objectsBehind(usesIn(former))
            .filter(isShared)
            .map((object) => keyOf("base", object))
        : [];
    return now.filter((object) => !then.includes(keyOf("head", object)));
  };
  const copies = lazy(() =>
    objectsBehind([...former.values.filter(({ kind }) => kind === "read"), ...returnedBy(former)]).filter(
      (object) => !isShared(object) && differences.placeOf("base", object),
    ),
  );
  const written = newlyShared(({ values }) => values.filter(isWrittenTo));
  const isWrittenByCaller = () => differences.crossingsInto(code).some(({ call }) => holdersOf(call).some(isWrittenTo));
  return [...written, ...newlyShared(returnedBy)].flatMap((object) => {
    const copy = copies().find((each) =>
      originalsOf(each).some((original) => keyOf("base", original) === keyOf("head", object)),
    );
    const anchor = copy && (written.includes(object) || isWrittenByCaller()) && differences.placeOf("base", copy);
    return anchor ? otherUsesOf(differences, object).map((value) => ({ value, anchor, distance: 1 + INDIRECT })) : [];
  });
}

/** The loads of a field or a global. For a parameter, those that its callers pass, and their locals after the call. */
function otherUsesOf(differences: Differences, object: Value): readonly Value[] {
  const { calls, variables } = differences.flows.head;
  if (object.kind === "load") return variables.find("load", object).values;
  return differences.crossingsInto(object.code).flatMap((crossing) => {
    const { call } = crossing;
    const [, at = -1] = calls.pairsOf(crossing)?.find(([parameter]) => parameter === object) ?? [];
    const { kind, name } = call.from[at] ?? {};
    if (kind === "load") return otherUsesOf(differences, call.from[at] as Value);
    return call.code.values.filter(
      (it) => kind === "read" && it.kind === "read" && it.name === name && runsAfter(it, call),
    );
  });
}

/** The `items` of `items.sort()`, `items[i] = x` or `items.size = n`. Nothing uses the read of the last. */
function isWrittenTo(read: Value): boolean {
  const [user] = read.users;
  if (read.kind !== "read") return false;
  if (!user) return read.code.values.some(({ kind, startLine }) => kind === "store" && startLine === read.startLine);
  return !!writeInto(read) || read.users.some(({ kind, node }) => kind === "output" && node.isSure);
}

function returnedBy({ values }: Code): Value[] {
  return values.flatMap(({ kind, from, node }) => (kind === "result" && !node.capacity ? from : []));
}

/** Back through all that gives the same object another name, or writes to it. */
function objectsBehind(values: readonly Value[]): Value[] {
  const all = new Set(values);
  const objects: Value[] = [];
  for (const value of all) {
    const { kind, from, node } = value;
    if (isWrite(value)) all.add(containerOf(value));
    else if (node.holds === "copy" || !/^(?:read|assign|merge|output)$/.test(kind)) objects.push(value);
    else for (const before of kind === "output" ? from.slice(1) : from) all.add(before);
  }
  return objects;
}

function isShared({ kind, node }: Value): boolean {
  return (kind === "parameter" || kind === "load") && node.holds !== "copy";
}

function originalsOf(copy: Value): Value[] {
  return partsOf([copy]).filter(isVariable).map(plainSourceOf);
}
