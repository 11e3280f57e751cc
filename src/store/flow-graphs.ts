// The flow graphs of blobs. Each is made when a value first comes to its file, and then kept in the index.
import { FLOW_VERSION, type FlowGraph, type FlowNode, NO_FLOW, type Routine } from "../languages/flow/nodes.ts";
import { type Grammars, loadGrammars } from "../languages/grammars.ts";
import { checkMemory } from "../support/memory.ts";
import type { Blob } from "./blobs.ts";
import { lostRows, parseStored } from "./index-failure.ts";
import type { IndexFile } from "./index-file.ts";

const GRAPHS_PER_TRANSACTION = 64;

export class FlowGraphs {
  readonly #index: IndexFile;
  /** By blob. Each write makes the other threads and runs on the index drop the pages that they have cached. */
  readonly #unstored = new Map<number, string>();
  #grammars: Grammars | undefined;

  constructor(index: IndexFile) {
    this.#index = index;
  }

  /** A search cannot wait for the parser to load, so a job that may follow values calls this first. */
  async prepare(): Promise<void> {
    this.#grammars ??= await loadGrammars();
  }

  /** For a parsed blob. */
  of({ language, dialect, row }: Blob, textOf: () => string): FlowGraph {
    if (!language.readFlow) return NO_FLOW;
    checkMemory();
    const id = row?.id ?? lostRows();
    const stored = this.#unstored.get(id) ?? this.#index.flowJson(id, FLOW_VERSION);
    if (stored) return decode(stored);
    if (!this.#grammars) throw new Error("values were followed before the parser was loaded");
    const graph = language.readFlow(textOf(), dialect, this.#grammars(language, dialect));
    if (this.#unstored.set(id, encode(graph)).size >= GRAPHS_PER_TRANSACTION) this.flush();
    return graph;
  }

  flush(): void {
    if (this.#unstored.size > 0) this.#index.storeFlows(FLOW_VERSION, this.#unstored);
    this.#unstored.clear();
  }
}

type Row = ReturnType<typeof rowOf>;

function rowOf({ kind, name, from, routine, control, startLine, endLine, ...details }: FlowNode) {
  return [kind, name, from, routine, control ?? -1, startLine, endLine - startLine, details] as const;
}

function encode({ routines, nodes }: FlowGraph): string {
  return JSON.stringify([routines, nodes.map(rowOf)]);
}

function decode(json: string): FlowGraph {
  const [routines, rows] = parseStored<[Routine[], Row[]]>(json);
  const nodes = rows.map(([kind, name, from, routine, control, startLine, length, details]): FlowNode => {
    const endLine = startLine + length;
    return { kind, name, from, routine, control: control < 0 ? undefined : control, startLine, endLine, ...details };
  });
  return { routines, nodes };
}
