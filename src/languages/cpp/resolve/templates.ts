// Template arguments: which specialization they select, and what they bind.
import type { NamePart, Spelling } from "../spelling.ts";
import type { Entity } from "./catalog.ts";
import type { Scope } from "./scopes.ts";
import { type Bindings, couldBeSame, deduce, isUnknown, type Type, UNKNOWN } from "./types.ts";

/** The part of name look-up that reading a template's head needs. */
export interface TypeReader {
  spelling(text: string): Spelling;
  scopeAround(entity: Entity): Scope;
  type(text: string, scope: Scope, bindings?: Bindings): Type;
  templateArguments(part: NamePart | undefined, scope: Scope, bindings?: Bindings): Type[] | undefined;
}

/** A class that is not itself a template takes the arguments for the template around it. */
export function bindingsOf(template: Entity, args: readonly Type[], reader: TypeReader): Bindings {
  const { templateParameters, specializes } = template.declaration;
  if (!templateParameters && template.parent) return bindingsOf(template.parent, args, reader);
  const bindings = new Map<string, Type>();
  if (specializes) {
    for (const [index, pattern] of patternOf(template, reader).entries())
      deduce(pattern, args[index] ?? UNKNOWN, bindings);
    return bindings;
  }
  for (const [index, { name, type }] of (templateParameters ?? []).entries()) {
    bindings.set(name, args[index] ?? (type ? reader.type(type, reader.scopeAround(template), bindings) : UNKNOWN));
  }
  return bindings;
}

/** Of a template and its specializations, those that the arguments could select. */
export function selectSpecializations(
  templates: readonly Entity[],
  args: readonly Type[],
  reader: TypeReader,
): readonly Entity[] {
  if (!templates.some(({ declaration }) => declaration.specializes)) return templates;
  const possible = templates.filter((template) => matchesAll(patternOf(template, reader), args, false));
  const certain = possible.filter(
    (template) => template.declaration.specializes && matchesAll(patternOf(template, reader), args, true),
  );
  const full = certain.filter(({ declaration }) => declaration.templateParameters?.length === 0);
  if (full.length > 0) return full;
  if (certain.length > 0) return possible.filter(({ declaration }) => declaration.specializes);
  return possible.length > 0 ? possible : templates;
}

function patternOf(template: Entity, reader: TypeReader): readonly Type[] {
  const { specializes } = template.declaration;
  return (
    (specializes &&
      reader.templateArguments(reader.spelling(specializes).parts.at(-1), reader.scopeAround(template))) ||
    []
  );
}

function matchesAll(patterns: readonly Type[], args: readonly Type[], surely: boolean): boolean {
  return patterns.every((pattern, index) => {
    const arg = args[index];
    if (pattern.kind === "parameter")
      return pattern.pointers === 0 || (arg && arg.pointers > 0) || (!surely && isUnknown(arg ?? UNKNOWN));
    if (!arg || isUnknown(arg) || isUnknown(pattern)) return !surely;
    return (
      pattern.pointers === arg.pointers &&
      couldBeSame(pattern, arg) &&
      matchesAll(pattern.args, arg.args, surely && arg.args.length >= pattern.args.length)
    );
  });
}
