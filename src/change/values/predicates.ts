// Compares what a predicate answers, however its results are laid out.
//
// `return a && b;` answers as `if (!a) return false; return b;` did, and `return a;` can newly be true.
import type { Source } from "../../values/arrival.ts";
import type { Value } from "../../values/value.ts";
import type { Differences, Numbered } from "./differences.ts";
import type { Numbers } from "./numbers.ts";

/** The changed results of a function: none if it answers as it did, and with their turn if it is a predicate. */
export function asAnswers(
  differences: Differences,
  then: readonly Numbered[],
  now: readonly Numbered[],
  changed: Source[],
): Source[] {
  const { numbers } = differences.code;
  const isTruthValue = ({ value, number }: Numbered): boolean =>
    value.node.capacity?.size === 1 || numbers.isTruthValue(number);
  const isPredicate = [then, now].some((all) => all.every(isTruthValue));
  const [before, after] = [then, now].map((results) => (isPredicate ? answerOf(numbers, results) : undefined));
  if (before === undefined || after === undefined) return changed;
  const [isWeaker, isStricter] = [numbers.implies(before, after), numbers.implies(after, before)];
  // `return count;` is true where `return !!count;` was, but is another value.
  const isTest = (result: Numbered): boolean => isTruthValue(result) || numbers.isLogical(result.number);
  if (isWeaker && isStricter) return [...then, ...now].every(isTest) ? [] : changed;
  // A new `return true` is no new value, and follows no fewer tests.
  const added = now.flatMap(({ value }) => {
    const anchor = isWeaker && changed.length === 0 && differences.placeOf("head", value);
    return anchor ? { value, anchor } : [];
  });
  return [...changed, ...added].map((source) => ({ ...source, turn: isWeaker || (isStricter ? false : "either") }));
}

/** The first result whose branches are all taken is given. That does not hold with loops, jumps or exceptions. */
function answerOf(numbers: Numbers, results: readonly Numbered[]): number | undefined {
  const last = results.at(-1);
  const values = last?.value.code.values ?? [];
  const hasOtherExits = values.filter(({ name }) => name === "exit").length >= results.length;
  if (!last || hasOtherExits || values.some(isIrregular)) return undefined;
  const branchesTo = last.numbering.pathsBy(({ name }) => name === "branch");
  let [answer, isPending] = [numbers.joined("or", []), numbers.joined("and", [])];
  for (const { value, number } of results) {
    const isTaken = value === last.value ? isPending : branchesTo(value);
    answer = numbers.joined("or", [answer, numbers.joined("and", [isPending, isTaken, number])]);
    isPending = numbers.joined("and", [isPending, isTaken && numbers.not(isTaken)]);
  }
  return answer;
}

function isIrregular({ kind, name, node }: Value): boolean {
  return kind === "merge" ? !node.gates : kind === "raise" || /^(?:handler|element|yield|labels)$/.test(name);
}
