// What `gate` answers. Its JSON output is exactly this.
import type { ClassifiedFinding } from "../../classify/result.ts";
import type { Severity } from "../../contract/findings.ts";
import type { Limit } from "../../contract/limits.ts";
import type { Boundary } from "../../git/types.ts";
import type { InventoryEntry } from "../bundle/inventory.ts";
import type { HunkKind } from "../change-map/kinds.ts";
import type { Area } from "../guidance/guidance.ts";
import type { FeedbackKind } from "../pull-request.ts";
import type { Verification } from "../verify/recheck.ts";
import type { Assessment } from "./assessment.ts";
import type { GuideResult, Positive, RecordedCheck } from "./record.ts";

export interface GateResult extends Decision {
  readonly schemaVersion: 1;
  /** Null when a damaged bundle left it unknown. */
  readonly boundary: Boundary | null;
  /** The change, or its guidance, is no longer what was reviewed. */
  readonly stale: boolean;
  /** No finding, record or guide result was supplied, so an approval says nothing of the code. */
  readonly nothingReviewed: boolean;
  /** In verify mode, what became of the findings of the last review. */
  readonly verification?: Verification;
  readonly bundleDigest: string | null;
  readonly pullRequest: { readonly number: number | null; readonly title: string | null } | null;
  readonly intent: string | null;
  /** The ids of the five gravest defects that no feedback has raised yet. */
  readonly newFindings: readonly string[];
  /** How many more such defects `findings` holds. */
  readonly moreNewFindings: number;
  /** One for each root cause, the most pressing first. */
  readonly findings: readonly GateFinding[];
  readonly gaps: readonly Gap[];
  readonly positives: readonly Required<Positive>[];
  readonly checks: readonly JudgedCheck[];
  readonly guides: readonly JudgedGuide[];
  readonly uncovered: readonly Area[];
  /** The sections of guidance that rule something out of the review. */
  readonly exclusions: readonly string[];
  readonly coverage: readonly FileCoverage[];
  /** Text of the pull request that reads like an order to the reviewer. It is reported, and has no effect. */
  readonly ignoredDirectives: readonly Directive[];
  /** Set when the settings let a comment on a changed line accept findings. */
  readonly acceptComments?: boolean;
  readonly assumptions: readonly string[];
  readonly notes: readonly string[];
  readonly limits: readonly Limit[];
  readonly evidence: readonly EvidenceEntry[];
}

export interface Decision {
  readonly status: "FINDINGS" | "NO_FINDINGS" | "INCOMPLETE" | "BLOCKED";
  readonly recommendation: "APPROVE" | "DO NOT APPROVE" | "INSUFFICIENT EVIDENCE";
  readonly action: "APPROVE" | "REQUEST CHANGES" | "COMMENT";
  /** The ids of the findings, checks and gaps that withhold approval. */
  readonly blockers: readonly string[];
  readonly score: GateScore;
}

export type ScoredSeverity = Exclude<Severity, "nit">;

export interface GateScore {
  /** Out of 100. Null, which is shown as N/A, when a gap is decisive. */
  readonly value: number | null;
  /** Root causes that deduct. */
  readonly counts: Readonly<Record<ScoredSeverity, number>>;
  readonly deductions: Readonly<Record<ScoredSeverity, number>>;
  /** 100 less the deductions, before the floor and the ceiling. */
  readonly subtotal: number;
  readonly ceiling: number | null;
}

/** In the order of the report. */
export const DISPOSITIONS = [
  "blocking",
  "non-blocking",
  "advisory",
  "accepted",
  "evidence gap",
  "likely false positive",
  "verified false positive",
  "nit",
  "preexisting",
] as const;

export type Disposition = (typeof DISPOSITIONS)[number];

/** One root cause, told by its gravest symptom. */
export interface GateFinding extends Symptom, Scope, Omit<Assessment, "duplicateOf" | "prior"> {
  readonly id: string;
  readonly disposition: Disposition;
  readonly otherSymptoms: readonly Symptom[];
  /** The remark that already raised it. */
  readonly existingFeedback: { readonly kind: FeedbackKind; readonly id: string | number } | null;
}

/** What `classify` says of it. `anchor` is the changed line to comment on. */
type Scope = Pick<
  ClassifiedFinding,
  | "verdict"
  | "rule"
  | "reason"
  | "effect"
  | "effectReason"
  | "certain"
  | "cosmetic"
  | "accepted"
  | "tag"
  | "symbol"
  | "cause"
  | "anchor"
  | "chain"
  | "origin"
  | "ping"
>;

export interface Symptom {
  readonly path: string;
  readonly line?: number;
  readonly severity: Severity;
  readonly ruleId?: string;
  readonly message?: string;
  readonly tool?: string;
  readonly key: string;
}

/** Something that the review could not establish. */
export interface Gap {
  readonly id: string;
  readonly kind:
    | "damaged-bundle"
    | "stale"
    | "empty-change"
    | "guide"
    | "check"
    | "unplaced"
    | "finding"
    | "earlier"
    | "reported";
  /** It withholds approval and the score. */
  readonly decisive: boolean;
  readonly claim: string;
  readonly needs?: string;
  readonly evidence: readonly string[];
}

export interface JudgedCheck extends RecordedCheck {
  readonly id: string;
  /** Only the first two count as executed. `unrelated` ran on another head, and `claimed` names none. */
  readonly state: "passed" | "failed" | "unrelated" | "claimed" | "proposed";
  readonly evidence: readonly string[];
}

export interface JudgedGuide extends Omit<GuideResult, "status"> {
  readonly status: GuideResult["status"] | "missing";
}

export interface FileCoverage {
  readonly path: string;
  readonly status: InventoryEntry["status"];
  readonly hunks: Readonly<Partial<Record<HunkKind, number>>>;
  readonly symbols: readonly string[];
  readonly deletedGuards: number;
  /** The changed functions that no test reaches. Only a bundle knows them. */
  readonly untested: readonly string[];
  readonly governedBy: readonly string[];
  /** What the reviewer says was reviewed. */
  readonly reviewed: string | null;
  readonly findings: readonly string[];
  readonly evidence: readonly string[];
}

export interface Directive {
  /** Its place. The words are never repeated. */
  readonly where: string;
  readonly kind: "override" | "verdict" | "exfiltration";
}

export interface EvidenceEntry {
  readonly id: string;
  /** The first six are what the gate established or was handed. `cited` was named, but never supplied. */
  readonly kind: "boundary" | "diff" | "guidance" | "policy" | "input" | "discussion" | "supplied" | "cited";
  readonly summary: string;
}
