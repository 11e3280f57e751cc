// The whole call graph of a commit.

import { type Answer, answer } from "../contract/limits.ts";
import { folderIn } from "../git/folders.ts";
import type { GraphOptions } from "../graph/graph.ts";
import { limitsOn } from "../graph/limits.ts";
import { type GraphEdge, graphEdgeOf } from "../graph/steps.ts";
import type { BuildOptions } from "../settings/compile-commands.ts";
import { runJob, type Where } from "../store/workspace.ts";
import { uniqueBy } from "../support/collections.ts";
import { isWithin } from "../support/folders.ts";
import { openRevision } from "./revision.ts";

export interface RevisionOptions extends Where, GraphOptions, BuildOptions {
  /** Default: `HEAD`. */
  readonly rev?: string;
}

export interface CallGraphOptions extends RevisionOptions {
  /** Keep only the edges whose caller is in one of these files or folders. */
  readonly paths?: readonly string[];
}

export interface CallGraph extends Answer {
  readonly commit: string;
  readonly edges: readonly GraphEdge[];
}

export function callGraph(options: CallGraphOptions = {}): Promise<CallGraph> {
  return runJob(options, async (store, { repository }) => {
    const tree = repository.tree(options.rev ?? "HEAD");
    const folders = options.paths?.length ? options.paths.map((path) => folderIn(tree, repository.prefix, path)) : [""];
    const graph = await openRevision(store, tree, options);
    const paths = graph.paths().filter((path) => folders.some((folder) => isWithin(path, folder)));
    const symbols = paths.flatMap((path) => graph.symbolsIn(path));
    const edges = symbols.flatMap((symbol) => {
      const own = graph.edgesFrom(symbol).filter(({ kind }) => kind !== "unparsed");
      return uniqueBy(
        own.map((edge) => graphEdgeOf(graph, edge)),
        (edge) => Object.values(edge).join("\n"),
      );
    });
    return { ...answer(limitsOn(graph, new Set(symbols))), commit: tree.id, edges };
  });
}
