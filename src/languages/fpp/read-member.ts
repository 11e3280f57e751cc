// Reads one member of a module, component, topology or state machine off its syntax node.

import type { Span, SymbolKind } from "../facts.ts";
import type { SyntaxNode } from "../syntax.ts";
import {
  type Activity,
  type Behaviour,
  type FppExpression,
  type Member,
  PATTERN_KINDS,
  type Queueing,
  type SpecialPortKind,
  type TypeForm,
  type TypePart,
} from "./members.ts";
import { lastPartOf } from "./names.ts";
import { childIn, childrenOfType, mentionOf, nameIn, nameOf, phraseIn, spanOf, stringIn } from "./nodes.ts";

export interface MemberReader {
  /** Adds a symbol in the present scope, and returns its index. */
  define(node: SyntaxNode, name: string, kind: SymbolKind): number;
  /** Reads the members among a node's children, in the nested scope `name`. */
  members(parent: SyntaxNode, name: string): Member[];
}

/** Undefined for comments, and for members that bear on no call: `locate`, `match`, packets. */
export function readMember(node: SyntaxNode, reader: MemberReader): Member | undefined {
  const member = node.isNamed ? READERS.get(node.type)?.(node, reader) : undefined;
  return member && { ...member, ...spanOf(node) };
}

type WithoutSpan<Each> = Each extends Span ? Omit<Each, keyof Span> : never;
type Read = (node: SyntaxNode, reader: MemberReader) => WithoutSpan<Member> | undefined;

const MODULE_MEMBERS: Record<string, Read> = {
  module_definition: (node, reader) => {
    const name = required(node, "name");
    return { kind: "module", name, members: reader.members(node, name) };
  },
  template_definition: (node, reader) => ({
    kind: "template",
    parameters: childrenOfType(node, "template_parameter").map((parameter) => required(parameter, "name")),
    ...scope(node, reader),
  }),
  expansion: (node, reader) => {
    const template = required(node, "template");
    const name = `(expand ${template})`;
    const args = childrenOfType(node, "template_argument").map((argument) => valueIn(argument) ?? "");
    return { kind: "expansion", name, symbol: reader.define(node, name, "element"), template, args };
  },
  include: (node) => ({ kind: "include", file: stringIn(node, "file") ?? "" }),
  import: (node) => ({ kind: "import", name: required(node, "name") }),
  component_definition: (node, reader) => ({
    kind: "component",
    activity: phraseIn(node, "kind") as Activity,
    ...scope(node, reader),
  }),
  interface_definition: (node, reader) => ({ kind: "interface", ...scope(node, reader) }),
  port_definition: (node, reader) => ({ kind: "portType", ...named(node, reader), returns: typeIn(node, "returns") }),
  instance_definition: (node, reader) => ({
    kind: "instanceDefinition",
    component: required(node, "component"),
    type: stringIn(node, "type"),
    header: stringIn(node, "at"),
    ...scope(node, reader),
  }),
  phase: (node, reader) => phase(node, reader),
  init_specifier: (node, reader) => {
    const [inner] = childrenOfType(node, "phase");
    return inner && { ...phase(inner, reader), instance: required(node, "instance") };
  },
};

const DATA_DEFINITIONS: Record<string, Read> = {
  array_definition: (node, reader) => type(node, reader, "array"),
  struct_definition: (node, reader) => type(node, reader, "struct"),
  enum_definition: (node, reader) => {
    const member = type(node, reader, "enum");
    return { ...member, members: reader.members(node, member.name) };
  },
  type_definition: (node, reader) => type(node, reader, childIn(node, "type") ? "alias" : "abstract"),
  constant_definition: constant,
  enum_constant: constant,
};

const COMPONENT_MEMBERS: Record<string, Read> = {
  general_port: (node, reader) => ({ kind: "port", ...queued(node, reader), type: nameIn(node, "type") }),
  special_port: (node, reader) => ({
    kind: "port",
    ...queued(node, reader),
    special: phraseIn(node, "kind") as SpecialPortKind,
  }),
  internal_port: (node, reader) => ({ kind: "internalPort", ...queued(node, reader) }),
  command: (node, reader) => ({ kind: "command", ...queued(node, reader) }),
  machine_instance: (node, reader) => ({
    kind: "machineInstance",
    ...queued(node, reader),
    machine: required(node, "machine"),
  }),
  event: (node, reader) => ({ kind: "event", ...named(node, reader), severity: phraseIn(node, "severity") ?? "" }),
  parameter: (node, reader) => ({
    kind: "parameter",
    ...named(node, reader),
    external: childIn(node, "external") !== undefined,
    type: typeIn(node, "type"),
  }),
  channel: (node, reader) => ({ kind: "channel", ...named(node, reader) }),
  container: (node, reader) => ({ kind: "container", ...named(node, reader) }),
  record: (node, reader) => ({ kind: "record", ...named(node, reader) }),
};

const TOPOLOGY_MEMBERS: Record<string, Read> = {
  topology_definition: (node, reader) => ({
    kind: "topology",
    deployment: node.children[0]?.type === "deployment",
    ...scope(node, reader),
  }),
  instance: (node) => ({
    kind: "instance",
    name: required(node, "name"),
    private: childIn(node, "private") !== undefined,
  }),
  direct_graph: (node, reader) => ({ kind: "graph", ...scope(node, reader) }),
  connection: (node, reader) => {
    const [from, to] = [required(node, "from"), required(node, "to")];
    const name = `(${from} -> ${to})`;
    return { kind: "connection", name, symbol: reader.define(node, name, "element"), from, to };
  },
  pattern_graph: (node) => {
    // Before FPP 1.0 the kind was a constant, such as `Pattern.COMMAND`.
    const written = phraseIn(node, "kind")?.split(" . ").at(-1)?.toLowerCase().replace("_", " ");
    const pattern = PATTERN_KINDS.find((kind) => kind === written);
    const targets = node.children.filter(({ field }) => field === "target").map(mentionOf);
    return pattern && { kind: "pattern", pattern, source: required(node, "source"), targets };
  },
  topology_port: (node, reader) => ({ kind: "topologyPort", ...named(node, reader), port: required(node, "port") }),
};

const MACHINE_MEMBERS: Record<string, Read> = {
  machine_definition: (node, reader) => {
    const head = named(node, reader);
    const body = childIn(node, "body");
    return {
      kind: "machine",
      ...head,
      hasBody: body !== undefined,
      members: body ? reader.members(body, head.name) : [],
    };
  },
  action: (node, reader) => ({ kind: "action", ...named(node, reader) }),
  guard: (node, reader) => ({ kind: "guard", ...named(node, reader) }),
  signal: (node, reader) => ({ kind: "signal", ...named(node, reader) }),
  state: (node, reader) => ({ kind: "state", ...scope(node, reader) }),
  choice: (node, reader) => ({ kind: "choice", ...named(node, reader), ...behaviour(node) }),
  reaction: (node) => ({ kind: "reaction", signal: required(node, "signal"), ...behaviour(node) }),
  initial: (node) => ({ kind: "initial", ...behaviour(node) }),
  entry: (node) => ({ kind: "entry", ...behaviour(node) }),
  exit: (node) => ({ kind: "exit", ...behaviour(node) }),
};

const READERS = new Map(
  [MODULE_MEMBERS, DATA_DEFINITIONS, COMPONENT_MEMBERS, TOPOLOGY_MEMBERS, MACHINE_MEMBERS].flatMap(
    Object.entries<Read>,
  ),
);

/** A field that the grammar demands. */
function required(node: SyntaxNode, field: string): string {
  return nameIn(node, field) ?? "";
}

/** The name of a defined type. Primitive types and strings have no class of their own. */
function typeIn(node: SyntaxNode, field: string): string | undefined {
  const type = childIn(node, field);
  return type?.type === "qualified_name" ? nameOf(type) : undefined;
}

function named(node: SyntaxNode, reader: MemberReader, kind: SymbolKind = "element") {
  const name = required(node, "name");
  return { name, symbol: reader.define(node, name, kind) };
}

function scope(node: SyntaxNode, reader: MemberReader) {
  const head = named(node, reader);
  return { ...head, members: reader.members(node, head.name) };
}

function queued(node: SyntaxNode, reader: MemberReader) {
  const input = phraseIn(node, "input") as Queueing["input"];
  return { ...named(node, reader), input, hook: phraseIn(node, "queue_full") === "hook" };
}

function type(node: SyntaxNode, reader: MemberReader, form: TypeForm) {
  const members = childrenOfType(node, "struct_member").map((member): TypePart => {
    const isArray = childrenOfType(member, "index").length > 0;
    return { name: required(member, "name"), ...partOf(member), ...(isArray && { isArray }) };
  });
  const parts = form === "array" || form === "alias" ? [partOf(node)] : members;
  return { kind: "type" as const, form, ...named(node, reader, "type"), members: [], parts };
}

function partOf(node: SyntaxNode): TypePart {
  return childIn(node, "type")?.type === "string_type" ? {} : { type: required(node, "type") };
}

function constant(node: SyntaxNode, reader: MemberReader) {
  return { kind: "constant" as const, ...named(node, reader, "variable"), value: valueIn(node) };
}

function valueIn(node: SyntaxNode): FppExpression | undefined {
  const value = childIn(node, "value");
  return value && expressionOf(value);
}

function expressionOf(node: SyntaxNode): FppExpression {
  const { type, children, text } = node;
  if (type === "string") return text ?? "";
  const parts = children.filter(({ isExtra }) => !isExtra);
  const operands = parts.filter(({ isNamed }) => isNamed).map(expressionOf);
  const [first = ""] = operands;
  if (type === "parenthesized_expression") return first;
  if (type === "negation") return ["-", ["0", first]];
  if (type === "binary_expression") return [parts[1]?.type ?? "", operands];
  // The name of a member must not be taken for that of a constant.
  if (type === "member_value") return [required(node, "name"), operands.slice(1)];
  if (type === "member_expression" && typeof first !== "string") return [`.${operands[1]}`, [first]];
  return /^(?:array|struct|subscript|sizeof)_expression$|^index$/.test(type) ? [type, operands] : nameOf(node);
}

function phase(node: SyntaxNode, reader: MemberReader) {
  const name = required(node, "phase");
  return {
    kind: "phase" as const,
    name,
    symbol: reader.define(node, lastPartOf(name), "element"),
    code: stringIn(node, "code") ?? "",
    codeLine: (childIn(node, "code") ?? node).startLine,
  };
}

function behaviour(node: SyntaxNode): Behaviour {
  const guard = childIn(node, "guard");
  const transitions = childrenOfType(node, "transition");
  const actionLists = [node, ...transitions].flatMap((holder) => childrenOfType(holder, "actions"));
  return {
    guard: guard ? mentionOf(guard) : undefined,
    actions: actionLists.flatMap((list) => childrenOfType(list, "identifier").map(mentionOf)),
    targets: transitions.map((transition) => required(transition, "target")),
  };
}
