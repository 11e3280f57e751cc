// The gate's answer for a terminal or a review agent: the status line, the verdict, then the reasons.
import { groupBy } from "../../collections.ts";
import { isDefect, isNew } from "../../review/gate/decision.ts";
import type { Gap, GateFinding, GateResult } from "../../review/gate/result.ts";
import { limitLines } from "../limits.ts";
import { counted, type Palette, placeText, printable, textOf } from "../terminal.ts";
import { explanationOf, rangeOf } from "../wording.ts";
import { arithmeticOf, directiveText, feedbackText, groundsOf, listed, outcomeOf, scoreText } from "./wording.ts";

const MAX_LISTED = 10;

export function gateText(result: GateResult, palette: Palette): string {
  const { bold, dim, green, red, yellow, cyan } = palette;
  const { findings, boundary, recommendation, moreNewFindings } = result;
  const paint = { APPROVE: green, "DO NOT APPROVE": red, "INSUFFICIENT EVIDENCE": yellow }[recommendation];
  const section = (title: string, entries: readonly (string | readonly string[])[]): string[] => {
    const rest = entries.length > MAX_LISTED ? [dim(`and ${entries.length - MAX_LISTED} more; ${SEE_ALL}`)] : [];
    const lines = [...entries.slice(0, MAX_LISTED).flat(), ...rest];
    return lines.length > 0 ? ["", bold(title), ...lines.map((line) => `  ${line}`)] : [];
  };
  const brief = (finding: GateFinding, remark: string): string =>
    [finding.id, finding.severity, cyan(placeText(finding)), titleOf(finding), dim(printable(remark))]
      .join("  ")
      .trimEnd();
  const shown = findings.filter(({ id }) => result.newFindings.includes(id));
  const repeated = findings.filter((finding) => isDefect(finding) && !isNew(finding));
  const others = findings.filter((finding) => !isDefect(finding));

  return textOf([
    `STATUS: ${result.status}`,
    `Recommendation: ${paint(bold(recommendation))}  ${dim(groundsOf(result))}`,
    `Action: ${result.action}`,
    `Score: ${bold(scoreText(result.score))}  ${dim(arithmeticOf(result))}`,
    ...(boundary
      ? [
          `Change: ${rangeOf(boundary)}, ${counted(result.coverage.length, "file")}${result.stale ? `, ${yellow("stale")}` : ""}`,
        ]
      : []),
    ...section("New findings", [
      ...shown.map((finding) => findingLines(finding, palette)),
      ...(moreNewFindings > 0 ? [dim(`and ${moreNewFindings} more; ${SEE_ALL}`)] : []),
    ]),
    ...section(
      "Already in the feedback",
      repeated.map((finding) => brief(finding, `${finding.disposition}; ${feedbackText(finding)}`)),
    ),
    ...section(
      "Unresolved",
      result.gaps.map((gap) => gapLines(gap, palette)),
    ),
    ...section(
      "Checks",
      result.checks.map((check) => printable(`${check.id}  ${check.name}: ${outcomeOf(check)}`)),
    ),
    ...section("Guides", guideLines(result).map(printable)),
    ...section(
      "Not counted",
      [...groupBy(others, ({ disposition }) => disposition)].map(
        ([disposition, group]) =>
          `${disposition}: ${listed(
            group.map((finding) => `${finding.id} ${cyan(placeText(finding))}`),
            3,
          )}`,
      ),
    ),
    ...section("Notes", [...result.ignoredDirectives.map(directiveText), ...result.notes].map(printable)),
    ...limitLines(result.limits, palette),
  ]);
}

const SEE_ALL = "--format json lists all";

function findingLines(finding: GateFinding, { bold, dim, red, yellow, cyan }: Palette): string[] {
  const { id, severity, disposition, anchor, chain, otherSymptoms, ping, fix, impact } = finding;
  const isElsewhere = anchor !== null && (anchor.path !== finding.path || anchor.line !== finding.line);
  const route = chain[0] ? `: ${[chain[0].caller, ...chain.map(({ callee }) => callee)].join(" → ")}` : "";
  const details = [
    `${explanationOf(finding)}${isElsewhere ? `, from ${placeText(anchor)}` : ""}${route}`,
    otherSymptoms.length > 0 && `also at ${listed(otherSymptoms.map(placeText))}`,
    impact && `impact: ${impact}`,
    fix && `fix: ${fix}`,
    ping.length > 0 && `ask ${ping.join(", ")}`,
  ];
  const grade = (disposition === "blocking" ? red : yellow)(bold(severity));
  return [
    [id, grade, cyan(placeText(finding)), titleOf(finding), disposition !== "blocking" && dim(`(${disposition})`)]
      .filter(Boolean)
      .join("  "),
    ...details.flatMap((detail) => (detail ? `    ${printable(detail)}` : [])),
  ];
}

function titleOf({ message, ruleId }: GateFinding): string {
  return printable([message, ruleId && `[${ruleId}]`].filter(Boolean).join(" "));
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
    ...guides.map(({ path, status, reason }) => `${path}: ${status}${reason ? ` (${reason})` : ""}`),
    ...(uncovered.length > 0 ? [`no specific guide covers ${listed(uncovered.map(({ area }) => area))}`] : []),
    ...(exclusions.length > 0 ? [`out of scope by ${listed(exclusions)}`] : []),
  ];
}
