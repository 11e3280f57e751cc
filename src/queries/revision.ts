// The graph of one commit, for the queries that are not about a change.
import type { Tree } from "../git/types.ts";
import { Graph, type GraphOptions } from "../graph/graph.ts";
import { type BuildOptions, readCompileCommands } from "../settings/compile-commands.ts";
import { loadResolverSettings } from "../settings/settings.ts";
import type { Store } from "../store/store.ts";

/** It is resolved under the commit's own settings, as it will be once it is the base of a change. */
export async function openRevision(
  store: Store,
  tree: Tree,
  options: GraphOptions & BuildOptions = {},
): Promise<Graph> {
  const given = options.compileCommands === undefined ? {} : readCompileCommands(options.compileCommands, tree);
  return Graph.openResolved(store, tree, { ...(await loadResolverSettings(tree)), ...given, ...options });
}
