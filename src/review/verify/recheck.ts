// What has become of each earlier finding. Silence resolves nothing: only a recheck with evidence does.

import type { ClassifiedFinding } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { namesId } from "../../git/ids.ts";
import { groupBy } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import { assessmentOf } from "../gate/assessment.ts";
import type { Ledger } from "../gate/ledger.ts";
import type { Recheck, ReviewRecord } from "../gate/record.ts";
import type { GateFinding, JudgedCheck } from "../gate/result.ts";
import type { EarlierFinding, EarlierReview } from "./earlier.ts";

export const RECHECK_OUTCOMES = ["still open", "not rechecked", "fixed", "withdrawn"] as const;

export interface RecheckedFinding extends EarlierFinding {
  readonly status: (typeof RECHECK_OUTCOMES)[number];
  /** The id that it has in this review's register. */
  readonly current: string | null;
  readonly why?: string;
  readonly evidence: readonly string[];
}

export interface Verification extends Omit<EarlierReview, "findings"> {
  readonly findings: readonly RecheckedFinding[];
}

/** Those that the record calls still open and the findings do not repeat, as findings at head. They count as any other. */
export function carriedOver(
  earlier: EarlierReview,
  record: ReviewRecord,
  findings: readonly ClassifiedFinding[],
): Finding[] {
  const [repeats, rechecks] = [repeatsOf(earlier, findings), rechecksOf(earlier, record)];
  return earlier.findings.flatMap((one): Finding | never[] => {
    const { id, path, line, severity, ruleId, message, tool, cause, secret, lineIs, ...said } = one;
    const recheck = rechecks.get(one);
    if (recheck?.status !== "still open" || repeats.has(one) || path === "" || lineIs === "gone") return [];
    // The class is left to its default unless it says more, for written out it would block whatever the effect.
    const kind = said.class === "confirmed defect" && !said.blocked ? undefined : said.class;
    const properties = { ...said, class: kind, prior: id, evidence: recheck.evidence };
    return { path, line, severity, ruleId, message, tool, cause, secret, properties };
  });
}

export interface RecheckOutcome {
  readonly head: string;
  readonly record: ReviewRecord;
  readonly findings: readonly ClassifiedFinding[];
  /** The entry of the register that holds a finding. */
  readonly entries: ReadonlyMap<ClassifiedFinding, GateFinding>;
  readonly checks: readonly JudgedCheck[];
}

export function verificationOf(earlier: EarlierReview, outcome: RecheckOutcome, ledger: Ledger): Verification {
  const { head, record, findings, entries, checks } = outcome;
  const [repeats, rechecks] = [repeatsOf(earlier, findings), rechecksOf(earlier, record)];
  const isSameCode = namesId(earlier.since, head);

  const fateOf = (one: EarlierFinding): Omit<RecheckedFinding, keyof EarlierFinding> => {
    const [repeat, recheck] = [repeats.get(one), rechecks.get(one)];
    const entry = repeat && entries.get(repeat);
    if (entry) {
      const status = entry.class === "verified false positive" ? "withdrawn" : "still open";
      return { status, current: entry.id, evidence: entry.evidence };
    }
    const fate = (status: RecheckedFinding["status"], why?: string, evidence = recheck?.evidence) => {
      return { status, current: null, why, evidence: ledger.cite(evidence, "input") };
    };
    // A gap, which has no line, can be closed by evidence alone.
    if (recheck?.status === "fixed" && isSameCode && one.class === "confirmed defect") {
      return fate("not rechecked", "It is called fixed, but the code is as it was. If it was mistaken, withdraw it.");
    }
    if (recheck && recheck.status !== "still open" && !recheck.evidence?.length) {
      return fate("not rechecked", `It is called ${recheck.status}, but without evidence.`);
    }
    if (recheck) return fate(recheck.status);
    if (record.gaps?.some(({ claim }) => claim === one.message)) return fate("still open");
    if (one.class === "verified false positive") return fate("withdrawn");
    // Unlike a reviewer, an analyser looks at everything each time.
    const rerun = checks.find(({ name, state }) => name === one.tool && state === "passed");
    return rerun && !isSameCode
      ? fate("fixed", `${rerun.id} ran on this head, and no longer reports it.`, rerun.evidence)
      : fate("not rechecked");
  };
  return { ...earlier, findings: earlier.findings.map((one) => ({ ...one, ...fateOf(one) })) };
}

/** Whether it is neither settled nor in the register, so that only this entry keeps it in view. */
export function isOutstanding({ status, current }: Pick<RecheckedFinding, "status" | "current">): boolean {
  return current === null && (status === "not rechecked" || status === "still open");
}

type Traits = Pick<EarlierFinding, "path" | "severity" | "ruleId" | "message" | "key" | "rootCause">;

/** From the surest to the loosest. A key alone is not enough: all remarks on one line without a rule share it. */
const LIKENESSES: readonly ((finding: Traits) => unknown[] | undefined)[] = [
  ({ key, ruleId, message }) => (key ? [key, ruleId ?? message] : undefined),
  ({ rootCause }) => (rootCause ? [rootCause.toLowerCase()] : undefined),
  ({ path, ruleId, message }) => (message ? [path, ruleId, message] : undefined),
  ({ key, severity }) => (key ? [key, severity] : undefined),
];

function repeatsOf(earlier: EarlierReview, findings: readonly ClassifiedFinding[]) {
  const repeats = new Map<EarlierFinding, ClassifiedFinding>();
  for (const finding of findings) {
    const { prior } = assessmentOf(finding);
    if (prior !== undefined) repeats.set(named(earlier, prior), finding);
  }
  for (const likeness of LIKENESSES) {
    const taken = new Set(repeats.values());
    const free = groupBy(
      findings.filter((finding) => !taken.has(finding)),
      (finding) => JSON.stringify(likeness({ ...finding, rootCause: assessmentOf(finding).rootCause })),
    );
    for (const one of earlier.findings) {
      const traits = repeats.has(one) ? undefined : likeness(one);
      const twin = traits && free.get(JSON.stringify(traits))?.shift();
      if (twin) repeats.set(one, twin);
    }
  }
  return repeats;
}

/** Of several for one finding, one that leaves it open counts. */
function rechecksOf(earlier: EarlierReview, { rechecks = [], head }: ReviewRecord): Map<EarlierFinding, Recheck> {
  if (rechecks.length > 0 && head === undefined) {
    throw new DiffreachError("the record has rechecks, but no head", 'Add "head": the commit that was rechecked.');
  }
  const openLast = rechecks.toSorted((a, b) => Number(a.status === "still open") - Number(b.status === "still open"));
  return new Map(openLast.map((recheck) => [named(earlier, recheck.id), recheck]));
}

function named({ findings }: EarlierReview, name: string): EarlierFinding {
  const wanted = name.toUpperCase();
  const byFormerId = findings.filter(({ formerId }) => formerId === wanted);
  const found = findings.find(({ id }) => id === wanted) ?? (byFormerId.length === 1 ? byFormerId[0] : undefined);
  if (found) return found;
  throw new DiffreachError(
    `no earlier finding is called ${JSON.stringify(name)}`,
    `The earlier review has ${findings.length}, numbered from P1. A gate without rechecks lists them.`,
  );
}
