// A blob's flow graph: what each value in its code is computed from, and under which conditions.
// Locals are in single-assignment form, so a read leads to exactly the assignments that can reach it.
import type { Span } from "../facts.ts";

/** Part of the key of stored flow graphs: raise it whenever the same text would get another. */
export const FLOW_VERSION = 29;

/** A position in `FlowGraph.nodes`. */
export type NodeId = number;

export interface FlowGraph {
  /** The first is the file's top level. */
  readonly routines: readonly Routine[];
  /** Each follows its inputs, except at the head of a loop and in the condition of a handler. */
  readonly nodes: readonly FlowNode[];
}

export const NO_FLOW: FlowGraph = { routines: [], nodes: [] };

/** A function, a macro with parameters, a class's generated constructor, or a file's top level. */
export interface Routine extends Span {
  readonly name: string;
  /** That of its name, as in its symbol. */
  readonly line: number;
  /** Without the receiver. */
  readonly parameters: readonly Parameter[];
  /** Its result has to be awaited. */
  readonly isAsync?: boolean;
}

export interface Parameter {
  readonly name: string;
  readonly node: NodeId;
  /** It takes the remaining arguments: by position, or by keyword. */
  readonly rest?: "*" | "**";
  /** It is one property of the argument at that position. Without a name, it is all the others. */
  readonly property?: { readonly position: number; readonly name?: string };
}

export interface FlowNode extends Span {
  readonly kind: NodeKind;
  readonly name: string;
  /** The values that it is computed from. */
  readonly from: readonly NodeId[];
  /** Its position among the routines. */
  readonly routine: number;
  /** The innermost condition that must hold for it to run, whose own `control` is the next. */
  readonly control?: NodeId;
  /** What chooses among the values of a `merge`; for a `case`, all the labels of its switch. */
  readonly gates?: readonly NodeId[];
  /** Of a `call`: how each of `from` is passed. A keyword, or one of `Passed`. */
  readonly keys?: readonly string[];
  /** Of a `call`: the line on which the callee is named. */
  readonly line?: number;
  /** Of a `call`: nothing takes its result. */
  readonly isStatement?: true;
  /** Of a `call`: how many loops of its routine stand around it. */
  readonly loops?: number;
  /** It stands in a `finally`, so neither an exit nor a failure skips it. */
  readonly isFinal?: true;
  /** Of a `load` or a `store`: how it names its variable. */
  readonly via?: Access;
  /** The name that it would have if it were a library's: `os.path`. */
  readonly library?: string;
  /** Of an `output`: the position in its call's `from`. */
  readonly position?: number;
  /** Of an `output`: the text alone shows that the call writes it, as in `f(&x)`. */
  readonly isSure?: true;
  /** Of an `assign`: it declares a local that would have no value without it, unless its `type` is a class. */
  readonly isInitializer?: true;
  /** Of a `condition`: it holds when its value is false. */
  readonly isNegated?: true;
  /** Of a `load`: it gives nothing where its object is missing. */
  readonly isOptional?: boolean;
  /** Code waits for it to settle. */
  readonly isAwaited?: true;
  readonly capacity?: Capacity;
  /** In place of a capacity: the name of its declared type, which may be an alias. */
  readonly type?: string;
  /** Of an `opaque`: it declares such an alias. */
  readonly isAlias?: true;
  /** Of a variable, in a language that has both: whether it is another's object or a copy of that. */
  readonly holds?: "reference" | "copy";
}

/** How much its declared type or its cast lets a value hold. */
export interface Capacity {
  readonly of: "bits" | "elements";
  readonly size: number;
  readonly isSigned?: boolean;
}

export type NodeKind =
  /** `name` is its text. */
  | "literal"
  /** A value that is not followed: the receiver, a function, a variable without a value, a register. With `via`, a declaration. */
  | "opaque"
  /** From its default. */
  | "parameter"
  /** Of a local. */
  | "read"
  | "assign"
  /** Of a field or a global. One `via` an object is from that object. */
  | "load"
  | "store"
  /** `name` is the operator. Every language spells the logical ones `and`, `or` and `not`, and those of `Operator`. */
  | "operation"
  /** One of several values, where paths join. */
  | "merge"
  | "call"
  /** An argument after its call, which may have written it. From the call, and from what it was before. */
  | "output"
  /** It leaves the routine: as a result, through the parameter `name`, or as a failure. */
  | "result"
  | "emit"
  | "raise"
  /** `name` is a `ConditionKind`. */
  | "condition";

/**
 * `branch`: code stands inside it. `exit` and `assertion`: code stands after it.
 * `handler`: something in a `try` failed, and it is from all that could.
 */
export type ConditionKind = "branch" | "exit" | "assertion" | "handler";

/** By a plain name; or as a member of the receiver, of an object on its routine's own stack, or of any other. */
export type Access = "name" | "receiver" | "local" | "object";

export const Passed = { byPosition: "", asReceiver: ".", asCallee: "(", spread: "*", spreadByKeyword: "**" } as const;

export const Operator = { index: "[]", write: "[]=", address: "&", size: "sizeof" } as const;

/** How one property of an object that a call spells out is passed. The rest of the object goes by its position. */
export function propertyKey(position: number, name = ""): string {
  return `${position}.${name}`;
}

/** The name of the `operation` that is one entry of an object, and of the one that brings in another object's. */
export function entryName(key = "..."): string {
  return `${key}:`;
}

/** The names of `opaque` nodes. */
export const Opaque = {
  receiver: "this",
  unset: "unset",
  device: "a device",
  unread: "unread code",
  other: "",
} as const;

/** Its inputs and what chooses among them. */
export function inputsOf({ from, gates }: FlowNode): readonly NodeId[] {
  return gates ? [...from, ...gates] : from;
}
