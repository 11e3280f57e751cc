// A file as its outline needs it: the masked text for the grammar, and the directives that masking takes out of it.
import type { Preprocessed } from "../../language.ts";
import type { QueryMatch } from "../../query.ts";
import type { Extent } from "../../syntax.ts";
import { mask } from "./index.ts";
import { squeeze } from "./squeeze.ts";
import { tokenize } from "./tokens.ts";

export function preprocess(source: string, dialect: string): Preprocessed {
  const all = tokenize(source);
  const tokens: Extent[] = [];
  const matches: QueryMatch[] = [];
  const open: Extent[] = [];
  for (const token of all) {
    const { start, end, tokens: words } = token;
    tokens.push(words ? { start, end: start + 1 } : token);
    if (!words) continue;
    for (const word of words) tokens.push(word);
    const keyword = words[0]?.text ?? "";
    if (keyword === "define" || keyword === "include") matches.push({ statement: token });
    else if (keyword.startsWith("if")) open.push(token);
    const condition = keyword === "endif" && open.pop();
    // Outside a function, a condition is mostly an include guard.
    if (condition) matches.push({ condition, "when-true": { start: condition.start, end }, "in-function": condition });
  }
  return { ...squeeze(mask(source, dialect === "c", all).text), tokens, matches };
}
