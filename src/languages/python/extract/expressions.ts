// Reads an expression: stores where its value comes from, and notes the sites in it.
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, NONE, type ReadKind, SCALAR, UNKNOWN } from "../detail.ts";
import { readAnnotation } from "./annotations.ts";
import { readCall } from "./calls.ts";
import { assuming, isConjunction, readCondition } from "./conditions.ts";
import { readLambda } from "./definitions.ts";
import { readComprehension, readDisplay } from "./displays.ts";
import { operate, readComparison, readUnary } from "./operators.ts";
import { readString } from "./strings.ts";
import type { Walk } from "./walk.ts";

export function readExpression(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const isStarred = walk.text[node.start] === "*" && STARRED.has(node.type);
  if (!isStarred) return (READERS.get(node.type) ?? readParts)(walk, node, use);
  // The grammar often binds a star too tightly, as in `(*f)()`. It belongs to the outermost expression that it begins.
  const object = (READERS.get(node.type) ?? readParts)(walk, node, "operand");
  const { parent } = node;
  if (parent?.start === node.start && STARRED.has(parent.type)) return object;
  if (!walk.text.startsWith("**", node.start)) walk.protocol("__iter__", object, node);
  return walk.tables.derived("spread", object);
}

const STARRED = new Set(["list_splat", "dictionary_splat", "call", "attribute", "subscript", "binary_operator"]);

type Reader = (walk: Walk, node: SyntaxNode, use: ReadKind) => ExpressionId;

const READERS = new Map<string, Reader>([
  ["identifier", readName],
  ["attribute", readAttribute],
  ["call", readCall],
  ["subscript", readSubscript],
  ["string", readString],
  ["integer", readNumber],
  ["float", readNumber],
  ["true", () => SCALAR],
  ["false", () => SCALAR],
  ["ellipsis", () => SCALAR],
  ["none", () => NONE],
  ["concatenated_string", scalar(readParts)],
  ["list", (walk, node, use) => readDisplay(walk, node, "list", use)],
  ["set", (walk, node, use) => readDisplay(walk, node, "set", use)],
  ["tuple", (walk, node, use) => readDisplay(walk, node, "tuple", use)],
  ["expression_list", (walk, node, use) => readDisplay(walk, node, "tuple", use)],
  ["pattern_list", (walk, node, use) => readDisplay(walk, node, "tuple", use)],
  ["dictionary", (walk, node, use) => readDisplay(walk, node, "dict", use)],
  ["list_comprehension", (walk, node) => readComprehension(walk, node, "list")],
  ["generator_expression", (walk, node) => readComprehension(walk, node, "list")],
  ["set_comprehension", (walk, node) => readComprehension(walk, node, "set")],
  ["dictionary_comprehension", (walk, node) => readComprehension(walk, node, "dict")],
  ["list_splat", readOperand],
  ["dictionary_splat", readOperand],
  ["parenthesized_expression", (walk, node, use) => walk.expression(walk.children(node)[0], use)],
  ["await", readAwait],
  ["yield", readYield],
  ["lambda", readLambdaValue],
  ["named_expression", readWalrus],
  ["conditional_expression", readConditional],
  ["boolean_operator", readBoolean],
  ["not_operator", scalar((walk, node) => readCondition(walk, node).value)],
  ["comparison_operator", readComparison],
  ["binary_operator", readBinary],
  ["unary_operator", readUnary],
]);

function scalar(read: Reader): Reader {
  return (walk, node, use) => {
    read(walk, node, use);
    return SCALAR;
  };
}

/** For syntax whose own value does not matter, but which may hold calls. */
function readParts(walk: Walk, node: SyntaxNode): ExpressionId {
  for (const part of walk.children(node)) walk.statement(part);
  return UNKNOWN;
}

function readName(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const name = walk.textOf(node);
  const value = walk.lookUp(name);
  const read = walk.tables.get(value);
  // A local that stands for another name or attribute had its site where it was assigned.
  const isNamedHere = read.kind === "name" ? read.name === name : read.kind === "definition" || read.kind === "import";
  if (isNamedHere) walk.site(use, value, node.startLine);
  return value;
}

function readAttribute(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const [objectNode, nameNode] = walk.children(node);
  const object = walk.expression(objectNode, "operand");
  if (!nameNode) return UNKNOWN;
  const name = walk.textOf(nameNode);
  const attribute = walk.tables.attribute(object, name);
  walk.site(use, attribute, nameNode.startLine);
  return walk.frame.locals.known.get(`${object}.${name}`) ?? attribute;
}

/** Subscripts that make a type, and so may hold quoted names. */
const GENERIC = /^(?:Union|Optional|Callable|Type|List|Dict|Set|Tuple|Iterable|Iterator|Sequence|Mapping|Annotated)$/;

function readSubscript(walk: Walk, node: SyntaxNode): ExpressionId {
  const [objectNode, ...keyNodes] = walk.children(node);
  const object = walk.expression(objectNode, "operand");
  if (GENERIC.test(walk.tables.lastName(object)) && !walk.textOf(node).includes("(")) return readAnnotation(walk, node);
  const keys = keyNodes.map((key) => walk.expression(key, "operand"));
  walk.protocol("__getitem__", object, node);
  if (keyNodes[0]?.type === "slice") return walk.tables.derived("slice", object);
  return walk.tables.add({ kind: "item", object, keys }, `${object}[${keys}]`);
}

/** It may be an index, an HTTP status, or the limit of a field. */
function readNumber(walk: Walk, node: SyntaxNode): ExpressionId {
  const value = Number(walk.textOf(node).replaceAll("_", ""));
  return Number.isFinite(value) ? walk.tables.literal(value) : SCALAR;
}

function readOperand(walk: Walk, node: SyntaxNode): ExpressionId {
  return walk.expression(walk.children(node)[0], "operand");
}

/** A coroutine is taken to be its result, so `await` changes nothing. */
function readAwait(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const awaited = walk.expression(walk.children(node)[0], use);
  walk.protocol("__await__", awaited, node);
  return awaited;
}

function readYield(walk: Walk, node: SyntaxNode): ExpressionId {
  const [operand] = walk.children(node);
  const value = operand ? walk.expression(operand) : NONE;
  const delegates = /^yield\s+from\b/.test(walk.text.slice(node.start, operand?.start ?? node.start));
  if (delegates) walk.protocol("__iter__", value, node);
  const { scope } = walk.frame;
  scope.yields ??= [];
  scope.yields.push(delegates ? walk.tables.derived("element", value) : value);
  return UNKNOWN;
}

function readLambdaValue(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const lambda = readLambda(walk, node);
  walk.site(use, lambda, node.startLine);
  return lambda;
}

function readWalrus(walk: Walk, node: SyntaxNode): ExpressionId {
  const [name, source] = walk.children(node);
  const value = walk.expression(source);
  walk.bind(walk.textOf(name), value);
  return value;
}

function readConditional(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const [consequence, test, alternative] = walk.children(node);
  const { whenTrue, whenFalse } = readCondition(walk, test);
  return walk.tables.either([
    assuming(walk, whenTrue, () => walk.expression(consequence, use)),
    assuming(walk, whenFalse, () => walk.expression(alternative, use)),
  ]);
}

function readBoolean(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const [leftNode, rightNode] = walk.children(node);
  if (isConjunction(walk, node)) {
    // The left side is the result only when it is false, and then there is nothing to call on it.
    const { whenTrue } = readCondition(walk, leftNode);
    return assuming(walk, whenTrue, () => walk.expression(rightNode, use));
  }
  const left = walk.expression(leftNode, use);
  walk.protocol("__bool__", left, leftNode ?? node);
  return walk.tables.either([left, assuming(walk, [], () => walk.expression(rightNode, use))]);
}

function readBinary(walk: Walk, node: SyntaxNode): ExpressionId {
  const [left, right] = walk.children(node);
  return operate(walk, node, walk.expression(left, "operand"), walk.expression(right, "operand"));
}
