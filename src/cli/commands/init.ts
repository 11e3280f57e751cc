import { type Command, Option } from "commander";
import { initText } from "../../formats/init.ts";
import { toJson } from "../../formats/json.ts";
import { readFindings } from "../../formats/readers/index.ts";
import { type InitOptions, init } from "../../init/init.ts";
import { DEFAULT_CHANGES } from "../../init/preview.ts";
import { HOSTS } from "../../init/survey.ts";
import { collect, wholeNumber, withCommonOptions } from "../options.ts";
import { listeners, print, showProgress, stdoutPalette } from "../output.ts";

interface Flags extends InitOptions {
  readonly format: "text" | "json";
  readonly pathPrefix?: readonly string[];
}

export function define(command: Command): void {
  command
    .description("write settings and a CI workflow, and show what they would have blocked")
    .argument("[files...]", "your analysers' findings at HEAD, for the preview (default: built-in probes)")
    .addOption(
      new Option("--host <host>", "whose CI to write for (default: from the remote)").choices([...HOSTS, "none"]),
    )
    .option("--action <owner/name@commit>", "where CI gets diffreach")
    .option("--changes <n>", `how many past changes to try (default: ${DEFAULT_CHANGES})`, wholeNumber(0))
    .option("--path-prefix <from[=to]>", "cut or replace this start of findings' paths; may be repeated", collect)
    .option("--dry-run", "print the files, and write none")
    .option("--force", "replace files that exist");
  withCommonOptions(command, ["text", "json"]).action(async (files: string[], flags: Flags) => {
    const result = await init({
      ...flags,
      ...listeners,
      findings: files.length > 0 ? await readFindings(files) : undefined,
      pathPrefixes: flags.pathPrefix,
      onChange: ({ done, total }) => showProgress(done < total ? `trying change ${done + 1} of ${total}` : ""),
    });
    print(flags.format === "json" ? toJson(result) : initText(result, stdoutPalette()));
  });
}
