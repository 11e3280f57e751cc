import { type Command, InvalidArgumentError } from "commander";
import { toJson } from "../../formats/json.ts";
import { counted, printable, textOf } from "../../formats/terminal.ts";
import { shortId } from "../../git/ids.ts";
import { optimizeParser } from "../../launch/engine.ts";
import { type IndexResult, indexCommits } from "../../queries/index-commits.ts";
import type { WorkspaceOptions } from "../../store/workspace.ts";
import { withBuildOption, withCommonOptions } from "../options.ts";
import { listeners, print } from "../output.ts";

interface Flags extends WorkspaceOptions {
  readonly format: "text" | "json";
  readonly stats?: boolean;
  readonly prune?: number;
}

export function define(command: Command): void {
  command
    .description("parse and resolve commits ahead of time; describe or prune the index")
    .argument("[revs...]", "commits or ranges (default: HEAD, unless --stats or --prune is given)")
    .option("--stats", "say what the index holds")
    .option("--prune <size>", "drop older graphs and blobs, down to e.g. 200MB", bytesOf);
  withCommonOptions(withBuildOption(command), ["text", "json"]).action(async (revs: string[], flags: Flags) => {
    optimizeParser();
    const revisions = revs.length > 0 || flags.stats || flags.prune !== undefined ? revs : undefined;
    const result = await indexCommits({ ...flags, ...listeners, revisions, maxBytes: flags.prune });
    print(flags.format === "json" ? toJson(result) : indexText(result));
  });
}

function indexText({ commits, pruned, index }: IndexResult): string {
  return textOf([
    ...commits.flatMap(({ commit, files, parsed, resolved, unread }) => [
      `${shortId(commit)}: ${counted(files, "source file")}, ${counted(parsed, "blob")} parsed, ` +
        `${counted(resolved, "file")} resolved`,
      ...unread.map(({ path, why }) => `  not analysed: ${printable(`${path}: ${why}`)}`),
    ]),
    ...(pruned > 0 ? [`pruned ${counted(pruned, "blob")}`] : []),
    `${printable(index.path)}: ${(index.bytes / 1e6).toFixed(1)} MB, ${counted(index.blobs, "blob")}, ` +
      `${counted(index.symbols, "symbol")}, ${counted(index.graphs, "graph")}`,
  ]);
}

function bytesOf(text: string): number {
  const [, amount, prefix = "", binary] = /^(\d+(?:\.\d+)?) ?(?:([kmg])(i)?)?b?$/i.exec(text) ?? [];
  if (amount === undefined) throw new InvalidArgumentError("Give a size such as 500kB, 200MB or 1GiB.");
  return Number(amount) * (binary ? 1024 : 1000) ** ["", "k", "m", "g"].indexOf(prefix.toLowerCase());
}
