// The main job: a verdict for each finding on one change.

import { type AnalysisOptions, type OpenChange, openChange } from "../change/open.ts";
import type { Finding } from "../contract/findings.ts";
import { answer } from "../contract/limits.ts";
import { Effects } from "../effects/effects.ts";
import type { Repository } from "../git/index.ts";
import { limitsOfCuts } from "../graph/limits.ts";
import { Doubt } from "../graph/reach.ts";
import { cutsBefore, pathTo, type Visit } from "../graph/search.ts";
import { stepOf } from "../graph/steps.ts";
import type { EntryPointKind } from "../languages/facts.ts";
import { covers } from "../languages/spans.ts";
import { scopeOf, severityOf } from "../settings/rules.ts";
import type { Store } from "../store/store.ts";
import { runJob } from "../store/workspace.ts";
import { unique } from "../support/collections.ts";
import { isWithin } from "../support/folders.ts";
import { originOf } from "../values/origin.ts";
import { chainOf } from "../values/steps.ts";
import { type AcceptOptions, applyAcceptances } from "./acceptance.ts";
import { failureLimits, withRulesApart } from "./analysers.ts";
import { missingFromBaseline } from "./baseline.ts";
import { notesOnCauses } from "./cause.ts";
import { EntryPoints } from "./entry-points.ts";
import { excerptsOf } from "./excerpts.ts";
import { keyOf, symbolNameOf } from "./keys.ts";
import { maintainerLookup } from "./maintainers.ts";
import { notesOn } from "./notes.ts";
import { placeFindings } from "./placement.ts";
import { type ReReviewOptions, reReview } from "./re-review.ts";
import type { Classification, ClassifiedFinding, Excerpts } from "./result.ts";
import { type Evidence, judge, type Question } from "./rules.ts";
import { reportedScopes } from "./scopes.ts";
import { Secrets } from "./secrets.ts";
import { tagOf } from "./triage.ts";
import { weigh } from "./weighing.ts";

/** A minified or generated line would otherwise be repeated whole for each finding on it. */
const MAX_SOURCE_LENGTH = 400;

export interface ClassifyOptions extends AnalysisOptions, ReReviewOptions, AcceptOptions {
  readonly findings: readonly Finding[];
  /** What the same analysers found at the base. */
  readonly baseline?: readonly Finding[];
  /** Each `FROM` is cut from the start of findings' paths; each `FROM=TO` is replaced. */
  readonly pathPrefixes?: readonly string[];
  /** Report only the findings in these folders, and count the rest. `auto` is the applications that the change touches. */
  readonly scopes?: readonly string[];
  /** Also list the entry points that reach each finding. */
  readonly entryPoints?: boolean;
  /** Give every finding its `origin`, and not only those that block. */
  readonly origins?: boolean;
  /** List only those of these kinds. It implies `entryPoints`. */
  readonly entryKinds?: readonly EntryPointKind[];
}

export async function classify(options: ClassifyOptions): Promise<Classification> {
  return (await classifyWithExcerpts(options)).result;
}

/** As `classify`, with access to the source lines that a report may want to show. */
export function classifyWithExcerpts(
  options: ClassifyOptions,
): Promise<{ result: Classification; excerpts: Excerpts }> {
  return runJob(options, async (store, { repository }) => {
    const open = await openChange(store, repository, options);
    const result = await classifyOpenChange(store, repository, open, options);
    return { result, excerpts: excerptsOf(repository, open.analysis.comparison, result) };
  });
}

/** For jobs that have the change open already. */
export async function classifyOpenChange(
  store: Store,
  repository: Repository,
  open: OpenChange,
  options: ClassifyOptions,
): Promise<Classification> {
  const { analysis, settings } = open;
  const { comparison } = analysis;
  const prefixes = [...(options.pathPrefixes ?? []), ...(settings.pathPrefixes ?? [])];
  const paths = { workTree: repository.workTree, subfolder: repository.prefix, prefixes };

  const { placed: everywhere, unplaced } = placeFindings(
    comparison.head,
    options.findings,
    paths,
    comparison.change.files,
  );
  const { scopes, ...scoping } = await reportedScopes(open, options.scopes);
  const placed = everywhere.filter(({ finding }) => scopes?.some((scope) => isWithin(finding.path, scope)) ?? true);

  const { snapshot } = comparison.head;
  await snapshot.resolveAhead(
    undefined,
    unique(placed.flatMap(({ finding }) => snapshot.languageOf(finding.path) ?? [])),
  );

  const baseline = options.baseline && placeFindings(comparison.base, options.baseline, paths);
  const missing = baseline && missingFromBaseline(comparison, placed, baseline.placed);
  const targets = placed.flatMap((one) => one.targets);
  const { entryKinds } = options;
  const entryPoints = options.entryPoints || entryKinds ? new EntryPoints(analysis, targets, entryKinds) : undefined;
  const effects = new Effects(analysis);
  const maintainers = maintainerLookup(repository, open.baseTip, settings.maintainers);

  const questions = placed.map((one): Question => {
    return { ...one, scope: scopeOf(settings, one.finding), isMissingFromBaseline: missing?.has(one) };
  });
  const shown: Visit[] = [];
  const judged = questions.map((one): Promise<ClassifiedFinding> => {
    const { verdict, visit } = verdictOn(open, effects, one, options.origins);
    if (visit) shown.push(visit);
    const { path } = comparison.formerPlace({ path: verdict.path, line: 1 }) ?? verdict;
    const reaching = entryPoints && { entryPoints: entryPoints.reaching(one.targets) };
    // Git looks for this finding's authors while the next is judged.
    const people = verdict.certain ? Promise.resolve([]) : maintainers.of(path, verdict.tag === "must fix");
    return people.then((ping) => ({ ...verdict, ping, ...reaching }));
  });
  const findings = await Promise.all(judged);

  const limits = [
    ...analysis.limits(targets),
    ...effects.feeding.limits(),
    ...limitsOfCuts([...(entryPoints?.cuts ?? []), ...cutsBefore(shown)], analysis.policy),
    ...scoping.limits,
    ...failureLimits(options.findings),
    ...failureLimits(options.baseline, ", at the base,"),
  ];
  const isReReview = options.since !== undefined || options.prior !== undefined;
  const reviewed = isReReview ? await reReview({ store, repository, open, paths }, findings, options) : { findings };
  const acceptance = applyAcceptances(open, reviewed.findings, questions, options);
  const result: Classification = {
    ...answer(limits, limits.length + unplaced.length > 0),
    boundary: comparison.change.boundary,
    ...reviewed,
    findings: acceptance.findings,
    unplaced,
    ...(scopes && { outOfScope: everywhere.length - placed.length }),
    ...(settings.acceptComments && { acceptComments: true }),
    notes: [
      ...notesOn(repository, comparison.change, findings, options),
      ...notesOnCauses(analysis, findings),
      ...scoping.notes,
      ...acceptance.notes,
      ...maintainers.notes(),
    ],
  };
  const secrets = new Secrets(
    everywhere.map(({ finding }) => finding),
    (path) => comparison.head.snapshot.lines(path),
  );
  return withRulesApart(secrets.hiddenIn(result));
}

function verdictOn(
  { analysis, settings }: OpenChange,
  effects: Effects,
  question: Question,
  withOrigin = false,
): { verdict: ClassifiedFinding; visit?: Visit } {
  const { head, flows } = analysis.comparison;
  const { finding, source, span } = question;
  const found = judge(analysis, question);
  const certain = found === undefined || found.doubt === Doubt.none;
  const verdict = certain || settings.doubt !== "ignore" ? found : undefined;
  const trustsDoubt = (settings.doubt ?? "block") === "block";
  const { effect = null, evidence } = verdict ? weigh({ analysis, effects, trustsDoubt }, question, verdict) : {};
  // The reason names the path that is shown, unless the rules rank another kind of evidence higher.
  const isOnPar = verdict?.rule === 2 && (evidence?.doubt === Doubt.none) === certain;
  const reason = (isOnPar ? evidence : verdict)?.reason ?? "unreached";
  const effectReason = evidence && certain && isOfEditedCall(evidence) ? "new-call" : evidence?.reason;
  const triaged = {
    ...finding,
    severity: severityOf(settings, finding),
    verdict: verdict ? "introduced" : "preexisting",
    rule: verdict?.rule ?? 3,
    reason,
    effect,
    ...(verdict?.rule === 2 && effectReason && effectReason !== reason && { effectReason }),
    certain,
    cosmetic: verdict?.isCosmetic ?? false,
    ...(!certain && settings.doubt === "advise" && { advisory: true }),
  } as const;
  const tag = tagOf(settings, { ...triaged, accepted: undefined, isUnanalysed: evidence?.isUnanalysed });
  const { anchor = null, arrived, witness } = evidence ?? {};
  const visit = witness?.visit;
  const edges = visit ? pathTo(visit) : [];
  const origin = span && (withOrigin || tag === "must fix") && originOf(flows.head, finding.path, span);
  const classified = {
    ...triaged,
    tag,
    symbol: symbolNameOf(head, question) ?? null,
    key: keyOf(head, question),
    ping: [],
    anchor,
    chain: anchor && arrived ? chainOf(flows.head, anchor, arrived.arrival) : edges.map((edge) => stepOf(head, edge)),
    ...(origin && { origin }),
    ...(source !== undefined && { source: source.slice(0, MAX_SOURCE_LENGTH) }),
  };
  return { verdict: classified, visit };
}

/** The path of a changed argument is that of its call, unless it was the callee's parameters that changed. */
function isOfEditedCall({ reason, arrived, anchor }: Evidence): boolean {
  const caller = arrived?.arrival.source.passed?.edges[0]?.caller;
  return reason === "value-changed" && !!caller && caller.path === anchor?.path && covers(caller, anchor.line);
}
