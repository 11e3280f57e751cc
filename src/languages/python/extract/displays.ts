// Reads list, tuple, set and dictionary displays, and their comprehensions.
import type { SyntaxNode } from "../../syntax.ts";
import { type DisplayExpression, type ExpressionId, type ReadKind, SCALAR, UNKNOWN } from "../detail.ts";
import { assume, readCondition } from "./conditions.ts";
import { assignTo } from "./targets.ts";
import type { Walk } from "./walk.ts";

type DisplayType = DisplayExpression["type"];

/** A longer display without a name or a dotted path in it is data, of which only the shape is kept. */
const MAX_DATA_LENGTH = 400;
const STRING_OR_COMMENT = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|#.*/g;
const DOTTED_PATH = /["'][a-z_]\w*(?:\.[A-Za-z_]\w*){2,8}["']/;
const NAME = /(?<![\w.])(?!(?:True|False|None)\b|[bru]{1,2}\s*[,:)\]}])[\p{XID_Start}_]/u;

export function readDisplay(walk: Walk, node: SyntaxNode, type: DisplayType, use: ReadKind): ExpressionId {
  const text = walk.textOf(node);
  if (text.length > MAX_DATA_LENGTH && !DOTTED_PATH.test(text) && !NAME.test(text.replace(STRING_OR_COMMENT, ""))) {
    const keys = type === "dict" && { keys: [SCALAR] };
    return walk.tables.add({ kind: "display", type, items: [SCALAR], ...keys, summarized: true });
  }
  // The classes in `isinstance(x, (A, B))` are not handed on, and a pair of results is no table.
  const isPlain = type === "tuple" && (use === "operand" || node.type === "expression_list");
  return displayOf(walk, type, walk.children(node), isPlain ? use : "entry");
}

export function readComprehension(walk: Walk, node: SyntaxNode, type: DisplayType): ExpressionId {
  const { frame } = walk;
  const [body, ...clauses] = walk.children(node);
  const outer = frame.comprehended;
  const targets = new Map(outer);
  frame.comprehended = targets;
  const display = frame.locals.perhaps(() => {
    for (const clause of clauses) readClause(walk, clause, targets);
    return displayOf(walk, type, body ? [body] : [], "value", true);
  });
  frame.comprehended = outer;
  return display;
}

function readClause(walk: Walk, clause: SyntaxNode, targets: Map<string, ExpressionId>): void {
  const [first, source] = walk.children(clause);
  if (!source) {
    const { whenTrue } = readCondition(walk, first);
    assume(walk, whenTrue);
    for (const [name, narrowed] of whenTrue) if (targets.has(name)) targets.set(name, narrowed);
    return;
  }
  const iterable = walk.expression(source, "operand");
  walk.protocol(walk.text.startsWith("async", clause.start) ? "__aiter__" : "__iter__", iterable, source);
  assignTo(walk, first, walk.tables.derived("element", iterable), (name, value) => targets.set(name, value));
}

function displayOf(
  walk: Walk,
  type: DisplayType,
  entries: readonly SyntaxNode[],
  use: ReadKind,
  summarized?: true,
): ExpressionId {
  const keys: ExpressionId[] = [];
  const items = entries.map((entry) => {
    if (type !== "dict") return walk.expression(entry, use);
    const [key, value] = entry.type === "pair" ? readPair(walk, entry, use) : [UNKNOWN, walk.expression(entry)];
    keys.push(key);
    return value;
  });
  return walk.tables.add({
    kind: "display",
    type,
    items,
    ...(type === "dict" && { keys }),
    ...(summarized && { summarized }),
  });
}

function readPair(walk: Walk, pair: SyntaxNode, use: ReadKind): [key: ExpressionId, value: ExpressionId] {
  const [keyNode, valueNode] = walk.children(pair);
  const key = walk.expression(keyNode, "operand");
  const value = walk.expression(valueNode, use);
  const sites = walk.tables.sites[walk.owner] ?? [];
  const site = sites.at(-1);
  // A new key makes a new entry, even when the function is named on the next line.
  if (site?.kind === "entry" && site.expression === value && site.line > pair.startLine) {
    sites[sites.length - 1] = { ...site, startLine: pair.startLine };
  }
  return [key, value];
}
