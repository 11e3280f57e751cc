// Writes to a part of a container, `items[i] = x`. In a flow graph they give all of `items` a new value.
import { Operator } from "../languages/flow/nodes.ts";
import { conventionsOf } from "../languages/registry.ts";
import { isAddress } from "./assertions.ts";
import { partsOf, plainSourceOf, type Value } from "./value.ts";

/** Whether it is what a container holds after a part of it was written. */
export function isPartial(value: Value | undefined): boolean {
  return value?.kind === "output" || isWrite(value);
}

/** For the `items` or the `items[i]` of `items[i] = x`, that write. */
export function writeInto(container: Value): Value | undefined {
  let part = container;
  while (part.users[0]?.from[0] === part && part.users[0].kind === "operation" && !isWrite(part)) part = part.users[0];
  return part !== container && isWrite(part) ? part : undefined;
}

/** Whether it is the `i` of `items[i] = x`. It decides where the value goes, not what it is. */
export function isIndexIn(user: Value, value: Value): boolean {
  if (user.kind !== "operation" || value === user.from[0]) return false;
  return isWrite(user) ? value !== user.from.at(-1) : writeInto(user) !== undefined;
}

/** What a variable was given as a whole, before any parts of it were written. */
export function containerOf(variable: Value): Value {
  let whole = plainSourceOf(variable);
  while (isWrite(whole)) {
    while (whole.kind === "operation" && whole.from[0]) whole = whole.from[0];
    whole = plainSourceOf(whole);
  }
  return whole;
}

/** Whether a store stands for `items[i] = x` or `*items = x`, and not for `*(int *) &flag = x`. */
export function isWriteThrough({ from: [value] }: Value): boolean {
  const [part] = isWrite(value) ? (value as Value).from : [];
  return part?.kind === "operation" && !partsOf([part]).some(isAddress);
}

/** Whether a pointer is only asked if it is null, which no write through it changes. A list, unlike it, is false if empty. */
export function isNullTested({ code, users }: Value): boolean {
  const { zeros } = conventionsOf(code.file.path).lexicon;
  // A `std::bitset` compares with 0 by its elements.
  const isNull = ({ name }: Value): boolean => name !== "0" && zeros.includes(name);
  const tests = ({ kind, name, from }: Value): boolean =>
    kind === "condition" || (kind === "operation" && (name === "not" || (/^[=!]=$/.test(name) && from.some(isNull))));
  return zeros.length > 0 && users.length > 0 && users.every(tests);
}

export function isWrite(value: Value | undefined): boolean {
  return value?.kind === "operation" && value.name === Operator.write;
}
