// All that the searches for values know of one snapshot.
import { EVERYWHERE } from "../graph/builds/presence.ts";
import type { Graph } from "../graph/graph.ts";
import type { Span } from "../languages/facts.ts";
import { covers } from "../languages/spans.ts";
import { type Crossing, Crossings } from "./calls.ts";
import { FlowFiles } from "./files.ts";
import { Library, type Sink } from "./library.ts";
import { Transfers } from "./transfers.ts";
import { hasReceiver, isVariable, type Value } from "./value.ts";
import { Variables } from "./variables.ts";

export class Flows {
  readonly graph: Graph;
  readonly files: FlowFiles;
  readonly calls: Crossings;
  readonly transfers: Transfers;
  readonly variables: Variables;
  readonly library: Library;
  /** Whether values are followed into a file. What a test passes is no input of the product's. */
  readonly admits: (path: string) => boolean;

  constructor(graph: Graph, admits: (path: string) => boolean) {
    this.graph = graph;
    this.admits = admits;
    this.files = new FlowFiles(graph);
    this.calls = new Crossings(this.files, admits);
    this.transfers = new Transfers(this.files, this.calls);
    this.variables = new Variables(this.files, admits);
    this.library = new Library(graph);
  }

  sinksOn(path: string, span: Span): Sink[] {
    return this.files
      .at(path)
      .operandsOn(span)
      .flatMap((value) => this.library.sinkAt(value) ?? []);
  }

  /** With the uses of macros that assert an argument under another name: `#define PRE(x) assert(x)`. */
  assertionsOn(path: string, span: Span): Value[] {
    const values = this.files.at(path).writtenOn(span);
    const own = values.filter(({ startLine }) => covers(span, startLine));
    const named = own.filter(({ kind, name }) => kind === "condition" && name === "assertion");
    return named.length > 0
      ? named
      : own.flatMap((value) => (value.node.isStatement && this.#assertionBy(value)) || []);
  }

  /** Those of their callees. */
  valuesIn(crossings: readonly Crossing[]): Value[] {
    return crossings.flatMap(({ callee }) => this.files.codeOf(callee)?.values ?? []);
  }

  /** Where a method reads the object on which a call or an operator runs it. */
  receiverLoadsOf(crossing: Crossing): Value[] {
    // An operator of an unknown class has too many targets to look into.
    const isOperator = crossing.call.kind === "operation" && crossing.edges[0]?.confidence === "exact";
    const values = isOperator || hasReceiver(crossing.call) ? this.valuesIn([crossing]) : [];
    return values.filter((value) => value.kind === "load" && isVariable(value) && this.isOfReceiver(value));
  }

  /** C++ names the receiver's fields as it does globals. */
  isOfReceiver(access: Value): boolean {
    const { via } = access.node;
    return via === "name" ? this.variables.denotedBy(access).some(({ kind }) => kind === "field") : via === "receiver";
  }

  /** False for code of two platforms. */
  areBuiltTogether(a: Value, b: Value): boolean {
    const { builds } = this.graph;
    const presence = builds.narrowedTo(EVERYWHERE, a.code.file.path, a);
    return presence === undefined || builds.holds(presence, b.code.file.path, b);
  }

  #assertionBy(call: Value): Value | undefined {
    const isAsserted = ({ users }: Value): boolean =>
      users.some((read) => read.users.some(({ kind, name }) => kind === "condition" && name === "assertion"));
    const macros = this.calls.crossingsFrom(call).filter(({ callee }) => callee.kind === "macro");
    const [, at] = macros.flatMap((each) => this.calls.pairsOf(each) ?? []).find(([own]) => isAsserted(own)) ?? [];
    if (at === undefined) return undefined;
    const from = call.from.slice(at, at + 1);
    return { ...call, kind: "condition", name: "assertion", from, inputs: from, users: [] };
  }
}
