// Recognises macros that decorate a declaration: `class FOO_API Bar`, `API int f() NOEXCEPT`, `int x UNUSED`.
import { BUILTIN_WORDS } from "../spelling.ts";
import { isIdentifier, SPECIFIERS, type Token } from "./tokens.ts";

type Range = readonly [first: number, end: number];

const NONE: readonly Range[] = [];

/** The ranges of tokens to hide, for the construct that starts at `at`. */
export function findDecorations(
  tokens: readonly Token[],
  partners: Int32Array,
  at: number,
  isDeclaration: boolean,
): readonly Range[] {
  const token = tokens[at];
  if (token?.text === ")") return isDeclaration ? afterSignature(tokens, partners, at + 1) : NONE;
  if (token?.kind !== "word" || token.text.startsWith("$")) return NONE;
  if (ATTRIBUTES.has(token.text)) return [[at, endOfCall(tokens, partners, at)]];
  if (token.text === "class" || token.text === "struct") {
    const ranges = beforeClassName(tokens, partners, at + 1);
    if (ranges.length > 0) return ranges;
  }
  const previous = tokens[at - 1];
  const continuesRun = previous?.text === "::" || (previous !== undefined && isDeclarationWord(previous));
  return continuesRun ? NONE : amongWords(tokens, partners, at, isDeclaration);
}

export function looksLikeMacro(name: string): boolean {
  return /^[A-Z_][A-Z\d_]+$/.test(name);
}

const ATTRIBUTES = new Set(["__attribute__", "__declspec", "alignas", "_Alignas", "_Pragma", "__pragma"]);
const TYPICAL = /API|EXPORT|IMPORT|INLINE|EXTERN|CALL|DECL|ATTR|UNUSED|DEPRECATED|CONSTEXPR|NODISCARD|NORETURN|^__/;
/** Longer template arguments are not looked across. */
const MAX_TEMPLATE_TOKENS = 64;

function isDeclarationWord(token: Token): boolean {
  return token.kind === "word" && (SPECIFIERS.has(token.text) || BUILTIN_WORDS.has(token.text) || isIdentifier(token));
}

function endOfCall(tokens: readonly Token[], partners: Int32Array, at: number): number {
  return tokens[at + 1]?.text === "(" ? Math.max(at, partners[at + 1] ?? at) + 1 : at + 1;
}

function afterSignature(tokens: readonly Token[], partners: Int32Array, start: number): readonly Range[] {
  const ranges: Range[] = [];
  for (let at = start; tokens[at]?.kind === "word"; ) {
    const text = tokens[at]?.text ?? "";
    const end = endOfCall(tokens, partners, at);
    if (looksLikeMacro(text) || text.startsWith("__")) ranges.push([at, end]);
    else if (!/^(const|noexcept|override|final)$/.test(text)) return NONE;
    at = end;
    if (/^(\{|;|:|=|->)$/.test(tokens[at]?.text ?? "")) return ranges;
  }
  return NONE;
}

function beforeClassName(tokens: readonly Token[], partners: Int32Array, start: number): readonly Range[] {
  let at = start;
  while (looksLikeMacro(tokens[at]?.text ?? "") && isIdentifier(tokens[endOfCall(tokens, partners, at)])) {
    at = endOfCall(tokens, partners, at);
  }
  return at > start && /^(\{|:|::|<|final)$/.test(tokens[at + 1]?.text ?? "") ? [[start, at]] : NONE;
}

/** A declaration has one type and one name, so any further words in a row are macros. */
function amongWords(tokens: readonly Token[], partners: Int32Array, start: number, isDeclaration: boolean) {
  const plainWords: Range[] = [];
  let units = 0;
  let hasBuiltin = false;
  let at = start;
  for (let token = tokens[at]; token && isDeclarationWord(token); token = tokens[at]) {
    let end = at + 1;
    if (BUILTIN_WORDS.has(token.text)) hasBuiltin = true;
    else if (!SPECIFIERS.has(token.text)) {
      end = endOfName(tokens, at);
      const afterCall = endOfCall(tokens, partners, at);
      const isMacroCall = isDeclaration && afterCall > end && looksLikeMacro(token.text);
      const following = tokens[afterCall];
      if (end === at + 1) {
        const decorates =
          following?.text === ";"
            ? units + Number(hasBuiltin) >= 2
            : following?.kind === "word" && units + Number(hasBuiltin) === 0;
        if (isMacroCall && decorates) end = afterCall;
        plainWords.push([at, end]);
      }
      units++;
    }
    at = end;
  }
  const next = tokens[at]?.text;
  const nameFollows =
    next === "*" || next === "&" || next === "&&" || (next === "(" && tokens[at + 1]?.text === "*" && hasBuiltin);
  const surplus = units + Number(hasBuiltin) - (nameFollows ? 1 : 2);
  if (surplus <= 0 || tokens[start - 1]?.kind === "literal" || tokens[at]?.kind === "literal") return NONE;
  // The word before a parameter list is the function's name, whatever it looks like.
  const candidates = next === "(" && !nameFollows ? plainWords.filter(([first]) => first !== at - 1) : plainWords;
  const likeness = ([first]: Range) => macroLikeness(tokens[first]?.text ?? "");
  return candidates.sort((a, b) => likeness(b) - likeness(a)).slice(0, surplus);
}

function macroLikeness(name: string): number {
  if (!looksLikeMacro(name)) return name.startsWith("__") ? 2 : 0;
  return TYPICAL.test(name) ? 3 : name.includes("_") ? 2 : 1;
}

/** The index after `a::b<c>::d`. */
function endOfName(tokens: readonly Token[], start: number): number {
  let at = start + 1;
  for (;;) {
    if (tokens[at]?.text === "<") at = endOfTemplateArguments(tokens, at);
    if (tokens[at]?.text !== "::" || tokens[at + 1]?.kind !== "word") return at;
    at += 2;
  }
}

function endOfTemplateArguments(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let at = open; at < open + MAX_TEMPLATE_TOKENS; at++) {
    const text = tokens[at]?.text ?? ";";
    if (text === "<") depth++;
    else if (text === ">" && --depth === 0) return at + 1;
    else if (text === ";" || text === "{" || text === "&&" || text === "||" || text === "?") break;
  }
  return open;
}
