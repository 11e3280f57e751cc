// Reads strings. Only those that could be a name, a key or a path are kept.
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, type ReadKind, SCALAR } from "../detail.ts";
import type { Tables } from "./tables.ts";
import type { Walk } from "./walk.ts";

const MAX_LENGTH = 120;
const QUOTED = /^([a-z]*)("""|'''|"|')(.*)\2$/is;
/** `shop.tasks.purge` or `shop.main:app` */
const DOTTED_PATH = /^[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+$/;
const WORD = /^[a-z_]\w*$/;
/** The text between the holes of a URL, a file name or a dotted path. */
const PATH_LIKE = /^\S*[/.?]\S*$/;

export function readString(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId {
  const { tables } = walk;
  const [, flags = "", , content = ""] = QUOTED.exec(walk.textOf(node)) ?? [];
  if (!/[ft]/i.test(flags) || !content.includes("{")) {
    if (content.length > MAX_LENGTH || content.includes("\n")) return SCALAR;
    const literal = tables.literal(content);
    const isListed = use === "entry" && walk.isInInitializer && WORD.test(content);
    if (isListed || (use !== "operand" && DOTTED_PATH.test(content))) walk.site("path", literal, node.startLine);
    return literal;
  }
  const values = readInterpolations(walk, node);
  const texts = node.children.filter(({ type }) => type === "string_content").map((part) => walk.textOf(part));
  const pieceOf = (part: SyntaxNode) =>
    part.type === "string_content" ? tables.literal(walk.textOf(part)) : (values.get(part) ?? []);
  return template(tables, content, content, isPath(texts.join("")) ? node.children.flatMap(pieceOf) : undefined);
}

function readInterpolations(walk: Walk, node: SyntaxNode): Map<SyntaxNode, ExpressionId> {
  const values = new Map<SyntaxNode, ExpressionId>();
  for (const part of node.children) {
    if (part.type !== "interpolation" && part.type !== "format_expression") continue;
    const [written, ...modifiers] = walk.children(part);
    const isRepr = modifiers.some((modifier) => walk.textOf(modifier) === "!r");
    const value = walk.expression(written, "operand");
    values.set(part, value);
    walk.protocol(isRepr ? "__repr__" : "__format__", value, part);
    for (const modifier of modifiers) walk.nested(modifier, () => readInterpolations(walk, modifier));
  }
  return values;
}

/** The result of `+`, `%` or `.format` (as `mod`), if an operand shows that it is a string. */
export function templateOf(tables: Tables, operator: string, left: ExpressionId, right: ExpressionId) {
  const [start, end] = [endsOf(tables, left), endsOf(tables, right)];
  const piecesIfPath = (...pieces: ExpressionId[]) =>
    pieces.some((id) => spellsPath(tables, id)) ? pieces : undefined;
  if (operator === "mod" && start) return template(tables, start[0], start[1].replace(/%\w/g, "%"), piecesIfPath(left));
  if (operator === "add" && (start || end))
    return template(tables, start?.[0] ?? "", end?.[1] ?? "", piecesIfPath(left, right));
  return undefined;
}

function isPath(text: string): boolean {
  return text.length <= MAX_LENGTH && PATH_LIKE.test(text);
}

function spellsPath(tables: Tables, id: ExpressionId): boolean {
  const expression = tables.get(id);
  return expression.kind === "template" ? expression.pieces !== undefined : isPath(tables.stringAt(id) ?? "");
}

function endsOf(tables: Tables, id: ExpressionId): readonly [string, string] | undefined {
  const expression = tables.get(id);
  if (expression.kind === "template") return [expression.prefix, expression.suffix];
  const text = tables.stringAt(id);
  return text === undefined ? undefined : [text, text];
}

function template(tables: Tables, start: string, end: string, pieces: ExpressionId[] | undefined): ExpressionId {
  const prefix = /^\w*/.exec(start.slice(0, MAX_LENGTH))?.[0] ?? "";
  const suffix = /\w*$/.exec(end.slice(-MAX_LENGTH))?.[0] ?? "";
  const identity = `template(${prefix},${suffix},${pieces ?? ""})`;
  return tables.add({ kind: "template", prefix, suffix, ...(pieces && { pieces }) }, identity);
}
