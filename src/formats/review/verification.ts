// How the terminal and the report word verify mode.
import { shortId } from "../../git/ids.ts";
import type { EarlierFinding } from "../../review/verify/earlier.ts";
import { RECHECK_OUTCOMES, type RecheckedFinding, type Verification } from "../../review/verify/recheck.ts";
import { placeText } from "../terminal.ts";

/** `since 1a2b3c4d5e: 1 still open, 2 fixed` */
export function tallyOf({ since, findings }: Verification): string {
  const counts = RECHECK_OUTCOMES.flatMap((outcome) => {
    const { length } = findings.filter(({ status }) => status === outcome);
    return length > 0 ? `${length} ${outcome}` : [];
  });
  return `since ${shortId(since)}: ${counts.join(", ") || "no earlier finding"}`;
}

/** Those that blocked first, and among them those that still need work. */
export function byUrgency({ findings }: Verification): RecheckedFinding[] {
  const rank = ({ status }: RecheckedFinding): number => RECHECK_OUTCOMES.indexOf(status);
  return findings.toSorted((a, b) => Number(b.blocked) - Number(a.blocked) || rank(a) - rank(b));
}

export function fateText({ status, current }: RecheckedFinding): string {
  return current ? `${status}, as ${current}` : status;
}

/** Empty for a gap, which has no place. */
export function earlierPlaceText(finding: EarlierFinding, code: (text: string) => string = String): string {
  const remarks = { unchanged: "", changed: " (since edited)", gone: " (since deleted)", unknown: " (as reported)" };
  return finding.path && code(placeText(finding)) + remarks[finding.lineIs];
}
