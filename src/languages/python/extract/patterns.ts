// Reads `match` statements and binds what their patterns capture.
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import { readCondition } from "./conditions.ts";
import type { Walk } from "./walk.ts";

export function readMatch(walk: Walk, node: SyntaxNode): void {
  const subjects = [...walk.children(node)];
  const body = subjects.pop();
  const values = subjects.map((subject) => walk.expression(subject, "operand"));
  const subject = values.length === 1 ? (values[0] ?? UNKNOWN) : UNKNOWN;
  const subjectName =
    subjects.length === 1 && subjects[0]?.type === "identifier" ? walk.textOf(subjects[0]) : undefined;
  for (const clause of body ? walk.children(body) : []) {
    walk.frame.locals.perhaps(() => readCase(walk, walk.children(clause), subject, subjectName));
  }
}

function readCase(
  walk: Walk,
  parts: readonly SyntaxNode[],
  subject: ExpressionId,
  subjectName: string | undefined,
): void {
  const patternCount = parts.filter((part) => part.type === "case_pattern").length;
  for (const part of parts) {
    if (part.type === "if_clause") readCondition(walk, walk.children(part)[0]);
    else if (part.type !== "case_pattern") walk.statement(part);
    else if (patternCount > 1) readPattern(walk, part, walk.tables.derived("element", subject));
    else {
      const matched = readPattern(walk, part, subject);
      if (subjectName && matched !== subject) walk.frame.locals.known.set(subjectName, matched);
    }
  }
}

/** Gives the subject as the pattern narrows it. */
function readPattern(walk: Walk, node: SyntaxNode | undefined, subject: ExpressionId): ExpressionId {
  let matched = subject;
  if (node) {
    walk.nested(node, () => {
      matched = matchPattern(walk, node, subject);
    });
  }
  return matched;
}

function matchPattern(walk: Walk, node: SyntaxNode, subject: ExpressionId): ExpressionId {
  const { tables } = walk;
  const parts = walk.children(node);
  switch (node.type) {
    case "case_pattern":
    case "union_pattern":
      return parts.length === 0 ? subject : tables.either(parts.map((part) => readPattern(walk, part, subject)));
    case "as_pattern": {
      const matched = readPattern(walk, parts[0], subject);
      walk.bind(walk.textOf(parts[1]), matched);
      return matched;
    }
    case "class_pattern": {
      const matched = tables.add({ kind: "typed", annotation: readDottedName(walk, parts[0]), value: subject });
      for (const part of parts.slice(1)) {
        readPattern(walk, part, part.children[0]?.type === "keyword_pattern" ? matched : UNKNOWN);
      }
      return matched;
    }
    case "keyword_pattern":
      readPattern(walk, parts[1], tables.attribute(subject, walk.textOf(parts[0])));
      return subject;
    case "dotted_name":
    case "splat_pattern":
      if (parts.length === 1) walk.bind(walk.textOf(parts[0]), node.type === "dotted_name" ? subject : UNKNOWN);
      else if (parts.length > 1) readDottedName(walk, node);
      return subject;
    default: {
      const inner = node.type === "dict_pattern" ? UNKNOWN : tables.derived("element", subject);
      for (const part of parts) readPattern(walk, part, inner);
      return subject;
    }
  }
}

function readDottedName(walk: Walk, node: SyntaxNode | undefined): ExpressionId {
  if (!node) return UNKNOWN;
  const [first, ...attributes] = walk.children(node);
  let value = walk.expression(first, "operand");
  for (const attribute of attributes) {
    value = walk.tables.attribute(value, walk.textOf(attribute));
    walk.site("operand", value, attribute.startLine);
  }
  return value;
}
