// The call graph of a small inline repository, through real git and a real index.
import { Graph, type GraphOptions } from "../../src/graph/graph.ts";
import { callGraph } from "../../src/index.ts";
import { runJob } from "../../src/store/workspace.ts";
import { bareRepoWith, type Files } from "./repo.ts";

/** Every edge, as `graph --format jsonl` prints them. */
export async function edgesOf(files: Files, options: GraphOptions = {}) {
  return (await callGraph({ ...options, repo: bareRepoWith(files) })).edges;
}

/** Hands the graph to `read`. */
export function withGraph<Result>(files: Files, read: (graph: Graph) => Result, options: GraphOptions = {}) {
  return runJob({ repo: bareRepoWith(files) }, async (store, { repository }) =>
    read(await Graph.open(store, repository.tree("HEAD"), options)),
  );
}
