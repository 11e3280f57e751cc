// The call graph of TypeScript and JavaScript for one snapshot.
//
// It over-approximates: a variable holds all that is ever assigned to it, a method call reaches every override, and
// whoever takes a function as a value may call it. A method of an unknown object is guessed by name.
// It misses code in strings, proxies, and our objects once they have passed through a library with no model.
import { lazy, remembered } from "../../../support/collections.ts";
import type { ResolverSettings } from "../../language.ts";
import type { Lookups } from "../../lookups.ts";
import type {
  CodeSymbol,
  Edge,
  Request,
  Resolution,
  ResolvedEntryPoint,
  Resolver,
  SlotEdge,
  Sources,
  Summarised,
} from "../../resolver.ts";
import type { TermId, TypeScriptDetail } from "../detail.ts";
import { TYPESCRIPT_MODELS } from "../models/index.ts";
import { Answers, bySource, symbolOfClass, symbolsIn } from "./answers.ts";
import { Catalog } from "./catalog.ts";
import { narrowed, passedIn } from "./edge-set.ts";
import { Edges } from "./edges.ts";
import { entryPointsIn } from "./entry-points.ts";
import { Inference } from "./inference.ts";
import { SUMMARY } from "./keys.ts";
import { stemOf } from "./modules.ts";
import { Program } from "./program.ts";
import { requestsIn } from "./requests.ts";
import type { Route } from "./routes.ts";
import { summariesOf } from "./summaries.ts";

/** Past this many sets and loaded terms, all is forgotten. That costs time, and changes no answer. */
const MAX_KEPT = 1_000_000;

const ownCatalog = lazy(() => new Catalog(TYPESCRIPT_MODELS));

export class TypeScriptResolver implements Resolver {
  #inference: Inference;
  #pathInHand = "";
  readonly #denoted = new Map<string, readonly CodeSymbol[]>();

  constructor(sources: Sources<TypeScriptDetail>, lookups: Lookups, { models }: ResolverSettings = {}) {
    const catalog = models?.length ? new Catalog([...TYPESCRIPT_MODELS, ...models]) : ownCatalog();
    this.#inference = new Inference(new Program(sources, lookups, catalog));
  }

  summarise(symbol: CodeSymbol): Summarised {
    const answers = this.#enter(symbol);
    if (!answers) return { summaries: [], resolution: { edges: [] } };
    const sites = answers.unit.sitesOf(symbol);
    const edges = new Edges(answers, symbol, sites);
    return {
      summaries: summariesOf(answers, symbol, sites),
      resolution: edges.needsSummaries ? undefined : edges.finish(),
    };
  }

  resolve(symbol: CodeSymbol, context?: string): Resolution {
    const answers = this.#enter(symbol);
    const resolution = answers ? new Edges(answers, symbol).finish() : { edges: [] };
    return context === undefined
      ? resolution
      : { ...resolution, edges: this.narrow(symbol, context, resolution.edges) };
  }

  narrow(_: CodeSymbol, context: string, edges: readonly (Edge | SlotEdge)[]): (Edge | SlotEdge)[] {
    const passed = passedIn(context).flatMap((id) => this.#inference.program.sources.symbolOf(id) ?? []);
    return edges.flatMap((edge) => narrowed(edge, context, passed) ?? []);
  }

  nameOf({ path, qualifiedName, entryPoint }: CodeSymbol): string {
    if (entryPoint === "script") return `${path}:${qualifiedName}`;
    return qualifiedName ? `${stemOf(path)}.${qualifiedName}` : path;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    return [symbol];
  }

  overridesIn(made: CodeSymbol): readonly CodeSymbol[] {
    const answers = this.#enter(made);
    const id = answers?.unit.classes().get(made.index)?.id;
    if (!answers || id === undefined) return [];
    const { own, bases, others } = answers.lineageOf(id);
    const above = [...bases.map(({ frame, term }) => answers.inference.instanceOf(frame, term)), ...others];
    const names = above.flatMap((type) => answers.membersOf(type)).map(({ frame, id }) => frame.unit.variable(id).name);
    return answers.unit
      .methodsOf(own.term.instance)
      .flatMap(({ name, symbol }) => (names.includes(name) ? symbol : []));
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    const answers = this.#enter(derived);
    const id = answers?.unit.classes().get(derived.index)?.id;
    return answers && id !== undefined ? answers.lineageOf(id).bases.map(symbolOfClass).sort(bySource) : [];
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const owner = target.name === "constructor" ? target.qualifiedName.split(".").at(-2) : undefined;
    const name = owner ?? target.name;
    const denoted = remembered(this.#denoted, `${name} ${line} ${user.path}`, () => {
      const answers = this.#enter(user);
      return answers ? denotedBy(answers, line, name) : [];
    });
    return denoted.some((symbol) =>
      owner ? symbol.kind === "class" && symbol.path === target.path : symbol === target,
    );
  }

  entryPoints(): ResolvedEntryPoint[] {
    return entryPointsIn(this.#inference.program.sources);
  }

  requests(): Request[] {
    return requestsIn(this.#inference.program.sources);
  }

  subscribersIn(module: CodeSymbol): CodeSymbol[] {
    const { sources } = this.#inference.program;
    const routes = sources.summaries(SUMMARY.served).filter(({ symbol }) => symbol === module);
    return routes.flatMap(({ value }) => (value as Route).handlers.flatMap((id) => sources.symbolOf(id) ?? []));
  }

  /** Makes room only between files, so that what the symbols of one share is worked out once. */
  #enter({ path }: CodeSymbol): Answers | undefined {
    const { program, size } = this.#inference;
    if (path !== this.#pathInHand && size + program.size > MAX_KEPT) {
      program.release();
      this.#inference = new Inference(new Program(program.sources, program.lookups, program.catalog));
    }
    this.#pathInHand = path;
    const unit = this.#inference.program.unit(path);
    return unit && new Answers(this.#inference, unit);
  }
}

function denotedBy(answers: Answers, line: number, name: string): CodeSymbol[] {
  const { unit } = answers;
  const symbolsOf = (id: TermId): CodeSymbol[] => [
    ...answers.declarationsOf(id).flatMap(({ frame, variable }) => frame.unit.symbolAt(variable.symbol) ?? []),
    ...symbolsIn(answers.valuesOf(id)),
  ];
  const written = (unit.sitesByLine().get(line) ?? []).flatMap((site) => {
    const whole = unit.term(site.term);
    return unit.nameOf(site.term) !== name ? [] : whole.kind === "call" ? whole.callee : site.term;
  });
  if (written.length > 0) return written.flatMap(symbolsOf);
  // Annotations have no sites, so the name is looked up at the top level.
  const declared = (unit.variables().get(name) ?? []).filter((id) => /global|alias/.test(unit.variable(id).role));
  return declared.flatMap(symbolsOf).filter(({ kind }) => kind === "type" || kind === "class");
}
