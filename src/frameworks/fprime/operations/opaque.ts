// The routes through an instance whose component is not in the repository: a guess from each input to each output.
import type { PortConnection } from "../model/connections.ts";
import { headOf } from "../model/definitions.ts";
import type { ComponentInstance } from "../model/instances.ts";
import { continuesAt, type Operation } from "./operation.ts";

/** Its ports are those that `connections` name. */
export function opaqueOperations(instance: ComponentInstance, connections: readonly PortConnection[]): Operation[] {
  const place = headOf(instance.place);
  const portsAt = (end: "from" | "to") => [
    ...new Set(connections.flatMap((each) => (each[end].instance === instance ? [each[end].name] : []))),
  ];
  const outputs = portsAt("from").map((name): Operation => ({ name, place, steps: [] }));
  const steps = continuesAt(...outputs).map((step) => ({ ...step, isGuess: true as const }));
  return [...outputs, ...portsAt("to").map((name) => ({ name, place, steps }))];
}
