// What runs when an object is made, converted or passed. Calls are here too: a constructor is a call, and a call
// constructs its parameters.

import type { EdgeKind } from "../../../resolver.ts";
import { type Entity, has } from "../names/entity.ts";
import { constructsElements, elementOf, isLock, ownedBy, valuesIn } from "../types/library.ts";
import type { Match } from "../types/overloads.ts";
import {
  type CppType,
  dependsOnParameter,
  holdsFunctions,
  isObject,
  isUnknown,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { contextOfCall } from "./call-context.ts";
import { functionsIn, handToLibrary, passFunctions, store } from "./callbacks.ts";
import type { Frame } from "./frame.ts";
import { callModelledFunction, callModelledMethod } from "./modelled-calls.ts";
import type { CodeSite } from "./observer.ts";
import { destroy, forEachPart } from "./parts.ts";
import { callMethod, noteInstance, placesIn, reach, refer } from "./reach.ts";

/** Where unknown types leave more overloads or specializations than this, the choice is by name and arity only. */
const MAX_SURE_OVERLOADS = 2;

/** Calls the chosen functions and types the result. `receiver` is given where the call may dispatch to an override. */
export function invoke(
  frame: Frame,
  matches: readonly Match[],
  kind: EdgeKind,
  site: CodeSite,
  receiver?: CppType,
): CppType {
  call(frame, matches, kind, site, receiver);
  const results = matches.map((match) => frame.typeOf(match, match.bindings));
  const result = results.find((each) => !isUnknown(each)) ?? UNKNOWN;
  if (results.some((other) => other.name !== result.name && other.kind !== "builtin" && !isUnknown(other)))
    return UNKNOWN;
  const origins =
    holdsFunctions(result) || result.kind === "parameter"
      ? matches.flatMap(({ entity }) => placesIn(frame, entity, "result", receiver))
      : undefined;
  if (result.reference || result.pointers > 0 || result.kind === "function")
    return origins ? typeWith(result, { origins }) : result;
  destroy(frame, result, site);
  return typeWith(result, { isTemporary: true, origins });
}

/** Converts and copies arguments into parameters. */
export function passArguments(
  frame: Frame,
  args: readonly CppType[],
  parameters: readonly CppType[],
  site: CodeSite,
): void {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as CppType;
    const parameter = parameters[index] ?? UNKNOWN;
    if (!isObject(arg) && !isObject(parameter) && arg.kind !== "list") continue;
    if (parameter.reference && isObject(arg) && isObject(parameter) && frame.program.hierarchy.isA(arg, parameter))
      continue;
    const pass = () => {
      initialize(frame, parameter, arg, site);
      if (isObject(parameter) && !isUnknown(arg)) destroy(frame, typeWith(parameter, { reference: "" }), site);
    };
    // A copy is itself a call with an argument, which in `template <class U> A(A<U> other)` is copied again.
    if (arg.kind === "list") pass();
    else frame.implicitCalls.follow(`pass ${arg.isConst}${arg.isTemporary}${arg.reference}`, [arg, parameter], pass);
  }
}

/** A temporary, or a conversion in the form of a call or a cast. */
export function makeTemporary(frame: Frame, type: CppType, args: readonly CppType[], site: CodeSite): CppType {
  construct(frame, type, args, "construct", site);
  destroy(frame, type, site);
  const origins =
    type.kind === "class" && type.pointers > 0 ? [] : args.flatMap((arg) => functionsIn(frame, arg, type));
  return typeWith(type, { isTemporary: type.pointers === 0 && !type.reference, origins });
}

/** `T(args)`. */
export function construct(frame: Frame, type: CppType, args: readonly CppType[], kind: EdgeKind, site: CodeSite): void {
  const only = args.length === 1 ? args[0] : undefined;
  if (only?.kind === "list") initializeFromList(frame, type, only.args, kind, site);
  else if (isObject(type) && !type.reference) constructObject(frame, type, args, kind, site);
  else {
    if (type.kind === "library" && type.pointers === 0) constructLibrary(frame, type, args, site);
    if (only?.name === type.name && !type.reference && valuesIn(type).length > 0)
      initializeContainer(frame, type, only, site);
    else if (only) convert(frame, only, type, site, "explicit");
  }
}

/** `T x = value`, and likewise an argument or a result. */
export function initialize(frame: Frame, type: CppType, value: CppType, site: CodeSite): void {
  if (frame.isTemplate && dependsOnParameter(type)) frame.observer.dependence?.("callees");
  if (value.kind === "list")
    initializeFromList(frame, typeWith(type, { reference: "" }), value.args, "construct", site);
  else if (!type.reference && valuesIn(type).length > 0) initializeContainer(frame, type, value, site);
  else if (!isObject(type) || !isObject(value) || !frame.program.hierarchy.isA(value, type))
    convert(frame, value, type, site, "implicit");
  else if (!type.reference) constructObject(frame, type, [value], "construct", site);
}

/** Calls a converting constructor or a conversion operator, where the types differ. */
export function convert(frame: Frame, from: CppType, to: CppType, site: CodeSite, how: "explicit" | "implicit"): void {
  const { overloads, hierarchy } = frame.program;
  if (from.name !== to.name && from.pointers + to.pointers === 0) {
    if (to.kind === "library") callModelledFunction(frame, { name: to.name, args: [from], site });
    if (from.kind === "library") callModelledMethod(frame, { name: "operator", self: from, args: [to], site });
  }
  if (isUnknown(from) || isUnknown(to) || (!isObject(from) && !isObject(to))) return;
  if (from.pointers === to.pointers && hierarchy.isA(from, to)) return;
  // Whoever gets the `std::function` may call the object in it.
  if (to.kind === "function") callMethod(frame, from, "operator()", site);
  for (const match of overloads.conversions(from, to, how === "explicit")) {
    noteInstance(frame, match);
    passFunctions(frame, match, undefined);
    if (has(match.entity, "constructor")) reach(frame, [match.entity], "construct", site);
    else reach(frame, [match.entity], "implicit", site, { receiver: from });
  }
}

/** What a constructor does for the bases and fields that its initializer list leaves out. */
export function initializeParts(frame: Frame, type: CppType, initialized: ReadonlySet<string>, site: CodeSite): void {
  forEachPart(frame, type, "initialize", (part, field) => {
    if (initialized.has(field?.symbol.name ?? part.name)) return;
    if (field?.declaration.code) frame.observer.defaults?.(field, site);
    else construct(frame, part, [], "implicit", site);
  });
}

/** A copy or move constructor that the compiler generates. */
export function copyParts(frame: Frame, type: CppType, { isConst, reference }: CppType, site: CodeSite): void {
  forEachPart(frame, type, "copy", (part) =>
    construct(frame, part, [typeWith(part, { isConst, reference })], "implicit", site),
  );
}

function call(frame: Frame, matches: readonly Match[], kind: EdgeKind, site: CodeSite, receiver?: CppType): void {
  const functions = matches.map(({ entity }) => entity);
  const describe = ({ symbol, parent }: Entity) => `${parent?.declaration.specializes}${symbol.overload}`;
  const isAmbiguous =
    functions.length > MAX_SURE_OVERLOADS && new Set(functions.map(describe)).size > MAX_SURE_OVERLOADS;
  if (isAmbiguous) reach(frame, functions, kind, site, { receiver, confidence: "guess" });
  else if (frame.observer.edge) enter(frame, matches, kind, site, receiver);
  for (const match of matches) {
    noteInstance(frame, match);
    passFunctions(frame, match, receiver);
    if (isAmbiguous) continue;
    passArguments(frame, match.args, match.parameters, site);
    if (runsDefaults(match)) frame.observer.defaults?.(match.entity, site, match.args.length);
  }
}

/** Each overload gets a context of its own, but a prototype shares one with its definition. */
function enter(frame: Frame, matches: readonly Match[], kind: EdgeKind, site: CodeSite, receiver?: CppType): void {
  const [first] = matches;
  const isSame = ({ entity: { symbol, parent, declaration } }: Match) =>
    symbol.overload === first?.entity.symbol.overload &&
    parent === first?.entity.parent &&
    !declaration.templateParameters;
  const isOne = matches.length === 1 || matches.every(isSame);
  for (const match of isOne ? matches.slice(0, 1) : matches) {
    const { context, objects, callbacks } = contextOfCall(frame, match);
    const functions = isOne ? matches.map(({ entity }) => entity) : [match.entity];
    reach(frame, functions, kind, site, { receiver, context, objects, confidence: isOne ? undefined : "dispatch" });
    for (const callback of callbacks) refer(frame, [callback], site, frame.program.scopes.ownerOf(callback));
  }
}

function runsDefaults({ entity, parameters, args }: Match): boolean {
  return (entity.declaration.parameters ?? []).some(({ default: value }, index) => {
    return index >= args.length && value && (value[0] !== "value" || isObject(parameters[index] ?? UNKNOWN));
  });
}

function constructObject(frame: Frame, type: CppType, args: readonly CppType[], kind: EdgeKind, site: CodeSite): void {
  const { overloads, members, hierarchy } = frame.program;
  const first = args[0] ?? UNKNOWN;
  const isCopy = args.length === 1 && isObject(first) && hierarchy.isA(first, type);
  // The copy of a temporary is elided.
  if (isCopy && first.isTemporary && first.name === type.name) return;
  frame.observer.making?.(type);
  if (kind === "construct" && frame.observer.edge)
    reach(frame, hierarchy.hooksOf(type), "reference", site, { confidence: "dispatch" });
  const constructors = members.constructorsOf(type);
  const viable = overloads.viable(constructors, { types: args, forbidsConversions: isCopy });
  if (viable.length > 0) call(frame, viable, kind, site);
  else if (isCopy) copyParts(frame, type, first, site);
  else if (constructors.length === 0 || args.length === 0) initializeParts(frame, type, new Set(), site);
  else call(frame, overloads.choose(constructors, { types: args }), kind, site);
}

function constructLibrary(frame: Frame, type: CppType, args: readonly CppType[], site: CodeSite): void {
  if (isLock(type)) for (const mutex of type.args) callMethod(frame, mutex, "lock", site, []);
  else if (constructsElements(type, args))
    for (const owned of ownedBy(type)) construct(frame, owned, [], "implicit", site);
  else if (!holdsFunctions(type)) handToLibrary(frame, args, site);
  else for (const arg of args) callMethod(frame, arg, "operator()", site);
}

/** A copy copies each element, a move takes them over as they are, and an `optional` makes its own of any other value. */
function initializeContainer(frame: Frame, type: CppType, value: CppType, site: CodeSite): void {
  const isCopy = value.name === type.name && !value.isTemporary && value.reference !== "&&";
  if (value.name !== type.name) convert(frame, value, type, site, "implicit");
  for (const element of valuesIn(type)) {
    if (isCopy) construct(frame, element, [typeWith(element, { isConst: true })], "implicit", site);
    else if (type.name === "optional" && value.kind !== "library") initialize(frame, element, value, site);
  }
}

function initializeFromList(
  frame: Frame,
  type: CppType,
  items: readonly CppType[],
  kind: EdgeKind,
  site: CodeSite,
): void {
  if (type.isArray || (type.kind === "library" && !isLock(type))) {
    if (!type.isArray) callModelledFunction(frame, { name: type.name, args: items, site });
    for (const [index, item] of items.entries()) initialize(frame, itemTypeOf(type, index), item, site);
    return;
  }
  const { members } = frame.program;
  const constructors = isObject(type) ? members.constructorsOf(type).map(({ entity }) => entity) : [];
  const takingLists = constructors.filter(({ declaration }) =>
    declaration.parameters?.[0]?.type.includes("initializer_list"),
  );
  if (takingLists.length > 0 && items.length > 0) reach(frame, takingLists, kind, site);
  else if (constructors.length > 0) constructObject(frame, type, items, kind, site);
  else if (isObject(type)) initializeAggregate(frame, type, items, site);
  else if (isLock(type)) constructLibrary(frame, type, items, site);
}

function initializeAggregate(frame: Frame, type: CppType, items: readonly CppType[], site: CodeSite): void {
  const { members, types } = frame.program;
  const fields = members.fieldsOf(type);
  frame.observer.making?.(type);
  const initialized = new Set<string>();
  let position = 0;
  for (const item of items) {
    if (item.designator) position = fields.findIndex(({ entity }) => entity.symbol.name === item.designator);
    const field = fields[position++];
    if (!field) continue;
    initialized.add(field.entity.symbol.name);
    const declared = types.declared(field);
    store(frame, functionsIn(frame, item, declared), [{ entity: field.entity }]);
    initialize(frame, declared, item, site);
  }
  if (initialized.size < fields.length) initializeParts(frame, type, initialized, site);
}

/** What one item of a braced list initializes in an array or a container. */
function itemTypeOf(whole: CppType, index: number): CppType {
  if (whole.isArray) return typeWith(whole, { pointers: whole.pointers - 1, isArray: whole.pointers > 1 });
  return whole.name === "pair" || whole.name === "tuple" ? (whole.args[index] ?? UNKNOWN) : elementOf(whole);
}
