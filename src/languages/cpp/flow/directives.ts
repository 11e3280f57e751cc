// What the preprocessor's directives add to a flow graph. The grammar sees none of them.
import { type Expression, outerPositions, withoutParentheses } from "../../expressions.ts";
import type { Span } from "../../facts.ts";
import type { FlowBuilder } from "../../flow/builder.ts";
import { type NodeId, Opaque } from "../../flow/nodes.ts";
import type { Extent } from "../../syntax.ts";
import type { ParsedText } from "../extract/parsed-text.ts";
import type { MacroDefinition } from "../mask/directives.ts";
import { isIdentifier, type PreprocessorToken } from "../mask/tokens.ts";
import { isRegister } from "./expressions.ts";

/** The code from an `#if` or an `#else` to the next directive of the same conditional. */
export interface Conditional extends Extent {
  /** The words of this directive and of its siblings above. */
  readonly words: readonly PreprocessorToken[];
}

/** A word by which a macro's body stops the code that uses it. */
const STOPS = /^(?:return|throw|goto|abort|_?exit|longjmp)$|assert|ASSERT|Assert|panic|PANIC|fatal|FATAL/;

/** `assert(x)`, `if (unlikely(!(x))) abort()` and `(x) ? 0 : fatal()`. */
const ASSERTING_BODIES = [
  /^\w*assert (\w+)(?: [,;]|$)/i,
  /^if (?:\w+ )?! (\w+) [\w{]/,
  /^(\w+) (?:\? (?:void )?0 :|\|\|) /,
];

/** From the loosest to the tightest. */
const ARITHMETIC = [["|"], ["^"], ["&"], ["<<", ">>"], ["+", "-"], ["*", "/", "%"]];
/** A longer body is compared by its tokens. */
const MAX_ARITHMETIC = 100;

/** In order, outer before inner. */
export function conditionalsIn(tokens: readonly PreprocessorToken[]): Conditional[] {
  const all: { start: number; end: number; words: readonly PreprocessorToken[] }[] = [];
  const open: typeof all = [];
  for (const { start, tokens: [keyword, ...words] = [] } of tokens) {
    if (!keyword || !/^(?:if|el|endif)/.test(keyword.text)) continue;
    const sibling = keyword.text.startsWith("if") ? undefined : open.pop();
    if (sibling) sibling.end = start;
    if (keyword.text === "endif") continue;
    const conditional = { start, end: start, words: words.length > 0 ? words : (sibling?.words ?? []) };
    all.push(conditional);
    open.push(conditional);
  }
  return all;
}

/** An opaque value that depends on every name among the tokens. */
export function readTokens(flow: FlowBuilder, tokens: readonly PreprocessorToken[], span: Span): NodeId {
  const from = tokens.map((token) => {
    const { text: name } = token;
    if (!isIdentifier(token)) return flow.add("literal", name, span);
    return flow.read(name, span) ?? flow.load({ name, via: "name" }, span);
  });
  return from.length === 1 ? (from[0] as NodeId) : flow.add("operation", "tokens", span, from);
}

/** Arithmetic is read as such, so that `(1 << 10)` is `1024`. */
function readConstant(flow: FlowBuilder, body: readonly PreprocessorToken[], span: Span): NodeId {
  const byText = new Map(body.map((token) => [token.text, token]));
  const read = (written: Expression): NodeId => {
    const texts = withoutParentheses(written);
    const isBinary = (at: number): boolean => /[\w)]$/.test(texts[at - 1] ?? "") && at + 1 < texts.length;
    const operators = outerPositions(texts, (text) => !/^\w/.test(text));
    const isArithmetic = operators.every((at) => isBinary(at) && ARITHMETIC.flat().includes(texts[at] as string));
    const [at] = isArithmetic
      ? ARITHMETIC.flatMap((level) => operators.findLast((each) => level.includes(texts[each] as string)) ?? [])
      : [];
    if (at !== undefined)
      return flow.add("operation", texts[at] as string, span, [read(texts.slice(0, at)), read(texts.slice(at + 1))]);
    return readTokens(
      flow,
      texts.map((text) => byText.get(text) ?? { kind: "punctuation", text, start: 0, end: 0 }),
      span,
    );
  };
  if (body.length > MAX_ARITHMETIC) return readTokens(flow, body, span);
  // The preprocessor's tokens have no shifts.
  const texts = body
    .map(({ text }) => text)
    .join("\0")
    .replace(/<\0<|>\0>/g, (pair) => pair.replace("\0", ""));
  return read(texts ? texts.split("\0") : []);
}

/** One with parameters is a routine, and any other a constant. */
export function readMacro(flow: FlowBuilder, text: ParsedText, macro: MacroDefinition): void {
  const [startLine, endLine] = text.linesOf(macro.directive);
  const [span, name] = [{ startLine, endLine }, macro.name.text];
  const body = macro.body.filter((token) => token.text !== "(" && token.text !== ")");
  if (!macro.parameters) {
    const isDevice = isRegister(body.map((token) => token.text).join(" "));
    flow.store(
      { name, via: "name" },
      isDevice ? flow.add("opaque", Opaque.device, span) : readConstant(flow, macro.body, span),
      span,
    );
    return;
  }
  const last = macro.isVariadic ? macro.parameters.length - 1 : -1;
  const parameters = macro.parameters.map((name, i) => ({ name, span, rest: i === last ? ("*" as const) : undefined }));
  flow.routine({ name, line: text.lineAt(macro.name.start), ...span }, parameters, () => {
    const value = readTokens(flow, body, span);
    const asserted = flow.read(assertedIn(body), span);
    if (asserted !== undefined) flow.assume(asserted, true, "assertion");
    if (body.some((token) => STOPS.test(token.text))) flow.assume(value, true, "assertion");
    // Only its operators say that it is a flag.
    else if (body.some((token) => /^(?:&&|\|\||[=!<>]=)$/.test(token.text)))
      flow.exit("result", [flow.truthOf(value, span)], span);
    else flow.exit("result", [value], span);
  });
}

/** The word that a macro asserts, given its body without parentheses. Empty if there is none. */
function assertedIn(body: readonly PreprocessorToken[]): string {
  const words = body.map(({ text }) => text);
  if (!words.some((word) => STOPS.test(word)) || words.some((word) => /^(?:return|goto|else)$/.test(word))) return "";
  const text = words.join(" ").replace(/^do \{ (.*) \} while \w+$|^void /, "$1");
  // It may do nothing else: `assert(to); strcpy(to, from);`.
  if (/[;}] \w/.test(text.replace(/\{[^{}]*\}/, "}"))) return "";
  return ASSERTING_BODIES.flatMap((body) => body.exec(text)?.[1] ?? [])[0] ?? "";
}
