// The verdict, and then the score. The score summarises the findings, and never alters the verdict.
import type { Settings } from "../../settings/schema.ts";
import { blocksApproval } from "./checks.ts";
import { deducts } from "./register.ts";
import type { Decision, Gap, GateFinding, GateScore, JudgedCheck, ScoredSeverity } from "./result.ts";

export const SCORED_SEVERITIES = ["critical", "high", "medium", "low"] as const;
export const FULL_SCORE = 100;

export interface Rubric {
  /** For each root cause. */
  readonly deductions: Readonly<Record<ScoredSeverity, number>>;
  /** The highest score that is possible with any such root cause. */
  readonly ceilings: Readonly<Partial<Record<ScoredSeverity, number>>>;
}

export function rubricOf({ review }: Settings): Rubric {
  return {
    deductions: { critical: 40, high: 20, medium: 8, low: 2, ...review?.score?.deductions },
    ceilings: { critical: 39, high: 59, medium: 79, ...review?.score?.ceilings },
  };
}

export function decide(
  findings: readonly GateFinding[],
  checks: readonly JudgedCheck[],
  gaps: readonly Gap[],
  rubric: Rubric,
): Decision {
  const faults = [
    ...findings.filter(({ disposition }) => disposition === "blocking"),
    ...checks.filter(blocksApproval),
  ];
  const decisive = gaps.filter((gap) => gap.decisive);
  const score = scoreOf(findings, rubric);
  return {
    status: statusOf(findings, gaps),
    ...verdictOf(faults.length > 0, decisive.length > 0),
    blockers: [...faults, ...decisive].map(({ id }) => id),
    score: decisive.length > 0 ? { ...score, value: null } : score,
  };
}

/** Confirmed, and introduced by the change. */
export function isDefect(finding: GateFinding): boolean {
  return deducts(finding) || finding.disposition === "advisory";
}

/** A defect that is news to the author. */
export function isNew(finding: GateFinding): boolean {
  return isDefect(finding) && finding.existingFeedback === null;
}

/** These mean that the review was not carried through. Other gaps are questions that a finished review left open. */
const UNFINISHED: readonly Gap["kind"][] = ["stale", "empty-change", "guide", "unplaced", "earlier"];

function statusOf(findings: readonly GateFinding[], gaps: readonly Gap[]): Decision["status"] {
  if (gaps.some(({ kind }) => kind === "damaged-bundle")) return "BLOCKED";
  if (gaps.some(({ kind, decisive }) => decisive && UNFINISHED.includes(kind))) return "INCOMPLETE";
  return findings.some(isNew) ? "FINDINGS" : "NO_FINDINGS";
}

function verdictOf(hasFault: boolean, hasDecisiveGap: boolean): Pick<Decision, "recommendation" | "action"> {
  if (hasFault) return { recommendation: "DO NOT APPROVE", action: "REQUEST CHANGES" };
  if (hasDecisiveGap) return { recommendation: "INSUFFICIENT EVIDENCE", action: "COMMENT" };
  return { recommendation: "APPROVE", action: "APPROVE" };
}

function scoreOf(findings: readonly GateFinding[], { deductions, ceilings }: Rubric): GateScore {
  const count = (wanted: ScoredSeverity): number =>
    findings.filter(deducts).filter((one) => one.severity === wanted).length;
  const counts = { critical: count("critical"), high: count("high"), medium: count("medium"), low: count("low") };
  const subtotal = SCORED_SEVERITIES.reduce(
    (rest, severity) => rest - counts[severity] * deductions[severity],
    FULL_SCORE,
  );
  const applicable = SCORED_SEVERITIES.flatMap((severity) => (counts[severity] > 0 ? (ceilings[severity] ?? []) : []));
  const ceiling = applicable.length > 0 ? Math.min(...applicable) : null;
  return { value: Math.min(Math.max(subtotal, 0), ceiling ?? FULL_SCORE), counts, deductions, subtotal, ceiling };
}
