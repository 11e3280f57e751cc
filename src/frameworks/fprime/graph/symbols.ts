// The symbols that the model implies: one for each operation of each owner, such as `Ref.cmdDisp.compCmdStat`.

import type { EntryPointKind } from "../../../languages/facts.ts";
import type { CodeSymbol, Sources } from "../../../languages/resolver.ts";
import { groupBy, lazy, remembered } from "../../../support/collections.ts";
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

/** An owner's symbols are made when the first of them is wanted. */
export class ModelSymbols {
  readonly #owners: Owners;
  readonly #sources: Sources;
  readonly #meanings = new Map<CodeSymbol, Meaning>();
  readonly #byOwner = new Map<Owner, ReadonlyMap<Operation, CodeSymbol>>();
  readonly #firstIndexes = new Map<Owner, number>();
  readonly #entryPointOf = lazy(() => entryPointsOf(this.#owners));

  constructor(owners: Owners, sources: Sources) {
    this.#owners = owners;
    this.#sources = sources;
    let index = FIRST_INDEX;
    for (const owner of owners.all) {
      this.#firstIndexes.set(owner, index);
      index += owner.operations.length;
    }
    // The symbol of a phase is that of the file's text, so it can be asked about at any time.
    for (const owner of owners.all) if (owner.instance?.phases.length) this.#symbolsOf(owner);
  }

  readonly all = lazy(() => this.#owners.all.flatMap((owner) => [...this.#symbolsOf(owner).values()]));

  meaningOf(symbol: CodeSymbol): Meaning | undefined {
    return this.#meanings.get(symbol);
  }

  of(owner: Owner, operation: Operation): CodeSymbol {
    return this.#symbolsOf(owner).get(operation) as CodeSymbol;
  }

  at(end: End): CodeSymbol {
    return this.of(this.#owners.of(end.instance), this.#owners.operationAt(end));
  }

  /** Those that the file's text does not define. A symbol belongs to the file that declares its operation. */
  madeIn(path: string): readonly CodeSymbol[] {
    return this.#sources.has(path) ? (this.#madeByPath().get(path) ?? []) : [];
  }

  /** The symbol of the file's own text that defines a member. */
  declarationOf(member: Placed): CodeSymbol | undefined {
    return "symbol" in member ? this.#sources.file(member.path)?.symbols[member.symbol] : undefined;
  }

  readonly #madeByPath = lazy(() =>
    groupBy(
      this.all().filter(({ index }) => index >= FIRST_INDEX),
      ({ path }) => path,
    ),
  );

  #symbolsOf(owner: Owner): ReadonlyMap<Operation, CodeSymbol> {
    return remembered(this.#byOwner, owner, () => {
      const symbols = new Map<Operation, CodeSymbol>();
      const taken = new Set<string>();
      for (const operation of owner.operations) {
        // A command, an event and a channel may share a name.
        const suffix = taken.has(operation.name) ? ` (${operation.member?.kind ?? "method"})` : "";
        const symbol = this.#adopt(operation) ?? this.#make(owner, operation, suffix, symbols.size);
        taken.add(operation.name);
        symbols.set(operation, symbol);
        this.#meanings.set(symbol, { owner, operation });
      }
      return symbols;
    });
  }

  /** A phase belongs to one instance, so it needs no second symbol, unless its file is included twice. */
  #adopt({ member }: Operation): CodeSymbol | undefined {
    const declaration = member?.kind === "phase" ? this.declarationOf(member) : undefined;
    return declaration && !this.#meanings.has(declaration) ? declaration : undefined;
  }

  #make(owner: Owner, operation: Operation, suffix: string, position: number): CodeSymbol {
    const { path, startLine, endLine } = operation.place;
    return {
      name: operation.name,
      qualifiedName: `${owner.name}.${operation.name}${suffix}`,
      kind: "element",
      path,
      index: (this.#firstIndexes.get(owner) as number) + position,
      line: startLine,
      startLine,
      endLine,
      entryPoint: this.#entryPointOf()(owner, operation),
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
