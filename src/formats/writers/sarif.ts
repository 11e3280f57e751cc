// SARIF 2.1.0, within what GitHub's code scanning accepts.

import type { Classification, Excerpts } from "../../classify/result.ts";
import type { Place } from "../../graph/steps.ts";
import { shortened } from "../../support/abridge.ts";
import { packageVersion } from "../../support/package-files.ts";
import { toJson } from "../json.ts";
import { printable } from "../terminal.ts";
import { caveatsOf, caveatText } from "./caveats.ts";
import { messageOf, plainSummary } from "./message.ts";
import { levelOf, type ReportedFinding, reportedFindings } from "./selection.ts";
import { siteOf } from "./site.ts";
import { hopText, type Stop, stopsOf } from "./stops.ts";
import type { WriterContext } from "./writer.ts";

/** GitHub drops what lies beyond these without a word. */
const MAX_RESULTS = 5000;
const MAX_FLOW_LOCATIONS = 500;
const MAX_RULE_ID_LENGTH = 255;

export function sarif(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  const reported = reportedFindings(result, all);
  const findings = reported.slice(0, MAX_RESULTS);
  const cuts = reported.length > MAX_RESULTS ? [cutNotice(reported.length)] : [];
  for (const cut of cuts) onNotice?.(cut);

  const { status, boundary } = result;
  const rules = [...new Set(findings.map(ruleIdOf))].map(ruleOf);
  const toolExecutionNotifications = [...cuts, ...caveatsOf(result).map(caveatText)].map((text) => ({
    level: "warning",
    message: plainMessage(text),
  }));
  const run = {
    tool: { driver: { name: "diffreach", semanticVersion: packageVersion(), rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: findings.map((finding) => resultOf(finding, excerpts)),
    properties: { status, boundary },
  };
  return toJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function cutNotice(total: number): string {
  return `Only the ${MAX_RESULTS} most pressing of ${total} findings are in this file; --format json lists all.`;
}

function resultOf(finding: ReportedFinding, excerpts: Excerpts): object {
  const { path, line, verdict, reason, certain, cosmetic, tag, severity, tool, symbol, key, ping } = finding;
  const site = siteOf(finding, excerpts);
  const codeFlows = codeFlowsOf(finding, excerpts);
  return {
    ruleId: ruleIdOf(finding),
    level: levelOf(finding),
    message: plainMessage(...plainSummary(finding)),
    locations: [locationOf(site)],
    ...(site.isIndirect && { relatedLocations: [locationOf({ path, line: line ?? 1 }, "The finding itself")] }),
    ...(codeFlows.length > 0 && { codeFlows }),
    // Left to itself, GitHub would hash the anchor's line, and merge the findings that share it.
    partialFingerprints: { primaryLocationLineHash: finding.fingerprint },
    properties: { path, line, verdict, reason, certain, cosmetic, tag, severity, tool, symbol, key, ping },
  };
}

function codeFlowsOf(finding: ReportedFinding, excerpts: Excerpts): object[] {
  const isInTree = ({ path, line }: Place): boolean => excerpts.line(path, line) !== undefined;
  const labelOf = ({ step, isFinding, change }: Stop): string => {
    if (step) return `${step.caller} ${hopText(step)}`;
    if (isFinding) return messageOf(finding);
    return change === "deleted" ? "Lines were deleted here" : "The change";
  };
  const stops = stopsOf(finding, excerpts).filter(isInTree);
  const trace = finding.trace?.filter(isInTree) ?? [];
  return [
    ...flowOf("From the change to the finding", stops.length > 1 ? stops : [], labelOf),
    ...flowOf("The analyser's own trace", trace, ({ message }) => message),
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

function ruleOf(id: string): object {
  const description = plainMessage(`A finding of the rule ${id}, attributed to a change by diffreach.`);
  return { id, shortDescription: plainMessage(id), fullDescription: description, help: description };
}

/** Even in SARIF's plain text, `[label](target)` is a link. */
function plainMessage(...lines: string[]): { text: string } {
  return { text: lines.map(printable).join("\n").replaceAll("](", "] (") };
}
