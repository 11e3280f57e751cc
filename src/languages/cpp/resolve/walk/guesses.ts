// Calls that are known only by name and arity, because a type is not.

import { keys } from "../../keys.ts";
import { isFunction } from "../names/entity.ts";
import { namesakeSlots } from "../names/slots.ts";
import { acceptsCount } from "../types/overloads.ts";
import { type CppType, isUnknown, OPAQUE, UNKNOWN } from "../types/type.ts";
import { placeOfNamesakes, store } from "./callbacks.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";

/** A call on an object of unknown type may mean any method of that name and arity. */
export function guessMethod(
  frame: Frame,
  name: string,
  args: readonly CppType[],
  site: CodeSite,
  explicit?: readonly CppType[],
): CppType {
  if (explicit?.length) frame.observer.instantiation?.(name, explicit);
  for (const slot of namesakeSlots(name, args.length)) frame.observer.edge?.(slot, "call", "guess", site);
  for (const [position, { kind, origins }] of args.entries())
    if (kind === "function") store(frame, origins, [placeOfNamesakes(frame, name, position)]);
  return UNKNOWN;
}

/** In a template, an argument of unknown type may bring any function of that name that takes it as a class. */
export function guessHook({ program, observer }: Frame, name: string, args: readonly CppType[], site: CodeSite): void {
  for (const hook of observer.edge ? program.catalog.anywhere(keys.free(name)) : []) {
    if (!isFunction(hook) || hook.symbol.declarationOnly || !acceptsCount(hook, args.length)) continue;
    const takesClass = (parameter: CppType, index: number) =>
      parameter.kind === "class" && isUnknown(args[index] ?? OPAQUE);
    if (program.types.parametersOf(hook).some(takesClass)) observer.edge?.(hook, "call", "guess", site);
  }
}
