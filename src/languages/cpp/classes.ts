// Questions about classes, for frameworks that attach behaviour to them.
import type { CodeSymbol, Sources } from "../resolver.ts";
import type { CppDetail } from "./detail.ts";
import { allMembersOf, type Entity, isFunction } from "./resolve/names/entity.ts";
import { programOf } from "./resolve/program.ts";
import { classType } from "./resolve/types/type.ts";

/** Each answer lists a class once for each of its variants. Library classes are left out. */
export interface ClassHierarchy {
  /** The class of a global or a field, through aliases. */
  classesOf(variable: CodeSymbol): readonly CodeSymbol[];
  /** Direct bases only. */
  basesOf(derived: CodeSymbol): readonly CodeSymbol[];
  /** At any depth. */
  subclassesOf(base: CodeSymbol): readonly CodeSymbol[];
  /** Its own, as the class declares them. */
  methodsOf(owner: CodeSymbol): readonly CodeSymbol[];
}

/** Shares what it learns with the resolver of the same sources. */
export function classHierarchy(sources: Sources<CppDetail>): ClassHierarchy {
  const { catalog, types, members, hierarchy } = programOf(sources);
  const question = (answer: (entity: Entity) => readonly Entity[]) => (symbol: CodeSymbol) => {
    const entity = catalog.entityOf(symbol);
    return entity ? answer(entity).map((each) => each.symbol) : [];
  };
  return {
    classesOf: question((entity) => types.declared({ entity }).variants),
    basesOf: question((entity) => members.basesOf(classType([entity])).flatMap(({ variants }) => variants)),
    subclassesOf: question((entity) => hierarchy.descendantsOf(entity)),
    methodsOf: question((entity) => allMembersOf(entity).filter(isFunction)),
  };
}
