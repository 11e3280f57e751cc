// One side of a change, with all that the derivation and the comparison know about it.

import type { Limit } from "../contract/limits.ts";
import { ApplicationCode } from "../frameworks/agents/python.ts";
import { Roles } from "../frameworks/agents/roles.ts";
import { possibleBuilders } from "../frameworks/agents/sdk.ts";
import type { Change, Tree } from "../git/types.ts";
import type { Graph } from "../graph/graph.ts";
import { limitsOn } from "../graph/limits.ts";
import { python } from "../languages/python/index.ts";
import type { ScopeBounds } from "./bounds.ts";
import { ImportGraph } from "./imports.ts";

export type SideName = "base" | "head";
export type Sides = Readonly<Record<SideName, ScopeSide>>;

export function sidesOf(change: Change, graphs: Readonly<Record<SideName, Graph>>, bounds: ScopeBounds): Sides {
  return {
    base: new ScopeSide("base", change, graphs.base, bounds),
    head: new ScopeSide("head", change, graphs.head, bounds),
  };
}

export class ScopeSide {
  readonly name: SideName;
  readonly graph: Graph;
  readonly tree: Tree;
  readonly bounds: ScopeBounds;
  /** The Python files that the change touches, by their paths on this side. */
  readonly changed: readonly string[];
  /** The files that are searched for agents. */
  readonly searched: readonly string[];
  readonly code: ApplicationCode;
  readonly roles: Roles;
  readonly imports: ImportGraph;
  readonly #unsearched: readonly string[];

  constructor(name: SideName, change: Change, graph: Graph, bounds: ScopeBounds) {
    this.name = name;
    this.graph = graph;
    this.tree = change[name];
    this.bounds = bounds;
    this.changed = changedPythonFiles(change, name);
    this.code = new ApplicationCode(graph.snapshot.graphOf(python).resolver());
    const candidates = possibleBuilders(this.code.sources);
    this.searched = withinBounds(this.tree, candidates, bounds);
    this.#unsearched = candidates.slice(this.searched.length);
    this.roles = new Roles(this.code, new Set(this.#unsearched));
    this.imports = new ImportGraph(this.code, bounds.maxRelatedFiles);
  }

  /** What of these files could not be parsed. */
  unreadIn(paths: readonly string[]): Limit[] {
    return limitsOn(this.graph, new Set(paths.flatMap((path) => this.graph.symbolsIn(path))));
  }

  /** The bounds on files that have been reached so far. */
  limits(): Limit[] {
    const { maxAgentFiles, maxRelatedFiles } = this.bounds;
    const [path] = this.#unsearched;
    const flag = this.searched.length === maxAgentFiles ? "--max-agent-files" : "--max-agent-bytes";
    const search = `The search for agents stopped before this file. Raise ${flag} to let it finish.`;
    const walk = `Imports were read in ${maxRelatedFiles} files only. Raise --max-related-files to read the rest.`;
    return [
      ...(path === undefined ? [] : [{ kind: "max-files", path, message: search } as const]),
      ...(this.imports.isCut ? [{ kind: "max-files", message: walk } as const] : []),
    ];
  }
}

function changedPythonFiles({ files }: Change, side: SideName): string[] {
  return files.flatMap(({ [side]: entry }) => (entry?.kind === "file" && entry.path.endsWith(".py") ? entry.path : []));
}

function withinBounds(tree: Tree, paths: readonly string[], { maxAgentFiles, maxAgentBytes }: ScopeBounds): string[] {
  const entries = paths.slice(0, maxAgentFiles).flatMap((path) => tree.entries.get(path) ?? []);
  let total = 0;
  const fitting = (entries.length > 0 ? tree.sizes(entries) : []).filter((size) => {
    total += size;
    return total <= maxAgentBytes;
  });
  return paths.slice(0, fitting.length);
}
