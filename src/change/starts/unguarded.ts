// Starts at untouched calls whose guard was changed or deleted.
import { runs } from "../../graph/directions.ts";
import { countWhile } from "../../support/collections.ts";
import type { Comparison } from "../comparison.ts";
import type { LostGuards } from "../lost-guards.ts";
import { type Start, startAt } from "./start.ts";

export function unguardedStarts(comparison: Comparison, lostGuards: LostGuards): Start[] {
  return comparison.files.flatMap(({ head, formerSelves }) => {
    if (!head) return [];
    const lines = [...lostGuards.linesIn(head.path).keys()].sort((a, b) => a - b);
    const countUpTo = (last: number): number => countWhile(lines, (line) => line <= last);
    return [...formerSelves.keys()]
      .filter(({ startLine, endLine }) => countUpTo(endLine) > countUpTo(startLine - 1))
      .flatMap((symbol) => comparison.head.edgesFrom(symbol))
      .flatMap((edge) => {
        const anchor = edge.path === head.path && runs(edge) ? lostGuards.at(edge.path, edge.line) : undefined;
        return anchor ? startAt(edge, "guard-changed", anchor) : [];
      });
  });
}
