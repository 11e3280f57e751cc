// Which symbols could have an edge to a symbol, now that some edges come from the model.

import type { CodeSymbol } from "../../../languages/resolver.ts";
import { append, remembered } from "../../../support/collections.ts";
import type { Phase } from "../model/instances.ts";
import { type Operation, shapeOf } from "../operations/operation.ts";
import type { Owner } from "../owners.ts";
import type { ModelParts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";
import type { Wiring } from "./wiring.ts";

export class PossibleCallers {
  readonly #parts: ModelParts;
  readonly #wiring: () => Wiring;
  /** The operations with a step to an operation, to a phase, or to a method by its name. */
  readonly #sources = new Map<Operation | Phase | string, Set<Operation>>();
  /** The steps that find their methods by the shape of the name. */
  readonly #byShape: { readonly source: Operation; readonly fits: (name: string) => boolean }[] = [];
  readonly #owners = new Map<Operation, Owner[]>();

  constructor(parts: ModelParts, wiring: () => Wiring) {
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

  /** One at a time, as many questions are settled by the first few. */
  *of(symbol: CodeSymbol): Generator<CodeSymbol> {
    const { symbols } = this.#parts;
    const meaning = symbols.meaningOf(symbol);
    if (meaning) return yield* this.#ofOperation(symbol, meaning);
    yield* this.#inCode(symbol);
    if (symbol.kind === "element") {
      yield* [...symbols.madeIn(symbol.path), ...this.#ofTopologies(), ...this.#wiring().sourcesOfWritten(symbol)];
    } else if (symbol.kind === "function") {
      const byShape = this.#byShape.filter(({ fits }) => fits(symbol.name)).map(({ source }) => source);
      yield* [...this.#stepsTo(symbol.name), ...byShape.flatMap(this.#symbolsOf)];
    }
  }

  *#ofOperation(symbol: CodeSymbol, { operation }: Meaning): Generator<CodeSymbol> {
    for (const method of this.#parts.stubs.symbolsFor(operation)) yield* this.#inCode(method);
    yield* this.#stepsTo(operation, ...(operation.methods ?? []));
    yield* this.#wiring().sourcesOf(symbol);
  }

  #stepsTo(...keys: readonly (Operation | Phase | string)[]): CodeSymbol[] {
    return keys.flatMap((key) => [...(this.#sources.get(key) ?? [])]).flatMap(this.#symbolsOf);
  }

  readonly #symbolsOf = (operation: Operation): CodeSymbol[] =>
    (this.#owners.get(operation) ?? []).map((owner) => this.#parts.symbols.of(owner, operation));

  #ofTopologies(): CodeSymbol[] {
    return [...this.#parts.owners.topologies.values()].flatMap(({ operations }) => operations.flatMap(this.#symbolsOf));
  }

  /** The edges of a stub show as those of a phase, of a topology, or of whoever calls a generated constructor or serializer. */
  *#inCode(callee: CodeSymbol, passed = new Set<CodeSymbol>()): Generator<CodeSymbol> {
    const { stubs, host } = this.#parts;
    for (const caller of host.code.callersOf(callee)) {
      const role = stubs.has(caller.path) ? stubs.roleOf(caller) : undefined;
      if (!stubs.has(caller.path)) yield caller;
      else if (role?.kind === "baseConstructor" || role?.kind === "serializer") {
        if (!passed.has(caller)) yield* this.#inCode(caller, passed.add(caller));
      } else if (role?.kind === "phaseCode") yield* [...this.#stepsTo(role.phase), ...this.#ofTopologies()];
      else if (role?.kind === "object") yield* this.#ofTopologies();
    }
  }
}
