// Finds the arguments with which the repository instantiates a template, so that its dependent code can be resolved.
import { remembered, uniqueBy } from "../../../support/collections.ts";
import type { Parameter } from "../detail.ts";
import { wordsFor } from "./mentions.ts";
import { type Entity, has, isFunction } from "./names/entity.ts";
import { isHeader } from "./names/includes.ts";
import type { Program } from "./program.ts";
import type { Surveys } from "./survey.ts";
import { bindTemplate, selectSpecializations } from "./types/templates.ts";
import { type Bindings, describeTypes, isUnknown, type Type, UNKNOWN } from "./types/type.ts";
import type { Instance } from "./walk/frame.ts";

/** How many instances of one template are kept, and through how many other templates their arguments are traced. */
const MAX_INSTANCES = 32;
const MAX_DEPTH = 4;

interface TemplateUse {
  readonly user: Entity;
  readonly args: readonly Type[];
}

export class Instances {
  readonly #program: Program;
  readonly #surveys: Surveys;
  readonly #uses = new Map<Entity, readonly TemplateUse[]>();
  /** By the depth that is left. */
  readonly #argumentLists = Array.from(
    { length: MAX_DEPTH + 1 },
    () => new Map<Entity, readonly (readonly Type[])[]>(),
  );

  constructor(program: Program, surveys: Surveys) {
    this.#program = program;
    this.#surveys = surveys;
  }

  of(entity: Entity, depth = MAX_DEPTH): readonly Instance[] {
    const { owner, own } = this.#templatesAround(entity);
    const ofClass = owner ? this.#argumentsOf(owner, depth) : [];
    const ofFunction = own.length > 0 ? this.#argumentsOf(entity, depth) : [];
    if (ofClass.length + ofFunction.length === 0) return [];
    return (ofClass.length > 0 ? ofClass : [[]])
      .flatMap((classArgs) => (ofFunction.length > 0 ? ofFunction : [[]]).map((args) => ({ classArgs, args })))
      .slice(0, MAX_INSTANCES)
      .map(({ classArgs, args }) => this.with(entity, classArgs, args));
  }

  /** The instance that has these arguments for its class template and for itself. */
  with(entity: Entity, classArgs: readonly Type[], args: readonly Type[]): Instance {
    const { owner, repeated, own } = this.#templatesAround(entity);
    const outer = owner ? bindTemplate(this.#program, owner, classArgs) : new Map<string, Type>();
    const bindings = new Map(outer);
    for (const [index, { name }] of repeated.entries()) {
      bindings.set(entity.declaration.templateParameters?.[index]?.name ?? name, outer.get(name) ?? UNKNOWN);
    }
    for (const [index, { name }] of own.entries()) bindings.set(name, args[index] ?? UNKNOWN);
    return { classArgs, bindings };
  }

  /** An out-of-line member repeats the parameters of its class, perhaps under other names, before its own. */
  #templatesAround(entity: Entity): {
    owner?: Entity;
    repeated: readonly Parameter[];
    own: readonly Parameter[];
  } {
    const { qualifier, templateParameters = [] } = entity.declaration;
    let owner = entity.symbol.kind === "class" ? entity : this.#program.scopes.ownerOf(entity)?.variants[0];
    while (owner && !owner.declaration.templateParameters) owner = owner.parent;
    const repeated = qualifier ? (owner?.declaration.templateParameters ?? []) : [];
    return { owner, repeated, own: isFunction(entity) ? templateParameters.slice(repeated.length) : [] };
  }

  #argumentsOf(template: Entity, depth: number): readonly (readonly Type[])[] {
    const known = this.#argumentLists[depth];
    if (!known) return [];
    return remembered(known, template, () => {
      const lists = this.#usesOf(template).flatMap(({ user, args }) =>
        args.some(isDependent)
          ? this.of(user, depth - 1).map(({ bindings }) => args.map((arg) => withBindings(arg, bindings)))
          : [args],
      );
      const informative = uniqueBy(lists, describeTypes).filter(
        (args) => !args.every(isUnknown) && this.#selects(template, args),
      );
      // The repository's own types are the ones that lead somewhere.
      const isOwn = (args: readonly Type[]) => Number(args.some(({ kind }) => kind === "class"));
      return informative.sort((a, b) => isOwn(b) - isOwn(a)).slice(0, MAX_INSTANCES);
    });
  }

  #selects(template: Entity, args: readonly Type[]): boolean {
    if (isFunction(template)) return true;
    const family = this.#program.catalog.familyOf(template, template.file);
    return selectSpecializations(this.#program, family, args).includes(template);
  }

  #usesOf(template: Entity): readonly TemplateUse[] {
    const { catalog, scopes } = this.#program;
    return remembered(this.#uses, template, () => {
      const { name } = template.symbol;
      const word = name.startsWith("operator") ? scopes.ownerOf(template)?.name : name;
      const files =
        word && isHeader(template.file.path) ? catalog.filesAt(catalog.sources.mentioning(word)) : [template.file];
      // Operators and constructors are used without being named.
      const isUnnamed = name.startsWith("operator") || has(template, "constructor");
      const surveys = isUnnamed
        ? this.#surveys.of(files.flatMap(({ entities }) => entities))
        : this.#surveys.mentioning(wordsFor(catalog, name), files);
      const uses = surveys.flatMap(({ user, uses }) =>
        uses.filter((use) => use.template === template).map(({ args }) => ({ user, args })),
      );
      return uniqueBy(
        uses,
        ({ user, args }) =>
          `${describeTypes(args)} ${args.some(isDependent) && `${user.file.path} ${user.symbol.index}`}`,
      );
    });
  }
}

function isDependent(type: Type): boolean {
  return type.kind === "parameter" || type.args.some(isDependent);
}

function withBindings(type: Type, bindings: Bindings): Type {
  if (type.kind !== "parameter")
    return isDependent(type) ? { ...type, args: type.args.map((arg) => withBindings(arg, bindings)) } : type;
  const bound = bindings.get(type.name) ?? UNKNOWN;
  return { ...bound, pointers: bound.pointers + type.pointers, isConst: bound.isConst || type.isConst };
}
