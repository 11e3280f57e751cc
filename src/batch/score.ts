// Scores a run against the verdicts that its corpus expects, beside a filter that sees only added lines.
import type { ClassifiedFinding, Reason } from "../classify/result.ts";
import type { Finding } from "../contract/findings.ts";
import { classificationOf, type EntryId, type Failure, type Outcome } from "./entries.ts";

export type Verdict = ClassifiedFinding["verdict"];

export interface Score {
  readonly schemaVersion: 1;
  readonly changes: number;
  /** The changes whose result is `partial`. */
  readonly partial: number;
  readonly failures: readonly Failure[];
  /** The findings that got a verdict. */
  readonly findings: number;
  readonly introduced: number;
  readonly uncertain: number;
  /** The share of verdicts that are uncertain; null if there are none. */
  readonly doubt: number | null;
  /** The findings that have `expect`. */
  readonly labelled: number;
  readonly diffreach: Accuracy;
  readonly addedLinesOnly: Accuracy;
  readonly disagreements: readonly Disagreement[];
}

/** A positive is a finding called introduced. A share of nothing is null. */
export interface Accuracy {
  readonly caught: number;
  readonly missed: number;
  readonly falseAlarms: number;
  readonly precision: number | null;
  readonly recall: number | null;
}

export interface Disagreement {
  readonly id: EntryId;
  readonly path: string;
  readonly line?: number;
  readonly expected: Verdict;
  readonly got: Verdict | "unplaced" | "failed";
  readonly reason?: Reason;
}

/** Shares run from 0 to 1. */
export interface Thresholds {
  readonly minPrecision?: number;
  readonly minRecall?: number;
  readonly maxDoubt?: number;
  readonly maxFailures?: number;
}

/** Keeps counts, failures and disagreements, and nothing else of what passes through it. */
export class Scorer {
  readonly #counts = { changes: 0, partial: 0, findings: 0, introduced: 0, uncertain: 0, labelled: 0 };
  readonly #diffreach = new Tally();
  readonly #addedLinesOnly = new Tally();
  readonly #failures: Failure[] = [];
  readonly #disagreements: Disagreement[] = [];

  add({ entry, line }: Pick<Outcome, "entry" | "line">): void {
    this.#counts.changes += 1;
    if ("error" in line) {
      this.#failures.push(line);
      // Left out, a failure on a hard change would raise the recall.
      for (const finding of "error" in entry ? [] : (entry.findings ?? [])) this.#check(line.id, finding, "failed");
      return;
    }
    if (line.result.status === "partial") this.#counts.partial += 1;
    const { findings = [], unplaced = [] } = classificationOf(line) ?? {};
    for (const finding of findings) {
      this.#counts.findings += 1;
      if (finding.verdict === "introduced") this.#counts.introduced += 1;
      if (!finding.certain) this.#counts.uncertain += 1;
      this.#check(line.id, finding, finding.verdict, finding.reason);
    }
    for (const finding of unplaced) this.#check(line.id, finding, "unplaced");
  }

  score(): Score {
    return {
      schemaVersion: 1,
      ...this.#counts,
      doubt: share(this.#counts.uncertain, this.#counts.findings),
      diffreach: this.#diffreach.accuracy(),
      addedLinesOnly: this.#addedLinesOnly.accuracy(),
      failures: [...this.#failures],
      disagreements: [...this.#disagreements],
    };
  }

  #check(id: EntryId, finding: Finding, got: Disagreement["got"], reason?: Reason): void {
    const expected = expectationOf(finding);
    if (!expected) return;
    this.#counts.labelled += 1;
    this.#diffreach.add(expected, got === "introduced");
    this.#addedLinesOnly.add(expected, reason === "added-line");
    if (got !== expected)
      this.#disagreements.push({ id, path: finding.path, line: finding.line, expected, got, reason });
  }
}

/** The verdict that a finding's `expect` names, however it is capitalised or hyphenated. */
export function expectationOf({ properties }: Finding): Verdict | undefined {
  const word = String(properties?.expect)
    .toLowerCase()
    .replace(/[\s_-]/g, "");
  return word === "introduced" || word === "preexisting" ? word : undefined;
}

/** A sentence for each threshold that a score does not meet. A figure that could not be measured meets none. */
export function unmetThresholds(score: Score, thresholds: Thresholds): string[] {
  const checks = [
    ["precision", score.diffreach.precision, "below", thresholds.minPrecision],
    ["recall", score.diffreach.recall, "below", thresholds.minRecall],
    ["the share of doubt", score.doubt, "above", thresholds.maxDoubt],
    ["the number of failures", score.failures.length, "above", thresholds.maxFailures],
  ] as const;
  return checks.flatMap(([name, figure, side, threshold]) => {
    if (threshold === undefined) return [];
    if (figure === null) return `${name} has a threshold, but there are no findings to measure it on`;
    const isUnmet = side === "below" ? figure < threshold : figure > threshold;
    return isUnmet ? `${name} is ${Number(figure.toFixed(4))}, ${side} ${threshold}` : [];
  });
}

class Tally {
  #caught = 0;
  #missed = 0;
  #falseAlarms = 0;

  add(expected: Verdict, isBlamed: boolean): void {
    if (expected === "preexisting") this.#falseAlarms += Number(isBlamed);
    else if (isBlamed) this.#caught += 1;
    else this.#missed += 1;
  }

  accuracy(): Accuracy {
    const [caught, missed, falseAlarms] = [this.#caught, this.#missed, this.#falseAlarms];
    const [precision, recall] = [share(caught, caught + falseAlarms), share(caught, caught + missed)];
    return { caught, missed, falseAlarms, precision, recall };
  }
}

function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}
