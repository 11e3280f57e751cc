// Template arguments: which specialization they select, and what they bind.

import { preferring } from "../../../../support/collections.ts";
import type { Entity } from "../names/entity.ts";
import type { CppProgram } from "../program.ts";
import { Bindings } from "./bindings.ts";
import { type CppType, couldBeSame, decayed, isUnknown, typeWith, UNKNOWN } from "./type.ts";

/** A class that is not itself a template takes the arguments for the template around it. */
export function bindTemplate(program: CppProgram, template: Entity, args: readonly CppType[]): Bindings {
  const { templateParameters, specializes } = template.declaration;
  if (!templateParameters && template.parent) return bindTemplate(program, template.parent, args);
  const bound = new Map<string, CppType>();
  if (specializes) deduceAll(program.types.patternOf(template), args, bound);
  else {
    const defaultOf = (text: string) => program.types.read(text, program.scopes.around(template), new Bindings(bound));
    templateParameters?.forEach(({ name, type }, index) => {
      bound.set(name, args[index] ?? (type ? defaultOf(type) : UNKNOWN));
    });
  }
  return new Bindings(bound);
}

/** Binds the template parameters in each pattern so that it becomes the actual type. */
export function deduceAll(
  patterns: readonly CppType[],
  actuals: readonly CppType[],
  bindings: Map<string, CppType>,
): void {
  for (let index = 0; index < patterns.length; index++)
    deduce(patterns[index] as CppType, actuals[index] ?? UNKNOWN, bindings);
}

/** A longer pack is taken as unknown. */
const MAX_PACK_LENGTH = 8;

/** What `Args&&... args` makes of these arguments. Each stays an lvalue or an rvalue, as `std::forward` keeps it. */
export function deducePack(actuals: readonly CppType[]): CppType {
  if (actuals.length > MAX_PACK_LENGTH) return UNKNOWN;
  const args = actuals.map((actual) => {
    const reference = actual.isTemporary || actual.reference === "&&" ? "&&" : "&";
    if (actual.kind === "list") return UNKNOWN;
    return actual.kind === "builtin" || isUnknown(actual)
      ? decayed(actual)
      : typeWith(actual, { reference, isArray: false });
  });
  return typeWith(UNKNOWN, { kind: "list", args, isPack: true });
}

function deduce(pattern: CppType, actual: CppType, bindings: Map<string, CppType>): void {
  if (pattern.kind === "parameter") {
    if (actual.pointers < pattern.pointers || bindings.has(pattern.name) || actual.kind === "list") return;
    const bound = decayed(typeWith(actual, { pointers: actual.pointers - pattern.pointers }));
    // `T&` and `T*` keep the constness of what they are given.
    const keepsConst = actual.isConst && !pattern.isConst && (pattern.reference !== "" || pattern.pointers > 0);
    bindings.set(pattern.name, keepsConst ? typeWith(bound, { isConst: true }) : bound);
  } else if (pattern.name === actual.name) {
    deduceAll(pattern.args, actual.args, bindings);
  }
}

/** Of a template and its specializations, those that the arguments could select. */
export function selectSpecializations(
  program: CppProgram,
  templates: readonly Entity[],
  args: readonly CppType[],
): readonly Entity[] {
  const isSpecialization = ({ declaration }: Entity) => declaration.specializes !== undefined;
  if (!templates.some(isSpecialization)) return templates;
  const possible = preferring(templates, (each) => matches(program.types.patternOf(each), args, "possibly"));
  const certain = possible.filter(
    (each) => isSpecialization(each) && matches(program.types.patternOf(each), args, "surely"),
  );
  const full = certain.filter(({ declaration }) => declaration.templateParameters?.length === 0);
  if (full.length > 0) return full;
  return certain.length > 0 ? possible.filter(isSpecialization) : possible;
}

function matches(patterns: readonly CppType[], args: readonly CppType[], how: "possibly" | "surely"): boolean {
  return patterns.every((pattern, index) => {
    const arg = args[index] ?? UNKNOWN;
    if (pattern.kind === "parameter" && arg.pointers >= pattern.pointers) return true;
    if (isUnknown(arg) || pattern.kind === "unknown") return how === "possibly";
    // Arguments that are left out have defaults, which are not known.
    const inner = arg.args.length < pattern.args.length ? "possibly" : how;
    return pattern.pointers === arg.pointers && couldBeSame(pattern, arg) && matches(pattern.args, arg.args, inner);
  });
}
