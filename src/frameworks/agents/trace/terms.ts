// An expression on the way from an agent to a tool, with what is known of that way.

import type { Span } from "../../../languages/facts.ts";
import {
  type Call,
  callAt,
  type Definition,
  type ExpressionId,
  type PlacedSite,
  type Unit,
} from "../../../languages/python/code.ts";
import { covers } from "../../../languages/spans.ts";
import type { ApplicationCode } from "../python.ts";

export interface TracedTerm {
  readonly unit: Unit;
  readonly id: ExpressionId;
  /** The calls within which it is evaluated, outermost first. */
  readonly frames: readonly CallFrame[];
  /** The rows that loops are at: those asked for, and those that the way has chosen since. */
  readonly rounds: readonly LoopRound[];
  /** The code that the value passes through, from the agent on. */
  readonly trail: readonly Region[];
  /** The callers that had to be looked for, innermost first, because the way led out through a parameter. */
  readonly callers: readonly CallFrame[];
  /** The names, attributes and calls that were followed to get here. */
  readonly mentions: readonly TermMention[];
  /** Where it was last put in a list. */
  readonly listed?: Region;
  /** The object from which it was last taken as an attribute. */
  readonly receiver?: TracedTerm;
  /** The assignment in another module that put it in the place of a global. */
  readonly patch?: Region;
  /** Set on a list that could not be opened, where its entries were asked for. */
  readonly isUnread?: true;
  /** Set when it turned out to be a module of the repository. */
  readonly module?: string;
  /** Set when it turned out to be something outside the repository, by its dotted name. */
  readonly library?: string;
}

/** One call of a function. */
export interface CallFrame {
  readonly definition: Definition;
  readonly call: Call;
  /** Set when the call was found by searching for callers, so that it may be one of several. */
  readonly isAssumed?: true;
}

/** One pass of a loop, which is known by the expression of its element. */
export interface LoopRound extends Written {
  readonly row: TracedTerm;
  /** Within how many calls the loop was met. */
  readonly depth: number;
}

type Written = Pick<TracedTerm, "unit" | "id">;

export function isSame(one: Written, other: Written): boolean {
  return one.unit === other.unit && one.id === other.id;
}

export interface Region extends Span {
  readonly path: string;
}

export type TermMention = Pick<TracedTerm, "unit" | "id" | "trail">;

export function termAt(unit: Unit, id: ExpressionId, ...trail: Region[]): TracedTerm {
  return { unit, id, frames: [], rounds: [], trail, callers: [], mentions: [] };
}

/** The next expression on the way. */
export function step(from: TracedTerm, id: ExpressionId, unit = from.unit, ...through: Region[]): TracedTerm {
  const { module: _module, library: _library, isUnread: _isUnread, ...way } = from;
  return { ...way, unit, id, trail: through.length > 0 ? [...from.trail, ...through] : from.trail };
}

export function callOf({ unit, id }: TermMention): Call | undefined {
  return callAt(unit, id);
}

export function definitionOf({ unit, id }: TracedTerm): Definition | undefined {
  const expression = unit.expression(id);
  return expression.kind === "definition" ? unit.definition(expression.scope) : undefined;
}

export function regionOf(path: string, { line, startLine = line, endLine = line }: Partial<Span> & { line: number }) {
  return { path, startLine, endLine } satisfies Region;
}

/** The questions through which the rules for containers and calls recur. */
export interface Tracing {
  readonly code: ApplicationCode;
  /** Where the value comes from. An expression that cannot be followed is its own origin; `None` has none. */
  origins(term: TracedTerm): TracedTerm[];
  /** As `origins`, whatever call the expression is evaluated in. It is worked out once. */
  originsAnywhere(unit: Unit, id: ExpressionId): readonly TracedTerm[];
  /** The origins of a list's entries. A list that cannot be read is given itself, marked as `isUnread`. */
  entries(list: TracedTerm): TracedTerm[];
  /** What a container holds under a key or at an index, not yet followed. With no key, all that it holds. */
  items(container: TracedTerm, key: ContainerKey | undefined): TracedTerm[];
}

export type ContainerKey = string | number;

/** The one string or number that all these origins are, if they agree. */
export function literalAmong(origins: readonly TracedTerm[]): ContainerKey | undefined {
  const literals = new Set(origins.map(({ unit, id }) => unit.literal(id)));
  return literals.size === 1 ? [...literals][0] : undefined;
}

/** Where an expression is written. Facts keep one `self.tools` for all its uses, so the use nearest the trail is taken. */
export function sitesNear(code: ApplicationCode, { unit, id, trail }: TermMention): readonly PlacedSite[] {
  const sites = code.sitesOf(unit, id);
  const nearby = trail
    .filter(({ path }) => path === unit.path)
    .map((region) => sites.filter(({ line }) => covers(region, line)))
    .findLast(({ length }) => length > 0);
  return nearby ?? sites.toSorted((a, b) => Number(b.kind === "entry") - Number(a.kind === "entry"));
}

/** The lines of an expression. */
export function locate(code: ApplicationCode, term: TracedTerm): Region | undefined {
  const [site] = sitesNear(code, term);
  return site && regionOf(term.unit.path, site);
}

/** Adds the expression's own lines to its trail. */
export function located(code: ApplicationCode, term: TracedTerm): TracedTerm {
  const region = locate(code, term);
  return region ? step(term, term.id, term.unit, region) : term;
}
