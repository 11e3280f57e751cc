// Which of the gate's findings a report spells out. A linter's flood from one changed line becomes a few rows and a count.
import { REMARKS } from "../../review/gate/assessment.ts";
import type { GateFinding } from "../../review/gate/result.ts";
import { listed } from "../../support/abridge.ts";
import { groupBy } from "../../support/collections.ts";
import { type Cause, causesOf, isHarmless } from "../causes.ts";
import { placeText } from "../terminal.ts";
import { acceptanceText, foldedText } from "../wording.ts";

const SHOWN_OF_A_CAUSE = 3;
const MAX_CAUSES = 20;

export interface RegisterRows {
  /** Introduced findings, those of one cause together, and the causes in the order of the register. */
  readonly shown: readonly GateFinding[];
  /** The findings that are only counted, by cause. */
  readonly folded: readonly Cause<GateFinding>[];
}

export function registerRows(findings: readonly GateFinding[], all = false): RegisterRows {
  const position = new Map(findings.map((finding, index) => [finding, index]));
  const inOrder = (a: GateFinding, b: GateFinding): number => (position.get(a) ?? 0) - (position.get(b) ?? 0);
  const groups = causesOf(findings).map((cause) => cause.findings.toSorted(inOrder));
  groups.sort(([a], [b]) => inOrder(a as GateFinding, b as GateFinding));
  const hidden = new Set(
    groups.flatMap((group, index) => {
      const bare = all ? [] : group.filter(isBare);
      if (index >= MAX_CAUSES) return bare;
      const rest = bare.filter((finding, rank) => rank >= SHOWN_OF_A_CAUSE || isHarmless(finding));
      return rest.length > 1 ? rest : [];
    }),
  );
  return { shown: groups.flat().filter((finding) => !hidden.has(finding)), folded: causesOf([...hidden]) };
}

/** What a reviewer wrote about, or left open, is never folded. */
function isBare(finding: GateFinding): boolean {
  const isSettled = finding.class === "confirmed defect" || finding.class === "nit";
  // Some analysers give each finding a category.
  const isAnnotated = REMARKS.some((name) => name !== "category" && finding[name]);
  return isSettled && !isAnnotated && !(finding.rootCause ?? finding.existingFeedback);
}

/** `api.py:4: 12 blocking (F4, F5, F6 and 9 more); 3 that do not block (minor)`. `code` and `text` mark up its parts. */
export function causeText(
  { anchor, lead, blocking, accepted, folded }: Cause<GateFinding>,
  code: (text: string) => string = String,
  text: (text: string) => string = String,
): string {
  const ids = blocking.map(({ id }) => id).sort((a, b) => a.length - b.length || Number(a > b) - Number(a < b));
  const parts = [
    ...(ids.length > 0 ? [`${ids.length} blocking (${listed(ids, 3)})`] : []),
    ...[...groupBy(accepted, acceptanceText)].map(([why, { length }]) => `${length} ${text(why)}`),
    ...(folded.length > 0 ? [foldedText(folded)] : []),
  ];
  return `${code(placeText(anchor ?? lead))}: ${parts.join("; ")}`;
}
