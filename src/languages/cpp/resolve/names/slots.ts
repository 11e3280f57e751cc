// A slot stands for all the functions that a call could select at run time. Each definition says which slots it fills,
// so a call need not know them.
import { unique } from "../../../../support/collections.ts";
import type { Answers } from "../memo.ts";
import type { CppProgram } from "../program.ts";
import { acceptsCount } from "../types/overloads.ts";
import { classType } from "../types/type.ts";
import { type Entity, has, isFunction } from "./entity.ts";
import type { ClassPart } from "./members.ts";

/** The methods, of any class, that have this name and could take this many arguments. */
export function namesakeSlots(name: string, count: number): string[] {
  return [namesakeSlot(name, count), namesakeSlot(name, "any")];
}

export class Slots {
  readonly #program: CppProgram;
  readonly #overridden: Answers<Entity, readonly string[]> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** The overrides of a method in the classes below `receiver`. */
  overridesOf({ symbol: { name, overload } }: Entity, receiver: Entity): string {
    return `override ${name}${overload} ${this.#program.catalog.idOf(receiver)}`;
  }

  /** The destructors of the classes below `receiver`. A class stands for the one that the compiler generates. */
  destructorsBelow(receiver: Entity): string {
    return `override ~ ${this.#program.catalog.idOf(receiver)}`;
  }

  filledBy(definition: Entity): readonly string[] {
    const { name } = definition.symbol;
    if (definition.symbol.kind === "class") return this.#filledByClass(definition);
    const isNamed = !has(definition, "constructor") && !name.startsWith("~");
    const counts = isNamed ? this.#declarationsOf(definition).flatMap(countsTakenBy) : [];
    return [...this.overriddenBy(definition), ...unique(counts).map((count) => namesakeSlot(name, count))];
  }

  /** The slots that a definition fills as an override. */
  overriddenBy(definition: Entity): readonly string[] {
    if (has(definition, "constructor")) return [];
    return this.#program.memo.get(this.#overridden, definition, [], () =>
      unique(this.#declarationsOf(definition).flatMap((method) => this.#slotsAbove(method))),
    );
  }

  /** A class without a written destructor fills its bases' slots, unless it destroys no more than its one base does. */
  #filledByClass(derived: Entity): string[] {
    const { members, destructions } = this.#program;
    const type = classType([derived]);
    const slots =
      derived.declaration.bases && members.destructorsOf(type).length === 0 ? this.#destructorsAbove(derived) : [];
    const hasOneBase = members.basesOf(type).length === 1;
    const runsCode = ({ part, field }: ClassPart) =>
      (field !== undefined || !hasOneBase) &&
      destructions.of("object", part).some(({ calls, slots }) => calls.length + slots.length > 0);
    return slots.length > 0 && members.partsOf(type).some(runsCode) ? slots : [];
  }

  #destructorsAbove(derived: Entity): string[] {
    const { hierarchy } = this.#program;
    const ancestors = hierarchy.ancestorsOf(classType([derived]));
    const bases = ancestors.some((each) => hierarchy.hasVirtualDestructor(each)) ? ancestors : [];
    return bases.flatMap(({ variants }) => variants.map((variant) => this.destructorsBelow(variant)));
  }

  #slotsAbove(method: Entity): string[] {
    const { hierarchy, members } = this.#program;
    const { symbol, parent } = method;
    if (!parent?.declaration.bases) return [];
    if (symbol.name.startsWith("~")) return this.#destructorsAbove(parent);
    return hierarchy.ancestorsOf(classType([parent])).flatMap((ancestor) =>
      members
        .named(ancestor, symbol.name)
        .filter(
          ({ entity }) => isFunction(entity) && hierarchy.isVirtual(entity) && hierarchy.overrides(method, entity),
        )
        .flatMap(({ entity }) => ancestor.variants.map((variant) => this.overridesOf(entity, variant))),
    );
  }

  /** What a class declares of a method that is defined here. */
  #declarationsOf(definition: Entity): readonly Entity[] {
    const { catalog, scopes, linker } = this.#program;
    const { symbol, declaration, parent } = definition;
    if (!isFunction(definition) || symbol.declarationOnly || has(definition, "friend")) return [];
    if (parent) return [definition];
    const classes = declaration.qualifier ? (scopes.ownerOf(definition)?.variants ?? []) : [];
    return classes
      .flatMap((owner) => catalog.membersOf(owner, symbol.name))
      .filter((member) => linker.definitionsOf(member).includes(definition));
  }
}

function namesakeSlot(name: string, count: number | "any"): string {
  return `method ${name}/${count}`;
}

function countsTakenBy(method: Entity): (number | "any")[] {
  if (has(method, "variadic")) return ["any"];
  const { parameters = [] } = method.declaration;
  return [...parameters.keys(), parameters.length].filter((count) => acceptsCount(method, count));
}
