// Which recorded checks say anything about this head.
import { isId, namesId } from "../../git/ids.ts";
import { uniqueBy } from "../../support/collections.ts";
import type { Ledger } from "./ledger.ts";
import type { RecordedCheck } from "./record.ts";
import type { JudgedCheck } from "./result.ts";

/** `requiredNames` come from the settings, which a record cannot overrule. One that is not recorded is proposed. */
export function judgeChecks(
  recorded: readonly RecordedCheck[],
  requiredNames: readonly string[],
  head: string,
  ledger: Ledger,
): JudgedCheck[] {
  const absent = requiredNames.filter((wanted) => !recorded.some(({ name }) => name === wanted));
  return [...recorded, ...absent.map((name): RecordedCheck => ({ name }))].map((check, index) => ({
    id: `C${index + 1}`,
    state: stateOf(check, head),
    ...check,
    ...(requiredNames.includes(check.name) && { required: true }),
    evidence: ledger.cite(check.evidence, "input"),
  }));
}

export function isExecuted({ state }: JudgedCheck): boolean {
  return state === "passed" || state === "failed";
}

export function blocksApproval({ state, required }: JudgedCheck): boolean {
  return state === "failed" && required !== false;
}

/** Those that had to run on this head and did not, or whose failure may have been on this head. */
export function unsettledChecks(checks: readonly JudgedCheck[]): JudgedCheck[] {
  const executed = new Set(checks.filter(isExecuted).map(({ name }) => name));
  const unsettled = checks.filter(
    ({ name, required, state, result }) =>
      (required ?? (state === "claimed" && result === "failed")) && !executed.has(name),
  );
  return uniqueBy(unsettled, ({ name }) => name);
}

function stateOf({ result, head: recorded }: RecordedCheck, head: string): JudgedCheck["state"] {
  if (result === undefined) return "proposed";
  if (recorded === undefined || !isId(recorded)) return "claimed";
  return namesId(recorded, head) ? result : "unrelated";
}
