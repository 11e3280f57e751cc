// The gate's answer for a terminal or a review agent: the status line, the verdict, then the reasons.

import { shortKey } from "../../contract/keys.ts";
import { isDefect, isNew } from "../../review/gate/decision.ts";
import type { Gap, GateFinding, GateResult } from "../../review/gate/result.ts";
import { capped, listed } from "../../support/abridge.ts";
import { groupBy } from "../../support/collections.ts";
import { causesOf } from "../causes.ts";
import { limitLines } from "../limits.ts";
import { inputText } from "../origins.ts";
import { counted, type Palette, placeText, printable, textOf } from "../terminal.ts";
import { howToAccept, rangeOf } from "../wording.ts";
import { causeText } from "./register-rows.ts";
import { byUrgency, earlierPlaceText, fateText, tallyOf } from "./verification.ts";
import {
  arithmeticOf,
  directiveText,
  feedbackText,
  groundsOf,
  guideText,
  NOTHING_REVIEWED,
  outcomeOf,
  scopeText,
  scoreText,
  uncoveredText,
} from "./wording.ts";

const MAX_LISTED = 10;
const SEE_ALL = "--format json lists all";

/** A line, or several that belong together. */
type Entry = string | readonly string[];

export function gateText(result: GateResult, palette: Palette): string {
  const sections: Record<string, readonly Entry[]> = {
    "New findings": newFindings(result, palette),
    "By the changed line responsible": causeLines(result, palette),
    "Already in the feedback": repeatedFindings(result, palette),
    "Earlier findings": earlierLines(result, palette),
    Unresolved: result.gaps.map((gap) => gapLines(gap, palette)),
    "Worth preserving": result.positives.map(({ summary }) => printable(summary)),
    Checks: checkLines(result),
    Guides: guideLines(result).map(printable),
    "Not counted": uncountedFindings(result, palette),
    Notes: [...result.ignoredDirectives.map(directiveText), ...result.notes].map(printable),
  };
  return textOf([
    ...verdictLines(result, palette),
    ...Object.entries(sections).flatMap(([title, entries]) => section(title, entries, palette)),
    ...limitLines(result.limits, palette),
    ...(result.findings[0]?.disposition === "blocking" ? ["", ...howToAccept(result).map(palette.dim)] : []),
  ]);
}

function verdictLines(result: GateResult, { bold, dim, green, red, yellow }: Palette): string[] {
  const { status, recommendation, action, score, boundary, coverage, stale } = result;
  const paint = { APPROVE: green, "DO NOT APPROVE": red, "INSUFFICIENT EVIDENCE": yellow }[recommendation];
  const change = boundary && [rangeOf(boundary), counted(coverage.length, "file"), ...(stale ? [yellow("stale")] : [])];
  return [
    `STATUS: ${status}`,
    `Recommendation: ${paint(bold(recommendation))}  ${dim(groundsOf(result))}`,
    `Action: ${action}`,
    `Score: ${bold(scoreText(score))}  ${dim(arithmeticOf(result))}`,
    ...(change ? [`Change: ${change.join(", ")}`] : []),
    ...(result.verification ? [`Earlier findings, ${tallyOf(result.verification)}`] : []),
    ...(result.nothingReviewed ? [yellow(NOTHING_REVIEWED)] : []),
  ];
}

function section(title: string, entries: readonly Entry[], { bold, dim }: Palette): string[] {
  const lines = capped(entries, MAX_LISTED, (rest) => dim(`and ${rest} more; ${SEE_ALL}`)).flat();
  return lines.length > 0 ? ["", bold(title), ...lines.map((line) => `  ${line}`)] : [];
}

function newFindings({ findings, newFindings: ids, moreNewFindings }: GateResult, palette: Palette): Entry[] {
  const shown = findings
    .filter(({ id }) => ids.includes(id))
    .map((finding, index, all) => findingLines(finding, all.slice(0, index), palette));
  return moreNewFindings > 0 ? [...shown, palette.dim(`and ${moreNewFindings} more; ${SEE_ALL}`)] : shown;
}

/** Only the new findings are spelled out, and only five. Where that is not all, this accounts for every one. */
function causeLines({ findings, moreNewFindings }: GateResult, { cyan }: Palette): string[] {
  if (moreNewFindings === 0 && !findings.some(({ accepted }) => accepted)) return [];
  return causesOf(findings).map((cause) => causeText(cause, cyan, printable));
}

function repeatedFindings({ findings }: GateResult, palette: Palette): Entry[] {
  const repeated = findings.filter((finding) => isDefect(finding) && !isNew(finding));
  return repeated.map((finding) => [headingOf(finding, palette), `    ${printable(feedbackText(finding))}`]);
}

function earlierLines({ verification }: GateResult, { cyan }: Palette): string[] {
  return (verification ? byUrgency(verification) : []).map((finding) => {
    const { id, severity, message = "" } = finding;
    return [id, fateText(finding), severity, earlierPlaceText(finding, cyan), printable(message)]
      .filter(Boolean)
      .join("  ");
  });
}

function uncountedFindings({ findings }: GateResult, { cyan }: Palette): string[] {
  const uncounted = findings.filter((finding) => !isDefect(finding));
  return [...groupBy(uncounted, ({ disposition }) => disposition)].map(([disposition, group]) => {
    const places = group.map((finding) => `${finding.id} ${cyan(placeText(finding))}`);
    return `${disposition}: ${listed(places, 3)}`;
  });
}

function findingLines(finding: GateFinding, above: readonly GateFinding[], palette: Palette): string[] {
  const { otherSymptoms, ping } = finding;
  const details = [
    scopeText(finding, above),
    inputText(finding.origin),
    otherSymptoms.length > 0 && `also at ${listed(otherSymptoms.map(placeText))}`,
    ...(["category", "instruction", "repro", "impact", "rationale", "fix"] as const).map(
      (name) => finding[name] && `${name}: ${finding[name]}`,
    ),
    ping.length > 0 && `ask ${ping.join(", ")}`,
  ];
  return [headingOf(finding, palette), ...details.flatMap((detail) => (detail ? `    ${printable(detail)}` : []))];
}

function headingOf(finding: GateFinding, { bold, dim, red, yellow, cyan }: Palette): string {
  const { id, severity, disposition, message, ruleId } = finding;
  const isBlocking = disposition === "blocking";
  const title = printable([message, ruleId && `[${ruleId}]`].filter(Boolean).join(" "));
  const grade = (isBlocking ? red : yellow)(bold(severity));
  return [
    id,
    grade,
    cyan(placeText(finding)),
    title,
    dim(isBlocking ? `key ${shortKey(finding.key)}` : `(${disposition})`),
  ]
    .filter(Boolean)
    .join("  ");
}

/** Failures first, so that a long list never hides one. */
function checkLines({ checks }: GateResult): string[] {
  return checks
    .toSorted((a, b) => Number(b.state === "failed") - Number(a.state === "failed"))
    .map((check) => printable(`${check.id}  ${check.name}: ${outcomeOf(check)}`));
}

function gapLines({ id, decisive, claim, needs }: Gap, { dim, yellow }: Palette): string[] {
  return [
    `${id}  ${decisive ? yellow("decisive") : dim("not decisive")}  ${printable(claim)}`,
    ...(needs ? [`    needs: ${printable(needs)}`] : []),
  ];
}

/** Where there are no guides at all, listing every area as uncovered would say nothing. */
function guideLines({ guides, uncovered, exclusions }: GateResult): string[] {
  if (guides.length === 0) return [];
  return [
    ...guides.map((guide) => `${guide.path}: ${guideText(guide)}`),
    ...(uncovered.length > 0 ? [`no specific guide covers ${uncoveredText(uncovered)}`] : []),
    ...(exclusions.length > 0 ? [`out of scope by ${listed(exclusions)}`] : []),
  ];
}
