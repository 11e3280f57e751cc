// Which lines the preprocessor keeps, as far as a few known macros decide. What they leave open counts as kept.
import { append } from "../../support/collections.ts";
import type { Conditionals } from "../conventions.ts";
import type { Span } from "../facts.ts";
import { covering } from "../spans.ts";

/** A number, or undefined if it is not known. */
type Value = number | undefined;

/** Whether a macro is defined, and its value. Either may be unknown. */
export type Macros = (name: string) => { readonly isDefined?: boolean; readonly value?: number };

/** The lines between two directives of one `#if`. */
export interface Branch extends Span {
  /** The tokens of the conditions before it, which must all fail, and last of its own. An `#else` has `1`. */
  readonly conditions: readonly (readonly string[])[];
}

const DIRECTIVE = /^[ \t]*#[ \t]*(if|elif|else|endif)(n?def)?\b((?:.*\\\r?\n)*.*)/gm;
const TOKEN = /\w+|&&|\|\||[<>=!]=|[^\s\\]/g;
/** A condition or a chain of `#elif` that is longer decides nothing. This bounds the recursion and the work. */
const MAX_LENGTH = 200;

export function skippedLines(code: string, given: Readonly<Record<string, string | null>>): Span[] {
  const macros = macrosOf(given);
  return branchesOf(code).filter((branch) => isSkipped(branch, macros));
}

export function conditionalsIn(code: string): Conditionals {
  const branches = branchesOf(code);
  const byToken = new Map<string, Branch[]>();
  for (const branch of branches) for (const token of new Set(branch.conditions.flat())) append(byToken, token, branch);
  return {
    tested: new Set([...byToken.keys()].filter((token) => /^[A-Za-z_]/.test(token))),
    mayFail(name, value) {
      const macros = macrosOf({ [name]: value });
      const isOpen = ({ conditions }: Branch) => conditions.some((tokens) => holds(tokens, macros) === undefined);
      return byToken.get(name)?.filter((branch) => isSkipped(branch, macros) || isOpen(branch)) ?? [];
    },
    skips: (line, name, value) =>
      covering(branches, line).some((branch) => isSkipped(branch, macrosOf({ [name]: value }))),
  };
}

function macrosOf(given: Readonly<Record<string, string | null>>): Macros {
  return (name) => {
    const text = Object.hasOwn(given, name) ? given[name] : undefined;
    return text === undefined ? {} : { isDefined: text !== null, value: numberOf(text ?? "") };
  };
}

/** `code` has no comments. */
export function branchesOf(code: string): Branch[] {
  const branches: Branch[] = [];
  const open: Omit<Branch, "endLine">[] = [];
  let [line, counted] = [1, 0];
  const lineAt = (offset: number): number => {
    for (; counted < offset; counted++) if (code[counted] === "\n") line++;
    return line;
  };
  for (const { 0: whole, 1: keyword, 2: test, 3: operands = "", index } of code.matchAll(DIRECTIVE)) {
    const previous = keyword === "if" ? undefined : open.pop();
    if (previous) branches.push({ ...previous, endLine: lineAt(index) - 1 });
    if (keyword === "endif" || (keyword !== "if" && !previous)) continue;
    const written = keyword === "else" ? "1" : test ? `${test === "ndef" ? "!" : ""}defined ${operands}` : operands;
    const conditions = [...(previous?.conditions.slice(0, MAX_LENGTH) ?? []), written.match(TOKEN) ?? []];
    open.push({ conditions, startLine: lineAt(index + whole.length) + 1 });
  }
  return branches.filter(({ startLine, endLine }) => startLine <= endLine);
}

export function isSkipped({ conditions }: Branch, macros: Macros): boolean {
  const own = conditions.length - 1;
  return conditions.some((tokens, position) => holds(tokens, macros) === (position !== own));
}

/** Undefined if the macros leave it open. */
export function holds(condition: readonly string[], macros: Macros = () => ({})): boolean | undefined {
  const value = condition.length > MAX_LENGTH ? undefined : evaluate(condition, macros);
  return value === undefined ? undefined : value !== 0;
}

const known = (compare: (a: number, b: number) => boolean) => (a: Value, b: Value) =>
  a === undefined || b === undefined ? undefined : Number(compare(a, b));

/** From the loosest to the tightest. */
const OPERATORS: readonly ReadonlyMap<string, (a: Value, b: Value) => Value>[] = [
  { "||": (a: Value, b: Value) => (a || b ? 1 : a === 0 ? b : undefined) },
  { "&&": (a: Value, b: Value) => (a === 0 || b === 0 ? 0 : a && b && 1) },
  { "==": known((a, b) => a === b), "!=": known((a, b) => a !== b) },
  {
    "<": known((a, b) => a < b),
    ">": known((a, b) => a > b),
    "<=": known((a, b) => a <= b),
    ">=": known((a, b) => a >= b),
  },
].map((level) => new Map(Object.entries(level)));

/** Arithmetic, or anything else that is not understood, leaves the whole condition unknown. */
function evaluate(tokens: readonly string[], macros: Macros): Value {
  let at = 0;
  const takes = (text: string): boolean => tokens[at] === text && ++at > 0;

  function binary(level: number): Value {
    const operators = OPERATORS[level];
    if (!operators) return unary();
    let value = binary(level + 1);
    for (let apply = operators.get(tokens[at] ?? ""); apply; apply = operators.get(tokens[at] ?? "")) {
      at++;
      value = apply(value, binary(level + 1));
    }
    return value;
  }

  function unary(): Value {
    if (takes("!")) return known((a) => a === 0)(unary(), 0);
    if (takes("(")) {
      const value = binary(0);
      if (!takes(")")) at = Number.NaN;
      return value;
    }
    if (takes("defined")) {
      const isBracketed = takes("(");
      const { isDefined } = macros(tokens[at++] ?? "");
      if (isBracketed) takes(")");
      return isDefined === undefined ? undefined : Number(isDefined);
    }
    // Kconfig's test for a macro that may not be defined.
    if (takes("IS_ENABLED")) return unary();
    const word = tokens[at++] ?? "";
    if (/^\d/.test(word)) return numberOf(word);
    const { isDefined, value } = macros(word);
    return isDefined === false ? 0 : value;
  }

  const value = binary(0);
  return at === tokens.length ? value : undefined;
}

/** Of a decimal or hexadecimal literal. */
function numberOf(literal: string): Value {
  const digits = /^(0|[1-9]\d*|0x[\da-f]+)[ul]*$/i.exec(literal)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
