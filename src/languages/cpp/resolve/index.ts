// The C and C++ call graph of one snapshot.
//
// It over-approximates: every branch of an #if, every override below a receiver's static type, every overload or
// specialization that an unknown type could select, and every method of the right name on an unknown receiver.
// It misses what only a build knows: macros given on the command line, and generated or external code.
import type { CodeSymbol, Confidence, Edge, EdgeKind, Resolver, Sources } from "../../resolver.ts";
import type { CppDetail } from "../detail.ts";
import { filesNaming } from "./callers.ts";
import { type Entity, isFunction } from "./catalog.ts";
import { type Answers, append, cached } from "./memo.ts";
import type { Observer, Site } from "./observer.ts";
import { Pointers } from "./pointers.ts";
import { type Program, programOf } from "./program.ts";
import { type Type, UNKNOWN } from "./types.ts";
import { type Summaries, Walker } from "./walker.ts";

export function createResolver(sources: Sources<CppDetail>): Resolver {
  return new SnapshotResolver(programOf(sources));
}

const RANKS: Record<Confidence, number> = { exact: 0, dispatch: 1, guess: 2 };

class SnapshotResolver implements Resolver, Summaries {
  private readonly program: Program;
  private readonly pointers: Pointers;
  private readonly edges = new Map<Entity, readonly Edge[]>();
  private readonly deducedTypes: Answers<Entity, Type> = new Map();
  private readonly runningInitializers = new Map<Entity, boolean>();
  private readonly mentions = new Map<Entity, Map<string, Entity[]>>();

  constructor(program: Program) {
    this.program = program;
    this.pointers = new Pointers(program, (entity, observer) => this.walk(entity, observer));
  }

  edgesFrom(symbol: CodeSymbol): readonly Edge[] {
    const entity = this.program.catalog.entityOf(symbol);
    if (!entity || !(entity.declaration.code || entity.declaration.bases || isFunction(entity))) return [];
    return cached(this.edges, entity, () => {
      const edges = new Map<string, Edge>();
      const edge = ({ symbol: callee }: Entity, kind: EdgeKind, confidence: Confidence, site: Site) => {
        // A macro's parameters have no types; its users make the guesses, if any are needed.
        if (confidence === "guess" && symbol.kind === "macro") return;
        const key = `${callee.path}:${callee.index} ${kind} ${site.line} ${site.startLine} ${site.endLine}`;
        const known = edges.get(key);
        if (known && RANKS[known.confidence] <= RANKS[confidence]) return;
        edges.set(key, { caller: symbol, callee, path: symbol.path, ...site, kind, confidence });
      };
      const indirectCall: Observer["indirectCall"] = (origins, site) => {
        for (const [target, confidence] of this.pointers.targets(origins)) {
          for (const definition of this.program.linker.definitionsOf(target))
            edge(definition, "call", confidence, site);
        }
      };
      this.walk(entity, { edge, indirectCall });
      return [...edges.values()];
    });
  }

  possibleCallers(symbol: CodeSymbol): Iterable<string> {
    const { catalog } = this.program;
    const entity = catalog.entityOf(symbol);
    if (!entity || symbol.kind === "file" || symbol.entryPoint === "test") return [];
    const paths = filesNaming(catalog, entity);
    return !paths || (isFunction(entity) && this.pointers.isStoredBy(paths, entity))
      ? catalog.sources.paths
      : [...paths].sort();
  }

  nameOf(symbol: CodeSymbol): string {
    const entity = this.program.catalog.entityOf(symbol);
    return entity && symbol.kind !== "file" ? this.program.names.qualifiedName(entity) : symbol.path;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    const entity = this.program.catalog.entityOf(symbol);
    return entity ? this.program.linker.definitionsOf(entity).map((each) => each.symbol) : [];
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const { catalog, names, linker } = this.program;
    const [from, to] = [catalog.entityOf(user), catalog.entityOf(target)];
    if (!from || !to) return false;
    const definitions = linker.definitionsOf(to);
    const isTarget = (entity: Entity) =>
      entity === to || linker.definitionsOf(entity).some((each) => definitions.includes(each));
    const mentioned = this.mentionsIn(from).get(`${line} ${target.name}`);
    if (mentioned) return mentioned.some(isTarget);
    // The name is in a type, or in an expression whose types are not known.
    const scope = names.scopeInside(from);
    if (names.lookup(target.name, scope).some(({ entity }) => isTarget(entity))) return true;
    return catalog.viewFrom(from.file).files.has(to.file);
  }

  deducedType(entity: Entity): Type {
    const [definition] = this.program.linker.definitionsOf(entity);
    return definition
      ? this.program.names.memo.get(this.deducedTypes, definition, UNKNOWN, () => this.walk(definition, {}))
      : UNKNOWN;
  }

  initializerRuns(global: Entity): boolean {
    return cached(this.runningInitializers, global, () => {
      const [code] = global.declaration.code ?? [];
      if (code?.[0] !== "variable") return false;
      const type = this.program.names.declaredType({ entity: global });
      return (type.kind === "class" && type.pointers === 0) || JSON.stringify(code[4]).includes('"name"');
    });
  }

  private mentionsIn(entity: Entity): Map<string, Entity[]> {
    return cached(this.mentions, entity, () => {
      const mentions = new Map<string, Entity[]>();
      this.walk(entity, {
        mention(name, line, entities) {
          const key = `${line} ${name}`;
          if (!mentions.has(key)) mentions.set(key, []);
          for (const each of entities) append(mentions, key, each);
        },
      });
      return mentions;
    });
  }

  private walk(entity: Entity, observer: Observer): Type {
    return new Walker(this.program, this, entity, observer).walk();
  }
}
