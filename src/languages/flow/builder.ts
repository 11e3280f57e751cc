// Makes a flow graph from a walk through structured code. A language says what its syntax means in these terms.

import { append, remembered, unique } from "../../support/collections.ts";
import type { Span } from "../facts.ts";
import { spanOf } from "../spans.ts";
import { type Changes, Locals } from "./locals.ts";
import {
  type Access,
  type ConditionKind,
  type FlowGraph,
  type FlowNode,
  type NodeId,
  type NodeKind,
  Opaque,
  type Parameter,
  type Routine,
} from "./nodes.ts";

/** A field or a global, as some code names it. */
export interface NamedVariable {
  readonly name: string;
  readonly via: Access;
  readonly object?: NodeId;
  readonly library?: string;
}

export interface DeclaredParameter extends Omit<Parameter, "node"> {
  readonly span: Span;
  readonly default?: NodeId;
  readonly details?: Details;
}

/** One of several stretches of code, of which exactly one runs. It begins with `assume`. */
type Arm = () => void;

interface Case {
  readonly line: number;
  /** None for the default. */
  readonly labels: readonly NodeId[];
  readonly body: (() => void) | undefined;
  /** Such a body is read only for its own case, or nested ones would take exponential time. */
  holdsSwitch(): boolean;
}

/** A case is read with at most this many of those into which it falls. */
const MAX_FALL_THROUGH = 4;

/** How a stretch of code ended. */
interface Outcome {
  readonly changes: Changes;
  readonly control: NodeId | undefined;
  /** False after an exit. */
  readonly isLive: boolean;
}

/** A loop or a switch. */
interface Breakable {
  readonly mark: number;
  readonly firstNode: NodeId;
  /** For a loop: what each variable that it reads holds at its head. */
  readonly heads?: Map<string, NodeId>;
  readonly leavers: Outcome[];
}

/** A local that a block hides, with the number of escapes that came before that. */
interface Hidden {
  readonly name: string;
  readonly value: NodeId | undefined;
  readonly escapes: number;
}

type Details = Partial<Omit<FlowNode, "kind" | "name" | "from" | "routine">>;

export class FlowBuilder {
  readonly #nodes: FlowNode[] = [];
  readonly #routines: Routine[];
  readonly #locals = new Locals();
  #routine = 0;
  #control: NodeId | undefined;
  #isLive = true;
  #breakables: Breakable[] = [];
  #hidden: Hidden[] | undefined;
  /** Where the routine began, its jumps by their labels, and what each `goto`, `break` and `continue` takes along. */
  #entry = { mark: 0, jumps: new Map<string, Outcome[]>(), escapes: [] as Changes[] };

  constructor(file: Span) {
    this.#routines = [{ name: "", line: 0, startLine: file.startLine, endLine: file.endLine, parameters: [] }];
  }

  /** `cuts` are where the syntax tree ends before the code does. */
  finish(cuts: readonly Span[]): FlowGraph {
    for (const span of cuts) this.add("opaque", Opaque.unread, span);
    return { routines: this.#routines, nodes: this.#nodes };
  }

  get isAtTopLevel(): boolean {
    return this.#routine === 0;
  }

  /** False where the code just walked cannot fall through. */
  get isLive(): boolean {
    return this.#isLive;
  }

  nodeAt(id: NodeId): FlowNode {
    return this.#nodes[id] as FlowNode;
  }

  add(kind: NodeKind, name: string, span: Span, from: readonly NodeId[] = [], details?: Details): NodeId {
    const { startLine, endLine } = span;
    const [routine, control] = [this.#routine, this.#control];
    return this.#nodes.push({ kind, name, from, routine, control, startLine, endLine, ...details }) - 1;
  }

  /** A string of fixed text and values, however the code joins them. */
  format(pieces: readonly (string | NodeId)[], span: Span): NodeId {
    const holes = pieces.filter((piece) => typeof piece === "number");
    const text = pieces.map((piece) => (typeof piece === "number" ? "\0" : piece)).join("");
    const literal = this.add("literal", `"${text}"`, span);
    return holes.length === 0 ? literal : this.add("operation", "format", span, [literal, ...holes]);
  }

  truthOf(value: NodeId, span: Span): NodeId {
    return this.add("operation", "not", span, [this.add("operation", "not", span, [value])]);
  }

  /** `n++` is `n = n + 1`, but gives what `n` was. */
  increment(text: string, before: NodeId, span: Span, write: (after: NodeId) => void): NodeId {
    const [, prefix, postfix] = /^(\+\+|--)|(\+\+|--)$/.exec(text) ?? [];
    const after = this.add("operation", (prefix ?? postfix) === "++" ? "+" : "-", span, [
      before,
      this.add("literal", "1", span),
    ]);
    write(after);
    return prefix ? after : before;
  }

  call(name: string, span: Span, from: readonly NodeId[], details: Details): NodeId {
    const loops = this.#breakables.filter(({ heads }) => heads).length;
    return this.add("call", name, span, from, { ...details, loops: loops || undefined });
  }

  /** Adds what only the code around a node says of it. */
  annotate(id: NodeId, details: Details): NodeId {
    this.#nodes[id] = { ...this.nodeAt(id), ...details };
    return id;
  }

  /** A nested one sees the locals around it, as they are where it is defined. */
  routine(head: Omit<Routine, "parameters">, declared: readonly DeclaredParameter[], body: () => void): void {
    const around = [this.#routine, this.#breakables, this.#entry, this.#hidden] as const;
    this.#run(() => {
      [this.#routine, this.#breakables, this.#control] = [this.#routines.length, [], undefined];
      const parameters = declared.map(({ name, rest, property, span, details, default: value }): Parameter => {
        const node = this.add("parameter", name, span, value === undefined ? [] : [value], details);
        this.#locals.set(name, node);
        return { name, node, rest, property };
      });
      const { name, line, startLine, endLine, isAsync } = head;
      this.#routines.push({ name, line, startLine, endLine, isAsync, parameters });
      this.#hidden = undefined;
      this.#entry = { mark: this.#locals.mark(), jumps: new Map(), escapes: [] };
      body();
    });
    [this.#routine, this.#breakables, this.#entry, this.#hidden] = around;
  }

  isLocal(name: string): boolean {
    return this.heldBy(name) !== undefined;
  }

  isUnset(name: string): boolean {
    const value = this.heldBy(name);
    return value !== undefined && this.nodeAt(value).kind === "opaque" && this.nodeAt(value).name === Opaque.unset;
  }

  /** Undefined if no local has that name. */
  read(name: string, span: Span): NodeId | undefined {
    const value = this.heldBy(name);
    return value === undefined ? undefined : this.add("read", name, span, [value]);
  }

  /** `from` is what decides its size. */
  declare(name: string, span: Span, from?: readonly NodeId[], details?: Details): void {
    this.#locals.set(name, this.add("opaque", Opaque.unset, span, from, details));
  }

  assign(name: string, value: NodeId, span: Span, details?: Details): void {
    // The step is worth showing where code spells it out.
    const isOutput = this.nodeAt(value).kind === "output";
    this.#locals.set(name, isOutput ? value : this.add("assign", name, span, [value], details));
  }

  /** As `assign`, where the object itself changes. If it is a parameter, the caller sees that. */
  update(name: string, value: NodeId, span: Span): void {
    this.assign(name, value, span);
    if (this.#routines[this.#routine]?.parameters.some((parameter) => parameter.name === name))
      this.add("emit", name, span, [value]);
  }

  load({ name, via, object, library }: NamedVariable, span: Span): NodeId {
    return this.add("load", name, span, object === undefined ? [] : [object], { via, library });
  }

  store({ name, via }: NamedVariable, value: NodeId, span: Span): void {
    this.add("store", name, span, [value], { via });
  }

  /** What follows runs only if the value is true, or only if it is false. */
  assume(value: NodeId, holds: boolean, kind: ConditionKind = "branch", span: Span = this.nodeAt(value)): void {
    this.#control = this.add("condition", kind, span, [value], holds ? undefined : { isNegated: true });
  }

  exit(kind: "result" | "raise", from: readonly NodeId[], span: Span, details?: Details): void {
    this.add(kind, "", span, from, details);
    this.#isLive = false;
  }

  /** `break` and `continue` alike: what the variables hold there may be what they hold after the loop, and at its head. */
  leave(onlyLoops: boolean): void {
    const target = this.#breakables.findLast(({ heads }) => heads || !onlyLoops);
    target?.leavers.push(this.#escape(target.mark));
    this.#isLive = false;
  }

  /** A `goto`. Only one that leads down is followed. */
  jump(label: string): void {
    remembered(this.#entry.jumps, label, () => []).push(this.#escape(this.#entry.mark));
    this.#isLive = false;
  }

  #escape(mark: number): Outcome {
    const changes = this.#locals.changesSince(mark);
    this.#entry.escapes.push(changes);
    return { changes, control: this.#control, isLive: true };
  }

  label(name: string): void {
    const jumps = this.#entry.jumps.get(name) ?? [];
    for (const [variable, values] of byVariable(jumps)) {
      const differing = jumps.filter(({ changes }) => changes.get(variable) !== this.#locals.get(variable));
      const gates = differing.flatMap(({ control }) => control ?? []);
      this.#locals.set(variable, this.#merge(variable, values, this.#isLive, gates));
    }
    if (jumps.length > 0) this.#control = undefined;
    this.#isLive = true;
  }

  /** Walks code whose names and conditions end with it. */
  apart<Result>(body: () => Result): Result {
    let result: Result | undefined;
    this.#run(() => {
      result = body();
    });
    return result as Result;
  }

  /** Walks a block, with which its locals end. Those with these names hide their namesakes from its start. */
  scope(names: readonly string[], body: () => void): void {
    const [around, hidden] = [this.#hidden, [] as Hidden[]];
    this.#hidden = hidden;
    for (const name of names) this.hide(name);
    body();
    this.#hidden = around;
    for (const { name, value, escapes } of hidden.reverse()) {
      this.#locals.set(name, value);
      for (const changes of this.#entry.escapes.slice(escapes))
        if (value === undefined) changes.delete(name);
        else if (changes.has(name)) changes.set(name, value);
    }
  }

  /** From here to the end of its block, the name is that of another local. */
  hide(name: string): void {
    this.#hidden?.push({ name, value: this.#locals.get(name), escapes: this.#entry.escapes.length });
  }

  branch(condition: NodeId, whenTrue: () => void, whenFalse?: () => void): void {
    const arm = (holds: boolean, body?: () => void) => (): void => {
      this.assume(condition, holds);
      body?.();
    };
    this.choose([arm(true, whenTrue), arm(false, whenFalse)]);
  }

  /** The value of `a ? b : c`. */
  select(condition: NodeId, whenTrue: () => NodeId, whenFalse: () => NodeId, span: Span): NodeId {
    const from: NodeId[] = [];
    this.branch(
      condition,
      () => from.push(whenTrue()),
      () => from.push(whenFalse()),
    );
    return this.add("merge", "", span, from, { gates: [condition] });
  }

  choose(arms: readonly Arm[]): void {
    const first = this.#nodes.length;
    const outcomes = arms.map((arm) => this.#run(arm));
    this.#join(outcomes, first);
  }

  /** Cases without statements share those of the next. */
  switch(subject: NodeId, cases: readonly Case[]): void {
    const gates = [
      this.add(
        "operation",
        "labels",
        this.nodeAt(subject),
        cases.flatMap(({ labels }) => labels),
      ),
    ];
    const isDefault = ({ labels }: Case): boolean => labels.length === 0;
    const arms: Arm[] = [];
    let first = 0;
    for (const [i, { line, body }] of cases.entries()) {
      if (!body && i + 1 < cases.length) continue;
      const own = cases.slice(first, i + 1);
      first = i + 1;
      arms.push(() => {
        const from = [subject, ...own.flatMap(({ labels }) => labels)];
        this.assume(
          this.add("operation", own.some(isDefault) ? "default" : "case", spanOf(line), from, { gates }),
          true,
        );
        body?.();
        for (const next of cases.slice(i + 1, i + 1 + MAX_FALL_THROUGH))
          if (this.#isLive && !next.holdsSwitch()) next.body?.();
      });
    }
    this.#cases(cases.some(isDefault) ? arms : [...arms, () => undefined]);
  }

  /** As `choose`, where `leave` ends an arm. */
  #cases(arms: readonly Arm[]): void {
    const breakable = this.#enter(undefined);
    const outcomes = arms.map((arm) => {
      const count = breakable.leavers.length;
      return { outcome: this.#run(arm), isLeft: breakable.leavers.length > count };
    });
    this.#breakables.pop();
    const unleft = outcomes.flatMap(({ outcome, isLeft }) => (outcome.isLive || !isLeft ? outcome : []));
    this.#join([...unleft, ...breakable.leavers], breakable.firstNode);
  }

  /** The body may run any number of times, or not at all. It holds the loop's condition too. */
  loop(body: () => void): void {
    const heads = new Map<string, NodeId>();
    const { leavers } = this.#enter(heads);
    const ends = [this.#run(body), ...leavers].filter(({ isLive }) => isLive);
    this.#breakables.pop();
    for (const [name, values] of byVariable(ends)) {
      const head = heads.get(name);
      if (head !== undefined) this.#nodes[head] = withMore(this.nodeAt(head), values);
      this.#locals.set(name, head ?? this.#merge(name, values, true, []));
    }
  }

  /** A `try`. In a handler, a variable holds what it did before, or what it got before something could fail. */
  attempt(body: () => void, handlers: readonly { span: Span; body: () => void }[], otherwise?: () => void): void {
    const first = this.#nodes.length;
    const failures: NodeId[] = [];
    const whenSound = (): void => {
      body();
      for (let id = first; id < this.#nodes.length; id++) if (CAN_FAIL.has(this.nodeAt(id).kind)) failures.push(id);
      otherwise?.();
    };
    const whenFailed = handlers.map((handler) => (): void => {
      this.#control = this.add("condition", "handler", handler.span, failures);
      for (const [name, values] of this.#assignments(first, failures.at(-1) ?? first))
        this.#locals.set(name, this.#merge(name, values, true, []));
      handler.body();
    });
    this.choose([whenSound, ...whenFailed]);
  }

  finally(body: () => void): void {
    const first = this.#nodes.length;
    body();
    for (let id = first; id < this.#nodes.length; id++) this.annotate(id, { isFinal: true });
  }

  /** Among these nodes, those of the present routine to locals that are still in scope. */
  #assignments(first: NodeId, end: NodeId): Map<string, NodeId[]> {
    const values = new Map<string, NodeId[]>();
    for (let id = first; id < end; id++) {
      const { kind, name, routine } = this.nodeAt(id);
      if (kind === "assign" && routine === this.#routine && this.isLocal(name)) append(values, name, id);
    }
    return values;
  }

  #enter(heads: Breakable["heads"]): Breakable {
    const breakable = { mark: this.#locals.mark(), firstNode: this.#nodes.length, heads, leavers: [] };
    this.#breakables.push(breakable);
    return breakable;
  }

  /** Walks some code, and then goes back to before it. */
  #run(body: () => void): Outcome {
    const [mark, control, isLive] = [this.#locals.mark(), this.#control, this.#isLive];
    this.#isLive = true;
    body();
    const outcome = { changes: this.#locals.changesSince(mark), control: this.#control, isLive: this.#isLive };
    this.#locals.undoTo(mark);
    [this.#control, this.#isLive] = [control, isLive];
    return outcome;
  }

  /** `first` is the first node of the outcomes' code. */
  #join(outcomes: readonly Outcome[], first: NodeId): void {
    const live = outcomes.filter(({ isLive }) => isLive);
    const conditionOf = ({ control = -1 }: Outcome): NodeId[] => (control >= first ? [control] : []);
    const gates = live.flatMap(conditionOf);
    for (const [name, values] of byVariable(live))
      this.#locals.set(name, this.#merge(name, values, values.length < live.length, gates));
    this.#isLive &&= live.length > 0;

    const isExit = (id: NodeId): boolean => this.nodeAt(id).name === "exit";
    const stops = [...outcomes.filter(({ isLive }) => !isLive).flatMap(conditionOf), ...gates.filter(isExit)];
    // After `if (a) return;` it is known that `a` is false. After more exits, only that they depend on such conditions.
    const [only] = live.length === 1 && stops.length === 1 ? gates : [];
    const passed = only === undefined ? undefined : this.nodeAt(only);
    if (passed?.name === "branch") this.assume(passed.from[0] as NodeId, !passed.isNegated, "exit");
    else if (stops[0] !== undefined) this.#control = this.add("condition", "exit", this.nodeAt(stops[0]), stops);
  }

  #merge(name: string, values: readonly NodeId[], mayKeep: boolean, gates: readonly NodeId[]): NodeId {
    const span = this.nodeAt(values[0] as NodeId);
    const kept = mayKeep ? [this.heldBy(name) ?? this.add("opaque", Opaque.unset, span)] : [];
    const from = unique([...kept, ...values]);
    return from.length === 1 ? (from[0] as NodeId) : this.add("merge", name, span, from, { gates });
  }

  /** A value from before a loop is, within it, only one of those that the variable may hold. */
  heldBy(name: string): NodeId | undefined {
    const assigned = this.#locals.get(name);
    if (assigned === undefined) return undefined;
    let value = assigned;
    for (const { heads, firstNode } of this.#breakables) {
      const before: NodeId = value;
      if (heads && assigned < firstNode)
        value = remembered(heads, name, () => this.add("merge", name, this.nodeAt(before), [before]));
    }
    return value;
  }
}

const CAN_FAIL: ReadonlySet<NodeKind> = new Set(["call", "operation", "load"]);

function byVariable(outcomes: readonly Outcome[]): Map<string, NodeId[]> {
  const values = new Map<string, NodeId[]>();
  for (const { changes } of outcomes)
    for (const [name, value] of changes) remembered(values, name, () => []).push(value);
  return values;
}

function withMore(merge: FlowNode, values: readonly NodeId[]): FlowNode {
  return { ...merge, from: unique([...merge.from, ...values]) };
}
