// Finds the arguments with which the repository instantiates a template, so that its dependent code can be resolved.

import { remembered, uniqueBy } from "../../../collections.ts";
import { type Entity, isFunction } from "./catalog.ts";
import type { Instance } from "./frame.ts";
import { isHeader } from "./includes.ts";
import type { Program } from "./program.ts";
import type { Surveys, TemplateUse } from "./survey.ts";
import { bindingsOf, selectSpecializations } from "./templates.ts";
import { type Bindings, isUnknown, type Type, UNKNOWN } from "./types.ts";

/** How many instances of one template are kept, and through how many other templates their arguments are traced. */
const MAX_INSTANCES = 32;
const MAX_DEPTH = 4;

export class Instances {
  private readonly program: Program;
  private readonly surveys: Surveys;
  private readonly uses = new Map<Entity, readonly TemplateUse[]>();
  /** By the depth that is left. */
  private readonly argumentLists = Array.from(
    { length: MAX_DEPTH + 1 },
    () => new Map<Entity, readonly (readonly Type[])[]>(),
  );

  constructor(program: Program, surveys: Surveys) {
    this.program = program;
    this.surveys = surveys;
  }

  of(entity: Entity, depth = MAX_DEPTH): readonly Instance[] {
    const { names } = this.program;
    let owner = entity.symbol.kind === "class" ? entity : names.ownerOf(entity)?.variants[0];
    while (owner && !owner.declaration.templateParameters) owner = owner.parent;
    const written = entity.declaration.templateParameters ?? [];
    // An out-of-line member repeats the parameters of its class, perhaps under other names, before its own.
    const repeated = entity.declaration.qualifier ? (owner?.declaration.templateParameters ?? []) : [];
    const own = isFunction(entity) ? written.slice(repeated.length) : [];
    const ofClass = owner ? this.argumentsOf(owner, depth) : [];
    const ofFunction = own.length > 0 ? this.argumentsOf(entity, depth) : [];

    const instances = (ofClass.length > 0 ? ofClass : [[]]).flatMap((classArgs) => {
      const outer = owner ? bindingsOf(owner, classArgs, names) : new Map<string, Type>();
      const renamed = repeated.map(({ name }, index): [string, Type] => [
        written[index]?.name ?? name,
        outer.get(name) ?? UNKNOWN,
      ]);
      return (ofFunction.length > 0 ? ofFunction : [[]]).map((args) => ({
        classArgs,
        bindings: new Map([
          ...outer,
          ...renamed,
          ...own.map(({ name }, index): [string, Type] => [name, args[index] ?? UNKNOWN]),
        ]),
      }));
    });
    return ofClass.length + ofFunction.length > 0 ? instances.slice(0, MAX_INSTANCES) : [];
  }

  private argumentsOf(template: Entity, depth: number): readonly (readonly Type[])[] {
    const known = this.argumentLists[depth];
    if (!known) return [];
    return remembered(known, template, () => {
      const lists = this.usesOf(template).flatMap(({ user, args }) =>
        args.some(isDependent)
          ? this.of(user, depth - 1).map(({ bindings }) => args.map((arg) => substitute(arg, bindings)))
          : [args],
      );
      const informative = uniqueBy(lists, describeAll).filter(
        (args) => !args.every(isUnknown) && this.selects(template, args),
      );
      // The repository's own types are the ones that lead somewhere.
      const isOwn = (args: readonly Type[]) => Number(args.some(({ kind }) => kind === "class"));
      return informative.sort((a, b) => isOwn(b) - isOwn(a)).slice(0, MAX_INSTANCES);
    });
  }

  private selects(template: Entity, args: readonly Type[]): boolean {
    if (isFunction(template)) return true;
    const { catalog, names } = this.program;
    const family = catalog
      .visible(template.symbol.name, template.file)
      .filter(({ symbol }) => symbol.qualifiedName === template.symbol.qualifiedName);
    return selectSpecializations(family, args, names).includes(template);
  }

  private usesOf(template: Entity): readonly TemplateUse[] {
    const { catalog, names } = this.program;
    return remembered(this.uses, template, () => {
      const { name } = template.symbol;
      const word = name.startsWith("operator") ? names.ownerOf(template)?.name : name;
      const files =
        word && isHeader(template.file.path) ? catalog.filesAt(catalog.sources.mentioning(word)) : [template.file];
      const uses = files.flatMap((file) => this.surveys.of(file).uses.get(template) ?? []);
      return uniqueBy(
        uses,
        ({ user, args }) =>
          `${describeAll(args)} ${args.some(isDependent) && `${user.file.path} ${user.symbol.index}`}`,
      );
    });
  }
}

function isDependent(type: Type): boolean {
  return type.kind === "parameter" || type.args.some(isDependent);
}

function substitute(type: Type, bindings: Bindings): Type {
  if (type.kind !== "parameter")
    return isDependent(type) ? { ...type, args: type.args.map((arg) => substitute(arg, bindings)) } : type;
  const bound = bindings.get(type.name) ?? UNKNOWN;
  return { ...bound, pointers: bound.pointers + type.pointers, isConst: bound.isConst || type.isConst };
}

function describeAll(types: readonly Type[]): string {
  return types
    .map(
      ({ name, variants, args, pointers }) =>
        `${variants[0]?.file.path ?? ""}:${name}<${describeAll(args)}>${pointers}`,
    )
    .join();
}
