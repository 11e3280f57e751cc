// Writes to a part of a container, `items[i] = x`. In a flow graph they give all of `items` a new value.
import { Operator } from "../languages/flow/nodes.ts";
import { plainSourceOf, type Value } from "./value.ts";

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

export function isWrite(value: Value | undefined): boolean {
  return value?.kind === "operation" && value.name === Operator.write;
}
