import type { Command } from "commander";
import { toDot, toMermaid } from "../../formats/diagram.ts";
import { toJson } from "../../formats/json.ts";
import { topologyDiagram, topologyText } from "../../formats/topology.ts";
import { type Topologies, type TopologyOptions, topology } from "../../queries/topology.ts";
import { withCommonOptions, withRevisionOption } from "../options.ts";
import { listeners, noticeLimits, print, stdoutPalette } from "../output.ts";

const WRITERS = {
  text: (result: Topologies): string => topologyText(result, stdoutPalette()),
  json: toJson,
  mermaid: (result: Topologies): string => toMermaid(...topologyDiagram(result)),
  dot: (result: Topologies): string => toDot(...topologyDiagram(result)),
};

export function define(command: Command): void {
  command
    .description("list the connections of F Prime topologies, with imports and patterns expanded")
    .argument("[names...]", "only these topologies")
    .option("--no-patterns", "leave out the connections that patterns make");
  withCommonOptions(withRevisionOption(command), Object.keys(WRITERS));
  command.action(async (names: string[], flags: TopologyOptions & { format: keyof typeof WRITERS }) => {
    const result = await topology({ ...flags, ...listeners, names });
    print(WRITERS[flags.format](result));
    if (flags.format !== "text" && flags.format !== "json") noticeLimits(result);
  });
}
