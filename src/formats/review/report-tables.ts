// The report's finding register and its table of changed files.

import { shortKey } from "../../contract/keys.ts";
import type { FileCoverage, GateFinding, GateResult } from "../../review/gate/result.ts";
import type { RecheckedFinding } from "../../review/verify/recheck.ts";
import { listed } from "../../support/abridge.ts";
import { markdownCode, markdownTable, markdownText, markdownWithCode } from "../markdown-text.ts";
import { inputText } from "../origins.ts";
import { counted, placeText } from "../terminal.ts";
import { earlierPlaceText, fateText } from "./verification.ts";
import { feedbackText, scopeText } from "./wording.ts";

const NOT_SUPPLIED = "Not supplied";
/** How far above a row the reader can be sent for a path. */
const ROWS_IN_VIEW = 10;

export function findingsTable(findings: readonly GateFinding[]): string[] {
  const supplied = (text: string | undefined): string => (text ? markdownWithCode(text) : NOT_SUPPLIED);
  return markdownTable(
    ["Severity", "Confidence", "Finding", "Evidence", "Impact", "Recommendation", "Verification", "Disposition"],
    findings.map((finding, index) => [
      capitalised(finding.severity),
      capitalised(supplied(finding.confidence)),
      findingCell(finding),
      evidenceCell(finding, findings.slice(Math.max(0, index - ROWS_IN_VIEW), index)),
      supplied(finding.impact) + labelled("Rationale", finding.rationale),
      supplied(finding.fix),
      supplied(finding.verification),
      [
        capitalised(finding.disposition),
        markdownText(finding.accepted?.reason ?? ""),
        markdownText(feedbackText(finding)),
      ]
        .filter(Boolean)
        .join("; "),
    ]),
  );
}

export function earlierTable(findings: readonly RecheckedFinding[]): string[] {
  return markdownTable(
    ["Earlier finding", "Severity", "Status", "Evidence"],
    findings.map((finding) => [
      [`**${finding.id}**`, earlierPlaceText(finding, markdownCode), markdownWithCode(finding.message ?? "")]
        .filter(Boolean)
        .join(" "),
      capitalised(finding.severity),
      capitalised(fateText(finding)),
      `${cited(finding.evidence)} ${markdownText(finding.why ?? "")}`.trim(),
    ]),
  );
}

export function coverageTable({ coverage, findings }: GateResult): string[] {
  const dispositions = new Map(findings.map(({ id, disposition }) => [id, `${id} ${disposition}`]));
  return markdownTable(
    // The spelling is that of the published contract for such reports.
    ["Changed file", "Reviewed behavior", "Evidence", "Disposition"],
    coverage.map((file) => [
      `${markdownCode(file.path)}${file.status === "modified" ? "" : ` (${file.status})`}`,
      behaviourOf(file),
      `${cited(file.evidence)}${file.governedBy.length > 0 ? `; governed by ${codes(file.governedBy)}` : ""}`,
      [
        listed(file.findings.flatMap((id) => dispositions.get(id) ?? [])) || "No finding",
        file.deletedGuards > 0 && `${counted(file.deletedGuards, "guard")} changed or deleted`,
        file.untested.length > 0 && `no test is seen to reach ${codes(file.untested)}`,
      ]
        .filter(Boolean)
        .join("; "),
    ]),
  );
}

/** `[E1, E4]` */
export function cited(ids: readonly string[]): string {
  return `[${ids.map(markdownText).join(", ")}]`;
}

function findingCell(finding: GateFinding): string {
  const { id, message, ruleId, otherSymptoms } = finding;
  const others = otherSymptoms.length > 0 && `(also at ${codes(otherSymptoms.map(placeText))})`;
  const parts = [
    markdownCode(placeText(finding)),
    finding.category && `(${markdownText(finding.category)})`,
    message && markdownWithCode(message),
    ruleId && markdownCode(ruleId),
    others,
    finding.disposition === "blocking" && `(key ${markdownCode(shortKey(finding.key))})`,
  ];
  return [`**${id}**`, ...parts].filter(Boolean).join(" ");
}

function evidenceCell(finding: GateFinding, above: readonly GateFinding[]): string {
  const { evidence, origin, instruction, repro } = finding;
  return [
    `${cited(evidence)} ${capitalised(scopeText(finding, above, markdownCode))}`,
    labelled("Origin", inputText(origin)),
    labelled("Instruction", instruction),
    labelled("Repro", repro),
  ].join("");
}

function behaviourOf({ reviewed, hunks, symbols }: FileCoverage): string {
  if (reviewed) return markdownWithCode(reviewed);
  const kinds = Object.entries(hunks).map(([kind, count]) => counted(count, `${kind} hunk`));
  return `${NOT_SUPPLIED}. The diff has ${kinds.join(", ")}${symbols.length > 0 ? `, in ${codes(symbols)}` : ""}`;
}

/** The columns are fixed, so what has none of its own goes on from the cell that it belongs to. */
function labelled(label: string, text: string | undefined): string {
  return text ? ` *${label}:* ${markdownWithCode(text)}` : "";
}

function codes(texts: readonly string[]): string {
  return listed(texts.map(markdownCode), 3);
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
