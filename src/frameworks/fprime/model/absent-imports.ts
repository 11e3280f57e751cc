// Guesses at the wiring inside an imported topology that is not in the repository.
//
// It is taken to hold the instances of its module, and to join each of them to each other. So a path that enters by
// one of them can leave by another, or reach one that the project itself defines in order to configure the framework.
import { inferPort, isInput } from "./components.ts";
import { type End, nameOfEnd, type PortConnection } from "./connections.ts";
import { causesOf, type Placed, placeOf } from "./definitions.ts";
import type { ComponentInstance } from "./instances.ts";

const ANY_INPUT = "<any input>";
const ANY_OUTPUT = "<any output>";

/** `inside` is an opaque instance that stands for all that is unknown of the topology. */
export function guessWiring(
  absent: Placed<"import">,
  inside: ComponentInstance,
  members: readonly ComponentInstance[],
  known: readonly PortConnection[],
): PortConnection[] {
  // An output port has one target for each port number, so one that is wired here is likely not wired there.
  const wired = new Set(known.map(({ from }) => nameOfEnd(from)));
  const connect = (from: End, to: End): PortConnection => ({
    from,
    to,
    place: placeOf(absent),
    via: `import ${absent.name}`,
    causes: causesOf(absent),
    certain: false,
    isHidden: true,
  });
  return members.flatMap((member) => [
    ...inputsOf(member).map((input) => connect({ instance: inside, name: ANY_OUTPUT }, input)),
    ...outputsOf(member)
      .filter((output) => !wired.has(nameOfEnd(output)))
      .map((output) => connect(output, { instance: inside, name: ANY_INPUT })),
  ]);
}

function inputsOf(instance: ComponentInstance): End[] {
  const { component } = instance;
  if (!component) return [{ instance, name: ANY_INPUT }];
  if (component.unresolved.length > 0 && !component.ports.some(({ name }) => name === ANY_INPUT)) {
    inferPort(component, { name: ANY_INPUT, input: "sync" });
  }
  const ports = component.ports.filter((port) => !port.special && isInput(port));
  return ports.map((port) => ({ instance, name: port.name, port }));
}

function outputsOf(instance: ComponentInstance): End[] {
  const ports = instance.component?.ports.filter((port) => !port.special && !isInput(port));
  return ports?.map((port) => ({ instance, name: port.name, port })) ?? [{ instance, name: ANY_OUTPUT }];
}
