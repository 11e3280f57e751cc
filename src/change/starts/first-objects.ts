// Starts at the overrides of an old class of which the change makes the first object. Old virtual calls had them as
// targets already, but could not select them.
import { isTestCode } from "../../graph/test-code.ts";
import { type CodeSymbol, type Edge, MAKES } from "../../languages/resolver.ts";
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
      return overrides.map((callee) => startOfOverride(caller, line, callee));
    });
  });
}

/** The same for a language that has no summaries of making, because an edge to the class says it. */
export function firstConstructionStarts(comparison: Comparison, onAddedLines: readonly Start[]): Start[] {
  const { base, head } = comparison;
  const makes = ({ kind, caller }: Edge): boolean => !isTestCode(caller) && MAKING.includes(kind);
  return onAddedLines.flatMap(({ edge, symbol: made, anchor }) => {
    const language = made.kind === "class" && edge && makes(edge) ? head.snapshot.languageOf(made.path) : undefined;
    const former = language && comparison.formerSelf(made);
    if (!edge || !language || !former || base.edgesTo(former).some(makes)) return [];
    const graph = head.snapshot.graphOf(language);
    if (graph.fillersOf(MAKES + graph.sources.idOf(made)).length > 0) return [];
    return (graph.resolver().overridesIn?.(made) ?? []).map((callee) =>
      startOfOverride(edge.caller, anchor.line, callee),
    );
  });
}

const MAKING: readonly Edge["kind"][] = ["construct", "reference", "registration", "implicit"];

function startOfOverride(caller: CodeSymbol, line: number, callee: CodeSymbol): Start {
  const place = { path: caller.path, line };
  const site = { caller, ...place, startLine: line, endLine: line };
  return startAt({ ...site, callee, kind: "reference", confidence: "dispatch" }, "new-call", place);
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
