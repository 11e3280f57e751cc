import { type Command, Option } from "commander";
import { installedSkillText } from "../../formats/init.ts";
import { toJson } from "../../formats/json.ts";
import { CLIENT_NAMES, type ClientName, installSkill, type SkillOptions, skillText } from "../../init/skill.ts";
import { withCommonOptions } from "../options.ts";
import { print, stdoutPalette } from "../output.ts";

interface Flags extends SkillOptions {
  readonly format: "text" | "json";
  readonly agent?: readonly ClientName[];
  readonly print?: boolean;
}

export function define(command: Command): void {
  command
    .description("install the review skill and the MCP entry for coding agents")
    .addOption(
      new Option("--agent <names...>", "for whom (default: those in use here, else claude)").choices(CLIENT_NAMES),
    )
    .option("--dry-run", "say what would be written, and write nothing")
    .option("--force", "replace a skill or an entry that differs")
    .option("--print", "only print the skill");
  withCommonOptions(command, ["text", "json"]).action(async (flags: Flags) => {
    if (flags.print) return print(skillText());
    const result = await installSkill({ ...flags, agents: flags.agent });
    print(flags.format === "json" ? toJson(result) : installedSkillText(result, stdoutPalette()));
  });
}
