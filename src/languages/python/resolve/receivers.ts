// Keeps the class of a receiver along a path, so that an inherited method calls only the overrides of that class.
//
// `Members().show()` enters `Controller.show` in a context in which `self.who()` is not `Admins.who`.
// The context only removes edges, so the stored ones are narrowed, and nothing is resolved again.
import type { CodeSymbol, Edge, SlotEdge } from "../../resolver.ts";
import type { AttributeExpression, PythonSite } from "../detail.ts";
import { callAt } from "./calls.ts";
import type { Flow, Statics } from "./flow.ts";
import { receiverClassOf } from "./libraries/evident.ts";
import type { EdgeTarget } from "./targets.ts";
import { type Definition, definitionsIn, type Unit } from "./unit.ts";
import type { Value } from "./values.ts";

const RECEIVER = "receiver ";

/** Marks the calls of inherited methods on an object whose class is known. */
export function withReceiver(
  { program, hierarchy }: Flow,
  objects: readonly Value[],
  name: string,
  targets: EdgeTarget[],
): EdgeTarget[] {
  const [only, ...others] = objects.filter(({ kind }) => kind !== "none");
  const receiver = only?.kind === "super" ? only.receiver : only;
  if (receiver?.kind !== "instance" || others.length > 0 || program.isLarge) return targets;
  const { definition } = receiver;
  // The product does not see a test's subclasses, so there would be nothing left.
  const bases = hierarchy
    .order(definition)
    .filter((base) => base !== definition && base.unit.realm === definition.unit.realm);
  const isInherited = (callee: CodeSymbol | undefined) =>
    callee?.name === name && bases.some((base) => program.definitionOf(callee)?.owner === base);
  const context = RECEIVER + definition.id;
  return targets.map((target) => (!target.context && isInherited(target.callee) ? { ...target, context } : target));
}

/** Whether a method calls others on its own receiver, which could be of several classes. */
export function dependsOnReceiver({ program, hierarchy }: Statics, method: Definition): boolean {
  const { unit, owner, symbol } = method;
  if (!owner || program.isLarge || !unit.detail.sites[symbol.index]?.some((site) => ownCallAt(unit, site)))
    return false;
  return hierarchy.familySize(owner) > 1;
}

/** Undefined for a context of another kind. */
export function narrowedToReceiver(
  { program, hierarchy }: Statics,
  caller: CodeSymbol,
  context: string,
  edges: readonly (Edge | SlotEdge)[],
): (Edge | SlotEdge)[] | undefined {
  const unit = context.startsWith(RECEIVER) ? program.unit(caller.path) : undefined;
  const [receiver] = unit ? program.definitionsWithIds([context.slice(RECEIVER.length)]) : [];
  if (!unit || !receiver) return undefined;
  const calls = (unit.detail.sites[caller.index] ?? []).filter(({ kind }) => kind === "call");
  return edges.flatMap((edge) => {
    if ("slot" in edge || edge.kind !== "call") return edge;
    const { callee, line } = edge;
    const sites = calls.filter(
      (site) => site.line === line && unit.spelling(callAt(unit, site.expression)?.callee ?? 0) === callee.name,
    );
    const method = program.definitionOf(callee);
    if (!method?.owner || sites.length === 0 || !sites.every((site) => ownCallAt(unit, site))) return edge;
    const { variables, fields, overrides } = hierarchy.members(receiver, callee.name, true);
    const isPlain =
      variables.every((variable) => definitionsIn(variable).length > 0) && fields.length === 0 && !overrides;
    const isSuper = sites.some((site) => !receiverClassOf(unit, ownCallAt(unit, site)?.object ?? 0));
    if (isPlain && !isSuper && !variables.some(({ home }) => home === method.owner)) return [];
    const isPassedOn =
      hierarchy.order(receiver).includes(method.owner) && (edge.context ?? RECEIVER).startsWith(RECEIVER);
    return isPassedOn ? { ...edge, context } : edge;
  });
}

/** The callee of `self.who()` or `super().who()`. */
function ownCallAt(unit: Unit, { kind, expression }: PythonSite): AttributeExpression | undefined {
  const read = unit.expression(kind === "call" ? callAt(unit, expression)?.callee : undefined);
  if (read.kind !== "attribute") return undefined;
  const isSuper = unit.spelling(callAt(unit, read.object)?.callee ?? 0) === "super";
  return isSuper || receiverClassOf(unit, read.object) ? read : undefined;
}
