// Starts at untouched calls whose guard was changed or deleted, or that were no code before.
import { runs } from "../../graph/directions.ts";
import { countWhile } from "../../support/collections.ts";
import type { Comparison } from "../comparison.ts";
import type { LostGuards } from "../lost-guards.ts";
import type { RevivedLines } from "../revived.ts";
import { type Start, type StartReason, startAt } from "./start.ts";

export function unguardedStarts(comparison: Comparison, lostGuards: LostGuards): Start[] {
  return lostGuards.paths().flatMap((path) => startsIn(comparison, path, lostGuards, "guard-changed"));
}

export function revivedStarts(comparison: Comparison, revived: RevivedLines): Start[] {
  return revived.paths().flatMap((path) => startsIn(comparison, path, revived, "new-call"));
}

function startsIn({ head }: Comparison, path: string, opened: LostGuards | RevivedLines, reason: StartReason): Start[] {
  const lines = [...opened.linesIn(path).keys()].sort((a, b) => a - b);
  const countUpTo = (last: number): number => countWhile(lines, (line) => line <= last);
  return (head.snapshot.file(path)?.symbols ?? [])
    .filter(({ startLine, endLine }) => countUpTo(endLine) > countUpTo(startLine - 1))
    .flatMap((symbol) => head.edgesFrom(symbol))
    .flatMap((edge) => {
      const anchor = edge.path === path && runs(edge) ? opened.at(path, edge.line) : undefined;
      return anchor ? startAt(edge, reason, anchor) : [];
    });
}
