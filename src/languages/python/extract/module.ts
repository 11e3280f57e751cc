// Extracts the facts of one Python source file.
import type { Facts, Span } from "../../facts.ts";
import { overlapping } from "../../spans.ts";
import type { Grammar, SyntaxNode } from "../../syntax.ts";
import type { PythonDetail } from "../detail.ts";
import { readExpression } from "./expressions.ts";
import { HEADER, logicalLinesOf, withBlanked } from "./repair.ts";
import { readStatement } from "./statements.ts";
import { reportUnparsed } from "./unparsed.ts";
import { Walk } from "./walk.ts";

export function extractModule(text: string, grammar: Grammar): Facts<PythonDetail> {
  const attempt = (blanked: readonly Span[], accepts: (errors: readonly Span[]) => boolean) => {
    const source = blanked.length > 0 ? withBlanked(text, blanked) : text;
    const tree = grammar.parse(source);
    const errors = outermost(tree.errors);
    return accepts(errors) ? read(source, tree.root, text, [...blanked, ...errors]) : errors;
  };
  const whole = attempt([], (errors) => errors.length === 0);
  if (!Array.isArray(whole)) return whole;

  // First the statements with unbalanced brackets go; then, if a definition is still lost, all in the errors around it.
  const lines = text.split("\n");
  const statements = logicalLinesOf(text);
  const hidesDefinition = (error: Span) => HEADER.test(textAt(lines, error));
  const unbalanced = statements.filter(({ isBalanced }) => !isBalanced);
  const balanced = attempt(unbalanced, (errors) => !errors.some(hidesDefinition));
  if (!Array.isArray(balanced)) return balanced;

  const lost = balanced.filter(hidesDefinition);
  const blanked = statements.filter((statement) => !statement.isBalanced || overlapping(lost, statement).length > 0);
  const source = withBlanked(text, blanked);
  const { root, errors } = grammar.parse(source);
  return read(source, root, text, [...blanked, ...outermost(errors)]);
}

function read(source: string, root: SyntaxNode, original: string, broken: readonly Span[]): Facts<PythonDetail> {
  const walk = new Walk(source, root, { expression: readExpression, statement: readStatement });
  walk.statement(root);
  const lines = broken.length > 0 ? original.split("\n") : [];
  for (const { startLine, endLine } of broken.toSorted((a, b) => a.startLine - b.startLine)) {
    // Whole lines, because an error may be only the bracket of a call whose name was read as something else.
    reportUnparsed(walk.tables, textAt(lines, { startLine, endLine }), { startLine, endLine });
  }
  return walk.tables.finish();
}

function outermost(all: readonly Span[]): Span[] {
  const errors: Span[] = [];
  for (const span of all) if (span.endLine > (errors.at(-1)?.endLine ?? 0)) errors.push(span);
  return errors;
}

function textAt(lines: readonly string[], { startLine, endLine }: Span): string {
  return lines.slice(startLine - 1, endLine).join("\n");
}
