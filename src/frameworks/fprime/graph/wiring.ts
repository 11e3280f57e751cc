// The connections between ports, as edges: those of every topology, and those that C++ makes by hand.

import { cpp } from "../../../languages/cpp/index.ts";
import { fpp } from "../../../languages/fpp/index.ts";
import type { CodeSymbol, Edge } from "../../../languages/resolver.ts";
import { groupBy, remembered } from "../../../support/collections.ts";
import type { Port } from "../model/components.ts";
import type { End, PortConnection } from "../model/connections.ts";
import type { Deployed } from "../model/deployments.ts";
import type { ComponentInstance } from "../model/instances.ts";
import type { Topology } from "../model/topologies.ts";
import type { Owner } from "../owners.ts";
import { BrokenWiring } from "./broken-wiring.ts";
import { type ObjectUse, objectUses, receiversOf, wires } from "./code-edges.ts";
import { contextIn, type Entry } from "./contexts.ts";
import type { ModelParts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";

export class Wiring {
  readonly broken: BrokenWiring;
  readonly #parts: ModelParts;
  readonly #from: ReadonlyMap<CodeSymbol, readonly PortConnection[]>;
  readonly #to: ReadonlyMap<CodeSymbol, readonly PortConnection[]>;
  readonly #deployed: (from: End) => Deployed;
  readonly #services: ReadonlySet<ComponentInstance | undefined>;
  readonly #handWritten = new Map<CodeSymbol, readonly Edge[]>();

  constructor(parts: ModelParts) {
    const { model, symbols } = parts;
    // An importer's copy of a connection has the very same ends.
    const holders = new Map<End, Topology[]>();
    const connections = model.topologies.flatMap((topology) =>
      topology.connections.filter(({ from }) => remembered(holders, from, () => []).push(topology) === 1),
    );
    const deployed = new Map<End, Deployed>();
    this.#deployed = (from) =>
      remembered(deployed, from, () => parts.deployments.ofTopologies(holders.get(from) ?? []));
    this.broken = new BrokenWiring(parts);
    this.#parts = parts;
    this.#from = groupBy(connections, ({ from }) => symbols.at(from));
    this.#to = groupBy(connections, ({ to }) => symbols.at(to));
    this.#services = new Set(model.topologies.flatMap(({ services }) => [...services]));
  }

  edgesFrom(port: CodeSymbol, entry: Entry): Edge[] {
    if (entry === "service") return [];
    const modelled = (this.#from.get(port) ?? []).flatMap((connection) => this.edgesOf(connection, entry));
    const handWritten = this.#handWrittenAt(port, "setOutputPort");
    return [...modelled, ...handWritten.filter(({ caller }) => caller === port), ...(this.broken.from.get(port) ?? [])];
  }

  /** The output ports that are connected to a port. */
  sourcesOf(port: CodeSymbol): CodeSymbol[] {
    const modelled = (this.#to.get(port) ?? []).map(({ from }) => this.#parts.symbols.at(from));
    const handWritten = this.#handWrittenAt(port, "getInputPort");
    const others = [...handWritten.filter(({ callee }) => callee === port), ...(this.broken.to.get(port) ?? [])];
    return [...modelled, ...others.map(({ caller }) => caller)];
  }

  /** The output port of a connection that a line of the model spells out. */
  sourcesOfWritten({ path, index }: CodeSymbol): CodeSymbol[] {
    const isIt = ({ place, symbol }: PortConnection) => symbol === index && place.path === path;
    return [...this.#from].flatMap(([source, connections]) => (connections.some(isIt) ? source : []));
  }

  /** To its input port and, so that a finding on its line counts as reached with it, to the connection as written. */
  edgesOf({ from, to, place, symbol, toService, certain, isHidden }: PortConnection, entry: Entry = "plain"): Edge[] {
    const { symbols, owners, host } = this.#parts;
    const owner = owners.of(to.instance);
    // A guess that went on through a hub would reach every command.
    const guessesAtHub = (entry === "guessed" || isHidden === true) && this.#services.has(to.instance);
    const site = { caller: symbols.at(from), ...place, line: place.startLine, deployments: this.#deployed(from) };
    const edge: Edge = {
      ...site,
      callee: symbols.at(to),
      kind: "wiring",
      confidence: certain ? "dispatch" : "guess",
      frameworkContext: this.#contextAt(owner, toService ?? (guessesAtHub || this.#leadsToService(from.port, owner))),
    };
    const written = symbol === undefined ? undefined : host.sources(fpp).file(place.path)?.symbols[symbol];
    return written
      ? [edge, { ...site, endLine: place.startLine - 1, callee: written, kind: "use", confidence: "exact" }]
      : [edge];
  }

  /** The connections that some C++ makes. Where one end is a tester, the function that wires it stands for that end. */
  handWrittenAmong(edges: readonly Edge[]): Edge[] {
    const objects = objectUses(this.#parts, edges);
    return edges.flatMap((outer) => {
      const inputs = edges.filter((inner) => wires(this.#parts, outer, inner));
      const targets = inputs.flatMap((inner) => this.#portsAt(inner, "getInputPort", objects));
      const sources = this.#portsAt(outer, "setOutputPort", objects);
      if (targets.length === 0) return sources.map((source) => this.#link(outer, undefined, source));
      if (sources.length === 0) return targets.map((target) => this.#link(outer, undefined, target));
      return sources.flatMap((source) => targets.map((target) => this.#link(outer, source, target)));
    });
  }

  /** Connections between two ports. A tester that wires the port to itself has no say in what else it leads to. */
  #handWrittenAt(port: CodeSymbol, kind: "getInputPort" | "setOutputPort"): Edge[] {
    const { symbols, stubs, host } = this.#parts;
    const { operation } = symbols.meaningOf(port) as Meaning;
    if (!operation.port) return [];
    const methods = stubs.symbolsFor(operation).filter((method) => stubs.roleOf(method)?.kind === kind);
    const callers = methods
      .flatMap((method) => [...host.code.callersOf(method)])
      .filter(({ path }) => !stubs.has(path));
    const edges = callers.flatMap((caller) =>
      remembered(this.#handWritten, caller, () =>
        this.handWrittenAmong(host.code.edgesFrom(caller)).filter((edge) => edge.caller.kind === "element"),
      ),
    );
    const toTester = `${kind === "setOutputPort" ? "get_from" : "connect_to"}_${operation.name}`;
    return edges.filter(({ path }) => !host.sources(cpp).mentioning(toTester).includes(path));
  }

  #portsAt(call: Edge, kind: "getInputPort" | "setOutputPort", objects: readonly ObjectUse[]): Meaning[] {
    const role = this.#parts.stubs.roleOf(call.callee);
    if (role?.kind !== kind) return [];
    const named = receiversOf(call, objects).filter(({ component }) => component === role.standalone.component);
    return (named.length > 0 ? named : [role.standalone]).map((owner) => ({ owner, operation: role.operation }));
  }

  #link(call: Edge, source: Meaning | undefined, { owner, operation }: Meaning): Edge {
    const { symbols } = this.#parts;
    return {
      ...call,
      caller: source ? symbols.of(source.owner, source.operation) : call.caller,
      callee: symbols.of(owner, operation),
      kind: "wiring",
      frameworkContext: this.#contextAt(owner, this.#leadsToService(source?.operation.port, owner)),
    };
  }

  /** Whether a written connection is one that a pattern could have made. Data products are payload, not service. */
  #leadsToService(source: Port | undefined, { instance, component }: Owner): boolean {
    if (source?.special) return !source.special.startsWith("product");
    const isMonitor = this.#services.has(instance) || component?.name === "Svc.Health";
    return isMonitor && source?.types.includes("Svc.Ping") === true;
  }

  #contextAt(owner: Owner, isService: boolean): string | undefined {
    const { contexts, host } = this.#parts;
    return contexts.write(contextIn(owner, isService && !host.throughServices ? "service" : "plain"));
  }
}
