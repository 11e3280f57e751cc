// Reads operators, each of which is a call of a special method.
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, SCALAR, UNKNOWN } from "../detail.ts";
import { templateOf } from "./strings.ts";
import type { Walk } from "./walk.ts";

const ARITHMETIC: Readonly<Record<string, string>> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "@": "matmul",
  "/": "truediv",
  "//": "floordiv",
  "%": "mod",
  "**": "pow",
  "<<": "lshift",
  ">>": "rshift",
  "&": "and",
  "|": "or",
  "^": "xor",
};

/** The method of the left operand, then that of the right one. */
const COMPARISONS: Readonly<Record<string, readonly [string, string]>> = {
  "==": ["__eq__", "__eq__"],
  "!=": ["__ne__", "__ne__"],
  "<": ["__lt__", "__gt__"],
  ">": ["__gt__", "__lt__"],
  "<=": ["__le__", "__ge__"],
  ">=": ["__ge__", "__le__"],
  in: ["__hash__", "__contains__"],
  "not in": ["__hash__", "__contains__"],
};

const UNARY: Readonly<Record<string, string>> = { "-": "__neg__", "+": "__pos__", "~": "__invert__" };

export function implementsOperator(method: string, operator: string): boolean {
  if (!method.startsWith("__")) return false;
  if (operator === "[]" || operator === "[]=") return method === (operator === "[]=" ? "__setitem__" : "__getitem__");
  const stem = ARITHMETIC[operator];
  if (stem) return ["", "i", "r"].some((prefix) => method === `__${prefix}${stem}__`);
  return COMPARISONS[operator]?.includes(method) === true || (method === "__eq__" && operator === "!=");
}

/** Applies the operator of a binary operation or an augmented assignment. */
export function operate(walk: Walk, node: SyntaxNode, left: ExpressionId, right: ExpressionId): ExpressionId {
  const written = walk.operatorsOf(node)[0] ?? "";
  const operator = ARITHMETIC[written.replace("=", "")];
  if (!operator) return UNKNOWN;
  const text = templateOf(walk.tables, operator, left, right);
  if (text !== undefined) {
    if (operator === "mod") noteFormatting(walk, right, node);
    return text;
  }
  walk.protocol(written.endsWith("=") ? `__i${operator}__` : `__${operator}__`, left, node);
  walk.protocol(`__r${operator}__`, right, node);
  return walk.tables.add({ kind: "operation", operator, left, right });
}

function noteFormatting(walk: Walk, operand: ExpressionId, node: SyntaxNode): void {
  const written = walk.tables.get(operand);
  for (const value of written.kind === "display" ? written.items : [operand]) walk.protocol("__str__", value, node);
}

export function readComparison(walk: Walk, node: SyntaxNode): ExpressionId {
  const operands = walk.children(node).map((operand) => walk.expression(operand, "operand"));
  walk.operatorsOf(node).forEach((operator, index) => {
    COMPARISONS[operator]?.forEach((method, side) => {
      walk.protocol(method, operands[index + side] ?? UNKNOWN, node);
    });
  });
  return SCALAR;
}

export function readUnary(walk: Walk, node: SyntaxNode): ExpressionId {
  const sign = walk.text[node.start] ?? "";
  const operand = walk.expression(walk.children(node)[0], "operand");
  const written = walk.tables.get(operand);
  if (written.kind === "literal") return sign === "-" ? walk.tables.literal(-Number(written.value) || 0) : SCALAR;
  walk.protocol(UNARY[sign] ?? "__neg__", operand, node);
  return operand;
}
