import type { Command } from "commander";
import { graphText } from "../../formats/queries.ts";
import { type CallGraphOptions, callGraph } from "../../queries/graph.ts";
import { GRAPH_FORMATS, type GraphFlags, printGraphAnswer } from "../graph-answer.ts";
import { withBuildOption, withCommonOptions, withRevisionOption } from "../options.ts";
import { listeners } from "../output.ts";

export function define(command: Command): void {
  command
    .description("export the call graph of a commit")
    .argument("[paths...]", "only callers in these files or folders");
  withCommonOptions(withBuildOption(withRevisionOption(command)), GRAPH_FORMATS);
  command.action(async (paths: string[], flags: CallGraphOptions & GraphFlags) => {
    const graph = await callGraph({ ...flags, ...listeners, paths });
    printGraphAnswer(graph, flags, { text: graphText, edges: graph.edges });
  });
}
