import type { Finding } from "../../contract/findings.ts";
import { FEEDBACK_KINDS } from "../pull-request.ts";
import { type Rubric, SCORED_SEVERITIES } from "./decision.ts";
import type { Ledger } from "./ledger.ts";
import type { ReviewRecord } from "./record.ts";
import { bindingFiles, type Subject } from "./subject.ts";

export function enterOwnEvidence(
  ledger: Ledger,
  { open, files, criteria, pull, feedback, manifest }: Subject,
  { findings, record }: { readonly findings: readonly Finding[]; readonly record?: ReviewRecord },
  rubric: Rubric,
): void {
  const { base, mergeBase, head } = open.analysis.comparison.change.boundary;
  const frozen = manifest ? `, frozen in the verified bundle ${manifest.digest}` : "";
  ledger.add("boundary", `Head ${head}, merge base ${mergeBase} and base tip ${base}, resolved by git${frozen}.`);

  const total = (field: "additions" | "deletions"): number => files.reduce((sum, file) => sum + file[field], 0);
  const size = `files: ${files.length}, lines: +${total("additions")} -${total("deletions")}`;
  ledger.add("diff", `The diff from merge base to head (${size}), and its change map.`);

  ledger.add(
    "guidance",
    `The guides and instructions at ${criteria.commit}: ${bindingFiles(criteria).join(", ") || "none"}.`,
  );
  ledger.add("policy", policyText(rubric));

  const tools = [...new Set(findings.flatMap(({ tool }) => tool ?? []))].sort();
  const reported = `The findings as supplied (${findings.length}${tools.length > 0 ? `, from ${tools.join(", ")}` : ""})`;
  ledger.add("input", record ? `${reported}, and the record of checks.` : `${reported}. There is no record of checks.`);

  const remarks = FEEDBACK_KINDS.flatMap((kind) => [...feedback[kind]]).length;
  if (remarks > 0 || pull?.title || pull?.body) {
    ledger.add("discussion", `The pull request's own text and its feedback (remarks: ${remarks}), read as data only.`);
  }
}

function policyText({ deductions, ceilings }: Rubric): string {
  const figures = (table: Rubric["ceilings"]): string =>
    SCORED_SEVERITIES.flatMap((severity) =>
      table[severity] === undefined ? [] : `${severity} ${table[severity]}`,
    ).join(", ");
  return (
    "The merge policy of diffreach: an introduced, confirmed defect of medium or higher severity, a failed check or a " +
    `decisive gap withholds approval. Deductions: ${figures(deductions)}. Ceilings: ${figures(ceilings)}.`
  );
}
