// Which findings a report holds, in what order, and under what identity.
import type { Classification, ClassifiedFinding, Tag } from "../../classify/result.ts";
import { SEVERITIES } from "../../contract/findings.ts";

export interface ReportedFinding extends ClassifiedFinding {
  /** Its key, and its number among the findings that share that key. Hosts merge findings whose identity is equal. */
  readonly fingerprint: string;
}

export const TAGS: readonly Tag[] = ["must fix", "suggestion", "could fix", "future work"];

/** The most pressing come first, so that a cap cuts what matters least. */
export function reportedFindings({ findings }: Classification, withPreexisting = false): ReportedFinding[] {
  const occurrences = new Map<string, number>();
  return findings
    .map((finding) => {
      const occurrence = (occurrences.get(finding.key) ?? 0) + 1;
      occurrences.set(finding.key, occurrence);
      return { ...finding, fingerprint: `${finding.key}:${occurrence}` };
    })
    .filter(({ inScope, verdict }) => inScope !== false && (withPreexisting || verdict === "introduced"))
    .sort(
      (a, b) =>
        TAGS.indexOf(a.tag) - TAGS.indexOf(b.tag) ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        Number(b.certain) - Number(a.certain),
    );
}

export type Level = "error" | "warning" | "note";

/** Hosts fail a check on an error, so the level follows the tag: a preexisting finding is a note, however grave. */
export function levelOf({ tag }: ClassifiedFinding): Level {
  if (tag === "must fix") return "error";
  return tag === "future work" ? "note" : "warning";
}
