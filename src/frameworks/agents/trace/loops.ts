// The tracer's rules for loops. A term remembers the row from which it was taken, so that a row's parts stay together:
//   agents = [make(role, tools) for role, tools in TEAM.items()]

import { callAt, type ExpressionId, type Unit } from "../../../languages/python/code.ts";
import { uniqueBy } from "../../../support/collections.ts";
import { keysOf } from "./containers.ts";
import { isSame, type LoopRound, literalAmong, step, type TracedTerm, type Tracing } from "./terms.ts";

/** `term` is what iterating over `iterable` gives. The rows of a dictionary are its keys, also in `items()`. */
export function originsOfElement(tracer: Tracing, term: TracedTerm, iterable: ExpressionId): TracedTerm[] {
  const { unit, id, frames, rounds } = term;
  const rows = keysIn(tracer, step(term, pairedBy(unit, iterable) ?? iterable)) ?? tracer.entries(step(term, iterable));
  const known = rounds.find((round) => isSame(round, term));
  if (known) return rows.filter((row) => isSame(row, known.row));
  // Facts keep one element for all the loops over a name, and one of those may lie within another.
  const loops = tracer.code.sitesIn(unit).filter((site) => site.method === "__iter__" && site.expression === iterable);
  if (uniqueBy(loops, ({ line }) => line).length > 1) return rows;
  return rows.map((row) =>
    row.isUnread ? row : { ...row, rounds: [...row.rounds, { unit, id, depth: frames.length, row }] },
  );
}

/** `term` is one target of `for key, value in d.items()`. Undefined for any other target. */
export function originsOfPair(tracer: Tracing, term: TracedTerm, pair: ExpressionId, index: number) {
  const element = term.unit.expression(pair);
  const dictionary = element.kind === "element" ? pairedBy(term.unit, element.object) : undefined;
  if (dictionary === undefined) return undefined;
  const keys = tracer.origins(step(term, pair));
  if (index === 0) return keys;
  return keys
    .flatMap((key) => tracer.items(step({ ...term, rounds: key.rounds }, dictionary), literalAmong([key])))
    .flatMap((value) => tracer.origins(value));
}

/** Whether both can hold in one run: no loop is at two rows. */
export function agree(these: readonly LoopRound[], those: readonly LoopRound[]): boolean {
  return these.every((one) => those.every((other) => !isSame(one, other) || isSame(one.row, other.row)));
}

/** Undefined unless it is a dictionary whose keys are all known. `values()` has the same origins, and is none. */
function keysIn(tracer: Tracing, iterable: TracedTerm): TracedTerm[] | undefined {
  const keys = tracer.origins(iterable).map((origin) => {
    const calls = origin.mentions.slice(iterable.mentions.length).flatMap(({ unit, id }) => callAt(unit, id) ?? []);
    return calls.some(({ unit, callee }) => unit.spelling(callee) === "values") ? undefined : keysOf(tracer, origin);
  });
  return keys.every((some) => some !== undefined) ? keys.flat() : undefined;
}

/** `d`, if an expression is `d.items()`. */
function pairedBy(unit: Unit, id: ExpressionId): ExpressionId | undefined {
  const method = unit.expression(callAt(unit, id)?.callee);
  return method.kind === "attribute" && method.name === "items" ? method.object : undefined;
}
