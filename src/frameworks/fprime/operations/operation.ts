// What the code that is generated for a component can be made to do, and where control goes from there.
import type { EntryPointKind } from "../../../languages/facts.ts";
import { lastPartOf } from "../../../languages/fpp/names.ts";
import type { Port } from "../model/components.ts";
import type { ModelPlace, Placed } from "../model/definitions.ts";
import type { ComponentInstance, Phase } from "../model/instances.ts";

/** A port, command, event, signal or the like. Each instance of the component has a symbol for it. */
export interface Operation {
  readonly name: string;
  readonly place: ModelPlace;
  /** The member that it is generated from. */
  readonly member?: Placed;
  /** Set when it is a port, which a topology can wire. */
  readonly port?: Port;
  readonly entryPoint?: EntryPointKind;
  /** The generated methods by which C++ starts it: of `<C>ComponentBase`, and of `<C>TesterBase`. */
  readonly methods?: readonly string[];
  readonly testerMethods?: readonly string[];
  readonly steps: readonly OperationStep[];
}

export interface OperationStep {
  readonly target: StepTarget;
  /** The instance that the target belongs to, when a topology takes the step. */
  readonly on?: ComponentInstance;
  /** Where the model says so, if not at the operation itself. */
  readonly place?: ModelPlace;
  /** Set when a change to that line is a new way in. Editing a port's declaration wires nothing. */
  readonly opens?: "wiring" | "registration";
  /** Set when it is taken only if something is connected to this input port. */
  readonly needs?: Operation;
  /** Set when it is not taken in a unit test. */
  readonly isOfDeployment?: true;
  readonly isGuess?: true;
}

export type StepTarget =
  | { readonly kind: "operation"; readonly operation: Operation }
  | { readonly kind: "method"; readonly of: Holder; readonly name: string }
  /** A method of a state machine that is implemented outside FPP, and through it the actions of the component. */
  | { readonly kind: "externalMachine"; readonly machine: string; readonly name: string }
  /** The handler of a port whose name is unknown: any that no known port accounts for. */
  | { readonly kind: "unclaimedHandler" }
  /** What the definition of the instance's object calls. */
  | { readonly kind: "construction" }
  | { readonly kind: "phaseCode"; readonly phase: Phase };

/** The component's class, the framework class under its generated base, its testers, or what keeps its external parameters. */
export type Holder = "component" | "framework" | "tester" | "delegate";

export function methodNameOf({ target }: OperationStep): string[] {
  return target.kind === "method" || target.kind === "externalMachine" ? [target.name] : [];
}

/** For a target whose methods are not known by name: whether a method could be one of them. */
export function shapeOf(target: StepTarget): ((name: string) => boolean) | undefined {
  if (target.kind === "externalMachine") return (name) => name.startsWith(`${lastPartOf(target.machine)}_`);
  return target.kind === "unclaimedHandler" ? (name) => name.endsWith("_handler") : undefined;
}

export function runs(name: string, of: Holder = "component"): OperationStep {
  return { target: { kind: "method", of, name } };
}

/** A port that the component lacks gives no step. */
export function continuesAt(...operations: readonly (Operation | undefined)[]): OperationStep[] {
  return operations.flatMap((operation) => (operation ? [{ target: { kind: "operation", operation } }] : []));
}

/** Marks steps as owed to a command, parameter, event or channel, which registers them anew when its line changes. */
export function registered(steps: readonly OperationStep[], place?: ModelPlace): OperationStep[] {
  return steps.map((step) => ({ ...step, place, opens: "registration" }));
}

export function operationOf(member: Placed & { readonly name: string }, rest: Partial<Operation>): Operation {
  return { name: member.name, place: member, member, steps: [], ...rest };
}
