// Which files could hold an edge to a symbol, now that some edges come from the model.

import { cpp } from "../../../languages/cpp/index.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import { remembered } from "../../../support/collections.ts";
import { type Operation, shapeOf } from "../operations/operation.ts";
import type { Parts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";
import type { Wiring } from "./wiring.ts";

export class PossibleCallers {
  readonly #parts: Parts;
  readonly #wiring: () => Wiring;
  readonly #topologyPaths: readonly string[];
  /** The files with a step to an operation, or to a method by its name. */
  readonly #paths = new Map<Operation | string, Set<string>>();
  /** The steps that find their methods by the shape of the name. */
  readonly #byShape: { readonly path: string; readonly fits: (name: string) => boolean }[] = [];

  constructor(parts: Parts, wiring: () => Wiring) {
    this.#parts = parts;
    this.#wiring = wiring;
    this.#topologyPaths = parts.model.topologies.map(({ definition }) => definition.path);
    for (const { place, steps } of new Set(parts.owners.all.flatMap(({ operations }) => operations))) {
      for (const { target } of steps) {
        const key = target.kind === "operation" ? target.operation : "name" in target && target.name;
        const fits = shapeOf(target);
        if (key) remembered(this.#paths, key, () => new Set()).add(place.path);
        if (fits) this.#byShape.push({ path: place.path, fits });
      }
    }
  }

  of(symbol: CodeSymbol): Set<string> {
    const { symbols, host } = this.#parts;
    const meaning = symbols.meaningOf(symbol);
    if (meaning) return new Set(this.#ofOperation(symbol, meaning));
    if (symbol.kind === "element") {
      const ports = this.#wiring().sourcesOfWritten(symbol);
      return new Set([symbol.path, ...this.#topologyPaths, ...ports.map(({ path }) => path)]);
    }
    const inCode = this.#outOfStandIns(host.code.possibleCallers(symbol));
    if (symbol.kind !== "function") return new Set(inCode);
    const byShape = this.#byShape.filter(({ fits }) => fits(symbol.name)).map(({ path }) => path);
    return new Set([...inCode, ...this.#stepsTo(symbol.name), ...byShape]);
  }

  #ofOperation(symbol: CodeSymbol, { operation }: Meaning): string[] {
    const { standIns, host } = this.#parts;
    const inCode = standIns.symbolsFor(operation).flatMap((method) => [...host.code.possibleCallers(method)]);
    return [
      ...this.#outOfStandIns(inCode),
      ...this.#stepsTo(operation, ...(operation.methods ?? [])),
      ...this.#wiring()
        .sourcesOf(symbol)
        .map(({ path }) => path),
    ];
  }

  #stepsTo(...keys: readonly (Operation | string)[]): string[] {
    return keys.flatMap((key) => [...(this.#paths.get(key) ?? [])]);
  }

  /** The edges of a stand-in show as those of a phase, of a topology, or of whoever calls a generated constructor. */
  #outOfStandIns(paths: Iterable<string>): string[] {
    const { standIns, host } = this.#parts;
    return [...paths].flatMap((path) => {
      if (!standIns.has(path)) return [path];
      return [...standIns.rolesIn(path)].flatMap((role) => {
        if (role.kind === "baseConstructor") return host.sources(cpp).mentioning(role.className);
        if (role.kind === "phaseCode") return [role.phase.path, ...this.#topologyPaths];
        return role.kind === "object" ? this.#topologyPaths : [];
      });
    });
  }
}
