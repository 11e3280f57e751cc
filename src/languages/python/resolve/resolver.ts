// Python's call graph for one snapshot.
//
// It over-approximates: a parameter holds what any caller passes, a field what any method assigns, and a method call
// reaches every override. An attribute of an unknown object is guessed by name.
// It misses code that is built at run time, special methods of unknown objects, and calls from the product back into tests.

import { lazy } from "../../../support/collections.ts";
import type { ResolverSettings } from "../../language.ts";
import type { Lookups } from "../../lookups.ts";
import type {
  CheckedInput,
  CodeSymbol,
  Edge,
  Request,
  Resolution,
  ResolvedEntryPoint,
  Resolver,
  SlotEdge,
  Sources,
  Summarised,
  Supply,
} from "../../resolver.ts";
import type { PythonDetail } from "../detail.ts";
import { PYTHON_MODELS } from "../models/index.ts";
import { narrowedToMade } from "./callbacks.ts";
import { Edges } from "./edges.ts";
import { Inference } from "./inference.ts";
import { Catalog } from "./libraries/catalog.ts";
import { checkedInputsIn } from "./libraries/checked-inputs.ts";
import { type Services, servicesOf } from "./libraries/entry-points.ts";
import { delegatedTargets } from "./libraries/handed-targets.ts";
import { Inputs } from "./libraries/inputs.ts";
import { subscribersIn } from "./libraries/registrations.ts";
import { requestsIn } from "./libraries/requests.ts";
import { firstIn } from "./lineage.ts";
import { PythonProgram } from "./program.ts";
import { narrowedToReceiver } from "./receivers.ts";
import { Summariser } from "./summaries.ts";
import { definitionsIn, symbolsOf, type Unit } from "./unit.ts";

/** Past this many cells and loaded expressions, all is forgotten. That costs time, and changes no answer. */
const MAX_KEPT = 550_000;

/** All that has been loaded and worked out. */
interface Memory {
  readonly inference: Inference;
  readonly summariser: Summariser;
  readonly edges: Edges;
  readonly inputs: Inputs;
  readonly services: () => Services;
}

export class PythonResolver implements Resolver {
  #memory: Memory;
  #pathInHand = "";
  #loadedBefore: ReadonlySet<string> = new Set();

  constructor(sources: Sources<PythonDetail>, lookups: Lookups, { models }: ResolverSettings = {}) {
    this.#memory = emptyMemory(sources, lookups, models ? new Catalog([...PYTHON_MODELS, ...models]) : ownCatalog());
  }

  summarise(symbol: CodeSymbol): Summarised {
    const unit = this.#enter(symbol);
    return { summaries: unit ? this.#memory.summariser.summarise(unit, symbol) : [] };
  }

  resolve(symbol: CodeSymbol, context?: string): Resolution {
    const unit = this.#enter(symbol);
    return unit ? this.#memory.edges.from(unit, symbol, context) : { edges: [] };
  }

  narrow(symbol: CodeSymbol, context: string, edges: readonly (Edge | SlotEdge)[]): (Edge | SlotEdge)[] | undefined {
    const maker = this.#program.definitionOf(symbol);
    if (!maker) return undefined;
    return narrowedToReceiver(this.inference, symbol, context, edges) ?? narrowedToMade(maker, context, edges);
  }

  entryPoints(): ResolvedEntryPoint[] {
    const { services, inference } = this.#memory;
    return [...services().served, ...services().delegated].map((served) => {
      const { symbol, kind, name, guards, exemptions, alias, injected } = served;
      const runs = () => inference.ask((flow) => delegatedTargets(flow, served)).flatMap(({ callee }) => callee ?? []);
      return { symbol, kind, name, guards, exemptions, alias, injected, ...(symbol.kind === "class" && { runs }) };
    });
  }

  checkedInputs(words: () => readonly string[]): CheckedInput[] {
    return checkedInputsIn(this.inference, this.#memory.services(), words);
  }

  requests(): Request[] {
    return requestsIn(this.inference, this.#memory.services());
  }

  supplyOf(user: CodeSymbol, role: "parameter" | "field", name: string): Supply {
    const { inputs } = this.#memory;
    const definition = this.#program.definitionOf(user);
    if (!definition) return { givers: [] };
    return role === "field" ? inputs.toField(definition, name) : inputs.toParameter(definition, name);
  }

  subscribersIn(module: CodeSymbol): CodeSymbol[] {
    const unit = this.#enter(module);
    return unit ? subscribersIn(this.inference, unit) : [];
  }

  /** For the questions of `code.ts`. */
  get inference(): Inference {
    return this.#memory.inference;
  }

  get #program(): PythonProgram {
    return this.inference.program;
  }

  /** Makes room only between files, so that what the symbols of one share is worked out once. */
  #enter({ path }: CodeSymbol): Unit | undefined {
    const program = this.#program;
    if (path !== this.#pathInHand && this.inference.size + program.size > MAX_KEPT) {
      this.#loadedBefore = program.release(this.#loadedBefore);
      program.lookups.forget();
      this.#memory = emptyMemory(program.sources, program.lookups, program.catalog);
    }
    this.#pathInHand = path;
    return this.#program.unit(path);
  }

  nameOf({ path, qualifiedName, entryPoint }: CodeSymbol): string {
    if (entryPoint === "script" || !/\.py[iw]?$/.test(path)) return qualifiedName ? `${path}:${qualifiedName}` : path;
    return [this.#program.layout.moduleName(path), qualifiedName].filter(Boolean).join(".") || path;
  }

  /** An `@overload` signature stands for the function that implements it. */
  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    if (!symbol.declarationOnly) return [symbol];
    const variable = this.#program.definitionOf(symbol)?.parent?.variable(symbol.name);
    return variable ? definitionsIn(variable).map((definition) => definition.symbol) : [];
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    const definition = this.#program.definitionOf(derived);
    const order = definition ? this.inference.lineages.of(definition).order : [];
    return order.slice(1).map(({ symbol }) => symbol);
  }

  overridesIn(made: CodeSymbol): readonly CodeSymbol[] {
    const definition = this.#program.definitionOf(made);
    if (!definition) return [];
    const bases = this.inference.hierarchy.order(definition).slice(1);
    const overrides = definition.variables.filter(({ name }) => firstIn(bases, name)).flatMap(definitionsIn);
    return overrides.flatMap(({ symbol, isConstructor }) =>
      symbol.kind === "function" && !isConstructor ? symbol : [],
    );
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const { edges } = this.resolve(user);
    const unit = this.#program.unit(user.path);
    if (!unit) return false;
    const { sources } = this.#program;
    const leadsToTarget = (edge: Edge | SlotEdge) =>
      "slot" in edge ? sources.summaries(edge.slot).some(({ symbol }) => symbol === target) : edge.callee === target;
    if (edges.some((edge) => edge.line === line && leadsToTarget(edge))) return true;
    const attributes = unit.sitesOf(user).flatMap((site) => {
      const read = unit.expression(site.expression);
      return site.line === line && read.kind === "attribute" && read.name === target.name ? [read] : [];
    });
    const { inference } = this;
    const { names } = inference;
    const variables = inference.ask((flow) =>
      attributes
        .flatMap(({ object }) => flow.valuesOf(unit, object))
        .flatMap((value) => [
          ...names.variablesBehind(names.globalsOf(value, target.name)),
          ...(flow.attributes.membersOf(value, target.name)?.variables ?? []),
        ]),
    );
    // Annotations and bases have no edges, so a plain name is looked up afresh.
    if (attributes.length === 0)
      variables.push(...names.variablesBehind(names.lookUp(unit.definitionOf(user) ?? unit.module, target.name)));
    return variables.some(
      (variable) =>
        symbolsOf(variable).includes(target) || definitionsIn(variable).some(({ symbol }) => symbol === target),
    );
  }
}

const ownCatalog = lazy(() => new Catalog(PYTHON_MODELS));

function emptyMemory(sources: Sources<PythonDetail>, lookups: Lookups, catalog: Catalog): Memory {
  const inference = new Inference(new PythonProgram(sources, lookups, catalog));
  const services = lazy(() => servicesOf(inference));
  return {
    inference,
    summariser: new Summariser(inference),
    edges: new Edges(inference),
    inputs: new Inputs(inference, services),
    services,
  };
}
