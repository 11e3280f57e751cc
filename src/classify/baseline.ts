// Matches findings at head with findings that the same analyser made at the base.
import type { Comparison } from "../change/comparison.ts";
import type { Finding } from "../contract/findings.ts";
import { groupBy } from "../support/collections.ts";
import type { PlacedFinding } from "./placement.ts";

/** The findings at head that have no counterpart. Each finding of the baseline answers for one at most. */
export function missingFromBaseline(
  comparison: Comparison,
  head: readonly PlacedFinding[],
  baseline: readonly PlacedFinding[],
): Set<PlacedFinding> {
  let missing = head;
  const spare = new Set(baseline);
  const matchBy = (keyOf: (placed: PlacedFinding, path?: string, line?: number) => unknown[]): void => {
    const byKey = groupBy(spare, (placed) => keyOf(placed, placed.finding.path, placed.finding.line ?? 1).join("\n"));
    missing = missing.filter((placed) => {
      const former = comparison.formerPlace({ path: placed.finding.path, line: placed.finding.line ?? 1 });
      const match = byKey.get(keyOf(placed, former?.path, former?.line).join("\n"))?.shift();
      return !(match && spare.delete(match));
    });
  };
  matchBy((placed, path, line) => [path, line, ...gistOf(placed.finding)]);
  matchBy((placed, path) => [path, placed.symbol?.qualifiedName, placed.source?.trim(), ...gistOf(placed.finding)]);
  matchBy(({ finding }, path, line) => [path, line, finding.ruleId ?? finding.message]);
  return new Set(missing);
}

/** What a finding says, without the numbers in its message: those are mostly lines and sizes, which drift. */
export function gistOf({ ruleId, message }: Finding): (string | undefined)[] {
  return [ruleId, message?.replace(/\d+/g, "")];
}
