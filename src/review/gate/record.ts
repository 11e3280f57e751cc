// The record of a review: what was run, what was read and what is still unknown. The gate's caller vouches for it.

export interface ReviewRecord {
  /** The head that was reviewed, as a commit id or a digest. If it is not the current one, the review is stale. */
  readonly head?: string;
  readonly mergeBase?: string;
  /** What the change is meant to do, in the reviewer's words. */
  readonly intent?: string;
  readonly checks?: readonly RecordedCheck[];
  readonly guides?: readonly GuideResult[];
  /** What findings, checks and gaps cite by id. */
  readonly evidence?: readonly SuppliedEvidence[];
  /** Missing evidence that belongs to no line: a contract, an artifact, a specialist's review, a certification. */
  readonly gaps?: readonly SuppliedGap[];
  readonly coverage?: readonly ReviewedFile[];
  readonly assumptions?: readonly string[];
  /** What the change does well, and a fix should preserve. */
  readonly positives?: readonly Positive[];
  /** In verify mode, what was found on looking at each earlier finding again. They need `head`. */
  readonly rechecks?: readonly Recheck[];
}

export interface RecordedCheck {
  readonly name: string;
  readonly command?: string;
  /** The commit id or digest that it ran on. */
  readonly head?: string;
  /** Absent when it has not run, or did not finish. */
  readonly result?: "passed" | "failed";
  readonly exitCode?: number;
  readonly environment?: string;
  readonly directory?: string;
  /** The id or address of the run in CI. */
  readonly run?: string;
  readonly summary?: string;
  /** `true`: it must have passed on this head. `false`: it may fail. Absent: it need not run, but must not fail. */
  readonly required?: boolean;
  readonly evidence?: readonly string[];
}

export const GUIDE_STATUSES = ["complete", "incomplete", "excluded"] as const;

export interface GuideResult {
  readonly path: string;
  readonly status: (typeof GUIDE_STATUSES)[number];
  readonly reason?: string;
  /** The checks that were completed. */
  readonly summary?: string;
  /** Those of the worker that applied it. */
  readonly model?: string;
  readonly effort?: string;
  readonly reviewPath?: (typeof REVIEW_PATHS)[number];
}

/** Whether a guide had a fresh worker of its own, or one reviewer applied them all. */
export const REVIEW_PATHS = ["per-guide", "single-reviewer"] as const;

export interface Positive {
  readonly summary: string;
  readonly evidence?: readonly string[];
}

export const RECHECK_STATUSES = ["fixed", "still open", "withdrawn"] as const;

export interface Recheck {
  /** That of the earlier finding, such as `P1`. */
  readonly id: string;
  readonly status: (typeof RECHECK_STATUSES)[number];
  /** What was seen at this head. Only `still open` can do without. */
  readonly evidence?: readonly string[];
}

export interface SuppliedEvidence {
  readonly id: string;
  readonly summary: string;
}

export interface SuppliedGap {
  readonly claim: string;
  /** The evidence that would settle it. */
  readonly needs?: string;
  /** Default: true. */
  readonly decisive?: boolean;
  readonly evidence?: readonly string[];
}

export interface ReviewedFile {
  readonly path: string;
  readonly behaviour: string;
  readonly evidence?: readonly string[];
}
