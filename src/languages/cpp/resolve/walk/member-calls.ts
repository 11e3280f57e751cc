// Resolves `object.name(…)` and `object->name(…)`.

import type { CodeOf, CppCode } from "../../detail.ts";
import { looksLikeMacro } from "../../mask/tokens.ts";
import { isFunction } from "../names/entity.ts";
import { libraryMember } from "../types/library.ts";
import {
  type CppType,
  type Found,
  isObject,
  isUnknown,
  mayHoldFunction,
  namesCallback,
  OPAQUE,
  UNKNOWN,
} from "../types/type.ts";
import { callThrough, fill, takenFrom, undeclaredField } from "./callbacks.ts";
import { invoke } from "./construction.ts";
import type { Frame } from "./frame.ts";
import { guessMethod } from "./guesses.ts";
import { callLibraryMethod } from "./library-calls.ts";
import { callModelledMethod, isLeftToLibrary } from "./modelled-calls.ts";
import type { CodeSite } from "./observer.ts";
import { objectOf } from "./operators.ts";
import { destroy } from "./parts.ts";
import { noteMaking } from "./reach.ts";
import { membersOf, readVariable, referToTemplateArguments } from "./references.ts";
import { callValue } from "./value-calls.ts";

export function callMember(frame: Frame, member: CodeOf<"member">, args: readonly CppCode[], site: CodeSite): CppType {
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
      selfCode: member[1],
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
  // C has no methods, so there the member is a pointer.
  const mayBePointer = found.length === 0 && (frame.entity.file.path.endsWith(".c") || namesCallback(name));
  if (mayBePointer) callThrough(frame, [undeclaredField(frame, object, name)], site);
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
  if (found.length > 0) return callValue(frame, readVariable(frame, found, site, "holder"), types, site);
  if (program.hierarchy.ancestorsOf(object).some(isUnknown)) return guessMethod(frame, name, types, site);
  const container = program.hierarchy.libraryPartOf(object);
  if (!container) return OPAQUE;
  callLibraryMethod(frame, container, name, types, site, frame.templateArguments(parts.at(-1)));
  const result = libraryMember(container, name);
  if (!mayHoldFunction(container)) return result;
  // A pair's field is no method: `entry.second(job)`.
  if (name === "first" || name === "second") return callValue(frame, takenFrom(object, result), types, site);
  fill(frame, object, member[1], types);
  if (name === "swap") fill(frame, types[0] ?? UNKNOWN, undefined, [object]);
  return takenFrom(object, result);
}

/** A variable or a field that is no reference is of exactly its declared class. */
function isHeldByValue(object: CppType, [, [tag], operator]: CodeOf<"member">): boolean {
  return operator === "." && (tag === "name" || tag === "member") && isObject(object) && !object.reference;
}
