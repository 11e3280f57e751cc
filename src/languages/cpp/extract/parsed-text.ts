// A file, or a fragment made from a macro, with its syntax tree.
import { countWhile } from "../../../support/collections.ts";
import type { Grammar } from "../../syntax.ts";
import { type Attribute, type ExpandDecoration, readAttributes } from "../mask/attributes.ts";
import { type Masked, mask } from "../mask/index.ts";
import { compact } from "../spelling.ts";
import { parseInPieces } from "./pieces.ts";
import { parseToTree, type Syntax } from "./tree.ts";

export class ParsedText {
  readonly source: string;
  readonly masked: Masked;
  readonly root: Syntax;
  /** Whether the tree may lack something that the text has. */
  readonly isDamaged: boolean;
  /** What is nested too deeply to be read. */
  readonly cuts: readonly Syntax[];
  /** The line in the file for an offset in this text. */
  readonly lineAt: (offset: number) => number;
  /** In a damaged text, the offsets at which the names end that extraction has accounted for. */
  readonly understood = new Set<number>();
  /** Whoever knows the file's macros sets it, before `attributes` is read. */
  expandDecoration: ExpandDecoration | undefined;
  readonly isC: boolean;
  readonly #grammar: Grammar;
  #attributes: readonly Attribute[] | undefined;

  constructor(source: string, grammar: Grammar, isC: boolean, lineAt = lineFinder(source)) {
    this.isC = isC;
    this.#grammar = grammar;
    this.source = source;
    this.masked = mask(source, isC);
    this.lineAt = lineAt;
    const { root, isDamaged, cuts } = parseToTree(this.masked.text, grammar);
    this.isDamaged = isDamaged;
    this.cuts = cuts;
    this.root = isDamaged && this.#isDerailed(root) ? parseInPieces(this.masked, grammar) : root;
  }

  get attributes(): readonly Attribute[] {
    this.#attributes ??= readAttributes(this.masked.editor, this.expandDecoration);
    return this.#attributes;
  }

  /** Parses other text in the same dialect. */
  fragment(source: string, lineAt: ParsedText["lineAt"]): ParsedText {
    return new ParsedText(source, this.#grammar, this.isC, lineAt);
  }

  /** The text of a node, without needless spaces. */
  textOf(node: Syntax | undefined): string {
    return node ? this.between(node.start, node.end) : "";
  }

  between(start: number, end: number): string {
    const text = this.masked.text.slice(start, end);
    return compact(
      text.includes("$") ? text.replace(/\$+/g, (run, at) => this.source.substr(start + at, run.length)) : text,
    );
  }

  /** The text of a name, which is noted as understood. */
  nameOf(node: Syntax): string {
    this.understand(node);
    return this.textOf(node);
  }

  understand(name: Syntax): void {
    if (this.isDamaged) this.understood.add(name.end);
  }

  linesOf({ start, end }: { start: number; end: number }): [startLine: number, endLine: number] {
    return [this.lineAt(start), this.lineAt(Math.max(start, end - 1))];
  }

  /** Whether an error lies outside the bodies of functions, or the tree disagrees with the braces on where one ends. */
  #isDerailed(root: Syntax): boolean {
    const { tokens, partners } = this.masked.editor;
    const endsRightly = ({ start, end }: Syntax) =>
      tokens[partners[countWhile(tokens, (token) => token.start < start)] ?? -1]?.end === end;
    const visit = (node: Syntax, isDeclarationLevel: boolean): boolean => {
      if (node.type === "compound_statement") return isDeclarationLevel || !endsRightly(node);
      const holdsDeclarations = /^translation_unit$|declaration_list$/.test(node.type);
      if (node.type === "ERROR" || (holdsDeclarations && node !== root && !endsRightly(node))) return true;
      return node.children.some((each) => visit(each, holdsDeclarations));
    };
    return visit(root, true);
  }
}

/** Gives the line of each offset in a text that begins on `firstLine`. */
export function lineFinder(text: string, firstLine = 1): (offset: number) => number {
  const newlines: number[] = [];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) newlines.push(at);
  let index = 0;
  // Nearly every offset is close to the one before it.
  return (offset) => {
    if ((newlines[index] ?? offset) < offset || (newlines[index - 1] ?? -1) >= offset) {
      index = countWhile(newlines, (newline) => newline < offset);
    }
    return firstLine + index;
  };
}
