// Expanded topologies, in text and as boxes and arrows.

import { scopeOf } from "../languages/fpp/names.ts";
import type { ExpandedTopology, Topologies, TopologyConnection } from "../queries/topology.ts";
import { groupBy } from "../support/collections.ts";
import type { Arrow, Box } from "./diagram.ts";
import { limitLines } from "./limits.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";

export function topologyText({ topologies, limits }: Topologies, palette: Palette): string {
  const sections = topologies.flatMap((topology) => ["", ...topologyLines(topology, palette)]).slice(1);
  return textOf([...(sections.length > 0 ? sections : ["No FPP topology."]), ...limitLines(limits, palette)]);
}

/** A box for each instance, and an arrow for each connection. Topologies that share an instance each get their own. */
export function topologyDiagram({ topologies }: Topologies): [arrows: Arrow[], boxes: Box[]] {
  const boxIn = ({ path, line }: ExpandedTopology, name: string): Box => ({
    key: `${path}:${line}:${name}`,
    label: name,
  });
  const arrows = topologies.flatMap((topology) =>
    topology.connections.map(({ from, to, fromInstance, toInstance, certain }) => ({
      from: boxIn(topology, fromInstance),
      to: boxIn(topology, toInstance),
      label: `${from.slice(fromInstance.length + 1)} to ${to.slice(toInstance.length + 1)}`,
      isDashed: !certain,
    })),
  );
  return [arrows, topologies.flatMap((topology) => topology.instances.map(({ name }) => boxIn(topology, name)))];
}

function topologyLines(topology: ExpandedTopology, { bold, cyan, dim, yellow }: Palette): string[] {
  const { name, instances, connections } = topology;
  // Names are given as the topology's own module would write them.
  const prefix = `${scopeOf(name)}.`;
  const short = (end: string) => printable(end.startsWith(prefix) ? end.slice(prefix.length) : end);
  const graphLines = ([via, graph]: [string, TopologyConnection[]]) => {
    const rows = graph.map((connection) => ({
      connection,
      text: `${short(connection.from)} -> ${short(connection.to)}`,
    }));
    const width = rows.reduce((widest, { text }) => Math.max(widest, text.length), 0);
    return [
      `  ${printable(via)}`,
      ...rows.map(({ connection, text }) => {
        return `    ${text.padEnd(width)}  ${cyan(placeText(connection))}${connection.certain ? "" : yellow("  (guess)")}`;
      }),
    ];
  };
  const counts = `${counted(instances.length, "instance")}, ${counted(connections.length, "connection")}`;
  return [
    `${bold(`topology ${printable(name)}`)}  ${cyan(placeText(topology))}  ${dim(counts)}`,
    ...[...groupBy(connections, ({ via }) => via)].flatMap(graphLines),
  ];
}
