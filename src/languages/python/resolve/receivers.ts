// Keeps the class of a receiver along a path, so that an inherited method calls only the overrides of that class.
//
// `Members().show()` enters `Controller.show` in a context in which `self.who()` is not `Admins.who`.
// The context only removes edges, so the stored ones are narrowed, and nothing is resolved again.
import type { CodeSymbol, Edge, SlotEdge } from "../../resolver.ts";
import { type AttributeExpression, type PythonSite, UNKNOWN } from "../detail.ts";
import { callAt, isSuperCall } from "./calls.ts";
import type { Flow, Statics } from "./flow.ts";
import type { EdgeTarget } from "./targets.ts";
import { type Definition, definitionsIn, receiverClassOf, type Unit } from "./unit.ts";
import type { AbstractValue } from "./values.ts";

const RECEIVER = "receiver ";

/** Marks the calls of inherited methods on an object whose class is known. */
export function withReceiver(
  { program, hierarchy }: Flow,
  objects: readonly AbstractValue[],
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
  if (!owner || program.isLarge || !unit.sitesOf(symbol).some((site) => ownCallAt(unit, site))) return false;
  return hierarchy.familySize(owner) > 1;
}

/** Undefined for a context of another kind. */
export function narrowedToReceiver(
  statics: Statics,
  caller: CodeSymbol,
  context: string,
  edges: readonly (Edge | SlotEdge)[],
): (Edge | SlotEdge)[] | undefined {
  const method = context.startsWith(RECEIVER) ? statics.program.definitionOf(caller) : undefined;
  const [receiver] = method ? statics.program.definitionsWithIds([context.slice(RECEIVER.length)]) : [];
  if (!method || !receiver) return undefined;
  const { unit } = method;
  const sites = unit.sitesOf(caller).filter(({ kind }) => kind === "call");
  return edges.flatMap((edge) => {
    if ("slot" in edge) return edge;
    const place = { unit, receiver, sites: sites.filter(({ line }) => line === edge.line) };
    if (edge.kind === "call") return narrowedCall(statics, place, edge) ?? [];
    return isOfSibling(statics, place, method, edge.callee) ? [] : edge;
  });
}

/** The calls on one line of a method, and the class of its receiver. */
interface Place {
  readonly unit: Unit;
  readonly sites: readonly PythonSite[];
  readonly receiver: Definition;
}

function narrowedCall({ program, hierarchy }: Statics, { unit, sites, receiver }: Place, edge: Edge): Edge | undefined {
  const { name } = edge.callee;
  const owner = program.definitionOf(edge.callee)?.owner;
  const naming = sites.filter((site) => unit.spelling(callAt(unit, site.expression)?.callee ?? UNKNOWN) === name);
  const reads = naming.flatMap((site) => ownCallAt(unit, site) ?? []);
  if (!owner || reads.length === 0 || reads.length < naming.length) return edge;
  const { variables, fields, overrides } = hierarchy.members(receiver, name, true);
  const isPlain = variables.every((one) => definitionsIn(one).length > 0) && fields.length === 0 && !overrides;
  const isSuper = reads.some(({ object }) => isSuperCall(unit, object));
  if (isPlain && !isSuper && !variables.some(({ home }) => home === owner)) return undefined;
  const isPassedOn = hierarchy.order(receiver).includes(owner) && (edge.context ?? RECEIVER).startsWith(RECEIVER);
  return isPassedOn ? { ...edge, context: RECEIVER + receiver.id } : edge;
}

/** Whether a library's method, such as `super().get_serializer()`, leads to a member that only other subclasses have. */
function isOfSibling(
  { program, hierarchy }: Statics,
  place: Place,
  { owner }: Definition,
  member: CodeSymbol,
): boolean {
  const { unit, sites, receiver } = place;
  const { order, libraries } = hierarchy.lineage(receiver);
  const names = sites.flatMap((site) => ownCallAt(unit, site)?.name ?? []);
  if (!owner || !names.some((name) => program.catalog.member(libraries, name).method)) return false;
  const isHolder = ({ symbol }: Definition) =>
    symbol.path === member.path && `${symbol.qualifiedName}.${member.name}` === member.qualifiedName;
  const holder = hierarchy.family(owner).find(isHolder);
  return (
    !!holder &&
    !order.includes(holder) &&
    !hierarchy.family(receiver).some((one) => hierarchy.order(one).includes(holder))
  );
}

/** The callee of `self.who()` or `super().who()`. */
function ownCallAt(unit: Unit, { kind, expression }: PythonSite): AttributeExpression | undefined {
  const read = unit.expression(kind === "call" ? callAt(unit, expression)?.callee : undefined);
  if (read.kind !== "attribute") return undefined;
  return isSuperCall(unit, read.object) || receiverClassOf(unit, read.object) ? read : undefined;
}
