// The syntax tree of masked text, as far as extraction reads it.
import type { Grammar, SyntaxNode } from "../../syntax.ts";
import { squeeze } from "../mask/squeeze.ts";

/** A named node. */
export interface Syntax extends Pick<SyntaxNode, "type" | "field" | "start" | "end"> {
  readonly children: Syntax[];
}

/** Nesting beyond this is not read as syntax. It bounds the recursion of extraction and of resolution. */
export const MAX_NESTING = 200;

/** `shift` is added to every offset. A tree is damaged if it has errors, or was cut at `MAX_NESTING`. */
export function parseToTree(
  text: string,
  grammar: Grammar,
  shift = 0,
): { root: Syntax; isDamaged: boolean; cuts: readonly Syntax[] } {
  const { text: squeezed, offsetOf } = squeeze(text, shift);
  const { root, hasError, cuts } = grammar.parse(squeezed, { leaves: LEAVES, maxDepth: MAX_NESTING, offsetOf });
  const whole = { ...root, type: "translation_unit", start: shift, end: text.length + shift };
  return { root: whole, isDamaged: hasError || cuts.length > 0, cuts };
}

export function child(node: Syntax | undefined, field: string): Syntax | undefined {
  return node?.children.find((each) => each.field === field);
}

export function childOfType(node: Syntax | undefined, type: string): Syntax | undefined {
  return node?.children.find((each) => each.type === type);
}

/** Nodes whose text says all that extraction needs. */
const LEAVES = new Set(
  `identifier field_identifier type_identifier namespace_identifier primitive_type sized_type_specifier number_literal
   string_literal raw_string_literal char_literal concatenated_string type_qualifier storage_class_specifier this true
   false null access_specifier template_type template_function template_method template_parameter_list type_descriptor
   sizeof_expression break_statement continue_statement`.split(/\s+/),
);
