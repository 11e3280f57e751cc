// Parses a file one declaration at a time. The grammar's recovery from an error can swallow all that follows it;
// here the braces say where each declaration and body ends, so an error costs no more than one of them.
import type { Grammar } from "../../syntax.ts";
import { type Braces, bracesAfter, CODE, DECLARATIONS, isAccessLabel } from "../mask/braces.ts";
import type { Masked } from "../mask/index.ts";
import { isIdentifier } from "../mask/tokens.ts";
import { child, MAX_NESTING, parseToTree, type Syntax } from "./tree.ts";

/** One declaration, as indexes of tokens. */
interface Piece {
  readonly first: number;
  readonly end: number;
  /** The brace that opens its body, and what that holds. */
  readonly open?: number;
  readonly braces?: Braces;
}

/** Enough for the declarations of the parameters of an old-style definition. */
const MAX_OLD_STYLE_TOKENS = 120;

export function parseInPieces(masked: Masked, grammar: Grammar): Syntax {
  const children = new PieceParser(masked, grammar).declarations(0, masked.editor.tokens.length, DECLARATIONS, 0);
  return node("translation_unit", 0, masked.text.length, children);
}

class PieceParser {
  readonly #masked: Masked;
  readonly #grammar: Grammar;

  constructor(masked: Masked, grammar: Grammar) {
    this.#masked = masked;
    this.#grammar = grammar;
  }

  declarations(first: number, end: number, braces: Braces, depth: number): Syntax[] {
    const nodes: Syntax[] = [];
    for (let at = first; at < end && depth < MAX_NESTING / 4; ) {
      const piece = this.#masked.editor.isHidden(at) ? undefined : this.#pieceAt(at, end);
      if (piece) for (const each of this.#parsePiece(piece, braces, depth)) nodes.push(each);
      at = piece?.end ?? at + 1;
    }
    return nodes;
  }

  #pieceAt(first: number, limit: number): Piece {
    const { editor } = this.#masked;
    let body: Pick<Piece, "open" | "braces"> = {};
    let isInitializer = false;
    for (let at = first; at < limit; at = editor.afterBrackets(at)) {
      const text = editor.isHidden(at) ? "" : editor.textAt(at);
      if ((text === ";" && !this.#continuesOldStyle(first, at)) || text === "}" || isAccessLabel(editor, at)) {
        return { first, end: at + 1, ...body };
      }
      isInitializer ||= text === "=" && editor.textAt(at - 1) !== "operator";
      if (text !== "{" || isInitializer) continue;
      const braces = bracesAfter(editor, first, at);
      const end = (editor.partners[at] ?? -1) < 0 ? limit : editor.afterBrackets(at);
      // Braces may also initialize a member, or close a `try` whose handlers follow.
      if (braces === CODE && /^(,|\{|;|catch)$/.test(editor.textAt(end)) && editor.textAt(at - 1) !== ")") continue;
      body = { open: at, braces };
      if (braces.className === undefined) return { first, end, ...body };
    }
    return { first, end: limit, ...body };
  }

  /** `int copy(from, to) char *from; char *to; {` */
  #continuesOldStyle(first: number, semicolon: number): boolean {
    const { editor } = this.#masked;
    for (let at = semicolon + 1; at < semicolon + MAX_OLD_STYLE_TOKENS; at++) {
      const text = editor.textAt(at);
      if (text === "{") return editor.textAt(at - 1) === ";" && this.#parameterListOf(first, semicolon) !== undefined;
      if (text === "}" || text === "") break;
    }
    return false;
  }

  #parsePiece({ first, end, open, braces }: Piece, around: Braces, depth: number): Syntax[] {
    const { text, editor } = this.#masked;
    const [start, stop] = [this.#startOf(first), this.#startOf(end - 1) + editor.textAt(end - 1).length];
    const wrapper = around.className === undefined ? "" : "struct S{";
    if (open === undefined || !braces) return this.#parse(text.slice(start, stop), start, wrapper);

    const isClosed = (editor.partners[open] ?? -1) >= 0;
    const close = isClosed ? editor.afterBrackets(open) - 1 : end;
    const [bodyStart, bodyEnd] = [this.#startOf(open), isClosed ? this.#startOf(close) + 1 : stop + 1];
    const hollow = `${text.slice(start, bodyStart + 1)}${" ".repeat(bodyEnd - bodyStart - 2)}}${text.slice(bodyEnd, stop)}`;
    const nodes = this.#parse(hollow, start, wrapper);
    const body = findNode(nodes, bodyStart, bodyEnd);
    if (body?.type === "enumerator_list") return this.#parse(text.slice(start, stop), start, wrapper);
    const contents = braces.holdsDeclarations
      ? this.declarations(open + 1, close, braces, depth + 1)
      : this.#parse(text.slice(bodyStart + 1, bodyEnd - 1), bodyStart + 1, "void f(){");
    const isUnderstood = braces.holdsDeclarations || isSoundDefinition(nodes, body);
    const definition = isUnderstood
      ? undefined
      : this.#assembleDefinition(first, open, node("compound_statement", bodyStart, bodyEnd, contents));
    if (definition) return [definition];
    for (const each of contents) (body?.children ?? nodes).push(each);
    return nodes;
  }

  /** A function whose head the grammar cannot read still has a name, a body and, usually, parameters. */
  #assembleDefinition(first: number, open: number, body: Syntax): Syntax | undefined {
    const { editor, text } = this.#masked;
    const list = this.#parameterListOf(first, open);
    if (list === undefined) return undefined;
    let nameStart = list - 1;
    while (editor.textAt(nameStart - 1) === "~") nameStart--;
    while (editor.textAt(nameStart - 1) === "::" && isIdentifier(editor.tokens[nameStart - 2])) nameStart -= 2;
    const start = this.#startOf(nameStart);
    const head = text.slice(start, this.#startOf(editor.afterBrackets(list) - 1) + 1);
    const listOffset = this.#startOf(list) - start;
    const withoutParameters = `${head.slice(0, listOffset + 1)}${" ".repeat(head.length - listOffset - 2)})`;
    for (const attempt of [head, withoutParameters]) {
      const nodes = this.#parse(`${attempt}{}`, start, "", "int ");
      const declarator = nodes.length === 1 && !hasError(nodes) ? child(nodes[0], "declarator") : undefined;
      if (declarator) return node(MISREAD_DEFINITION, this.#startOf(first), body.end, [declarator, body]);
    }
    return undefined;
  }

  /** The index of the first parenthesis that follows a name. */
  #parameterListOf(first: number, end: number): number | undefined {
    const { editor } = this.#masked;
    for (let at = first; at < end; at = editor.afterBrackets(at)) {
      if (editor.textAt(at) === "<") at = Math.max(at, editor.afterAngles(at) - 1);
      const isList = editor.textAt(at) === "(" && !editor.isHidden(at) && editor.afterBrackets(at) > at + 1;
      if (isList && isIdentifier(editor.tokens[at - 1])) return at;
    }
    return undefined;
  }

  /** Parses text that stands at `offset`, inside a class or function that `wrapper` opens. */
  #parse(text: string, offset: number, wrapper: string, prefix = ""): Syntax[] {
    const shift = offset - wrapper.length - prefix.length;
    const { root } = parseToTree(`${wrapper}${prefix}${text}${wrapper && "};"}`, this.#grammar, shift);
    if (!wrapper) return root.children;
    const inside = (nodes: readonly Syntax[]): Syntax[] =>
      nodes.flatMap((each) =>
        each.start < offset ? inside(each.children) : each.start < offset + text.length ? [each] : [],
      );
    return inside(root.children);
  }

  #startOf(at: number): number {
    return this.#masked.editor.tokens[at]?.start ?? this.#masked.text.length;
  }
}

/** The type of a node made by `assembleDefinition`. Its result and parameters may be incomplete. */
export const MISREAD_DEFINITION = "misread_function_definition";

function node(type: string, start: number, end: number, children: Syntax[]): Syntax {
  return { type, field: undefined, start, end, children };
}

function findNode(nodes: readonly Syntax[], start: number, end: number): Syntax | undefined {
  const around = nodes.find((each) => each.start <= start && end <= each.end);
  return around && (around.start === start ? around : findNode(around.children, start, end));
}

/** Errors inside a parameter list or an initializer list leave the function itself clear. */
function isSoundDefinition(nodes: readonly Syntax[], body: Syntax | undefined): boolean {
  const last = nodes.at(-1);
  if (!last || !body) return false;
  if (last.type !== "function_definition")
    return last !== body && last.type !== "ERROR" && isSoundDefinition(last.children, body);
  const parts = [...last.children, ...(child(last, "declarator")?.children ?? [])];
  return !parts.some(({ type }) => type === "ERROR") && hasSignature(last);
}

function hasSignature(declaration: Syntax): boolean {
  return declaration.children.some(
    (each) => each.type.endsWith("function_declarator") || (each.type !== "compound_statement" && hasSignature(each)),
  );
}

function hasError(nodes: readonly Syntax[]): boolean {
  return nodes.some(({ type, children }) => type === "ERROR" || hasError(children));
}
