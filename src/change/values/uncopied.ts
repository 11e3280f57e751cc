// The objects to which code now writes, where it wrote to a copy of them.
//
//   -   values = list(values)
//       values.sort()               # the caller's list is now sorted too
import { INDIRECT, type Source } from "../../values/arrival.ts";
import { containerOf, isWrite, writeInto } from "../../values/containers.ts";
import { type Code, holdersOf, isVariable, partsOf, plainSourceOf, runsAfter, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

export function uncopiedObjects(differences: Differences, { code }: Numbering): Source[] {
  const former = code.line > 0 ? differences.code.formerOf(code) : undefined;
  if (!former) return [];
  const keyOf = (side: Side, value: Value): string =>
    `${value.kind} ${differences.code.numberings[side].terms.sharedName(value)}`;
  const before = objectsBehind([...former.values.filter(isWrittenTo), ...returnedBy(former)]);
  const copies = new Map(
    before
      .filter((object) => !isShared(object))
      .flatMap((copy) => {
        const anchor = differences.placeOf("base", copy);
        return anchor ? originalsOf(copy).map((original) => [keyOf("base", original), anchor] as const) : [];
      }),
  );
  for (const object of before.filter(isShared)) copies.delete(keyOf("base", object));
  if (copies.size === 0) return [];

  const wasCopied = (object: Value): boolean => isShared(object) && copies.has(keyOf("head", object));
  const written = objectsBehind(code.values.filter(isWrittenTo)).filter(wasCopied);
  const returned = objectsBehind(returnedBy(code)).filter(wasCopied);
  const isWrittenByCaller =
    returned.length > 0 && differences.crossingsInto(code).some(({ call }) => holdersOf(call).some(isWrittenTo));
  return [...written, ...(isWrittenByCaller ? returned : [])].flatMap((object) => {
    const anchor = copies.get(keyOf("head", object)) as Source["anchor"];
    return otherUsesOf(differences, object).map((value) => ({ value, anchor, distance: 1 + INDIRECT }));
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
