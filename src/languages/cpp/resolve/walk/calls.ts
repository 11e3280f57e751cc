// Resolves call expressions. A name that is called may be a function, a method, a class, a variable or a macro.

import type { CodeOf, CppCode } from "../../detail.ts";
import { looksLikeMacro } from "../../mask/tokens.ts";
import { isCallable, isVariable, NO_ENTITIES } from "../names/entity.ts";
import { qualifierOf } from "../names/qualifiers.ts";
import { isLock, isWellKnown, libraryMember, libraryResult, libraryType } from "../types/library.ts";
import { type CppType, type Found, holdsFunctions, isUnknown, OPAQUE, typeWith } from "../types/type.ts";
import { readVariadic } from "./callbacks.ts";
import { invoke, makeTemporary } from "./construction.ts";
import type { Frame } from "./frame.ts";
import { callGenerated } from "./generated.ts";
import { guessHook, guessMethod } from "./guesses.ts";
import { callLibraryFunction } from "./library-calls.ts";
import { isObjectLike } from "./macros.ts";
import { callMember } from "./member-calls.ts";
import { callModelledFunction, callModelledMethod, isLeftToLibrary } from "./modelled-calls.ts";
import { type CodeSite, siteOf } from "./observer.ts";
import { noteMaking } from "./reach.ts";
import { readVariable, referToTemplateArguments } from "./references.ts";
import { callValue } from "./value-calls.ts";

export function evaluateCall(frame: Frame, [, callee, args, startLine, endLine]: CodeOf<"call">): CppType {
  if (callee[0] === "member") return callMember(frame, callee, args, siteOf(startLine, endLine, callee[4]));
  const site = siteOf(startLine, endLine, callee[0] === "name" ? callee[2] : startLine);
  if (callee[0] === "name" && !frame.local(callee[1])) return callName(frame, callee[1], args, site);
  const picked = callee[0] === "call" ? frame.macros.reduce(callee, site) : callee;
  if (picked !== callee && picked[0] === "name") return evaluateCall(frame, ["call", picked, args, startLine, endLine]);
  return callValue(frame, frame.evaluate(callee), frame.evaluateAll(args), site);
}

function callName(frame: Frame, text: string, args: readonly CppCode[], site: CodeSite): CppType {
  const { macros, scope, bindings } = frame;
  referToTemplateArguments(frame, text, site);
  if (text === "va_arg" && args[1]?.[0] === "name") return readVariadic(frame, frame.type(args[1][1]));
  const { parts, isBuiltin, pointers } = frame.program.spelling(text);
  if (parts.length === 0 || isBuiltin || pointers > 0 || scope.templateParameters.has(text) || bindings?.has(text)) {
    return makeTemporary(frame, frame.type(text), frame.evaluateAll(args), site);
  }
  const isWord = text === parts[0]?.name;
  let definitions = isWord ? macros.named(text, site.line) : NO_ENTITIES;
  const found = frame.lookup(text, definitions.length > 0);
  if (isWord && found.length + definitions.length === 0) definitions = macros.unseen(text);
  const expanded = definitions.length > 0 ? macros.expand(definitions, args, site) : undefined;
  // One configuration's macro can be another's function.
  const isFunctionToo = found.some(({ entity }) => isCallable(entity)) || frame.program.libraries.function(text);
  // After `#define SAVE save`, a header that the template cannot see may define a hook as `SAVE`.
  const mayNameHook = frame.isTemplate && definitions.every(isObjectLike);
  if (expanded && !isFunctionToo && !mayNameHook) return expanded;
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
  if (isVariable(first.entity)) return callValue(frame, readVariable(frame, found, site, "holder"), types, site);
  if (!found.some(({ entity }) => isCallable(entity))) return makeTemporary(frame, frame.type(text), types, site);
  // One configuration's `using std::make_unique;` can be another's stand-in for it.
  const usings = explicit && !first.owner ? program.catalog.viewFrom(scope.file).usingsOf(name) : [];
  if (explicit && usings.some(({ target }) => target.startsWith("std::")))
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
  const value = qualifier || result !== OPAQUE ? result : program.types.undeclared(result, frame.scope);
  // `bind(run, 1)` and `make_pair(id, run)` hold what they were given.
  const origins = args.flatMap((arg) => (holdsFunctions(arg) || isUnknown(arg) ? arg.origins : []));
  return origins.length > 0 && value.kind !== "builtin" ? typeWith(value, { origins }) : value;
}
