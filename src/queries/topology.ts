// The FPP topologies of a commit, with imports and patterns expanded into connections.

import { type Answer, answer } from "../contract/limits.ts";
import { nameOfEnd, type PortConnection } from "../frameworks/fprime/model/connections.ts";
import { gapsOfComponent, gapsOfTopology, opaqueInstancesGap } from "../frameworks/fprime/model/gaps.ts";
import { buildModel } from "../frameworks/fprime/model/model.ts";
import type { Topology } from "../frameworks/fprime/model/topologies.ts";
import type { Tree } from "../git/types.ts";
import type { Place } from "../graph/steps.ts";
import { fpp } from "../languages/fpp/index.ts";
import { loadResolverSettings } from "../settings/settings.ts";
import { Snapshot } from "../store/snapshot.ts";
import { runJob, type Where } from "../store/workspace.ts";
import { compareText } from "../support/collections.ts";
import { DiffreachError } from "../support/errors.ts";

export interface TopologyOptions extends Where {
  /** Default: `HEAD`. */
  readonly rev?: string;
  /** Keep only these topologies, each given by its qualified name or the end of it. */
  readonly names?: readonly string[];
  /** Set to false to leave out the connections that patterns make. */
  readonly patterns?: boolean;
}

export interface Topologies extends Answer {
  readonly commit: string;
  readonly topologies: readonly ExpandedTopology[];
}

export interface ExpandedTopology extends Place {
  readonly name: string;
  readonly instances: readonly TopologyInstance[];
  readonly connections: readonly TopologyConnection[];
}

export interface TopologyInstance extends Place {
  readonly name: string;
  /** Absent when the instance itself has no definition in the repository. */
  readonly component?: string;
  /** Whether its component is not in the repository. */
  readonly opaque: boolean;
}

/** Its place is that of the connection or pattern that makes it. */
export interface TopologyConnection extends Place {
  /** `Module.instance.port`. An unknown port is given by its type or kind, in angle brackets. */
  readonly from: string;
  readonly to: string;
  readonly fromInstance: string;
  readonly toInstance: string;
  /** The graph that it is part of, as FPP writes it: `connections Downlink`, `time connections`. */
  readonly via: string;
  /** False when it is a guess, which only a missing part of the model calls for. */
  readonly certain: boolean;
}

export function topology(options: TopologyOptions = {}): Promise<Topologies> {
  return runJob(options, async (store, { repository }) => {
    const tree = repository.tree(options.rev ?? "HEAD");
    const { exclude } = await loadResolverSettings(tree);
    const snapshot = await Snapshot.open(store, modelFilesOf(tree), { exclude });
    const sources = snapshot.sources(fpp);
    const model = buildModel(sources.paths.flatMap((path) => sources.file(path) ?? []));
    const chosen = choose(model.topologies, options.names ?? []);

    const instances = [...new Set(chosen.flatMap((each) => [...each.instances.keys()]))];
    const absent = [...tree.entries.values()].filter(({ kind }) => kind === "absent-submodule").map(({ path }) => path);
    const limits = [
      ...(options.names?.length ? [] : model.definitions.gaps),
      ...chosen.flatMap((each) => gapsOfTopology(each, model)),
      ...instances.flatMap(({ component }) => (component ? gapsOfComponent(component, model) : [])),
      ...opaqueInstancesGap(
        instances.filter(({ component }) => !component),
        absent,
      ),
      ...snapshot.sourcePaths.flatMap((path) => {
        const why = snapshot.whyUnread(path);
        return why ? [{ kind: "unread-file" as const, path, message: `This file was not analysed: ${why}.` }] : [];
      }),
    ];
    const topologies = chosen.map((each) => describe(each, options.patterns ?? true));
    topologies.sort((a, b) => compareText(a.name, b.name) || compareText(a.path, b.path));
    return { ...answer(limits), commit: tree.id, topologies };
  });
}

/** Spares indexing the code, which no connection depends on. */
function modelFilesOf(tree: Tree): Tree {
  return {
    links: () => tree.links(),
    id: tree.id,
    entries: new Map([...tree.entries].filter(([path]) => fpp.dialectOf(path))),
    read: (entries) => tree.read(entries),
    sizes: (entries) => tree.sizes(entries),
  };
}

function choose(topologies: readonly Topology[], names: readonly string[]): readonly Topology[] {
  const matches = ({ name }: Topology, wanted: string) => name === wanted || name.endsWith(`.${wanted}`);
  const unknown = names.find((wanted) => !topologies.some((each) => matches(each, wanted)));
  if (unknown !== undefined) {
    const known = [...new Set(topologies.map(({ name }) => name))].sort(compareText);
    const remedy = known.length > 0 ? `Name one of: ${known.join(", ")}.` : "It has none. Check --repo and --rev.";
    throw new DiffreachError(`this commit has no topology named ${unknown}`, remedy);
  }
  return topologies.filter((each) => names.length === 0 || names.some((wanted) => matches(each, wanted)));
}

function describe({ name, definition, instances, connections }: Topology, patterns: boolean): ExpandedTopology {
  return {
    name,
    path: definition.path,
    line: definition.startLine,
    instances: [...instances.keys()].map(({ name, component, definition, place }) => ({
      name,
      component: component?.name ?? definition?.component,
      opaque: !component,
      path: place.path,
      line: place.startLine,
    })),
    connections: connections.filter(({ toService }) => patterns || toService === undefined).map(describeConnection),
  };
}

function describeConnection({ from, to, place, via, certain }: PortConnection): TopologyConnection {
  return {
    from: nameOfEnd(from),
    to: nameOfEnd(to),
    fromInstance: from.instance.name,
    toInstance: to.instance.name,
    path: place.path,
    line: place.startLine,
    via,
    certain,
  };
}
