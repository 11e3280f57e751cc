import type { Command } from "commander";
import { boxOf } from "../../formats/edges.ts";
import { impactText } from "../../formats/impact.ts";
import { pytestText, testDoubtLine } from "../../formats/tests.ts";
import { type ImpactOptions, impact } from "../../queries/impact.ts";
import { GRAPH_FORMATS, type GraphFlags, printGraphAnswer } from "../graph-answer.ts";
import { withChangeOptions, withCommonOptions, withPolicyOptions } from "../options.ts";
import { listeners, notice, noticeLimits, print } from "../output.ts";

interface ImpactFlags extends ImpactOptions {
  readonly format: GraphFlags["format"] | "pytest";
  readonly all?: boolean;
}

export function define(command: Command): void {
  command
    .description("list what a change newly reaches, and the tests that reach it")
    .option("--all", "list every symbol and test, and not only the first that matter");
  withPolicyOptions(withChangeOptions(command), { givesTags: false });
  withCommonOptions(command, [...GRAPH_FORMATS, "pytest"]);
  command.action(async (flags: ImpactFlags) => {
    const result = await impact({ ...flags, ...listeners });
    const { format } = flags;
    if (format === "pytest") {
      print(pytestText(result));
      for (const doubt of result.testDoubts) notice(`other tests may fail too: ${testDoubtLine(doubt)}`);
      noticeLimits(result);
      return;
    }
    const edges = result.reached.flatMap(({ via }) => via ?? []);
    printGraphAnswer(
      result,
      { format },
      {
        text: (answer, palette) => impactText(answer, palette, flags),
        edges,
        boxes: [...result.changed, ...result.reached].map(boxOf),
      },
    );
  });
}
