// The capabilities that are more than a flat list: a workflow's edges, and what a sandbox has by default.
import { originalNameOf } from "./expressions.ts";
import { argumentOrigins } from "./trace/calls.ts";
import { callOf, step, type TracedTerm } from "./trace/terms.ts";
import type { Tracer } from "./trace/tracer.ts";

const DEFAULT_SANDBOX = ["Filesystem", "Shell", "Compaction"];
/** A workflow's edges nest as `(start, {"route": (a, b)})`. Anything deeper is a list that holds itself. */
const MAX_NESTING = 4;

/** The nodes of one edge: `("START", a, {"yes": (b, c)})` or `Edge(from_node=a, to_node=b)`. */
export function nodesOf(tracer: Tracer, edge: TracedTerm, depth = 0): TracedTerm[] {
  const { unit, id, library, isUnread } = edge;
  const call = callOf(edge);
  if (isUnread || depth > MAX_NESTING) return [edge];
  if (unit.literal(id) === "START" || library?.endsWith(".START")) return [];
  const parts =
    call && originalNameOf(unit, call.callee) === "Edge"
      ? ["from_node", "to_node"].flatMap((end) => argumentOrigins(tracer, edge, end))
      : unit.expression(id).kind === "display" && tracer.entries(edge);
  return parts ? parts.flatMap((part) => nodesOf(tracer, part, depth + 1)) : [edge];
}

/** `Capabilities.default()` is a list that lies in the SDK. Any other entry stands for itself. */
export function withDefaultsSpelledOut(tracer: Tracer, entry: TracedTerm): TracedTerm[] {
  const call = callOf(entry);
  const callees = call && entry.isUnread ? tracer.origins(step(entry, call.callee)) : [];
  return callees.some(({ library }) => library?.endsWith(".Capabilities.default")) ? defaultSandbox(entry) : [entry];
}

export function defaultSandbox(at: TracedTerm): TracedTerm[] {
  return DEFAULT_SANDBOX.map((name) => ({ ...step(at, at.id), library: `agents.sandbox.capabilities.${name}` }));
}
