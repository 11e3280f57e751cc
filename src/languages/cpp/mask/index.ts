// Rewrites what would confuse the grammar, without moving anything: comments, directives and uses of macros.
// A macro's definition is usually in another file, so its uses are recognised by their shape alone.
import { type Braces, bracesAfter, CODE, DECLARATIONS, isAccessLabel } from "./braces.ts";
import { maskDecorations } from "./decorations.ts";
import { type Directives, type MacroDefinition, readDirectives } from "./directives.ts";
import { TokenEditor } from "./editor.ts";
import { maskGrammarGaps, maskOddArguments, maskOperatorName } from "./grammar-gaps.ts";
import { type Invocation, maskBareStatement, maskInvocation } from "./invocations.ts";
import type { TemplateHead } from "./template-heads.ts";
import { isIdentifier, looksLikeMacro, type PreprocessorToken, tokenize } from "./tokens.ts";

export interface Masked extends Omit<Directives, "tokens"> {
  readonly text: string;
  readonly editor: TokenEditor;
  /** Macros used where a declaration should stand. They are blank in the masked text. */
  readonly invocations: readonly Invocation[];
  /** Macros that are whole statements without a semicolon. They are blank too. */
  readonly bareStatements: readonly PreprocessorToken[];
  /** Each `template <…>`, by its offset. Its parameters are blank too. */
  readonly templateHeads: ReadonlyMap<number, TemplateHead>;
}

/** In C, words that only C++ reserves are identifiers. */
export function mask(source: string, isC = false, all = tokenize(source)): Masked {
  const { tokens, ...directives } = readDirectives(all);
  const editor = new TokenEditor(source, tokens);
  const templateHeads = maskGrammarGaps(editor, isC);
  const uses = maskMacros(editor, directives.macros);
  return { ...directives, text: editor.render(), editor, templateHeads, ...uses };
}

/** What a shape means depends on whether it stands among declarations or in code, so this follows the braces. */
function maskMacros(
  editor: TokenEditor,
  macros: readonly MacroDefinition[],
): Pick<Masked, "invocations" | "bareStatements"> {
  const bareStatements: PreprocessorToken[] = [];
  const invocations: Invocation[] = [];
  const enclosing: Braces[] = [];
  let braces = DECLARATIONS;
  let statementStart = 0;
  /** The index at which the initializer or default argument now being read ends. */
  let initializerEnd = 0;
  let parenthesesEnd = 0;

  for (let at = 0; at < editor.tokens.length; at++) {
    const invoked = braces.holdsDeclarations && at === statementStart && maskInvocation(editor, at, braces, macros);
    if (invoked) {
      invocations.push(invoked.invocation);
      statementStart = invoked.next;
    }
    if (!braces.holdsDeclarations && at === statementStart && maskBareStatement(editor, at)) {
      bareStatements.push(...editor.tokens.slice(at, ++statementStart));
    }
    if (editor.isHidden(at)) continue;
    const text = editor.textAt(at);
    const isDeclaration = braces.holdsDeclarations && at >= initializerEnd;
    if (text === "{") {
      enclosing.push(braces);
      braces = at < initializerEnd ? CODE : bracesAfter(editor, statementStart, at);
    } else if (text === "}") braces = enclosing.pop() ?? braces;
    else if (text === "=" && isDeclaration && editor.textAt(at - 1) !== "operator") {
      initializerEnd = at < parenthesesEnd ? parenthesesEnd - 1 : Number.POSITIVE_INFINITY;
    } else if (text === "(" && isDeclaration) parenthesesEnd = Math.max(parenthesesEnd, editor.afterBrackets(at));
    else if (text === "(" && isIdentifier(editor.tokens[at - 1])) maskOddArguments(editor, at);
    else if (text === "operator" && !braces.holdsDeclarations) maskOperatorName(editor, at);
    else if (!braces.holdsDeclarations && at === statementStart && beginsMacroBlock(editor, at))
      editor.respell(at, `${text};`);
    else {
      maskDecorations(editor, at, isDeclaration ? braces : CODE);
      // Only its definition tells whether a macro on a line of its own decorates what follows, or declares more.
      const standsAlone = isDeclaration && at === statementStart && editor.isHidden(at) && editor.endsLine(at);
      if (standsAlone) invocations.push({ name: text, args: [], start: editor.tokens[at]?.start ?? 0, text });
    }

    if (
      text === ";" ||
      text === "{" ||
      text === "}" ||
      isAccessLabel(editor, at) ||
      (text === ":" && /^(case|default)$/.test(editor.textAt(statementStart)))
    ) {
      statementStart = at + 1;
      initializerEnd = 0;
    }
  }
  return { invocations, bareStatements };
}

/** `TRY {` would read as a braced initializer. */
function beginsMacroBlock(editor: TokenEditor, at: number): boolean {
  const isSpaced = editor.source[editor.tokens[at]?.end ?? 0] === " ";
  return (
    editor.textAt(at + 1) === "{" &&
    isSpaced &&
    looksLikeMacro(editor.textAt(at)) &&
    editor.textAt(editor.afterBrackets(at + 1) - 2) !== ","
  );
}
