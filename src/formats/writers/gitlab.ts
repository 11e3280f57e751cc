// GitLab's Code Quality report.

import type { Classification, Excerpts } from "../../classify/result.ts";
import type { Severity } from "../../contract/findings.ts";
import type { Cause } from "../causes.ts";
import { toJson } from "../json.ts";
import { printable } from "../terminal.ts";
import { caveatLines } from "./caveats.ts";
import { plainLines, shownOf } from "./message.ts";
import { levelOf, type ReportedFinding, remarksOf } from "./selection.ts";
import { onRequest, siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

const SEVERITIES: Record<Severity, string> = {
  critical: "blocker",
  high: "critical",
  medium: "major",
  low: "minor",
  nit: "info",
};

export function gitlab(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  for (const line of caveatLines(result)) onNotice?.(line);
  return toJson(remarksOf(result, all).map((cause) => issueOf(cause, result, excerpts)));
}

function issueOf(cause: Cause<ReportedFinding>, result: Classification, excerpts: Excerpts): object {
  const { lead: finding } = cause;
  const { ruleId = "finding", tool = "diffreach", fingerprint } = finding;
  const site = siteOf(finding, excerpts);
  const elsewhere = shownOf(cause).slice(site.isIndirect ? 0 : 1);
  return {
    description: plainLines(cause, result, { excerpts }).join(" — "),
    check_name: printable(ruleId),
    engine_name: printable(tool),
    fingerprint,
    severity: severityOf(finding),
    location: locationOf(site),
    ...(elsewhere.length > 0 && { other_locations: elsewhere.map((one) => locationOf(onRequest(one, excerpts))) }),
  };
}

/** What does not block must not look as if it did. */
function severityOf(finding: ReportedFinding): string {
  const level = levelOf(finding);
  if (level === "error") return SEVERITIES[finding.severity];
  return level === "note" || finding.severity === "nit" ? SEVERITIES.nit : SEVERITIES.low;
}

function locationOf({ path, line = 1 }: { readonly path: string; readonly line?: number }): object {
  return { path, lines: { begin: line } };
}
