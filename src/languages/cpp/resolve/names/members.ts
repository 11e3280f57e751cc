// What a class has: its bases, members, fields and constructors.
import { remembered } from "../../../../support/collections.ts";
import type { Using } from "../../detail.ts";
import { keys } from "../../keys.ts";
import { lastName } from "../../spelling.ts";
import { MAX_ANCESTORS } from "../budgets.ts";
import { type Answers, noAnswers } from "../memo.ts";
import type { CppProgram } from "../program.ts";
import {
  type CppType,
  decayed,
  describeTypes,
  type Found,
  instanceKeyOf,
  NO_TYPES,
  plainClassOf,
  sharesVariant,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { type Entity, EVERY, select, type Wanted } from "./entity.ts";

/** A class template can be a base several times. Past this many, its arguments are taken as unknown. */
const MAX_INSTANCES_AS_BASE = 4;

export type ClassKey = Entity | string;

/** A base, or a field with its type. */
export interface ClassPart {
  readonly part: CppType;
  readonly field?: Entity;
}

export class ClassMembers {
  readonly #program: CppProgram;
  readonly #bases: Answers<ClassKey, readonly CppType[]> = new Map();
  readonly #inherited = new Map<string, Answers<ClassKey, readonly Found[]>>();
  readonly #parts: Answers<ClassKey, readonly ClassPart[]> = new Map();
  readonly #inheritedConstructors: Answers<ClassKey, readonly Found[]> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  basesOf(type: CppType): readonly CppType[] {
    if (!type.variants.some(hasBases)) return NO_TYPES;
    return this.about(type, this.#bases, NO_TYPES, () => type.variants.flatMap((each) => this.#basesOf(each, type)));
  }

  #basesOf(variant: Entity, owner: CppType): readonly CppType[] {
    const { scopes, types } = this.#program;
    const written = variant.declaration.bases;
    if (!written) return NO_TYPES;
    const bindings = types.bindingsOf({ entity: variant, owner });
    return written
      .map((base) => types.read(base, scopes.around(variant), bindings))
      .filter((base) => base.variants[0] !== variant || base.args.length > 0);
  }

  /** Asks a question whose answer depends only on the variants and arguments of a class. */
  about<Value>(type: CppType, answers: Answers<ClassKey, Value>, fallback: Value, compute: () => Value): Value {
    const { memo } = this.#program;
    const key = plainClassOf(type) ?? instanceKeyOf(type);
    return type.args.length > 0
      ? memo.ofInstance(answers, key, fallback, compute)
      : memo.get(answers, key, fallback, compute);
  }

  /** The members of this name in a class, or else in its bases. */
  named(type: CppType, name: string, wanted: Wanted = "any"): readonly Found[] {
    const own = this.#ownNamed(type, name, wanted);
    if (own.length > 0 || !type.variants.some(hasBases)) return own;
    const answers = remembered(
      this.#inherited,
      wanted === "any" ? name : `${wanted} ${name}`,
      noAnswers<ClassKey, readonly Found[]>,
    );
    return this.about(type, answers, own, () => this.#inheritedNamed(type, name, wanted));
  }

  #ownNamed(type: CppType, name: string, wanted: Wanted): Found[] {
    const own: Found[] = [];
    for (const variant of type.variants) {
      for (const entity of select(this.#declaredIn(variant, name), wanted)) own.push({ entity, owner: type });
      for (const { target } of usingsIn(variant)) {
        if (lastName(target) === name)
          own.push(...this.#program.lookup.find(target, this.#program.scopes.inside(variant), { wanted }));
      }
    }
    return own;
  }

  #inheritedNamed(type: CppType, name: string, wanted: Wanted): Found[] {
    const found: Found[] = [];
    const unvisited = this.baseFilter(type);
    const pending = this.basesOf(type).flatMap(unvisited).reverse();
    for (let base = pending.pop(); base; base = pending.pop()) {
      const own = this.#ownNamed(base, name, wanted);
      if (own.length > 0) found.push(...own);
      else pending.push(...this.basesOf(base).flatMap(unvisited).reverse());
    }
    return found;
  }

  /** For a search of a class's ancestors: gives what is new of each base, so that cycles and growing templates end. */
  baseFilter(derived: CppType): (base: CppType) => CppType[] {
    const instances = new Map<Entity, string[]>();
    let count = 0;
    const unvisited = (base: CppType): CppType[] => {
      if (base.variants.length === 0) return [base];
      if (++count > MAX_ANCESTORS) {
        this.#program.memo.exhaust("ancestors");
        return [];
      }
      const isCrowded = (variant: Entity) =>
        (instances.get(variant)?.length ?? 0) >= MAX_INSTANCES_AS_BASE && !isMixin(variant);
      const args = base.variants.some(isCrowded) ? base.args.map(() => UNKNOWN) : base.args;
      const key = describeTypes(args);
      const variants = base.variants.filter((variant) => {
        const seen = remembered(instances, variant, () => []);
        return !seen.includes(key) && seen.push(key);
      });
      if (variants.length === base.variants.length && args === base.args) return [base];
      if (variants.length > 0) return [typeWith(base, { variants, args })];
      count--;
      return [];
    };
    unvisited(derived);
    return unvisited;
  }

  /** Members that only their definitions show: a `struct Foo::Impl`, or a method that a macro declares. */
  definedElsewhere(type: CppType, name: string, wanted: Wanted = "any"): readonly Found[] {
    const { catalog, scopes } = this.#program;
    return select(catalog.anywhere(keys.qualified(type.name, name)), wanted)
      .filter((entity) => sharesVariant(type, scopes.ownerOf(entity) ?? UNKNOWN))
      .map((entity) => ({ entity, owner: type }));
  }

  /** In the order of their declarations. */
  fieldsOf(type: CppType): Found[] {
    return type.variants
      .flatMap((variant) => this.#program.catalog.membersOf(variant, EVERY.field))
      .map((entity) => ({ entity, owner: type }));
  }

  /** The bases, and the fields that are objects or have an initializer: what a generated member function handles. */
  partsOf(type: CppType): readonly ClassPart[] {
    return this.about(type, this.#parts, [], () => this.#partsOf(type));
  }

  #partsOf(type: CppType): ClassPart[] {
    const fields = this.fieldsOf(type).flatMap((found) => {
      const declared = this.#program.types.declared(found);
      const part = declared.isArray ? typeWith(decayed(declared), { pointers: 0 }) : declared;
      const isHandled = found.entity.declaration.code || (part.pointers === 0 && !part.reference);
      return isHandled ? { part, field: found.entity } : [];
    });
    return [...this.basesOf(type).map((part) => ({ part })), ...fields];
  }

  /** With those that `using Base::Base;` inherits. */
  constructorsOf(type: CppType): readonly Found[] {
    const own = this.#ownConstructors(type);
    if (!type.variants.some(inheritsConstructors)) return own;
    const inherit = () => {
      const unvisited = this.baseFilter(type);
      const classes = [type];
      for (const each of classes) {
        const heirs = typeWith(each, { variants: each.variants.filter(inheritsConstructors) });
        classes.push(...this.basesOf(heirs).flatMap(unvisited));
      }
      return classes.slice(1).flatMap((base) => this.#ownConstructors(base));
    };
    return [...own, ...this.about(type, this.#inheritedConstructors, [], inherit)];
  }

  #ownConstructors(type: CppType): Found[] {
    const own: Found[] = [];
    for (const variant of type.variants) {
      for (const entity of this.#declaredIn(variant, variant.symbol.name)) own.push({ entity, owner: type });
    }
    return own;
  }

  destructorsOf({ variants }: CppType): readonly Entity[] {
    return variants.flatMap((variant) => this.#declaredIn(variant, `~${variant.symbol.name}`));
  }

  /** An #include between a class's braces makes members of what the other file declares. */
  #declaredIn(variant: Entity, name: string): readonly Entity[] {
    const { catalog } = this.#program;
    const { includes } = variant.declaration;
    const own = catalog.membersOf(variant, name);
    if (!includes) return own;
    const included = catalog.includedAs(includes, variant.file);
    return [
      ...own,
      ...catalog.visible(name, variant.file).filter(({ file, parent }) => !parent && included.includes(file)),
    ];
  }
}

function usingsIn({ file, symbol }: Entity): readonly Using[] {
  const { usings } = file.detail;
  return usings.length > 0 ? usings.filter(({ parent }) => parent === symbol.index) : usings;
}

export function hasBases({ declaration }: Entity): boolean {
  return declaration.bases !== undefined;
}

/** `template <class T> struct Logged : T`, whose bases an unknown argument would hide. */
function isMixin({ declaration: { bases = [], templateParameters = [] } }: Entity): boolean {
  return templateParameters.some(({ name }) => bases.includes(name));
}

function inheritsConstructors(variant: Entity): boolean {
  return usingsIn(variant).some(({ target }) => /(\w+)(<.*>)?::\1$/.test(target));
}
