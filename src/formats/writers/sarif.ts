// SARIF 2.1.0, within what GitHub's code scanning accepts.

import type { Classification, Excerpts } from "../../classify/result.ts";
import type { RuleHelp } from "../../contract/findings.ts";
import { isOutside } from "../../contract/origins.ts";
import type { Place } from "../../graph/steps.ts";
import { shortened } from "../../support/abridge.ts";
import { uniqueBy } from "../../support/collections.ts";
import { packageVersion } from "../../support/package-files.ts";
import type { Cause } from "../causes.ts";
import { toJson } from "../json.ts";
import { checkText, ORIGIN_PHRASES, stepText } from "../origins.ts";
import { placeText, printable } from "../terminal.ts";
import { caveatsOf, caveatText } from "./caveats.ts";
import { messageOf, plainLines } from "./message.ts";
import { plainMessage, sarifRule } from "./sarif-rule.ts";
import { levelOf, type ReportedFinding, remarksOf } from "./selection.ts";
import { type HostSite, isOn, siteAtHead } from "./site.ts";
import { hopText, type PathStop, stopsOf } from "./stops.ts";
import type { WriterContext } from "./writer.ts";

/** GitHub drops what lies beyond these without a word. */
const MAX_RESULTS = 5000;
const MAX_FLOW_LOCATIONS = 500;
const MAX_RELATED_LOCATIONS = 100;
const MAX_RULE_ID_LENGTH = 255;

export function sarif(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  const reported = remarksOf(result, all);
  const causes = reported.slice(0, MAX_RESULTS);
  const findings = causes.map(({ lead }) => lead);
  const cuts = reported.length > MAX_RESULTS ? [cutNotice(reported.length)] : [];
  for (const cut of cuts) onNotice?.(cut);

  const { status, boundary } = result;
  const helps = new Map<string | undefined, RuleHelp>(result.rules?.map((rule) => [rule.id, rule]));
  const rules = uniqueBy(findings, ruleIdOf).map((finding) => sarifRule(ruleIdOf(finding), helps.get(finding.ruleId)));
  const sited = causes.map((cause) => ({ cause, site: siteInCheck(cause.lead, excerpts) }));
  const firsts = new Set(uniqueBy(sited, ({ cause, site }) => `${site.line} ${site.path} ${ruleIdOf(cause.lead)}`));
  const toolExecutionNotifications = [...cuts, ...caveatsOf(result).map(caveatText)].map((text) => ({
    level: "warning",
    message: plainMessage(text),
  }));
  // Either every result of a run has this list, or none has (3.27.23).
  const hasSuppressions = causes.some((cause) => suppressionsOf(cause).length > 0);
  const run = {
    tool: { driver: { name: "diffreach", semanticVersion: packageVersion(), rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: sited.map((one) => ({
      ...resultOf(one.cause, one.site, firsts.has(one), result, excerpts),
      ...(hasSuppressions && { suppressions: suppressionsOf(one.cause) }),
    })),
    properties: { status, boundary },
  };
  return toJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function cutNotice(total: number): string {
  return `Only the ${MAX_RESULTS} most pressing of ${total} results are in this file; --format json lists all.`;
}

/**
 * Code scanning takes the lines of the commit that was analysed, even a merge. Its check shows only what is on an added
 * line, so a deletion is shown on the nearest one.
 */
function siteInCheck(finding: ReportedFinding, excerpts: Excerpts): HostSite {
  const site = siteAtHead(finding, excerpts);
  if (site.isAdded || !finding.anchor || excerpts.isInSubmodule(site.path)) return site;
  const { path } = site;
  for (let distance = 1; distance < site.line || excerpts.line(path, site.line + distance) !== undefined; distance++) {
    const line = [site.line + distance, site.line - distance].find((near) => near > 0 && excerpts.isAdded(path, near));
    if (line) return { path, line, isIndirect: !isOn(finding, path, line), isAdded: true };
  }
  return site;
}

function resultOf(
  cause: Cause<ReportedFinding>,
  site: HostSite,
  isFirstThere: boolean,
  result: Classification,
  excerpts: Excerpts,
): object {
  const { lead: finding } = cause;
  const others = cause.findings.slice(1);
  // A result that names one place twice is not valid.
  const related = uniqueBy(cause.findings.slice(site.isIndirect ? 0 : 1), ({ path, line = 1 }) =>
    placeText({ path, line }),
  ).slice(0, MAX_RELATED_LOCATIONS);
  const relatedLocations = related.map((one) =>
    locationOf({ path: one.path, line: one.line ?? 1 }, one === finding ? "The finding itself" : messageOf(one)),
  );
  const codeFlows = codeFlowsOf(finding, excerpts);
  return {
    ruleId: ruleIdOf(finding),
    level: levelOf(finding),
    message: plainMessage(...plainLines(cause, result, {})),
    locations: [locationOf(site)],
    ...(related.length > 0 && { relatedLocations }),
    ...(codeFlows.length > 0 && { codeFlows }),
    partialFingerprints: {
      "diffreach/v1": finding.fingerprint,
      // GitHub's upload hashes the line, and warns of any other value. But it would merge the findings that share one.
      ...(!isFirstThere && { primaryLocationLineHash: finding.fingerprint }),
    },
    properties: { ...propertiesOf(finding), ...(others.length > 0 && { otherFindings: others.map(briefOf) }) },
  };
}

function propertiesOf(finding: ReportedFinding): object {
  const { path, line, ruleId, verdict, reason, effect, certain, cosmetic, accepted } = finding;
  const { tag, severity, tool, symbol, key, ping } = finding;
  return {
    path,
    line,
    ruleId,
    verdict,
    reason,
    effect,
    certain,
    cosmetic,
    accepted,
    tag,
    severity,
    tool,
    symbol,
    key,
    ping,
    origin: finding.origin?.kind,
  };
}

function briefOf({ path, line, ruleId, effect, accepted, tag, key }: ReportedFinding): object {
  return { path, line, ruleId, effect, accepted, tag, key };
}

/** A cause is led by an accepted finding only if none of it blocks. */
function suppressionsOf({ lead: { accepted } }: Cause): object[] {
  const kind = accepted?.by === "comment" ? "inSource" : "external";
  return accepted ? [{ kind, status: "accepted", justification: plainMessage(accepted.reason).text }] : [];
}

function codeFlowsOf(finding: ReportedFinding, excerpts: Excerpts): object[] {
  const isInTree = ({ path, line }: Place): boolean => excerpts.line(path, line) !== undefined;
  const labelOf = ({ step, isFinding, change }: PathStop): string => {
    if (step) return `${step.caller} ${hopText(step)}`;
    if (isFinding) return messageOf(finding);
    return change === "deleted" ? "Lines were deleted here" : "The change";
  };
  const stops = stopsOf(finding, excerpts).filter(isInTree);
  const trace = finding.trace?.filter(isInTree) ?? [];
  const { origin } = finding;
  const input = (isOutside(origin?.kind) && origin?.flow.filter(isInTree)) || [];
  return [
    ...flowOf("From the change to the finding", stops.length > 1 ? stops : [], labelOf),
    ...flowOf("The analyser's own trace", trace, ({ message }) => message),
    ...flowOf(`Input from ${ORIGIN_PHRASES[origin?.kind ?? "unknown"]}`, input, (step) =>
      [stepText(step), ...step.checks.map(checkText)].join("; "),
    ),
  ];
}

function flowOf<Item extends Place>(
  title: string,
  places: readonly Item[],
  labelOf: (place: Item) => string | undefined,
): object[] {
  if (places.length === 0) return [];
  const shown = places.slice(0, MAX_FLOW_LOCATIONS);
  const cut = shown.length < places.length ? `, cut to ${shown.length} of ${places.length} steps` : "";
  const locations = shown.map((place) => ({ location: locationOf(place, labelOf(place)) }));
  return [{ message: plainMessage(`${title}${cut}`), threadFlows: [{ locations }] }];
}

function locationOf({ path, line }: Place, label?: string): object {
  const uri = Buffer.from(path).toString().split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: line } },
    ...(label && { message: plainMessage(label) }),
  };
}

function ruleIdOf({ ruleId = "finding" }: ReportedFinding): string {
  return shortened(printable(ruleId), MAX_RULE_ID_LENGTH);
}
