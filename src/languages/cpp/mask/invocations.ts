// Recognises macros that stand where a declaration should: `DEFINE_FLAG(verbose)`, `BEGIN_NAMESPACE`, `TEST(a, b) {`.
import type { Braces } from "./braces.ts";
import type { MacroDefinition } from "./directives.ts";
import type { TokenEditor } from "./editor.ts";
import { isIdentifier, isTypeToken, looksLikeMacro, type PreprocessorToken, splitArguments } from "./tokens.ts";

export interface Invocation {
  readonly name: string;
  readonly args: readonly string[];
  readonly start: number;
  /** All of it as written, with any `static` before it. */
  readonly text: string;
  /** Where the body begins, if it stands for the head of a function. */
  readonly bodyStart?: number;
}

interface MaskedInvocation {
  readonly invocation: Invocation;
  /** The index of the token after it. */
  readonly next: number;
}

const AFTER_SIGNATURE = new Set(["{", ":", "try", "noexcept", "override", "->", "="]);
const NEVER_AFTER_TYPE = /^(namespace|template|using|typedef|class|public|protected|private|extern|static|\}|)$/;

/** Hides the macro that begins the declaration at `at`, if one does. */
export function maskInvocation(
  editor: TokenEditor,
  first: number,
  { className }: Braces,
  macros: readonly MacroDefinition[],
): MaskedInvocation | undefined {
  const named = className === undefined ? maskNamedByMacro(editor, first) : undefined;
  if (named) return named;
  const at = afterSpecifiers(editor, first);
  const name = editor.tokens[at];
  if (!isIdentifier(name) || name.text === className || editor.isHidden(at)) return undefined;
  const next = editor.afterCall(at);
  const hasArguments = next > at + 1;
  const isHead = !hasArguments && editor.textAt(next) === "{" && endsLikeSignature(macros, name.text);
  if (!isHead && !(hasArguments ? isCallOfMacro(editor, at, next, className) : isBareMacro(editor, at)))
    return undefined;
  // It may yet be part of the declaration that follows.
  if (/^(static|extern)$/.test(editor.textAt(next))) editor.decorations.add(at);
  return hideInvocation(editor, first, at, next, isHead);
}

/** No result type with its specifiers is likely to be longer. */
const MAX_RESULT_TOKENS = 8;

/** Hides all the head of a function whose name a macro makes: `void API(put)(int x)`. */
function maskNamedByMacro(editor: TokenEditor, first: number): MaskedInvocation | undefined {
  const { tokens } = editor;
  let open = first;
  while (open <= first + MAX_RESULT_TOKENS && tokens[open] && isTypeToken(tokens[open] as PreprocessorToken)) open++;
  const [name, list] = [tokens[open - 1], editor.afterBrackets(open)];
  const isCall = open > first + 1 && editor.textAt(open) === "(" && name?.end === tokens[open]?.start;
  if (!isCall || !name || editor.textAt(list) !== "(" || !looksLikeMacro(name.text)) return undefined;
  const next = editor.afterBrackets(list);
  const isPlain = isIdentifier(tokens[open + 1]) && editor.textAt(first) !== "typedef" && !editor.isHidden(open - 1);
  if (!isPlain || !/^[{;]$/.test(editor.textAt(next))) return undefined;
  return hideInvocation(editor, first, open - 1, next, editor.textAt(next) === "{");
}

function hideInvocation(
  editor: TokenEditor,
  first: number,
  at: number,
  next: number,
  isHead: boolean,
): MaskedInvocation {
  const { text: name, start } = editor.tokens[at] as PreprocessorToken;
  const ranges = next > at + 1 ? splitArguments(editor.tokens, editor.partners, at + 1) : [];
  const args = ranges.map(([first, end]) => editor.sourceOf(first, end));
  const bodyStart = isHead ? editor.tokens[next]?.start : undefined;
  editor.hide(first, next);
  return { invocation: { name, args, start, text: editor.sourceOf(first, next), bodyStart }, next };
}

/** `static DEFINE_MUTEX(lock);` */
function afterSpecifiers(editor: TokenEditor, first: number): number {
  let at = first;
  while (/^(static|extern|const)$/.test(editor.textAt(at))) at++;
  const isCall = at > first && looksLikeMacro(editor.textAt(at)) && editor.textAt(at + 1) === "(";
  return isCall && editor.textAt(editor.afterCall(at)) === ";" ? at : first;
}

function endsLikeSignature(macros: readonly MacroDefinition[], name: string): boolean {
  return macros.some((macro) => macro.name.text === name && !macro.parameters && macro.body.at(-1)?.text === ")");
}

function isBareMacro(editor: TokenEditor, at: number): boolean {
  const [name, next] = [editor.textAt(at), editor.textAt(at + 1)];
  if (!looksLikeMacro(name)) return false;
  if (NEVER_AFTER_TYPE.test(next) || (next === ";" && editor.textAt(at - 1) !== "}")) return true;
  if (!editor.endsLine(at)) return false;
  const precedesMacro = looksLikeMacro(next) && editor.endsLine(editor.afterCall(at + 1) - 1);
  return precedesMacro || /NAMESPACE|^Q_OBJECT$|_(BEGIN|END)(_|$)/.test(name);
}

/** Masks on the way the two shapes that are parts of a declaration rather than whole ones. */
function isCallOfMacro(editor: TokenEditor, at: number, end: number, className: string | undefined): boolean {
  const isUpperCase = looksLikeMacro(editor.textAt(at));
  const next = editor.textAt(end);
  if (next === "(" || (editor.partners[at + 1] ?? -1) < 0) return false;
  if (isUpperCase && wrapsSignature(editor, at, end)) {
    for (const index of [at, at + 1, end - 1]) editor.hide(index);
    return false;
  }
  if (AFTER_SIGNATURE.has(next)) {
    // `TEST_CASE("name") {` then reads as a function without parameters.
    if (next === "{" && className === undefined && isUpperCase) editor.hide(at + 2, end - 1);
    return false;
  }
  if (!isUpperCase) return next === ";" || (editor.endsLine(end - 1) && !beginsOldStyleParameters(editor, at, end));

  // `DEPRECATED("why") int f();` is a decoration.
  const decorates = editor.tokens[end]?.kind === "word" && editor.textAt(end + 1) !== "(" && !editor.endsLine(end - 1);
  if (decorates) return false;

  // `EXPORT(char *) parse(…)` wraps a result type.
  const isName = isIdentifier(editor.tokens[end]) && !looksLikeMacro(next) && next !== className;
  if (!isName || editor.textAt(end + 1) !== "(" || !editor.tokens.slice(at + 2, end - 1).every(isTypeToken))
    return true;
  for (const index of [at, at + 1, end - 1]) editor.hide(index);
  return false;
}

/** `copy(from) char *from; {` */
function beginsOldStyleParameters(editor: TokenEditor, at: number, end: number): boolean {
  const first = editor.textAt(at + 2);
  return editor.tokens
    .slice(end + 1, end + 5)
    .some(({ text }, index) => text === first && /^[;,]$/.test(editor.textAt(end + index + 2)));
}

/** `UNUSED(static void reset(int level)) {` */
function wrapsSignature(editor: TokenEditor, at: number, end: number): boolean {
  const list = editor.textAt(end - 2) === ")" ? (editor.partners[end - 2] ?? -1) : -1;
  const head = editor.tokens.slice(at + 2, Math.max(list, 0));
  return head.length >= 2 && head.every(isTypeToken) && isIdentifier(head.at(-1)) && head.at(-2)?.text !== "::";
}

/** Hides a macro that is a statement of its own without a semicolon, such as `END_CRITICAL`, and says if it did. */
export function maskBareStatement(editor: TokenEditor, at: number): boolean {
  const [name, next] = [editor.textAt(at), editor.textAt(at + 1)];
  if (!/^\w*_[A-Z][A-Z\d_]+$/.test(name) && !looksLikeMacro(name)) return false;
  const precedesStatement =
    /^(?:return|if|for|while|switch|do|goto|break|continue)$/.test(next) ||
    ((editor.tokens[at + 1]?.kind === "word" || next === "{") && editor.endsLine(at) && name.includes("_"));
  const precedesMacro =
    looksLikeMacro(next) && (editor.textAt(at + 2) === ";" || looksLikeMacro(editor.textAt(at + 2)));
  if (precedesStatement || precedesMacro) editor.hide(at);
  return precedesStatement || precedesMacro;
}
