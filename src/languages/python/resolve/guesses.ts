// Methods that an attribute could be when its object is unknown: by name, by arity, and by what else is done with it.
import type { EdgeKind } from "../../resolver.ts";
import { type AttributeExpression, type ExpressionId, FACT_KEY } from "../detail.ts";
import type { Flow } from "./flow.ts";
import { type ClassHierarchy, hasAny, unsharedMethods } from "./hierarchy.ts";
import { type MethodRole, SUMMARY } from "./keys.ts";
import { COLLECTION_METHODS, MAPPING_METHODS, SCALAR_ATTRIBUTES } from "./standard-library.ts";
import { type EdgeTarget, guessAt, targetsOf } from "./targets.ts";
import type { Definition, Unit } from "./unit.ts";
import { CUT_VALUE } from "./values.ts";

const BUILTIN_ATTRIBUTES = [SCALAR_ATTRIBUTES, MAPPING_METHODS, COLLECTION_METHODS];
/** `x.get()` and `x.name` are nearly always a builtin's method and plain data. More candidates than this need a reason. */
const MAX_UNRELATED = 3;
/** More candidates than this are not told apart: a slot stands for them all. */
const MAX_COMPARED = { small: 32, large: 4 };

/** What is wanted of a method. */
export interface WantedMethod {
  readonly role: MethodRole;
  readonly kind: EdgeKind;
  readonly fits?: (method: Definition) => boolean;
}

export function guessedTargets(flow: Flow, unit: Unit, read: AttributeExpression, wanted: WantedMethod): EdgeTarget[] {
  const { object, name } = read;
  const { role, kind, fits } = wanted;
  const most = MAX_COMPARED[flow.program.isLarge ? "large" : "small"];
  const few = flow.hierarchy.methodsNamed(unit, role, name, most);
  if (few?.length === 0) return [];
  const used = unit.attributesOn(object);
  const mayBeBuiltin = BUILTIN_ATTRIBUTES.some((attributes) => used.every((one) => attributes.has(one)));
  // A value that was cut off may well be of a class that nothing here names.
  const needsReason =
    (mayBeBuiltin || (role !== "method" && isData(flow, name))) && !flow.valuesOf(unit, object).includes(CUT_VALUE);
  const isRelated = (method: Definition) => hasReason(flow.hierarchy, unit, object, method);
  let candidates = few ?? (needsReason ? flow.hierarchy.methodsNamed(unit, role, name)?.filter(isRelated) : undefined);
  if (!candidates || candidates.length > most) return everyMethodNamed(unit, role, name, kind);

  // Reading the method's variable notes its header.
  if (fits) candidates = candidates.filter((method) => method.parent?.variable(name) && fits(method));
  const alike = candidates.filter(({ owner }) => owner && offersAll(flow.hierarchy, owner, used, name));
  // With no class that has all those attributes, the object is a builtin, or differs from branch to branch.
  const likely = alike.length > 0 || mayBeBuiltin ? alike : candidates;
  return targetsOf(needsReason && likely.length > MAX_UNRELATED ? likely.filter(isRelated) : likely, kind, "guess");
}

export function everyMethodNamed(viewer: Unit, role: MethodRole, name: string, kind: EdgeKind): EdgeTarget[] {
  return [
    guessAt(SUMMARY.methods(viewer.realm, role, name), kind),
    ...targetsOf(unsharedMethods(viewer, role, name), kind, "guess"),
  ];
}

/** Whether any code assigns to an attribute of this name. */
export function isData({ program }: Flow, name: string): boolean {
  return program.isDeclared(FACT_KEY.assigned(name));
}

/** False if the object's known values account for the attribute. */
export function needsGuess(flow: Flow, unit: Unit, { object, name }: AttributeExpression): boolean {
  const objects = flow.valuesOf(unit, object);
  if (objects.some(({ kind }) => kind === "unknown")) return true;
  return objects.every((value) => {
    if (hasAny(flow.attributes.membersOf(value, name))) return false;
    if (value.kind === "module") return flow.names.memberOf(value.stem, name).length === 0;
    const values = flow.solve(flow.attributes.of(value, name));
    return value.kind !== "super" && values.every(({ kind }) => kind === "unknown");
  });
}

/** Whether the file defines or imports the method's class, or calls the object after it: `cache` for `FileCache`. */
function hasReason(hierarchy: ClassHierarchy, unit: Unit, object: ExpressionId, { owner }: Definition): boolean {
  const written = unit.expression(object);
  const label =
    written.kind === "parameter"
      ? unit.definition(written.scope).scope.parameters?.[written.index]?.name
      : unit.spelling(object);
  const word = label
    ?.split("_")
    .findLast((part) => part.length > 2)
    ?.toLowerCase();
  return (owner ? hierarchy.order(owner) : []).some(
    ({ name, unit: home }) => home === unit || unit.imports(name) || (word && name.toLowerCase().includes(word)),
  );
}

/** `known` is the attribute by which the class was found. */
function offersAll(hierarchy: ClassHierarchy, owner: Definition, names: readonly string[], known: string): boolean {
  const offers = (name: string) =>
    name === known ||
    name.startsWith("__") ||
    hierarchy.has(owner, name) ||
    hasAny(hierarchy.members(owner, name, true));
  return names.every(offers) || hierarchy.lineage(owner).libraries.length > 0 || hierarchy.has(owner, "__getattr__");
}
