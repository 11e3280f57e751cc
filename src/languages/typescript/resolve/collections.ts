// Which variables are collections that code fills with functions. Each has a hole, which stands for the collection and
// for all that is in it, at any depth:
//   this.listeners.get(event).add(listener);    // gives to the hole of `listeners`
//   for (const each of this.listeners.get(event)) each();
import { NOTHING, type TermId, UNKNOWN, type Variable } from "../detail.ts";
import type { Inference } from "./inference.ts";
import type { Unit } from "./unit.ts";
import { type AbstractValue, type Frame, isCallableType, type Values } from "./values.ts";

/** The class in the models that says what the methods of such a hole do. */
export const COLLECTION = "Collection";

/** Calls `found` if the variable is one: by its type, or because it starts empty and says nothing of its contents. */
export function whenCollection(inference: Inference, frame: Frame, variable: Variable, found: () => void): void {
  const { unit } = frame;
  const { role, type, values, holdsCode, isFilled } = variable;
  if (role === "alias" || role === "generic") return;
  const takesMore = isFilled || (role === "member" && holdsCode);
  const isOpen = (id: TermId): boolean => isEmpty(unit, id) || (!!takesMore && unit.term(id).kind === "array");
  if (type === undefined && values.some(isOpen)) found();
  for (const id of type === undefined ? values.filter((value) => namesTypes(unit, value)) : [type])
    callablesWithin(inference, inference.of(frame, id)).each(found);
}

export function isCollection(value: AbstractValue): boolean {
  return value.kind === "hole" && value.form === "collection";
}

/** Whether it is a hole, or a method of one, which says nothing of the object that a call is on. */
export function isOfHole(value: AbstractValue): boolean {
  return value.kind === "hole" || (value.kind === "library" && value.name.startsWith(`${COLLECTION}.`));
}

function callablesWithin(inference: Inference, types: Values): Values {
  return inference.derive(types, "callables within", (type, into) => {
    if (type.kind !== "library" || !type.held || isCallableType(type)) return;
    type.held.each((held) => isCallableType(held) && into.add(held));
    into.include(callablesWithin(inference, type.held));
  });
}

/** `[]`, `{}`, `new Map()` or `Object.create(null)`. */
function isEmpty(unit: Unit, id: TermId): boolean {
  const term = unit.term(id);
  if (term.kind === "union") return term.parts.some((part) => isEmpty(unit, part));
  if (term.kind === "array") return term.items.every((item) => item === UNKNOWN || item === NOTHING);
  if (term.kind === "shape") return term.members.length + term.bases.length === 0 && !term.label;
  if (term.kind !== "call" || term.typeArguments || term.arguments.some((each) => each !== NOTHING)) return false;
  return (term.isNew ? /^(?:Weak)?(?:Map|Set)$|^Array$/ : /^create$/).test(unit.nameOf(id));
}

/** `new Set<Listener>()` or `[] as Listener[]`. */
function namesTypes(unit: Unit, id: TermId): boolean {
  const term = unit.term(id);
  return term.kind === "cast" || (term.kind === "call" && term.typeArguments !== undefined);
}
