// What one file's facts say of an expression by themselves, with no import followed.
import { type Call, callAt, type ExpressionId, type Unit } from "../../languages/python/code.ts";

/** What this file binds to a name. Any other expression stands for itself, without its annotation or alternatives. */
export function localValuesOf(unit: Unit, id: ExpressionId): ExpressionId[] {
  const pending = new Set([id]);
  const values: ExpressionId[] = [];
  for (const next of pending) {
    const behind = valuesBehind(unit, next);
    for (const value of behind) pending.add(value);
    if (behind.length === 0) values.push(next);
  }
  return values;
}

/** The last part of a name, before any `as` renamed it and without type arguments: `Agent` for `adk.Agent[Context]`. */
export function originalNameOf(unit: Unit, id: ExpressionId): string {
  const [value = id] = localValuesOf(unit, id);
  const expression = unit.expression(value);
  const [named = value] = expression.kind === "item" ? localValuesOf(unit, expression.object) : [];
  return unit.spelling(named);
}

/** The `partial(f, ...)` of this file that an expression is. */
export function partialAt(unit: Unit, id: ExpressionId): Call | undefined {
  const call = callAt(unit, localValuesOf(unit, id)[0] ?? id);
  return call && originalNameOf(unit, call.callee) === "partial" ? call : undefined;
}

/** The variable to which an expression is assigned, or which `with` binds to it. */
export function variableHolding(unit: Unit, id: ExpressionId): string | undefined {
  const holds = (value: ExpressionId): boolean => {
    const assigned = unit.expression(value);
    if (assigned.kind === "name") return false;
    return localValuesOf(unit, assigned.kind === "entered" ? assigned.object : value).includes(id);
  };
  return unit.definitions.flatMap(({ scope }) => scope.variables).find(({ values }) => values.some(holds))?.name;
}

/** `x` for `*x` and `**x`. */
export function withoutStars(unit: Unit, id: ExpressionId): ExpressionId {
  const expression = unit.expression(id);
  return expression.kind === "spread" ? expression.object : id;
}

function valuesBehind(unit: Unit, id: ExpressionId): readonly ExpressionId[] {
  const expression = unit.expression(id);
  if (expression.kind === "typed") return [expression.value];
  if (expression.kind === "either") return expression.options;
  const variables = expression.kind === "name" ? unit.definition(expression.scope).lookUp(expression.name) : [];
  return variables.flatMap(({ values }) => values);
}
