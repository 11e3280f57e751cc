import type { Command } from "commander";
import { boxOf } from "../../formats/edges.ts";
import { reachText } from "../../formats/queries.ts";
import { type ReachOptions, reach } from "../../queries/reach.ts";
import { GRAPH_FORMATS, type GraphFlags, printGraphAnswer } from "../graph-answer.ts";
import { SYMBOL_HELP, withCommonOptions, withLookupOptions, withSearchOptions } from "../options.ts";
import { listeners } from "../output.ts";

export function define(command: Command): void {
  command
    .description("say whether one symbol reaches another, and by what path")
    .argument("<from>", SYMBOL_HELP)
    .argument("<to>", "likewise");
  withCommonOptions(withSearchOptions(withLookupOptions(command)), GRAPH_FORMATS);
  command.action(async (from: string, to: string, flags: ReachOptions & GraphFlags) => {
    const result = await reach({ ...flags, ...listeners, from, to });
    printGraphAnswer(result, flags, {
      text: reachText,
      edges: result.chain,
      boxes: [...result.from, ...result.to].map(boxOf),
    });
  });
}
