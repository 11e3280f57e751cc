// Destruction and assignment, which for a class that does not define them pass on to its bases and fields.
import type { Entity } from "../names/entity.ts";
import { type Destroyed, isDestroyed, MAX_GENERATED_DEPTH } from "../types/destructions.ts";
import { describeTypes, isObject, type Type } from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { Site } from "./observer.ts";
import { callMethod, reach } from "./reach.ts";

export function destroy(frame: Frame, type: Type, site: Site, what: Destroyed = "object"): void {
  if (!frame.observer.edge || (what === "object" && !isDestroyed(type))) return;
  for (const call of frame.program.destructions.of(what, type)) reach(frame, call.functions, "implicit", site, call);
}

/** `a = b` where the compiler generates the operator. */
export function assignParts(frame: Frame, type: Type, value: Type, site: Site): void {
  const { isConst, reference, isTemporary } = value;
  forEachPart(frame, type, "assign", (part) => {
    const source = { ...part, isConst, reference, isTemporary };
    if (isObject(part) && !callMethod(frame, part, "operator=", site, [source])) assignParts(frame, part, value, site);
  });
}

/** Visits the bases and fields of a class, as a function that the compiler generates for `purpose` would. */
export function forEachPart(
  frame: Frame,
  type: Type,
  purpose: string,
  visit: (part: Type, field?: Entity) => void,
): void {
  const { generated, program } = frame;
  if (!frame.observer.edge || generated.depth >= MAX_GENERATED_DEPTH) return;
  const key = `${purpose} ${describeTypes([type])}`;
  if (generated.followed.has(key)) return;
  generated.followed.add(key);
  generated.depth++;
  for (const { part, field } of program.members.partsOf(type)) visit(part, field);
  if (--generated.depth === 0) generated.followed.clear();
}
