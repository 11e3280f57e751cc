// Starts at untouched calls that now bind to a target which they did not have.
import { runs } from "../../graph/directions.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import type { Comparison } from "../comparison.ts";
import type { Cosmetics } from "../statements.ts";
import { type Start, startAt } from "./start.ts";
import { suspectsOf } from "./suspects.ts";

/** Through how many templates a changed argument is followed. */
const MAX_TEMPLATE_DEPTH = 4;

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
    const same = formerEdges.filter(
      (before) => comparison.isFormerSelf(before.callee, callee) && !wasOnlyNamed(before),
    );
    return same.every((before) => leadsElsewhere(comparison, before, edge, MAX_TEMPLATE_DEPTH));
  });
}

/** Whether the same untouched function, entered in another context, calls other code: a template with a new argument. */
function leadsElsewhere(comparison: Comparison, before: Edge, after: Edge, depth: number): boolean {
  const { base, head } = comparison;
  const { callee, context } = after;
  if (depth === 0 || !context || !before.context || context === before.context || callee.kind !== "function")
    return false;
  if (comparison.firstTouched(callee.path, callee) !== undefined) return false;
  const formerEdges = base.edgesFrom(before.callee, before.context);
  return head
    .edgesFrom(callee, context)
    .some(
      (edge) =>
        edge.confidence !== "guess" &&
        edge.callee.kind === "function" &&
        formerEdges
          .filter((former) => comparison.isFormerSelf(former.callee, edge.callee))
          .every((former) => leadsElsewhere(comparison, former, edge, depth - 1)),
    );
}
