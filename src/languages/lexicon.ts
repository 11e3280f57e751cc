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
  /** The base of each built-in exception that has a narrower one than those. */
  readonly exceptionBases: ReadonlyMap<string, string>;
  /** Whether `'a'` is `"a"`. */
  readonly hasEitherQuotes: boolean;
  /** Whether `f(size=1)` names a parameter. */
  readonly hasKeywordArguments: boolean;
  /** The marks of a parameter that takes the remaining arguments, and of an argument that is many. */
  readonly rest: { readonly byPosition?: string; readonly byKeyword?: string };
  /** What may stand between a function's name and its parameters: `parse = async (text) => …`. */
  readonly beforeParameters: readonly string[];
  /** What selects from a namespace or a class, if that is not how one selects from an object. */
  readonly scopeAccess?: string;
  /** The keywords that begin a loop. */
  readonly loops: readonly string[];
  /** Rewrites that leave only the condition of a guard that holds more, as the header of a loop does. */
  readonly conditions: readonly Rewrite[];
  readonly literals: Literals;
  /** Set where `==` converts its operands, and `===` does not. */
  readonly coercion?: Coercion;
  /** Matches the tokens of a method that only returns a field, joined by spaces. The group is the field. */
  readonly getter?: RegExp;
  /** Matches a line that only opens or closes blocks. */
  readonly blockLine: RegExp;
  /** Rewrites that give one spelling to tokens that mean the same. */
  readonly idioms: readonly Rewrite[];
  /** The method that asks whether a container has nothing, and the member that counts what it has. */
  readonly emptiness?: { readonly test?: string; readonly count: string };
  /** One spelling for a number. Any other token stays as it is. */
  plainNumber(token: string, isShifted: boolean): string;
  /** For tokens that are joined by spaces. */
  withoutCasts?(expression: string): string;
  /** The name that a parameter declares, where that is not its last outside brackets. */
  innerNameOf?(declarator: readonly string[]): string | undefined;
}

/** A pattern of tokens that are joined by spaces, and what replaces it. */
export type Rewrite = readonly [RegExp, string];

/** Literals as flow graphs spell them, with strings in double quotes. */
export interface Literals {
  readonly falsy: RegExp;
  readonly truthy: RegExp;
  /** Two of these differ in value if they differ in text. */
  readonly distinct: RegExp;
}

export interface Coercion {
  /** These loosely equal each other, and nothing else. */
  readonly nullish: readonly string[];
  /** Matches an operand beside which the two equalities are taken to agree. */
  readonly moot: RegExp;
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
  exceptionBases: new Map(),
  hasEitherQuotes: false,
  hasKeywordArguments: false,
  rest: {},
  beforeParameters: [],
  loops: ["while", "for"],
  conditions: [
    [/^(?:while \( (?:1|true) \)|for \( [^;]*; ;.*)$/, "true"],
    [/^(?:while (.+)|for \( [^;]*; ([^;]+) ;.*)$/, "$1$2"],
  ],
  literals: {
    falsy: /^(?:false|0|"")$/,
    truthy: /^(?:true|-?[1-9]\d*|".+")$/s,
    distinct: /^(?:-?[1-9]\d*|0|"[^\\]*")$/,
  },
  blockLine: /^[\s{};]*(?:else|do|try)?[\s{};]*$/,
  idioms: [],
  plainNumber: (token) => (/^\d/.test(token) ? token.toLowerCase().replaceAll("_", "") : token),
};

export interface Token {
  readonly text: string;
  readonly line: number;
}

const TOKEN = /[\p{L}\p{N}_$]+|&&|\|\||[=!]==|=>|\?\.(?!\d)|\?\?|->|::|\.\.\.|\*\*|[-+*/%&|^<>=!:]=|[^\s\\]/gu;

/** Without comments. A literal is one token, in double quotes where it could have either. */
export function tokenize(text: string, { prose, comment, hasEitherQuotes }: Lexicon): Token[] {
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
    if (!comment.test(found)) tokens.push({ text: hasEitherQuotes ? inDoubleQuotes(found) : found, line });
    if (found.includes("\n")) line += found.split("\n").length - 1;
    position = index + found.length;
  }
  readCodeUpTo(text.length);
  return tokens;
}

/** An exception's class, and the built-in ones whose handlers catch it too. */
export function catchersOf(exception: string, lexicon: Lexicon): string[] {
  const base = lexicon.exceptionBases.get(exception);
  return [exception, ...(base ? catchersOf(base, lexicon) : [])];
}

export function withoutIdioms(tokens: readonly string[], lexicon: Lexicon): readonly string[] {
  return rewritten(tokens, lexicon.idioms, lexicon);
}

export function conditionIn(guard: readonly string[], lexicon: Lexicon): readonly string[] {
  return rewritten(guard, lexicon.conditions, lexicon);
}

function rewritten(tokens: readonly string[], rules: readonly Rewrite[], lexicon: Lexicon): readonly string[] {
  const written = tokens.join(" ");
  const plain = rules.reduce((text, [pattern, meaning]) => text.replace(pattern, meaning), written);
  return plain === written ? tokens : tokenize(plain, lexicon).map(({ text }) => text);
}

function inDoubleQuotes(literal: string): string {
  const [, prefix, , text] = /^(\w*)('{3}|"{3}|['"])(.*)\2$/s.exec(literal) ?? [];
  const escaped = text?.replace(/\\.|"/gs, (part) => (part === "\\'" ? "'" : part === '"' ? '\\"' : part));
  return escaped === undefined ? literal : `${prefix}"${escaped}"`;
}
