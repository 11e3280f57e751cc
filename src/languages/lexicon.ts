// The tokens of a language, for the layers that compare expressions without a parser.

export interface Lexicon {
  /** Matches each comment and each literal. */
  readonly prose: RegExp;
  /** Matches the start of a comment. */
  readonly comment: RegExp;
  readonly and: readonly string[];
  readonly or: readonly string[];
  /** Negations that bind more tightly than a comparison, and those that bind less so. */
  readonly not: { readonly tight: readonly string[]; readonly loose: readonly string[] };
  /** Besides assignments, the operators that bind less tightly than `or`. */
  readonly loosest: readonly string[];
  /** The operators that bind less tightly than a comparison, but more so than `and`. */
  readonly belowComparison: readonly string[];
  /** To be false is to equal one of these. None, where other values are false too. */
  readonly zeros: readonly string[];
  /** The words in an expression that name no variable. */
  readonly keywords: readonly string[];
  /** What a method calls its own object. */
  readonly receivers: readonly string[];
  /** The words by which a header binds a name, as they stand to it: before it in `f() as x`, after it in `for x in y`. */
  readonly binders: { readonly before: readonly string[]; readonly after: readonly string[] };
  /** Words of a declaration that change no value. */
  readonly specifiers: readonly string[];
  /** A handler of one of these catches all that any other would. */
  readonly catchAll: readonly string[];
  /** Whether `f(size=1)` names a parameter. */
  readonly hasKeywordArguments: boolean;
}

export const COMMON_LEXICON: Lexicon = {
  prose: /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g,
  comment: /^[#/]/,
  and: ["&&"],
  or: ["||"],
  not: { tight: ["!"], loose: [] },
  loosest: ["?", ",", ";"],
  belowComparison: ["&", "|", "^"],
  zeros: [],
  keywords: [],
  receivers: ["this"],
  binders: { before: [], after: [":"] },
  specifiers: [],
  catchAll: [],
  hasKeywordArguments: false,
};

export interface Token {
  readonly text: string;
  readonly line: number;
}

const TOKEN = /[\p{L}\p{N}_$]+|&&|\|\||[=!]==|=>|\?\.(?!\d)|\?\?|->|::|\.\.\.|\*\*|[-+*/%&|^<>=!:]=|[^\s\\]/gu;

/** Without comments. A literal is one token. */
export function tokenize(text: string, { prose, comment }: Lexicon): Token[] {
  const tokens: Token[] = [];
  let [line, position] = [1, 0];
  const readCodeUpTo = (end: number): void => {
    for (const [i, code] of text.slice(position, end).split("\n").entries()) {
      if (i > 0) line += 1;
      for (const token of code.match(TOKEN) ?? []) tokens.push({ text: token, line });
    }
  };
  for (const { 0: found, index } of text.matchAll(prose)) {
    readCodeUpTo(index);
    if (!comment.test(found)) tokens.push({ text: found, line });
    if (found.includes("\n")) line += found.split("\n").length - 1;
    position = index + found.length;
  }
  readCodeUpTo(text.length);
  return tokens;
}
