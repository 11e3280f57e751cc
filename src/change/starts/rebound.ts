// Starts at untouched calls that now bind to a target which they did not have.
import { runs } from "../../graph/directions.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import type { Comparison } from "../comparison.ts";
import type { Cosmetics } from "../statements.ts";
import { type Start, startAt } from "./start.ts";
import { suspectsOf } from "./suspects.ts";

export function reboundStarts(comparison: Comparison, cosmetics: Cosmetics): Start[] {
  return [...suspectsOf(comparison)].flatMap(([caller, causes]) =>
    reboundEdges(comparison, cosmetics, caller).flatMap((edge) => {
      const cause = causes.find(({ name }) => name === edge.callee.name) ?? causes[0];
      return cause ? startAt(edge, "rebound", cause.anchor) : [];
    }),
  );
}

function reboundEdges(comparison: Comparison, cosmetics: Cosmetics, caller: CodeSymbol): Edge[] {
  const former = comparison.formerSelf(caller);
  if (!former) return [];
  return comparison.head.edgesFrom(caller).filter((edge) => {
    const { path, callee, kind } = edge;
    // A guess binds to nothing, so it cannot bind anew.
    if (!runs(edge) || edge.confidence === "guess" || kind === "wiring" || path !== caller.path) return false;
    // All that a wholly new callee does starts on added lines anyway.
    if (comparison.fileAt(callee.path)?.head?.diff.isWhollyChanged(callee)) return false;
    const isTouched = comparison.firstTouched(path, edge) !== undefined;
    if (isTouched && !cosmetics.isCosmetic(path, edge)) return false;
    const formerLine = comparison.formerPlace(edge)?.line;
    const formerEdges = comparison.base.edgesFrom(former).filter(({ line }) => isTouched || line === formerLine);
    const wasOnlyNamed = (before: Edge): boolean => before.kind === "reference" && kind === "implicit";
    return !formerEdges.some((before) => comparison.isFormerSelf(before.callee, callee) && !wasOnlyNamed(before));
  });
}
