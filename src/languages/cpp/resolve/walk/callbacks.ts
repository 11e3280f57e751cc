// The steps by which functions move as values. Each becomes a summary, and `pointers.ts` joins them.
//
// A container, an iterator or a wrapper stands for what it holds:
//   handlers[id] = save;             // `save` is stored in `handlers`
//   handlers.find(id)->second(job);  // and read from there
import type { CppCode } from "../../detail.ts";
import { type Entity, isFunction } from "../names/entity.ts";
import type { Match } from "../types/overloads.ts";
import { needsLvalue } from "../types/ranking.ts";
import {
  type CppType,
  holdsFunctions,
  isDirect,
  isLambda,
  isObject,
  isPlace,
  isUnknown,
  mayHoldFunction,
  typeWith,
  UNKNOWN,
  type ValueOrigin,
} from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { callMethod, placesIn } from "./reach.ts";

/** What a value brings into a holder of this type: a list brings its items, and an object its `operator()`. */
export function functionsIn(frame: Frame, value: CppType, holder: CppType): readonly ValueOrigin[] {
  if ((value.kind !== "list" && !isObject(value)) || holder.kind === "class" || !holdsFunctions(holder))
    return value.origins;
  if (value.kind === "list") return value.args.flatMap((item) => functionsIn(frame, item, holder));
  const operators = frame.program.members.named(value, "operator()").map(({ entity }) => entity);
  return [...value.origins, ...operators.filter(isFunction).map((entity) => ({ entity }))];
}

export function store({ observer }: Frame, origins: readonly ValueOrigin[], places: readonly ValueOrigin[]): void {
  if (origins.length > 0) for (const place of places) if (isPlace(place)) observer.flow?.(origins, place);
}

/** Puts values into a holder, which is written as `code`. */
export function fill(frame: Frame, holder: CppType, code: CppCode | undefined, values: readonly CppType[]): void {
  const origins = values.flatMap((value) => functionsIn(frame, value, holder));
  store(frame, origins, holder.origins);
  if (code?.[0] === "name") frame.assign(code[1], origins);
}

/** What a callee stores through a pointer or a reference comes back: `void pick(Callback* out) { *out = save; }`. */
export function passFunctions(frame: Frame, { entity, args, parameters }: Match, receiver: CppType | undefined): void {
  if (!frame.observer.flow) return;
  for (const [position, arg] of args.entries()) {
    const parameter = parameters[position];
    const origins = functionsIn(frame, arg, parameter ?? UNKNOWN);
    if (origins.length === 0) continue;
    const places = placesIn(frame, entity, position, receiver);
    store(frame, origins, places);
    if (!parameter && arg.kind === "function") passVariadic(frame, arg);
    const isWritable = arg.kind === "function" ? arg.referent === "exact" || arg.isArray : arg.pointers > 0;
    if (parameter && holdsFunctions(parameter) && (isWritable || needsLvalue(parameter)))
      store(frame, places, arg.origins);
  }
}

/** An element or a member of a library's object. */
export function takenFrom(whole: CppType, part: CppType): CppType {
  const { origins } = whole;
  const mayHold = (type: CppType): boolean => isUnknown(type) || mayHoldFunction(type);
  return origins.length > 0 && mayHold(whole) && mayHold(part) ? typeWith(part, { origins }) : part;
}

/** Naming a lambda has given its edges already, and so has the caller that covers a parameter. */
export function callThrough(frame: Frame, origins: readonly ValueOrigin[], site: CodeSite, kind?: "reference"): void {
  const open = origins.filter((origin) => !isLambda(origin) && !frame.isCovered(origin));
  if (open.length > 0) frame.observer.indirectCall?.(open, site, kind);
}

/** A library may call what it is given, and give a callback the functions in a container: `for_each(first, last, run)`. */
export function handToLibrary(frame: Frame, args: readonly CppType[], site: CodeSite): void {
  for (const arg of args) callMethod(frame, arg, "operator()", site);
  if (!args.some(({ kind }) => kind === "function")) return;
  const places = args.filter(holdsFunctions).flatMap(({ origins }) => origins.filter(isPlace));
  callThrough(frame, places, site, "reference");
}

/** A place that no declaration stands for. All code that names it so shares it. */
export function sharedPlace({ entity }: Frame, name: string): ValueOrigin {
  return { entity, parameter: "result", slot: name };
}

/** One that no declaration was found for. Unless the object is a library's, it may be any field of that name. */
export function undeclaredField(frame: Frame, object: CppType, field: string): ValueOrigin {
  const isLibrarys = object.kind === "library" && object.name !== "" && !object.isUndeclared;
  return isLibrarys ? sharedPlace(frame, `${object.name}.${field}`) : { ...sharedPlace(frame, ""), field };
}

/**
 * A call through a pointer meets its targets in the places of their signature:
 *   ops->listen(on_byte);                       // stores into the first place of `(function)`
 *   static void listen(Callback given) { … }    // reads it, once some code takes this function as a value
 */
export function placeOfSignature(frame: Frame, parameters: readonly CppType[], part: number | "result"): ValueOrigin {
  const names = parameters.map(({ kind, name, pointers }) => `${name || kind}${pointers}`);
  return sharedPlace(frame, `${part} of (${names})`);
}

/** A call on an object of unknown type meets the methods of that name here. */
export function placeOfNamesakes(frame: Frame, method: string, position: number): ValueOrigin {
  return sharedPlace(frame, `${position} of ${method}`);
}

/** For a function that is taken as a value. */
export function joinSignature(frame: Frame, taken: Entity): void {
  if (!frame.observer.flow) return;
  const { types, linker } = frame.program;
  const parameters = types.parametersOf(taken);
  const own = (parameter: number | "result") =>
    linker.definitionsOf(taken, frame.entity.file).map((entity) => ({ entity, parameter }));
  for (const [position, { kind }] of parameters.entries())
    if (kind === "function") store(frame, [placeOfSignature(frame, parameters, position)], own(position));
  if (types.declared({ entity: taken }).kind === "function")
    store(frame, own("result"), [placeOfSignature(frame, parameters, "result")]);
}

/** `va_arg(list, Callback)` may be any function with as many parameters that is passed for a `...`. */
export function readVariadic(frame: Frame, type: CppType): CppType {
  return type.kind === "function"
    ? typeWith(type, { origins: [sharedPlace(frame, `... ${type.args.length - 1}`)] })
    : type;
}

function passVariadic(frame: Frame, { origins, args }: CppType): void {
  for (const origin of origins) {
    const count = isDirect(origin) ? origin.entity.declaration.parameters?.length : args.length - 1;
    store(frame, [origin], [sharedPlace(frame, `... ${count}`)]);
  }
}
