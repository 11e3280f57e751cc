// What a class has: its bases, members, fields and constructors.
import { remembered } from "../../../../support/collections.ts";
import type { Using } from "../../detail.ts";
import { lastName } from "../../spelling.ts";
import type { Answers } from "../memo.ts";
import type { Program } from "../program.ts";
import { decayed, type Found, plainClassOf, sharesVariant, type Type, UNKNOWN } from "../types/type.ts";
import { allMembersOf, type Entity, NO_ENTITIES, select, type Wanted } from "./entity.ts";

/** A class template can be a base several times, with other arguments. */
const MAX_VISITS_OF_BASE = 3;

export class Members {
  readonly #program: Program;
  readonly #bases: Answers<Entity, readonly Type[]> = new Map();
  readonly #inherited = new Map<Entity, Answers<string, readonly Found[]>>();
  readonly #fields = new Map<Entity, readonly Entity[]>();

  constructor(program: Program) {
    this.#program = program;
  }

  basesOf(type: Type): readonly Type[] {
    const { memo, scopes, types } = this.#program;
    if (!type.variants.some(({ declaration }) => declaration.bases)) return [];
    return type.variants.flatMap((variant) => {
      const written = variant.declaration.bases;
      if (!written) return [];
      const bindings = types.bindingsOf({ entity: variant, owner: type });
      return memo.get(bindings ? undefined : this.#bases, variant, [], () =>
        written
          .map((base) => types.read(base, scopes.around(variant), bindings))
          .filter((base) => base.variants[0] !== variant || base.args.length > 0),
      );
    });
  }

  /** The members of this name in a class, or else in its bases. */
  named(type: Type, name: string, wanted: Wanted = "any"): readonly Found[] {
    const own = this.#ownNamed(type, name, wanted);
    if (own.length > 0 || !type.variants.some(({ declaration }) => declaration.bases)) return own;
    const plain = plainClassOf(type);
    const answers = plain && remembered(this.#inherited, plain, () => new Map());
    const key = wanted === "any" ? name : `${wanted} ${name}`;
    return this.#program.memo.get(answers, key, own, () => this.#inheritedNamed(type, name, wanted));
  }

  #ownNamed(type: Type, name: string, wanted: Wanted): Found[] {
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

  /** Specializations may derive from one another, and with an unknown argument each may be any. So each has a quota. */
  #inheritedNamed(type: Type, name: string, wanted: Wanted): Found[] {
    const found: Found[] = [];
    const visits = new Map<Entity, number>();
    const hasQuota = (variant: Entity): boolean => {
      const count = visits.get(variant) ?? 0;
      visits.set(variant, count + 1);
      return count < MAX_VISITS_OF_BASE;
    };
    const pending = this.basesOf(type).toReversed();
    for (let base = pending.pop(); base; base = pending.pop()) {
      const fresh = { ...base, variants: base.variants.filter(hasQuota) };
      const own = this.#ownNamed(fresh.variants.length === base.variants.length ? base : fresh, name, wanted);
      if (own.length > 0) found.push(...own);
      else pending.push(...this.basesOf(fresh).toReversed());
    }
    return found;
  }

  /** Members that only their definitions show: a `struct Foo::Impl`, or a method that a macro declares. */
  definedElsewhere(type: Type, name: string, wanted: Wanted = "any"): readonly Found[] {
    const { catalog, scopes } = this.#program;
    return select(catalog.anywhere(name, type.name), wanted)
      .filter((entity) => entity.declaration.qualifier && sharesVariant(type, scopes.ownerOf(entity) ?? UNKNOWN))
      .map((entity) => ({ entity, owner: type }));
  }

  /** In the order of their declarations. */
  fieldsOf(type: Type): Found[] {
    const isField = ({ symbol }: Entity) => symbol.kind === "field";
    return type.variants
      .flatMap((variant) => remembered(this.#fields, variant, () => allMembersOf(variant).filter(isField)))
      .map((entity) => ({ entity, owner: type }));
  }

  /** The bases, and the fields that are objects or have an initializer: what a generated member function handles. */
  partsOf(type: Type): { part: Type; field?: Entity }[] {
    const fields = this.fieldsOf(type).flatMap((found) => {
      const declared = this.#program.types.declared(found);
      const part = declared.isArray ? { ...decayed(declared), pointers: 0 } : declared;
      const isHandled = found.entity.declaration.code || (part.pointers === 0 && !part.reference);
      return isHandled ? { part, field: found.entity } : [];
    });
    return [...this.basesOf(type).map((part) => ({ part })), ...fields];
  }

  /** With those that `using Base::Base;` inherits. */
  constructorsOf(type: Type): readonly Found[] {
    return type.variants.flatMap((variant) => {
      const own = this.#declaredIn(variant, variant.symbol.name).map((entity) => ({ entity, owner: type }));
      if (!usingsIn(variant).some(({ target }) => /(\w+)(<.*>)?::\1$/.test(target))) return own;
      const inherit = () => this.basesOf(type).flatMap((base) => this.constructorsOf(base));
      return [...own, ...this.#program.memo.get(undefined, variant, [], inherit)];
    });
  }

  destructorsOf({ variants }: Type): readonly Entity[] {
    return variants.flatMap((variant) => this.#declaredIn(variant, `~${variant.symbol.name}`));
  }

  /** An #include between a class's braces makes members of what the other file declares. */
  #declaredIn(variant: Entity, name: string): readonly Entity[] {
    const { includes } = variant.declaration;
    const own = variant.members?.get(name) ?? NO_ENTITIES;
    if (!includes) return own;
    const included = this.#program.catalog.includedAs(includes, variant.file).flatMap(({ entities }) => entities);
    return [...own, ...included.filter(({ symbol, parent }) => symbol.name === name && !parent)];
  }
}

function usingsIn({ file, symbol }: Entity): readonly Using[] {
  const { usings } = file.detail;
  return usings.length > 0 ? usings.filter(({ parent }) => parent === symbol.index) : usings;
}
