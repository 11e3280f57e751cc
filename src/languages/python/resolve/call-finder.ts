// The calls that could run a function or make an instance of a class, to judge by their text alone.
// The bounds are on text too, so that they cut the same calls whatever was asked before.
import { remembered } from "../../../support/collections.ts";
import type { Call } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { baseOf, parentOf, stemOf } from "./layout.ts";
import { isFetchedIn } from "./reflection.ts";
import { type Definition, isReturned } from "./unit.ts";
import { usesIn } from "./uses.ts";

const MAX_FILES = 48;
const MAX_CALLS = 128;

export interface FoundCalls {
  readonly calls: readonly Call[];
  /** False when there may be others, or callers outside the repository are the only ones. */
  readonly complete: boolean;
}

export class CallFinder {
  readonly #flow: Flow;
  readonly #known = new Map<Definition, FoundCalls>();

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  find(definition: Definition): FoundCalls {
    return remembered(this.#known, definition, () => {
      const { name, owner, parent, scope } = definition;
      if (scope.kind === "class") return this.#constructions(definition, name);
      if (owner && definition.isConstructor) return this.#constructions(owner, name);
      if (owner && name === "__call__") return this.#search(definition, [owner], [], true);
      if (/^__\w+__$/.test(name) || scope.accessor) return { calls: [], complete: false };
      const relatives = owner ? this.#flow.hierarchy.order(owner) : [definition];
      const fetchers = relatives.filter(({ unit }) => isFetchedIn(this.#flow, unit, name));
      const paths = fetchers.map(({ unit }) => unit.path);
      // What a factory returns is called by the factory's users, as in `@require("admin")`.
      const users =
        parent?.scope.kind === "function" && isReturned(definition) ? this.#flow.program.filesNaming(parent) : [];
      return this.#search(definition, [definition], [...paths, ...users], !!scope.decorators || paths.length > 0);
    });
  }

  #constructions(made: Definition, method: string): FoundCalls {
    const family = this.#flow.hierarchy.family(made);
    const inheritors = family.filter((member) => member === made || !member.variables.has(method));
    const paths = family.map(({ unit }) => unit.path);
    return this.#search(made, inheritors, paths, false, method);
  }

  /** Finds the calls of the names of `named`, in the files that mention them and in `morePaths`. */
  #search(
    home: Definition,
    named: readonly Definition[],
    morePaths: readonly string[],
    isHandedOn: boolean,
    constructorName?: string,
  ): FoundCalls {
    const { program } = this.#flow;
    const everywhere = new Set([...named.flatMap((one) => program.filesNaming(one)), ...morePaths]);
    const paths = this.#nearest(home, [...everywhere]);
    const uses = program.unitsAt(paths).map(usesIn);
    const callsOf = (name: string) => uses.flatMap(({ calls }) => calls.get(name) ?? []);
    const names = [...new Set(named.map(({ name }) => name))];
    const escapes = isHandedOn || uses.some(({ escaping }) => names.some((name) => escaping.has(name)));

    const direct = names.flatMap(callsOf);
    const delegating = constructorName ? callsOf(constructorName).filter((call) => this.#mayDelegate(call, home)) : [];
    // A class is also made by `cls()` and `type(self)()`.
    const indirect = escapes || constructorName ? uses.flatMap(({ indirectCalls }) => indirectCalls) : [];
    const tiers = [[...direct, ...delegating, ...indirect], [...direct, ...delegating], delegating];
    const tier = tiers.findIndex((calls) => calls.length <= MAX_CALLS);
    const isWhole = paths.length === everywhere.size && (tier === 0 || tier === 1);
    return { calls: [...new Set(tiers[tier])], complete: isWhole && !escapes && direct.length + delegating.length > 0 };
  }

  /** Whether a call of `__init__` is in a subclass. */
  #mayDelegate({ unit }: Call, base: Definition): boolean {
    return this.#flow.hierarchy.family(base).some((member) => member.unit === unit);
  }

  /** Of too many files, keeps those that name the module or lie beside it, then only the latter, then only its own. */
  #nearest({ unit }: Definition, paths: readonly string[]): readonly string[] {
    if (paths.length <= MAX_FILES) return paths;
    const directory = parentOf(unit.path);
    const namingModule = new Set(this.#flow.program.mentioning(unit, baseOf(stemOf(unit.path))));
    const beside = paths.filter((path) => parentOf(path) === directory);
    const related = paths.filter((path) => parentOf(path) === directory || namingModule.has(path));
    return [related, beside].find((some) => some.length <= MAX_FILES) ?? [unit.path];
  }
}
