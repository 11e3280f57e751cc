// Turns findings and a record of checks into a merge recommendation that anyone can recompute.
import { type ClassifyOptions, classifyOpenChange } from "../../classify/classify.ts";
import type { Classification } from "../../classify/result.ts";
import { answer } from "../../contract/limits.ts";
import { runJob } from "../../store/workspace.ts";
import { uniqueBy } from "../../support/collections.ts";
import { type Damaged, readBundle } from "../bundle/read.ts";
import { originalPath } from "../bundle/trees.ts";
import { assessmentOf } from "./assessment.ts";
import { judgeChecks } from "./checks.ts";
import { coverageOf, judgeGuides } from "./coverage.ts";
import { decide, isNew, rubricOf } from "./decision.ts";
import { directivesIn, TITLE } from "./directives.ts";
import { feedbackMatcher } from "./feedback.ts";
import { gapsOf } from "./gaps.ts";
import { Ledger } from "./ledger.ts";
import { enterOwnEvidence, notesOn } from "./own-evidence.ts";
import { registerOf } from "./register.ts";
import type { GateResult } from "./result.ts";
import { type Subject, type SubjectOptions, subjectOfBundle, subjectOfChange } from "./subject.ts";

const MAX_NEW_FINDINGS = 5;

export interface GateOptions
  extends SubjectOptions,
    Pick<ClassifyOptions, "findings" | "baseline" | "pathPrefixes" | "accept"> {
  /** A bundle's folder. The options that name a change then say where that change stands now. */
  readonly bundle?: string;
}

export async function gate(options: GateOptions): Promise<GateResult> {
  const ledger = ledgerOf(options);
  const bundle = options.bundle === undefined ? undefined : readBundle(options.bundle);
  if (bundle && "damage" in bundle) return blocked(bundle, options, ledger);

  const outcome = await runJob(options, async (store, { repository }) => {
    const subject = await (bundle
      ? subjectOfBundle(store, repository, bundle, options)
      : subjectOfChange(store, repository, options));
    if ("damage" in subject) return subject;
    const { baseline, pathPrefixes, accept } = options;
    const findings = options.findings.map((finding) =>
      bundle ? { ...finding, path: originalPath(finding.path, bundle.manifest.sources.head) } : finding,
    );
    const worktree = options.worktree ?? subject.manifest?.target.request.worktree;
    const scoped = await classifyOpenChange(store, repository, subject.open, {
      findings,
      baseline,
      pathPrefixes,
      accept,
      worktree,
    });
    return { subject, scoped };
  });
  return "damage" in outcome
    ? blocked(outcome, options, ledger)
    : judged(outcome.subject, outcome.scoped, options, ledger);
}

/** Whether the gate lets the change through. */
export function approves({ recommendation }: GateResult): boolean {
  return recommendation === "APPROVE";
}

/** Reading every assessment here also rejects a malformed one before any work is done. */
function ledgerOf({ findings, record = {} }: GateOptions): Ledger {
  const { evidence = [], checks = [], gaps = [], coverage = [] } = record;
  const citing = [...findings.map(assessmentOf), ...checks, ...gaps, ...coverage];
  return new Ledger(
    evidence,
    citing.flatMap((item) => item.evidence ?? []),
  );
}

function judged(subject: Subject, scoped: Classification, options: GateOptions, ledger: Ledger): GateResult {
  const { record = {} } = options;
  const { open, criteria, staleness, pull, feedback } = subject;
  const { settings } = open;
  const { boundary, unplaced } = scoped;
  const rubric = rubricOf(settings);
  enterOwnEvidence(ledger, subject, options, rubric);

  const findings = registerOf(scoped.findings, feedbackMatcher(feedback), ledger);
  const checks = judgeChecks(record.checks ?? [], settings.review?.requiredChecks ?? [], boundary.head, ledger);
  const guides = judgeGuides(criteria.guides, record.guides ?? []);
  const isEmpty = subject.files.length === 0;
  const failures = scoped.limits.flatMap(({ kind, message }) => (kind === "analyser-failure" ? message : []));
  const gaps = gapsOf(
    { failures, staleness, isEmpty, guides, checks, findings, unplaced, reported: record.gaps, settings },
    ledger,
  );
  const ignoredDirectives = directivesIn(pull, feedback, open.analysis.comparison);
  const title = ignoredDirectives.some(({ where }) => where === TITLE) ? null : (pull?.title ?? null);
  const limits = [...scoped.limits, ...(subject.manifest?.limits ?? [])];
  const news = findings.filter(isNew).map(({ id }) => id);
  return {
    schemaVersion: 1,
    ...decide(findings, checks, gaps, rubric),
    boundary,
    stale: staleness.length > 0,
    bundleDigest: subject.manifest?.digest ?? null,
    pullRequest: pull?.number || title ? { number: pull?.number ?? null, title } : null,
    intent: record.intent ?? null,
    newFindings: news.slice(0, MAX_NEW_FINDINGS),
    moreNewFindings: Math.max(news.length - MAX_NEW_FINDINGS, 0),
    findings,
    gaps,
    checks,
    guides,
    uncovered: criteria.uncovered,
    exclusions: criteria.exclusions,
    coverage: coverageOf(subject, findings, record.coverage ?? [], ledger),
    ignoredDirectives,
    ...(scoped.acceptComments && { acceptComments: true }),
    assumptions: record.assumptions ?? [],
    notes: [...(isEmpty || staleness.length > 0 ? [] : scoped.notes), ...notesOn(subject, record)],
    limits: answer(uniqueBy(limits, ({ kind, path, line }) => [kind, path, line].join("\n"))).limits,
    evidence: ledger.entries,
  };
}

/** Nothing in a damaged bundle can be believed, not even which change it is about. So no finding is judged. */
function blocked({ damage }: Damaged, { findings }: GateOptions, ledger: Ledger): GateResult {
  ledger.add("boundary", "The bundle, which failed its verification.");
  ledger.add("input", `The findings (${findings.length}) and the record of checks, which were not judged.`);
  const gaps = gapsOf({ damage }, ledger);
  return {
    schemaVersion: 1,
    ...decide([], [], gaps, rubricOf({})),
    boundary: null,
    stale: false,
    bundleDigest: null,
    pullRequest: null,
    intent: null,
    newFindings: [],
    moreNewFindings: 0,
    findings: [],
    gaps,
    checks: [],
    guides: [],
    uncovered: [],
    exclusions: [],
    coverage: [],
    ignoredDirectives: [],
    assumptions: [],
    notes: [],
    limits: [],
    evidence: ledger.entries,
  };
}
