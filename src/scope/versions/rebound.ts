// Code whose text is the same, but which uses a name that an import now takes from somewhere else.

import type { ApplicationCode } from "../../frameworks/agents/python.ts";
import type { Change } from "../../git/types.ts";
import type { Denotation, Unit } from "../../languages/python/code.ts";
import { isPythonTest } from "../../languages/python/conventions.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Sides } from "../side.ts";

export class ReboundNames {
  readonly #sides: Sides;
  /** The names that a changed file imports on both sides, by different statements. */
  readonly #suspects: ReadonlySet<string>;

  constructor({ files }: Change, sides: Sides) {
    this.#sides = sides;
    const names = files.flatMap(({ base, head }) => {
      if (!base || !head || isPythonTest(head.path)) return [];
      const [old, now] = [importedBy(sides.base.code.unit(base.path)), importedBy(sides.head.code.unit(head.path))];
      return [...now].flatMap(([name, source]) => ((old.get(name) ?? source) === source ? [] : name));
    });
    this.#suspects = new Set(names);
  }

  get isEmpty(): boolean {
    return this.#suspects.size === 0;
  }

  /** One such name that a symbol at head uses. A definition that has only moved does not count. */
  usedBy({ path, index }: CodeSymbol): string | undefined {
    if (this.isEmpty) return undefined;
    const { base, head } = this.#sides;
    const [old, now] = [base.code.unit(path), head.code.unit(path)];
    if (!old || !now) return undefined;
    const used = (now.detail.sites[index] ?? []).map(({ expression }) => {
      const read = now.expression(expression);
      return now.spelling(read.kind === "call" ? read.callee : expression);
    });
    return [...new Set(used)].find((name) => {
      if (!this.#suspects.has(name)) return false;
      const current = meaningsOf(head.code, now, name).map(identityOf);
      return meaningsOf(base.code, old, name).some((was) => !current.includes(identityOf(was)) && this.#remains(was));
    });
  }

  #remains(was: Denotation): boolean {
    if (was.kind !== "definition") return was.kind === "library";
    const { unit, name } = was.definition;
    const now = this.#sides.head.code.unit(unit.path);
    return now?.definitions.some((definition) => definition.name === name) ?? false;
  }
}

function importedBy(unit: Unit | undefined): Map<string, string> {
  return new Map(
    (unit?.detail.imports ?? []).map(({ alias, member, module, level }) => [
      alias ?? member ?? module,
      `${level} ${module} ${member}`,
    ]),
  );
}

function meaningsOf(code: ApplicationCode, unit: Unit, name: string): Denotation[] {
  return (unit.module.variable(name)?.values ?? []).flatMap((id) => code.denotationsOf(unit, id));
}

/** A library often offers one thing under several of its modules. */
function identityOf(meaning: Denotation): string {
  if (meaning.kind === "library") return meaning.name.replace(/\..*\./, ".");
  return meaning.kind === "definition" ? `${meaning.definition.unit.path} ${meaning.definition.name}` : "";
}
