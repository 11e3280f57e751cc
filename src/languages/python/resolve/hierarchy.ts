// Bases, subclasses, and what an attribute finds along them, all read from summaries.
import { append, unique } from "../../../support/collections.ts";
import type { Tracked } from "../../lookups.ts";
import type { ClassModel } from "../../models.ts";
import { LOOKUP, type MethodRole, SUMMARY } from "./keys.ts";
import { firstIn, type Lineage } from "./lineage.ts";
import { TrackedPairMap } from "./pair-map.ts";
import type { PythonProgram } from "./program.ts";
import { type MixinSummary, type OverrideRole, type OverrideSummary, roleOf } from "./summaries.ts";
import { type BoundVariable, type Definition, definitionsIn, type Unit } from "./unit.ts";

/** What an attribute of a class or of its instances can be. */
export interface AttributeMembers {
  /** The class-level variable that the class itself finds. */
  readonly inherited: BoundVariable | undefined;
  /** That one, and those that subclasses find instead, unless they are in `overrides`. */
  readonly variables: readonly BoundVariable[];
  /** What methods assign to `self.name`. */
  readonly fields: readonly BoundVariable[];
  readonly overrides?: Overrides;
}

/** The plain methods, properties and constants of a member that is overridden too often to list them at every use. */
export interface Overrides {
  readonly slot: string;
  readonly name: string;
  /** The ids of the classes that have one. */
  readonly owners: ReadonlyMap<OverrideRole, readonly string[]>;
}

const MAX_LISTED_OVERRIDES = { small: 32, large: 3 };

export class ClassHierarchy {
  readonly #program: PythonProgram;
  readonly #lineages = new Map<Definition, Tracked<Lineage>>();
  readonly #families = new Map<Definition, Tracked<readonly Definition[]>>();
  readonly #mixins = new Map<Definition, Tracked<Mixins>>();
  readonly #ownMembers: TrackedPairMap<Definition, string, AttributeMembers>;
  readonly #familyMembers: TrackedPairMap<Definition, string, AttributeMembers>;
  readonly #laterMembers: TrackedPairMap<Definition, string, AttributeMembers>;

  constructor(program: PythonProgram) {
    this.#program = program;
    this.#ownMembers = new TrackedPairMap(program.lookups);
    this.#familyMembers = new TrackedPairMap(program.lookups);
    this.#laterMembers = new TrackedPairMap(program.lookups);
  }

  lineage(derived: Definition): Lineage {
    const program = this.#program;
    return program.lookups.memo(this.#lineages, derived, () => {
      const stored = program.sources.summaries(SUMMARY.lineage(derived.id))[0]?.value as Lineage<string> | undefined;
      const { order = [derived.id], metaclasses = [], libraries = [], isProtocol = false } = stored ?? {};
      return {
        order: program.definitionsWithIds(order),
        metaclasses: program.definitionsWithIds(metaclasses),
        libraries,
        isProtocol,
      };
    });
  }

  order(derived: Definition): readonly Definition[] {
    return this.lineage(derived).order;
  }

  /** Those of its library bases. */
  modelsOf(derived: Definition): readonly ClassModel[] {
    return this.#program.catalog.classes(this.lineage(derived).libraries);
  }

  familySize(root: Definition): number {
    return 1 + this.#program.sources.summaries(SUMMARY.subclasses(root.id)).length;
  }

  /** The class, then everything that derives from it. */
  family(root: Definition): readonly Definition[] {
    return this.#program.lookups.memo(this.#families, root, () => [root, ...this.#under(SUMMARY.subclasses(root.id))]);
  }

  members(definition: Definition, name: string, orSubclass: boolean): AttributeMembers {
    // Name mangling keeps `__name` from being overridden.
    if (orSubclass && !(name.startsWith("__") && !name.endsWith("_")))
      return this.#familyMembers.get(definition, name, () => this.#membersInFamily(definition, name));
    return this.#ownMembers.get(definition, name, () => {
      const order = this.order(definition);
      const inherited = firstIn(order, name);
      const fields = order.flatMap((ancestor) => ancestor.field(name) ?? []);
      return { inherited, variables: inherited ? [inherited] : [], fields };
    });
  }

  /** What `super().name` finds in a method of `definition`. A subclass may put a sibling next in line. */
  membersAfter(definition: Definition, name: string): AttributeMembers {
    return this.#laterMembers.get(definition, name, () => {
      const found = [this.order(definition).slice(1), ...this.#mixinsOf(definition).continuations].map((order) =>
        firstIn(order, name),
      );
      return { inherited: found[0], variables: unique(found.filter((one) => one !== undefined)), fields: [] };
    });
  }

  /** The functions that a class has under some names, be they its own or inherited. */
  methodsOf(owner: Definition, ...names: string[]): Definition[] {
    return names.flatMap((name) => this.members(owner, name, false).variables).flatMap(definitionsIn);
  }

  has(definition: Definition, name: string): boolean {
    const { inherited, fields } = this.members(definition, name, false);
    return inherited !== undefined || fields.length > 0;
  }

  /** The methods of this name that a file could use. Undefined if there are more than `most`. Their headers are not noted. */
  methodsNamed(viewer: Unit, role: MethodRole, name: string, most = Infinity): Definition[] | undefined {
    const rows = this.#program.sources.summaries(SUMMARY.methods(viewer.realm, role, name));
    const unshared = unsharedMethods(viewer, role, name);
    if (rows.length + unshared.length > most) return undefined;
    return [...rows.flatMap(({ symbol }) => this.#program.definitionOf(symbol) ?? []), ...unshared];
  }

  #membersInFamily(root: Definition, name: string): AttributeMembers {
    const { sources } = this.#program;
    const own = this.members(root, name, false);
    const slot = SUMMARY.overrides(root.id, name);
    const rows = sources.summaries(slot);
    const owners = new Map<OverrideRole, string[]>();
    const listed: string[] = [];
    const isFew = rows.length === 0 || rows.length <= this.#mostListed;
    const decoratorsSeen = new Set([""]);
    for (const { value } of rows) {
      const [role, id, decorators = ""] = value as OverrideSummary;
      // The same decorators give the same wrappers, so one of the methods that have them is enough to find those.
      if (isFew || role === "other" || !decoratorsSeen.has(decorators)) listed.push(id);
      else append(owners, role, id);
      decoratorsSeen.add(decorators);
    }
    // One look-up serves all the mixins that lack the member.
    this.#program.lookups.note(LOOKUP.missing(name));
    const classes = this.#mixinsOf(root).classes.filter(({ own }) => own.variables.has(name) || own.fields.has(name));
    const assigning = [...this.#under(SUMMARY.fields(root.id, name)), ...classes];
    const variables = [
      ...own.variables,
      ...[...this.#program.definitionsWithIds(listed), ...classes].flatMap((one) => one.variable(name) ?? []),
      ...this.#implementers(root, name).flatMap((one) => this.members(one, name, false).variables),
    ];
    return {
      inherited: own.inherited,
      variables: unique(variables),
      fields: unique([...own.fields, ...assigning.flatMap((one) => one.field(name) ?? [])]),
      overrides: owners.size > 0 ? { slot, name, owners } : undefined,
    };
  }

  #mixinsOf(root: Definition): Mixins {
    const program = this.#program;
    return program.lookups.memo(this.#mixins, root, () => {
      const rows = program.sources.summaries(SUMMARY.mixins(root.id)).map(({ value }) => value as MixinSummary);
      const continuations = new Map(rows.map(({ continuation }) => [continuation.join("\n"), continuation]));
      return {
        classes: program.definitionsWithIds(unique(rows.flatMap(({ unrelated }) => unrelated))),
        continuations: [...continuations.values()].map((ids) => program.definitionsWithIds(ids)),
      };
    });
  }

  /** The classes with a method `name` that fit a protocol without deriving from it. */
  #implementers(protocol: Definition, name: string): Definition[] {
    if (!this.lineage(protocol).isProtocol || !this.members(protocol, name, false).inherited) return [];
    const { unit } = protocol;
    const required = protocol.variables.map((variable) => variable.name);
    const fits = (candidate: Definition) => required.every((member) => this.has(candidate, member));
    const owners = (["method", "getter"] as const)
      .flatMap((role) => this.methodsNamed(unit, role, name) ?? [])
      .flatMap(({ owner }) => (owner && !this.lineage(owner).isProtocol ? owner : []));
    // A subclass may add what is missing. A large family is not searched, but assumed to.
    return owners.filter(
      (owner) => fits(owner) || this.familySize(owner) > this.#mostListed || this.family(owner).some(fits),
    );
  }

  get #mostListed(): number {
    return MAX_LISTED_OVERRIDES[this.#program.isLarge ? "large" : "small"];
  }

  #under(key: string): Definition[] {
    return this.#program.sources.summaries(key).flatMap(({ symbol }) => this.#program.definitionOf(symbol) ?? []);
  }
}

interface Mixins {
  /** The bases of a class's subclasses that are neither above nor below it. */
  readonly classes: readonly Definition[];
  /** What follows the class in the orders of those subclasses. */
  readonly continuations: readonly (readonly Definition[])[];
}

/** The methods of this name in a test module or a stub, which no other file uses. */
export function unsharedMethods(unit: Unit, role: MethodRole, name: string): Definition[] {
  return unit.isShared ? [] : unit.definitionsNamed(name).filter((method) => roleOf(method) === role);
}

export function hasAny(members: AttributeMembers | undefined): boolean {
  return members !== undefined && (members.variables.length + members.fields.length > 0 || !!members.overrides);
}
