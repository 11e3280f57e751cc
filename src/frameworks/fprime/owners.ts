// Whatever has operations: each instance, each component on its own, and each topology.
import { groupBy } from "../../support/collections.ts";
import type { Component } from "./model/components.ts";
import type { End } from "./model/connections.ts";
import type { ComponentInstance, Phase } from "./model/instances.ts";
import type { Model } from "./model/model.ts";
import type { Topology } from "./model/topologies.ts";
import { componentOperations } from "./operations/component.ts";
import { opaqueOperations } from "./operations/opaque.ts";
import type { Operation } from "./operations/operation.ts";
import { phaseOperation, topologyOperations } from "./operations/topology.ts";

/**
 * With a `component` and no `instance`, it is standalone: an object that no FPP instance defines, such as the one
 * in a unit test. All owners of one component share its operations.
 */
export interface Owner {
  readonly name: string;
  readonly component?: Component;
  readonly instance?: ComponentInstance;
  readonly topology?: Topology;
  readonly operations: readonly Operation[];
}

export interface Standalone extends Owner {
  readonly component: Component;
}

export class Owners {
  readonly all: readonly Owner[];
  readonly standalones: readonly Standalone[];
  readonly topologies: ReadonlyMap<Topology, Owner>;
  readonly #instances: ReadonlyMap<ComponentInstance, Owner>;
  readonly #deployed: ReadonlyMap<Component | undefined, readonly Owner[]>;

  constructor({ components, definitions, instances, topologies }: Model) {
    const shared = new Map(components.map((component) => [component, componentOperations(component, definitions)]));
    const phases = new Map(instances.flatMap((each) => each.phases.map((phase) => [phase, phaseOperation(phase)])));
    const operationOfPhase = (phase: Phase) => phases.get(phase) as Operation;
    const connections = topologies.flatMap((topology) => topology.connections);

    this.standalones = [...shared].map(([component, operations]) => ({
      name: `${component.name}(standalone)`,
      component,
      operations,
    }));
    this.#instances = new Map(
      instances.map((instance) => {
        const { name, component } = instance;
        const own = (component && shared.get(component)) ?? opaqueOperations(instance, connections);
        return [
          instance,
          { name, component, instance, operations: [...own, ...instance.phases.map(operationOfPhase)] },
        ];
      }),
    );
    this.topologies = new Map(
      topologies.map((topology) => {
        return [
          topology,
          { name: topology.name, topology, operations: topologyOperations(topology, operationOfPhase) },
        ];
      }),
    );
    const members = new Set(topologies.flatMap((topology) => [...topology.instances.keys()]));
    this.#deployed = groupBy(
      [...members].map((instance) => this.of(instance)),
      ({ component }) => component,
    );
    this.all = [...this.#instances.values(), ...this.standalones, ...this.topologies.values()];
  }

  of(instance: ComponentInstance): Owner {
    return this.#instances.get(instance) as Owner;
  }

  /** The component's instances that some topology holds. */
  deployed(component: Component): readonly Owner[] {
    return this.#deployed.get(component) ?? [];
  }

  operationAt({ instance, name, port }: End): Operation {
    const isWanted = (operation: Operation) => (port ? operation.port === port : operation.name === name);
    return this.of(instance).operations.find(isWanted) as Operation;
  }
}
