// Declares and initializes variables, fields and bases.

import type { CodeOf } from "../../detail.ts";
import { lastName } from "../../spelling.ts";
import { isVariable } from "../names/entity.ts";
import { elementOf, withDeducedArguments } from "../types/library.ts";
import {
  asAuto,
  type CppType,
  type Found,
  isObject,
  isUnknown,
  OPAQUE,
  pointee,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { fill, functionsIn, takenFrom } from "./callbacks.ts";
import { construct, initialize, invoke } from "./construction.ts";
import type { Frame } from "./frame.ts";
import { callModelledMethod } from "./modelled-calls.ts";
import { type CodeSite, siteOf } from "./observer.ts";
import { applyOperator } from "./operators.ts";
import { destroy } from "./parts.ts";
import { reach } from "./reach.ts";
import { referToTemplateArguments } from "./references.ts";

export function declareVariable(
  frame: Frame,
  [, name, written, form, args, startLine, endLine]: CodeOf<"variable">,
): CppType {
  const { entity, observer } = frame;
  const site = siteOf(startLine, endLine);
  if (form !== "given") referToTemplateArguments(frame, written, site);
  const values = frame.evaluateAll(args);
  const first = values[0] ?? UNKNOWN;
  const value = form === "element" ? iterate(frame, first, site) : first;
  const items = value.kind === "list" ? value.args : form === "element" ? [value] : values;
  const type = /\bauto\b/.test(written)
    ? asAuto(written, items[0] ?? UNKNOWN)
    : withDeducedArguments(frame.type(written), items);

  if (form === "direct")
    construct(frame, type.isArray ? typeWith(type, { pointers: 0 }) : type, values, "construct", site);
  else if (form !== "given") initialize(frame, type, value, site);
  if (form !== "given" && entity.symbol.kind !== "field") destroy(frame, type, site);

  const origins = items.flatMap((item) => functionsIn(frame, item, type));
  if (isVariable(entity) && frame.depth === 1) observer.flow?.(origins, { entity });
  else if (name.includes(",")) bindParts(frame, name.split(","), type, site);
  else frame.declare(name, origins.length > 0 || value.rerun ? typeWith(type, { origins, rerun: value.rerun }) : type);
  return type;
}

/** An entry of a constructor's initializer list. */
export function initializeMember(frame: Frame, [, name, args, startLine, endLine]: CodeOf<"initialize">): CppType {
  const values = frame.evaluateAll(args);
  const field = fieldNamed(frame, name);
  if (field) {
    frame.observer.mention?.(name, startLine, [field.entity]);
    fill(frame, typeWith(frame.typeOf(field), { origins: [{ entity: field.entity }] }), undefined, values);
  }
  construct(
    frame,
    field ? frame.typeOf(field) : baseNamed(frame, name),
    values,
    "construct",
    siteOf(startLine, endLine),
  );
  return OPAQUE;
}

/** The names of the fields and classes in the initializer list of the constructor being walked. */
export function initializedNames(frame: Frame): Set<string> {
  const written = frame.code.flatMap((code) => (code[0] === "initialize" ? [code[1]] : []));
  return new Set(written.map((name) => (fieldNamed(frame, name) ? name : baseNamed(frame, name).name)));
}

function fieldNamed({ self, program }: Frame, name: string): Found | undefined {
  return self && program.members.named(self, name).find(({ entity }) => entity.symbol.kind === "field");
}

function baseNamed(frame: Frame, name: string): CppType {
  const ancestors = frame.self ? frame.program.hierarchy.ancestorsOf(frame.self) : [];
  return ancestors.find((each) => each.name === lastName(name)) ?? frame.type(name);
}

/** `auto [key, value] = …`. */
function bindParts(frame: Frame, names: readonly string[], whole: CppType, site: CodeSite): void {
  // A class that has `get<0>()` is taken apart by that, and not by its fields.
  const getters = whole.kind === "class" ? frame.program.members.named(whole, "get").map(({ entity }) => entity) : [];
  reach(
    frame,
    getters.filter(({ declaration }) => declaration.templateParameters),
    "implicit",
    site,
  );
  const parts =
    whole.kind === "class" ? frame.program.members.fieldsOf(whole).map((field) => frame.typeOf(field)) : whole.args;
  for (const [index, name] of names.entries())
    frame.declare(name, takenFrom(whole, typeWith(parts[index] ?? UNKNOWN, { reference: "&" })));
}

/** What `for (x : range)` gives, and the calls that it makes. */
function iterate(frame: Frame, range: CppType, site: CodeSite): CppType {
  const { members, lookup, overloads, hierarchy } = frame.program;
  if (range.kind === "list") return range.args[0] ?? UNKNOWN;
  if (range.pointers > 0 || range.kind === "function") return pointee(range);
  const [begin = UNKNOWN, end = UNKNOWN] = ["begin", "end"].map((name) => {
    const methods = members.named(range, name);
    const free = methods.length === 0 && isObject(range) ? lookup.associated(name, [range], frame.scope) : [];
    if (free.length > 0) return invoke(frame, overloads.viable(free, { types: [range] }), "implicit", site);
    const matches = overloads.choose(methods, { types: [], object: range });
    return invoke(frame, matches, "implicit", site, range);
  });
  const container = hierarchy.libraryPartOf(range);
  if (isUnknown(begin) && container) {
    const modelled = callModelledMethod(frame, { name: "operator[]", self: container, args: [], site });
    return takenFrom(range, modelled ?? elementOf(container));
  }
  const iterator = typeWith(begin, { isTemporary: false });
  applyOperator(frame, "!=", [iterator, end], site);
  applyOperator(frame, "++", [iterator], site);
  return applyOperator(frame, "*", [iterator], site);
}
