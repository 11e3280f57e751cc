// The flow graphs of blobs. Each is made when a value first comes to its file, and then kept in the index.
import { FLOW_VERSION, type FlowGraph, type FlowNode, NO_FLOW, type Routine } from "../languages/flow/nodes.ts";
import { type Grammars, loadGrammars } from "../languages/grammars.ts";
import { checkMemory } from "../support/memory.ts";
import type { Blob } from "./blobs.ts";
import { lostRows, parseStored } from "./index-failure.ts";
import type { IndexFile } from "./index-file.ts";

export class FlowGraphs {
  readonly #index: IndexFile;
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
    const stored = this.#index.flowJson(id, FLOW_VERSION);
    if (stored) return decode(stored);
    if (!this.#grammars) throw new Error("values were followed before the parser was loaded");
    const graph = language.readFlow(textOf(), dialect, this.#grammars(language, dialect));
    this.#index.storeFlow(id, FLOW_VERSION, encode(graph));
    return graph;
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
