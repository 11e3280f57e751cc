import type { Command } from "commander";
import { toJson } from "../../formats/json.ts";
import { traceText } from "../../formats/origins.ts";
import { type TraceOptions, trace } from "../../queries/trace.ts";
import { wholeNumber, withBuildOption, withCommonOptions, withRevisionOption } from "../options.ts";
import { listeners, print, stdoutPalette } from "../output.ts";

export function define(command: Command): void {
  command
    .description("say where the operands of a line can come from, step by step")
    .argument("<path:line>", "the first line of a statement or a condition")
    .option("--max-files <n>", "the most files to look into for one operand (default: 400)", wholeNumber(1));
  withCommonOptions(withBuildOption(withRevisionOption(command)), ["text", "json"]);
  command.action(async (place: string, flags: TraceOptions & { readonly format: string }) => {
    const result = await trace({ ...flags, ...listeners, place });
    print(flags.format === "json" ? toJson(result) : traceText(result, stdoutPalette()));
  });
}
