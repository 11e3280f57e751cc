// Gives an introduced finding its effect: the gravest that any of its evidence has.
import type { Analysis } from "../change/analysis.ts";
import type { ReachedCut } from "../change/cuts.ts";
import { statementsAt } from "../change/statements.ts";
import { compareEffects, type Effect } from "../contract/effects.ts";
import type { Effects } from "../effects/effects.ts";
import { Doubt } from "../graph/reach.ts";
import type { Place } from "../graph/steps.ts";
import { callBehind } from "../values/arrival.ts";
import { type Evidence, evidenceBesidePaths, evidenceOf, evidenceOfValue, type Question } from "./rules.ts";

export interface Weighed {
  readonly effect: Effect;
  /** What has that effect, which need not be what decided the verdict. */
  readonly evidence: Evidence;
}

export interface Scales {
  readonly analysis: Analysis;
  readonly effects: Effects;
  /** Whether doubtful evidence may outweigh that of a certain verdict. */
  readonly trustsDoubt: boolean;
}

export function weigh(scales: Scales, question: Question, verdict: Evidence): Weighed {
  const { effect, evidence } = heaviest(scales, question, verdict);
  const { rule, reason, anchor } = evidence;
  const isOurs = anchor && rule === 2 && reason !== "trace" && reason !== "unclear";
  return { effect, evidence: isOurs ? { ...evidence, anchor: onCode(scales.analysis, anchor) } : evidence };
}

function heaviest(scales: Scales, question: Question, verdict: Evidence): Weighed {
  const { analysis, effects, trustsDoubt } = scales;
  const { targets, span, scope = "reach" } = question;
  const isTrusted = ({ evidence }: Weighed): boolean =>
    trustsDoubt || evidence.doubt === Doubt.none || verdict.doubt !== Doubt.none;
  const weighed = (evidence: Evidence): Weighed => ({ effect: effectOf(scales, question, evidence), evidence });

  const own = weighed(verdict);
  if (own.effect === "written" || scope === "line") return own;
  const beside = evidenceBesidePaths(analysis, question).map(weighed);
  if (scope === "local") return gravest([own, ...beside.filter(isTrusted)]);

  const close = effects
    .ofClosePaths(targets, span)
    .map(({ effect, witness }) => ({ effect, evidence: evidenceOf(witness) }));
  const unchecked = (span ? effects.feeding.uncheckedAt(question.finding.path, span) : []).map((arrived) =>
    weighed(evidenceOfValue(arrived, "guard-changed")),
  );
  const tested = (each: Weighed): Weighed => byTests(effects, question, each);
  const best = gravest([tested(own), ...[...beside, ...unchecked, ...close].filter(isTrusted).map(tested)]);
  if (compareEffects(best.effect, "background") <= 0) return best;
  const far = effects.ofFarPaths(targets, verdict.doubt, verdict.witness);
  return far ? gravest([best, { effect: far.effect, evidence: evidenceOf(far.witness) }]) : best;
}

/** A path has no effect of its own here: all the paths are weighed together. */
function effectOf({ analysis, effects }: Scales, question: Question, evidence: Evidence): Effect {
  const { finding, span, symbol, scope = "reach" } = question;
  const { rule, reason, anchor = finding, witness, isCosmetic, declared } = evidence;
  // What is wrong with the line itself, such as a shadowed name, can come of renaming it or moving it to another file.
  const isInPlace = isCosmetic && symbol && analysis.comparison.formerSelf(symbol);
  if (rule === 1)
    return span && (scope === "reach" || isInPlace) ? effects.ofChangedLines(finding.path, span) : "written";
  // A path that only the search back could find lies beyond the bounds, where nothing was compared.
  if (witness) return evidence.isBeyondBounds ? effects.inProduct(anchor.path, "unknown") : "unchanged";
  if (evidence.arrived && span) return effects.feeding.effectOf(evidence.arrived, span);
  if (evidence.cuts) return effectPastCuts(effects, evidence.cuts);
  if (reason === "unclear") return "unknown";
  if (reason === "guard-changed") return symbol && span ? effects.ofLostGuard(symbol, span.startLine) : "opened";
  if (reason === "not-in-baseline") return "fed";
  if (isCosmetic) return "unchanged";
  if (evidence.rebound && scope !== "local") return effects.inProduct(anchor.path, effects.ofRebound(evidence.rebound));
  if (reason === "new-call") return effects.inProduct(anchor.path, "called");
  // A finding about types or signatures follows from the declaration, however many others use it.
  return declared && span && scope !== "local"
    ? effects.ofDeclaration(declared, finding.path, span)
    : effects.inProduct(anchor.path, "fed");
}

/**
 * What comes by a call does not tell against an assertion that the callers have just tested.
 * A caller that stops testing it opens it, in code in wide use too.
 */
function byTests({ callers }: Effects, { finding, span }: Question, weighed: Weighed): Weighed {
  const { witness, arrived } = weighed.evidence;
  const edges = arrived ? callBehind(arrived.arrival) : witness?.visit.edge && [witness.visit.edge];
  if (!span || !edges?.[0]) return weighed;
  if (compareEffects(weighed.effect, "called") <= 0)
    return callers.keepFromFailing(finding.path, span, edges) ? { ...weighed, effect: "background" } : weighed;
  const isOpened = arrived && callers.noLongerKeepFromFailing(finding.path, span, edges[0]);
  return isOpened ? { ...weighed, effect: "opened" } : weighed;
}

/** What a cut hides lies beyond it, so the change can have done no more for that than for the cut. */
function effectPastCuts(effects: Effects, cuts: readonly ReachedCut[]): Effect {
  const all = cuts.map(({ symbol, witness }) =>
    witness ? effects.ofSymbol(symbol, witness) : effects.inProduct(symbol.path, "written"),
  );
  const [first = "unknown"] = all.sort(compareEffects);
  return compareEffects(first, "unknown") < 0 ? "unknown" : first;
}

/** What follows a deletion, or takes its place, is often a comment or an empty line. */
function onCode({ comparison, code }: Analysis, { path, line }: Place): Place {
  const head = comparison.fileAt(path)?.head;
  const lines = head ? code.lines(path) : [];
  // The text of a string is blanked too, but lies in a statement.
  if (!head || lines[line - 1]?.trim() || statementsAt(head.outline.statements, line).length > 0) return { path, line };
  let next = line;
  while (lines[next]?.trim() === "") next++;
  return { path, line: next < lines.length ? next + 1 : line };
}

/** The first among equals. */
function gravest(all: readonly [Weighed, ...Weighed[]]): Weighed {
  return all.reduce((best, next) => (compareEffects(next.effect, best.effect) < 0 ? next : best));
}
