// How much a finding matters: its tag, and whether it fails a gate.
import { DEFAULT_BLOCK_ON } from "../contract/effects.ts";
import { SEVERITIES, type Severity } from "../contract/findings.ts";
import type { Settings } from "../settings/schema.ts";
import { looseName } from "../support/user-text.ts";
import type { Classification, ClassifiedFinding, Tag } from "./result.ts";

type Triaged = Pick<ClassifiedFinding, "effect" | "advisory" | "accepted" | "severity" | "hasFix" | "properties"> & {
  /** Its line is untouched, and in a language of which we know nothing. */
  readonly isUnanalysed?: boolean;
};

export function tagOf(settings: Settings, finding: Triaged): Tag {
  if (finding.effect === null) return "future work";
  if (isAtLeast(finding.severity, "medium") && canBlock(settings, finding)) return "must fix";
  return finding.hasFix ? "suggestion" : "could fix";
}

/** Whether a finding's tag follows its severity. */
function canBlock({ blockOn = DEFAULT_BLOCK_ON }: Settings, finding: Triaged): boolean {
  if (finding.effect === null || finding.advisory || finding.accepted) return false;
  if (blockOn === "all" || isConfirmed(finding)) return true;
  return blockOn.includes(finding.effect) && !finding.isUnanalysed;
}

/** A reviewer has looked, and says in so many words that it is a defect. */
function isConfirmed({ properties = {} }: Triaged): boolean {
  const said = Object.entries(properties).findLast(([name]) => looseName(name) === "class")?.[1];
  return (
    typeof said === "string" && ["confirmed defect", "confirmed", "defect"].map(looseName).includes(looseName(said))
  );
}

export const FAIL_CONDITIONS = ["introduced", "certain", "must-fix", ...SEVERITIES, "partial", "never"] as const;
export type FailCondition = (typeof FAIL_CONDITIONS)[number];

/** Whether any of the conditions holds. A severity means an introduced finding at least that grave. */
export function fails({ status, findings }: Classification, conditions: readonly FailCondition[]): boolean {
  const blocking = findings.filter(
    ({ verdict, inScope, advisory, accepted }) =>
      verdict === "introduced" && inScope !== false && !advisory && !accepted,
  );
  return conditions.some((condition) => {
    if (condition === "never") return false;
    if (condition === "partial") return status === "partial";
    return blocking.some(({ certain, tag, severity }) => {
      if (condition === "introduced") return true;
      if (condition === "certain") return certain;
      return condition === "must-fix" ? tag === "must fix" : isAtLeast(severity, condition);
    });
  });
}

function isAtLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);
}
