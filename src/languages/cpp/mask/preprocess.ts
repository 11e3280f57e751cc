// A file as its outline needs it: the masked text for the grammar, and the directives that masking takes out of it.
import type { Preprocessed } from "../../language.ts";
import type { QueryMatch } from "../../query.ts";
import type { Extent } from "../../syntax.ts";
import { mask } from "./index.ts";
import { squeeze } from "./squeeze.ts";
import { type PreprocessorToken, tokenize } from "./tokens.ts";

export function preprocess(source: string, dialect: string): Preprocessed {
  const all = tokenize(source);
  const tokens: Extent[] = [];
  const matches: QueryMatch[] = [];
  const open: Conditional[] = [];
  for (const [position, token] of all.entries()) {
    const { start, end, tokens: words } = token;
    tokens.push(words ? { start, end: start + 1 } : token);
    if (!words) continue;
    for (const word of words) tokens.push(word);
    const keyword = words[0]?.text ?? "";
    if (keyword === "define" || keyword === "include") matches.push({ statement: token });
    else if (keyword.startsWith("if")) open.push({ heads: [token], isFormal: isFormal(token, all[position + 1]) });
    else if (keyword === "else" || keyword.startsWith("elif")) open.at(-1)?.heads.push(token);
    const conditional = keyword === "endif" && open.pop();
    if (conditional) for (const match of branchesOf(conditional, end)) matches.push(match);
  }
  return { ...squeeze(mask(source, dialect === "c", all).text), tokens, matches };
}

interface Conditional {
  /** Its `#if`, and each `#elif` and `#else`. */
  readonly heads: PreprocessorToken[];
  readonly isFormal: boolean;
}

/** An include guard, the default of a macro, or a test for C++: outside a function, these switch no code on or off. */
function isFormal({ tokens = [] }: PreprocessorToken, next: PreprocessorToken | undefined): boolean {
  const [keyword, name] = next?.tokens ?? [];
  return tokens.some(({ text }) => text === "__cplusplus" || (keyword?.text === "define" && text === name?.text));
}

/** An `#elif` counts as an `#if` within the `#else` of the one before it. */
function branchesOf({ heads, isFormal }: Conditional, end: number): QueryMatch[] {
  return heads.flatMap((condition, position) => {
    if (condition.tokens?.[0]?.text === "else") return [];
    const { start } = condition;
    const middle = heads[position + 1]?.start ?? end;
    const shared = { condition, choice: { start, end }, ...(isFormal && { "in-function": condition }) };
    return [
      { ...shared, "when-true": { start, end: middle } },
      { ...shared, "when-false": { start: middle, end } },
    ];
  });
}
