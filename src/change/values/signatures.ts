// The values that a change alters by a function's signature, and not by what the function computes.

import { Operator, Passed } from "../../languages/flow/nodes.ts";
import { groupBy } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { isGuess } from "../../values/calls.ts";
import { type Code, hasReceiver, headOf, holdersOf, type Value } from "../../values/value.ts";
import type { Differences } from "./differences.ts";

/** The parameters of a function change places, and an untouched call still passes them in the old order. */
export function shiftedArguments(differences: Differences, code: Code): Source[] {
  const formers = differences.code.formerOf(code)?.parameters.map(({ name }) => name) ?? [];
  const names = code.parameters.map(({ value }) => differences.code.formerNameOf(value));
  const isShifted = ({ property }: Code["parameters"][number], i: number): boolean =>
    !property && i < formers.length && formers[i] !== names[i] && names.includes(formers[i] as string);
  const shifted = code.parameters.filter(isShifted).map(({ value }) => value);
  const anchor = shifted.length > 0 && differences.placeOf("head", headOf(code, shifted.at(-1)));
  if (!anchor) return [];
  return differences
    .crossingsInto(code)
    .filter(({ call }) => !differences.placeOf("head", call))
    .flatMap((crossing) =>
      (differences.flows.head.calls.pairsOf(crossing) ?? [])
        .filter(([value, at]) => shifted.includes(value) && crossing.call.node.keys?.[at] === Passed.byPosition)
        .map(([value, at]) => ({ value, anchor, passed: { edges: crossing.edges, argument: crossing.call.from[at] } })),
    );
}

/** A function becomes asynchronous, and a caller goes on to use its result without waiting for it. */
export function deferredResults(differences: Differences, code: Code): Source[] {
  const former = code.isAsync ? differences.code.formerOf(code) : undefined;
  const anchor = former && !former.isAsync && differences.placeOf("head", headOf(code));
  return anchor
    ? differences
        .crossingsInto(code)
        .filter(({ edges }) => !isGuess(edges))
        .flatMap(({ call }) => prematureUses(call).map((value) => ({ value, anchor, turn: true })))
    : [];
}

/** A call loses its `await`, though what it calls is as asynchronous as before. */
export function unawaitedResults(differences: Differences): Source[] {
  const { files, transfers } = differences.flows.head;
  const awaited = differences.of("base", "call").filter(({ value }) => value.node.isAwaited);
  const before = groupBy(awaited, ({ number }) => number);
  return differences.of("head", "call").flatMap(({ value: call, number }) => {
    const former = differences.code.formerOf(call.code);
    const wasAwaited = before
      .get(number)
      ?.some(({ value }) => value.code === former && differences.placeOf("base", value));
    const anchor = wasAwaited && !call.node.isAwaited && differences.placeOf("head", call);
    if (!anchor || transfers.crossingsOf(call).some(({ callee }) => !files.codeOf(callee)?.isAsync)) return [];
    return prematureUses(call).map((value) => ({ value, anchor, turn: true }));
  });
}

/** Where a pending result is tested or looked into. To hand it on, as in `all([a, b])`, is no fault. */
function prematureUses(call: Value): Value[] {
  const holders = holdersOf(call);
  if (holders.some(({ node }) => node.isAwaited)) return [];
  const looksAt = (holder: Value) => (user: Value) =>
    user.kind === "operation"
      ? user.name === Operator.index || /^(?:not|and|or|[-+*/%<>]|[=!<>]=)$/.test(user.name)
      : user.kind === "call"
        ? user.from[0] === holder && hasReceiver(user)
        : user.kind === "load" || user.kind === "condition";
  return holders.filter((holder) => holder.users.some(looksAt(holder)));
}
