// The origin of a line, as an answer shows it: the kind, and the steps with the checks that they pass.
import type { Check, FlowStep, Origin } from "../contract/origins.ts";
import type { Span } from "../languages/facts.ts";
import { conventionsOf } from "../languages/registry.ts";
import { uniqueBy } from "../support/collections.ts";
import type { Flows } from "./flows.ts";
import { libraryNameOf } from "./library.ts";
import { type Traced, type TraceLink, traceBack } from "./trace.ts";
import { controlsOf, failureOn, isVariable, partsOf, type Value, variableOf } from "./value.ts";

const MAX_CHECK_LENGTH = 200;
/** Of the conditions above a step, only this many are looked at. */
const MAX_CONTROLS = 200;

/** Undefined for lines that hold no code whose values are followed. */
export function originOf(flows: Flows, path: string, span: Span): Origin | undefined {
  const operands = operandsOf(flows, path, span);
  return operands && described(flows, traceBack(flows, operands), span);
}

/** Those of its sinks, if it has any. */
export function operandsOf({ files, library }: Flows, path: string, span: Span): readonly Value[] | undefined {
  const all = files.at(path).operandsOn(span);
  if (all.length === 0) return undefined;
  const sinks = all.flatMap((value) => library.sinkAt(value)?.operands ?? []);
  const parts = [...(sinks.length > 0 ? partsOf(sinks) : all), ...partsOf(failureOn(all)?.from ?? [])];
  const named = parts.filter((value) => isVariable(value) || (value.kind === "call" && !value.node.isStatement));
  return named.length > 0 ? named : parts.filter(({ kind }) => kind === "literal");
}

/** `span` has the lines whose operands were traced. */
export function described(flows: Flows, { kind, source, isCut }: Traced, span: Span): Origin {
  const flow: FlowStep[] = [];
  let checks: Check[] = [];
  for (let link = source, previous: TraceLink | undefined; link; previous = link, link = link.next) {
    checks.push(...checksOn(flows, link.value));
    const role = previous ? roleOf(link, previous, span) : "source";
    if (!role) continue;
    flow.push({ ...stepAt(flows, link.value, role), checks: uniqueBy(checks, ({ line }) => line) });
    checks = [];
  }
  return { kind, flow, ...(isCut && { isCut }) };
}

function roleOf({ value, next }: TraceLink, previous: TraceLink, span: Span): FlowStep["kind"] | undefined {
  const { kind, from } = value;
  if (!next) return value.endLine < span.startLine ? "condition" : "operand";
  if (kind === "call") return next.value.kind === "parameter" ? "argument" : undefined;
  if (kind === "assign" || (kind === "output" && previous.value !== from[1])) return "assignment";
  if (kind === "result" || kind === "emit") return "result";
  return kind === "store" ? kind : undefined;
}

function stepAt({ files, graph }: Flows, value: Value, kind: FlowStep["kind"]): Omit<FlowStep, "checks"> {
  const library = kind === "source" && (value.kind === "load" || value.kind === "call") ? libraryNameOf(value) : "?";
  const { implicitScope = "" } = conventionsOf(value.code.file.path);
  const written = library.startsWith(implicitScope) ? library.slice(implicitScope.length) : library;
  const name = library.startsWith("?") ? value.name : written;
  return {
    path: value.code.file.path,
    line: Math.min(value.startLine, value.endLine),
    symbol: graph.nameOf(files.ownerOf(value)),
    kind,
    name: value.kind === "literal" ? "a literal" : name || value.code.name,
  };
}

/** The conditions above a read that read the same variable. */
function checksOn({ graph }: Flows, value: Value): Check[] {
  const variable = variableOf(value);
  const checks: Check[] = [];
  let count = 0;
  for (const control of variable ? controlsOf(value) : []) {
    if (++count > MAX_CONTROLS) break;
    const tests = control.from.filter(({ kind }) => kind === "condition");
    for (const { startLine: line, from, name } of tests.length > 0 ? tests : [control]) {
      if (name === "handler" || !partsOf(from).some((part) => variableOf(part) === variable)) continue;
      const source = graph.snapshot.lines(value.code.file.path)[line - 1]?.trim().slice(0, MAX_CHECK_LENGTH) ?? "";
      checks.unshift({ line, source });
    }
  }
  return checks;
}
