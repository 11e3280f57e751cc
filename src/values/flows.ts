// All that the searches for values know of one snapshot.
import type { Graph } from "../graph/graph.ts";
import { Calls } from "./calls.ts";
import { FlowFiles } from "./files.ts";
import { Library } from "./library.ts";
import { Transfers } from "./transfers.ts";
import type { Value } from "./value.ts";
import { Variables } from "./variables.ts";

export class Flows {
  readonly graph: Graph;
  readonly files: FlowFiles;
  readonly calls: Calls;
  readonly transfers: Transfers;
  readonly variables: Variables;
  readonly library: Library;
  /** Whether values are followed into a file. What a test passes is no input of the product's. */
  readonly admits: (path: string) => boolean;

  constructor(graph: Graph, admits: (path: string) => boolean) {
    this.graph = graph;
    this.admits = admits;
    this.files = new FlowFiles(graph);
    this.calls = new Calls(this.files);
    this.transfers = new Transfers(this.files, this.calls);
    this.variables = new Variables(this.files, admits);
    this.library = new Library(graph);
  }

  /** False for code of two platforms. */
  areBuiltTogether(a: Value, b: Value): boolean {
    const { builds } = this.graph;
    const presence = builds.startingAt(this.files.ownerOf(a));
    return presence === undefined || builds.holds(presence, b.code.file.path, b);
  }
}
