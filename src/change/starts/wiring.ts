// Starts that a framework finds by comparing its two models, though no changed line may spell them out.
import type { ChangedLines } from "../../frameworks/framework.ts";
import type { Comparison } from "../comparison.ts";
import type { Cosmetics } from "../statements.ts";
import { type Start, startAt } from "./start.ts";

export function changedLinesOf(comparison: Comparison): ChangedLines {
  return {
    paths: comparison.files.flatMap(({ head }) => head?.path ?? []),
    firstAdded: (path, startLine, endLine) => comparison.firstAdded(path, { startLine, endLine }),
    firstTouched: (path, startLine, endLine) => comparison.firstTouched(path, { startLine, endLine }),
    redonePaths: (language) => comparison.head.snapshot.deltaSince(comparison.base.snapshot, language).redonePaths(),
    formerSelf: (symbol) => comparison.formerSelf(symbol),
  };
}

export function wiringStarts(comparison: Comparison, cosmetics: Cosmetics): Start[] {
  const lines = changedLinesOf(comparison);
  return [...comparison.head.frameworks]
    .flatMap(([name, framework]) => framework.startsSince(comparison.base.frameworks.get(name), lines))
    .map(({ edge, reason, anchor, isRewritten }) => ({
      ...startAt(edge, reason, anchor),
      isCosmetic: isRewritten && cosmetics.isCosmetic(edge.path, edge),
    }));
}
