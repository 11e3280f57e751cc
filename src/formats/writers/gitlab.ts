// GitLab's Code Quality report.
import type { Classification, Excerpts } from "../../classify/result.ts";
import type { Severity } from "../../contract/findings.ts";
import { toJson } from "../json.ts";
import { printable } from "../terminal.ts";
import { caveatLines } from "./caveats.ts";
import { plainSummary } from "./message.ts";
import { type ReportedFinding, reportedFindings } from "./selection.ts";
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
  return toJson(reportedFindings(result, all).map((finding) => issueOf(finding, excerpts)));
}

function issueOf(finding: ReportedFinding, excerpts: Excerpts): object {
  const { ruleId = "finding", tool = "diffreach", fingerprint } = finding;
  const site = siteOf(finding, excerpts);
  return {
    description: plainSummary(onRequest(finding, excerpts)).join(" — "),
    check_name: printable(ruleId),
    engine_name: printable(tool),
    fingerprint,
    severity: severityOf(finding),
    location: locationOf(site),
    ...(site.isIndirect && { other_locations: [locationOf(onRequest(finding, excerpts))] }),
  };
}

/** What does not block must not look as if it did. */
function severityOf({ verdict, advisory, severity }: ReportedFinding): string {
  if (verdict === "preexisting") return SEVERITIES.nit;
  return advisory && severity !== "nit" ? SEVERITIES.low : SEVERITIES[severity];
}

function locationOf({ path, line = 1 }: { readonly path: string; readonly line?: number }): object {
  return { path, lines: { begin: line } };
}
