// The nodes of flow graphs, linked both ways, as the searches walk them.
import type { Span } from "../languages/facts.ts";
import { type FlowNode, type Parameter, Passed, type Routine } from "../languages/flow/nodes.ts";
import { addNew } from "../support/collections.ts";
import type { FlowFile } from "./flow-file.ts";

/** A node in its place. Each exists once per snapshot, so it can key a `Map`. */
export interface Value extends Span, Pick<FlowNode, "kind" | "name"> {
  /** For the details that only some kinds have. */
  readonly node: FlowNode;
  readonly code: Code;
  readonly from: readonly Value[];
  /** `from`, and what chooses among them. */
  readonly inputs: readonly Value[];
  /** Those that have it among their inputs. */
  readonly users: readonly Value[];
  readonly control: Value | undefined;
}

/** A routine in its place. */
export interface Code extends Omit<Routine, "parameters"> {
  readonly file: FlowFile;
  /** All that are in its part of the file. The first is at the top level: in a function's part, its defaults and decorators. */
  readonly part: readonly Code[];
  readonly parameters: readonly (Parameter & { readonly value: Value })[];
  /** In order, without those of routines nested in it. */
  readonly values: readonly Value[];
}

/** Whether it stands for some text, and not for what happens between statements. */
export function isWritten(value: Value): boolean {
  const { kind, name, from } = value;
  if (kind === "merge") return name === "";
  if (kind === "condition") return name === "branch" || name === "assertion";
  return kind !== "output" && kind !== "emit" && !(kind === "store" && from[0]?.kind === "output");
}

/** Some expressions with all that they are made of, down to the variables that they read. */
export function partsOf(expressions: readonly Value[]): Value[] {
  const parts = new Set(expressions);
  for (const part of parts)
    if (part.kind !== "read") for (const input of part.inputs) if (isWritten(input)) parts.add(input);
  return [...parts];
}

/** What a condition joins by `and`, `or` and `not`. */
export function testsOf(condition: Value): Value[] {
  const joins = ({ kind, name }: Value): boolean => kind === "operation" && /^(?:and|or|not)$/.test(name);
  const parts = [...condition.from];
  for (const part of parts) if (joins(part)) parts.push(...part.from);
  return parts.filter((part) => !joins(part) && part.kind !== "condition");
}

/** The `a` and `b` of `x in (a, b)`. */
export function listedIn({ name, from: [, list] }: Value): readonly Value[] | undefined {
  return name === "in" && list?.kind === "operation" && /^(?:tuple|set|list)$/.test(list.name) ? list.from : undefined;
}

/** The conditions under which it runs, the innermost first. */
export function* controlsOf(value: Value): Generator<Value> {
  for (let control = value.control; control; control = control.control) yield control;
}

export function controlsOfAll(values: readonly Value[]): Set<Value> {
  const controls = new Set<Value>();
  for (const value of values) for (const control of controlsOf(value)) if (!addNew(controls, control)) break;
  return controls;
}

/** Whether it tests one value, unlike a handler or an exit that stands for several. */
export function isPlainCondition({ name, from: [tested] }: Value): boolean {
  return tested !== undefined && tested.kind !== "condition" && name !== "handler";
}

/** Whether it is the condition of a `case` or a `default`. */
export function isCase({ kind, from: [tested] }: Value): boolean {
  return kind === "condition" && tested?.kind === "operation" && /^(?:case|default)$/.test(tested.name);
}

/** Whether every run that comes to one value has computed the other, as is not so for the two arms of an `if`. */
export function runsAfter(later: Value, earlier: Value): boolean {
  const isUnder = (control: Value): boolean => [...controlsOf(later)].includes(control);
  return later.startLine > earlier.endLine && (!earlier.control || isUnder(earlier.control));
}

/** A line that only fails, such as `assert(0)` or a `raise`, has for its operand the condition that leads to it. */
export function failureOn(line: readonly Value[]): Value | undefined {
  const varies = (part: Value): boolean => isVariable(part) || (part.kind === "call" && !part.node.isStatement);
  const fails = (value: Value): boolean =>
    value.kind === "raise" || (value.name === "assertion" && !partsOf(value.from).some(varies));
  return line[0] && line.some(fails) ? [...controlsOf(line[0])].find(({ name }) => name !== "assertion") : undefined;
}

/** False for a store or an emit of an argument that its call only might write. */
export function isSurelyWritten({ from: [value] }: Value): boolean {
  return value?.kind !== "output" || value.node.isSure === true;
}

/** A store that code outside its function can see. */
export function isLastingStore(value: Value): boolean {
  return value.kind === "store" && value.node.via !== "local" && isSurelyWritten(value);
}

export function isVariable(value: Value): boolean {
  return /^(?:read|parameter|load)$/.test(value.kind) && !namesCallee(value);
}

/** What a read or an assignment hands on unchanged, as far as one function shows. */
export function plainSourceOf(value: Value): Value {
  let source = value;
  while (source.from.length === 1 && PLAIN.has(source.kind)) source = source.from[0] as Value;
  return source.kind === "output" && !source.node.isSure ? plainSourceOf(source.from[1] as Value) : source;
}

const PLAIN: ReadonlySet<Value["kind"]> = new Set(["read", "assign", "merge"]);

/** A value, and all within its function that hand it on: unchanged, or also after a call that may have written to it. */
export function holdersOf(value: Value, pastCalls = false): Value[] {
  const holders = new Set([value]);
  const holds = (user: Value, held: Value): boolean =>
    PLAIN.has(user.kind) ? user.from.includes(held) : pastCalls && user.kind === "output" && user.from[1] === held;
  for (const holder of holders) for (const user of holder.users) if (holds(user, holder)) holders.add(user);
  return [...holders];
}

/** The lines of a routine up to its name, or up to one of its parameters. */
export function headOf(code: Code, parameter?: Value): Pick<Value, "code" | "startLine" | "endLine"> {
  return { code, startLine: code.startLine, endLine: parameter?.endLine ?? code.line };
}

/** Whether a call's first input is the object on which it runs. */
export function hasReceiver({ node }: Value): boolean {
  return node.keys?.[0] === Passed.asReceiver;
}

/** Whether that input of a call is an argument, and neither its object nor what it calls. */
export function isArgumentAt({ node }: Value, position: number): boolean {
  return node.keys?.[position] !== Passed.asReceiver && node.keys?.[position] !== Passed.asCallee;
}

/** The `f` of `f(x)`, unless that is a local. */
export function namesCallee(value: Value): boolean {
  const [call] = value.users;
  return value.kind === "load" && call?.from[0] === value && call.node.keys?.[0] === Passed.asCallee;
}

/** Equal for two reads of one variable, unless it may have been given another value between them. */
export function variableOf(value: Value): Value | string | undefined {
  if (value.kind === "load") return value.name;
  return value.kind === "read" ? plainSourceOf(value) : undefined;
}

/** Whether it is what a field or a global held, as when that was saved to be restored. */
export function isLoadOf(variable: string, value: Value): boolean {
  const { kind, name } = plainSourceOf(value);
  return kind === "load" && name === variable;
}

/** `abort()` or `sys.exit()`, unlike a `throw`. */
export function endsProgram({ kind, from: [value] }: Value): boolean {
  return kind === "raise" && value?.node.isStatement === true;
}
