// Which symbols could have an edge to a symbol, now that some edges come from the model.

import type { CodeSymbol } from "../../../languages/resolver.ts";
import { append, remembered } from "../../../support/collections.ts";
import type { Phase } from "../model/instances.ts";
import { type Operation, shapeOf } from "../operations/operation.ts";
import type { Owner } from "../owners.ts";
import type { Parts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";
import type { Wiring } from "./wiring.ts";

export class PossibleCallers {
  readonly #parts: Parts;
  readonly #wiring: () => Wiring;
  /** The operations with a step to an operation, to a phase, or to a method by its name. */
  readonly #sources = new Map<Operation | Phase | string, Set<Operation>>();
  /** The steps that find their methods by the shape of the name. */
  readonly #byShape: { readonly source: Operation; readonly fits: (name: string) => boolean }[] = [];
  readonly #owners = new Map<Operation, Owner[]>();

  constructor(parts: Parts, wiring: () => Wiring) {
    this.#parts = parts;
    this.#wiring = wiring;
    for (const owner of parts.owners.all)
      for (const operation of owner.operations) append(this.#owners, operation, owner);
    for (const source of this.#owners.keys()) {
      for (const { target } of source.steps) {
        const named = target.kind === "phaseCode" ? target.phase : "name" in target && target.name;
        const key = target.kind === "operation" ? target.operation : named;
        const fits = shapeOf(target);
        if (key) remembered(this.#sources, key, () => new Set()).add(source);
        if (fits) this.#byShape.push({ source, fits });
      }
    }
  }

  of(symbol: CodeSymbol): CodeSymbol[] {
    const { symbols, host } = this.#parts;
    const meaning = symbols.meaningOf(symbol);
    if (meaning) return this.#ofOperation(symbol, meaning);
    const inCode = this.#outOfStubs(host.code.callersOf(symbol));
    if (symbol.kind === "element") {
      const ports = this.#wiring().sourcesOfWritten(symbol);
      return [...inCode, ...symbols.madeIn(symbol.path), ...this.#ofTopologies(), ...ports];
    }
    if (symbol.kind !== "function") return inCode;
    const byShape = this.#byShape.filter(({ fits }) => fits(symbol.name)).map(({ source }) => source);
    return [...inCode, ...this.#stepsTo(symbol.name), ...byShape.flatMap(this.#symbolsOf)];
  }

  #ofOperation(symbol: CodeSymbol, { operation }: Meaning): CodeSymbol[] {
    const { stubs, host } = this.#parts;
    const inCode = stubs.symbolsFor(operation).flatMap((method) => host.code.callersOf(method));
    return [
      ...this.#outOfStubs(inCode),
      ...this.#stepsTo(operation, ...(operation.methods ?? [])),
      ...this.#wiring().sourcesOf(symbol),
    ];
  }

  #stepsTo(...keys: readonly (Operation | Phase | string)[]): CodeSymbol[] {
    return keys.flatMap((key) => [...(this.#sources.get(key) ?? [])]).flatMap(this.#symbolsOf);
  }

  readonly #symbolsOf = (operation: Operation): CodeSymbol[] =>
    (this.#owners.get(operation) ?? []).map((owner) => this.#parts.symbols.of(owner, operation));

  #ofTopologies(): CodeSymbol[] {
    return [...this.#parts.owners.topologies.values()].flatMap(({ operations }) => operations.flatMap(this.#symbolsOf));
  }

  /** The edges of a stub show as those of a phase, of a topology, or of whoever calls a generated constructor. */
  #outOfStubs(callers: readonly CodeSymbol[]): CodeSymbol[] {
    const { stubs, host } = this.#parts;
    return callers.flatMap((caller) => {
      if (!stubs.has(caller.path)) return caller;
      const role = stubs.roleOf(caller);
      if (role?.kind === "baseConstructor")
        return this.#outOfStubs(host.code.callersOf(caller).filter((each) => each !== caller));
      if (role?.kind === "phaseCode") return [...this.#stepsTo(role.phase), ...this.#ofTopologies()];
      return role?.kind === "object" ? this.#ofTopologies() : [];
    });
  }
}
