// Takes the preprocessor's directives out of a file's tokens, keeping every branch of an #if that can be kept.
import { PASTE } from "../detail.ts";
import type { Token } from "./tokens.ts";

export interface Directives {
  /** The code that the grammar is to see. */
  readonly tokens: readonly Token[];
  /** Branches that cannot stand beside their siblings, because the #if splits a construct. */
  readonly setAside: readonly (readonly Token[])[];
  /** The path is as written, without quotes or angle brackets. */
  readonly includes: readonly { path: string; start: number }[];
  readonly macros: readonly MacroDefinition[];
}

export interface MacroDefinition {
  readonly directive: Token;
  readonly name: Token;
  /** Absent on an object-like macro. */
  readonly parameters?: readonly string[];
  readonly isVariadic: boolean;
  /** With `a ## b` joined into one word and `#a` made a literal. */
  readonly body: readonly Token[];
}

interface Branch {
  readonly tokens: Token[];
  /** Under `#if 0`, which no configuration compiles. */
  readonly isDead: boolean;
}

export function readDirectives(all: readonly Token[]): Directives {
  const file: Branch = { tokens: [], isDead: false };
  const conditionals: { outer: Branch; branches: Branch[] }[] = [];
  const setAside: Token[][] = [];
  const includes: { path: string; start: number }[] = [];
  const macros: MacroDefinition[] = [];
  let current = file;

  const endConditional = () => {
    const conditional = conditionals.pop();
    if (!conditional) return;
    const live = conditional.branches.map(({ tokens }) => tokens).filter((tokens) => tokens.length > 0);
    const kept = live.every(standsAlone) ? live.length : 1;
    current = conditional.outer;
    for (const tokens of live.slice(0, kept)) for (const token of tokens) current.tokens.push(token);
    for (const tokens of live.slice(kept)) setAside.push(tokens);
  };

  for (const token of all) {
    if (!token.tokens) {
      if (!current.isDead) current.tokens.push(token);
      continue;
    }
    const [keyword = "", ...operands] = token.tokens.map(({ text }) => text);
    if (keyword.startsWith("if")) conditionals.push({ outer: current, branches: [] });
    const conditional = conditionals.at(-1);
    if (conditional && /^(if|elif|else)/.test(keyword)) {
      current = { tokens: [], isDead: conditional.outer.isDead || (keyword !== "else" && operands.join("") === "0") };
      conditional.branches.push(current);
    } else if (keyword === "endif") endConditional();
    else if (current.isDead) continue;
    else if (keyword === "define") macros.push(...readMacro(token));
    else if (/^(include|import)/.test(keyword) && /^["<]/.test(operands[0] ?? "")) {
      includes.push({ path: operands.join("").slice(1, -1), start: token.start });
    }
  }
  while (conditionals.length > 0) endConditional();
  return { tokens: file.tokens, setAside, includes, macros };
}

/** Whether a branch holds whole statements, declarations or list entries. */
function standsAlone(tokens: readonly Token[]): boolean {
  let depth = 0;
  let hasStatement = false;
  for (const { kind, text } of tokens) {
    if (kind !== "punctuation") continue;
    if (text === "(" || text === "{") depth++;
    else if ((text === ")" || text === "}") && --depth < 0) return false;
    hasStatement ||= depth === 0 && (text === ";" || text === "}");
  }
  const last = tokens.at(-1)?.text;
  return depth === 0 && (hasStatement || last === "," || last === ":");
}

function readMacro(directive: Token): MacroDefinition[] {
  const [, name, ...rest] = directive.tokens ?? [];
  if (name?.kind !== "word") return [];
  if (rest[0]?.text !== "(" || rest[0].start !== name.end) {
    return [{ directive, name, isVariadic: false, body: joinPasted(rest) }];
  }
  const close = rest.findIndex(({ text }) => text === ")");
  const written = rest.slice(1, Math.max(close, 1)).map(({ text }) => text);
  const parameters = written.join("").split(",").filter(Boolean);
  return [
    {
      directive,
      name,
      parameters: parameters.map((parameter) => parameter.replace("...", "") || "__VA_ARGS__"),
      isVariadic: written.at(-1) === "...",
      body: joinPasted(rest.slice(close + 1)),
    },
  ];
}

function joinPasted(tokens: readonly Token[]): Token[] {
  const joined: Token[] = [];
  tokens.forEach((token, index) => {
    if (token.text === "#" || token.text === "##") return;
    const operator = tokens[index - 1]?.text;
    const last = joined.at(-1);
    if (operator === "#") joined.push({ ...token, kind: "literal", text: '""' });
    else if (operator === "##" && last?.kind === "word" && /^\w+$/.test(token.text)) {
      joined[joined.length - 1] = { ...last, text: last.text + PASTE + token.text, end: token.end };
    } else joined.push(token);
  });
  return joined;
}
