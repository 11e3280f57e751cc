// The loops that go through a whole container, as a range-based one does.
//
// In `for (auto it = v.begin(); it != v.end(); ++it)`, `*it` is the `x` of `for (auto x : v)`. So is `v[i]` by index.
import type { ParsedText } from "../extract/parsed-text.ts";
import { child, type Syntax } from "../extract/tree.ts";

export interface ContainerWalk {
  readonly container: Syntax;
  /** The iterator or the index. */
  readonly variable: string;
  readonly isIterator: boolean;
}

export function walkOf(loop: Syntax, text: ParsedText): ContainerWalk | undefined {
  const [first, test, step] = ["initializer", "condition", "update"].map((part) =>
    text.textOf(child(loop, part)).replace(/\s+/g, ""),
  );
  const [, variable = "", items, isIterator] = /^(\w+)(?:<(.+)\.size|!=(.+)\.c?end)\(\)$/.exec(test ?? "") ?? [];
  const starts = isIterator ? [`${isIterator}.begin()`, `${isIterator}.cbegin()`] : ["0"];
  const isWhole =
    starts.some((start) => first?.endsWith(`${variable}=${start};`)) && step?.replace("++", "") === variable;
  const container = child(child(child(child(loop, "condition"), "right"), "function"), "argument");
  return (items ?? isIterator) && isWhole && container ? { container, variable, isIterator: !!isIterator } : undefined;
}
