// The statements of a file and the guards that control them, as its language's `statements.scm` captures them.
// Comparing two outlines tells a changed statement from a reformatted one, and finds the guards that a change removed.
//
// Captures, besides those that guards.ts lists:
//   @statement           a simple statement, or an entry of a list
//   @head with @body     a declarator or loop header: the node up to its body
//   @block               code with statements of its own, such as a callback's body. It parts the statement around it
//   @comment, @literal   text that is no token, and text that is one token whatever it holds
//   @binding             a name that an import, a parameter or a local declaration brings in
//   @declarator          holds a binding; with @form (its type or default) or @origin (its module) it says what that is
//   @closure with @holder   a function that is no symbol, and the local that holds it
//   @member              the name of a field, a function or an enumerator, where it is declared
import { countWhile, remembered, uniqueBy } from "../support/collections.ts";
import { countBefore, headOf, inOrder, startingIn, without } from "./extents.ts";
import type { Span } from "./facts.ts";
import { capturesOf, extractGuards, type GuardExtents, type GuardKind, type Literal } from "./guards.ts";
import type { Language } from "./language.ts";
import type { QueryMatch } from "./query.ts";
import type { Extent, Grammar } from "./syntax.ts";
import { hashOf, Tokens, tokensAround } from "./tokens.ts";

/** Part of the key of stored outlines: raise it whenever the same text would get another. */
export const OUTLINE_VERSION = 14;

export interface Outline {
  /** By position, outer before inner. Every line that has a token is covered. */
  readonly statements: readonly Statement[];
  readonly guards: readonly Guard[];
  /** The texts of the guards' conditions. A digest stands in for a very long one. */
  readonly conditions: readonly string[];
  readonly bindings: readonly Binding[];
  readonly closures: readonly (Span & { readonly name: string })[];
}

export interface Binding {
  readonly name: string;
  readonly line: number;
  /** Equal for equal declarations, whatever a variable's first value. */
  readonly form?: string;
  readonly isImport?: true;
}

export interface Statement extends Span {
  /** Equal for equal tokens, whatever the layout and comments. */
  readonly digest: string;
  /** Equal for statements under the same guards. */
  readonly context: string;
  /** No token but a separator precedes it on its first line. */
  readonly opensLine: boolean;
  /** The names that it declares, if it does not open its line. They tell it from the others there. */
  readonly declares?: readonly string[];
}

/** Its span is that of the condition, or of the exit. */
export interface Guard extends Span {
  readonly kind: GuardKind;
  readonly digest: string;
  /** A run gets through if one of these holds: `n` for the nth of the `conditions`, from 1, and `-n` for its negation. */
  readonly anyOf: readonly number[];
  /** In order, and no two share a line. */
  readonly controls: readonly Span[];
}

const MAX_CONDITION_LENGTH = 1000;

export const NO_OUTLINE: Outline = { statements: [], guards: [], conditions: [], bindings: [], closures: [] };

export function extractOutline(text: string, language: Language, dialect: string, grammar: Grammar): Outline {
  if (language.hasOutline?.(dialect) === false) return NO_OUTLINE;
  const preprocessed = language.preprocess?.(text, dialect);
  const { root } = grammar.parse(preprocessed?.text ?? text, { withTokens: true, offsetOf: preprocessed?.offsetOf });
  const matches = grammar
    .query("statements")
    .matches(root, text)
    .concat(preprocessed?.matches ?? []);
  const captured = (name: string): Extent[] => capturesOf(matches, name);
  const tokens = new Tokens(text, preprocessed?.tokens ?? tokensAround(text, captured("comment"), captured("literal")));
  const guards = extractGuards(matches, { start: 0, end: text.length }, tokens);
  const contextAt = contexts(guards.filter(({ kind }) => kind !== "handler"));
  const conditions = new Map<string, number>();
  const referenceTo = (literal: Literal): number => {
    const { start, end, isNegated, standIn } = literal;
    const condition = standIn ?? (end - start > MAX_CONDITION_LENGTH ? tokens.digest(literal) : text.slice(start, end));
    return remembered(conditions, condition, () => conditions.size + 1) * (isNegated ? -1 : 1);
  };
  const heads = matches.flatMap(({ head, body }) => (head && body ? headOf(head, body) : []));
  const names = inOrder([...captured("member"), ...captured("binding")]);
  const blocks = inOrder(captured("block"));
  const claimed = [
    ...captured("statement").flatMap((own) => without(own, startingIn(blocks, own.start + 1, own.end))),
    ...captured("condition"),
    // A constructor's declarator ends at its initializers, which are the first of its two bodies.
    ...uniqueBy(
      heads.sort((a, b) => a.end - b.end),
      ({ start }) => start,
    ),
  ];
  return {
    statements: withUnclaimedLines(claimed, tokens).flatMap((extent) => {
      const span = tokens.span(extent);
      if (!span) return [];
      const opensLine = tokens.opensLine(extent);
      const { startLine, endLine } = span;
      const statement = {
        startLine,
        endLine,
        digest: tokens.digest(extent),
        context: contextAt(extent.start),
        opensLine,
      };
      const declares = opensLine ? [] : startingIn(names, extent.start, extent.end).map((name) => tokens.textOf(name));
      return declares.length > 0 ? { ...statement, declares } : statement;
    }),
    guards: guards.flatMap((guard) => byLines(guard, guard.anyOf.map(referenceTo), tokens) ?? []),
    conditions: [...conditions.keys()],
    bindings: bindingsOf(matches, tokens),
    closures: matches.flatMap(({ closure, holder }) => {
      const span = closure && tokens.span(closure);
      return span && holder ? { ...span, name: tokens.textOf(holder) } : [];
    }),
  };
}

function bindingsOf(matches: readonly QueryMatch[], tokens: Tokens): Binding[] {
  const declarators = inOrder(
    matches.flatMap(({ declarator, origin, form = origin }) =>
      declarator && form ? { start: declarator.start, end: declarator.end, form, isImport: origin !== undefined } : [],
    ),
  );
  return inOrder(capturesOf(matches, "binding")).flatMap((extent): Binding | never[] => {
    const [name, line] = [tokens.textOf(extent), tokens.span(extent)?.startLine];
    if (line === undefined) return [];
    const nearest = declarators[countBefore(declarators, extent.start + 1) - 1];
    if (!nearest || nearest.end <= extent.start) return { name, line };
    const forms = startingIn(declarators, nearest.start, nearest.start + 1).map(({ form }) => form);
    const form = [...inOrder(forms), nearest].map((part) => tokens.digest(part)).join(" ");
    return { name, line, form, ...(nearest.isImport && { isImport: true }) };
  });
}

/** A line that no pattern claims, such as a lone brace or an access specifier, stands for itself. */
function withUnclaimedLines(claimed: readonly Extent[], tokens: Tokens): Extent[] {
  const extents = inOrder(claimed).filter(
    ({ start, end }, i, all) => start !== all[i - 1]?.start || end !== all[i - 1]?.end,
  );
  const lines: (Extent | undefined)[] = tokens.lines();
  let claimedUpTo = 0;
  for (const { startLine, endLine } of extents.flatMap((extent) => tokens.span(extent) ?? [])) {
    lines.fill(undefined, Math.max(startLine - 1, claimedUpTo), endLine);
    claimedUpTo = Math.max(claimedUpTo, endLine);
  }
  return inOrder([...extents, ...lines.flatMap((line) => line ?? [])]);
}

/** For an offset, the sum of the hashes of the guards that control it. */
function contexts(guards: readonly GuardExtents[]): (offset: number) => string {
  const steps = guards.flatMap(({ digest, controls }) => {
    const hash = hashOf(digest);
    return controls.flatMap(({ start, end }) => [
      { offset: start, sum: hash },
      { offset: end, sum: -hash },
    ]);
  });
  steps.sort((a, b) => a.offset - b.offset);
  for (const [i, step] of steps.entries()) step.sum += steps[i - 1]?.sum ?? 0n;
  return (offset) =>
    BigInt.asUintN(64, steps[countWhile(steps, (step) => step.offset <= offset) - 1]?.sum ?? 0n).toString(32);
}

function byLines({ kind, digest, cause, controls }: GuardExtents, anyOf: number[], tokens: Tokens): Guard | undefined {
  const own = tokens.span(cause);
  const spans: Span[] = [];
  for (const { startLine, endLine } of controls.flatMap((extent) => tokens.span(extent) ?? [])) {
    const joined = startLine === spans.at(-1)?.endLine ? spans.pop() : undefined;
    spans.push({ startLine: joined?.startLine ?? startLine, endLine });
  }
  // A check at the end of a function controls nothing there, but may stop its callers.
  const isCheck = (kind === "exit" || kind === "assertion") && anyOf.length > 0;
  return own && (spans.length > 0 || isCheck)
    ? { startLine: own.startLine, endLine: own.endLine, kind, digest, anyOf, controls: spans }
    : undefined;
}
