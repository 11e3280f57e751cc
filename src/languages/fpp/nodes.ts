// Reads names, strings and lines off the nodes of an FPP syntax tree.

import type { Span } from "../facts.ts";
import { descendantsOf, type SyntaxNode } from "../syntax.ts";
import type { Mention } from "./members.ts";

export function spanOf({ startLine, endLine }: SyntaxNode): Span {
  return { startLine, endLine };
}

export function childIn(node: SyntaxNode, field: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === field);
}

/** The node's tokens, without the comments and line continuations between them. */
function tokensOf(node: SyntaxNode): string[] {
  return descendantsOf(node).flatMap(({ text, isExtra }) => (text && !isExtra ? text : []));
}

/** `$x` is how FPP writes a name that is also a keyword. */
export function nameOf(node: SyntaxNode): string {
  return tokensOf(node).join("").replaceAll("$", "");
}

export function mentionOf(node: SyntaxNode): Mention {
  return { name: nameOf(node), line: node.startLine };
}

export function nameIn(node: SyntaxNode, field: string): string | undefined {
  const child = childIn(node, field);
  return child ? nameOf(child) : undefined;
}

/** A run of keywords, such as `warning high`. */
export function phraseIn(node: SyntaxNode, field: string): string | undefined {
  const child = childIn(node, field);
  return child ? tokensOf(child).join(" ") : undefined;
}

/** The value of a string literal. Each line of it stays on its line. */
export function stringIn(node: SyntaxNode, field: string): string | undefined {
  const literal = childIn(node, field)?.text;
  const quotes = literal?.startsWith('"""') ? 3 : 1;
  return literal?.slice(quotes, -quotes).replace(/\\(.)/gs, "$1");
}

export function childrenOfType(node: SyntaxNode, type: string): SyntaxNode[] {
  return node.children.filter((child) => child.isNamed && child.type === type);
}
