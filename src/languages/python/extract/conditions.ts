// Reads a condition, and what its `isinstance` tests prove on either outcome.
import type { SyntaxNode } from "../../syntax.ts";
import type { ExpressionId } from "../detail.ts";
import type { Walk } from "./walk.ts";

export interface Condition {
  readonly value: ExpressionId;
  readonly whenTrue: readonly Narrowing[];
  readonly whenFalse: readonly Narrowing[];
}

type Narrowing = readonly [key: string, value: ExpressionId];

export function readCondition(walk: Walk, node: SyntaxNode | undefined): Condition {
  let condition: Condition = { value: walk.expression(undefined), whenTrue: [], whenFalse: [] };
  if (node) {
    walk.nested(node, () => {
      condition = readTest(walk, node);
    });
  }
  return condition;
}

export function assume(walk: Walk, narrowings: readonly Narrowing[]): void {
  for (const [key, value] of narrowings) walk.frame.locals.known.set(key, value);
}

/** Reads code that runs only on one outcome of a condition. */
export function assuming<Result>(walk: Walk, narrowings: readonly Narrowing[], read: () => Result): Result {
  return walk.frame.locals.perhaps(() => {
    assume(walk, narrowings);
    return read();
  });
}

export function isConjunction(walk: Walk, node: SyntaxNode): boolean {
  return walk.operatorsOf(node)[0] === "and";
}

function readTest(walk: Walk, node: SyntaxNode): Condition {
  const type = node.type;
  if (type === "parenthesized_expression") return readCondition(walk, walk.children(node)[0]);
  if (type === "not_operator") {
    const { value, whenTrue, whenFalse } = readCondition(walk, walk.children(node)[0]);
    return { value, whenTrue: whenFalse, whenFalse: whenTrue };
  }
  if (type === "boolean_operator") return readBoolean(walk, node);
  const value = walk.expression(node, "operand");
  const whenTrue = type === "call" ? narrowingsOf(walk, node, value) : [];
  if (whenTrue.length === 0) walk.protocol("__bool__", value, node);
  return { value, whenTrue, whenFalse: [] };
}

function readBoolean(walk: Walk, node: SyntaxNode): Condition {
  const [leftNode, rightNode] = walk.children(node);
  const left = readCondition(walk, leftNode);
  const both = isConjunction(walk, node);
  const right = assuming(walk, both ? left.whenTrue : left.whenFalse, () => readCondition(walk, rightNode));
  return {
    value: right.value,
    whenTrue: both ? [...left.whenTrue, ...right.whenTrue] : [],
    whenFalse: both ? [] : [...left.whenFalse, ...right.whenFalse],
  };
}

function narrowingsOf(walk: Walk, node: SyntaxNode, test: ExpressionId): Narrowing[] {
  const { tables } = walk;
  const call = tables.get(test);
  if (call.kind !== "call" || tables.lastName(test) !== "isinstance" || walk.frame.scope.kind !== "function") return [];
  const [value, annotation] = call.positional;
  const subjectNode = walk.children(node)[1]?.children[0];
  if (value === undefined || annotation === undefined || !subjectNode) return [];
  const subject = tables.get(value);
  const narrowed = tables.add({ kind: "typed", annotation, value });
  if (subjectNode.type === "identifier") return [[walk.textOf(subjectNode), narrowed]];
  return subject.kind === "attribute" ? [[`${subject.object}.${subject.name}`, narrowed]] : [];
}
