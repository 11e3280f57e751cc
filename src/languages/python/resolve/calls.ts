// A call in its place, and how its arguments meet a function's parameters.
import { type CallExpression, type ExpressionId, type PythonParameter, UNKNOWN } from "../detail.ts";
import type { Denotation } from "./names.ts";
import type { Definition, Unit } from "./unit.ts";

export interface Call extends CallExpression {
  readonly unit: Unit;
  readonly id: ExpressionId;
}

export function callAt(unit: Unit, id: ExpressionId): Call | undefined {
  const expression = unit.expression(id);
  return expression.kind === "call" ? placed(unit, id, expression) : undefined;
}

export function callOf(value: Denotation): Call | undefined {
  return value.kind === "computed" ? callAt(value.unit, value.id) : undefined;
}

/** `route`, of the decorators `route` and `route("/")`. */
export function withoutArguments(unit: Unit, decorator: ExpressionId): ExpressionId {
  return callAt(unit, decorator)?.callee ?? decorator;
}

export function argumentsIn({ positional, keywords = [] }: CallExpression): ExpressionId[] {
  return [...positional, ...keywords.map(([, id]) => id)];
}

export function placed(unit: Unit, id: ExpressionId, { callee, positional, keywords }: CallExpression): Call {
  return { kind: "call", callee, positional, keywords, unit, id };
}

export function isSuperCall(unit: Unit, id: ExpressionId): boolean {
  return unit.spelling(callAt(unit, id)?.callee ?? UNKNOWN) === "super";
}

export function keywordOf(call: CallExpression, name: string): ExpressionId | undefined {
  return call.keywords?.find(([keyword]) => keyword === name)?.[1];
}

/** How a parameter can be passed. The position counts the call's own arguments, so not its receiver. */
export interface Slot {
  readonly name?: string;
  readonly position?: number;
}

export function slotOf({ name, kind }: PythonParameter, position: number): Slot {
  return kind ? { name } : { name, position };
}

/** The argument that is written out for the parameter. */
export function writtenFor(call: Call, { name = "", position = -1 }: Slot): ExpressionId | undefined {
  const isPlaced = position >= 0 && !call.positional.slice(0, position + 1).some((id) => isSpread(call, id));
  return keywordOf(call, name) ?? (isPlaced ? call.positional[position] : undefined);
}

/** Whether the call passes the parameter, or has a spread that could. */
export function mayFill(call: Call, { name = "", position = -1 }: Slot): boolean {
  if (keywordOf(call, name) !== undefined || keywordOf(call, "**") !== undefined) return true;
  return position >= 0 && (position < call.positional.length || call.positional.some((id) => isSpread(call, id)));
}

/** Whether a method could take this call's arguments. */
export function accepts({ scope }: Definition, call: Call): boolean {
  const parameters = scope.parameters ?? [];
  // A decorator can change the signature.
  if (scope.decorators && scope.receiver === "instance") return true;
  const skipped = scope.receiver ? 1 : 0;
  const has = (kind: PythonParameter["kind"]) => parameters.some((parameter) => parameter.kind === kind);
  const room = parameters.filter(({ kind }) => !kind).length - skipped;
  if (call.positional.filter((id) => !isSpread(call, id)).length > room && !has("*")) return false;
  const isKnown = (keyword: string) => keyword === "**" || parameters.some(({ name }) => name === keyword);
  if (!has("**") && call.keywords?.some(([keyword]) => !isKnown(keyword))) return false;
  return parameters.every((parameter, index) => {
    const isOptional = parameter.default !== undefined || parameter.kind === "*" || parameter.kind === "**";
    return index < skipped || isOptional || mayFill(call, slotOf(parameter, index - skipped));
  });
}

function isSpread({ unit }: Call, id: ExpressionId): boolean {
  return unit.expression(id).kind === "spread";
}
