import type { Command } from "commander";
import { toDot, toMermaid } from "../../formats/diagram.ts";
import { arrowOf, stepLine } from "../../formats/edges.ts";
import { toJson, toJsonLines } from "../../formats/json.ts";
import { limitLines } from "../../formats/limits.ts";
import { counted, textOf } from "../../formats/terminal.ts";
import { type CallGraph, type CallGraphOptions, callGraph } from "../../queries/graph.ts";
import { withCommonOptions, withRevisionOption } from "../options.ts";
import { listeners, notice, print, stdoutPalette } from "../output.ts";

const WRITERS = {
  text: ({ edges, limits }: CallGraph): string => {
    const palette = stdoutPalette();
    return textOf([...edges.map((edge) => stepLine(edge, palette)), ...limitLines(limits, palette)]);
  },
  json: toJson,
  jsonl: ({ edges }: CallGraph): string => toJsonLines(edges),
  mermaid: ({ edges }: CallGraph): string => toMermaid(edges.map(arrowOf)),
  dot: ({ edges }: CallGraph): string => toDot(edges.map(arrowOf)),
};

export function define(command: Command): void {
  command
    .description("export the call graph of a commit")
    .argument("[paths...]", "only callers in these files or folders");
  withCommonOptions(withRevisionOption(command), Object.keys(WRITERS));
  command.action(async (paths: string[], flags: CallGraphOptions & { format: keyof typeof WRITERS }) => {
    const graph = await callGraph({ ...flags, ...listeners, paths });
    print(WRITERS[flags.format](graph));
    if (graph.limits.length > 0 && flags.format !== "text" && flags.format !== "json") {
      notice(`the graph is partial; --format json lists ${counted(graph.limits.length, "limit")}`);
    }
  });
}
