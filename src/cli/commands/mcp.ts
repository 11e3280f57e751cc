import type { Command } from "commander";
import type { WorkspaceOptions } from "../../store/workspace.ts";
import { withCommonOptions } from "../options.ts";
import { notice } from "../output.ts";

export function define(command: Command): void {
  command.description("serve the queries to review agents, over the Model Context Protocol on standard input");
  withCommonOptions(command, ["text"]).action(run);
}

async function run({ repo, index, workers }: WorkspaceOptions): Promise<void> {
  // The help page loads every command, and the protocol's library is slow to start.
  const { serve } = await import("../../mcp/server.ts");
  await serve({ repo, index, workers, onNotice: notice });
}
