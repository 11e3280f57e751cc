// Expands a topology into its instances and connections, as the FPP compiler does, but never failing on a name.

import { lastPartOf, scopeOf } from "../../../languages/fpp/names.ts";
import { lazy } from "../../../support/collections.ts";
import { guessWiring } from "./absent-imports.ts";
import { inferPort } from "./components.ts";
import { type End, nameOfConnection, type PortConnection } from "./connections.ts";
import {
  causesOf,
  type Definitions,
  fullNameOf,
  type ModelPlace,
  ofKind,
  type Placed,
  placeOf,
} from "./definitions.ts";
import type { ComponentInstance, ComponentInstances } from "./instances.ts";
import { expandPattern } from "./patterns.ts";

export interface Topology {
  readonly name: string;
  readonly definition: Placed<"topology">;
  /** Its own and the imported ones, each with the lines that make it a member. */
  readonly instances: ReadonlyMap<ComponentInstance, readonly ModelPlace[]>;
  readonly privateInstances: ReadonlySet<ComponentInstance>;
  /** Imported ones, then written ones, then those of patterns. Ends that differ only in port number repeat. */
  readonly connections: readonly PortConnection[];
  /** The sources of its patterns, and of those it imports. */
  readonly services: ReadonlySet<ComponentInstance>;
  readonly imports: readonly Topology[];
  readonly absentImports: readonly Placed<"import">[];
}

interface Draft extends Topology {
  readonly instances: Map<ComponentInstance, readonly ModelPlace[]>;
  readonly privateInstances: Set<ComponentInstance>;
  readonly connections: PortConnection[];
  readonly services: Set<ComponentInstance>;
  readonly imports: Topology[];
  readonly absentImports: Placed<"import">[];
}

export class TopologyExpander {
  readonly #definitions: Definitions;
  readonly #instances: ComponentInstances;
  /** Holds a topology from the start of its expansion, so that one that imports itself comes to an end. */
  readonly #expanded = new Map<Placed, Topology>();
  readonly #listed = lazy(() => {
    const members = this.#definitions.all("topology").flatMap((topology) => this.#definitions.membersOf(topology));
    return new Set(ofKind(members, "instance").map((member) => this.#instances.find(member.name, member)));
  });

  constructor(definitions: Definitions, instances: ComponentInstances) {
    this.#definitions = definitions;
    this.#instances = instances;
  }

  expand(definition: Placed<"topology">): Topology {
    const known = this.#expanded.get(definition);
    if (known) return known;
    const draft: Draft = {
      name: fullNameOf(definition),
      definition,
      instances: new Map(),
      privateInstances: new Set(),
      connections: [],
      services: new Set(),
      imports: [],
      absentImports: [],
    };
    this.#expanded.set(definition, draft);

    const members = this.#definitions.membersOf(definition);
    const imports = [...ofKind(members, "instance"), ...ofKind(members, "import")].flatMap((member) => {
      const imported = this.#addMember(draft, member);
      return imported ? [{ imported, causes: causesOf(member) }] : [];
    });
    draft.imports.push(...imports.map(({ imported }) => imported));
    for (const { imported, causes } of imports) importInstances(draft, imported, causes);
    for (const { imported, causes } of imports) importConnections(draft, imported, causes);
    for (const graph of ofKind(members, "graph")) this.#addGraph(draft, graph);
    for (const absent of draft.absentImports) this.#assumeMembers(draft, absent);
    this.#addPatterns(draft, ofKind(members, "pattern"));
    for (const absent of draft.absentImports) this.#assumeWiring(draft, absent);
    return draft;
  }

  /** Adds an instance, or returns the topology that the member imports. */
  #addMember(draft: Draft, member: Placed<"instance"> | Placed<"import">): Topology | undefined {
    const isInstance = member.kind === "instance" && this.#instances.find(member.name, member);
    const topology = isInstance ? undefined : this.#definitions.find("topology", member.name, member);
    if (topology) return topology === draft.definition ? undefined : this.expand(topology);
    // `instance M.T` can import too. By convention, only the name of a topology begins with a capital.
    if (member.kind === "import" || (!isInstance && /\.[A-Z]\w*$/.test(member.name))) {
      draft.absentImports.push({ ...member, kind: "import", name: member.name.replace(/^\./, "") });
    } else {
      const instance = this.#join(draft, member.name, member);
      if (member.private) draft.privateInstances.add(instance);
    }
    return undefined;
  }

  /** An instance that is named but not listed must have come with an import that could not be followed. */
  #join(draft: Draft, name: string, user: Placed): ComponentInstance {
    const instance = this.#instances.findOrAssume(name, user, scopeOf(draft.name));
    if (!draft.instances.has(instance)) draft.instances.set(instance, causesOf(user));
    return instance;
  }

  #addGraph(draft: Draft, graph: Placed<"graph">): void {
    for (const written of ofKind(this.#definitions.membersOf(graph), "connection")) {
      const from = this.#resolveEnd(draft, written.from, written, "output");
      const to = this.#resolveEnd(draft, written.to, written, "input");
      draft.connections.push({
        from: from.end,
        to: to.end,
        place: placeOf(written),
        symbol: written.symbol,
        via: `connections ${graph.name}`,
        causes: [...from.causes, ...to.causes, ...causesOf(written)],
        certain: true,
      });
    }
  }

  /** Follows topology ports down to the port of an instance. */
  #resolveEnd(draft: Draft, written: string, user: Placed, direction: "input" | "output") {
    const aliases: Placed<"topologyPort">[] = [];
    let alias = this.#topologyPort(written, user);
    while (alias && !aliases.includes(alias)) {
      aliases.push(alias);
      alias = this.#topologyPort(alias.port, alias);
    }
    const last = aliases.at(-1);
    const target = last?.port ?? written;
    const instance = this.#join(draft, scopeOf(target), last ?? user);
    return { end: endOf(instance, lastPartOf(target), direction), causes: aliases.flatMap(causesOf) };
  }

  #topologyPort(written: string, user: Placed): Placed<"topologyPort"> | undefined {
    if (this.#instances.find(scopeOf(written), user)) return undefined;
    const topology = this.#definitions.find("topology", scopeOf(written), user);
    const ports = topology ? ofKind(this.#definitions.membersOf(topology), "topologyPort") : [];
    return ports.find((port) => port.name === lastPartOf(written));
  }

  /** An instance in the module of an absent topology belongs to it, unless a known topology lists it. */
  #assumeMembers(draft: Draft, absent: Placed<"import">): void {
    for (const instance of this.#instances.all()) {
      const isInside = instance.definition && isInModuleOf(absent, instance) && !this.#listed().has(instance);
      if (isInside) draft.instances.set(instance, causesOf(absent));
    }
  }

  #assumeWiring(draft: Draft, absent: Placed<"import">): void {
    const members = [...draft.instances.keys()].filter((each) => isInModuleOf(absent, each));
    if (members.length === 0) return;
    const inside = this.#join(draft, absent.name, absent);
    draft.connections.push(...guessWiring(absent, inside, members, draft.connections));
  }

  #addPatterns(draft: Draft, patterns: readonly Placed<"pattern">[]): void {
    // Each service must be a member before any pattern runs, as it is also a client of the others.
    const served = patterns.map((pattern) => ({ pattern, service: this.#join(draft, pattern.source, pattern) }));
    const existing = new Set(draft.connections.map(nameOfConnection));
    for (const { pattern, service } of served) {
      const listed = pattern.targets.map(({ name, line }): [ComponentInstance, ModelPlace[]] => [
        this.#join(draft, name, pattern),
        [{ path: pattern.path, startLine: line, endLine: line }],
      ]);
      const connections = expandPattern(pattern, service, listed.length > 0 ? new Map(listed) : draft.instances);
      draft.services.add(service);
      draft.connections.push(...connections.filter((connection) => !existing.has(nameOfConnection(connection))));
    }
  }
}

/** In the importer's own module, nothing sets the absent topology's instances apart. */
function isInModuleOf(absent: Placed<"import">, { name }: ComponentInstance): boolean {
  const module = scopeOf(absent.name);
  return module !== "" && module !== scopeOf(absent.scope) && module === scopeOf(name) && name !== absent.name;
}

function importInstances(draft: Draft, imported: Topology, causes: readonly ModelPlace[]): void {
  for (const [instance, reasons] of imported.instances) {
    if (draft.instances.has(instance) || imported.privateInstances.has(instance)) continue;
    draft.instances.set(instance, [...reasons, ...causes]);
  }
  for (const service of imported.services) draft.services.add(service);
}

/** Two imports may both bring the connections of a third topology. */
function importConnections(draft: Draft, imported: Topology, causes: readonly ModelPlace[]): void {
  const present = new Set(draft.connections.map(({ from }) => from));
  for (const connection of imported.connections) {
    const { from, to } = connection;
    if (present.has(from) || !draft.instances.has(from.instance) || !draft.instances.has(to.instance)) continue;
    draft.connections.push({ ...connection, causes: [...connection.causes, ...causes] });
  }
}

function endOf(instance: ComponentInstance, name: string, direction: "input" | "output"): End {
  const { component } = instance;
  if (!component) return { instance, name };
  const declared = component.ports.find((port) => port.name === name);
  const port = declared ?? inferPort(component, { name, input: direction === "input" ? "sync" : undefined });
  return { instance, name, port };
}
