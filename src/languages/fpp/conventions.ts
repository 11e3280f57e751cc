import { blank, COMMON_CONVENTIONS, type Conventions, isArithmetic } from "../conventions.ts";

/** A string in triple quotes is matched and kept, as it is mostly the C++ of a phase. */
const PROSE = /"""[\s\S]*?(?:"""|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[#@].*/g;

export const fppConventions: Conventions = {
  ...COMMON_CONVENTIONS,
  lexicon: { ...COMMON_CONVENTIONS.lexicon, prose: PROSE, comment: /^[#@]/, specifiers: ["dictionary"] },
  withoutProse: (text) => text.replace(PROSE, (prose) => (prose.startsWith('"""') ? prose : blank(prose))),
  includedBy: (line) => /^\s*include\s+"([^"]+)"/.exec(line)?.[1],
  isConstant: (_, code) => code.includes("=") && isArithmetic(code),
};
