// The initializers that a change gives to locals which had none.
//
// Any run with `int size = 0;` was a possible run with `int size;`, so no line meets a value that it could not meet.
import { Opaque } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { groupBy } from "../../support/collections.ts";
import { constantOf } from "../../values/constants.ts";
import type { Code, Value } from "../../values/value.ts";

/** One that takes the place of an assignment is that assignment. */
export function newInitializersIn(
  code: Code,
  former: Code | undefined,
  isEdited: (value: Value) => boolean,
): Set<Value> {
  // Elsewhere a local without an initializer has a value of its own, such as `undefined`.
  if (!former || conventionsOf(code.file.path).lexicon.zeros.length === 0) return new Set();
  const [before, after, stillUnset] = [assignmentsIn(former), assignmentsIn(code), unsetLocalsOf(code)];
  return new Set(
    [...unsetLocalsOf(former)].flatMap(([name, uses]) => {
      const all = stillUnset.has(name) ? [] : (after.get(name) ?? []);
      const edited = all.filter((assignment) => isEdited(assignment) && isPlainConstant(assignment));
      const declarations = new Set(uses.map(({ from }) => from.find(isUnset)));
      const isAdded = all.length - edited.length === (before.get(name)?.length ?? 0);
      return isAdded && edited.length === declarations.size ? edited : [];
    }),
  );
}

/** Those that some path reads before it assigns them, each with its reads and merges. */
function unsetLocalsOf({ values }: Code): Map<string, Value[]> {
  return groupBy(
    values.filter(({ from }) => from.some(isUnset)),
    ({ name }) => name,
  );
}

function isUnset({ kind, name }: Value): boolean {
  return kind === "opaque" && name === Opaque.unset;
}

function assignmentsIn({ values }: Code): Map<string, Value[]> {
  return groupBy(
    values.filter(({ kind }) => kind === "assign"),
    ({ name }) => name,
  );
}

/** A `std::string` has a value without an initializer too. */
function isPlainConstant(value: Value): boolean {
  return /^[^"]+$/.test(constantOf(value) ?? "");
}
