// The symbols that the model implies: one for each operation of each owner, such as `Ref.cmdDisp.compCmdStat`.
import { groupBy } from "../../../collections.ts";
import type { EntryPointKind } from "../../../languages/facts.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import type { End } from "../model/connections.ts";
import type { Operation } from "../operations/operation.ts";
import type { Owner, Owners } from "../owners.ts";

export interface Meaning {
  readonly owner: Owner;
  readonly operation: Operation;
}

/** Above the index of any symbol that a file's own text could define. */
const FIRST_INDEX = 2 ** 24;

export class ModelSymbols {
  readonly meanings = new Map<CodeSymbol, Meaning>();
  readonly #owners: Owners;
  readonly #byOwner = new Map<Owner, ReadonlyMap<Operation, CodeSymbol>>();
  readonly #byPath: ReadonlyMap<string, readonly CodeSymbol[]>;

  constructor(owners: Owners) {
    this.#owners = owners;
    const entryPoints = entryPointsOf(owners);
    for (const owner of owners.all) {
      const define = (operation: Operation) => this.#define({ owner, operation }, entryPoints(owner, operation));
      this.#byOwner.set(owner, new Map(owner.operations.map((operation) => [operation, define(operation)])));
    }
    this.#byPath = groupBy(this.meanings.keys(), ({ path }) => path);
  }

  of(owner: Owner, operation: Operation): CodeSymbol {
    return this.#byOwner.get(owner)?.get(operation) as CodeSymbol;
  }

  at(end: End): CodeSymbol {
    return this.of(this.#owners.of(end.instance), this.#owners.operationAt(end));
  }

  /** A symbol belongs to the file that declares its operation. */
  in(path: string): readonly CodeSymbol[] {
    return this.#byPath.get(path) ?? [];
  }

  #define(meaning: Meaning, entryPoint: EntryPointKind | undefined): CodeSymbol {
    const { name, place } = meaning.operation;
    const { path, startLine, endLine } = place;
    const symbol: CodeSymbol = {
      name,
      qualifiedName: `${meaning.owner.name}.${name}`,
      kind: "element",
      path,
      index: FIRST_INDEX + this.meanings.size,
      line: startLine,
      startLine,
      endLine,
      ...(entryPoint && { entryPoint }),
    };
    this.meanings.set(symbol, meaning);
    return symbol;
  }
}

/**
 * The ground can send a command to an instance whose command port is wired. A port is driven from outside when a
 * written connection feeds it from a driver, or from an instance whose code is out of sight.
 */
function entryPointsOf(owners: Owners): (owner: Owner, operation: Operation) => EntryPointKind | undefined {
  const connections = [...owners.topologies.keys()].flatMap((topology) => topology.connections);
  const incoming = groupBy(connections, ({ to }) => to.instance);
  return ({ instance }, { entryPoint, port }) => {
    const feeds = (instance && incoming.get(instance)) ?? [];
    if (entryPoint) return feeds.some(({ to }) => to.port?.special === "command recv") ? entryPoint : undefined;
    const sources = feeds.filter(({ to, toService }) => port && to.port === port && toService === undefined);
    const isExternal = sources.some(({ from }) => from.instance.component?.name.startsWith("Drv.") ?? true);
    return isExternal ? "port" : undefined;
  };
}
