// The FPP model of one snapshot: every component, instance and topology, resolved and expanded.
import type { FppDetail } from "../../../languages/fpp/members.ts";
import type { SourceFile } from "../../../languages/resolver.ts";
import { type Component, resolveComponent } from "./components.ts";
import { Definitions } from "./definitions.ts";
import { type ComponentInstance, ComponentInstances } from "./instances.ts";
import { type Topology, TopologyExpander } from "./topologies.ts";

export interface Model {
  readonly definitions: Definitions;
  readonly components: readonly Component[];
  readonly instances: readonly ComponentInstance[];
  readonly topologies: readonly Topology[];
}

export function buildModel(files: readonly SourceFile<FppDetail>[]): Model {
  const definitions = new Definitions(files);
  const components = new Map(definitions.all("component").map((each) => [each, resolveComponent(each, definitions)]));
  const instances = new ComponentInstances(definitions, components);
  const expander = new TopologyExpander(definitions, instances);
  const topologies = definitions.all("topology").map((definition) => expander.expand(definition));
  return { definitions, components: [...components.values()], instances: instances.all(), topologies };
}
