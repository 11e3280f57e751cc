// What a class has: its bases, members, fields and constructors.
import { remembered } from "../../../../support/collections.ts";
import type { Using } from "../../detail.ts";
import { keys } from "../../keys.ts";
import { lastName } from "../../spelling.ts";
import { MAX_ANCESTORS, MAX_INSTANCES_AS_BASE } from "../budgets.ts";
import type { Answers } from "../memo.ts";
import type { Program } from "../program.ts";
import {
  decayed,
  describeTypes,
  type Found,
  plainClassOf,
  sharesVariant,
  type Type,
  typeWith,
  UNKNOWN,
} from "../types/type.ts";
import { type Entity, EVERY, select, type Wanted } from "./entity.ts";

export class Members {
  readonly #program: Program;
  readonly #bases: Answers<Entity, readonly Type[]> = new Map();
  readonly #inherited = new Map<Entity, Answers<string, readonly Found[]>>();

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
      const read = () =>
        written
          .map((base) => types.read(base, scopes.around(variant), bindings))
          .filter((base) => base.variants[0] !== variant || base.args.length > 0);
      return bindings ? read() : memo.get(this.#bases, variant, [], read);
    });
  }

  /** The members of this name in a class, or else in its bases. */
  named(type: Type, name: string, wanted: Wanted = "any"): readonly Found[] {
    const own = this.#ownNamed(type, name, wanted);
    if (own.length > 0 || !type.variants.some(({ declaration }) => declaration.bases)) return own;
    const { memo } = this.#program;
    const plain = plainClassOf(type);
    const key = wanted === "any" ? name : `${wanted} ${name}`;
    const search = () => this.#inheritedNamed(type, name, wanted);
    if (!plain) return memo.unkept(key, own, search, () => describeTypes([type]));
    return memo.get(
      remembered(this.#inherited, plain, () => new Map()),
      key,
      own,
      search,
    );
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

  #inheritedNamed(type: Type, name: string, wanted: Wanted): Found[] {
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
  baseFilter(derived: Type): (base: Type) => Type[] {
    const instances = new Map<Entity, Set<string>>();
    const unvisited = (base: Type): Type[] => {
      const args = describeTypes(base.args);
      const variants = base.variants.filter((variant) => {
        const seen = remembered(instances, variant, () => new Set<string>());
        if (seen.has(args)) return false;
        if (seen.size < MAX_INSTANCES_AS_BASE && instances.size <= MAX_ANCESTORS) return seen.add(args);
        this.#program.memo.exhaust("ancestors");
        return false;
      });
      if (variants.length === base.variants.length) return [base];
      return variants.length > 0 ? [typeWith(base, { variants })] : [];
    };
    unvisited(derived);
    return unvisited;
  }

  /** Members that only their definitions show: a `struct Foo::Impl`, or a method that a macro declares. */
  definedElsewhere(type: Type, name: string, wanted: Wanted = "any"): readonly Found[] {
    const { catalog, scopes } = this.#program;
    return select(catalog.anywhere(keys.qualified(type.name, name)), wanted)
      .filter((entity) => sharesVariant(type, scopes.ownerOf(entity) ?? UNKNOWN))
      .map((entity) => ({ entity, owner: type }));
  }

  /** In the order of their declarations. */
  fieldsOf(type: Type): Found[] {
    return type.variants
      .flatMap((variant) => this.#program.catalog.membersOf(variant, EVERY.field))
      .map((entity) => ({ entity, owner: type }));
  }

  /** The bases, and the fields that are objects or have an initializer: what a generated member function handles. */
  partsOf(type: Type): { part: Type; field?: Entity }[] {
    const fields = this.fieldsOf(type).flatMap((found) => {
      const declared = this.#program.types.declared(found);
      const part = declared.isArray ? typeWith(decayed(declared), { pointers: 0 }) : declared;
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
      return [...own, ...this.#program.memo.unkept(variant, [], inherit, () => describeTypes([type]))];
    });
  }

  destructorsOf({ variants }: Type): readonly Entity[] {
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
