import type { Command } from "commander";
import { boxOf } from "../../formats/edges.ts";
import { impactText } from "../../formats/impact.ts";
import { type ImpactOptions, impact } from "../../queries/impact.ts";
import { GRAPH_FORMATS, type GraphFlags, printGraphAnswer } from "../graph-answer.ts";
import { withBuildOption, withChangeOptions, withCommonOptions, withPolicyOptions } from "../options.ts";
import { listeners } from "../output.ts";

export function define(command: Command): void {
  command
    .description("list what a change newly reaches, and the tests that reach it")
    .option("--all", "list every symbol and test, and not only the first that matter");
  withCommonOptions(withBuildOption(withPolicyOptions(withChangeOptions(command))), GRAPH_FORMATS);
  command.action(async (flags: ImpactOptions & GraphFlags & { readonly all?: boolean }) => {
    const result = await impact({ ...flags, ...listeners });
    const edges = result.reached.flatMap(({ via }) => via ?? []);
    printGraphAnswer(result, flags, {
      text: (answer, palette) => impactText(answer, palette, flags),
      edges,
      boxes: [...result.changed, ...result.reached].map(boxOf),
    });
  });
}
