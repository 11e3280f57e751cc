// Turns findings and a record of checks into a merge recommendation that anyone can recompute.

import { changedCause } from "../../classify/cause.ts";
import { type ClassifyOptions, classifyOpenChange } from "../../classify/classify.ts";
import type { ReReviewOptions } from "../../classify/re-review.ts";
import type { Classification } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { answer } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import { runJob } from "../../store/workspace.ts";
import { uniqueBy } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import type { Manifest } from "../bundle/manifest.ts";
import { type Damaged, readBundle } from "../bundle/read.ts";
import { originalPath } from "../bundle/trees.ts";
import { earlierReview } from "../verify/earlier.ts";
import { carriedOver, verificationOf } from "../verify/recheck.ts";
import { assessmentOf } from "./assessment.ts";
import { judgeChecks } from "./checks.ts";
import { coverageOf, judgeGuides } from "./coverage.ts";
import { decide, isNew, rubricOf } from "./decision.ts";
import { directivesIn, TITLE } from "./directives.ts";
import { feedbackMatcher } from "./feedback.ts";
import { gapsOf } from "./gaps.ts";
import { Ledger } from "./ledger.ts";
import { notesOn } from "./notes.ts";
import { enterOwnEvidence } from "./own-evidence.ts";
import { registerOf } from "./register.ts";
import type { GateResult } from "./result.ts";
import { type Subject, type SubjectOptions, subjectOfBundle, subjectOfChange } from "./subject.ts";

const MAX_NEW_FINDINGS = 5;

export interface GateOptions
  extends SubjectOptions,
    ReReviewOptions,
    Pick<ClassifyOptions, "findings" | "baseline" | "pathPrefixes" | "accept"> {
  /** A bundle's folder. The options that name a change then say where that change stands now. */
  readonly bundle?: string;
}

export async function gate(options: GateOptions): Promise<GateResult> {
  const ledger = ledgerOf(options);
  const bundle = options.bundle === undefined ? undefined : readBundle(options.bundle);
  if (bundle && "damage" in bundle) return blocked(bundle, options, ledger);

  return runJob(options, async (store, { repository }) => {
    const subject = await (bundle
      ? subjectOfBundle(store, repository, bundle, options)
      : subjectOfChange(store, repository, options));
    if ("damage" in subject) return blocked(subject, options, ledger);
    const { baseline, pathPrefixes, accept, record = {} } = options;
    const { open, manifest } = subject;
    const findings = options.findings.map((finding) => (manifest ? inRepository(finding, manifest) : finding));
    const worktree = options.worktree ?? manifest?.target.request.worktree;
    const classify = (all: readonly Finding[]): Promise<Classification> =>
      classifyOpenChange(store, repository, open, { findings: all, baseline, pathPrefixes, accept, worktree });

    const earlier = (await earlierReview({ store, repository, open }, options)) ?? subject.earlier;
    if (!earlier && record.rechecks?.length) {
      throw new DiffreachError("the record has rechecks, but there is no earlier review", "Name it with --prior.");
    }
    const scoped = await classify(findings);
    const carried = earlier ? carriedOver(earlier, record, scoped.findings) : [];
    const all = carried.length > 0 ? await classify([...findings, ...carried]) : scoped;
    // A job runs again if the index fails it, so it has a ledger of its own.
    return judged({ ...subject, earlier }, all, options, ledgerOf(options));
  });
}

/** Whether the gate lets the change through. */
export function approves({ recommendation }: GateResult): boolean {
  return recommendation === "APPROVE";
}

/** A reviewer may name the bundle's copy of a file. */
function inRepository(finding: Finding, { sources: { head } }: Manifest): Finding {
  const { cause, trace } = finding;
  const restored = <Item extends { readonly path: string }>(item: Item): Item => ({
    ...item,
    path: originalPath(item.path, head),
  });
  return {
    ...restored(finding),
    ...(cause && { cause: restored(cause) }),
    ...(trace && { trace: trace.map(restored) }),
  };
}

/** Reading every assessment here also rejects a malformed one before any work is done. */
function ledgerOf({ findings, record = {} }: GateOptions): Ledger {
  const { evidence = [], checks = [], gaps = [], coverage = [], positives = [], rechecks = [] } = record;
  const citing = [...findings.map(assessmentOf), ...checks, ...gaps, ...coverage, ...positives, ...rechecks];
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

  const entries = registerOf(scoped.findings, feedbackMatcher(feedback), ledger);
  const findings = [...new Set(entries.values())];
  const checks = judgeChecks(record.checks ?? [], settings.review?.requiredChecks ?? [], boundary.head, ledger);
  const guides = judgeGuides(criteria.guides, record.guides ?? []);
  const outcome = { head: boundary.head, record, findings: scoped.findings, entries, checks };
  const verification = subject.earlier && verificationOf(subject.earlier, outcome, ledger);
  const earlier = verification?.findings;
  const isEmpty = subject.files.length === 0;
  const failures = scoped.limits.flatMap(({ kind, message }) => (kind === "analyser-failure" ? message : []));
  const isChanged = (cause: Place): boolean => changedCause(open.analysis, cause) !== undefined;
  const unsettled = {
    failures,
    staleness,
    isEmpty,
    guides,
    checks,
    findings,
    earlier,
    unplaced,
    reported: record.gaps,
  };
  const gaps = gapsOf({ ...unsettled, isChanged, settings }, ledger);
  const ignoredDirectives = directivesIn(pull, feedback, open.analysis.comparison);
  const title = ignoredDirectives.some(({ where }) => where === TITLE) ? null : (pull?.title ?? null);
  const limits = [...scoped.limits, ...(subject.manifest?.limits ?? [])];
  const news = findings.filter(isNew).map(({ id }) => id);
  return {
    schemaVersion: 1,
    ...decide(findings, checks, gaps, rubric),
    boundary,
    stale: staleness.length > 0,
    nothingReviewed:
      options.findings.length === 0 && !Object.values(record).some((part) => Array.isArray(part) && part.length > 0),
    ...(verification && { verification }),
    bundleDigest: subject.manifest?.digest ?? null,
    pullRequest: pull?.number || title ? { number: pull?.number ?? null, title } : null,
    intent: record.intent ?? null,
    newFindings: news.slice(0, MAX_NEW_FINDINGS),
    moreNewFindings: Math.max(news.length - MAX_NEW_FINDINGS, 0),
    findings,
    gaps,
    positives: (record.positives ?? []).map(({ summary, evidence }) => ({
      summary,
      evidence: ledger.cite(evidence, "input"),
    })),
    checks,
    guides,
    uncovered: criteria.uncovered,
    exclusions: criteria.exclusions,
    coverage: coverageOf(subject, findings, record.coverage ?? [], ledger),
    ignoredDirectives,
    ...(scoped.acceptComments && { acceptComments: true }),
    assumptions: record.assumptions ?? [],
    notes: [...(isEmpty || staleness.length > 0 ? [] : scoped.notes), ...notesOn(subject, record, scoped.findings)],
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
    nothingReviewed: false,
    bundleDigest: null,
    pullRequest: null,
    intent: null,
    newFindings: [],
    moreNewFindings: 0,
    findings: [],
    gaps,
    positives: [],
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
