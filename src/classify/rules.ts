// The three rules: the heart of diffreach.

import type { Analysis } from "../change/analysis.ts";
import { newUsesOfClosures } from "../change/closures.ts";
import type { ReachedCut } from "../change/cuts.ts";
import type { DeclarationChange } from "../change/declarations.ts";
import { foreignChangeNear } from "../change/foreign.ts";
import { reasonOf, type Start } from "../change/starts/start.ts";
import { statementsAt } from "../change/statements.ts";
import { Doubt, type Witness } from "../graph/reach.ts";
import type { Place } from "../graph/steps.ts";
import { isTestCode } from "../graph/test-code.ts";
import type { Edge } from "../languages/resolver.ts";
import { overlaps, spanOf } from "../languages/spans.ts";
import type { RuleScope } from "../settings/rules.ts";
import type { Arrived, Source } from "../values/arrival.ts";
import { changedCause } from "./cause.ts";
import type { PlacedFinding } from "./placement.ts";
import type { Reason } from "./result.ts";

/** Why a finding is introduced. */
export interface Evidence {
  readonly rule: 1 | 2;
  readonly reason: Reason;
  readonly doubt: Doubt;
  readonly anchor?: Place;
  /** The path that leads there. */
  readonly witness?: Witness<Start>;
  /** Only the search back from the finding could find that path. */
  readonly isBeyondBounds?: boolean;
  /** The finding is in a language that is not analysed, so any change in that language might reach it. */
  readonly isUnanalysed?: boolean;
  /** The change leads to code in which a budget ran out, and which might call it. */
  readonly cuts?: readonly ReachedCut[];
  /** The call on its line that has another target. */
  readonly rebound?: Edge;
  readonly declared?: DeclarationChange;
  /** The changed or unchecked value that comes to it. */
  readonly arrived?: Arrived<Source>;
  readonly isCosmetic?: boolean;
}

export interface Question extends PlacedFinding {
  /** Findings from the base were supplied, and none matches this one. */
  readonly isMissingFromBaseline?: boolean;
  /** Unless it is `reach`, the default, no path and no guard can introduce it. */
  readonly scope?: RuleScope;
}

/** The best evidence that the change introduced a finding. None means rule 3: it is preexisting. */
export function judge(analysis: Analysis, question: Question): Evidence | undefined {
  const best = bestEvidence(analysis, question, !analysis.policy.ignoreCosmetic);
  if (!best?.isCosmetic) return best;
  // A verdict is cosmetic only if nothing else would bring it about.
  return { ...best, isCosmetic: bestEvidence(analysis, question, false) === undefined };
}

function bestEvidence(analysis: Analysis, question: Question, withCosmetic: boolean): Evidence | undefined {
  const counts = (evidence: Evidence | undefined): evidence is Evidence =>
    evidence !== undefined &&
    !analysis.policy.disabledReasons.has(evidence.reason) &&
    (withCosmetic || !evidence.isCosmetic);

  const onTheLine = [addedLine(analysis, question), statementChanged(analysis, question)].find(counts);
  if (onTheLine || question.scope === "line") return onTheLine;
  if (question.scope === "local") {
    const tests = [traced, notInBaseline, declarationChanged, reboundOnTheLine];
    return tests.map((test) => test(analysis, question)).find(counts);
  }

  const lines = question.span && { ...question.span, path: question.finding.path };
  const witness = analysis.reach.find(question.targets, { withCosmetic, lines });
  const path = witness && evidenceOf(witness);
  if (path?.doubt === Doubt.none) return path;
  for (const test of [closureCalled, traced, notInBaseline, guardChanged]) {
    const evidence = test(analysis, question);
    if (counts(evidence)) return evidence;
  }
  if (path?.doubt === Doubt.seed) return path;
  const declared = declarationChanged(analysis, question);
  if (counts(declared)) return declared;
  return (
    reboundOnTheLine(analysis, question) ??
    changedValues(analysis, question)[0] ??
    path ??
    unclear(analysis, question, withCosmetic)
  );
}

/** All that rule 2 holds against the finding's own lines. */
export function evidenceBesidePaths(analysis: Analysis, question: Question): Evidence[] {
  const tests = [
    traced,
    notInBaseline,
    reboundOnTheLine,
    ...(question.scope === "local" ? [] : [closureCalled, guardChanged]),
  ];
  return [
    ...tests.flatMap((test) => test(analysis, question) ?? []),
    ...changedDeclarations(analysis, question),
    ...(question.scope === "local" ? [] : changedValues(analysis, question)),
  ].filter(({ reason }) => !analysis.policy.disabledReasons.has(reason));
}

function addedLine({ comparison, cosmetics }: Analysis, { finding: { path }, span }: Question): Evidence | undefined {
  const evidence = { rule: 1, reason: "added-line", doubt: Doubt.none } as const;
  if (!span) return comparison.formerPlace({ path, line: 1 }) ? undefined : { ...evidence, anchor: { path, line: 1 } };
  const line = comparison.firstAdded(path, span);
  return line === undefined
    ? undefined
    : { ...evidence, anchor: { path, line }, isCosmetic: cosmetics.isCosmetic(path, span) };
}

function statementChanged(
  { comparison, cosmetics }: Analysis,
  { finding: { path }, span }: Question,
): Evidence | undefined {
  const head = comparison.fileAt(path)?.head;
  if (!head || !span) return undefined;
  const [line] = statementsAt(head.outline.statements, span.startLine).flatMap(
    (own) => head.diff.firstTouched(own) ?? [],
  );
  if (line === undefined) return undefined;
  const isCosmetic = cosmetics.isCosmetic(path, span);
  return { rule: 1, reason: "statement-changed", doubt: Doubt.none, anchor: { path, line }, isCosmetic };
}

function traced(analysis: Analysis, { finding }: Question): Evidence | undefined {
  const { comparison, cosmetics } = analysis;
  const named = finding.cause && changedCause(analysis, finding.cause);
  const added = (finding.trace ?? []).flatMap(({ path, line: startLine, endLine = startLine }): Evidence | never[] => {
    const span = { startLine, endLine };
    const line = comparison.firstAdded(path, span);
    if (line === undefined) return [];
    return {
      rule: 2,
      reason: "trace",
      doubt: Doubt.none,
      anchor: { path, line },
      isCosmetic: cosmetics.isCosmetic(path, span),
    };
  });
  if (named) added.unshift({ rule: 2, reason: "trace", doubt: Doubt.none, ...named });
  return added.find(({ isCosmetic }) => !isCosmetic) ?? added[0];
}

function closureCalled({ comparison, code, cosmetics }: Analysis, { finding, span }: Question): Evidence | undefined {
  const uses = (span ? newUsesOfClosures(comparison, code, finding.path, span) : []).map((anchor): Evidence => {
    const isCosmetic = cosmetics.isCosmetic(anchor.path, spanOf(anchor.line));
    return { rule: 2, reason: "new-call", doubt: Doubt.none, anchor, isCosmetic };
  });
  return uses.find(({ isCosmetic }) => !isCosmetic) ?? uses[0];
}

function notInBaseline(_: Analysis, { isMissingFromBaseline }: Question): Evidence | undefined {
  return isMissingFromBaseline ? { rule: 2, reason: "not-in-baseline", doubt: Doubt.none } : undefined;
}

function guardChanged({ lostGuards, revived }: Analysis, { finding, span }: Question): Evidence | undefined {
  const anchor = span && (lostGuards.at(finding.path, span.startLine) ?? revived.at(finding.path, span.startLine));
  return anchor && { rule: 2, reason: "guard-changed", doubt: Doubt.seed, anchor };
}

function declarationChanged(analysis: Analysis, question: Question): Evidence | undefined {
  return changedDeclarations(analysis, question)[0];
}

function changedDeclarations({ declarations, policy, values }: Analysis, { span, symbol }: Question): Evidence[] {
  if (!span || !symbol || policy.disabledReasons.has("declaration-changed")) return [];
  const matters = ({ symbol: used }: DeclarationChange): boolean =>
    used?.kind !== "variable" || !values.usesOnlyKeptEntries(symbol.path, span, used.name);
  return declarations
    .changesFor(symbol, span)
    .filter(matters)
    .map((declared) => {
      return { rule: 2, reason: "declaration-changed", doubt: Doubt.seed, anchor: declared.anchor, declared };
    });
}

function changedValues({ values, policy }: Analysis, { finding, span }: Question): Evidence[] {
  if (!span || policy.disabledReasons.has("value-changed")) return [];
  return values.at(finding.path, span).map((arrived) => evidenceOfValue(arrived, "value-changed"));
}

export function evidenceOfValue(arrived: Arrived<Source>, reason: Reason): Evidence {
  const { source, isGuess } = arrived.arrival;
  return { rule: 2, reason, doubt: isGuess ? Doubt.guess : Doubt.seed, anchor: source.anchor, arrived };
}

/** The finding is on the very call that now binds to something else. */
function reboundOnTheLine(analysis: Analysis, { finding: { path }, span }: Question): Evidence | undefined {
  if (!span) return undefined;
  const evidence = { rule: 2, reason: "rebound", doubt: Doubt.none } as const;
  const start = analysis
    .startsOn(path, span)
    .find(({ reason, edge }) => reason === "rebound" && edge?.confidence === "exact");
  const anchor = start?.anchor ?? analysis.bindings.swappedImportFor(path, span);
  return anchor && { ...evidence, anchor, rebound: start?.edge };
}

/** No path was found. That proves something only if nothing could have hidden one. */
function unclear(analysis: Analysis, question: Question, withCosmetic: boolean): Evidence | undefined {
  const evidence = { rule: 2, reason: "unclear", doubt: Doubt.unparsed } as const;
  const anchor = hiddenCause(analysis, question);
  if (anchor) {
    const { path } = question.finding;
    const { comparison } = analysis;
    const isUnanalysed = !comparison.head.snapshot.languageOf(path) && !comparison.fileAt(path)?.isOpaque;
    return { ...evidence, anchor, isUnanalysed };
  }
  const settled = analysis.reach.settle(question.targets, { withCosmetic });
  if (settled === "unreached") {
    const cuts = cutsThatCouldHide(analysis, question);
    return cuts[0] && { ...evidence, anchor: cuts[0].anchor, cuts };
  }
  return settled === "unclear" ? evidence : { ...evidenceOf(settled), isBeyondBounds: true };
}

/** A language's cut hides only calls within that language. */
function cutsThatCouldHide({ comparison, cuts, policy }: Analysis, { finding, targets }: Question): ReachedCut[] {
  const { snapshot } = comparison.head;
  const language = snapshot.languageOf(finding.path);
  if (!language || targets.length === 0) return [];
  return cuts().filter(
    ({ symbol }) => snapshot.languageOf(symbol.path) === language && !(policy.ignoreTests && isTestCode(symbol)),
  );
}

/** A change that could bear on a finding whose own surroundings we cannot read. */
function hiddenCause(
  { comparison, reach }: Analysis,
  { finding: { path }, span, symbol }: Question,
): Place | undefined {
  const file = comparison.fileAt(path);
  const { snapshot } = comparison.head;
  if (file?.isOpaque) return { path, line: 1 };
  if (file?.head && snapshot.whyUnread(path)) return { path, line: file.head.diff.nearestHunk(span?.startLine ?? 1) };
  const language = snapshot.languageOf(path);
  if (!language) return foreignChangeNear(comparison, path);

  // The region may hold the function around the finding, whose callers then resolve to nothing.
  const region =
    symbol?.kind === "function"
      ? undefined
      : snapshot.file(path)?.unparsed.find((lines) => span && overlaps(lines, span));
  if (!region || snapshot.whyUnread(path)) return undefined;
  const users = new Set(region.names.flatMap((name) => snapshot.sources(language).mentioning(name)));
  return (
    reach.seedReaching(users)?.anchor ??
    comparison.files.flatMap(({ head }) => {
      return head && users.has(head.path) ? { path: head.path, line: head.diff.nearestHunk(1) } : [];
    })[0]
  );
}

export function evidenceOf(witness: Witness<Start>): Evidence {
  const { visit, doubt } = witness;
  const { anchor, isCosmetic } = visit.origin;
  return {
    rule: 2,
    reason: reasonOf(witness),
    doubt,
    anchor,
    isCosmetic,
    witness,
  };
}
