// What a class derives from. It needs only names, so it is worked out in the first round, and kept as a summary.
import type { Tracked } from "../../lookups.ts";
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import type { Catalog } from "./libraries/catalog.ts";
import type { Denotation, Names } from "./names.ts";
import type { BoundVariable, Definition, Unit } from "./unit.ts";

export interface Lineage<Class = Definition> {
  /** The class, then its bases in the repository. Like C3, it puts a class after every class that derives from it. */
  readonly order: readonly Class[];
  /** The dotted names of the library classes that give it behaviour. An empty one could not be resolved. */
  readonly libraries: readonly string[];
  readonly metaclasses: readonly Class[];
  readonly isProtocol: boolean;
}

interface DirectBases {
  readonly classes: readonly Definition[];
  readonly libraries: readonly string[];
}

/** Library bases that add no attributes and call no ordinary methods. */
const INERT_BASE = /^(?:builtins\.object|abc\.ABC|typing(?:_extensions)?\.(?:Generic|Protocol))$/;

/** Each class tells all its ancestors of itself, so a line of n classes costs n². */
export const MAX_ANCESTORS = 128;

export function isCutShort({ order }: Lineage): boolean {
  return order.length > MAX_ANCESTORS;
}

export class Lineages {
  readonly #names: Names;
  readonly #catalog: Catalog;
  readonly #bases = new Map<Definition, Tracked<DirectBases>>();
  readonly #lineages = new Map<Definition, Tracked<Lineage>>();

  constructor(names: Names, catalog: Catalog) {
    this.#catalog = catalog;
    this.#names = names;
  }

  of(derived: Definition): Lineage {
    return derived.unit.lookups.memo(this.#lineages, derived, () => {
      const order = this.#orderOf(derived);
      const declarer = order.find(({ scope }) => scope.metaclass !== undefined);
      return {
        order,
        libraries: order.flatMap((one) => this.#basesOf(one).libraries).filter((name) => !INERT_BASE.test(name)),
        metaclasses: declarer ? this.#names.definitionsAt(declarer.unit, declarer.scope.metaclass ?? UNKNOWN) : [],
        isProtocol: this.#basesOf(derived).libraries.some((name) => name.endsWith(".Protocol")),
      };
    });
  }

  hasSeveralBases(derived: Definition): boolean {
    return this.#basesOf(derived).classes.length > 1;
  }

  #orderOf(start: Definition): Definition[] {
    const finished: Definition[] = [];
    const entered = new Set([start]);
    const stack = [{ definition: start, bases: [...this.#basesOf(start).classes] }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const base = top.bases.pop();
      if (!base) {
        finished.push(top.definition);
        stack.pop();
      } else if (!entered.has(base) && entered.size <= MAX_ANCESTORS) {
        entered.add(base);
        stack.push({ definition: base, bases: [...this.#basesOf(base).classes] });
      }
    }
    return finished.reverse();
  }

  /** The library class behind `Base = declarative_base()`, or behind `db.Model` after `db = SQLAlchemy()`. */
  #classMadeAt({ unit, id }: Extract<Denotation, { kind: "computed" }>): string | undefined {
    const calleeAt = (home: Unit, at: ExpressionId) => {
      const call = home.expression(at);
      return (call.kind === "call" && this.#names.libraryName(home, call.callee)) || "";
    };
    const base = unit.expression(id);
    if (base.kind !== "attribute") return this.#catalog.functions.get(calleeAt(unit, id))?.makes;
    const objects = this.#names.denote(unit, base.object);
    const types = objects.flatMap((object) => (object.kind === "computed" ? calleeAt(object.unit, object.id) : []));
    return this.#catalog.member(types, base.name).property?.makes;
  }

  #basesOf(definition: Definition): DirectBases {
    return definition.unit.lookups.memo(this.#bases, definition, () => {
      const classes: Definition[] = [];
      const libraries: string[] = [];
      for (const base of baseExpressions(definition)) {
        for (const denotation of this.#names.denote(definition.unit, base)) {
          if (denotation.kind === "library") libraries.push(denotation.name);
          else if (denotation.kind === "computed") libraries.push(this.#classMadeAt(denotation) ?? "");
          else if (denotation.kind !== "definition" || denotation.definition.scope.kind !== "class") libraries.push("");
          else if (denotation.definition !== definition) classes.push(denotation.definition);
        }
      }
      return { classes, libraries };
    });
  }
}

/** `Base[T]` derives from `Base`, `with_metaclass(Meta, Base)` from its arguments, and a parameter from its default. */
function baseExpressions({ unit, scope }: Definition): ExpressionId[] {
  return (scope.bases ?? []).flatMap((id) => {
    const base = unit.expression(id);
    if (base.kind === "item") return [base.object];
    if (base.kind === "parameter")
      return [id, unit.definition(base.scope).scope.parameters?.[base.index]?.default ?? id];
    if (base.kind !== "call") return [id];
    if (unit.spelling(base.callee) === "with_metaclass") return base.positional.slice(1);
    return [id, ...base.positional.filter((argument) => unit.spelling(argument) !== "")];
  });
}

/** The class-level variable that a search along some classes finds. */
export function firstIn(order: readonly Definition[], name: string): BoundVariable | undefined {
  for (const one of order) {
    const variable = one.variable(name);
    if (variable) return variable;
  }
  return undefined;
}
