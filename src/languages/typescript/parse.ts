// Parses a file, mending the valid forms that the grammar does not know. Each mend keeps every offset as it is.
import type { Grammar, SyntaxTree } from "../syntax.ts";
import { PROSE } from "./conventions.ts";

/** Nesting beyond this is not read. It bounds the recursion of every walk. */
export const MAX_DEPTH = 400;

type Mend = readonly [form: RegExp, replacement: (found: string) => string];

const blanked = (found: string): string => found.replace(/[^\n]/g, " ");
const terminated = (found: string): string => `${found.slice(0, -1)};`;

/** They see the code with its comments blanked and its strings filled. */
const MENDS: readonly Mend[] = [
  // A generic call signature, or a member such as `in2`, after a member with no semicolon.
  [
    /(?<=[\w>\])}"'])\s*\n[ \t]+(?=<\s*(?:const )?\w+(?:\s+extends\b|\s*[,=]|>\()|in(?:stanceof)?[\d_]\w*\??:)/g,
    terminated,
  ],
  // `f<typeof import("a")>()`, `import("b").C[]`
  [/(?<=typeof )import\([^()\n]*\)|\bimport\([^()\n]*\)(?=\.[A-Z])/g, (found) => "_".repeat(found.length)],
  [/(?<=\bexport )type(?= \*)|(?<=\bimport )(?:defer(?= \*)|source(?= \w+ from))/g, blanked],
  [/(?<=[<,]\s{0,40})(?:in out|in|out)(?= [A-Z]\w*\s*(?:[,>=]|extends))/g, blanked],
  [/(?<=\bexport [^;\n]{1,200} from "[^"\n]*" )with \{[^{}\n]*\}/g, blanked],
  // The text of an element or an attribute: `<a href="?a&b">Q&A</a>`.
  [/(?<=\w)&(?=\w)/g, () => "+"],
];

/** Most of it stands in very long lines of code. Symbols and verdicts go by line, so they would say nothing there. */
export function isMinified(source: string): boolean {
  const dense = source
    .split("\n")
    .filter((line) => line.length > 2000 && line.split(/[;{]/).length > line.length / 100);
  return 2 * dense.reduce((sum, { length }) => sum + length, 0) > source.length;
}

export function parse(source: string, grammar: Grammar): SyntaxTree {
  const tree = grammar.parse(source, { maxDepth: MAX_DEPTH });
  const text = tree.hasError ? mended(source) : source;
  if (text === source) return tree;
  const other = grammar.parse(text, { maxDepth: MAX_DEPTH });
  return brokenLinesOf(other) < brokenLinesOf(tree) ? other : tree;
}

function mended(source: string): string {
  const code = source.replace(PROSE, (prose) =>
    /^\/[/*]/.test(prose) ? blanked(prose) : prose.replace(/[^\n]/g, '"'),
  );
  const characters = source.split("");
  for (const [form, replacement] of MENDS) {
    for (const { 0: found, index } of code.matchAll(form)) {
      const text = replacement(found);
      for (let i = 0; i < text.length; i++) if (text[i] !== found[i]) characters[index + i] = text[i] as string;
    }
  }
  return characters.join("");
}

function brokenLinesOf({ errors }: SyntaxTree): number {
  return errors.reduce((sum, { startLine, endLine }) => sum + 1 + endLine - startLine, 0);
}
