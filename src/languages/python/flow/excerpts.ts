// Of its module, a function's flow graph needs only the imports, and the name of its class.
import type { ExcerptRules } from "../../flow/parts.ts";

export const pythonExcerpts: ExcerptRules = {
  // A class that seemed to have no `__init__` would be given one.
  isWhole: ([first = ""], { name }) => name !== "__init__" && /^\s*(?:@|(?:async\s+)?def\s)/.test(first),
  placeholder: (firstLine) => firstLine.replace(/\S.*/, "pass"),
  frame: (owner) => [owner ? `class ${owner.name}:` : "", ""],
  imports: {
    statements: /^[ \t]*(?:from[ \t]+[\w.]+[ \t]+)?import[ \t]*(?:\([^)]*\)|[ \t](?:\\\n|.)*)/gm,
    keywords: ["import", "from", "as"],
  },
};
