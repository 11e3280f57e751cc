// A plain copy of a syntax tree. Nearly every node is read, most of them several times, and each read of a
// tree-sitter node is a call into WebAssembly: one cursor pass is much the cheaper.
import type { Node } from "web-tree-sitter";
import type { Grammar } from "../../syntax.ts";
import { compact } from "../spelling.ts";
import { type Masked, mask } from "./mask.ts";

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
export const MAX_NESTING = 300;

/** A file, or a fragment made from a macro, with its tree. */
export class ParsedText {
  readonly source: string;
  readonly masked: Masked;
  readonly root: Syntax;
  /** Whether the tree has errors, or was cut at `MAX_NESTING`. */
  readonly isDamaged: boolean;
  /** The line in the file for an offset in this text. */
  readonly lineAt: (offset: number) => number;
  /** The offsets at which the names end that extraction has accounted for. */
  readonly understood = new Set<number>();

  constructor(source: string, grammar: Grammar, isC: boolean, lineAt: (offset: number) => number) {
    this.source = source;
    this.masked = mask(source, isC);
    this.lineAt = lineAt;
    [this.root, this.isDamaged] = grammar.parse(this.masked.text, copyTree);
  }

  /** The text of a node, without needless spaces. */
  textOf(node: Syntax | undefined): string {
    return node ? this.between(node.start, node.end) : "";
  }

  between(start: number, end: number): string {
    const text = this.masked.text.slice(start, end);
    // The mask spells with dollars what the grammar would not take for an identifier.
    return compact(text.startsWith("$") ? this.source.slice(start, end) : text);
  }

  /** The text of a name, which is noted as understood. */
  nameOf(node: Syntax): string {
    this.understood.add(node.end);
    return this.textOf(node);
  }

  linesOf({ start, end }: { start: number; end: number }): [startLine: number, endLine: number] {
    return [this.lineAt(start), this.lineAt(Math.max(start, end - 1))];
  }
}

export function child(node: Syntax | undefined, field: string): Syntax | undefined {
  return node?.children.find((each) => each.field === field);
}

export function childOfType(node: Syntax | undefined, type: string): Syntax | undefined {
  return node?.children.find((each) => each.type === type);
}

/** Gives the line of each offset in a text that begins on `firstLine`. */
export function lineFinder(text: string, firstLine = 1): (offset: number) => number {
  const newlines: number[] = [];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) newlines.push(at);
  return (offset) => {
    let [low, high] = [0, newlines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((newlines[middle] ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return firstLine + low;
  };
}

/** Nodes whose text says all that extraction needs. */
const LEAVES = new Set(
  `identifier field_identifier type_identifier namespace_identifier primitive_type sized_type_specifier number_literal
   string_literal raw_string_literal char_literal concatenated_string type_qualifier storage_class_specifier this true
   false null access_specifier template_argument_list break_statement continue_statement`.split(/\s+/),
);

/** By type id: the name of a named node, or null for a token. */
const typeNames = new Map<number, string | null>();

function copyTree(node: Node): [root: Syntax, isDamaged: boolean] {
  const root: Syntax = { type: node.type, field: null, start: 0, end: node.endIndex, children: [] };
  const ancestors = [root];
  const cursor = node.walk();
  let isDamaged = node.hasError;
  for (let more = cursor.gotoFirstChild(); more; ) {
    const typeId = cursor.nodeTypeId;
    if (!typeNames.has(typeId)) typeNames.set(typeId, cursor.nodeIsNamed ? cursor.nodeType : null);
    const type = typeNames.get(typeId);
    if (type) {
      const copy = {
        type,
        field: cursor.currentFieldName,
        start: cursor.startIndex,
        end: cursor.endIndex,
        children: [],
      };
      ancestors.at(-1)?.children.push(copy);
      if (ancestors.length >= MAX_NESTING) isDamaged = true;
      else if (!LEAVES.has(type) && cursor.gotoFirstChild()) {
        ancestors.push(copy);
        continue;
      }
    }
    while (more && !cursor.gotoNextSibling()) {
      ancestors.pop();
      more = ancestors.length > 0 && cursor.gotoParent();
    }
  }
  cursor.delete();
  return [root, isDamaged];
}
