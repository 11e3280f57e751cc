// The FPP model of one snapshot: every component, instance and topology, resolved and expanded.
import type { FppDetail } from "../../../languages/fpp/members.ts";
import type { Sources } from "../../../languages/resolver.ts";
import type { Limit } from "../../../limits.ts";
import { type Component, resolveComponent } from "./components.ts";
import { Definitions, gapAt } from "./definitions.ts";
import { type Instance, Instances } from "./instances.ts";
import { type Topology, TopologyExpander } from "./topologies.ts";

export interface Model {
  readonly definitions: Definitions;
  readonly components: readonly Component[];
  readonly instances: readonly Instance[];
  readonly topologies: readonly Topology[];
}

export function buildModel(sources: Sources<FppDetail>): Model {
  const definitions = new Definitions(sources.paths.flatMap((path) => sources.file(path) ?? []));
  const components = new Map(definitions.all("component").map((each) => [each, resolveComponent(each, definitions)]));
  const instances = new Instances(definitions, components);
  const expander = new TopologyExpander(definitions, instances);
  const topologies = definitions.all("topology").map((definition) => expander.expand(definition));
  return { definitions, components: [...components.values()], instances: instances.all(), topologies };
}

/** One limit for all of them, as a project without its framework has dozens. */
export function opaqueInstancesLimit(instances: readonly Instance[], absentSubmodules: readonly string[]): Limit[] {
  const [first] = instances;
  if (!first) return [];
  const names = instances.slice(0, 3).map(({ name }) => name);
  const others = instances.length > names.length ? ` and ${instances.length - names.length} more` : "";
  const remedy = absentSubmodules.length > 0 ? " Run `git submodule update --init` to make it known." : "";
  const message = `The component of ${names.join(", ")}${others} is not in the repository, so what it does is a guess.`;
  return [gapAt(first.place, message + remedy)];
}
