// The initializers that a change gives to locals which had no value.
//
// Any run with `int size = 0;` was a possible run with `int size;`, so no line meets a value that it could not meet.
import { Opaque } from "../../languages/flow/nodes.ts";
import { groupBy } from "../../support/collections.ts";
import { constantOf } from "../../values/constants.ts";
import type { Flows } from "../../values/flows.ts";
import type { Code, Value } from "../../values/value.ts";

/** One that takes the place of an assignment is that assignment. */
export function newInitializersIn(flows: Flows, code: Code, former: Code | undefined): Set<Value> {
  if (!former) return new Set();
  const [before, after] = [assignmentsIn(former), assignmentsIn(code)];
  return new Set(
    [...unsetLocalsOf(former)].flatMap((name) => {
      const [then = [], now = []] = [before.get(name), after.get(name)];
      const initializers = now.filter(({ node }) => node.isInitializer);
      const isAdded = now.length - initializers.length === then.length;
      return isAdded ? initializers.filter((each) => constantOf(each) !== undefined && !isOfClass(flows, each)) : [];
    }),
  );
}

/** Those that some path reads before it assigns them. */
function unsetLocalsOf({ values }: Code): Set<string> {
  const isUnset = ({ kind, name }: Value): boolean => kind === "opaque" && name === Opaque.unset;
  return new Set(values.flatMap(({ name, from }) => (from.some(isUnset) ? name : [])));
}

function assignmentsIn({ values }: Code): Map<string, Value[]> {
  return groupBy(
    values.filter(({ kind }) => kind === "assign"),
    ({ name }) => name,
  );
}

/** Its constructor gave it a value. */
function isOfClass({ graph: { snapshot } }: Flows, { code, node: { type } }: Value): boolean {
  const language = snapshot.languageOf(code.file.path);
  return !!type && snapshot.symbolsNamed(language, type).some(({ kind }) => kind === "class");
}
