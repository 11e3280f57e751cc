// Compares the conditions that lead to a line by what they compute, where their tokens tell them apart.
//
// `item = *it; if (item && item->ready)` lets through what `if ((item = *it) && item->ready)` did.
import type { Place } from "../../graph/steps.ts";
import { spanOf } from "../../languages/spans.ts";
import { controlsOf, isCase, isPlainCondition, partsOf, plainSourceOf, type Value } from "../../values/value.ts";
import type { BySide, Side } from "../ancestry.ts";
import type { Differences } from "./differences.ts";
import type { Numbering } from "./numbering.ts";

/**
 * Whether the edited conditions at head imply those at the base, of which there must be at least so many.
 * A flow graph lacks some guards, such as decorators, and one of those may be what was lost.
 */
export function keepsConditions(differences: Differences, places: BySide<Place>, count: number): boolean {
  const { numbers, numberings } = differences.code;
  const editedAt = (side: Side): { condition: Value; number: number }[] | undefined => {
    const operands = differences.flows[side].files.at(places[side].path).operandsOn(spanOf(places[side].line));
    // In `if (ready) run();` the call is under one more.
    const value = operands.findLast(({ kind }) => kind === "call") ?? operands[0];
    if (!value) return undefined;
    const numbering = numberings[side].whole(value.code);
    const edited = [...controlsOf(value)].filter((it) => isPlainCondition(it) && differences.placeOf(side, it));
    return testsCopy(numbering, edited)
      ? undefined
      : edited.map((condition) => ({ condition, number: numbering.signed(condition) }));
  };
  const [then, now] = [editedAt("base"), editedAt("head")];
  if (!then || !now || then.reduce((sum, { condition }) => sum + guardsIn(condition), 0) < count) return false;
  const [before, after] = [then.map(({ number }) => number), now.map(({ number }) => number)];
  // Two equal tests may follow two calls, so a deleted one is not made up for by the other.
  if (new Set(before).size < before.length) return false;
  // A local that a call may have written is numbered as it was before, so its test can seem to be constant.
  const testsIn = (conditions: number[]): number[] => conditions.flatMap((condition) => numbers.testsIn(condition));
  const kept = testsIn(after);
  if (testsIn(before).some((test) => numbers.isConstant(test) && !kept.includes(test))) return false;
  return before.every((condition) => numbers.implies(numbers.operation("and", after), condition));
}

/** To an outline, a switch's subject is one guard and its label another. A default has one more for each label. */
function guardsIn(condition: Value): number {
  const [test] = condition.from;
  return isCase(condition) ? 2 + (test?.name === "default" ? (test.inputs.at(-1)?.from.length ?? 0) : 0) : 1;
}

/**
 * Two calls of `malloc(n)` have one number, as have two loads of `count`, or one in each round of a loop.
 * A local keeps only one of them.
 */
function testsCopy(numbering: Numbering, conditions: readonly Value[]): boolean {
  const isMade = ({ kind }: Value): boolean => kind === "call" || kind === "load";
  const reads = partsOf(conditions).filter((part) => part.kind === "read" && isMade(plainSourceOf(part)));
  const held = new Map(reads.map(plainSourceOf).map((value) => [numbering.of(value), value]));
  const isTwin = (value: Value): boolean => isMade(value) && (held.get(numbering.of(value)) ?? value) !== value;
  const isFromBeforeLoop = ({ from: [source] }: Value): boolean => source?.kind === "merge";
  return reads.length > 0 && (reads.some(isFromBeforeLoop) || numbering.code.values.some(isTwin));
}
