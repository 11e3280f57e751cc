// Names that are not called: variables, fields, object-like macros, and functions taken as values.

import { type CodeOf, type CppCode, someCode } from "../../detail.ts";
import { BUILTIN_WORDS, lastName } from "../../spelling.ts";
import { type Entity, isCallable, isMacro, isVariable, NO_ENTITIES } from "../names/entity.ts";
import { libraryMember, libraryVariable } from "../types/library.ts";
import {
  type CppType,
  eitherOf,
  type Found,
  functionType,
  mayHoldFunction,
  pointerTo,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { joinSignature, takenFrom, undeclaredField } from "./callbacks.ts";
import type { Frame } from "./frame.ts";
import { isObjectLike } from "./macros.ts";
import { type CodeSite, siteOf } from "./observer.ts";
import { objectOf } from "./operators.ts";
import { refer } from "./reach.ts";

/** A `holder` is a variable that is called or given a function, so its type need not show that it may hold one. */
type Role = "holder" | undefined;

export function evaluateName(frame: Frame, [, text, line]: CodeOf<"name">, role?: Role): CppType {
  const { macros, self } = frame;
  const local = frame.local(text);
  if (local) {
    frame.observer.mention?.(text, line, NO_ENTITIES);
    local.rerun?.(line);
    return local;
  }
  if (text === "this") return self ? pointerTo(self) : UNKNOWN;
  const { parts, isBuiltin, pointers } = frame.program.spelling(text);
  const name = parts.at(-1)?.name;
  if (!name || isBuiltin || pointers > 0 || frame.scope.templateParameters.has(text)) return UNKNOWN;

  const site = siteOf(line, line);
  let definitions = text === name ? macros.named(name, line).filter(isObjectLike) : [];
  // The free names of a macro are mostly its users' locals, not worth a search of the repository.
  const isFree = isMacro(frame.entity);
  const found = frame.lookup(text, isFree || definitions.length > 0);
  if (text === name && !isFree && found.length + definitions.length === 0)
    definitions = macros.unseen(name).filter(isObjectLike);
  const expanded = definitions.length > 0 ? macros.expand(definitions, undefined, site) : undefined;
  if (found.length === 0) return expanded ?? libraryVariable(name, parts[0]?.name === "std");
  const value = takeValue(frame, name, found, site, role);
  return self && found[0]?.entity.symbol.kind === "field" ? seenThrough(self, value) : value;
}

export function evaluateMember(frame: Frame, code: CodeOf<"member">, role?: Role): CppType {
  const [, , , text, line] = code;
  const object = objectOf(frame, code);
  const found = membersOf(frame, object, text);
  if (found.length > 0) return seenThrough(object, takeValue(frame, lastName(text), found, siteOf(line, line), role));
  const holder = frame.program.hierarchy.libraryPartOf(object);
  const member = takenFrom(object, holder ? libraryMember(holder, text) : UNKNOWN);
  return role && member.origins.length === 0
    ? typeWith(member, { origins: [undeclaredField(frame, object, text)] })
    : member;
}

/**
 * Whether it is the address of a function or of a global. Comparing one runs nothing:
 *   if (filter->type == &udp_type) …    // no way into the functions of that table
 */
export function isMereAddress(frame: Frame, code: CppCode): boolean {
  const operand = code[0] === "operator" && code[1] === "&" && code[2].length === 1 ? code[2][0] : undefined;
  const [tag, name, line] = operand ?? code;
  if (tag !== "name" || frame.local(name) || frame.macros.named(name, line).length > 0) return false;
  const found = frame.lookup(name, true);
  const isAddressed = ({ entity }: Found) => isCallable(entity) || (operand && entity.symbol.kind === "variable");
  return found.length > 0 && found.every(isAddressed);
}

/** A template is taken to call the functions among its arguments, as in `Delegate::create<&Pump::start>(pump)`. */
export function referToTemplateArguments(frame: Frame, text: string, site: CodeSite): void {
  if (!frame.observer.edge || !text.includes("<")) return;
  for (const [name] of text.matchAll(/(?<=[<,]&?)[A-Za-z_][\w:]*(?=[>,])/g)) {
    const isType = BUILTIN_WORDS.has(name) || name.startsWith("std::") || frame.scope.templateParameters.has(name);
    const found = isType ? [] : frame.lookup(name, true).filter(({ entity }) => isCallable(entity));
    if (found.length > 0) takeValue(frame, lastName(name), found, site);
  }
}

/** The members that `object.text` denotes. */
export function membersOf(frame: Frame, object: CppType, text: string): readonly Found[] {
  const { members } = frame.program;
  if (object.kind !== "class") return [];
  const { parts } = frame.program.spelling(text);
  const name = parts.at(-1)?.name ?? "";
  const qualified = parts.length > 1 ? frame.lookup(text) : [];
  const found = qualified.length > 0 ? qualified : members.named(object, name);
  return found.length > 0 ? found : members.definedElsewhere(object, name);
}

/** The value of a global or a field. Using a global reaches its initializer. */
export function readVariable(frame: Frame, found: readonly Found[], site: CodeSite, role?: Role): CppType {
  const first = found[0];
  if (!first) return UNKNOWN;
  const { observer, program } = frame;
  const type = found.length > 1 ? eitherOf(found.map((each) => frame.typeOf(each))) : frame.typeOf(first);
  const isUse = first.entity.symbol.kind === "variable" && observer.edge !== undefined;
  const holdsFunctions = mayHoldFunction(type) || (role !== undefined && type.kind !== "class");
  if (!holdsFunctions && !isUse) return type;
  const definitions = found.flatMap(({ entity }) => program.linker.definitionsOf(entity, frame.entity.file));
  for (const global of isUse ? definitions : []) {
    if (global !== frame.entity && initializerRunsCode(global, type)) observer.edge?.(global, "use", "exact", site);
  }
  return holdsFunctions ? typeWith(type, { origins: definitions.map((entity) => ({ entity })) }) : type;
}

function takeValue(frame: Frame, name: string, found: readonly Found[], site: CodeSite, role?: Role): CppType {
  const entities = found.map(({ entity }) => entity);
  const functions = entities.filter(isCallable);
  const first = found[0];
  frame.observer.mention?.(name, site.line, entities);
  if (!first || functions.length === 0)
    return readVariable(
      frame,
      found.filter(({ entity }) => isVariable(entity)),
      site,
      role,
    );
  refer(frame, functions, site, first.owner);
  for (const taken of functions) joinSignature(frame, taken);
  return typeWith(functionType(frame.typeOf(first), []), { origins: functions.map((entity) => ({ entity })) });
}

function initializerRunsCode({ declaration: { code } }: Entity, type: CppType): boolean {
  if (!code) return false;
  const isConstructed = type.kind === "class" && (type.pointers === 0 || type.isArray);
  return isConstructed || namesCode(code);
}

/** Whether an initializer is more than literals. */
export function namesCode(code: readonly CppCode[]): boolean {
  return someCode(code, ([tag]) => tag === "name" || tag === "new");
}

/** The field of a const object is const. */
function seenThrough(object: CppType, field: CppType): CppType {
  return object.isConst && field.pointers === 0 && !field.reference ? typeWith(field, { isConst: true }) : field;
}
