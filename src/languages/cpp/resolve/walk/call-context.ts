// Works out the context in which a call enters its callee.
import { encodeContext } from "../contexts.ts";
import type { Entity } from "../names/entity.ts";
import { asRawPointer } from "../types/library.ts";
import type { Match } from "../types/overloads.ts";
import {
  type CppType,
  classType,
  dependsOnParameter,
  holdsFunctions,
  INT,
  isDirect,
  isLambda,
  isNull,
  isObject,
  refersToObject,
  sharesVariant,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { EdgeOptions } from "./reach.ts";

/** An object that is handed on more often than this is again of any derived class. */
const MAX_RELAYS = 3;

/** `callbacks` are the functions that the caller must have edges to, for the context to hold. */
export function contextOfCall(
  frame: Frame,
  match: Match,
): Pick<EdgeOptions, "context" | "objects"> & { callbacks: readonly Entity[] } {
  const objects = objectsOf(frame, match);
  const { object, owner } = match;
  const self = object?.kind === "class" && owner ? derivedClassOf(frame, object, owner) : undefined;
  const passed = callbacksOf(frame, match);
  const template = templateArgumentsOf(match);
  const isRelayed = [...match.args, object ?? UNKNOWN].some(
    (value) => (objects || self) && asRawPointer(value).kind === "class" && frame.classPassedAs(value),
  );
  const relays = isRelayed ? (frame.observer.relays ?? 0) + 1 : 0;
  const coversCallbacks = passed !== undefined;
  const context =
    passed || template || objects || self
      ? encodeContext(frame.program.catalog, { template, coversCallbacks, objects, self, relays })
      : undefined;
  const { declaration, parent } = match.entity;
  if (frame.isTemplate && (declaration.templateParameters ?? parent?.declaration.templateParameters))
    frame.observer.dependence?.("contexts");
  return { context, objects, callbacks: passed ?? [] };
}

/** In `put(const Item&)` entered by `put(stamp)`, a virtual call on the item can only be for a `Stamp`. */
function objectsOf(frame: Frame, { parameters, args }: Match): CppType[] | undefined {
  let objects: CppType[] | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = asRawPointer(args[index] as CppType);
    if (arg.kind !== "class") continue;
    const parameter = asRawPointer(parameters[index] ?? UNKNOWN);
    if (!refersToObject(parameter) || arg.pointers !== parameter.pointers) continue;
    const object = derivedClassOf(frame, arg, parameter);
    if (!object) continue;
    objects ??= [];
    while (objects.length < index) objects.push(UNKNOWN);
    objects.push(object);
  }
  return objects;
}

/** The class of an object, if that says more than the type as which the callee knows it. */
function derivedClassOf(frame: Frame, value: CppType, declared: CppType): CppType | undefined {
  const passed = (frame.observer.relays ?? 0) < MAX_RELAYS ? frame.classPassedAs(value) : undefined;
  if (sharesVariant(passed ?? value, declared)) return undefined;
  const isExact = value.referent === "exact" || (value.pointers === 0 && !value.reference);
  const object = passed ?? typeWith(classType(value.variants, value.args), { reference: isExact ? "" : "&" });
  return !dependsOnParameter(object) && frame.program.hierarchy.isA(object, declared) ? object : undefined;
}

/** Undefined unless it is plain which function each parameter gets that could be called. */
function callbacksOf(frame: Frame, { parameters, args }: Match): Entity[] | undefined {
  if (!args.some(({ kind }) => kind === "function")) return undefined;
  const given = parameters.flatMap(({ kind }, index) => {
    const arg = args[index] ?? UNKNOWN;
    return kind === "function" || kind === "parameter" || holdsFunctions(arg) ? arg : [];
  });
  const isPlain = (arg: CppType): boolean => {
    if (arg.kind !== "function") return isNull(arg) || isObject(arg) || arg.kind === "builtin";
    // With no origin, it came from somewhere that is not followed.
    if (arg.origins.length === 0) return false;
    return arg.origins.every((origin) => isDirect(origin) || isLambda(origin) || frame.isCovered(origin));
  };
  if (!given.every(isPlain)) return undefined;
  return given.flatMap(({ origins }) => origins.filter(isDirect).map(({ entity }) => entity));
}

function templateArgumentsOf({ entity, owner, bindings }: Match): [readonly CppType[], readonly CppType[]] | undefined {
  const own = entity.declaration.templateParameters ?? [];
  const ofClass = entity.parent?.declaration.templateParameters ?? [];
  // A class's pack is bound to its first argument only, and a specialization binds names to parts of the arguments.
  const isSimple =
    !ofClass.some(({ isPack }) => isPack) && !entity.parent?.declaration.specializes && !entity.parent?.parent;
  const classArgs = ofClass.length > 0 ? (owner?.args ?? []) : [];
  // An out-of-line member lists its class's parameters among its own.
  if (entity.declaration.qualifier) return undefined;
  if (own.length + ofClass.length === 0 || !isSimple || classArgs.length > ofClass.length) return undefined;
  if (ofClass.length > 0 && classArgs.length === 0) return undefined;
  // Code cannot use a parameter without a name, such as that of an `enable_if`, so any type will do for it.
  return [classArgs, own.map(({ name }) => (name ? (bindings?.get(name) ?? UNKNOWN) : INT))];
}
