// GitLab's report artifacts: Code Quality (the Code Climate format) and SAST.

import type { Severity } from "../../contract/findings.ts";
import type { Draft } from "./draft.ts";
import { failure } from "./failures.ts";
import { analysisFailed, type Field } from "./field.ts";
import { readEach } from "./results.ts";
import { severityOf } from "./severity.ts";

export function readCodeQuality(issue: Field): Draft {
  const ruleId = issue.get("check_name").text();
  const description = issue.get("description").text();
  const severity = issue.get("severity").text() ?? "";
  return {
    ...readLocation(issue.get("location")),
    ruleId,
    message: description?.startsWith(`${ruleId}: `) ? description.slice(`${ruleId}: `.length) : description,
    severity: CODE_QUALITY_SEVERITIES.get(severity.toLowerCase()) ?? severityOf(severity),
    tool: issue.get("engine_name").text(),
    trace: issue.get("other_locations").items().map(readLocation),
  };
}

function readLocation(location: Field): Draft {
  const lineAt = (end: string) => location.get("lines", end).or(location.get("positions", end, "line"));
  return {
    path: location.get("path").required("the path of a file").text(),
    line: lineAt("begin").integer(),
    endLine: lineAt("end").integer(),
    column: location.get("positions", "begin", "column").integer(),
  };
}

/** Five steps, like ours, but `critical` is only the second highest. */
const CODE_QUALITY_SEVERITIES = new Map<string, Severity>([
  ["blocker", "critical"],
  ["critical", "high"],
  ["major", "medium"],
  ["minor", "low"],
  ["info", "nit"],
]);

export function readSecurityReport(report: Field): Draft[] {
  const [vulnerabilities, status] = [report.get("vulnerabilities").items(), report.get("scan", "status")];
  const hasFailed = status.value === "failure";
  if (hasFailed && vulnerabilities.length === 0) throw analysisFailed(status);
  const secret = report.get("scan", "type").value === "secret_detection";
  return [
    ...readEach(vulnerabilities, (vulnerability) => ({ ...readVulnerability(vulnerability), secret })),
    ...(hasFailed ? [failure(report.get("scan", "scanner", "id").text(), "the scan's status is failure")] : []),
  ];
}

function readVulnerability(vulnerability: Field): Draft {
  const location = vulnerability.get("location").required("an object with a file");
  return {
    path: location.get("file").text(),
    line: location.get("start_line").integer(),
    endLine: location.get("end_line").integer(),
    ruleId: vulnerability.get("identifiers", 0, "value").text(),
    message: vulnerability.get("message").or(vulnerability.get("description")).or(vulnerability.get("name")).text(),
    severity: severityOf(vulnerability.get("severity").text()),
    tool: vulnerability.get("scanner", "id").text(),
  };
}
