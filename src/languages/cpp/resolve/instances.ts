// Finds the arguments with which the repository instantiates a template, so that its dependent code can be resolved.
import { createHash } from "node:crypto";
import { remembered, uniqueBy } from "../../../support/collections.ts";
import type { Summary } from "../../resolver.ts";
import type { CppParameter } from "../detail.ts";
import type { Answers } from "./memo.ts";
import { type Entity, isFunction } from "./names/entity.ts";
import type { CppProgram } from "./program.ts";
import { Bindings } from "./types/bindings.ts";
import { decodeTypes, type EncodedType, encodeTypes } from "./types/encoding.ts";
import { selectSpecializations } from "./types/templates.ts";
import {
  type CppType,
  classType,
  dependsOnParameter,
  describeTypes,
  isUnknown,
  typeWith,
  UNKNOWN,
} from "./types/type.ts";
import type { TemplateInstance } from "./walk/frame.ts";

/** How many instances of one template are told apart, and through how many templates their arguments are traced. */
const MAX_INSTANCES = 32;
const MAX_DEPTH = 4;

export interface Instantiations {
  readonly instances: readonly TemplateInstance[];
  /** Stands for the instances past the bounds: each of its arguments may be any class that could arrive there. */
  readonly merged?: TemplateInstance;
}

type ArgumentList = readonly CppType[];

interface ArgumentLists {
  readonly lists: readonly ArgumentList[];
  readonly gap: number;
}

/** Which classes the bounds may have left out, from least to most. */
const Gap = { none: 0, distant: 1, any: 2 };

/** For each class that can arrive in a template's arguments, the most templates that a use of it has to pass. */
type Distances = ReadonlyMap<Entity, number>;

interface TemplateUse {
  readonly args: ArgumentList;
  /** The template whose parameters appear in `args`, if any do. */
  readonly user: Entity | undefined;
}

/** The classes that the uses of a template name, and the templates that pass their own arguments on to it. */
interface Feeders {
  readonly named: ReadonlySet<Entity>;
  readonly users: ReadonlySet<Entity>;
}

const NO_LISTS: ArgumentLists = { lists: [], gap: Gap.none };

export class Instances {
  readonly #program: CppProgram;
  readonly #uses: Answers<Entity, readonly TemplateUse[]> = new Map();
  /** By the depth that is left. */
  readonly #argumentLists = new Map<number, Answers<Entity, ArgumentLists>>();
  readonly #feeders: Answers<Entity, Feeders> = new Map();
  readonly #classes: Answers<Entity, Distances> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** Says that a template is instantiated. The user's own template parameters may appear in `args`. */
  summaryOf(template: Entity | string, args: ArgumentList): Summary {
    return { key: this.#keyOf(template), value: encodeTypes(this.#program.catalog, args) };
  }

  /** It reads summaries. */
  of(entity: Entity): Instantiations {
    const { instances, gap } = this.#traced(entity, MAX_DEPTH);
    return { instances, merged: gap === Gap.none ? undefined : this.#merged(entity, gap) };
  }

  /** Equal for equal instantiations, in any snapshot. */
  digestOf({ instances, merged }: Instantiations): string {
    const { catalog } = this.#program;
    const encode = ({ classArgs, bindings }: TemplateInstance) => [
      encodeTypes(catalog, classArgs),
      Array.from(bindings.entries(), ([name, type]) => [name, encodeTypes(catalog, [type])]),
    ];
    const text = JSON.stringify([instances.map(encode), merged && encode(merged)]);
    return createHash("sha256").update(text).digest("base64").slice(0, 16);
  }

  /** The instance that has these arguments for its class template and for itself. */
  with(entity: Entity, classArgs: ArgumentList, args: ArgumentList): TemplateInstance {
    const { owner, repeated, own } = this.#templatesAround(entity);
    const outer = owner ? this.#program.types.bind(owner, classArgs) : Bindings.NONE;
    const bindings = new Map(outer.entries());
    for (const [index, { name }] of repeated.entries()) {
      bindings.set(entity.declaration.templateParameters?.[index]?.name ?? name, outer.get(name) ?? UNKNOWN);
    }
    for (const [index, { name }] of own.entries()) bindings.set(name, args[index] ?? UNKNOWN);
    return { classArgs, bindings: new Bindings(bindings) };
  }

  #traced(entity: Entity, depth: number): { instances: TemplateInstance[]; gap: number } {
    const { owner, own } = this.#templatesAround(entity);
    const ofClass = owner ? this.#argumentsOf(owner, depth) : NO_LISTS;
    const ofFunction = own.length > 0 ? this.#argumentsOf(entity, depth) : NO_LISTS;
    const orNone = ({ lists }: ArgumentLists) => (lists.length > 0 ? lists : [[]]);
    const pairs = orNone(ofClass)
      .flatMap((classArgs) => orNone(ofFunction).map((args) => ({ classArgs, args })))
      .filter(({ classArgs, args }) => classArgs.length + args.length > 0);
    const dropsClass = pairs.slice(MAX_INSTANCES).some(({ classArgs, args }) => hasClass(classArgs) || hasClass(args));
    return {
      instances: pairs.slice(0, MAX_INSTANCES).map(({ classArgs, args }) => this.with(entity, classArgs, args)),
      gap: dropsClass ? Gap.any : Math.max(ofClass.gap, ofFunction.gap),
    };
  }

  /** Only classes matter here. Whatever other arguments select, an unknown one selects too. */
  #merged(entity: Entity, gap: number): TemplateInstance | undefined {
    const { owner, own } = this.#templatesAround(entity);
    const anyOf = (template: Entity, parameters: readonly CppParameter[]): CppType[] => {
      const reaching = parameters.length > 0 ? [...this.#classesReaching(template)] : [];
      const classes = reaching.flatMap(([each, distance]) => (gap === Gap.any || distance > MAX_DEPTH ? each : []));
      return classes.length > 0 ? parameters.map(() => classType(classes)) : [];
    };
    const classArgs = owner ? anyOf(owner, owner.declaration.templateParameters ?? []) : [];
    const args = anyOf(entity, own);
    return classArgs.length + args.length > 0 ? this.with(entity, classArgs, args) : undefined;
  }

  #classesReaching(template: Entity): Distances {
    return this.#program.memo.outermost(this.#classes, template, () => {
      const classes = new Map<Entity, number>();
      const templates = new Map([[template, 0]]);
      for (const [each, distance] of templates) {
        const { named, users } = this.#feedersOf(each);
        for (const variant of named) classes.set(variant, distance);
        for (const user of users) if (!templates.has(user)) templates.set(user, distance + 1);
      }
      return classes;
    });
  }

  #feedersOf(template: Entity): Feeders {
    return this.#program.memo.outermost(this.#feeders, template, () => {
      const [named, users] = [new Set<Entity>(), new Set<Entity>()];
      const addClasses = ({ kind, variants, args }: CppType): void => {
        if (kind === "class") for (const variant of variants) named.add(variant);
        args.forEach(addClasses);
      };
      for (const { args, user } of this.#usesOf(template)) {
        args.forEach(addClasses);
        if (!user) continue;
        const { owner, own } = this.#templatesAround(user);
        if (owner) users.add(owner);
        if (own.length > 0) users.add(user);
      }
      return { named, users };
    });
  }

  /** An out-of-line member repeats the parameters of its class, perhaps under other names, before its own. */
  #templatesAround(entity: Entity): {
    owner?: Entity;
    repeated: readonly CppParameter[];
    own: readonly CppParameter[];
  } {
    const { qualifier, templateParameters = [] } = entity.declaration;
    let owner = entity.symbol.kind === "class" ? entity : this.#program.scopes.ownerOf(entity)?.variants[0];
    while (owner && !owner.declaration.templateParameters) owner = owner.parent;
    const repeated = qualifier ? (owner?.declaration.templateParameters ?? []) : [];
    return { owner, repeated, own: isFunction(entity) ? templateParameters.slice(repeated.length) : [] };
  }

  #argumentsOf(template: Entity, depth: number): ArgumentLists {
    const { memo, types } = this.#program;
    return memo.outermost(
      remembered(this.#argumentLists, depth, () => new Map()),
      template,
      () => {
        let gap = Gap.none;
        const lists = this.#usesOf(template).flatMap(({ user, args }) => {
          if (!user) return [args];
          const outer = depth > 0 ? this.#traced(user, depth - 1) : { instances: [], gap: Gap.distant };
          gap = Math.max(gap, outer.gap);
          return outer.instances.map(({ bindings }) => args.map((arg) => types.bounded(withBindings(arg, bindings))));
        });
        const informative = uniqueBy(lists, describeTypes).filter(
          (args) => !args.every(isUnknown) && this.#selects(template, args),
        );
        const withClasses = informative.filter(hasClass);
        return {
          lists: [...withClasses, ...informative.filter((args) => !hasClass(args))].slice(0, MAX_INSTANCES),
          gap: withClasses.length > MAX_INSTANCES ? Gap.any : gap,
        };
      },
    );
  }

  #selects(template: Entity, args: ArgumentList): boolean {
    if (isFunction(template)) return true;
    const family = this.#program.catalog.familyOf(template, template.file);
    return selectSpecializations(this.#program, family, args).includes(template);
  }

  #usesOf(template: Entity): readonly TemplateUse[] {
    const { catalog, memo } = this.#program;
    const { sources } = catalog;
    return memo.outermost(this.#uses, template, () => {
      const uses = new Map<string, TemplateUse>();
      // `Factory::template create<Sink>()` names no class yet.
      const byName = isFunction(template) && this.#program.scopes.ownerOf(template) ? [template.symbol.name] : [];
      for (const { symbol, value } of [template, ...byName].flatMap((each) => sources.summaries(this.#keyOf(each)))) {
        const args = decodeTypes(catalog, value as EncodedType[]);
        const user = args.some(dependsOnParameter) ? catalog.withId(sources.idOf(symbol)) : undefined;
        if (user && this.#namesOwnInstance(user, template, args)) continue;
        remembered(uses, `${describeTypes(args)} ${user && catalog.idOf(user)}`, () => ({ args, user }));
      }
      return [...uses.values()];
    });
  }

  /** `Stack<T>` in a member of `template <class T> class Stack` makes no new instance. */
  #namesOwnInstance(user: Entity, template: Entity, args: ArgumentList): boolean {
    const parameters = template.declaration.templateParameters ?? [];
    const isOwn = ({ kind, name, pointers }: CppType, index: number) =>
      kind === "parameter" && pointers === 0 && name === parameters[index]?.name;
    return args.every(isOwn) && (user === template || this.#templatesAround(user).owner === template);
  }

  #keyOf(template: Entity | string): string {
    return `instance ${typeof template === "string" ? template : this.#program.catalog.idOf(template)}`;
  }
}

function hasClass(types: ArgumentList): boolean {
  return types.some(({ kind, args }) => kind === "class" || hasClass(args));
}

function withBindings(type: CppType, bindings: Bindings): CppType {
  if (type.kind !== "parameter")
    return dependsOnParameter(type)
      ? typeWith(type, { args: type.args.map((arg) => withBindings(arg, bindings)) })
      : type;
  const bound = bindings.get(type.name) ?? UNKNOWN;
  return typeWith(bound, { pointers: bound.pointers + type.pointers, isConst: bound.isConst || type.isConst });
}
