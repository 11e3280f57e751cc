// A function means the same anywhere, as its flow graph goes by names alone.
import type { ExcerptRules } from "../../flow/parts.ts";

const CLOSES = /\}\s*;?\s*(?:\/\/.*)?$/;

export const cppExcerpts: ExcerptRules = {
  isWhole(lines, { endLine }, owner) {
    const [first = "", last = ""] = [lines[0], lines.at(-1)];
    const isAlone = !/^\s*(?:[}*]|\/\*|namespace\b|extern\s*".*\{|\w+:(?!:))/.test(first) && owner?.endLine !== endLine;
    return isAlone && CLOSES.test(last) && !/\}\s*\}\s*;?\s*$/.test(last) && holdsWholeConditionals(lines);
  },
  frame: (owner) => (owner ? [`struct ${/^\w+$/.test(owner.name) ? owner.name : "S"} {`, "};"] : ["", ""]),
};

function holdsWholeConditionals(lines: readonly string[]): boolean {
  let depth = 0;
  for (const line of lines) {
    const keyword = line.includes("#") ? /^\s*#\s*(if|el|endif)/.exec(line)?.[1] : undefined;
    if (keyword === "if") depth++;
    else if (keyword && depth === 0) return false;
    else if (keyword === "endif") depth--;
  }
  return depth === 0;
}
