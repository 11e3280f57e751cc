// Destruction and assignment, which for a class that does not define them pass on to its bases and fields.
import type { Confidence } from "../../../resolver.ts";
import { type Entity, has } from "../names/entity.ts";
import { isLock, isOwningPointer, ownedBy } from "../types/library.ts";
import { classType, decayed, describeTypes, isObject, type Type, UNKNOWN } from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { Site } from "./observer.ts";
import { callMethod, reach } from "./reach.ts";

/** How deeply bases and fields are followed through functions that the compiler generates. */
const MAX_GENERATED_DEPTH = 12;

export function destroy(frame: Frame, type: Type, site: Site): void {
  if (!frame.observer.edge || type.reference || (type.pointers > 0 && !type.isArray)) return;
  if (type.kind === "library") {
    if (isLock(type)) for (const mutex of type.args) callMethod(frame, mutex, "unlock", site, []);
    destroyOwned(frame, type, site);
  } else if (type.kind === "class") destroyObject(frame, type, site);
}

/** The object may be of a derived class. */
export function destroyThroughPointer(frame: Frame, type: Type, site: Site): void {
  const { hierarchy, members } = frame.program;
  destroy(frame, { ...type, reference: "" }, site);
  if (!frame.observer.edge || !isObject(type)) return;
  const destructors = [type, ...hierarchy.ancestorsOf(type)].flatMap((each) => members.destructorsOf(each));
  if (!destructors.some((each) => has(each, "virtual"))) return;
  for (const derived of type.variants.flatMap((variant) => hierarchy.descendantsOf(variant))) {
    destroyObject(frame, classType([derived]), site, "dispatch");
  }
}

/** The contents of a library's container or smart pointer. */
export function destroyOwned(frame: Frame, owner: Type, site: Site): void {
  const isPointer = isOwningPointer(owner);
  if (isPointer && callMethod(frame, owner.args[1] ?? UNKNOWN, "operator()", site)) return;
  for (const owned of ownedBy(owner)) (isPointer ? destroyThroughPointer : destroy)(frame, owned, site);
}

export function destroyParts(frame: Frame, type: Type, site: Site): void {
  forEachPart(frame, type, "destroy", (part) => destroy(frame, part, site));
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
  for (const base of program.members.basesOf(type)) visit(base);
  for (const field of program.members.fieldsOf(type)) {
    const declared = program.types.declared(field);
    const part = declared.isArray ? { ...decayed(declared), pointers: 0 } : declared;
    if (field.entity.declaration.code || (part.pointers === 0 && !part.reference)) visit(part, field.entity);
  }
  if (--generated.depth === 0) generated.followed.clear();
}

function destroyObject(frame: Frame, type: Type, site: Site, confidence?: Confidence): void {
  const destructors = frame.program.members.destructorsOf(type);
  if (destructors.length > 0) reach(frame, destructors, "implicit", site, { confidence });
  else destroyParts(frame, type, site);
}
