// The C and C++ call graph of one snapshot.
//
// It over-approximates: every branch of an #if, every override below a receiver's static type, every overload or
// specialization that an unknown type could select, and every method of the right name on an unknown receiver.
// Contexts and `graph/builds` narrow that for one path. It misses generated and external code.
//
// `walk` evaluates one symbol's code, asking `types` and `names`. What that reads of other files comes through the
// catalog, which notes it, and is remembered only by the memo, which notes it again. `changes.ts` says what is stale.
import { remembered } from "../../../support/collections.ts";
import type { Lookups } from "../../lookups.ts";
import type { LibraryModel } from "../../models.ts";
import type { CodeSymbol, Edge, Resolution, Resolver, SlotEdge, Sources, Summarised } from "../../resolver.ts";
import type { CppDetail } from "../detail.ts";
import { decodeContext, isOnlyOfObjects } from "./contexts.ts";
import { type Analyses, EdgeCollector } from "./edges.ts";
import { Instances } from "./instances.ts";
import { type CppFile, type Entity, EVERY } from "./names/entity.ts";
import { isHeader } from "./names/includes.ts";
import { Pointers } from "./pointers.ts";
import { CppProgram } from "./program.ts";
import { mayRunCode, summarise } from "./summaries.ts";
import { classType } from "./types/type.ts";
import { Walks } from "./walk/walks.ts";

const MAX_WALKS_FOR_OBJECTS = 8;

const NO_EDGES: Resolution = { edges: [] };

export class CppResolver implements Resolver {
  readonly #program: CppProgram;
  readonly #analyses: Analyses;
  /** What each name in a symbol's code denotes, by line and name. */
  readonly #mentions = new Map<Entity, Map<string, Entity[]>>();
  #lastFile: CppFile | undefined;

  constructor(sources: Sources<CppDetail>, lookups: Lookups, models: readonly LibraryModel[]) {
    const program = new CppProgram(sources, lookups, models);
    this.#program = program;
    this.#analyses = {
      program,
      walks: new Walks(program),
      pointers: new Pointers(program),
      instances: new Instances(program),
    };
  }

  summarise(symbol: CodeSymbol): Summarised {
    const entity = this.#program.catalog.entityOf(symbol);
    if (!entity) return { summaries: [], resolution: NO_EDGES };
    this.#moveTo(entity.file);
    return summarise(entity, this.#analyses);
  }

  resolve(symbol: CodeSymbol, context?: string): Resolution {
    const { catalog } = this.#program;
    const entity = catalog.entityOf(symbol);
    if (!entity || !mayRunCode(entity)) return NO_EDGES;
    if (!context) this.#moveTo(entity.file);
    return new EdgeCollector(entity, this.#analyses).inContext(context ? decodeContext(catalog, context) : undefined);
  }

  /** Without a template's arguments, each instance takes a walk. That is too dear only to learn the class of an object. */
  narrow(symbol: CodeSymbol, context: string, edges: readonly (Edge | SlotEdge)[]): (Edge | SlotEdge)[] | undefined {
    const entity = isOnlyOfObjects(context) ? this.#program.catalog.entityOf(symbol) : undefined;
    if (!entity) return undefined;
    return this.#analyses.instances.of(entity).instances.length > MAX_WALKS_FOR_OBJECTS ? [...edges] : undefined;
  }

  basisOf(symbol: CodeSymbol): string {
    const { program, instances } = this.#analyses;
    const entity = program.catalog.entityOf(symbol);
    let basis = "";
    // A budget that now runs out must be reported.
    const exhausted = program.memo.exhaustedBy(() => {
      if (entity) basis = instances.digestOf(instances.of(entity));
    });
    return exhausted ? "" : basis;
  }

  nameOf(symbol: CodeSymbol): string {
    const entity = this.#program.catalog.entityOf(symbol);
    return entity && symbol.kind !== "file" ? this.#program.scopes.qualifiedName(entity) : symbol.path;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    return this.#ask(symbol, (entity) => this.#program.linker.definitionsOf(entity));
  }

  /** Direct bases only. This and the next list a class once for each variant, and leave library classes out. */
  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    const { members } = this.#program;
    return this.#ask(derived, (entity) => members.basesOf(classType([entity])).flatMap(({ variants }) => variants));
  }

  overridesIn(made: CodeSymbol): readonly CodeSymbol[] {
    const { catalog, linker, slots } = this.#program;
    const isOverride = (method: Entity) => !method.symbol.name.startsWith("~") && slots.overriddenBy(method).length > 0;
    return this.#ask(made, (entity) =>
      catalog
        .membersOf(entity, EVERY.method)
        .flatMap((method) => linker.definitionsOf(method))
        .filter(isOverride),
    );
  }

  /** The class of a global or a field, through aliases. */
  classesOf(variable: CodeSymbol): readonly CodeSymbol[] {
    return this.#ask(variable, (entity) => this.#program.types.declared({ entity }).variants);
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol, written?: string): boolean {
    const { catalog, scopes, lookup, linker } = this.#program;
    const [from, to] = [catalog.entityOf(user), catalog.entityOf(target)];
    if (!from || !to) return false;
    const definitions = linker.definitionsOf(to);
    const isTarget = (entity: Entity) =>
      entity === to || linker.definitionsOf(entity).some((each) => definitions.includes(each));
    const mentioned = this.#mentionsIn(from).get(`${line} ${target.name}`);
    if (mentioned) return mentioned.some(isTarget);
    // The name is in a type, or in an expression whose types are not known.
    const found = lookup.find(written ?? target.name, scopes.inside(from));
    if (found.some(({ entity }) => isTarget(entity))) return true;
    const isOtherType = target.kind === "type" && found.some(({ owner }) => owner !== undefined);
    if (written !== undefined && isOtherType) return false;
    return catalog.viewFrom(from.file).has(to.file);
  }

  #ask(symbol: CodeSymbol, answer: (entity: Entity) => readonly Entity[]): CodeSymbol[] {
    const entity = this.#program.catalog.entityOf(symbol);
    return entity ? answer(entity).map((each) => each.symbol) : [];
  }

  /** Files are resolved one after another, and little of what was looked up in a source file serves the next. */
  #moveTo(file: CppFile): void {
    const last = this.#lastFile;
    this.#lastFile = file;
    if (!last || last === file || isHeader(last.path)) return;
    this.#program.catalog.release(last);
    this.#program.scopes.release(last);
  }

  #mentionsIn(entity: Entity): Map<string, Entity[]> {
    return remembered(this.#mentions, entity, () => {
      const mentions = new Map<string, Entity[]>();
      this.#analyses.walks.walk(entity, {
        mention: (name, line, entities) => remembered(mentions, `${line} ${name}`, () => []).push(...entities),
      });
      return mentions;
    });
  }
}
