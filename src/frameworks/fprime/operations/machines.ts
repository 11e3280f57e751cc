// The routes through a state machine: from each signal to the actions and guards that it can run, in any state.

import type { Behaviour, Mention } from "../../../languages/fpp/members.ts";
import { meaningsOf } from "../../../languages/fpp/names.ts";
import { spanOf } from "../../../languages/spans.ts";
import { uniqueBy } from "../../../support/collections.ts";
import { type Definitions, fullNameOf, ofKind, type Placed, placeOf } from "../model/definitions.ts";
import { type Operation, type OperationStep, operationOf, runs } from "./operation.ts";

export interface MachineOperations {
  readonly signals: readonly Operation[];
  /** What the component's `init` runs. */
  readonly initial: readonly OperationStep[];
}

export function machineOperations(instance: Placed<"machineInstance">, definitions: Definitions): MachineOperations {
  const definition = definitions.find("machine", instance.machine, instance);
  const overflow = instance.hook ? [runs(`${instance.name}_stateMachineOverflowHook`)] : [];
  if (!definition?.hasBody) {
    const machine = definition ? fullNameOf(definition) : instance.machine;
    const call = (name: string): OperationStep => ({
      target: { kind: "externalMachine", machine, name },
      place: instance,
    });
    const methods = [`${instance.name}_stateMachineInvoke`];
    return {
      signals: [operationOf(instance, { methods, steps: [call("update"), ...overflow] })],
      initial: [{ ...call("init"), opens: "wiring" }],
    };
  }
  const machine = new Machine(definition, definitions);
  const signals = ofKind(definitions.membersOf(definition), "signal").map((signal) =>
    operationOf(signal, {
      name: `${instance.name}.${signal.name}`,
      methods: [`${instance.name}_sendSignal_${signal.name}`],
      steps: [...machine.on(signal.name), ...overflow],
    }),
  );
  return { signals, initial: machine.start() };
}

type Part = Placed & Behaviour;

class Machine {
  readonly #name: string;
  /** Every member, at any depth. Its `scope` is the qualified name of the state that holds it. */
  readonly #members: readonly Placed[];
  readonly #vertices: ReadonlyMap<string, Placed<"state"> | Placed<"choice">>;

  constructor(definition: Placed<"machine">, definitions: Definitions) {
    const within = (parent: Placed): Placed[] =>
      definitions.membersOf(parent).flatMap((member) => [member, ...within(member)]);
    this.#name = fullNameOf(definition);
    this.#members = within(definition);
    const vertices = [...ofKind(this.#members, "state"), ...ofKind(this.#members, "choice")];
    this.#vertices = new Map(vertices.map((vertex) => [fullNameOf(vertex), vertex]));
  }

  start(): OperationStep[] {
    return this.#stepsFrom(this.#initialOf(this.#name));
  }

  on(signal: string): OperationStep[] {
    return this.#stepsFrom(ofKind(this.#members, "reaction").filter((reaction) => reaction.signal === signal));
  }

  /** An action is a step of the line that names it, and of each transition on the way, as a change to either counts. */
  #stepsFrom(transitions: readonly Part[]): OperationStep[] {
    const steps = [...this.#consequencesOf(transitions)].flatMap((part) =>
      [...this.#consequencesOf([part])].flatMap((later) =>
        this.#callsOf(later).map(({ name, line }): OperationStep => {
          const span = later === part ? spanOf(line) : part;
          return { ...runs(name), place: placeOf({ ...span, path: part.path }), opens: "wiring" };
        }),
      ),
    );
    return uniqueBy(steps, (step) => JSON.stringify(step));
  }

  #callsOf({ guard, actions }: Part): Mention[] {
    const method = (kind: string, { name, line }: Mention) => ({
      name: `${this.#name.replaceAll(".", "_")}_${kind}_${name}`,
      line,
    });
    return [...(guard ? [method("guard", guard)] : []), ...actions.map((action) => method("action", action))];
  }

  #consequencesOf(transitions: readonly Part[]): Set<Part> {
    const parts = new Set<Part>();
    for (const transition of transitions) this.#follow(transition, parts);
    return parts;
  }

  /** Collects a transition, the states that it leaves and enters, and the choices and initial transitions after it. */
  #follow(transition: Part, parts: Set<Part>): void {
    if (parts.has(transition)) return;
    parts.add(transition);
    for (const written of transition.targets) {
      const target = meaningsOf(written, transition.scope).find((meaning) => this.#vertices.has(meaning));
      const vertex = this.#vertices.get(target ?? "");
      if (target === undefined || !vertex) continue;
      for (const part of this.#crossings(transition, target)) parts.add(part);
      const next = vertex.kind === "choice" ? [vertex] : this.#initialOf(target);
      for (const part of next) this.#follow(part, parts);
    }
  }

  /** The exit and entry actions between a transition's state and its target. A state may leave and enter itself. */
  #crossings(transition: Part, target: string): Part[] {
    const source = transition.scope;
    // A reaction is inherited, so it may be taken from any state inside its own.
    const isOrMayBeActive = (state: string) =>
      holds(state, source) || (transition.kind === "reaction" && holds(source, state));
    const exits = ofKind(this.#members, "exit").filter(
      ({ scope }) =>
        transition.kind !== "initial" && isOrMayBeActive(scope) && (scope === target || !holds(scope, target)),
    );
    const entries = ofKind(this.#members, "entry").filter(
      ({ scope }) => holds(scope, target) && (scope === target || !holds(scope, source)),
    );
    return [...exits, ...entries];
  }

  #initialOf(state: string): Part[] {
    return ofKind(this.#members, "initial").filter(({ scope }) => scope === state);
  }
}

function holds(outer: string, inner: string): boolean {
  return inner === outer || inner.startsWith(`${outer}.`);
}
