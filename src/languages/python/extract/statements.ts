// Reads statements, and follows control flow far enough to know which assignment reaches each local.
import type { SyntaxNode } from "../../syntax.ts";
import { MODULE_SCOPE, NONE, UNKNOWN } from "../detail.ts";
import { readAssignment, readAugmentedAssignment } from "./assignments.ts";
import { assume, readCondition } from "./conditions.ts";
import { readDefinition } from "./definitions.ts";
import { readImport } from "./imports.ts";
import type { Known } from "./locals.ts";
import { readMatch } from "./patterns.ts";
import { assignTo, deleteTarget } from "./targets.ts";
import { spanOf, type Walk } from "./walk.ts";

export function readStatement(walk: Walk, node: SyntaxNode): void {
  const reader = READERS.get(node.type);
  if (reader) reader(walk, node);
  else walk.expression(node, "operand");
}

const READERS = new Map<string, (walk: Walk, node: SyntaxNode) => void>([
  ["module", readBlock],
  ["block", readBlock],
  ["ERROR", readBlock],
  ["expression_statement", readBlock],
  ["else_clause", readBlock],
  ["finally_clause", readBlock],
  ["assignment", readAssignment],
  ["augmented_assignment", readAugmentedAssignment],
  ["function_definition", readDefinition],
  ["class_definition", readDefinition],
  ["decorated_definition", readDefinition],
  ["import_statement", readImport],
  ["import_from_statement", readImport],
  ["future_import_statement", () => {}],
  ["if_statement", readIf],
  ["for_statement", readFor],
  ["while_statement", readWhile],
  ["try_statement", readTry],
  ["with_statement", readWith],
  ["match_statement", readMatch],
  ["return_statement", readReturn],
  ["raise_statement", readRaise],
  ["assert_statement", readAssert],
  ["delete_statement", deleteTarget],
  ["global_statement", (walk, node) => borrow(walk, node, "global")],
  ["nonlocal_statement", (walk, node) => borrow(walk, node, "nonlocal")],
  ["type_alias_statement", readAssignment],
]);

/** Errors are entered too: the statements inside one are often whole. */
function readBlock(walk: Walk, node: SyntaxNode): void {
  for (const child of node.children) if (walk.text[child.start] !== "#") walk.statement(child);
}

/** Also as one part of a conjunction. */
const MAIN_GUARD = /^(?!.*\b(?:or|not)\b).*(?:__name__\s*==\s*["']__main__["']|["']__main__["']\s*==\s*__name__)/s;
const TYPE_CHECKING = /^(?:\w+\.)?TYPE_CHECKING$/;

function readIf(walk: Walk, node: SyntaxNode): void {
  const { locals } = walk.frame;
  const [condition, body, ...clauses] = walk.children(node);
  const outcomes: Known[] = [];
  let exhaustive = false;
  for (const [test, block] of [[condition, body], ...clauses.map((clause) => partsOfClause(walk, clause))]) {
    const narrowings = readCondition(walk, test);
    const otherwise = new Map(locals.known);
    assume(walk, narrowings.whenTrue);
    readBranch(walk, test, block);
    if (!endsAbruptly(block)) outcomes.push(locals.known);
    locals.known = otherwise;
    assume(walk, narrowings.whenFalse);
    exhaustive = !test;
  }
  locals.join(exhaustive ? outcomes : [...outcomes, locals.known]);
}

function partsOfClause(walk: Walk, clause: SyntaxNode): readonly (SyntaxNode | undefined)[] {
  const parts = walk.children(clause);
  return parts.length > 1 ? parts : [undefined, parts[0]];
}

function readBranch(walk: Walk, test: SyntaxNode | undefined, block: SyntaxNode | undefined): void {
  const condition = walk.textOf(test);
  if (test && block && walk.owner === 0 && MAIN_GUARD.test(condition)) {
    const span = { startLine: test.startLine, endLine: spanOf(block).endLine };
    const main = walk.declare("__main__", "function", span.startLine, span, { entryPoint: "main" });
    walk.onBehalfOf(main, () => walk.statement(block));
    return;
  }
  const outer = walk.typeOnly;
  walk.typeOnly ||= TYPE_CHECKING.test(condition);
  walk.statement(block);
  walk.typeOnly = outer;
}

function endsAbruptly(block: SyntaxNode | undefined): boolean {
  return /^(?:return|raise|continue|break)_statement$/.test(block?.children.at(-1)?.type ?? "");
}

function readFor(walk: Walk, node: SyntaxNode): void {
  const [target, source, body, otherwise] = walk.children(node);
  const iterable = walk.expression(source, "operand");
  if (source) walk.protocol(isAsync(walk, node) ? "__aiter__" : "__iter__", iterable, source);
  readLoop(walk, node, otherwise, () => {
    assignTo(walk, target, walk.tables.derived("element", iterable));
    walk.statement(body);
  });
}

function readWhile(walk: Walk, node: SyntaxNode): void {
  const [condition, body, otherwise] = walk.children(node);
  readLoop(walk, node, otherwise, () => {
    assume(walk, readCondition(walk, condition).whenTrue);
    walk.statement(body);
  });
}

/** A name that is bound is followed by `=`, `,`, `:`, a closing bracket or `in`, or follows a binding keyword. */
const BOUND_NAME =
  /(?<![.\p{XID_Continue}])\p{XID_Continue}+(?=\s*(?:[-+*/%&|^@<>]*=(?!=)|[,:)\]]|in\b))|(?<=\b(?:as|def|class|import)\s+)\p{XID_Continue}+/gu;

function readLoop(walk: Walk, loop: SyntaxNode, otherwise: SyntaxNode | undefined, readRound: () => void): void {
  const { locals } = walk.frame;
  // Scanning the text finds too many names, which only costs precision, and spares a second walk of the loop.
  const bound = new Set(walk.textOf(loop).match(BOUND_NAME));
  locals.repeatedly((name) => bound.has(name), readRound);
  if (otherwise) locals.perhaps(() => walk.statement(otherwise));
}

function readTry(walk: Walk, node: SyntaxNode): void {
  for (const part of walk.children(node)) {
    walk.frame.locals.perhaps(() => (part.type === "except_clause" ? readExcept(walk, part) : walk.statement(part)));
  }
}

function readExcept(walk: Walk, clause: SyntaxNode): void {
  for (const part of walk.children(clause)) {
    if (part.type !== "as_pattern") {
      walk.statement(part);
      continue;
    }
    const [caught, target] = walk.children(part);
    const annotation = walk.expression(caught, "operand");
    assignTo(walk, target, walk.tables.add({ kind: "typed", annotation, value: UNKNOWN }));
  }
}

function readWith(walk: Walk, node: SyntaxNode): void {
  const [clause, body] = walk.children(node);
  for (const item of clause ? walk.children(clause) : []) {
    let [value] = walk.children(item);
    if (value?.type === "parenthesized_expression") [value] = walk.children(value);
    const [source, target] = value?.type === "as_pattern" ? walk.children(value) : [value];
    const manager = walk.expression(source, "operand");
    walk.protocol(isAsync(walk, node) ? "__aenter__" : "__enter__", manager, item);
    if (target) assignTo(walk, target, walk.tables.derived("entered", manager));
  }
  // After an exception that is swallowed, what the body assigns may not have been.
  if (/\bsuppress\(/.test(walk.textOf(clause))) walk.frame.locals.perhaps(() => walk.statement(body));
  else walk.statement(body);
}

function isAsync(walk: Walk, node: SyntaxNode): boolean {
  return walk.text.startsWith("async", node.start);
}

function readReturn(walk: Walk, node: SyntaxNode): void {
  const [result] = walk.children(node);
  const value = result ? walk.expression(result) : NONE;
  const { scope } = walk.frame;
  scope.returns ??= [];
  if (!scope.returns.includes(value)) scope.returns.push(value);
}

function readRaise(walk: Walk, node: SyntaxNode): void {
  for (const raised of walk.children(node)) {
    const value = walk.expression(raised, "operand");
    // `raise Error` constructs it.
    if (raised.type !== "call") walk.protocol("__init__", value, raised);
  }
}

function readAssert(walk: Walk, node: SyntaxNode): void {
  const [condition, message] = walk.children(node);
  const { whenTrue } = readCondition(walk, condition);
  if (message) walk.expression(message, "operand");
  assume(walk, whenTrue);
}

function borrow(walk: Walk, node: SyntaxNode, keyword: "global" | "nonlocal"): void {
  for (const identifier of walk.children(node)) {
    const name = walk.textOf(identifier);
    let lender = walk.frame.outer;
    while (lender && lender.id !== MODULE_SCOPE) {
      if (keyword === "nonlocal" && lender.scope.kind === "function") {
        // The owner may bind the name further down, so the outermost function stands in for it.
        if (lender.scope.variables.has(name) || lender.outer?.scope.kind !== "function") break;
      }
      lender = lender.outer;
    }
    if (!lender) continue;
    lender.locals.untrack(name);
    walk.frame.locals.untrack(name);
    walk.frame.borrowed.set(name, lender.scope);
  }
}
