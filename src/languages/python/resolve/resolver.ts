// Python's call graph for one snapshot.
//
// It over-approximates: a parameter holds what any caller passes, a field what any method assigns, and a method call
// reaches every override. An attribute of an unknown object is guessed by name.
// It misses code built from strings, special methods of unknown objects, and calls from the product back into tests.

import type { CodeSymbol, Edge, Resolution, Resolver, Sources } from "../../resolver.ts";
import type { PythonDetail } from "../detail.ts";
import { Analysis } from "./analysis.ts";
import { possibleCallers } from "./callers.ts";
import { Edges } from "./edges.ts";
import { Memo } from "./memo.ts";

import { Program } from "./program.ts";
import { definitionsIn, symbolsOf } from "./unit.ts";

export class PythonResolver implements Resolver {
  readonly #program: Program;
  readonly #analysis: Analysis;
  readonly #edges: Edges;
  readonly #knownEdges = new Memo<string | undefined, CodeSymbol, readonly Edge[]>();

  constructor(sources: Sources<PythonDetail>) {
    this.#program = new Program(sources);
    this.#analysis = new Analysis(this.#program);
    this.#edges = new Edges(this.#analysis);
  }

  resolve(symbol: CodeSymbol, context?: string): Resolution {
    return { edges: this.#edgesFrom(symbol, context), isContextual: true };
  }

  #edgesFrom(symbol: CodeSymbol, context?: string): readonly Edge[] {
    const unit = this.#program.unit(symbol.path);
    return this.#knownEdges.get(context, symbol, () => (unit ? this.#edges.from(unit, symbol, context) : []));
  }

  possibleCallers(symbol: CodeSymbol): Iterable<string> {
    const unit = this.#program.unit(symbol.path);
    return unit ? possibleCallers(this.#analysis, unit, symbol) : [];
  }

  nameOf({ path, qualifiedName, entryPoint }: CodeSymbol): string {
    if (entryPoint === "script" || !/\.py[iw]?$/.test(path)) return qualifiedName ? `${path}:${qualifiedName}` : path;
    return [this.#program.layout.moduleName(path), qualifiedName].filter(Boolean).join(".") || path;
  }

  /** An `@overload` signature stands for the function that implements it. */
  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    if (!symbol.declarationOnly) return [symbol];
    const binding = this.#program.unit(symbol.path)?.definitionOf(symbol)?.parent?.variables.get(symbol.name);
    return binding ? definitionsIn(binding).map((definition) => definition.symbol) : [];
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    const definition = this.#program.unit(derived.path)?.definitionOf(derived);
    return definition
      ? this.#analysis.hierarchy
          .order(definition)
          .slice(1)
          .map(({ symbol }) => symbol)
      : [];
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const unit = this.#program.unit(user.path);
    if (!unit) return false;
    if (this.#edgesFrom(user).some((edge) => edge.callee === target && edge.line === line)) return true;
    const attributes = (unit.detail.sites[user.index] ?? []).flatMap((site) => {
      const read = unit.expression(site.expression);
      return site.line === line && read.kind === "attribute" && read.name === target.name ? [read] : [];
    });
    const { names } = this.#analysis;
    const bindings = attributes.flatMap(({ object }) =>
      this.#analysis.ask((flow) =>
        flow
          .valuesOf(unit, object)
          .flatMap((value) =>
            value.kind === "module"
              ? [...names.bindingsBehind(names.memberOf(value.stem, target.name))]
              : (flow.attributes.membersOf(value, target.name)?.variables ?? []),
          ),
      ),
    );
    // Annotations and bases have no edges, so a plain name is looked up afresh.
    if (attributes.length === 0)
      bindings.push(...names.bindingsBehind(names.lookUp(unit.definitionOf(user) ?? unit.module, target.name)));
    return bindings.some(
      (binding) =>
        symbolsOf(binding).includes(target) || definitionsIn(binding).some(({ symbol }) => symbol === target),
    );
  }
}
