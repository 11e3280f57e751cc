// Starts at untouched calls whose guard was changed or deleted.
import { runs } from "../../graph/directions.ts";
import type { Span } from "../../languages/facts.ts";
import { overlaps } from "../../languages/spans.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";
import { lostGuardOf } from "../lost-guards.ts";
import { type Start, startAt } from "./start.ts";

export function unguardedStarts(comparison: Comparison): Start[] {
  return comparison.files.flatMap((file) => {
    const { base, head, formerSelves } = file;
    if (!base || !head) return [];
    const exposed = controlledByTouchedGuards(file);
    return [...formerSelves]
      .filter(
        ([symbol, former]) =>
          head.diff.firstTouched(symbol) !== undefined || exposed.some((span) => overlaps(span, former)),
      )
      .flatMap(([symbol]) => comparison.head.edgesFrom(symbol))
      .flatMap((edge) => {
        const anchor = edge.path === head.path && runs(edge) ? lostGuardOf(file, edge.line) : undefined;
        return anchor ? startAt(edge, "guard-changed", anchor) : [];
      });
  });
}

/** A guard can stand outside the symbols that it controls, as a condition around a definition does. */
function controlledByTouchedGuards({ base }: ChangedFile): Span[] {
  const touched = base?.outline.guards.filter((guard) => base.diff.firstTouched(guard) !== undefined) ?? [];
  return touched.flatMap(({ controls }) => controls);
}
