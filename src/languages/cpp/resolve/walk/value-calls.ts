// Calls of a value: a pointer to a function, a lambda, or an object with an `operator()`.
import { type CppType, holdsFunctions, isObject, typeWith, UNKNOWN } from "../types/type.ts";
import { callThrough, placeOfSignature, store } from "./callbacks.ts";
import { invoke, passArguments } from "./construction.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";

export function callValue(frame: Frame, value: CppType, args: readonly CppType[], site: CodeSite): CppType {
  const { members, overloads } = frame.program;
  // An object is what it calls, unless it wraps another: `Delegate<void(int)>`.
  if (!isObject(value) || holdsFunctions(value)) callThrough(frame, value.origins, site);
  if (isObject(value)) {
    const matches = overloads.choose(members.named(value, "operator()"), { types: args, object: value });
    return invoke(frame, matches, "call", site, value);
  }
  if (value.kind !== "function") return UNKNOWN;
  const [result = UNKNOWN, ...parameters] = value.args;
  passArguments(frame, args, parameters, site);
  for (const [position, { origins }] of args.entries())
    if (parameters[position]?.kind === "function")
      store(frame, origins, [placeOfSignature(frame, parameters, position)]);
  return result.kind === "function"
    ? typeWith(result, { origins: [placeOfSignature(frame, parameters, "result")] })
    : result;
}
