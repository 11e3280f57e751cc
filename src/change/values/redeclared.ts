// The values that a change alters by how it declares their variables, and not by how it computes them.
import { groupBy } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { constantOf } from "../../values/constants.ts";
import { type Code, headOf, holdersOf, type Value } from "../../values/value.ts";
import type { Differences, Numbered } from "./differences.ts";

/** Arithmetic is done in at least so many bits. */
const INT_BITS = 31;

export function redeclaredValues(differences: Differences): Source[] {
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
      const formers = before.get(keyOf(code.formerOf(value.code), now))?.map((then) => then.value);
      const anchor = formers && differences.placeOf("head", value.kind === "result" ? headOf(value.code) : value);
      if (!anchor) return [];
      const holdsOther =
        !code.numbers.isTruthValue(now.number) && formers.every((then) => holdsOtherValues(then, value));
      const isCopied = value.node.holds === "copy" && formers.every(({ node }) => node.holds === "reference");
      const holders = () =>
        value.kind === "opaque" && value.node.via
          ? differences.flows.head.variables.find("load", value).values
          : [value];
      return [
        ...(holdsOther ? holders() : []),
        ...(isCopied ? differences.loadsServedBy(formers.flatMap(storesThrough)) : []),
      ].map((each) => ({ value: each, anchor }));
    });
}

/**
 * It holds fewer bits or elements, or no longer the negative numbers that it is tested for.
 * Or it no longer cuts its value short: `auto sum = a + b`, for `uint8_t sum = a + b`.
 */
function holdsOtherValues({ node: { capacity: then } }: Value, value: Value): boolean {
  const now = value.node.capacity;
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
