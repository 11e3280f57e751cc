// Compares the conditions that lead to a line by what they compute, where their tokens tell them apart.
//
// `item = *it; if (item && item->ready)` lets through what `if ((item = *it) && item->ready)` did.
import type { Place } from "../../graph/steps.ts";
import { spanOf } from "../../languages/spans.ts";
import { controlsOf, type Value } from "../../values/value.ts";
import type { BySide, Side } from "../ancestry.ts";
import type { Differences } from "./differences.ts";

/**
 * Whether the edited conditions at head imply those at the base, of which there must be at least so many.
 * A flow graph lacks some guards, such as decorators, and one of those may be what was lost.
 */
export function keepsConditions(differences: Differences, places: BySide<Place>, count: number): boolean {
  const { numbers, numberings } = differences.code;
  const editedAt = (side: Side): number[] => {
    const [value] = differences.flows[side].files.at(places[side].path).operandsOn(spanOf(places[side].line));
    const isPlain = ({ name, from }: Value): boolean => name !== "handler" && from[0]?.kind !== "condition";
    const edited = value ? [...controlsOf(value)].filter((it) => isPlain(it) && differences.placeOf(side, it)) : [];
    return edited.map((condition) => {
      const number = numberings[side].of(condition.code).of(condition);
      return condition.node.isNegated ? numbers.operation("not", [number]) : number;
    });
  };
  const [before, after] = [editedAt("base"), editedAt("head")];
  // Two equal tests may follow two calls, so a deleted one is not made up for by the other.
  if (before.length < count || new Set(before).size < before.length) return false;
  // A local that a call may have written is numbered as it was before, so its test can seem to be constant.
  const tests = new Set(after.flatMap((condition) => numbers.testsIn(condition)));
  if (before.some((condition) => numbers.testsIn(condition).some((test) => !tests.has(test)))) return false;
  return before.every((condition) => numbers.implies(numbers.operation("and", after), condition));
}
