// Stubs for a topology's functions, and for the objects and phase code of its instances.
import { posix } from "node:path";
import { lastPartOf, scopeOf } from "../../../languages/fpp/names.ts";
import { groupBy } from "../../../support/collections.ts";
import { homeOf, type Placed } from "../model/definitions.ts";
import type { ComponentInstance, Phase } from "../model/instances.ts";
import type { Model } from "../model/model.ts";
import type { Topology } from "../model/topologies.ts";
import { STATIC_PHASES } from "../operations/topology.ts";
import type { Owner } from "../owners.ts";
import { besideModel, cppName, Stub, type StubRole } from "./stub.ts";

type DefinedInstance = ComponentInstance & { readonly definition: Placed<"instanceDefinition"> };

export function topologyStub(topology: Topology, owner: Owner): Stub {
  const { definition } = topology;
  const objects = [...topology.instances.keys()]
    .filter(isDefined)
    .map((each) => objectsPathOf(homeOf(each.definition)));
  const stub = new Stub(besideModel(definition, `${definition.name}TopologyAc.hpp`), [
    handWrittenHeaderOf(topology),
    ...objects,
  ]);
  stub.inNamespace(definition.scope, () => {
    for (const operation of owner.operations) {
      for (const name of operation.methods ?? [])
        stub.addFunction(name, { kind: "topologyFunction", owner, operation });
    }
  });
  return stub;
}

/** One for each model file that defines instances, so that an object exists once however many topologies hold it. */
export function objectStubs({ instances, topologies }: Model): Stub[] {
  return [...groupBy(instances.filter(isDefined), ({ definition }) => homeOf(definition))].map(([home, defined]) => {
    const holders = topologies.filter((topology) => defined.some((instance) => topology.instances.has(instance)));
    const stub = new Stub(objectsPathOf(home), [...holders.map(handWrittenHeaderOf), ...defined.flatMap(headerOf)]);
    for (const instance of defined) {
      stub.inNamespace(scopeOf(instance.name), () => {
        addObject(stub, instance);
        for (const phase of instance.phases) addPhase(stub, instance, phase);
      });
    }
    return stub;
  });
}

function isDefined(instance: ComponentInstance): instance is DefinedInstance {
  return instance.definition !== undefined;
}

function objectsPathOf(home: string): string {
  return home.replace(/\.fpp$/, "ObjectsAc.hpp");
}

function handWrittenHeaderOf({ definition }: Topology): string {
  return besideModel(definition, `${definition.name}TopologyDefs.hpp`);
}

function headerOf({ definition, component }: DefinedInstance): string[] {
  if (definition.header) return [posix.join(posix.dirname(definition.path), definition.header)];
  return component ? [besideModel(component.definition, `${component.definition.name}.hpp`)] : [];
}

function addObject(stub: Stub, instance: DefinedInstance): void {
  const { definition, component, phases } = instance;
  const custom = phases.find(({ step }) => step === "instances");
  if (custom && new RegExp(`[\\w>]\\s+${definition.name}\\s*[;({=]`).test(custom.code)) return;
  const type = definition.type?.replace(/\s/g, " ") ?? cppName(component?.name ?? definition.component);
  stub.add(`${type} ${definition.name}("");`, { kind: "object", instance });
}

function addPhase(stub: Stub, instance: ComponentInstance, phase: Phase): void {
  const [open, close] = bracesAround(instance, phase);
  const role: StubRole = { kind: "phaseCode", instance, phase, shift: phase.codeLine - stub.nextLine };
  for (const line of [...`${open} ${phase.code}`.split("\n"), close]) stub.add(line, role);
}

function bracesAround({ name, phases }: ComponentInstance, { step }: Phase): [string, string] {
  const qualified = name.replaceAll(".", "_");
  if (!STATIC_PHASES.includes(step)) return [`void ${qualified}_${step}(const TopologyState& state) {`, "}"];
  if (step === "instances") return ["", ""];
  // The namespace is named after the instance alone before FPP 2.2, and after its module too since.
  const inner = phases.some(({ code }) => code.includes(`::${lastPartOf(name)}::`)) ? lastPartOf(name) : qualified;
  return [`namespace ${step === "configObjects" ? "ConfigObjects" : "ConfigConstants"} { namespace ${inner} {`, "}}"];
}
