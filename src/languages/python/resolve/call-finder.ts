// The calls that could run a function or make an instance of a class, to judge by their text alone.
import { unique } from "../../../support/collections.ts";
import type { Call } from "./calls.ts";
import type { ClassHierarchy } from "./hierarchy.ts";
import { LOOKUP } from "./keys.ts";
import type { Names } from "./names.ts";
import { TrackedPairMap } from "./pair-map.ts";
import type { NamedCalls, PythonProgram } from "./program.ts";
import { matcherOf } from "./reflection.ts";
import { type Definition, decoratedForms, isReturned, type Unit } from "./unit.ts";

export interface FoundCalls {
  /** Those that name the function, its class or its constructor. */
  readonly direct: readonly Call[];
  /** Calls of values, in the files where the function is one. */
  readonly indirect: readonly Call[];
  /** False when there may be others, or callers outside the repository are the only ones. */
  readonly isComplete: boolean;
  /** Set when there are too many to gather. */
  readonly isCut: boolean;
}

const NONE_FOUND: FoundCalls = { direct: [], indirect: [], isComplete: false, isCut: false };
const TOO_MANY: FoundCalls = { ...NONE_FOUND, isCut: true };

export class CallFinder {
  readonly #program: PythonProgram;
  readonly #names: Names;
  readonly #hierarchy: ClassHierarchy;
  readonly #found: TrackedPairMap<number, Definition, FoundCalls>;

  constructor(program: PythonProgram, names: Names, hierarchy: ClassHierarchy) {
    this.#program = program;
    this.#names = names;
    this.#hierarchy = hierarchy;
    this.#found = new TrackedPairMap(program.lookups);
  }

  /** `most` bounds the calls of either kind, the subclasses and the files that are gone through. */
  find(definition: Definition, most: number): FoundCalls {
    return this.#found.get(most, definition, () => {
      const { name, owner, parent, scope } = definition;
      if (scope.kind === "class") return this.#constructions(definition, "__init__", most);
      if (owner && definition.isConstructor) return this.#constructions(owner, name, most);
      if (owner && name === "__call__") return this.#search([owner], this.#filesCalling(owner, most), true, most);
      if (/^__\w+__$/.test(name) || scope.accessor) return NONE_FOUND;
      const relatives = unique((owner ? this.#hierarchy.order(owner) : [definition]).map((one) => one.unit));
      const fetchers = relatives.filter((relative) => this.#isFetchedIn(relative, name));
      // What a factory returns is called by the factory's users, as in `@require("admin")`.
      const users = parent?.scope.kind === "function" && isReturned(definition) ? this.#filesCalling(parent, most) : [];
      const isDecorated = decoratedForms(definition).length > 0;
      return this.#search([definition], users && [...fetchers, ...users], isDecorated || fetchers.length > 0, most);
    });
  }

  #constructions(made: Definition, method: string, most: number): FoundCalls {
    if (this.#hierarchy.familySize(made) > most) return TOO_MANY;
    const family = this.#hierarchy.family(made);
    const inheritors = family.filter((member) => member === made || !member.variable(method));
    // A class is also made by `cls()` and `type(self)()`, and its constructor is called by those of its subclasses.
    const homes = unique(family.map(({ unit }) => unit));
    const delegating = homes.flatMap((unit) => this.#callsIn(unit, method));
    return this.#search(inheritors, homes, false, most, delegating);
  }

  /** Finds the calls of the names of `named`, and those of values in `holders` and wherever the names are handed on. */
  #search(
    named: readonly Definition[],
    holders: readonly Unit[] | undefined,
    isHandedOn: boolean,
    most: number,
    delegating: readonly Call[] = [],
  ): FoundCalls {
    const uses = named.flatMap((one) => this.#usesOf(one, most));
    if (uses.some(({ calls }) => !calls)) return TOO_MANY;
    const direct = unique([...uses.flatMap(({ calls }) => calls ?? []), ...delegating]);
    if (direct.length > most) return TOO_MANY;
    if (uses.some(({ handedOnIn }) => !handedOnIn)) return { ...TOO_MANY, direct };
    const takers = uses.flatMap(({ handedOnIn }) => handedOnIn ?? []);
    const escapes = isHandedOn || takers.length > 0;
    const files = holders && unique([...holders, ...takers, ...(escapes ? named.map(({ unit }) => unit) : [])]);
    const indirect = files && files.length <= most ? files.flatMap(indirectCallsIn) : undefined;
    if (!indirect || indirect.length > most) return { ...TOO_MANY, direct };
    return { direct, indirect, isComplete: !escapes && direct.length > 0, isCut: false };
  }

  #usesOf({ unit, name, parent }: Definition, most: number): NamedCalls[] {
    if (parent?.scope.kind !== "function" && name !== "<lambda>") return this.#program.callsOf(unit, name, most);
    return [{ calls: this.#callsIn(unit, name), handedOnIn: unit.uses.handedOn.has(name) ? [unit] : [] }];
  }

  /** Undefined if there are too many. */
  #filesCalling(definition: Definition, most: number): Unit[] | undefined {
    const uses = this.#usesOf(definition, most);
    if (uses.some(({ calls, handedOnIn }) => !calls || !handedOnIn)) return undefined;
    const users = uses.flatMap(({ calls = [], handedOnIn = [] }) => [...calls.map(({ unit }) => unit), ...handedOnIn]);
    return [definition.unit, ...users];
  }

  /** Whether a `getattr` in this file has a name of a known form that `name` fits. */
  #isFetchedIn(unit: Unit, name: string): boolean {
    return this.#callsIn(unit, "getattr").some((call) => matcherOf(this.#names, call)?.(name));
  }

  #callsIn(unit: Unit, name: string): readonly Call[] {
    unit.lookups.note(LOOKUP.callsIn(unit.path, name));
    return unit.uses.calls.get(name) ?? [];
  }
}

function indirectCallsIn(unit: Unit): readonly Call[] {
  unit.lookups.note(LOOKUP.indirectCalls(unit.path));
  return unit.uses.indirectCalls;
}
