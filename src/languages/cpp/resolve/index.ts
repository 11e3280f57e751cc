// The C and C++ call graph of one snapshot.
//
// It over-approximates: every branch of an #if, every override below a receiver's static type, every overload or
// specialization that an unknown type could select, and every method of the right name on an unknown receiver.
// It misses what only a build knows: macros given on the command line, and generated or external code.
import { remembered } from "../../../support/collections.ts";
import type { CodeSymbol, Resolution, Resolver, Sources } from "../../resolver.ts";
import type { CppDetail } from "../detail.ts";
import { possibleCallers } from "./callers.ts";
import { readContext } from "./contexts.ts";
import { collectEdges, type EdgeFinders } from "./edges.ts";
import { Instances } from "./instances.ts";
import { type Entity, isFunction } from "./names/entity.ts";
import { Pointers } from "./pointers.ts";
import { type Program, programOf } from "./program.ts";
import { Surveys } from "./survey.ts";
import { classType } from "./types/type.ts";
import { Walks } from "./walk/walks.ts";

export function createResolver(sources: Sources<CppDetail>): Resolver {
  return new CppResolver(programOf(sources));
}

class CppResolver implements Resolver {
  readonly #program: Program;
  readonly #finders: EdgeFinders;
  /** What each name in a symbol's code denotes, by line and name. */
  readonly #mentions = new Map<Entity, Map<string, Entity[]>>();

  constructor(program: Program) {
    const walks = new Walks(program);
    const surveys = new Surveys(walks);
    this.#program = program;
    this.#finders = {
      program,
      walks,
      pointers: new Pointers(program, surveys),
      instances: new Instances(program, surveys),
    };
  }

  resolve(symbol: CodeSymbol, context?: string): Resolution {
    const { catalog } = this.#program;
    const entity = catalog.entityOf(symbol);
    if (!entity || !mayRunCode(entity)) return { edges: [] };
    return { edges: collectEdges(entity, readContext(catalog, context), this.#finders), isContextual: true };
  }

  possibleCallers(symbol: CodeSymbol): Iterable<string> {
    const entity = this.#program.catalog.entityOf(symbol);
    return entity ? possibleCallers(this.#program, this.#finders.pointers, entity) : [];
  }

  nameOf(symbol: CodeSymbol): string {
    const entity = this.#program.catalog.entityOf(symbol);
    return entity && symbol.kind !== "file" ? this.#program.scopes.qualifiedName(entity) : symbol.path;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    const entity = this.#program.catalog.entityOf(symbol);
    return entity ? this.#program.linker.definitionsOf(entity).map((each) => each.symbol) : [];
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    const entity = this.#program.catalog.entityOf(derived);
    const bases = entity ? this.#program.members.basesOf(classType([entity])) : [];
    return bases.flatMap(({ variants }) => variants.map(({ symbol }) => symbol));
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const { catalog, scopes, lookup, linker } = this.#program;
    const [from, to] = [catalog.entityOf(user), catalog.entityOf(target)];
    if (!from || !to) return false;
    const definitions = linker.definitionsOf(to);
    const isTarget = (entity: Entity) =>
      entity === to || linker.definitionsOf(entity).some((each) => definitions.includes(each));
    const mentioned = this.#mentionsIn(from).get(`${line} ${target.name}`);
    if (mentioned) return mentioned.some(isTarget);
    // The name is in a type, or in an expression whose types are not known.
    if (lookup.find(target.name, scopes.inside(from)).some(({ entity }) => isTarget(entity))) return true;
    return catalog.viewFrom(from.file).files.has(to.file);
  }

  #mentionsIn(entity: Entity): Map<string, Entity[]> {
    return remembered(this.#mentions, entity, () => {
      const mentions = new Map<string, Entity[]>();
      this.#finders.walks.walk(entity, {
        mention: (name, line, entities) => remembered(mentions, `${line} ${name}`, () => []).push(...entities),
      });
      return mentions;
    });
  }
}

function mayRunCode(entity: Entity): boolean {
  const { code, bases, parameters } = entity.declaration;
  if (entity.symbol.declarationOnly) return parameters?.some((parameter) => parameter.default) === true;
  return code !== undefined || bases !== undefined || isFunction(entity);
}
