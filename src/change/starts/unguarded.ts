// Starts at untouched calls whose guard was changed or deleted, or that were no code before.
import { runs } from "../../graph/directions.ts";
import { countWhile } from "../../support/collections.ts";
import type { Comparison } from "../comparison.ts";
import type { LostGuards } from "../lost-guards.ts";
import type { RevivedLines } from "../revived.ts";
import { type Start, type StartReason, startAt } from "./start.ts";

export function unguardedStarts(comparison: Comparison, lostGuards: LostGuards): Start[] {
  return startsOnLines(comparison, lostGuards, "guard-changed");
}

export function revivedStarts(comparison: Comparison, revived: RevivedLines): Start[] {
  return startsOnLines(comparison, revived, "new-call");
}

function startsOnLines(comparison: Comparison, opened: LostGuards | RevivedLines, reason: StartReason): Start[] {
  return comparison.files.flatMap(({ head }) => {
    if (!head) return [];
    const lines = [...opened.linesIn(head.path).keys()].sort((a, b) => a - b);
    const countUpTo = (last: number): number => countWhile(lines, (line) => line <= last);
    return head.symbols
      .filter(({ startLine, endLine }) => countUpTo(endLine) > countUpTo(startLine - 1))
      .flatMap((symbol) => comparison.head.edgesFrom(symbol))
      .flatMap((edge) => {
        const anchor = edge.path === head.path && runs(edge) ? opened.at(edge.path, edge.line) : undefined;
        return anchor ? startAt(edge, reason, anchor) : [];
      });
  });
}
