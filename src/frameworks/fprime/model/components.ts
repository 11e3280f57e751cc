// A component with all its members: its own, the included ones, and the ports of the interfaces it imports.
import type { SpecialPortKind } from "../../../languages/fpp/members.ts";
import { type Definitions, fullNameOf, headOf, ofKind, type Placed, placeOf } from "./definitions.ts";

export interface Component {
  readonly name: string;
  readonly definition: Placed<"component">;
  readonly members: readonly Placed[];
  /** Expanding a topology adds the ports that only a connection shows. */
  readonly ports: Port[];
  /** The imports and includes that could not be followed. Each may hide ports. */
  readonly unresolved: readonly Placed[];
}

export interface Port extends Placed<"port"> {
  /** The qualified names that its type could have: one, unless the type's definition is absent. */
  readonly types: readonly string[];
  /** No line declares it. It stands at the component's head, or at the import that must hold it. */
  readonly inferred?: true;
}

/** The special ports that FPP demands of a component with such members. */
const DEMANDED_PORTS: Partial<Record<Placed["kind"], readonly SpecialPortKind[]>> = {
  command: ["command recv", "command reg", "command resp"],
  parameter: ["command recv", "command reg", "command resp", "param get", "param set"],
  event: ["event", "text event", "time get"],
  channel: ["telemetry", "time get"],
};

export function resolveComponent(definition: Placed<"component">, definitions: Definitions): Component {
  const members = withInterfaces(definition, definitions, new Set());
  const ports = ofKind(members, "port").map((port) => ({ ...port, types: typesOf(port, definitions) }));
  const unresolved = members.filter(({ kind }) => kind === "import" || kind === "include");
  const component = { name: fullNameOf(definition), definition, members, ports, unresolved };
  if (unresolved.length > 0) {
    for (const special of members.flatMap(({ kind }) => DEMANDED_PORTS[kind] ?? [])) {
      if (!specialPort(component, special)) inferPort(component, { name: `<${special}>`, special });
    }
  }
  return component;
}

export function specialPort(component: Component, kind: SpecialPortKind): Port | undefined {
  return component.ports.find((port) => port.special === kind);
}

export function isInput(port: Port): boolean {
  return port.input !== undefined || port.special === "command recv" || port.special === "product recv";
}

export function inferPort(component: Component, known: Pick<Port, "name"> & Partial<Port>): Port {
  const { definition } = component;
  const [holder = definition] = component.unresolved;
  const port: Port = {
    kind: "port",
    symbol: definition.symbol,
    hook: false,
    types: [],
    scope: component.name,
    through: holder.through,
    ...headOf(holder),
    ...known,
    inferred: true,
  };
  component.ports.push(port);
  return port;
}

/** An import that could not be followed stays in the list. */
function withInterfaces(holder: Placed, definitions: Definitions, seen: Set<Placed>): Placed[] {
  return definitions.membersOf(holder).flatMap((member) => {
    const imported = member.kind === "import" ? definitions.find("interface", member.name, member) : undefined;
    if (!imported) return [member];
    if (seen.has(imported)) return [];
    seen.add(imported);
    const through = [...member.through, placeOf(member)];
    return withInterfaces(imported, definitions, seen).map((port) => ({
      ...port,
      through: [...through, ...port.through],
    }));
  });
}

function typesOf(port: Placed<"port">, definitions: Definitions): string[] {
  if (port.type === undefined) return [];
  const type = definitions.find("portType", port.type, port);
  return type ? [fullNameOf(type)] : definitions.meaningsOf(port.type, port);
}
