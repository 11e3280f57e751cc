// The symbols that the model implies: one for each operation of each owner, such as `Ref.cmdDisp.compCmdStat`.
import { groupBy } from "../../../collections.ts";
import type { EntryPointKind } from "../../../languages/facts.ts";
import type { CodeSymbol, Sources } from "../../../languages/resolver.ts";
import type { End } from "../model/connections.ts";
import type { Placed } from "../model/definitions.ts";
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
  readonly #sources: Sources;
  readonly #byOwner = new Map<Owner, ReadonlyMap<Operation, CodeSymbol>>();
  readonly #byPath: ReadonlyMap<string, readonly CodeSymbol[]>;

  constructor(owners: Owners, sources: Sources) {
    this.#owners = owners;
    this.#sources = sources;
    const entryPointOf = entryPointsOf(owners);
    for (const owner of owners.all) {
      const symbols = new Map<Operation, CodeSymbol>();
      const taken = new Set<string>();
      for (const operation of owner.operations) {
        // A command, an event and a channel may share a name.
        const name = taken.has(operation.name)
          ? `${operation.name} (${operation.member?.kind ?? "method"})`
          : operation.name;
        const symbol = this.#adopt(operation) ?? this.#make(owner, operation, name, entryPointOf(owner, operation));
        taken.add(name);
        symbols.set(operation, symbol);
        this.meanings.set(symbol, { owner, operation });
      }
      this.#byOwner.set(owner, symbols);
    }
    this.#byPath = groupBy(
      [...this.meanings.keys()].filter(({ index }) => index >= FIRST_INDEX),
      ({ path }) => path,
    );
  }

  of(owner: Owner, operation: Operation): CodeSymbol {
    return this.#byOwner.get(owner)?.get(operation) as CodeSymbol;
  }

  at(end: End): CodeSymbol {
    return this.of(this.#owners.of(end.instance), this.#owners.operationAt(end));
  }

  /** Those that the file's text does not define. A symbol belongs to the file that declares its operation. */
  madeIn(path: string): readonly CodeSymbol[] {
    return this.#byPath.get(path) ?? [];
  }

  /** The symbol of the file's own text that defines a member. */
  declarationOf(member: Placed): CodeSymbol | undefined {
    return "symbol" in member ? this.#sources.file(member.path)?.symbols[member.symbol] : undefined;
  }

  /** A phase belongs to one instance, so it needs no second symbol, unless its file is included twice. */
  #adopt({ member }: Operation): CodeSymbol | undefined {
    const declaration = member?.kind === "phase" ? this.declarationOf(member) : undefined;
    return declaration && !this.meanings.has(declaration) ? declaration : undefined;
  }

  #make(owner: Owner, { name, place }: Operation, shownName: string, entryPoint?: EntryPointKind): CodeSymbol {
    const { path, startLine, endLine } = place;
    return {
      name,
      qualifiedName: `${owner.name}.${shownName}`,
      kind: "element",
      path,
      index: FIRST_INDEX + this.meanings.size,
      line: startLine,
      startLine,
      endLine,
      entryPoint,
    };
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
