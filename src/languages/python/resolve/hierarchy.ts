// Base classes, method resolution order, subclasses, and what an attribute finds along them.
import { append, remembered } from "../../../support/collections.ts";
import type { ExpressionId } from "../detail.ts";
import { sees } from "./layout.ts";
import { Memo } from "./memo.ts";
import type { Names } from "./names.ts";
import type { Program } from "./program.ts";
import type { Binding, Definition, Unit } from "./unit.ts";

/** What an attribute of a class or of its instances can be. */
export interface Members {
  /** The class-level variable that the class itself finds. */
  readonly inherited: Binding | undefined;
  /** That one, and those that subclasses find instead. */
  readonly variables: readonly Binding[];
  /** What methods assign to `self.name`. */
  readonly fields: readonly Binding[];
}

interface FamilyNames {
  readonly variables: Map<string, Binding[]>;
  readonly fields: Map<string, Binding[]>;
}

interface Bases {
  readonly classes: readonly Definition[];
  /** Dotted names. An empty one stands for a base that could not be resolved. */
  readonly libraries: readonly string[];
}

/** Library bases that add no attributes and call no ordinary methods. */
const INERT_BASE = /^(?:builtins\.object|abc\.ABC|typing(?:_extensions)?\.(?:Generic|Protocol))$/;

export class Hierarchy {
  readonly #program: Program;
  readonly #names: Names;
  readonly #knownBases = new Map<Definition, Bases>();
  readonly #libraries = new Map<Definition, readonly string[]>();
  readonly #orders = new Map<Definition, readonly Definition[]>();
  readonly #children = new Map<Definition, readonly Definition[]>();
  readonly #families = new Map<Definition, readonly Definition[]>();
  readonly #heirsByBaseName = new Map<Unit, Map<string, Definition[]>>();
  readonly #familyNames = new Map<Definition, FamilyNames>();
  readonly #ownMembers = new Memo<Definition, string, Members>();
  readonly #familyMembers = new Memo<Definition, string, Members>();
  readonly #laterMembers = new Memo<Definition, string, Members>();

  constructor(program: Program, names: Names) {
    this.#program = program;
    this.#names = names;
  }

  /** The class, then its bases in the repository. Like C3, it puts a class after every class that derives from it. */
  order(start: Definition): readonly Definition[] {
    return remembered(this.#orders, start, () => {
      const finished: Definition[] = [];
      const entered = new Set([start]);
      const stack = [{ definition: start, bases: [...this.#bases(start).classes] }];
      for (let top = stack.at(-1); top; top = stack.at(-1)) {
        const base = top.bases.pop();
        if (!base) {
          finished.push(top.definition);
          stack.pop();
        } else if (!entered.has(base)) {
          entered.add(base);
          stack.push({ definition: base, bases: [...this.#bases(base).classes] });
        }
      }
      return finished.reverse();
    });
  }

  /** The library classes that it derives from, directly or not, and that give it behaviour. */
  libraryBases(definition: Definition): readonly string[] {
    return remembered(this.#libraries, definition, () =>
      this.order(definition)
        .flatMap((ancestor) => this.#bases(ancestor).libraries)
        .filter((name) => !INERT_BASE.test(name)),
    );
  }

  isProtocol(definition: Definition): boolean {
    return this.#bases(definition).libraries.some((name) => name.endsWith(".Protocol"));
  }

  /** The class, then everything that derives from it. */
  family(root: Definition): readonly Definition[] {
    return remembered(this.#families, root, () => {
      const family = new Set([root]);
      for (const member of family) for (const child of this.#childrenOf(member)) family.add(child);
      return [...family];
    });
  }

  members(definition: Definition, name: string, orSubclass: boolean): Members {
    return (orSubclass ? this.#familyMembers : this.#ownMembers).get(definition, name, () => {
      const inherited = firstIn(this.order(definition), name);
      // Name mangling keeps `__name` from being overridden.
      if (!orSubclass || /^__.*[^_]$/.test(name)) {
        const fields = this.order(definition).flatMap((ancestor) => ancestor.fields.get(name) ?? []);
        return { inherited, variables: inherited ? [inherited] : [], fields };
      }
      const { variables, fields } = this.#namesInFamily(definition);
      const foreign = this.#implementers(definition, name).map((one) => this.members(one, name, false));
      const found = [inherited ?? [], variables.get(name) ?? [], ...foreign.map((members) => members.variables)];
      return { inherited, variables: [...new Set(found.flat())], fields: fields.get(name) ?? [] };
    });
  }

  /** What `super().name` finds in a method of `definition`. A subclass may put a sibling next in line. */
  membersAfter(definition: Definition, name: string): Members {
    return this.#laterMembers.get(definition, name, () => {
      const found = this.family(definition).map((member) => {
        const order = this.order(member);
        return firstIn(order.slice(order.indexOf(definition) + 1), name);
      });
      return { inherited: found[0], variables: [...new Set(found.flatMap((binding) => binding ?? []))], fields: [] };
    });
  }

  has(definition: Definition, name: string): boolean {
    return this.order(definition).some(({ variables, fields }) => variables.has(name) || fields.has(name));
  }

  /** Every field of a family, and every variable that its subclasses define or mix in. */
  #namesInFamily(root: Definition): FamilyNames {
    return remembered(this.#familyNames, root, () => {
      const names: FamilyNames = { variables: new Map(), fields: new Map() };
      const shared = new Set(this.order(root));
      const relatives = new Set(this.family(root).flatMap((member) => this.order(member)));
      for (const relative of relatives) {
        for (const field of relative.fields.values()) append(names.fields, field.name, field);
        if (!shared.has(relative))
          for (const variable of relative.variables.values()) append(names.variables, variable.name, variable);
      }
      return names;
    });
  }

  /** The classes with a method `name` that fit a protocol without deriving from it. */
  #implementers(protocol: Definition, name: string): Definition[] {
    if (!this.isProtocol(protocol) || !firstIn(this.order(protocol), name)) return [];
    const required = [...protocol.variables.keys()];
    const fits = (candidate: Definition) => required.every((member) => this.has(candidate, member));
    return this.#program
      .methodsNamed(name)
      .flatMap(({ owner, unit }) => (owner && sees(protocol.unit.path, unit.path) ? this.family(owner) : []))
      .filter((candidate) => !this.isProtocol(candidate) && fits(candidate));
  }

  #childrenOf(base: Definition): readonly Definition[] {
    return remembered(this.#children, base, () => {
      const children = new Set<Definition>();
      const spellings = new Set([base.name]);
      for (const spelling of spellings) {
        const paths =
          spelling === base.name ? this.#program.filesNaming(base) : this.#program.mentioning(base.unit, spelling);
        for (const unit of this.#program.unitsAt(paths)) {
          for (const alias of unit.aliasesOf(spelling)) spellings.add(alias);
          for (const heir of this.#heirsIn(unit).get(spelling) ?? []) {
            if (this.#bases(heir).classes.includes(base)) children.add(heir);
          }
        }
      }
      return [...children];
    });
  }

  #heirsIn(unit: Unit): Map<string, Definition[]> {
    return remembered(this.#heirsByBaseName, unit, () => {
      const heirs = new Map<string, Definition[]>();
      for (const definition of unit.definitions) {
        for (const base of baseExpressions(definition)) append(heirs, unit.spelling(base), definition);
      }
      return heirs;
    });
  }

  #bases(definition: Definition): Bases {
    return remembered(this.#knownBases, definition, () => {
      const classes: Definition[] = [];
      const libraries: string[] = [];
      for (const base of baseExpressions(definition)) {
        for (const denotation of this.#names.denote(definition.unit, base)) {
          if (denotation.kind === "library") libraries.push(denotation.name);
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

function firstIn(order: readonly Definition[], name: string): Binding | undefined {
  return order.find(({ variables }) => variables.has(name))?.variables.get(name);
}
