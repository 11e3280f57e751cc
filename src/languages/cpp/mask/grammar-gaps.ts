// Respells or hides valid C and C++ that the grammar misreads, and parts that run nothing yet often trip it.
import { BUILTIN_WORDS } from "../spelling.ts";
import type { TokenEditor } from "./editor.ts";
import { maskTemplateHead, type TemplateHead } from "./template-heads.ts";
import { isIdentifier, isTypeToken, type PreprocessorToken, SPECIFIERS, splitArguments } from "./tokens.ts";

const CPP_ONLY = new Set(
  "new delete class template namespace operator private public protected try catch throw using virtual".split(" "),
);

/** Gives each `template <…>` that it has blanked, by its offset. */
export function maskGrammarGaps(editor: TokenEditor, isC: boolean): Map<number, TemplateHead> {
  const templateHeads = new Map<number, TemplateHead>();
  editor.tokens.forEach((token, at) => {
    if (editor.isHidden(at)) return;
    if (token.kind === "literal") maskConcatenation(editor, at);
    else if (token.kind === "punctuation") maskPunctuation(editor, at, token.text);
    else if (isC && CPP_ONLY.has(token.text)) editor.merge(at, at + 1);
    else if (token.text === "template" && editor.textAt(at + 1) === "<") {
      templateHeads.set(token.start, maskTemplateHead(editor, at + 1));
    } else maskWord(editor, at, token.text);
  });
  return templateHeads;
}

/** No type that is passed to a macro is likely to be longer. */
const MAX_TYPE_TOKENS = 6;

/** Makes one identifier of each argument that is a type or an operator: `va_arg(list, char *)`. */
export function maskOddArguments(editor: TokenEditor, open: number): void {
  for (const [first, end] of splitArguments(editor.tokens, editor.partners, open)) {
    const [head, last] = [editor.textAt(first), editor.textAt(end - 1)];
    if (end === first || end - first > MAX_TYPE_TOKENS) continue;
    const couldBeType =
      last === "*" || last === "&" || BUILTIN_WORDS.has(head) || SPECIFIERS.has(head) || head.endsWith("_t");
    const isOperator = end - first <= 2 && OPERATOR.test(head) && OPERATOR.test(last);
    if (isOperator || (couldBeType && editor.tokens.slice(first, end).every(isTypeToken))) editor.merge(first, end);
  }
}

const OPERATOR = /^[-+*/%&|^<>=!]+$/;

function maskWord(editor: TokenEditor, at: number, word: string): void {
  const [previous, next] = [editor.textAt(at - 1), editor.textAt(at + 1)];
  switch (word) {
    case "PRIVATE":
    case "PROTECTED":
    case "PUBLIC":
      if (next === ":" && previous !== "case" && previous !== "::") editor.respell(at, word.toLowerCase());
      break;
    case "void":
    case "int":
    case "char":
    case "bool":
    case "float":
    case "double":
      // The grammar takes `void (*hook)();` for a call of a cast, which `long` cannot begin.
      if (next === "(" && editor.textAt(at + 2) === "*" && /^[;{}]?$/.test(previous)) maskPointerToFunction(editor, at);
      break;
    case "STATIC":
      if (editor.tokens[at + 1]?.kind === "word") editor.respell(at, "static");
      break;
    case "emit":
    case "Q_EMIT":
      if (editor.tokens[at + 1]?.kind === "word" && /^([;{}):]|else)$/.test(previous)) editor.hide(at);
      break;
    case "slots":
    case "Q_SLOTS":
      if (next === ":" && /^(public|protected|private)$/.test(previous)) editor.hide(at);
      break;
    case "signals":
    case "Q_SIGNALS":
      if (next === ":" && /^[;{}]$/.test(previous)) editor.respell(at, "public");
      break;
    case "__attribute__":
    case "__declspec":
    case "alignas":
    case "_Alignas":
    case "_Pragma":
    case "__pragma":
    case "static_assert":
    case "_Static_assert":
      editor.hide(at, editor.afterCall(at));
      break;
    case "noexcept":
      if (previous === ")" || previous === "const") editor.hide(at + 1, editor.afterCall(at));
      break;
    case "decltype":
      if (next === "(" && editor.afterCall(at) > at + 4) {
        editor.hide(at + 3, editor.afterCall(at) - 1);
        editor.respell(at + 2, "0", "literal");
      }
      break;
    case "auto":
      if (previous === ">" || editor.textAt(at - 2) === "::") maskConstrainedAuto(editor, at);
      break;
    case "typeof":
    case "__typeof":
    case "__typeof__":
      if (next !== "(") break;
      editor.respell(at, "auto");
      editor.hide(at + 1, editor.afterCall(at));
      break;
    case "operator":
      if (previous === "." || previous === "->") maskOperatorName(editor, at);
      break;
    case "OF":
    case "__P":
      // `int open OF((int flags));`
      if (next === "(" && editor.textAt(at + 2) === "(")
        for (const index of [at, at + 1, editor.afterCall(at) - 1]) editor.hide(index);
      break;
    case "namespace":
      // `namespace std VISIBILITY(default) {`
      if (
        isIdentifier(editor.tokens[at + 1]) &&
        editor.textAt(at + 3) === "(" &&
        editor.textAt(editor.afterCall(at + 2)) === "{"
      )
        editor.hide(at + 2, editor.afterCall(at + 2));
      break;
    case "if":
      if (next.includes("CONSTEXPR")) editor.hide(at + 1);
      break;
    case "enum":
      maskUnderlyingType(editor, at);
      break;
    case "new":
      maskNewArrayOfPointers(editor, at + 1);
      break;
  }
}

function maskPunctuation(editor: TokenEditor, at: number, text: string): void {
  if (text === "->" && editor.textAt(at + 1) === "*" && editor.textAt(at - 1) !== "operator") {
    editor.respell(at, " .", "punctuation");
  } else if (text === "[" && editor.textAt(at + 1) === "[" && editor.textAt(at + 2).startsWith("gnu")) {
    editor.hide(at, editor.afterBrackets(at));
  } else if (text === "::" && editor.textAt(at + 1) === "*") {
    // A pointer to a member reads as a plain pointer.
    let first = at - 1;
    while (editor.textAt(first - 1) === "::") first -= 2;
    if (isIdentifier(editor.tokens[at - 1])) editor.hide(Math.max(0, first), at + 1);
  } else if (text === "=" && editor.textAt(at + 1) === "{" && editor.textAt(at + 2) === "}") {
    // As a default argument.
    if (editor.textAt(at + 3) === ")" || editor.textAt(at + 3) === ",") editor.merge(at + 1, at + 3);
  } else if (text === "*" && editor.textAt(at + 1) === "=" && editor.source[editor.tokens[at]?.end ?? 0] === " ") {
    // An unnamed parameter with a default gets a name.
    editor.respell(at, "*_", "punctuation");
  }
}

/** Makes one identifier of `std::integral auto` or `Derived<Base> auto`. */
function maskConstrainedAuto(editor: TokenEditor, auto: number): void {
  let first = auto - 1;
  for (let depth = Number(editor.textAt(first) === ">"); depth > 0 && !/^[;{}]?$/.test(editor.textAt(--first)); ) {
    if (editor.textAt(first) === ">") depth++;
    else if (editor.textAt(first) === "<") depth--;
  }
  if (editor.textAt(first) === "<") first--;
  while (editor.textAt(first - 1) === "::") first -= 2;
  // What ends a template's head or a `requires` is no part of the type.
  if (isIdentifier(editor.tokens[first]) && /^(?:[(,;{}]|const|)$/.test(editor.textAt(first - 1)))
    editor.merge(first, auto + 1);
}

function maskPointerToFunction(editor: TokenEditor, type: number): void {
  const { start = 0 } = editor.tokens[type] ?? {};
  if ((editor.tokens[type + 1]?.start ?? 0) - start >= "long".length) editor.respell(type, "long");
}

function maskUnderlyingType(editor: TokenEditor, at: number): void {
  let colon = at + 1;
  while (editor.tokens[colon]?.kind === "word") colon++;
  let open = colon + 1;
  while (editor.tokens[open]?.kind === "word" || editor.textAt(open) === "::") open++;
  if (editor.textAt(colon) === ":" && editor.textAt(open) === "{") editor.hide(colon, open);
}

/** `new Node*[count]`. */
function maskNewArrayOfPointers(editor: TokenEditor, type: number): void {
  const star = Math.max(type + 1, editor.textAt(type + 1) === "<" ? editor.afterAngles(type + 1) : 0);
  if (editor.textAt(star) === "*" && editor.textAt(star + 1) === "[") editor.merge(type, star + 1);
}

/** `a.operator<(b)`. */
export function maskOperatorName(editor: TokenEditor, at: number): void {
  const open = [2, 3, 4].map((offset) => at + offset).find((index) => editor.textAt(index) === "(");
  if (open !== undefined) editor.merge(at, open);
}

/** Of `"%" PRId64 "\n"`, only the first string stays. */
function maskConcatenation(editor: TokenEditor, at: number): void {
  if (!isString(editor.tokens[at]) || editor.textAt(at - 1) === "extern" || editor.textAt(at - 1) === "operator")
    return;
  const isPart = (index: number) =>
    isString(editor.tokens[index]) || (isIdentifier(editor.tokens[index]) && editor.textAt(index + 1) !== "(");
  const suffix = editor.tokens[at + 1];
  if (suffix && suffix.start === editor.tokens[at]?.end && /^(_[a-z]|sv?$)/.test(suffix.text)) return;
  let [first, end] = [at, at + 1];
  while (isPart(first - 1)) first--;
  while (isPart(end)) end++;
  editor.hide(first, at);
  editor.hide(at + 1, end);
}

function isString(token: PreprocessorToken | undefined): boolean {
  return token?.kind === "literal" && token.text.endsWith('"');
}
