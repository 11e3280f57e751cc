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
  /** The changed place that its author holds responsible. For a deletion, the line that follows it. */
  readonly cause?: Omit<TraceStep, "message">;
  /** What the analyser says of the rule. A result lists each once, under `rules`. */
  readonly ruleHelp?: RuleHelp;
  /** Where the analyser gave this in place of a line. `classify` turns it into lines. */
  readonly offset?: Offset;
  /** Why its place could not be read. `classify` lists it as unplaced. */
  readonly unreadable?: string;
  /** It is no finding, but the analyser's word that it did not finish. `classify` makes it a limit. */
  readonly isFailure?: boolean;
  /** It is about a secret, which no report may repeat. `classify` also tells this from the rule and the message. */
  readonly secret?: boolean;
  /** The input's other fields, passed through untouched. */
  readonly properties?: Readonly<Record<string, unknown>>;
}

export interface TraceStep {
  readonly path: string;
  readonly line: number;
  /** Inclusive. */
  readonly endLine?: number;
  readonly message?: string;
}

export interface RuleHelp {
  readonly name?: string;
  readonly title?: string;
  readonly description?: string;
  readonly text?: string;
  readonly markdown?: string;
  readonly url?: string;
  readonly tags?: readonly string[];
  /** GitHub's score, from 0 to 10. */
  readonly securitySeverity?: string;
  readonly precision?: string;
}

export interface Offset {
  readonly unit: "character" | "byte";
  /** From 0. */
  readonly start: number;
  readonly length: number;
}

export const SEVERITIES = ["critical", "high", "medium", "low", "nit"] as const;
export type Severity = (typeof SEVERITIES)[number];
