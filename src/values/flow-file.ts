// A file's values. Each part of it is read and linked when a question first touches it.
import type { Span } from "../languages/facts.ts";
import { type FlowGraph, inputsOf } from "../languages/flow/nodes.ts";
import type { Part, Parts } from "../languages/flow/parts.ts";
import { covering, covers, overlapping, spanOf } from "../languages/spans.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { groupBy, lazy, remembered } from "../support/collections.ts";
import { type Code, isWritten, partsOf, type Value } from "./value.ts";

interface Linked {
  readonly codes: readonly Code[];
  readonly written: () => readonly Value[];
  readonly accesses: () => ReadonlyMap<string, readonly Value[]>;
}

export class FlowFile {
  readonly path: string;
  readonly #snapshot: Snapshot;
  readonly #parts: Parts;
  readonly #linked = new Map<Part | undefined, Linked>();
  readonly #accesses = new Map<string, readonly Value[]>();

  constructor(snapshot: Snapshot, path: string) {
    this.path = path;
    this.#snapshot = snapshot;
    this.#parts = snapshot.parts(path);
  }

  /** Without the heads of the functions that are parts of their own. Undefined if its values are not followed. */
  topLevel(): Code | undefined {
    return this.#read(undefined).codes[0];
  }

  /** All its routines, except those of the functions that are not wanted and can be left unread. */
  codes(isWanted: (span: Span) => boolean = () => true): Code[] {
    return [undefined, ...this.#parts.functions.filter(isWanted)].flatMap((part) => this.#read(part).codes);
  }

  codesAt(line: number): Code[] {
    return this.#parts.on(spanOf(line)).flatMap((part) => covering(this.#read(part).codes, line));
  }

  /** The loads, or the stores, of a name. */
  accesses(kind: "load" | "store", name: string): readonly Value[] {
    const key = `${kind} ${name}`;
    return remembered(this.#accesses, key, () =>
      this.#parts.holding(name).flatMap((part) => this.#read(part).accesses().get(key) ?? []),
    );
  }

  /** What code spells out on these lines, in part at least. */
  writtenOn(span: Span): Value[] {
    return this.#parts.on(span).flatMap((part) => overlapping(this.#read(part).written(), span));
  }

  /** The expressions that begin on these lines, each with all its parts. */
  operandsOn(span: Span): Value[] {
    return partsOf(this.writtenOn(span).filter(({ startLine }) => covers(span, startLine)));
  }

  #read(part: Part | undefined): Linked {
    return remembered(this.#linked, part, () => link(this, this.#snapshot.flowGraph(this.path, this.#parts, part)));
  }
}

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] extends readonly (infer Item)[] ? Item[] : Type[Key] };

function link(file: FlowFile, { routines, nodes }: FlowGraph): Linked {
  const codes: Writable<Code>[] = [];
  for (const routine of routines) codes.push({ ...routine, file, part: codes, parameters: [], values: [] });
  const values = nodes.map((node): Writable<Value> => {
    const { kind, name, startLine, endLine } = node;
    const code = codes[node.routine] as Code;
    return { kind, name, startLine, endLine, node, code, from: [], inputs: [], users: [], control: undefined };
  });
  const at = (id: number): Writable<Value> => values[id] as Writable<Value>;
  for (const value of values) {
    const { node } = value;
    value.from = node.from.map(at);
    value.inputs = node.gates ? inputsOf(node).map(at) : value.from;
    value.control = node.control === undefined ? undefined : at(node.control);
    for (const id of inputsOf(node)) if (at(id).users.at(-1) !== value) at(id).users.push(value);
    codes[node.routine]?.values.push(value);
  }
  for (const [i, code] of codes.entries())
    code.parameters = routines[i]?.parameters.map((parameter) => ({ ...parameter, value: at(parameter.node) })) ?? [];
  const isAccess = ({ kind }: Value): boolean => kind === "load" || kind === "store";
  return {
    codes,
    written: lazy(() => values.filter(isWritten)),
    accesses: lazy(() => groupBy(values.filter(isAccess), ({ kind, name }) => `${kind} ${name}`)),
  };
}
