// Reads strings. Only those that could be a name or a key are kept.
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, SCALAR } from "../detail.ts";
import type { Tables } from "./tables.ts";
import type { Walk } from "./walk.ts";

const MAX_LENGTH = 80;
const QUOTED = /^([a-z]*)("""|'''|"|')(.*)\2$/is;

export function readString(walk: Walk, node: SyntaxNode): ExpressionId {
  const [, flags = "", , content = ""] = QUOTED.exec(walk.textOf(node)) ?? [];
  if (!/[ft]/i.test(flags) || !content.includes("{")) {
    return content.length > MAX_LENGTH || content.includes("\n") ? SCALAR : walk.tables.literal(content);
  }
  readInterpolations(walk, node);
  return template(walk.tables, content, content);
}

function readInterpolations(walk: Walk, node: SyntaxNode): void {
  for (const part of node.children) {
    if (part.type !== "interpolation" && part.type !== "format_expression") continue;
    const [value, ...modifiers] = walk.children(part);
    const isRepr = modifiers.some((modifier) => walk.textOf(modifier) === "!r");
    walk.protocol(isRepr ? "__repr__" : "__format__", walk.expression(value, "operand"), part);
    for (const modifier of modifiers) walk.nested(modifier, () => readInterpolations(walk, modifier));
  }
}

/** The result of `+`, `%` or `.format` (as `mod`), if an operand shows that it is a string. */
export function templateOf(tables: Tables, operator: string, left: ExpressionId, right: ExpressionId) {
  const [start, end] = [endsOf(tables, left), endsOf(tables, right)];
  if (operator === "mod" && start) return template(tables, start[0], start[1].replace(/%\w/g, "%"));
  if (operator === "add" && (start || end)) return template(tables, start?.[0] ?? "", end?.[1] ?? "");
  return undefined;
}

function endsOf(tables: Tables, id: ExpressionId): readonly [string, string] | undefined {
  const expression = tables.get(id);
  if (expression.kind === "template") return [expression.prefix, expression.suffix];
  const text = tables.stringAt(id);
  return text === undefined ? undefined : [text, text];
}

function template(tables: Tables, start: string, end: string): ExpressionId {
  const prefix = /^\w*/.exec(start.slice(0, MAX_LENGTH))?.[0] ?? "";
  const suffix = /\w*$/.exec(end.slice(-MAX_LENGTH))?.[0] ?? "";
  return tables.add({ kind: "template", prefix, suffix }, `template(${prefix},${suffix})`);
}
