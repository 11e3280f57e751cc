// `callers` and `callees`.
import type { Command } from "commander";
import { boxOf } from "../../formats/edges.ts";
import { neighboursText } from "../../formats/queries.ts";
import { callees, callers, type NeighboursOptions } from "../../queries/neighbours.ts";
import { GRAPH_FORMATS, type GraphFlags, printGraphAnswer } from "../graph-answer.ts";
import { SYMBOL_HELP, withCommonOptions, withLookupOptions, withSearchOptions } from "../options.ts";
import { listeners } from "../output.ts";

export function define(command: Command): void {
  const isCallers = command.name() === "callers";
  command
    .description(isCallers ? "list what calls a symbol" : "list what a symbol calls")
    .argument("<symbol>", SYMBOL_HELP);
  withCommonOptions(withSearchOptions(withLookupOptions(command), 1), GRAPH_FORMATS);
  command.action(async (symbol: string, flags: NeighboursOptions & GraphFlags) => {
    const result = await (isCallers ? callers : callees)({ ...flags, ...listeners, symbol });
    printGraphAnswer(result, flags, { text: neighboursText, edges: result.edges, boxes: result.symbols.map(boxOf) });
  });
}
