// Calls of a value: a pointer to a function, a lambda, or an object with an `operator()`.
import { type CppType, isLambda, isObject, UNKNOWN } from "../types/type.ts";
import { invoke, passArguments } from "./construction.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";

export function callValue(frame: Frame, value: CppType, args: readonly CppType[], site: CodeSite): CppType {
  const { members, overloads } = frame.program;
  if (isObject(value)) {
    const matches = overloads.choose(members.named(value, "operator()"), { types: args, object: value });
    return invoke(frame, matches, "call", site, value);
  }
  // Naming a local lambda has given its edges already.
  const origins = value.origins.filter((origin) => !isLambda(origin) && !frame.isCovered(origin));
  if (origins.length > 0) frame.observer.indirectCall?.(origins, site);
  if (value.kind !== "function") return UNKNOWN;
  const [result = UNKNOWN, ...parameters] = value.args;
  passArguments(frame, args, parameters, site);
  return result;
}
