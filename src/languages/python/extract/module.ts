// Extracts the facts of one Python source file.
// Value flow needs nearly every node, so the tree is descended once; that measures faster than capturing it by query.
import type { Node } from "web-tree-sitter";
import type { Facts } from "../../facts.ts";
import type { Grammar } from "../../syntax.ts";
import type { PythonDetail } from "../detail.ts";
import { readExpression } from "./expressions.ts";
import { readStatement } from "./statements.ts";
import { reportUnparsed } from "./unparsed.ts";
import { spanOf, Walk } from "./walk.ts";

export function extractModule(text: string, grammar: Grammar): Facts<PythonDetail> {
  return grammar.parse(text, (root) => {
    const walk = new Walk(text, root, { expression: readExpression, statement: readStatement });
    walk.statement(root);
    if (root.hasError) reportErrors(walk, root, grammar);
    return walk.tables.finish();
  });
}

function reportErrors(walk: Walk, root: Node, grammar: Grammar): void {
  const lines = walk.text.split("\n");
  let reportedUpTo = 0;
  for (const { node } of grammar.query("errors").captures(root)) {
    const span = spanOf(node);
    if (span.endLine <= reportedUpTo) continue;
    reportedUpTo = span.endLine;
    // Whole lines, because the error may be only the bracket of a call whose name was read as something else.
    reportUnparsed(walk.tables, lines.slice(span.startLine - 1, span.endLine).join("\n"), span);
  }
}
