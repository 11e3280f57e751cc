// Inheritance: ancestors, descendants and overriders.
import { append, remembered, unique } from "../../../../support/collections.ts";
import { keys } from "../../detail.ts";
import { lastName } from "../../spelling.ts";
import type { Program } from "../program.ts";
import { classType, couldBeSame, isUnknown, plainClassOf, type Type } from "../types/type.ts";
import { allMembersOf, type Entity, has, isFunction, NO_ENTITIES } from "./entity.ts";

/** Templates that derive from themselves with other arguments would have no end of ancestors. */
const MAX_ANCESTORS = 200;

export class Hierarchy {
  readonly #program: Program;
  readonly #ancestors = new Map<Entity, readonly Type[]>();
  readonly #children = new Map<Entity, readonly Entity[]>();
  readonly #descendants = new Map<Entity, readonly Entity[]>();
  readonly #overriding = new Map<Entity, ReadonlyMap<Entity, readonly Entity[]>>();
  readonly #virtuals = new Map<Entity, boolean>();

  constructor(program: Program) {
    this.#program = program;
  }

  /** All bases at any depth, nearest first, library classes included. */
  ancestorsOf(type: Type): readonly Type[] {
    if (!type.variants.some(({ declaration }) => declaration.bases)) return [];
    const collect = () => {
      const seen = new Set(type.variants);
      const all = [type];
      for (const each of all) {
        for (const base of all.length < MAX_ANCESTORS ? this.#program.members.basesOf(each) : []) {
          if (base.variants.length === 0 || base.variants.some((variant) => !seen.has(variant))) all.push(base);
          for (const variant of base.variants) seen.add(variant);
        }
      }
      return all.slice(1);
    };
    const plain = plainClassOf(type);
    return plain ? remembered(this.#ancestors, plain, collect) : collect();
  }

  /** Whether an object of class `from` is, or derives from, a `to`. */
  isA(from: Type, to: Type): boolean {
    return couldBeSame(from, to) || this.ancestorsOf(from).some((base) => !isUnknown(base) && couldBeSame(base, to));
  }

  /** A library type itself, or the one from which a class derives. */
  libraryPartOf(type: Type): Type | undefined {
    return type.kind === "library" ? type : this.ancestorsOf(type).find(({ kind }) => kind === "library");
  }

  descendantsOf(base: Entity): readonly Entity[] {
    return remembered(this.#descendants, base, () => {
      const all = new Set([base]);
      for (const each of all) for (const derived of this.#childrenOf(each)) all.add(derived);
      return [...all].slice(1);
    });
  }

  isVirtual(method: Entity): boolean {
    return remembered(this.#virtuals, method, () => {
      const owner = method.parent;
      if (has(method, "virtual")) return true;
      if (!owner?.declaration.bases || has(method, "static") || has(method, "constructor")) return false;
      const ancestors = this.ancestorsOf(classType([owner])).flatMap(({ variants }) => variants);
      return ancestors.some((ancestor) => this.#counterparts(method, ancestor).some((each) => has(each, "virtual")));
    });
  }

  /** The overrides in a class and its bases that no call in the repository is known to reach: a library calls them. */
  hooksOf(type: Type): readonly Entity[] {
    const ancestors = this.ancestorsOf(type);
    if (!ancestors.some(({ kind }) => kind === "library")) return NO_ENTITIES;
    const classes = [type, ...ancestors].flatMap(({ variants }) => variants);
    const isOurs = (method: Entity) =>
      classes.some((each) => each.members?.get(method.symbol.name)?.some((first) => !has(first, "override")));
    return classes
      .flatMap(allMembersOf)
      .filter((method) => has(method, "override") && !method.symbol.name.startsWith("~") && !isOurs(method));
  }

  /** The methods that replace `method` in the classes derived from the receiver's. */
  overriders(method: Entity, { variants }: Type): readonly Entity[] {
    const byAncestor = remembered(this.#overriding, method, () => this.#overridersByAncestor(method));
    return unique(variants.flatMap((variant) => byAncestor.get(variant) ?? []));
  }

  #overridersByAncestor(method: Entity): Map<Entity, Entity[]> {
    // Fewer files mention a method than the classes that could lead to it.
    const classes = this.#program.catalog
      .anywhere(method.symbol.name)
      .flatMap(({ parent }) => (parent?.declaration.bases && parent !== method.parent ? [parent] : []));
    const byAncestor = new Map<Entity, Entity[]>();
    for (const each of unique(classes)) {
      const counterparts = this.#counterparts(method, each);
      for (const ancestor of this.ancestorsOf(classType([each])).flatMap(({ variants }) => variants)) {
        for (const counterpart of counterparts) append(byAncestor, ancestor, counterpart);
      }
    }
    return byAncestor;
  }

  #counterparts(method: Entity, inClass: Entity): readonly Entity[] {
    const { name } = method.symbol;
    if (name.startsWith("~")) return inClass.members?.get(`~${inClass.symbol.name}`) ?? [];
    const isGeneric =
      (method.parent?.declaration.templateParameters ?? inClass.declaration.templateParameters) !== undefined;
    const arity = method.declaration.parameters?.length;
    return (inClass.members?.get(name) ?? []).filter(
      (each) =>
        isFunction(each) &&
        (isGeneric
          ? each.declaration.parameters?.length === arity
          : this.#program.linker.haveSameSignature(method, each)),
    );
  }

  #childrenOf(base: Entity): readonly Entity[] {
    return remembered(this.#children, base, () => {
      const children: Entity[] = [];
      const spellings = new Set([base.symbol.name]);
      for (const name of spellings) {
        for (const entity of this.#program.catalog
          .filesWith(keys.derivesFrom(name))
          .flatMap(({ entities }) => entities)) {
          const { symbol, declaration } = entity;
          if (symbol.kind === "type" && lastName(declaration.type ?? "") === name) spellings.add(symbol.name);
          if (symbol.kind !== "class" || !declaration.bases?.some((written) => lastName(written) === name)) continue;
          if (this.#program.members.basesOf(classType([entity])).some(({ variants }) => variants.includes(base)))
            children.push(entity);
        }
      }
      return children;
    });
  }
}
