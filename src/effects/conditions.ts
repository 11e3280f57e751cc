// Whether some conditions imply another, by trying the values that their operands could have.
//
// `a && n < 5` implies `!(n >= 10 || !a)`. An operand is known by its tokens alone, so `f(x)` is one more variable.

import {
  type Expression,
  isAssignment,
  keyOf,
  outerPositions,
  splitAt,
  withoutParentheses,
} from "../languages/expressions.ts";
import type { Lexicon } from "../languages/lexicon.ts";
import { append } from "../support/collections.ts";

export type Formula =
  { readonly all: readonly Formula[] } | { readonly any: readonly Formula[] } | { readonly not: Formula } | Comparison;

/** Holds when `subject - bound` has one of these signs. */
interface Comparison {
  readonly subject: string;
  readonly bound: number;
  readonly signs: readonly number[];
}

const SIGNS: ReadonlyMap<string, readonly number[]> = new Map([
  ["==", [0]],
  ["!=", [-1, 1]],
  ["===", [0]],
  ["!==", [-1, 1]],
  ["<", [-1]],
  ["<=", [-1, 0]],
  [">", [1]],
  [">=", [0, 1]],
]);

/** Past this many partial assignments, nothing is taken to be implied. */
const MAX_TRIES = 2000;

/** True or false, and related to nothing else. */
export function atom(subject: string): Formula {
  return { subject, bound: 0, signs: [-1, 1] };
}

export function formulaOf(condition: Expression, lexicon: Lexicon): Formula {
  const tokens = withoutParentheses(condition);
  const [first = "", ...rest] = tokens;
  const isLoosest = (token: string): boolean => isAssignment(token) || lexicon.loosest.includes(token);
  if (outerPositions(tokens, isLoosest).length > 0) return atom(keyOf(tokens));
  const alternatives = splitAt(tokens, lexicon.or);
  if (alternatives.length > 1) return { any: alternatives.map((part) => formulaOf(part, lexicon)) };
  const conjuncts = splitAt(tokens, lexicon.and);
  if (conjuncts.length > 1) return { all: conjuncts.map((part) => formulaOf(part, lexicon)) };
  if (lexicon.not.loose.includes(first)) return { not: formulaOf(rest, lexicon) };

  // `a is not b`, `a not in b`
  const [negation] = outerPositions(tokens, (token) => lexicon.not.loose.includes(token));
  if (negation !== undefined) return { not: atom(keyOf(tokens.toSpliced(negation, 1))) };
  // `mask & bit == 0` is no comparison of `mask & bit`, and `!mask & bit` no negation of it.
  const operators = binaryOperatorsIn(tokens, lexicon);
  if (operators.some((operator) => lexicon.belowComparison.includes(operator))) return atom(keyOf(tokens));
  const comparisons = outerPositions(tokens, (token) => SIGNS.has(token));
  if (comparisons.length === 1) return writtenComparisonOf(tokens, comparisons[0] as number, lexicon);
  const isNegated = operators.length === 0 && lexicon.not.tight.includes(first);
  return isNegated ? { not: formulaOf(rest, lexicon) } : atom(keyOf(tokens));
}

/** What a condition, or its negation, demands and is no longer implied: the `b` of `a && b`, where `a` still holds. */
export function unmetPartsOf(
  condition: Expression,
  isNegated: boolean,
  isImplied: (conclusion: Formula) => boolean,
  lexicon: Lexicon,
): Expression[] {
  const whole = formulaOf(condition, lexicon);
  if (!((isNegated ? "any" : "all") in whole)) return [condition];
  const parts = splitAt(withoutParentheses(condition), isNegated ? lexicon.or : lexicon.and);
  return parts.filter((part) => !isImplied(isNegated ? { not: formulaOf(part, lexicon) } : formulaOf(part, lexicon)));
}

function binaryOperatorsIn(tokens: Expression, { keywords }: Lexicon): string[] {
  const isOperator = (token: string): boolean =>
    SIGNS.has(token) || /^[-+*/%&|^]+$/.test(token) || keywords.includes(token);
  return outerPositions(tokens, isOperator)
    .filter((at) => /[\p{L}\p{N}_$"')\]]$/u.test(tokens[at - 1] ?? ""))
    .map((at) => tokens[at] as string);
}

/** Where it converts, `a == b` holds if `a === b` does, and in some other cases. */
function writtenComparisonOf(tokens: Expression, at: number, lexicon: Lexicon): Formula {
  const [left, operator, right] = [keyOf(tokens.slice(0, at)), tokens[at] as string, keyOf(tokens.slice(at + 1))];
  const { coercion } = lexicon;
  if (!coercion || !/^[=!]=$/.test(operator) || coercion.moot.test(left) || coercion.moot.test(right))
    return comparisonOf(left, operator, right, lexicon);
  const other = coercion.nullish.includes(left) ? right : coercion.nullish.includes(right) ? left : undefined;
  const any = other
    ? coercion.nullish.map((nothing) => comparisonOf(other, "==", nothing, lexicon))
    : [comparisonOf(left, "==", right, lexicon), atom([left, right].sort().join(" ~ "))];
  return operator === "==" ? { any } : { not: { any } };
}

/** It converts nothing. */
export function comparisonOf(left: string, operator: string, right: string, { zeros }: Lexicon): Formula {
  const numberOf = (text: string): number =>
    zeros.includes(text) ? 0 : Number(/^(?:- )?(?:0|[1-9]\d{0,14})$/.exec(text)?.[0].replace(" ", ""));
  // Where an empty list is false too, `x != 0` says less than `x`.
  const subjectOf = (text: string): string => (zeros.length > 0 ? text : `+ ${text}`);
  const signs = SIGNS.get(operator) ?? [];
  const mirrored = signs.map((sign) => 0 - sign);
  if (!Number.isNaN(numberOf(right))) return { subject: subjectOf(left), bound: numberOf(right), signs };
  if (!Number.isNaN(numberOf(left))) return { subject: subjectOf(right), bound: numberOf(left), signs: mirrored };
  return left < right
    ? { subject: `${left} <=> ${right}`, bound: 0, signs }
    : { subject: `${right} <=> ${left}`, bound: 0, signs: mirrored };
}

/** A test of whether the premises imply a conclusion. It weighs only those that bear on it, so many tests stay cheap. */
export function impliedBy(premises: readonly Formula[]): (conclusion: Formula) => boolean {
  const bySubject = new Map<string, number[]>();
  for (const [position, premise] of premises.entries()) {
    for (const { subject } of comparisonsIn(premise)) append(bySubject, subject, position);
  }
  const sharingSubjects = (formulas: readonly Formula[]): Formula[] => {
    const subjects = new Set(comparisonsIn({ all: formulas }).map(({ subject }) => subject));
    const positions = new Set([...subjects].flatMap((subject) => bySubject.get(subject) ?? []));
    return [...positions].sort((a, b) => a - b).map((position) => premises[position] as Formula);
  };
  return (conclusion) => {
    const direct = sharingSubjects([conclusion]);
    return isImpossible({ all: [{ not: conclusion }, ...direct, ...sharingSubjects(direct)] });
  };
}

function isImpossible(counterexample: Formula): boolean {
  const candidates = new Map<string, number[]>();
  for (const { subject, bound } of comparisonsIn(counterexample)) {
    for (const value of [bound - 0.5, bound, bound + 0.5]) append(candidates, subject, value);
  }
  const subjects = [...candidates.keys()];
  const values = new Map<string, number>();
  let tries = 0;
  const canHold = (): boolean => {
    const outcome = ++tries > MAX_TRIES || evaluate(counterexample, values);
    if (outcome !== undefined) return outcome;
    const subject = subjects[values.size] as string;
    const holds = [...new Set(candidates.get(subject))].some((value) => values.set(subject, value) && canHold());
    values.delete(subject);
    return holds;
  };
  return !canHold();
}

/** Undefined while it depends on a subject that has no value yet. */
function evaluate(formula: Formula, values: ReadonlyMap<string, number>): boolean | undefined {
  if ("subject" in formula) {
    const value = values.get(formula.subject);
    return value === undefined ? undefined : formula.signs.includes(Math.sign(value - formula.bound));
  }
  if ("not" in formula) {
    const outcome = evaluate(formula.not, values);
    return outcome === undefined ? undefined : !outcome;
  }
  const decisive = "any" in formula;
  let isOpen = false;
  for (const part of partsOf(formula)) {
    const outcome = evaluate(part, values);
    if (outcome === decisive) return decisive;
    isOpen ||= outcome === undefined;
  }
  return isOpen ? undefined : !decisive;
}

function comparisonsIn(formula: Formula, found: Comparison[] = []): Comparison[] {
  if ("subject" in formula) found.push(formula);
  else for (const part of partsOf(formula)) comparisonsIn(part, found);
  return found;
}

function partsOf(formula: Exclude<Formula, Comparison>): readonly Formula[] {
  if ("not" in formula) return [formula.not];
  return "all" in formula ? formula.all : formula.any;
}
