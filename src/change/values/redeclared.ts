// The values that a change alters by how it declares their variables, and not by how it computes them.
import type { Capacity } from "../../languages/flow/nodes.ts";
import { groupBy } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { constantOf } from "../../values/constants.ts";
import { type Code, headOf, holdersOf, type Value } from "../../values/value.ts";
import { usesOf } from "../named-uses.ts";
import type { Usage } from "../usage.ts";
import type { Differences, Numbered } from "./differences.ts";

/** Arithmetic is done in at least so many bits. */
const INT_BITS = 31;

export function redeclaredValues(differences: Differences, usage: Usage): Source[] {
  const { code } = differences;
  const keyOf = (routine: Code | undefined, { value, number }: Numbered): string =>
    `${routine?.line} ${routine?.file.path} ${value.kind} ${value.name} ${number}`;
  const isDeclared = ({ value: { node } }: Numbered): boolean => !!(node.capacity || node.holds);
  const before = groupBy(differences.all("base").filter(isDeclared), (then) => keyOf(then.value.code, then));
  return differences
    .all("head")
    .filter(isDeclared)
    .flatMap((now): Source[] => {
      const { value } = now;
      const { capacity, holds, isAlias } = value.node;
      const formers = before.get(keyOf(code.formerOf(value.code), now))?.map((then) => then.value);
      const anchor = formers && differences.placeOf("head", value.kind === "result" ? headOf(value.code) : value);
      if (!anchor) return [];
      const holdsOther = (declared: Value): boolean =>
        formers.every(({ node }) => holdsOtherValues(node.capacity, capacity, declared));
      const isRetyped = formers.every(
        ({ node }) => node.capacity?.size !== capacity?.size || node.capacity?.isSigned !== capacity?.isSigned,
      );
      const retyped =
        !isRetyped || code.numbers.isTruthValue(now.number)
          ? []
          : isAlias
            ? declaredBy(differences, usage, value)
            : [value];
      const isCopied = holds === "copy" && formers.every(({ node }) => node.holds === "reference");
      return [
        ...retyped.filter(holdsOther).flatMap((declared) => contentsOf(differences, declared)),
        ...(isCopied ? differences.loadsServedBy(formers.flatMap(storesThrough)) : []),
      ].map((each) => ({ value: each, anchor }));
    });
}

/** The variables and results whose type is an alias, or an alias of that. One in wide use says little of any. */
function declaredBy(
  {
    comparison,
    flows: {
      head: { files },
    },
  }: Differences,
  usage: Usage,
  alias: Value,
): Value[] {
  const all = new Set([alias]);
  for (const value of all) {
    const symbol = value.node.isAlias && files.ownerOf(value);
    if (!symbol || symbol.name !== value.name || usage.isWidelyNamed(symbol)) continue;
    const codes = usesOf(comparison, symbol).flatMap(({ user, line }) => files.at(user.path).codesAt(line));
    for (const { values } of new Set(codes))
      for (const each of values) if (each.node.type === value.name) all.add(each);
  }
  return [...all].filter(({ node }) => !node.isAlias);
}

/** That of a field or a global stands for its loads. */
function contentsOf({ flows }: Differences, declared: Value): readonly Value[] {
  return declared.kind === "opaque" && declared.node.via
    ? flows.head.variables.find("load", declared).values
    : [declared];
}

/**
 * It holds fewer bits or elements, or no longer the negative numbers that it is tested for.
 * Or it no longer cuts its value short: `auto sum = a + b`, for `uint8_t sum = a + b`.
 */
function holdsOtherValues(then: Capacity | undefined, now: Capacity | undefined, value: Value): boolean {
  if (!then || !now) return then?.of === "bits" && then.size < INT_BITS && value.from[0]?.kind === "operation";
  const hasLostSign = then.isSigned === true && !now.isSigned && holdersOf(value).some(isTestedForSign);
  return now.of === then.of && (now.size < then.size || hasLostSign);
}

function isTestedForSign(holder: Value): boolean {
  return holder.users.some(
    ({ kind, name, from: [left, right] }) =>
      kind === "operation" && /^(?:<=?|>=)$/.test(name) && left === holder && !!right && constantOf(right) === "0",
  );
}

/** The stores on the lines that name a variable: `entry.used = true`. */
function storesThrough({ code, name }: Value): Value[] {
  const lines = new Set(code.values.flatMap((it) => (it.kind === "read" && it.name === name ? it.startLine : [])));
  return code.values.filter(
    ({ kind, node, startLine }) => kind === "store" && node.via === "object" && lines.has(startLine),
  );
}
