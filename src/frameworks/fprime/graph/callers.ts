// Which files could hold an edge to a symbol, now that some edges come from the model.
import { groupBy } from "../../../collections.ts";
import { cpp } from "../../../languages/cpp/index.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import type { Operation, Step } from "../operations/operation.ts";
import type { Parts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";
import type { Wiring } from "./wiring.ts";

/** Stands for the steps that find their methods by the shape of the name. */
const ANY_METHOD = "*";

export class PossibleCallers {
  readonly #parts: Parts;
  readonly #wiring: Wiring;
  /** The steps of every operation, by the operation or the name of the method that they lead to. */
  readonly #steps: ReadonlyMap<Operation | string, readonly { readonly path: string }[]>;
  readonly #topologyPaths: readonly string[];

  constructor(parts: Parts, wiring: Wiring) {
    const operations = new Set(parts.owners.all.flatMap((owner) => owner.operations));
    const steps = [...operations].flatMap(({ place, steps }) =>
      steps.flatMap(keysOf).map((key) => ({ key, path: place.path })),
    );
    this.#parts = parts;
    this.#wiring = wiring;
    this.#steps = groupBy(steps, ({ key }) => key);
    this.#topologyPaths = parts.model.topologies.map(({ definition }) => definition.path);
  }

  of(symbol: CodeSymbol): Set<string> {
    const { symbols, host } = this.#parts;
    const meaning = symbols.meanings.get(symbol);
    if (meaning) return new Set(this.#ofOperation(symbol, meaning));
    if (symbol.kind === "element") return new Set([symbol.path, ...this.#topologyPaths]);
    const inCode = this.#outOfStandIns(host.code.possibleCallers(symbol));
    return new Set(symbol.kind === "function" ? [...inCode, ...this.#stepsTo(symbol.name, ANY_METHOD)] : inCode);
  }

  #ofOperation(symbol: CodeSymbol, { operation }: Meaning): string[] {
    const { standIns, host } = this.#parts;
    const inCode = standIns.symbolsFor(operation).flatMap((method) => [...host.code.possibleCallers(method)]);
    return [
      ...this.#outOfStandIns(inCode),
      ...this.#stepsTo(operation, ...(operation.methods ?? [])),
      ...this.#wiring.sourcesOf(symbol).map(({ path }) => path),
    ];
  }

  #stepsTo(...keys: readonly (Operation | string)[]): string[] {
    return keys.flatMap((key) => this.#steps.get(key) ?? []).map(({ path }) => path);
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

function keysOf({ target }: Step): (Operation | string)[] {
  if (target.kind === "operation") return [target.operation];
  if (target.kind === "method") return [target.name];
  return target.kind === "externalMachine" || target.kind === "unclaimedHandler" ? [ANY_METHOD] : [];
}
