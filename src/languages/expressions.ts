// Expressions as lists of tokens, taken apart at their brackets and operators.

import type { Lexicon } from "./lexicon.ts";

export type Expression = readonly string[];

export function isName(token: string | undefined): token is string {
  return token !== undefined && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(token);
}

export function isAssignment(token: string): boolean {
  return /^[-+*/%&|^:]?=$/.test(token);
}

export function isMemberAccess(token: string | undefined): boolean {
  return token === "." || token === "?." || token === "->" || token === "::";
}

/** 1 for an opening bracket, -1 for a closing one. */
export function nestingOf(token: string | undefined): number {
  if (token === "(" || token === "[" || token === "{") return 1;
  return token === ")" || token === "]" || token === "}" ? -1 : 0;
}

/** The positions of the tokens that stand in no bracket. */
export function outerPositions(expression: Expression, isWanted: (token: string) => boolean): number[] {
  const positions: number[] = [];
  let depth = 0;
  for (const [position, token] of expression.entries()) {
    const nesting = nestingOf(token);
    if (depth === 0 && nesting === 0 && isWanted(token)) positions.push(position);
    depth += nesting;
  }
  return positions;
}

export function splitAt(expression: Expression, separators: readonly string[]): Expression[] {
  const ends = [...outerPositions(expression, (token) => separators.includes(token)), expression.length];
  return ends.map((end, i) => expression.slice((ends[i - 1] ?? -1) + 1, end));
}

/** The position of the bracket that closes the one at `start`, or that opens it if `step` is -1. */
export function partnerOf(expression: Expression, start: number, step = 1): number | undefined {
  let depth = 0;
  for (let position = start; position >= 0 && position < expression.length; position += step) {
    depth += nestingOf(expression[position]);
    if (depth === 0) return position;
  }
  return undefined;
}

export function withoutParentheses(expression: Expression): Expression {
  let inner = expression;
  while (inner[0] === "(" && partnerOf(inner, 0) === inner.length - 1) inner = inner.slice(1, -1);
  return inner;
}

/** In parentheses, unless it can stand in for a name as it is. */
export function asOperand(expression: Expression): Expression {
  const operators = outerPositions(expression, (token) => !isMemberAccess(token) && !/^[\w"']/.test(token));
  const hasWordOperator = expression.some((token, i) => isName(token) && isName(expression[i + 1]));
  return operators.length > 0 || hasWordOperator ? ["(", ...expression, ")"] : expression;
}

/** The names whose values an expression reads: `size` of `list.size`, but `list` of `list.size()`. */
export function variablesIn(expression: Expression, { keywords, receivers }: Lexicon): string[] {
  const isRead = (i: number): boolean =>
    isMemberAccess(expression[i + 1]) ? expression[i + 3] === "(" : expression[i + 1] !== "(";
  return expression.filter(
    (token, i) => isName(token) && isRead(i) && !keywords.includes(token) && !receivers.includes(token),
  );
}

export function keyOf(expression: Expression): string {
  return withoutParentheses(expression).join(" ");
}

/** Of a statement that gives a value to a plain name. */
export function assignmentIn(statement: Expression): { name: string; value: Expression } | undefined {
  const [equals = 0] = outerPositions(statement, (token) => token === "=");
  const name = statement[equals - 1];
  const isPart = statement[0] === "*" || isMemberAccess(statement[equals - 2]) || statement[equals - 2] === ",";
  if (!isName(name) || isPart) return undefined;
  return { name, value: statement.slice(equals + 1, statement.at(-1) === ";" ? -1 : undefined) };
}

/** The names that are assigned, incremented or decremented, once for each time. */
export function namesWrittenIn(code: Expression): string[] {
  return code.filter((_, i) => isAssignment(code[i + 1] ?? "") || /^(?:\+\+|--)$/.test(`${code[i + 1]}${code[i + 2]}`));
}
