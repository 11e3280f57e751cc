// Python's call graph for one snapshot.
//
// It over-approximates: a parameter holds what any caller passes, a field what any method assigns, and a method call
// reaches every override. An attribute of an unknown object is guessed by name.
// It misses code built from strings, special methods of unknown objects, and calls from the product back into tests.

import type { Lookups } from "../../lookups.ts";
import type { CodeSymbol, Edge, Resolution, Resolver, SlotEdge, Sources, Summarised } from "../../resolver.ts";
import type { PythonDetail } from "../detail.ts";
import { Edges } from "./edges.ts";
import { Inference } from "./inference.ts";
import { Lineages } from "./lineage.ts";
import { Names } from "./names.ts";
import { PythonProgram } from "./program.ts";
import { Summariser } from "./summaries.ts";
import { definitionsIn, symbolsOf } from "./unit.ts";

/** With more cells than this, all that was worked out is forgotten. That costs time, and changes no answer. */
const MAX_KEPT_CELLS = 250_000;

export class PythonResolver implements Resolver {
  readonly #program: PythonProgram;
  readonly #lineages: Lineages;
  readonly #summariser: Summariser;
  #current: { readonly inference: Inference; readonly edges: Edges } | undefined;

  constructor(sources: Sources<PythonDetail>, lookups: Lookups) {
    this.#program = new PythonProgram(sources, lookups);
    const names = new Names(this.#program);
    this.#lineages = new Lineages(names);
    this.#summariser = new Summariser(this.#program, names, this.#lineages);
  }

  summarise(symbol: CodeSymbol): Summarised {
    const unit = this.#program.unit(symbol.path);
    return { summaries: unit ? this.#summariser.summarise(unit, symbol) : [] };
  }

  resolve(symbol: CodeSymbol, context?: string): Resolution {
    const unit = this.#program.unit(symbol.path);
    return unit ? this.#analysis().edges.from(unit, symbol, context) : { edges: [] };
  }

  /** For the questions of `code.ts`. */
  get inference(): Inference {
    return this.#analysis().inference;
  }

  #analysis(): { readonly inference: Inference; readonly edges: Edges } {
    if (!this.#current || this.#current.inference.size > MAX_KEPT_CELLS) {
      const inference = new Inference(this.#program);
      this.#current = { inference, edges: new Edges(inference) };
    }
    return this.#current;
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
    const order = definition ? this.#lineages.of(definition).order : [];
    return order.slice(1).map(({ symbol }) => symbol);
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const unit = this.#program.unit(user.path);
    if (!unit) return false;
    const { sources } = this.#program;
    const leadsToTarget = (edge: Edge | SlotEdge) =>
      "slot" in edge ? sources.summaries(edge.slot).some(({ symbol }) => symbol === target) : edge.callee === target;
    if (this.resolve(user).edges.some((edge) => edge.line === line && leadsToTarget(edge))) return true;
    const attributes = (unit.detail.sites[user.index] ?? []).flatMap((site) => {
      const read = unit.expression(site.expression);
      return site.line === line && read.kind === "attribute" && read.name === target.name ? [read] : [];
    });
    const { inference } = this;
    const { names } = inference;
    const variables = inference.ask((flow) =>
      attributes
        .flatMap(({ object }) => flow.valuesOf(unit, object))
        .flatMap((value) =>
          value.kind === "module"
            ? [...names.variablesBehind(names.memberOf(value.stem, target.name))]
            : (flow.attributes.membersOf(value, target.name)?.variables ?? []),
        ),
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
