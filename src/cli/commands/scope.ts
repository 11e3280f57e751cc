import type { Command } from "commander";
import { toJson } from "../../formats/json.ts";
import { scopeText } from "../../formats/scope.ts";
import { DEFAULT_SCOPE_BOUNDS, type ScopeBounds } from "../../scope/bounds.ts";
import { type ScopeOptions, scope } from "../../scope/scope.ts";
import { wholeNumber, withChangeOptions, withCommonOptions, withSettingsOptions } from "../options.ts";
import { listeners, print, stdoutPalette } from "../output.ts";

const BOUNDS: Record<keyof ScopeBounds, [flag: string, help: string]> = {
  maxImportHops: ["--max-import-hops", "the most imports between a changed file and an agent file"],
  maxRelatedFiles: ["--max-related-files", "the most files whose imports are read"],
  maxAgentFiles: ["--max-agent-files", "the most files to search for agents"],
  maxAgentBytes: ["--max-agent-bytes", "the most bytes to search for agents"],
};

const EXAMPLES = `
Examples:
  diffreach scope --base main
  diffreach scope --base main --scope services/support --base-scope apps/support`;

export function define(command: Command): void {
  command.description("compare the agents of the applications that a change touches").addHelpText("after", EXAMPLES);
  withChangeOptions(command)
    .optionsGroup("The scope:")
    .option("--scope <dir>", "the folder to compare; . is the root (default: derived from the change)")
    .option("--base-scope <dir>", "where that folder was at the base")
    .optionsGroup("The search:");
  for (const [key, [flag, help]] of Object.entries(BOUNDS)) {
    command.option(
      `${flag} <n>`,
      `${help} (default: ${DEFAULT_SCOPE_BOUNDS[key as keyof ScopeBounds]})`,
      wholeNumber(1),
    );
  }
  command
    .option("--max-hops <n>", "the longest path to follow from a tool to changed code", wholeNumber(1))
    .option("--max-files <n>", "the most files to visit from a tool", wholeNumber(1));
  withCommonOptions(withSettingsOptions(command), ["text", "json"]).action(
    async (flags: ScopeOptions & { format: "text" | "json" }) => {
      const report = await scope({ ...flags, ...listeners });
      print(flags.format === "json" ? toJson(report) : scopeText(report, stdoutPalette()));
    },
  );
}
