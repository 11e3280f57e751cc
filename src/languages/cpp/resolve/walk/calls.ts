// Resolves call expressions: to functions, methods, constructors, macros, callable objects and pointers.
import type { Code, CodeOf } from "../../detail.ts";
import { keys } from "../../keys.ts";
import { looksLikeMacro } from "../../mask/tokens.ts";
import { isCallable, isFunction, isVariable, NO_ENTITIES } from "../names/entity.ts";
import { qualifierOf } from "../names/qualifiers.ts";
import { namesakeSlots } from "../names/slots.ts";
import { isLock, isWellKnown, libraryMember, libraryResult, libraryType } from "../types/library.ts";
import { acceptsCount } from "../types/overloads.ts";
import { type CppType, type Found, isObject, isUnknown, OPAQUE, UNKNOWN } from "../types/type.ts";
import { invoke, makeTemporary, passArguments } from "./construction.ts";
import type { Frame } from "./frame.ts";
import { callGenerated } from "./generated.ts";
import { callLibraryFunction, callLibraryMethod } from "./library-calls.ts";
import { isObjectLike } from "./macros.ts";
import { callModelledFunction, callModelledMethod } from "./modelled-calls.ts";
import { type CodeSite, siteOf } from "./observer.ts";
import { objectOf } from "./operators.ts";
import { destroy } from "./parts.ts";
import { membersOf, readVariable, referToTemplateArguments } from "./references.ts";

export function evaluateCall(frame: Frame, [, callee, args, startLine, endLine]: CodeOf<"call">): CppType {
  if (callee[0] === "member") return callMember(frame, callee, args, siteOf(startLine, endLine, callee[4]));
  const site = siteOf(startLine, endLine, callee[0] === "name" ? callee[2] : startLine);
  if (callee[0] === "name" && !frame.local(callee[1])) return callName(frame, callee[1], args, site);
  const picked = callee[0] === "call" ? frame.macros.reduce(callee, site) : callee;
  if (picked !== callee && picked[0] === "name") return evaluateCall(frame, ["call", picked, args, startLine, endLine]);
  return callValue(frame, frame.evaluate(callee), frame.evaluateAll(args), site);
}

function callName(frame: Frame, text: string, args: readonly Code[], site: CodeSite): CppType {
  const { macros, scope, bindings } = frame;
  referToTemplateArguments(frame, text, site);
  const { parts, isBuiltin, pointers } = frame.program.spelling(text);
  if (parts.length === 0 || isBuiltin || pointers > 0 || scope.templateParameters.has(text) || bindings?.has(text)) {
    return makeTemporary(frame, frame.type(text), frame.evaluateAll(args), site);
  }
  const isWord = text === parts[0]?.name;
  let definitions = isWord ? macros.named(text, site.line) : NO_ENTITIES;
  const found = frame.lookup(text, definitions.length > 0);
  if (isWord && found.length + definitions.length === 0) definitions = macros.unseen(text);
  const expanded = definitions.length > 0 ? macros.expand(definitions, args, site) : undefined;
  // One configuration's macro can be another's function, and a template's hooks may be defined under a macro's name.
  const isFunctionToo = found.some(({ entity }) => isCallable(entity)) || frame.program.libraries.function(text);
  if (expanded && !isFunctionToo && !(frame.isTemplate && definitions.every(isObjectLike))) return expanded;
  if (!expanded && looksLikeMacro(text)) macros.expandGiven(args, site);
  const types = frame.evaluateAll(args);
  const called = callFound(frame, text, found, types, site);
  const result = expanded && !isFunctionToo ? expanded : called;
  const call = { name: text, args: types, codes: args, site };
  const { self } = frame;
  const isInherited = self && isWord && found.every((each) => isLeftToLibrary(frame, each));
  return (
    callModelledFunction(frame, call) ??
    (isInherited ? callModelledMethod(frame, { ...call, self }) : undefined) ??
    result
  );
}

/** A method that the repository declares and does not define, such as a signal. */
function isLeftToLibrary({ program }: Frame, { entity, owner }: Found): boolean {
  return (
    owner !== undefined && entity.symbol.declarationOnly === true && program.linker.definitionsOf(entity).length === 0
  );
}

function callFound(
  frame: Frame,
  text: string,
  ordinary: readonly Found[],
  types: readonly CppType[],
  site: CodeSite,
): CppType {
  const { program, scope } = frame;
  const { parts } = program.spelling(text);
  const name = parts.at(-1)?.name ?? "";
  const isQualified = parts.length > 1;
  const looksAtArguments = !isQualified && !ordinary.some(({ owner }) => owner);
  const associated = looksAtArguments ? program.lookup.associated(name, types, scope) : [];
  if (looksAtArguments && frame.isTemplate && types.some(isUnknown)) guessHook(frame, name, types, site);
  const found = [...ordinary, ...associated.filter(({ entity }) => !ordinary.some((each) => each.entity === entity))];
  const explicit = frame.templateArguments(parts.at(-1));
  const first = found[0];
  frame.observer.mention?.(
    name,
    site.line,
    found.map(({ entity }) => entity),
  );
  if (!first) return callUnresolved(frame, text, explicit ?? [], types, site);
  if (isVariable(first.entity)) return callValue(frame, readVariable(frame, found, site), types, site);
  if (!found.some(({ entity }) => isCallable(entity))) return makeTemporary(frame, frame.type(text), types, site);
  // One configuration's `using std::make_unique;` can be another's stand-in for it.
  if (
    explicit &&
    !first.owner &&
    program.catalog
      .viewFrom(scope.file)
      .usingsOf(name)
      .some(({ target }) => target.startsWith("std::"))
  )
    callLibraryFunction(frame, name, explicit, types, site);
  noteMaking(frame, name, explicit);
  const object = first.owner && frame.self;
  const matches = program.overloads.choose(found, { types, object, explicit });
  return invoke(frame, matches, "call", site, isQualified ? undefined : object);
}

function callUnresolved(
  frame: Frame,
  text: string,
  explicit: readonly CppType[],
  args: readonly CppType[],
  site: CodeSite,
): CppType {
  const { program, self } = frame;
  const spelling = program.spelling(text);
  const name = spelling.parts.at(-1)?.name ?? "";
  const qualifier = spelling.parts.length > 1 ? qualifierOf(program, spelling, frame.scope, frame.bindings) : undefined;
  if (qualifier && qualifier.kind !== "namespace" && isUnknown(qualifier))
    return guessMethod(frame, name, args, site, explicit);
  const base = self && !qualifier ? program.hierarchy.libraryPartOf(self) : undefined;
  if (base && isWellKnown(base)) return libraryMember(base, name);
  const type = libraryType(name, explicit);
  if (isWellKnown(type) || isLock(type)) return makeTemporary(frame, type, args, site);
  callLibraryFunction(frame, name, explicit, args, site);
  if (spelling.parts[0]?.name !== "std") callGenerated(frame, name, site);
  if (base && name === "shared_from_this") return libraryMember(base, name);
  const result = libraryResult(name, explicit, args);
  return qualifier || result !== OPAQUE ? result : program.types.undeclared(result, frame.scope);
}

function callMember(frame: Frame, member: CodeOf<"member">, args: readonly Code[], site: CodeSite): CppType {
  const self = objectOf(frame, member);
  referToTemplateArguments(frame, member[3], site);
  const types = frame.evaluateAll(args);
  const part = frame.program.spelling(member[3]).parts.at(-1);
  const found = membersOf(frame, self, member[3]);
  const written = callMemberOf(frame, self, member, found, types, site);
  const renamed = renamedMember(frame, member, site);
  const expanded = renamed && callMemberOf(frame, self, renamed, membersOf(frame, self, renamed[3]), types, site);
  const result = expanded && found.length === 0 ? expanded : written;
  // A library that the repository holds a copy of is modelled too, as its templates hide what it calls.
  const isModelled =
    part &&
    (found.every((each) => isLeftToLibrary(frame, each)) ||
      (self.args.length > 0 && frame.program.libraries.method(self.name, part.name)));
  if (!isModelled) return result;
  return (
    callModelledMethod(frame, {
      name: part.name,
      self,
      args: types,
      codes: args,
      explicit: frame.templateArguments(part),
      site,
    }) ?? result
  );
}

/** `item.SAVE(archive)` after `#define SAVE save`. A class may define the method under either name. */
function renamedMember(frame: Frame, member: CodeOf<"member">, site: CodeSite): CodeOf<"member"> | undefined {
  const [tag, object, operator, name, line] = member;
  const reduced = looksLikeMacro(name) ? frame.macros.reduce(["name", name, line], site) : undefined;
  return reduced?.[0] === "name" && reduced[1] !== name ? [tag, object, operator, reduced[1], line] : undefined;
}

function callMemberOf(
  frame: Frame,
  object: CppType,
  member: CodeOf<"member">,
  found: readonly Found[],
  types: readonly CppType[],
  site: CodeSite,
): CppType {
  const { program } = frame;
  const { parts } = program.spelling(member[3]);
  const name = parts.at(-1)?.name ?? "";
  if (name.startsWith("~")) {
    destroy(frame, object, site, "pointee");
    return OPAQUE;
  }
  if (isUnknown(object) || object.isUndeclared)
    return guessMethod(frame, name, types, site, frame.templateArguments(parts.at(-1)));

  frame.observer.mention?.(
    name,
    site.line,
    found.map(({ entity }) => entity),
  );
  if (found.some(({ entity }) => isFunction(entity))) {
    const explicit = frame.templateArguments(parts.at(-1));
    const matches = program.overloads.choose(found, { types, object, explicit });
    noteMaking(frame, name, explicit);
    return invoke(
      frame,
      matches,
      "call",
      site,
      parts.length === 1 && !isHeldByValue(object, member) ? object : undefined,
    );
  }
  if (found.length > 0) return callValue(frame, readVariable(frame, found, site), types, site);
  if (program.hierarchy.ancestorsOf(object).some(isUnknown)) return guessMethod(frame, name, types, site);
  const container = program.hierarchy.libraryPartOf(object);
  if (!container) return OPAQUE;
  callLibraryMethod(frame, container, name, types, site);
  return libraryMember(container, name);
}

/** What a factory makes is decided in its instances, too late for a summary, so its name must tell. */
function noteMaking({ observer }: Frame, name: string, explicit: readonly CppType[] | undefined): void {
  if (explicit?.[0] && /make|create|new|emplace|add|register/i.test(name)) observer.making?.(explicit[0]);
}

/** A variable or a field that is no reference is of exactly its declared class. */
function isHeldByValue(object: CppType, [, [tag], operator]: CodeOf<"member">): boolean {
  return operator === "." && (tag === "name" || tag === "member") && isObject(object) && !object.reference;
}

function callValue(frame: Frame, value: CppType, args: readonly CppType[], site: CodeSite): CppType {
  const { members, overloads } = frame.program;
  if (isObject(value)) {
    const matches = overloads.choose(members.named(value, "operator()"), { types: args, object: value });
    return invoke(frame, matches, "call", site, value);
  }
  const origins = value.origins.filter((origin) => !frame.isCovered(origin));
  if (origins.length > 0) frame.observer.indirectCall?.(origins, site);
  if (value.kind !== "function") return UNKNOWN;
  const [result = UNKNOWN, ...parameters] = value.args;
  passArguments(frame, args, parameters, site);
  return result;
}

/** In a template, an argument of unknown type may bring any function of that name that takes it as a class. */
function guessHook({ program, observer }: Frame, name: string, args: readonly CppType[], site: CodeSite): void {
  for (const hook of observer.edge ? program.catalog.anywhere(keys.free(name)) : []) {
    if (!isFunction(hook) || hook.symbol.declarationOnly || !acceptsCount(hook, args.length)) continue;
    const takesClass = (parameter: CppType, index: number) =>
      parameter.kind === "class" && isUnknown(args[index] ?? OPAQUE);
    if (program.types.parametersOf(hook).some(takesClass)) observer.edge?.(hook, "call", "guess", site);
  }
}

/** A call on an object of unknown type may mean any method of that name and arity. */
function guessMethod(
  frame: Frame,
  name: string,
  args: readonly CppType[],
  site: CodeSite,
  explicit?: readonly CppType[],
): CppType {
  if (explicit?.length) frame.observer.instantiation?.(name, explicit);
  for (const slot of namesakeSlots(name, args.length)) frame.observer.edge?.(slot, "call", "guess", site);
  return UNKNOWN;
}
