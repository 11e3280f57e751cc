// What analysers say beside their findings: that they failed, and what their rules mean.
import type { Finding } from "../contract/findings.ts";
import type { Limit } from "../contract/limits.ts";
import { shortened } from "../support/abridge.ts";
import { uniqueBy } from "../support/collections.ts";
import type { Classification } from "./result.ts";

const MAX_CAUSE_LENGTH = 300;

export function failureLimits(findings: readonly Finding[] = [], where = ""): Limit[] {
  return findings
    .filter(({ isFailure }) => isFailure)
    .map(({ tool = "An analyser", message = "it gave no cause." }) => ({
      kind: "analyser-failure",
      message: `${tool}${where} did not finish: ${shortened(message, MAX_CAUSE_LENGTH)}`,
    }));
}

/** A rule's help can be pages long, so a result holds it once. */
export function withRulesApart(result: Classification): Classification {
  const { findings, unplaced, reReview } = result;
  const rules = [...findings, ...unplaced].flatMap(({ ruleId: id, ruleHelp }) =>
    id && ruleHelp ? { id, ...ruleHelp } : [],
  );
  const bare = <Item extends Finding>({ ruleHelp: _, ...finding }: Item) => finding;
  return {
    ...result,
    findings: findings.map(bare),
    unplaced: unplaced.map(bare),
    ...(reReview && { reReview: { ...reReview, resolved: reReview.resolved.map(bare) } }),
    ...(rules.length > 0 && { rules: uniqueBy(rules, ({ id }) => id) }),
  };
}
