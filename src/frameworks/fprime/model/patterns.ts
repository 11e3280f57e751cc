// Expands `<kind> connections instance s` into the connections between a service and its clients.
import type { PatternKind, SpecialPortKind } from "../../../languages/fpp/members.ts";
import { inferPort, isInput, specialPort } from "./components.ts";
import type { End, PortConnection } from "./connections.ts";
import { causesOf, headOf, type ModelPlace, type Placed } from "./definitions.ts";
import type { ComponentInstance } from "./instances.ts";

/** One connection per client. The service's port is found by its type; so is the client's, unless it is special. */
interface Wire {
  readonly type: string;
  readonly special?: SpecialPortKind;
  readonly toClient?: true;
}

const WIRES: Record<PatternKind, readonly Wire[]> = {
  command: [
    { type: "Fw.CmdReg", special: "command reg" },
    { type: "Fw.Cmd", special: "command recv", toClient: true },
    { type: "Fw.CmdResponse", special: "command resp" },
  ],
  event: [{ type: "Fw.Log", special: "event" }],
  health: [{ type: "Svc.Ping", toClient: true }, { type: "Svc.Ping" }],
  param: [
    { type: "Fw.PrmGet", special: "param get" },
    { type: "Fw.PrmSet", special: "param set" },
  ],
  telemetry: [{ type: "Fw.Tlm", special: "telemetry" }],
  "text event": [{ type: "Fw.LogText", special: "text event" }],
  time: [{ type: "Fw.Time", special: "time get" }],
};

/** `clients` gives, for each, the lines that make it one. A client that lacks any of the ports is left out. */
export function expandPattern(
  pattern: Placed<"pattern">,
  service: ComponentInstance,
  clients: ReadonlyMap<ComponentInstance, readonly ModelPlace[]>,
): PortConnection[] {
  const kind = pattern.pattern;
  const wires = WIRES[kind];
  return [...clients].flatMap(([client, reasons]) => {
    // Between two opaque instances there is neither a known port nor any code to reach.
    if ((kind === "health" && client === service) || (!client.component && !service.component)) return [];
    const connections = wires.flatMap((wire): PortConnection[] => {
      const own = clientEnd(client, wire);
      const other = own && serviceEnd(service, wire);
      if (!own || !other) return [];
      const [from, to] = wire.toClient ? [other, own] : [own, other];
      const ports = [own.port, other.port].flatMap((port) => (port ? causesOf(port) : []));
      const causes = [...reasons, ...ports, ...causesOf(pattern)];
      const certain = client.component !== undefined;
      return [
        { from, to, place: headOf(pattern), via: `${kind} connections`, toService: !wire.toClient, causes, certain },
      ];
    });
    return connections.length === wires.length ? connections : [];
  });
}

function clientEnd(instance: ComponentInstance, { type, special, toClient }: Wire): End | undefined {
  if (!instance.component) return { instance, name: special ? `<${special}>` : placeholder(type, toClient === true) };
  if (!special) return typedEnd(instance, type, toClient === true);
  const port = specialPort(instance.component, special);
  return port && { instance, name: port.name, port };
}

function serviceEnd(instance: ComponentInstance, { type, toClient }: Wire): End | undefined {
  const { component } = instance;
  const name = placeholder(type, !toClient);
  if (!component) return { instance, name };
  const declared = typedEnd(instance, type, !toClient);
  if (declared || component.unresolved.length === 0) return declared;
  return { instance, name, port: inferPort(component, { name, types: [type], input: toClient ? undefined : "sync" }) };
}

function typedEnd(instance: ComponentInstance, type: string, input: boolean): End | undefined {
  const ports = instance.component?.ports.filter((port) => isInput(port) === input && port.types.includes(type));
  const [port, another] = ports ?? [];
  return port && !another ? { instance, name: port.name, port } : undefined;
}

function placeholder(type: string, input: boolean): string {
  return `<${type} ${input ? "in" : "out"}>`;
}
