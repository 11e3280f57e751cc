// Syntax trees as plain data. Only `grammars.ts` and `tree-reader.ts` know the parser.
import type { Span } from "./facts.ts";
import type { Query } from "./query.ts";

/** A loaded tree-sitter grammar, as extraction sees it. */
export interface Grammar {
  /** Throws `ParseBudgetError` for a text that takes far more steps than its length can explain. */
  parse(text: string, options?: TreeOptions): SyntaxTree;
  /** `queries/<language>/<name>.scm`, read once. */
  query(name: string): Query;
}

export interface TreeOptions {
  /** Keep keywords and punctuation, and the text of each leaf. */
  readonly withTokens?: boolean;
  /** The types of the nodes whose children are not wanted. */
  readonly leaves?: ReadonlySet<string>;
  /** Nodes this far below the root lose their children. */
  readonly maxDepth?: number;
  /** Maps offsets back to the text from which the parsed one was made. Lines stay those of the parsed text. */
  readonly offsetOf?: (offset: number) => number;
}

export interface SyntaxTree {
  readonly root: SyntaxNode;
  readonly hasError: boolean;
  /** What the parser gave up on or had to invent, outer before inner. */
  readonly errors: readonly Span[];
  /** The nodes whose children lie past `maxDepth`. */
  readonly cuts: readonly SyntaxNode[];
}

/** Offsets in UTF-16 code units; the end is exclusive. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** Its span is the lines of its first and last characters. */
export interface SyntaxNode extends Extent, Span {
  /** For a keyword or punctuation, its spelling. */
  readonly type: string;
  readonly isNamed: boolean;
  /** It may stand anywhere, as a comment does. */
  readonly isExtra: boolean;
  /** Its role in its parent. */
  readonly field: string | undefined;
  /** Empty unless it is a leaf of a tree `withTokens`. */
  readonly text: string;
  readonly parent: SyntaxNode | undefined;
  readonly children: SyntaxNode[];
}

export class ParseBudgetError extends Error {}

/** A node and all below it, in source order, outer before inner. */
export function descendantsOf(root: SyntaxNode): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    for (let i = node.children.length - 1; i >= 0; i--) pending.push(node.children[i] as SyntaxNode);
  }
  return nodes;
}

export function descendantsOfType(root: SyntaxNode, type: string): SyntaxNode[] {
  return descendantsOf(root).filter((node) => node.type === type);
}
