// A call in its place, and how its arguments meet a function's parameters.
import { type CallExpression, type ExpressionId, type Parameter, UNKNOWN } from "../detail.ts";
import type { Definition, Unit } from "./unit.ts";

export interface Call extends CallExpression {
  readonly unit: Unit;
  readonly id: ExpressionId;
}

export function callAt(unit: Unit, id: ExpressionId): Call | undefined {
  const expression = unit.expression(id);
  return expression.kind === "call" ? { ...expression, unit, id } : undefined;
}

export function keywordOf(call: CallExpression, name: string): ExpressionId | undefined {
  return call.keywords?.find(([keyword]) => keyword === name)?.[1];
}

/**
 * What a call passes for one parameter: nothing if it is left to its default, `UNKNOWN` if a spread may hold it.
 * `skipped` is the number of parameters that the receiver fills.
 */
export function argumentsFor(
  call: Call,
  parameters: readonly Parameter[],
  index: number,
  skipped: number,
): ExpressionId[] {
  const { name, kind } = parameters[index] ?? { name: "" };
  const position = index - skipped;
  if (kind === "*") return call.positional.slice(Math.max(0, position));
  if (kind === "**") {
    const extra = call.keywords?.filter(([keyword]) => !parameters.some((one) => one.name === keyword)) ?? [];
    return extra.map(([keyword, value]) => (keyword === "**" ? UNKNOWN : value));
  }
  const named = keywordOf(call, name);
  if (named !== undefined) return [named];
  if (kind === undefined && position >= 0) {
    if (call.positional.slice(0, position + 1).some((id) => isSpread(call, id))) return [UNKNOWN];
    if (position < call.positional.length) return call.positional.slice(position, position + 1);
  }
  return keywordOf(call, "**") === undefined ? [] : [UNKNOWN];
}

/** Whether a method could take this call's arguments. */
export function accepts({ scope }: Definition, call: Call): boolean {
  const parameters = scope.parameters ?? [];
  // A decorator can change the signature.
  if (scope.decorators && scope.receiver === "instance") return true;
  const skipped = scope.receiver ? 1 : 0;
  const has = (kind: Parameter["kind"]) => parameters.some((parameter) => parameter.kind === kind);
  const room = parameters.filter(({ kind }) => !kind).length - skipped;
  if (call.positional.filter((id) => !isSpread(call, id)).length > room && !has("*")) return false;
  const isKnown = (keyword: string) => keyword === "**" || parameters.some(({ name }) => name === keyword);
  if (!has("**") && call.keywords?.some(([keyword]) => !isKnown(keyword))) return false;
  return parameters.every((parameter, index) => {
    const isOptional = parameter.default !== undefined || parameter.kind === "*" || parameter.kind === "**";
    return index < skipped || isOptional || argumentsFor(call, parameters, index, skipped).length > 0;
  });
}

function isSpread({ unit }: Call, id: ExpressionId): boolean {
  return unit.expression(id).kind === "spread";
}
