// What extraction keeps of an FPP file: its members as a tree, with names as they were written.
import type { Span } from "../facts.ts";

export interface FppDetail {
  readonly members: readonly Member[];
  /** Where expressions name constants. */
  readonly uses: readonly ConstantUse[];
}

export interface ConstantUse extends Mention {
  /** The index of the symbol in whose text it stands. */
  readonly user: number;
}

/** A possibly dotted name, without `$` escapes. */
export interface Mention {
  readonly name: string;
  readonly line: number;
}

export type Member = Span &
  (ModuleMember | DataDefinition | ComponentMember | TopologyMember | MachineMember | Include | Import);

export type MemberOf<Kind extends Member["kind"]> = Extract<Member, { kind: Kind }>;

/** A member that is also a symbol of its file. */
interface Named {
  readonly name: string;
  /** Its index among the file's symbols. */
  readonly symbol: number;
}

interface Nested {
  readonly members: readonly Member[];
}

type Include = { readonly kind: "include"; readonly file: string };

/** Of an interface in a component or interface; of a topology in a topology. */
type Import = { readonly kind: "import"; readonly name: string };

type ModuleMember =
  | (Nested & { readonly kind: "module"; readonly name: string })
  | (Named & Nested & { readonly kind: "template"; readonly parameters: readonly string[] })
  | (Named & { readonly kind: "expansion"; readonly template: string; readonly args: readonly FppExpression[] })
  | (Named & Nested & { readonly kind: "component"; readonly activity: Activity })
  | (Named & Nested & { readonly kind: "interface" })
  | (Named & Nested & { readonly kind: "topology"; readonly deployment: boolean })
  | (Named & Nested & { readonly kind: "machine"; readonly hasBody: boolean })
  | (Named & { readonly kind: "portType"; readonly returns?: string })
  | (Named & Nested & InstanceDefinition)
  /** `instance` is set when it stands outside its instance, as before FPP 1.0. */
  | (Named & { readonly kind: "phase"; readonly code: string; readonly codeLine: number; readonly instance?: string });

export type Activity = "active" | "passive" | "queued";

interface InstanceDefinition {
  readonly kind: "instanceDefinition";
  readonly component: string;
  /** The C++ type and its header, where the definition chooses them. */
  readonly type?: string;
  readonly header?: string;
}

type DataDefinition =
  | (Named & Nested & { readonly kind: "type"; readonly form: TypeForm; readonly parts: readonly TypePart[] })
  | (Named & { readonly kind: "constant"; readonly value?: FppExpression });

/** A member of a struct or, without a name, the element of an array or the target of an alias. */
export interface TypePart {
  readonly name?: string;
  /** A defined or a primitive type. Absent for a string. */
  readonly type?: string;
  readonly isArray?: true;
}

/** A literal or a name as written, or else an operator or a kind of node with its operands. */
export type FppExpression = string | readonly [operator: string, operands: readonly FppExpression[]];

export type TypeForm = "abstract" | "alias" | "array" | "enum" | "struct";

type ComponentMember =
  /** It is an output port if it has no `input`, except for `command recv`. A serial port has no `type`. */
  | (Named & Queueing & { readonly kind: "port"; readonly special?: SpecialPortKind; readonly type?: string })
  | (Named & Queueing & { readonly kind: "internalPort" })
  | (Named & Queueing & { readonly kind: "command" })
  | (Named & Queueing & { readonly kind: "machineInstance"; readonly machine: string })
  | (Named & { readonly kind: "event"; readonly severity: string })
  | (Named & { readonly kind: "parameter"; readonly external: boolean; readonly type?: string })
  | (Named & { readonly kind: "channel" })
  | (Named & { readonly kind: "container" })
  | (Named & { readonly kind: "record" });

export interface Queueing {
  readonly input?: "async" | "guarded" | "sync";
  /** Whether a full queue calls user code. */
  readonly hook: boolean;
}

export type SpecialPortKind =
  | `command ${"recv" | "reg" | "resp"}`
  | `param ${"get" | "set"}`
  | `product ${"get" | "recv" | "request" | "send"}`
  | "event"
  | "telemetry"
  | "text event"
  | "time get";

type TopologyMember =
  /** Names an instance or, from FPP 3.2, a topology to import. */
  | { readonly kind: "instance"; readonly name: string; readonly private: boolean }
  | (Named & Nested & { readonly kind: "graph" })
  | (Named & { readonly kind: "connection"; readonly from: string; readonly to: string })
  | { readonly kind: "pattern"; readonly pattern: PatternKind; readonly source: string; readonly targets: Mention[] }
  | (Named & { readonly kind: "topologyPort"; readonly port: string });

export const PATTERN_KINDS = ["command", "event", "health", "param", "telemetry", "text event", "time"] as const;
export type PatternKind = (typeof PATTERN_KINDS)[number];

type MachineMember =
  | (Named & { readonly kind: "action" })
  | (Named & { readonly kind: "guard" })
  | (Named & { readonly kind: "signal" })
  | (Named & Nested & { readonly kind: "state" })
  | (Named & Behaviour & { readonly kind: "choice" })
  | (Behaviour & { readonly kind: "reaction"; readonly signal: string })
  | (Behaviour & { readonly kind: "initial" })
  | (Behaviour & { readonly kind: "entry" })
  | (Behaviour & { readonly kind: "exit" });

/** What a part of a state machine may run, and which states or choices it may then enter. */
export interface Behaviour {
  readonly guard?: Mention;
  readonly actions: readonly Mention[];
  readonly targets: readonly string[];
}
