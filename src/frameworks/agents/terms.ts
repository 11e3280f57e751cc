// An expression on the way from an agent to a tool, with what is known of that way.
import type { Span } from "../../languages/facts.ts";
import { type Call, callAt, type Definition, type ExpressionId, type Unit } from "./python.ts";

export interface Term {
  readonly unit: Unit;
  readonly id: ExpressionId;
  /** The calls within which it is evaluated, outermost first. */
  readonly frames: readonly Frame[];
  /** The code that the value passes through, from the agent on. */
  readonly trail: readonly Region[];
  /** The callers that had to be looked for, innermost first, because the way led out through a parameter. */
  readonly callers: readonly Frame[];
  /** Where it was last put in a list. */
  readonly listed?: Listing;
  /** The assignment in another module that put it in the place of a global. */
  readonly patch?: Region;
  /** Set when it turned out to be a module of the repository. */
  readonly module?: string;
  /** Set when it turned out to be something outside the repository, by its dotted name. */
  readonly library?: string;
}

/** One call of a function. */
export interface Frame {
  readonly definition: Definition;
  readonly call: Call;
  /** Set when the call was looked for, so that others may exist. */
  readonly isAssumed?: true;
}

export interface Region extends Span {
  readonly path: string;
}

/** An entry of a list, or a statement that adds one. */
export interface Listing extends Region {
  /** The name by which the entry is written, which tells it from others on its line. */
  readonly word?: string;
}

export function termAt(unit: Unit, id: ExpressionId, ...trail: Region[]): Term {
  return { unit, id, frames: [], trail, callers: [] };
}

/** The next expression on the way. */
export function step(from: Term, id: ExpressionId, unit = from.unit, ...through: Region[]): Term {
  const { module: _module, library: _library, ...way } = from;
  return { ...way, unit, id, trail: through.length > 0 ? [...from.trail, ...through] : from.trail };
}

export function callOf({ unit, id }: Term): Call | undefined {
  return callAt(unit, id);
}

export function definitionOf({ unit, id }: Term): Definition | undefined {
  const expression = unit.expression(id);
  return expression.kind === "definition" ? unit.definition(expression.scope) : undefined;
}

export function regionOf(path: string, { line, startLine = line, endLine = line }: Partial<Span> & { line: number }) {
  return { path, startLine, endLine } satisfies Region;
}
