// Resolves call expressions: to functions, methods, constructors, macros, callable objects and pointers.

import type { Code, CodeOf } from "../detail.ts";
import { isFunction, isType } from "./catalog.ts";
import type { Evaluator, Frame } from "./frame.ts";
import { callGenerated } from "./generated.ts";
import { invoke } from "./invocation.ts";
import { libraryMember, libraryResult, libraryType } from "./library.ts";
import { callLibraryFunction, callLibraryMethod } from "./library-effects.ts";
import { type Site, siteOf } from "./observer.ts";
import { objectOf } from "./operators.ts";
import { type Found, isObject, isUnknown, OPAQUE, type Type, UNKNOWN } from "./types.ts";

export function evaluateCall(frame: Frame, evaluator: Evaluator, call: CodeOf<"call">): Type {
  const [, callee, args, startLine, endLine] = call;
  if (callee[0] === "member") return callMember(frame, evaluator, callee, args, siteOf(startLine, endLine, callee[4]));
  const site = siteOf(startLine, endLine, callee[0] === "name" ? callee[2] : startLine);
  if (callee[0] === "name" && !frame.local(callee[1])) return callName(frame, evaluator, callee[1], args, site);
  const value = evaluator.evaluate(callee);
  return callValue(
    frame,
    evaluator,
    value,
    args.map((arg) => evaluator.evaluate(arg)),
    site,
  );
}

function callName(frame: Frame, evaluator: Evaluator, text: string, args: readonly Code[], site: Site): Type {
  const { names } = frame.program;
  const { parts, isBuiltin, pointers } = names.spelling(text);
  const last = parts.at(-1);
  const evaluateAll = () => args.map((arg) => evaluator.evaluate(arg));
  if (!last) return evaluateAll().at(-1) ?? UNKNOWN;
  const { name } = last;
  const alias = frame.aliases?.get(name);
  if (isBuiltin || pointers > 0 || frame.scope.templateParameters.has(text) || (alias && alias.kind !== "library")) {
    return construct(frame, frame.type(text), evaluateAll(), site);
  }

  let macros = text === name ? evaluator.macrosNamed(name) : [];
  let found = frame.lookup(text, macros.length > 0);
  if (text === name && found.length === 0 && macros.length === 0) macros = evaluator.macrosNamed(name, true);
  if (macros.length > 0) {
    const expanded = evaluator.expand(macros, args, site, (body) => ["call", body, args, site.startLine, site.endLine]);
    // One configuration's macro can be another's function.
    if (!found.some(({ entity }) => isFunction(entity))) return expanded;
  }

  const types = evaluateAll();
  if (parts.length === 1 && !found.some(({ owner }) => owner))
    found = [...found, ...names.associated(name, types, frame.scope)];
  frame.observer.mention?.(
    name,
    site.line,
    found.map(({ entity }) => entity),
  );
  const explicit = names.templateArguments(last, frame.scope, frame.aliases);
  const [first] = found;
  if (!first) return callUnresolved(frame, text, explicit ?? [], types, site);
  if (found.some(({ entity }) => isFunction(entity) && !entity.declaration.traits?.includes("constructor"))) {
    const object = first.owner ? frame.self : undefined;
    const matches = frame.program.overloads.choose(found, { types, object, explicit });
    return invoke(frame, evaluator, matches, "call", site, parts.length === 1 ? object : undefined);
  }
  if (isType(first.entity) || isFunction(first.entity)) return construct(frame, frame.type(text), types, site);
  return callValue(frame, evaluator, readVariable(frame, evaluator, found, site), types, site);
}

function callUnresolved(
  frame: Frame,
  text: string,
  explicit: readonly Type[],
  args: readonly Type[],
  site: Site,
): Type {
  const { names, hierarchy } = frame.program;
  const { parts, isGlobal } = names.spelling(text);
  const name = parts.at(-1)?.name ?? "";
  const qualifier = parts.length > 1 ? names.qualifier(parts, isGlobal, frame.scope, frame.aliases) : undefined;
  if (qualifier && qualifier.kind !== "namespace" && isUnknown(qualifier)) {
    frame.effects.guess(name, args.length, site);
    return UNKNOWN;
  }
  const base = parts.length === 1 && frame.self ? hierarchy.ancestorsOf(frame.self).find(isLibraryTemplate) : undefined;
  if (base) return libraryMember(base, name);
  if (/^(string|vector|pair|set|map|(unique|shared)_ptr|optional|lock_guard|unique_lock)$/.test(name)) {
    return construct(frame, libraryType(name, explicit), args, site);
  }
  callLibraryFunction(frame, name, explicit, args, site);
  if (parts[0]?.name !== "std") callGenerated(frame, name, site);
  return libraryResult(name, explicit, args);
}

function callMember(
  frame: Frame,
  evaluator: Evaluator,
  member: CodeOf<"member">,
  args: readonly Code[],
  site: Site,
): Type {
  const { names, overloads, hierarchy } = frame.program;
  const object = objectOf(frame, evaluator, member);
  const types = args.map((arg) => evaluator.evaluate(arg));
  const { parts } = names.spelling(member[3]);
  const name = parts.at(-1)?.name ?? "";
  if (name.startsWith("~")) {
    frame.effects.destroy({ ...object, reference: "" }, site, true);
    return OPAQUE;
  }
  if (isUnknown(object)) {
    frame.effects.guess(name, args.length, site);
    return UNKNOWN;
  }
  const found = membersOf(frame, object, member[3]);
  frame.observer.mention?.(
    name,
    site.line,
    found.map(({ entity }) => entity),
  );
  if (found.some(({ entity }) => isFunction(entity))) {
    const explicit = names.templateArguments(parts.at(-1), frame.scope, frame.aliases);
    const matches = overloads.choose(found, { types, object, explicit });
    return invoke(frame, evaluator, matches, "call", site, parts.length === 1 ? object : undefined);
  }
  if (found.length > 0) return callValue(frame, evaluator, readVariable(frame, evaluator, found, site), types, site);

  const ancestors = hierarchy.ancestorsOf(object);
  if (ancestors.some(isUnknown)) frame.effects.guess(name, args.length, site);
  const receiver = object.kind === "library" ? object : ancestors.find(isLibraryTemplate);
  if (!receiver) return ancestors.some(isUnknown) ? UNKNOWN : OPAQUE;
  callLibraryMethod(frame, receiver, name, types, site);
  return libraryMember(receiver, name);
}

/** The members that `object.text` denotes. */
export function membersOf(frame: Frame, object: Type, text: string): readonly Found[] {
  const { names } = frame.program;
  const { parts } = names.spelling(text);
  const name = parts.at(-1)?.name ?? "";
  if (object.kind !== "class") return [];
  const qualified = parts.length > 1 ? names.lookup(text, frame.scope) : [];
  const found = qualified.length > 0 ? qualified : names.members(object, name);
  return found.length > 0 ? found : names.outOfLineMembers(object, name);
}

/** The value of a global or a field. Using a global reaches its initializer. */
export function readVariable(frame: Frame, evaluator: Evaluator, found: readonly Found[], site: Site): Type {
  const [first] = found;
  if (!first) return UNKNOWN;
  const type = evaluator.typeOf(first);
  const isGlobal = first.entity.symbol.kind === "variable";
  const holdsFunctions = type.kind === "function" || type.args.some(({ kind }) => kind === "function");
  if (!holdsFunctions && !(isGlobal && frame.observer.edge)) return type;
  const definitions = found.flatMap(({ entity }) => frame.program.linker.definitionsOf(entity, frame.entity.file));
  for (const definition of isGlobal ? definitions : []) {
    if (definition !== frame.entity && evaluator.initializerRuns(definition))
      frame.observer.edge?.(definition, "use", "exact", site);
  }
  return holdsFunctions ? { ...type, origins: definitions.map((entity) => ({ entity })) } : type;
}

function callValue(frame: Frame, evaluator: Evaluator, value: Type, args: readonly Type[], site: Site): Type {
  const { names, overloads } = frame.program;
  if (isObject(value)) {
    const matches = overloads.choose(names.members(value, "operator()"), { types: args, object: value });
    return invoke(frame, evaluator, matches, "call", site, value);
  }
  if (value.origins.length > 0) frame.observer.indirectCall?.(value.origins, site);
  if (value.kind === "function") frame.effects.passAll(args, value.args.slice(1), site);
  return value.kind === "function" ? (value.args[0] ?? UNKNOWN) : UNKNOWN;
}

/** A temporary, or a conversion in the form of a call. */
export function construct(frame: Frame, type: Type, args: readonly Type[], site: Site): Type {
  frame.effects.construct(type, args, "construct", site);
  frame.effects.destroy(type, site);
  return { ...type, isTemporary: type.pointers === 0 && !type.reference, origins: args[0]?.origins ?? [] };
}

function isLibraryTemplate({ kind, args }: Type): boolean {
  return kind === "library" && args.length > 0;
}
