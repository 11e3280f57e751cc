// Which findings a report holds, in what order, and under what identity.
import type { Classification, ClassifiedFinding, Tag } from "../../classify/result.ts";
import { byUrgency, type Cause, causeFrom, causesOf, isHarmless } from "../causes.ts";

export interface ReportedFinding extends ClassifiedFinding {
  /** Its key, and its number among the findings that share that key. Hosts merge findings whose identity is equal. */
  readonly fingerprint: string;
}

export const TAGS: readonly Tag[] = ["must fix", "suggestion", "could fix", "future work"];

/** The most pressing come first, so that a cap cuts what matters least. */
export function reportedFindings({ findings }: Classification, withPreexisting: boolean): ReportedFinding[] {
  const occurrences = new Map<string, number>();
  return findings
    .map((finding) => {
      const occurrence = (occurrences.get(finding.key) ?? 0) + 1;
      occurrences.set(finding.key, occurrence);
      return { ...finding, fingerprint: `${finding.key}:${occurrence}` };
    })
    .filter(({ inScope, verdict }) => inScope !== false && (withPreexisting || verdict === "introduced"))
    .sort(byUrgency);
}

/** A host gets one remark for each cause. With `all`, it gets one for each finding, the preexisting ones too. */
export function remarksOf(result: Classification, all = false): Cause<ReportedFinding>[] {
  const findings = reportedFindings(result, all);
  return all ? findings.map((finding) => causeFrom([finding])) : causesOf(findings);
}

export type Level = "error" | "warning" | "note";

/** Hosts fail a check on an error, so the level follows the tag. What asks for no action is a note, however grave. */
export function levelOf(finding: ClassifiedFinding): Level {
  if (finding.tag === "must fix") return "error";
  return finding.tag === "future work" || finding.accepted || isHarmless(finding) ? "note" : "warning";
}
