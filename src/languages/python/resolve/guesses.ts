// Methods that an attribute could be when its object is unknown: by name, by arity, and by what else is done with it.
import type { EdgeKind } from "../../resolver.ts";
import { type AttributeExpression, type ExpressionId, FACT_KEY } from "../detail.ts";
import { argumentsIn, type Call } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { type ClassHierarchy, hasAny, unsharedMethods } from "./hierarchy.ts";
import { type MethodRole, SUMMARY } from "./keys.ts";
import { entryFor } from "./libraries/catalog.ts";
import { isModelled } from "./libraries/opaque.ts";
import {
  COLLECTION_METHODS,
  isBuiltinAttribute,
  isStandard,
  MAPPING_METHODS,
  SCALAR_ATTRIBUTES,
  words,
} from "./standard-library.ts";
import { asDeferred, type EdgeTarget, guessAt, targetsOf } from "./targets.ts";
import type { Definition, Unit } from "./unit.ts";
import { type AbstractValue, CUT_VALUE, type LibraryValue } from "./values.ts";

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
  if (needsGuess(flow, unit, read)) return methodsByName(flow, unit, read, wanted);
  const objects = flow.valuesOf(unit, read.object);
  const accountsForIt = (value: AbstractValue) =>
    hasAny(flow.attributes.membersOf(value, read.name)) || flow.attributes.isModelled(value, read.name);
  const opaque = objects.filter((value) => value.kind === "library").filter(({ name }) => !isStandard(name));
  return opaque.length === 0 || objects.some(accountsForIt)
    ? []
    : amongLibraryObjects(flow, unit, read, wanted, opaque);
}

/**
 * An object from a library is not one of ours, though the library may have been given it to keep. The name decides:
 *   request.profile.send_report()   # ours
 *   user.groups.add(staff)          # the library's
 */
function amongLibraryObjects(
  flow: Flow,
  unit: Unit,
  read: AttributeExpression,
  wanted: WantedMethod,
  objects: readonly LibraryValue[],
): EdgeTarget[] {
  const { name } = read;
  const isCompound = /^_?[a-z0-9]+_/.test(name);
  const isKept = objects.some((object) => object.form !== "named" && isModelled(flow, object.name));
  const isNamespace = objects.every((object) => object.form === "named" && !isModelled(flow, object.name));
  if (isNamespace || name.startsWith("__") || (!isCompound && !isKept)) return [];
  const isRare = !LIBRARY_WORDS.has(name) && !isBuiltinAttribute(name);
  if (isRare && (isCompound || wanted.kind === "call")) return methodsByName(flow, unit, read, wanted);
  // `form.instance.save()`: what a library gives is most often a record, so a record's override of that name counts.
  const isOverride = ({ owner }: Definition) =>
    owner && flow.isRecord(owner) && flow.attributes.isModelled(flow.pool.object("instance", owner, false), name);
  const isLabelled = ({ owner }: Definition) =>
    owner?.name.toLowerCase() === unit.spelling(read.object).replaceAll("_", "");
  const few = isKept ? (flow.hierarchy.methodsNamed(unit, wanted.role, name, MAX_COMPARED.small) ?? []) : [];
  const isOpen = objects.some((object) => !flow.program.catalog.classes([object.name]).length);
  return targetsOf(
    few.filter((method) => isLabelled(method) || (isOpen && isOverride(method))),
    wanted.kind,
    "guess",
  );
}

/** Methods that many libraries have. */
const LIBRARY_WORDS =
  words(`acquire all apply cancel close commit connect create debug delete dump error exception execute
  exists filter first flush info json last load login logout match now open parse read release render reset run save search
  seek send set start stop validate wait warning write create_user get_or_create get_queryset is_valid select_related`);

function methodsByName(flow: Flow, unit: Unit, read: AttributeExpression, wanted: WantedMethod): EdgeTarget[] {
  const { object, name } = read;
  const { role, kind, fits } = wanted;
  const most = MAX_COMPARED[flow.program.isLarge ? "large" : "small"];
  const few = flow.hierarchy.methodsNamed(unit, role, name, most);
  if (few?.length === 0) return [];
  const used = unit.attributesOn(object);
  const mayBeBuiltin = BUILTIN_ATTRIBUTES.some((attributes) => used.every((one) => attributes.has(one)));
  // A value that was cut off may well be of a class that nothing here names.
  const isCut = flow.valuesOf(unit, object).includes(CUT_VALUE);
  const needsReason = !isCut && (mayBeBuiltin || (role !== "method" && isData(flow, name)));
  const isRelated = (method: Definition) => hasReason(flow.hierarchy, unit, object, method);
  let candidates = few ?? (needsReason ? flow.hierarchy.methodsNamed(unit, role, name)?.filter(isRelated) : undefined);
  if (!candidates || candidates.length > most) return everyMethodNamed(unit, role, name, kind);

  // Reading the method's variable notes its header.
  if (fits) candidates = candidates.filter((method) => method.parent?.variable(name) && fits(method));
  candidates = candidates.filter((method) => !isHandler(flow, method));
  const alike = candidates.filter(({ owner }) => owner && offersAll(flow.hierarchy, owner, used, name));
  // With no class that has all those attributes, the object is a library's, or differs from branch to branch.
  const mayBeForeign = mayBeBuiltin || (!isCut && (LIBRARY_WORDS.has(name) || isBuiltinAttribute(name)));
  const likely = alike.length > 0 || mayBeForeign ? alike : candidates;
  return targetsOf(needsReason && likely.length > MAX_UNRELATED ? likely.filter(isRelated) : likely, kind, "guess");
}

/**
 * The functions of modules that a call names, where nothing says what it runs. Only a name of several words counts:
 *   registry().rotate_keys()
 *   scheduler.add("rotate_keys")
 */
export function namesakeTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit, callee } = call;
  if (unit.realm !== "product") return [];
  const written = unit.expression(callee);
  const spelled = unit.spelling(callee);
  const guess = (name: string, kind: EdgeKind) => guessedFunctions(flow, unit, name, kind);
  const isUnbound = written.kind === "name" && flow.names.referents(unit, callee).length === 0;
  const isForeign = (value: AbstractValue) =>
    value.kind === "unknown"
      ? !isBuiltinAttribute(spelled)
      : value.kind === "library" && !isStandard(value.name) && !isModelled(flow, value.name);
  const objects = written.kind === "attribute" ? flow.valuesOf(unit, written.object) : [];
  const isOnUnknown = objects.length > 0 && objects.every(({ kind }) => kind === "unknown");
  const isMethod = () => flow.hierarchy.methodsNamed(unit, "method", spelled, 0)?.length !== 0;
  const texts = argumentsIn(call).flatMap((id) => lastNameIn(unit, id) ?? []);
  const isHandedOut = texts.length > 0 && flow.valuesOf(unit, callee).some(isForeign);
  return [
    ...(isUnbound || (isOnUnknown && isDistinctive(spelled) && !isMethod()) ? guess(spelled, "call") : []),
    ...(isHandedOut ? asDeferred(texts.flatMap((text) => guess(text, "reference"))) : []),
  ];
}

export function guessedFunctions({ program }: Flow, { realm }: Unit, name: string, kind: EdgeKind): EdgeTarget[] {
  const slot = SUMMARY.functions(realm, name);
  return isDistinctive(name) && program.sources.summaries(slot).length > 0 ? [guessAt(slot, kind)] : [];
}

/** `rotate_keys`, of `"rotate_keys"`, `"jobs.rotate_keys"` or `f"{package}.jobs.rotate_keys"`. */
function lastNameIn(unit: Unit, id: ExpressionId): string | undefined {
  const expression = unit.expression(id);
  const text = expression.kind === "template" ? expression.pieces && expression.suffix : unit.literal(id);
  const name = typeof text === "string" ? text.replace(/^(?:\w+\.)+/, "") : "";
  return isDistinctive(name) ? name : undefined;
}

function isDistinctive(name: string): boolean {
  return /^_?[a-z0-9]+_\w+$/.test(name) && !LIBRARY_WORDS.has(name) && !isBuiltinAttribute(name);
}

/** Only a library calls the `get` of a view. */
function isHandler({ hierarchy }: Flow, { owner, name }: Definition): boolean {
  const models = owner ? hierarchy.modelsOf(owner) : [];
  return models.some(({ handlers }) => entryFor(handlers, name));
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
function needsGuess(flow: Flow, unit: Unit, { object, name }: AttributeExpression): boolean {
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
