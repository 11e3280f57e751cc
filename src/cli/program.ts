// Picks the command, and turns every failure into a message and an exit status.
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { printable } from "../formats/terminal.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";
import { packageFile } from "../support/package-files.ts";

/** In the order of the help page. Only the one that runs is loaded. */
const COMMANDS: Record<string, () => Promise<{ define(command: Command): void }>> = {
  classify: () => import("./commands/classify.ts"),
  init: () => import("./commands/init.ts"),
  impact: () => import("./commands/impact.ts"),
  index: () => import("./commands/index.ts"),
  callers: () => import("./commands/neighbours.ts"),
  callees: () => import("./commands/neighbours.ts"),
  reach: () => import("./commands/reach.ts"),
  trace: () => import("./commands/trace.ts"),
  graph: () => import("./commands/graph.ts"),
  topology: () => import("./commands/topology.ts"),
  scope: () => import("./commands/scope.ts"),
  batch: () => import("./commands/batch.ts"),
  bundle: () => import("./commands/bundle.ts"),
  gate: () => import("./commands/gate.ts"),
  skill: () => import("./commands/skill.ts"),
  mcp: () => import("./commands/mcp.ts"),
};

const EPILOGUE = `
Examples:
  diffreach classify --base main --at src/store.cpp:42
  ruff check --output-format json | diffreach classify --base main --fail-on introduced
  diffreach callers db::Store::grow

Exit status: 0 answered, 1 a requested gate failed, 2 could not answer.`;

export async function run(args: readonly string[]): Promise<void> {
  try {
    const program = await createProgram(args[0] ?? "");
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof CommanderError)) console.error(describeFailure(error));
  }
}

async function createProgram(wanted: string): Promise<Command> {
  const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("diffreach")
    .description(`${description}.`)
    .version(version)
    .addHelpText("after", EPILOGUE)
    .showHelpAfterError("Add --help for usage.")
    .exitOverride();
  for (const [name, load] of Object.entries(COMMANDS)) {
    if (name === wanted || !Object.hasOwn(COMMANDS, wanted)) (await load()).define(program.command(name));
  }
  return program;
}

function describeFailure(error: unknown): string {
  const lines = (text: string): string => text.split("\n").map(printable).join("\n");
  if (error instanceof DiffreachError) return lines(`diffreach: ${error.message}\n${error.remedy}`);
  if (process.env.DIFFREACH_DEBUG && error instanceof Error) return lines(error.stack ?? error.message);
  return lines(
    `diffreach: internal error: ${causeOf(error)}\nPlease report it, with the output of a run under DIFFREACH_DEBUG=1.`,
  );
}
