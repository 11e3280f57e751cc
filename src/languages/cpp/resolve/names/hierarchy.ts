// Inheritance: ancestors and overrides.
import type { Answers } from "../memo.ts";
import type { CppProgram } from "../program.ts";
import { type CppType, classType, couldBeSame, isUnknown, typeWith } from "../types/type.ts";
import { type Entity, EVERY, has, isFunction, NO_ENTITIES } from "./entity.ts";
import { type ClassKey, hasBases } from "./members.ts";

export class ClassHierarchy {
  readonly #program: CppProgram;
  readonly #ancestors: Answers<ClassKey, readonly CppType[]> = new Map();
  readonly #virtuals: Answers<Entity, boolean> = new Map();
  readonly #hooks: Answers<ClassKey, readonly Entity[]> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** All bases at any depth, nearest first, library classes included. */
  ancestorsOf(type: CppType): readonly CppType[] {
    if (!type.variants.some(hasBases)) return [];
    const { members } = this.#program;
    return members.about(type, this.#ancestors, [], () => {
      const unvisited = members.baseFilter(type);
      const all = [type];
      for (const each of all) all.push(...members.basesOf(each).flatMap(unvisited));
      return all.slice(1);
    });
  }

  /** Whether an object of class `from` is, or derives from, a `to`. */
  isA(from: CppType, to: CppType): boolean {
    return couldBeSame(from, to) || this.ancestorsOf(from).some((base) => !isUnknown(base) && couldBeSame(base, to));
  }

  /** A library type itself, or the one from which a class derives. */
  libraryPartOf(type: CppType): CppType | undefined {
    return type.kind === "library" ? type : this.ancestorsOf(type).find(({ kind }) => kind === "library");
  }

  isVirtual(method: Entity): boolean {
    const { catalog, memo } = this.#program;
    const owner = method.parent;
    if (has(method, "virtual")) return true;
    if (!owner?.declaration.bases || has(method, "static") || has(method, "constructor")) return false;
    return memo.get(this.#virtuals, method, false, () =>
      this.ancestorsOf(classType([owner]))
        .flatMap(({ variants }) => variants.flatMap((ancestor) => catalog.membersOf(ancestor, method.symbol.name)))
        .some((each) => has(each, "virtual") && this.overrides(method, each)),
    );
  }

  /** What a virtual call of a method runs on an object of this class. None if another name hides it. */
  overridersIn(type: CppType, method: Entity): Entity[] {
    // A stub for generated code spells every signature as `(...)`.
    const isStub = (each: Entity) => has(each, "variadic") && each.declaration.parameters?.length === 0;
    return type.variants
      .flatMap((variant) => this.#program.members.named(typeWith(type, { variants: [variant] }), method.symbol.name))
      .flatMap(({ entity }) => (entity === method || isStub(entity) || this.overrides(entity, method) ? entity : []));
  }

  /** Whether the class itself declares one. */
  hasVirtualDestructor(type: CppType): boolean {
    return this.#program.members.destructorsOf(type).some((each) => has(each, "virtual"));
  }

  /** Whether a method has the signature of its namesake in a base. In a template, the arity must do. */
  overrides(method: Entity, inherited: Entity): boolean {
    if (!isFunction(method)) return false;
    return (method.parent?.declaration.templateParameters ?? inherited.parent?.declaration.templateParameters)
      ? method.declaration.parameters?.length === inherited.declaration.parameters?.length
      : this.#program.linker.haveSameSignature(inherited, method);
  }

  /** The overrides in a class and its bases that no call in the repository is known to reach: a library calls them. */
  hooksOf(type: CppType): readonly Entity[] {
    const { catalog, members } = this.#program;
    const ancestors = this.ancestorsOf(type);
    if (!ancestors.some(({ kind }) => kind === "library")) return NO_ENTITIES;
    return members.about(type, this.#hooks, NO_ENTITIES, () => {
      const classes = [type, ...ancestors].flatMap(({ variants }) => variants);
      const methods = classes.flatMap((each) => catalog.membersOf(each, EVERY.method));
      const ours = new Set(methods.filter((method) => !has(method, "override")).map(({ symbol }) => symbol.name));
      return methods.filter(({ symbol: { name } }) => !name.startsWith("~") && !ours.has(name));
    });
  }
}
