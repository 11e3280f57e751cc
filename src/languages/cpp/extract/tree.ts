// A plain copy of a syntax tree. Nearly every node is read, most of them several times, and each read of a
// tree-sitter node is a call into WebAssembly: one pass with a cursor is much the cheaper.
import type { Node } from "web-tree-sitter";
import type { Grammar } from "../../syntax.ts";
import { squeeze } from "./squeeze.ts";

/** A named node. */
export interface Syntax {
  readonly type: string;
  /** Its role in its parent. */
  readonly field: string | null | undefined;
  readonly start: number;
  readonly end: number;
  readonly children: Syntax[];
}

/** Nesting beyond this is not read as syntax. It bounds the recursion of extraction and of resolution. */
export const MAX_NESTING = 200;

/** `shift` is added to every offset. A tree is damaged if it has errors, or was cut at `MAX_NESTING`. */
export function parseToTree(text: string, grammar: Grammar, shift = 0): { root: Syntax; isDamaged: boolean } {
  const { text: squeezed, offsets } = squeeze(text);
  const root: Syntax = { type: "translation_unit", field: null, start: shift, end: text.length + shift, children: [] };
  // A node ends at a token, and the first blank after a token is kept. So ends map as starts do.
  const isDamaged = grammar.parse(squeezed, (node) =>
    copyInto(root, node, (at) => (offsets[at] ?? text.length) + shift),
  );
  return { root, isDamaged };
}

/** Says whether the tree is damaged. */
function copyInto(root: Syntax, node: Node, offsetOf: (index: number) => number): boolean {
  const ancestors = [root];
  const cursor = node.walk();
  let parent = root;
  let isDamaged = node.hasError;
  for (let more = cursor.gotoFirstChild(); more; ) {
    const typeId = cursor.nodeTypeId;
    kinds[typeId] ??= kindOf(cursor.nodeIsNamed ? cursor.nodeType : "");
    const { type, isLeaf } = kinds[typeId];
    if (type) {
      const field = LISTS.has(parent.type) ? null : cursor.currentFieldName;
      const copy = { type, field, start: offsetOf(cursor.startIndex), end: offsetOf(cursor.endIndex), children: [] };
      parent.children.push(copy);
      if (ancestors.length >= MAX_NESTING) isDamaged = true;
      else if (!isLeaf && cursor.gotoFirstChild()) {
        parent = copy;
        ancestors.push(copy);
        continue;
      }
    }
    while (more && !cursor.gotoNextSibling()) {
      ancestors.pop();
      parent = ancestors.at(-1) ?? root;
      more = ancestors.length > 0 && cursor.gotoParent();
    }
  }
  cursor.delete();
  return isDamaged;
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

/** Nodes whose children have no roles. */
const LISTS = new Set(
  `translation_unit declaration_list field_declaration_list compound_statement expression_statement return_statement
   argument_list parameter_list initializer_list parenthesized_expression`.split(/\s+/),
);

/** By type id. A token has no type. */
const kinds: Record<number, { type: string; isLeaf: boolean }> = {};

function kindOf(type: string): { type: string; isLeaf: boolean } {
  return { type, isLeaf: LEAVES.has(type) };
}
