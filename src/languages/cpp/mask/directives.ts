// Takes the preprocessor's directives out of a file's tokens, keeping every branch of an #if that can be kept.
import { append } from "../../../support/collections.ts";
import { holds } from "../conditionals.ts";
import { PASTE } from "../detail.ts";
import { looksLikeMacro, type PreprocessorToken } from "./tokens.ts";

export interface Directives {
  /** The code that the grammar is to see. */
  readonly tokens: readonly PreprocessorToken[];
  /** Branches that cannot stand beside their siblings, because the #if splits a construct. */
  readonly setAside: readonly (readonly PreprocessorToken[])[];
  /** The path is as written, without quotes or angle brackets. */
  readonly includes: readonly { path: string; start: number }[];
  readonly macros: readonly MacroDefinition[];
  /** `#pragma weak name`, or `#pragma weak name = target`. */
  readonly weakNames: readonly { name: string; target?: string; start: number }[];
}

export interface MacroDefinition {
  readonly directive: PreprocessorToken;
  readonly name: PreprocessorToken;
  /** Absent on an object-like macro. */
  readonly parameters?: readonly string[];
  readonly isVariadic: boolean;
  /** With `a ## b` joined into one word and `#a` made the literal `quoted("a")`. */
  readonly body: readonly PreprocessorToken[];
  /** The offset of the #undef that ends it in every configuration. */
  undefinedAt?: number;
}

/** A run of the tokens that are kept, which goes on until the next branch begins. */
interface Branch {
  readonly first: number;
  /** The offset of its directive. */
  readonly start: number;
  /** Under `#if 0`, which no configuration compiles. */
  readonly isDead: boolean;
  /** The brackets that it leaves open, the fewest that were ever open, and the fewest at the end of a statement. */
  depth: number;
  lowest: number;
  lowestStatement: number;
}

interface Conditional {
  readonly outer: Branch;
  readonly branches: Branch[];
  readonly operands: readonly string[];
  /** A branch has been taken for certain, as after `#if 1`. */
  isSettled?: boolean;
}

export function readDirectives(all: readonly PreprocessorToken[]): Directives {
  const tokens: PreprocessorToken[] = [];
  const conditionals: Conditional[] = [];
  const setAside: PreprocessorToken[][] = [];
  const includes: { path: string; start: number }[] = [];
  const macros: MacroDefinition[] = [];
  const weakNames: Directives["weakNames"][number][] = [];
  const defined = new Map<string, MacroDefinition[]>();
  let current = branchAt(0, 0, false);

  const endConditional = () => {
    const { outer, branches } = conditionals.pop() as Conditional;
    const endOf = (list: readonly Branch[], index: number) => list[index + 1]?.first ?? tokens.length;
    const live = branches.filter(({ first }, index) => first < endOf(branches, index));
    const areAllKept = live.every((branch, index) => standsAlone(branch, tokens, endOf(live, index)));
    const others = areAllKept ? [] : live.splice(1);
    for (const [index, { first }] of others.entries()) setAside.push(tokens.slice(first, endOf(others, index)));
    tokens.length = others[0]?.first ?? tokens.length;
    for (const branch of live) extend(outer, branch);
    current = outer;
  };
  const undefine = (name: string, { start }: PreprocessorToken) => {
    // `#ifdef X` around `#undef X` is no condition.
    const conditional = conditionals.at(-1);
    const branch = conditional?.operands.includes(name) ? conditional.outer : current;
    const own = defined.get(name) ?? [];
    for (let last = own.at(-1); last && last.name.start > branch.start; last = own.at(-1)) {
      last.undefinedAt = start;
      own.pop();
    }
  };

  for (const token of all) {
    if (!token.tokens) {
      if (current.isDead) continue;
      tokens.push(token);
      if (token.kind === "punctuation" && conditionals.length > 0) count(current, token.text);
      continue;
    }
    const [keyword = "", ...operands] = token.tokens.map(({ text }) => text);
    if (keyword.startsWith("if")) conditionals.push({ outer: current, branches: [], operands });
    const conditional = conditionals.at(-1);
    if (conditional && /^(if|elif|else)/.test(keyword)) {
      const isTaken = keyword.endsWith("if") ? holds(operands) : undefined;
      const isDead = conditional.outer.isDead || conditional.isSettled || isTaken === false;
      current = branchAt(tokens.length, token.start, isDead);
      conditional.isSettled ||= isTaken;
      conditional.branches.push(current);
    } else if (conditional && keyword === "endif") endConditional();
    else if (current.isDead) continue;
    else if (keyword === "undef") undefine(operands[0] ?? "", token);
    else if (keyword === "define") {
      for (const macro of readMacro(token)) {
        macros.push(macro);
        append(defined, macro.name.text, macro);
      }
    } else if (/^(include|import)/.test(keyword) && /^["<]/.test(operands[0] ?? "")) {
      includes.push({ path: operands.join("").slice(1, -1), start: token.start });
    } else if (keyword === "pragma" && operands[0] === "weak" && operands[1]) {
      weakNames.push({ name: operands[1], target: operands[3], start: token.start });
    }
  }
  while (conditionals.length > 0) endConditional();
  return { tokens, setAside, includes, macros, weakNames };
}

/** Whether a macro is defined at an offset of its own file. */
export function isLiveAt({ name, undefinedAt }: MacroDefinition, offset: number): boolean {
  return name.start < offset && (undefinedAt === undefined || offset < undefinedAt);
}

/** Stands for `#parameter` in a macro's body. */
export function quoted(parameter: string): string {
  return `"#${parameter}"`;
}

function branchAt(first: number, start: number, isDead: boolean): Branch {
  return { first, start, isDead, depth: 0, lowest: 0, lowestStatement: Number.POSITIVE_INFINITY };
}

function count(branch: Branch, text: string): void {
  if (text === "(" || text === "{") branch.depth++;
  else if (text === ")" || text === "}") branch.lowest = Math.min(branch.lowest, --branch.depth);
  if (text === ";" || text === "}") branch.lowestStatement = Math.min(branch.lowestStatement, branch.depth);
}

function extend(outer: Branch, inner: Branch): void {
  outer.lowest = Math.min(outer.lowest, outer.depth + inner.lowest);
  outer.lowestStatement = Math.min(outer.lowestStatement, outer.depth + inner.lowestStatement);
  outer.depth += inner.depth;
}

/** Whether a branch holds whole statements, declarations, list entries or uses of macros. */
function standsAlone(
  { first, depth, lowest, lowestStatement }: Branch,
  tokens: readonly PreprocessorToken[],
  end: number,
): boolean {
  if (depth !== 0 || lowest < 0) return false;
  const [before, last] = [tokens[first - 1]?.text ?? ";", tokens[end - 1]?.text];
  // `ENTRY(a)` after `ENTRY(b)` is one of a list, unlike the head of a function whose body follows the #endif.
  const isEntry =
    last === ")" &&
    /^[;)]$/.test(before) &&
    looksLikeMacro(tokens[first]?.text ?? "") &&
    tokens[first + 1]?.text === "(";
  return lowestStatement === 0 || last === "," || last === ":" || isEntry;
}

function readMacro(directive: PreprocessorToken): MacroDefinition[] {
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

function joinPasted(tokens: readonly PreprocessorToken[]): PreprocessorToken[] {
  const joined: PreprocessorToken[] = [];
  tokens.forEach((token, index) => {
    if (token.text === "#" || token.text === "##") return;
    const operator = tokens[index - 1]?.text;
    const last = joined.at(-1);
    if (operator === "#") joined.push({ ...token, kind: "literal", text: quoted(token.text) });
    else if (operator === "##" && last?.kind === "word" && /^\w+$/.test(token.text)) {
      joined[joined.length - 1] = { ...last, text: last.text + PASTE + token.text, end: token.end };
    } else joined.push(token);
  });
  return joined;
}
