// Destruction and assignment, which for a class that does not define them pass on to its bases and fields.
import type { Confidence } from "../../../resolver.ts";
import type { Entity } from "../names/entity.ts";
import { type Destroyed, type ImplicitCalls, isDestroyed } from "../types/destructions.ts";
import { type CppType, isObject, typeWith } from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { callMethod, reach } from "./reach.ts";

export function destroy(frame: Frame, type: CppType, site: CodeSite, what: Destroyed = "object"): void {
  if (!frame.observer.edge || (what === "object" && !isDestroyed(type))) return;
  const [sure, ifLast] = frame.program.destructions.of(what, type);
  runAll(frame, sure, site);
  // Nothing shows whether a `shared_ptr` is the last, and most are not.
  runAll(frame, ifLast, site, "guess");
}

function runAll(frame: Frame, { calls, slots }: ImplicitCalls, site: CodeSite, confidence?: Confidence): void {
  for (const { functions, receiver } of calls) reach(frame, functions, "implicit", site, { receiver, confidence });
  for (const slot of slots) frame.observer.edge?.(slot, "implicit", confidence ?? "dispatch", site);
}

/** `a = b` where the compiler generates the operator. */
export function assignParts(frame: Frame, type: CppType, value: CppType, site: CodeSite): void {
  const { isConst, reference, isTemporary } = value;
  forEachPart(frame, type, "assign", (part) => {
    const source = typeWith(part, { isConst, reference, isTemporary });
    if (isObject(part) && !callMethod(frame, part, "operator=", site, [source])) assignParts(frame, part, value, site);
  });
}

/** Visits the bases and fields of a class, as a function that the compiler generates for `purpose` would. */
export function forEachPart(
  frame: Frame,
  type: CppType,
  purpose: string,
  visit: (part: CppType, field?: Entity) => void,
): void {
  if (!frame.observer.edge) return;
  frame.implicitCalls.follow(purpose, [type], () => {
    for (const { part, field } of frame.program.members.partsOf(type)) visit(part, field);
  });
}
