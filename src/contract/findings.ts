// What goes into `classify`: one analyser's or reviewer's remark on one place.

export interface Finding {
  /** As the analyser wrote it, or empty if it named no file. `classify` maps it to the tree. */
  readonly path: string;
  /** Absent when the finding is about the whole file. Lines and columns start at 1. */
  readonly line?: number;
  /** Inclusive. */
  readonly endLine?: number;
  readonly column?: number;
  readonly ruleId?: string;
  readonly message?: string;
  readonly severity?: Severity;
  /** The analyser or reviewer that reported it. */
  readonly tool?: string;
  /** Whether it comes with a concrete fix. */
  readonly hasFix?: boolean;
  /** The analyser's own account of how control gets there: SARIF code flows, compiler notes. */
  readonly trace?: readonly TraceStep[];
  /** The input's other fields, passed through untouched. */
  readonly properties?: Readonly<Record<string, unknown>>;
}

export interface TraceStep {
  readonly path: string;
  readonly line: number;
  readonly message?: string;
}

export const SEVERITIES = ["critical", "high", "medium", "low", "nit"] as const;
export type Severity = (typeof SEVERITIES)[number];
