import type { Node, Query } from "web-tree-sitter";

/** A loaded tree-sitter grammar, as extraction sees it. */
export interface Grammar {
  /** Parses `text` and hands the root to `read`. The tree is freed afterwards, so no node may outlive the call. */
  parse<Result>(text: string, read: (root: Node) => Result): Result;
  /** `queries/<language>/<name>.scm`, compiled once. */
  query(name: string): Query;
}
