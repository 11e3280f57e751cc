// The flow graphs of blobs. Each is made when a value first comes to its part of the file, and then kept in the index.
import { FLOW_VERSION, type FlowGraph, type FlowNode, NO_FLOW, type Routine } from "../languages/flow/nodes.ts";
import type { Part, Parts } from "../languages/flow/parts.ts";
import { type Grammars, loadGrammars } from "../languages/grammars.ts";
import { checkMemory } from "../support/memory.ts";
import type { Blob } from "./blobs.ts";
import { lostRows, parseStored } from "./index-failure.ts";
import type { FlowRow, IndexFile } from "./index-file.ts";

const GRAPHS_PER_TRANSACTION = 512;

export class FlowGraphs {
  readonly #index: IndexFile;
  /** Each write makes the other threads and runs on the index drop the pages that they have cached. */
  readonly #unstored = new Map<string, FlowRow>();
  #grammars: Grammars | undefined;

  constructor(index: IndexFile) {
    this.#index = index;
  }

  /** A search cannot wait for the parser to load, so a job that may follow values calls this first. */
  async prepare(): Promise<void> {
    this.#grammars ??= await loadGrammars();
  }

  /** For a parsed blob. */
  of({ language, dialect, row }: Blob, parts: Parts, part: Part | undefined): FlowGraph {
    const { readFlow } = language;
    if (!readFlow) return NO_FLOW;
    checkMemory();
    const [blob, line] = [row?.id ?? lostRows(), part?.startLine ?? 0];
    const key = `${blob} ${line}`;
    const stored = this.#unstored.get(key)?.json ?? this.#index.flowJson(blob, line, FLOW_VERSION);
    if (stored) return decode(stored);
    if (!this.#grammars) throw new Error("values were followed before the parser was loaded");
    const grammar = this.#grammars(language, dialect);
    const graph = parts.read(part, (text) => readFlow(text, dialect, grammar));
    if (this.#unstored.set(key, { blob, part: line, json: encode(graph) }).size >= GRAPHS_PER_TRANSACTION) this.flush();
    return graph;
  }

  flush(): void {
    if (this.#unstored.size > 0) this.#index.storeFlows(FLOW_VERSION, this.#unstored.values());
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
