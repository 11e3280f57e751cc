// The functions that are generated for a topology, and what each does with each instance.
import { headOf } from "../model/definitions.ts";
import type { ComponentInstance, Phase, PhaseName } from "../model/instances.ts";
import type { Topology } from "../model/topologies.ts";
import { continuesAt, type Operation, type OperationStep, operationOf, runs, type StepTarget } from "./operation.ts";

/** `connectComponents` does nothing here: a connection is not a call. */
const SETUP = [
  "initComponents",
  "configComponents",
  "setBaseIds",
  "connectComponents",
  "regCommands",
  "readParameters",
  "loadParameters",
  "startTasks",
] as const;
const TEARDOWN = ["stopTasks", "freeThreads", "tearDownComponents", "deinitComponents"] as const;
type TopologyFunction = (typeof SETUP)[number] | (typeof TEARDOWN)[number];

/** Their code stands outside any function, and runs before `main`. */
export const STATIC_PHASES: readonly PhaseName[] = ["configConstants", "configObjects", "instances"];

export function phaseOperation(phase: Phase): Operation {
  return operationOf(phase, { name: phase.step, steps: [{ target: { kind: "phaseCode", phase } }] });
}

export function topologyOperations(topology: Topology, operationOfPhase: (phase: Phase) => Operation): Operation[] {
  const place = headOf(topology.definition);
  const forEachInstance = (targetsOf: (instance: ComponentInstance) => StepTarget[]): OperationStep[] =>
    [...topology.instances].flatMap(([on, [membership]]) =>
      targetsOf(on).map((target) => ({ target, on, place: membership })),
    );
  const phaseCode = (instance: ComponentInstance, steps: readonly string[]): StepTarget[] =>
    instance.phases
      .filter(({ step }) => steps.includes(step))
      .map((phase) => ({ kind: "operation", operation: operationOfPhase(phase) }));

  const generated = (name: TopologyFunction): Operation => {
    const steps = forEachInstance((instance) => {
      const custom = phaseCode(instance, [name]);
      const method = defaultMethod(name, instance);
      return custom.length > 0 || !method ? custom : [runs(method).target];
    });
    return { name, place, methods: [name], steps };
  };
  const [setup, teardown] = [SETUP.map(generated), TEARDOWN.map(generated)];
  const statics = forEachInstance((instance) => [{ kind: "construction" }, ...phaseCode(instance, STATIC_PHASES)]);
  return [
    { name: "instances", place, steps: statics },
    { name: "setup", place, methods: ["setup"], steps: continuesAt(...setup) },
    { name: "teardown", place, methods: ["teardown"], steps: continuesAt(...teardown) },
    ...setup,
    ...teardown,
  ];
}

/** What the function calls on an instance that has no phase code for it. */
function defaultMethod(name: TopologyFunction, { component }: ComponentInstance): string | undefined {
  if (!component) return undefined;
  const has = (...kinds: string[]) => component.members.some(({ kind }) => kinds.includes(kind));
  const isActive = component.definition.activity === "active";
  const methods: Partial<Record<TopologyFunction, string | false>> = {
    initComponents: "init",
    setBaseIds: "setIdBase",
    regCommands: has("command", "parameter") && "regCommands",
    loadParameters: has("parameter") && "loadParameters",
    startTasks: isActive && "start",
    stopTasks: isActive && "exit",
    freeThreads: isActive && "join",
    deinitComponents: "deinit",
  };
  return methods[name] || undefined;
}
