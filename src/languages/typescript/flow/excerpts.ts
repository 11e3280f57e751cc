// Of its module, a function's flow graph needs only the imports, and whether it stands in a class.
import type { ExcerptRules } from "../../flow/parts.ts";

const DECLARES =
  /^(?:export\s+(?:default\s+)?)?(?:(?:async\s+)?function\b|const\s+[\w$]+\s*(?::[^=]*)?=\s*(?:async\s*)?[(<])/;

export const typescriptExcerpts: ExcerptRules = {
  // Only the layout tells: it opens a statement or a member, and ends with a brace that is indented alike.
  isWhole(lines, { endLine }, owner) {
    const [first = "", last = ""] = [lines[0], lines.at(-1)];
    const indent = first.slice(0, first.search(/\S/));
    const isMember = owner !== undefined && owner.endLine > endLine && owner.qualifiedName === owner.name;
    return lines.length > 1 && (owner ? isMember : DECLARES.test(first)) && last.replace(/;?\s*$/, "") === `${indent}}`;
  },
  frame: (owner) => (owner ? ["class C {", "}"] : ["", ""]),
  imports: {
    statements: /^(?:import\s[^;"'()=]*["'].*?["']|(?:const|let|var)\s[^;=]*=\s*require\([^)]*\)(?=;?$))/gm,
    keywords: ["import", "from", "as", "type", "const", "let", "var", "require"],
  },
};
