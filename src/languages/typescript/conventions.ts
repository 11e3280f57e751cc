import { blank, COMMON_CONVENTIONS, type Conventions, isArithmetic } from "../conventions.ts";
import { COMMON_LEXICON, type Coercion } from "../lexicon.ts";
import { isTestPath } from "../test-code.ts";

const COMMENTS = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
/** An apostrophe within a word is the text of a JSX element. */
const STRINGS = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|(?<!\w)'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?`;
const TEMPLATES = "`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`?";
/** A slash begins one only where no operand stands before it. */
const PATTERNS = String.raw`\/(?<=(?:[=(,:;!&|?{[]|=>|\breturn)\s{0,40}\/)(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.){0,200}\]){1,1000}\/`;
export const PROSE = new RegExp([COMMENTS, STRINGS, TEMPLATES, PATTERNS].join("|"), "g");

/** No primitive of another type equals a word, and `typeof` and `length` are compared with their like. */
export const COERCION: Coercion = { nullish: ["null", "undefined"], moot: /^typeof\b|^["'][A-Za-z_]|\. ?length$/ };

export const typescriptConventions: Conventions = {
  ...COMMON_CONVENTIONS,
  tests: {
    folder: /^(?:__mocks__|__fixtures__|e2e|cypress|spec|\.storybook|(?:\w+-)+tests?|tests?-(?:utils|helpers))$/,
    file: /[.-](?:test|test-d|spec|e2e|cy|stories|bench)\.[cm]?[jt]sx?$|^(?:setupTests|(?:jest|vitest)\.setup)\./,
  },
  lexicon: {
    ...COMMON_LEXICON,
    prose: PROSE,
    comment: /^\/[/*]/,
    keywords: "true false null undefined typeof instanceof in of new await void as".split(" "),
    loosest: ["?", ",", ";", "??", "=>"],
    binders: { before: [], after: ["of", "in"] },
    specifiers: "const let var export readonly public private protected override declare".split(" "),
    catchAll: ["catch"],
    hasEitherQuotes: true,
    rest: { byPosition: "..." },
    beforeParameters: ["=", "async", "function"],
    literals: {
      ...COMMON_LEXICON.literals,
      falsy: /^(?:false|null|undefined|0|"")$/,
      // Not a string that could be a number, since `"1" == 1` holds.
      distinct: /^(?:-?[1-9]\d*|0|"[^\d\s"+.\\-][^\\]*")$/,
    },
    coercion: COERCION,
    emptiness: { count: "length" },
    idioms: [
      [/^for \( (?:var|let) /, "for ( const "],
      [/ = (async )?function \(/, " = $1("],
    ],
    getter: /^[^;{]*\{ return (?:this \. )?(\w+)(?: ;)? \}$/,
  },
  // The dots of `...rest` select nothing.
  memberAccess: /(?<!\.)\.(?!\.)/,
  withoutProse: (text) =>
    text.replace(PROSE, (prose) =>
      prose.startsWith("`")
        ? prose.replace(/\$(\{[^`}]*\}?)|[^$]+|\$/g, (part, code) => code ?? blank(part))
        : blank(prose),
    ),
  withoutTypes,
  signsOfBuild: (path) => (/\.[cm]?jsx?$/.test(path) ? [path.replace(/j(?=sx?$)/, "t"), `${path}.map`] : []),
  importsGlobals: true,
  isConstant: (_, code) => /=(?!>)/.test(code) && !code.includes("=>") && isArithmetic(code),
  usedAs: ({ name, qualifiedName }) =>
    name === "constructor" ? qualifiedName.split(".").at(-2) : name.startsWith("#") ? name.slice(1) : undefined,
};

export function isTypeScriptTest(path: string): boolean {
  return isTestPath(path, typescriptConventions.tests);
}

function withoutTypes(head: readonly string[]): string[] {
  const kept: string[] = [];
  let [depth, isType, isDefault] = [0, false, false];
  for (const token of head) {
    if (depth === 1 && /^[,)=]$/.test(token)) [isType, isDefault] = [false, token === "="];
    else if (!isDefault && depth <= 1 && /^[?:]$/.test(token)) isType = true;
    if (/^[([{]$/.test(token) || (isType && token === "<")) depth++;
    else if (/^[)\]}]$/.test(token) || (isType && token === ">")) depth--;
    if (!isType) kept.push(token);
  }
  // What follows the parameters is the result's type, and the body.
  return withoutParameterNames(kept.slice(0, kept.lastIndexOf(")") + 1 || undefined));
}

/** Callers pass by position, and what a pattern takes from an argument is the body's business. Defaults remain. */
function withoutParameterNames(head: readonly string[]): string[] {
  let [depth, isDefault] = [0, false];
  return head.filter((token) => {
    if (/^[)\]}]$/.test(token)) depth--;
    if (token === "=" && depth > 0) isDefault = true;
    const isSeparator = depth === 1 && token === ",";
    if (isSeparator) isDefault = false;
    const isKept = depth === 0 || isDefault || isSeparator || (depth === 1 && token === "...");
    if (/^[([{]$/.test(token)) depth++;
    return isKept;
  });
}
