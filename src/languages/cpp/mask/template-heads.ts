// Reads `template <…>` from its tokens and blanks it, as the grammar trips over many.
import type { CppParameter } from "../detail.ts";
import { compact, conceptApplied, conditionsIn } from "../spelling.ts";
import type { TokenEditor } from "./editor.ts";
import { isIdentifier } from "./tokens.ts";

export interface TemplateHead {
  readonly parameters: readonly CppParameter[];
  readonly constraints: readonly string[];
}

export function maskTemplateHead(editor: TokenEditor, open: number): TemplateHead {
  const close = editor.afterAngles(open) - 1;
  const parameters: CppParameter[] = [];
  const constraints = conditionsIn(editor.sourceOf(open, close));
  let first = open + 1;
  let equals: number | undefined;
  for (let at = first; at <= close && close > open + 1; at = editor.afterBrackets(at)) {
    const text = editor.textAt(at);
    if (text === "<") at = Math.max(at, editor.afterAngles(at) - 1);
    else if (text === "=") equals ??= at;
    else if (text === "," || at === close) {
      const last = (equals ?? at) - 1;
      const name = isIdentifier(editor.tokens[last]) && editor.textAt(last - 1) !== "::" ? editor.textAt(last) : "";
      const isPack = editor.textAt(last - 1) === "..." || editor.textAt(last) === "...";
      parameters.push({ name, type: compact(editor.sourceOf((equals ?? at) + 1, at)), ...(isPack && { isPack }) });
      // `std::integral T`. If it is the type of a constant instead, nothing is known of it as a condition.
      const kind = name && !isPack && isIdentifier(editor.tokens[first]) ? compact(editor.sourceOf(first, last)) : "";
      constraints.push(...conceptApplied(kind, name));
      [first, equals] = [at + 1, undefined];
    }
  }
  editor.hide(open + 2, close);
  // The grammar wants `template <>` to stay empty and any other list not to be.
  if (close > open + 1) editor.respell(open + 1, "T");
  return { parameters, constraints };
}
