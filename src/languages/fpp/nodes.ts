// Reads names, strings and lines off the nodes of an FPP syntax tree.
import type { Node } from "web-tree-sitter";
import type { Span } from "../facts.ts";
import type { Mention } from "./members.ts";

export function spanOf(node: Node): Span {
  return { startLine: node.startPosition.row + 1, endLine: node.endPosition.row + 1 };
}

/** The node's tokens, without the comments and line continuations between them. */
function tokensOf(node: Node): string[] {
  if (node.isExtra) return [];
  return node.childCount === 0 ? [node.text] : node.children.flatMap(tokensOf);
}

/** `$x` is how FPP writes a name that is also a keyword. */
export function nameOf(node: Node): string {
  return tokensOf(node).join("").replaceAll("$", "");
}

export function mentionOf(node: Node): Mention {
  return { name: nameOf(node), line: node.startPosition.row + 1 };
}

export function nameIn(node: Node, field: string): string | undefined {
  const child = node.childForFieldName(field);
  return child ? nameOf(child) : undefined;
}

/** A run of keywords, such as `warning high`. */
export function phraseIn(node: Node, field: string): string | undefined {
  const child = node.childForFieldName(field);
  return child ? tokensOf(child).join(" ") : undefined;
}

/** The value of a string literal. Each line of it stays on its line. */
export function stringIn(node: Node, field: string): string | undefined {
  const literal = node.childForFieldName(field)?.text;
  const quotes = literal?.startsWith('"""') ? 3 : 1;
  return literal?.slice(quotes, -quotes).replace(/\\(.)/gs, "$1");
}

export function childrenOfType(node: Node, type: string): Node[] {
  return node.namedChildren.filter((child) => child.type === type);
}
