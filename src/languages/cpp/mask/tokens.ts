// Splits C and C++ text into tokens, as the preprocessor does.
import { BUILTIN_WORDS } from "../spelling.ts";

export interface PreprocessorToken {
  readonly kind: "word" | "literal" | "punctuation" | "directive";
  readonly text: string;
  /** Offsets count UTF-16 code units. */
  readonly start: number;
  readonly end: number;
  /** What follows the `#` of a directive. */
  readonly tokens?: readonly PreprocessorToken[];
}

/** Comments and white space are left out. A directive is one token. */
export function tokenize(text: string): PreprocessorToken[] {
  const file: PreprocessorToken[] = [];
  let directive: { start: number; tokens: PreprocessorToken[] } | undefined;
  const endDirective = () => {
    if (!directive) return;
    const end = directive.tokens.at(-1)?.end ?? directive.start + 1;
    file.push({ kind: "directive", text: "#", start: directive.start, end, tokens: directive.tokens });
    directive = undefined;
  };

  for (let at = 0; at < text.length; ) {
    const character = text.charAt(at);
    if (character <= " " || character === "\ufeff") {
      if (character === "\n") endDirective();
      at++;
    } else if (character === "\\") at = endOfMatch(CONTINUATION, text, at);
    else if (character === "/" && text[at + 1] === "/") at = endOfLine(text, at);
    else if (character === "/" && text[at + 1] === "*") at = endOfDelimited(text, "*/", at + 2);
    else if (character === "#" && !directive) directive = { start: at++, tokens: [] };
    else {
      const token = readToken(text, at);
      (directive?.tokens ?? file).push(token);
      at = token.end;
    }
  }
  endDirective();
  return file;
}

/** For each bracket, the index of its partner; -1 where there is none. */
export function pairBrackets(tokens: readonly PreprocessorToken[]): Int32Array {
  const partners = new Int32Array(tokens.length).fill(-1);
  const open: Record<string, number[]> = { "(": [], "[": [], "{": [] };
  tokens.forEach(({ kind, text }, index) => {
    if (kind !== "punctuation") return;
    if (text === "(" || text === "[" || text === "{") open[text]?.push(index);
    const opener = text === ")" ? "(" : text === "]" ? "[" : text === "}" ? "{" : undefined;
    const partner = opener && open[opener]?.pop();
    if (partner === undefined) return;
    partners[partner] = index;
    partners[index] = partner;
  });
  return partners;
}

/** The ranges `[first, end)` of the arguments between the parenthesis at `open` and its partner. */
export function splitArguments(
  tokens: readonly PreprocessorToken[],
  partners: Int32Array,
  open: number,
): [number, number][] {
  const close = partners[open] ?? -1;
  const ranges: [number, number][] = [];
  let first = open + 1;
  for (let at = first; at < close; at = Math.max(at, partners[at] ?? at) + 1) {
    if (tokens[at]?.text !== ",") continue;
    ranges.push([first, at]);
    first = at + 1;
  }
  if (close > open + 1) ranges.push([first, close]);
  return ranges;
}

/** Words that may stand among a declaration's type and name without being either. */
export const SPECIFIERS: ReadonlySet<string> = new Set(
  `const volatile static extern inline virtual explicit constexpr consteval constinit friend mutable register typedef
   thread_local struct class union enum typename restrict __restrict __restrict__ __inline __inline__`.split(/\s+/),
);

const OTHER_KEYWORDS = `if else for while do switch case default break continue return goto try catch throw new delete
  sizeof alignof alignas decltype typeid noexcept static_assert operator template namespace using public protected
  private final override requires concept co_await co_return co_yield static_cast dynamic_cast const_cast
  reinterpret_cast and or not xor true false nullptr asm __asm __asm__ __attribute__ __declspec defined`;
const KEYWORDS = new Set([...BUILTIN_WORDS, ...SPECIFIERS, ...OTHER_KEYWORDS.split(/\s+/)]);

export function isIdentifier(token: PreprocessorToken | undefined): token is PreprocessorToken & { kind: "word" } {
  return token?.kind === "word" && !KEYWORDS.has(token.text);
}

export function looksLikeMacro(name: string): boolean {
  return /^[A-Z_][A-Z\d_]+$/.test(name);
}

export function isTypeToken({ kind, text }: PreprocessorToken): boolean {
  return kind === "word" || text === "*" || text === "&" || text === "::";
}

const CONTINUATION = /\\[ \t\r]*\n/y;
const WORD = /[\w$\u0080-\uffff]+/y;
const NUMBER = /\.?\d(?:[eEpP][+-]|'?[\w.])*/y;
const RAW_STRING_START = /"([^\s()\\]{0,16})\(/y;
const STRING_PREFIX = /^(?:u8|[uUL])?R?$/;
const PAIRS = new Set(["::", "->", "##", "&&", "||", "==", "!=", "<=", "+=", "-=", "*=", "/=", "|=", "&=", "++", "--"]);

function readToken(text: string, start: number): PreprocessorToken {
  const token = (kind: PreprocessorToken["kind"], end: number): PreprocessorToken => ({
    kind,
    text: text.slice(start, end),
    start,
    end,
  });
  const character = text.charAt(start);
  if (character >= "0" && character <= "9") return token("literal", endOfMatch(NUMBER, text, start));
  if (character === '"' || character === "'") return token("literal", endOfQuoted(text, start));
  WORD.lastIndex = start;
  if (WORD.test(text)) {
    const word = token("word", WORD.lastIndex);
    const next = text[word.end];
    if ((next !== '"' && next !== "'") || !STRING_PREFIX.test(word.text)) return word;
    RAW_STRING_START.lastIndex = word.end;
    const raw = word.text.endsWith("R") ? RAW_STRING_START.exec(text) : null;
    return token("literal", raw ? endOfDelimited(text, `)${raw[1]}"`, word.end) : endOfQuoted(text, word.end));
  }
  if (text.startsWith("...", start)) return token("punctuation", start + 3);
  return token("punctuation", start + (PAIRS.has(text.slice(start, start + 2)) ? 2 : 1));
}

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start + 1;
}

function endOfDelimited(text: string, delimiter: string, from: number): number {
  const at = text.indexOf(delimiter, from);
  return at < 0 ? text.length : at + delimiter.length;
}

function endOfLine(text: string, from: number): number {
  const at = text.indexOf("\n", from);
  return at < 0 ? text.length : at;
}

/** A quote that its line does not close, as in `#error don't`, stands alone. */
function endOfQuoted(text: string, start: number): number {
  for (let at = start + 1; at < text.length && text[at] !== "\n"; at++) {
    if (text[at] === text[start]) return at + 1;
    if (text[at] === "\\") at += text[at + 1] === "\r" ? 2 : 1;
  }
  return start + 1;
}
