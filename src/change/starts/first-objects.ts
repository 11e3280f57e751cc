// Starts at the overrides of an old class of which the change makes the first object. Old virtual calls had them as
// targets already, but could not select them.
import { isTestCode } from "../../graph/test-code.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { wordsOf } from "../../languages/text.ts";
import type { GraphDelta } from "../../store/graphs/delta.ts";
import type { Comparison } from "../comparison.ts";
import { type Start, startAt } from "./start.ts";

export function firstObjectStarts(comparison: Comparison, delta: GraphDelta): Start[] {
  const { head } = comparison;
  return delta.newlyMade().flatMap(({ made, makers, formerMakers }) => {
    const language = head.snapshot.languageOf(made.path);
    const former = comparison.formerSelf(made);
    // A class that moved has another id, under which nothing made it.
    if (!language || former?.path !== made.path || former.qualifiedName !== made.qualifiedName) return [];
    const first = makers.filter((maker) => formerMakers.every((each) => isTestCode(each) && !isTestCode(maker)));
    const overrides = first.length > 0 ? (head.snapshot.graphOf(language).resolver().overridesIn?.(made) ?? []) : [];
    return first.flatMap((caller) => {
      const line = lineMaking(comparison, caller, made);
      if (line === undefined) return [];
      const site = { caller, path: caller.path, line, startLine: line, endLine: line };
      const edges = overrides.map((callee): Edge => ({ ...site, callee, kind: "reference", confidence: "dispatch" }));
      return edges.map((edge) => startAt(edge, "new-call", { path: caller.path, line }));
    });
  });
}

/** The changed line that names the class, or else the first. */
function lineMaking(comparison: Comparison, maker: CodeSymbol, { name }: CodeSymbol): number | undefined {
  const first = comparison.firstTouched(maker.path, maker);
  const diff = comparison.fileAt(maker.path)?.head?.diff;
  if (first === undefined || !diff) return undefined;
  const lines = comparison.head.snapshot.lines(maker.path).slice(first - 1, maker.endLine);
  return (
    first +
    Math.max(
      0,
      lines.findIndex((text, i) => diff.isChanged(first + i) && wordsOf(text).includes(name)),
    )
  );
}
