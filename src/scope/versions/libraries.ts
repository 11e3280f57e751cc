// Code whose text is the same, but which uses a name that an import now takes from another library:
//   import pickle as codec    # was json
// The graph's delta cannot tell, because no edge leads out of the repository.

import type { ApplicationCode } from "../../frameworks/agents/python.ts";
import type { Change } from "../../git/types.ts";
import { importStatementsIn, type Unit } from "../../languages/python/code.ts";
import { isPythonTest } from "../../languages/python/conventions.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Sides } from "../side.ts";

export class SwappedLibraries {
  readonly #sides: Sides;
  /** Those that a changed file imports on both sides, and not from the same library. */
  readonly #names: ReadonlySet<string>;

  constructor({ files }: Change, sides: Sides) {
    this.#sides = sides;
    const names = files.flatMap(({ base, head }) => {
      if (!base || !head || isPythonTest(head.path)) return [];
      return importStatementsIn(sides.head.code.unit(head.path))
        .map(({ alias, member, module }) => alias ?? member ?? module)
        .filter((name) => this.#isSwapped(name, base.path, head.path));
    });
    this.#names = new Set(names);
  }

  get isEmpty(): boolean {
    return this.#names.size === 0;
  }

  /** One such name that a symbol at head uses. */
  usedBy(symbol: CodeSymbol): string | undefined {
    const { path } = symbol;
    const unit = this.isEmpty ? undefined : this.#sides.head.code.unit(path);
    if (!unit) return undefined;
    const used = unit.sitesOf(symbol).map(({ expression }) => {
      const read = unit.expression(expression);
      return unit.spelling(read.kind === "call" ? read.callee : expression);
    });
    return used.find((name) => this.#names.has(name) && this.#isSwapped(name, path, path));
  }

  #isSwapped(name: string, basePath: string, headPath: string): boolean {
    const { base, head } = this.#sides;
    const old = librariesOf(base.code, base.code.unit(basePath), name);
    const now = librariesOf(head.code, head.code.unit(headPath), name);
    return old.some((library) => !now.includes(library));
  }
}

/** Empty text stands for the repository. A library often offers one thing under several of its modules. */
function librariesOf(code: ApplicationCode, unit: Unit | undefined, name: string): string[] {
  const meanings = unit?.module.variable(name)?.values.flatMap((id) => code.denotationsOf(unit, id)) ?? [];
  return meanings.map((meaning) => (meaning.kind === "library" ? meaning.name.replace(/\..*\./, ".") : ""));
}
