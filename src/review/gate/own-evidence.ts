// What the gate itself can vouch for, in words that a report can cite.
import type { ClassifiedFinding } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { listed } from "../../support/abridge.ts";
import { FEEDBACK_KINDS } from "../pull-request.ts";
import { assessmentOf, wouldBlock } from "./assessment.ts";
import { type Rubric, SCORED_SEVERITIES } from "./decision.ts";
import type { Ledger } from "./ledger.ts";
import type { ReviewRecord } from "./record.ts";
import type { Subject } from "./subject.ts";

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

/** What a reader should know, though it decides nothing. */
export function notesOn(
  { files, criteria }: Subject,
  { guides = [], coverage = [] }: ReviewRecord,
  findings: readonly ClassifiedFinding[],
): string[] {
  const accounted = new Set(coverage.map(({ path }) => path));
  const unaccounted =
    accounted.size > 0 ? files.map(({ filename }) => filename).filter((path) => !accounted.has(path)) : [];
  // The reviewer may see what the graph cannot, and would otherwise be overruled without a word.
  const overruled = findings
    .filter((finding) => finding.verdict === "preexisting" && !finding.cause)
    .filter(({ tool, ruleId, properties }) => properties?.class !== undefined || !(tool || ruleId))
    .filter((finding) => wouldBlock(finding.severity, assessmentOf(finding)))
    .map(({ path, line }) => (line ? `${path}:${line}` : path));
  const binding = new Set(bindingFiles(criteria));
  const edited = files.map((file) => file.previousFilename ?? file.filename).filter((path) => binding.has(path));
  const unrouted = guides.map(({ path }) => path).filter((path) => !criteria.guides.includes(path));
  return [
    ...edited.map((path) => `The change edits ${path}. The review is bound by that file as it was before.`),
    ...unrouted.map((path) => `The record has a result for ${path}, which is not a guide that this change routes to.`),
    ...(unaccounted.length > 0 ? [`The record's coverage leaves out ${listed(unaccounted)}.`] : []),
    ...(overruled.length > 0
      ? [
          `Nothing in the change is seen to reach ${listed(overruled)}. If the change is to blame, give the finding a "cause": the changed line.`,
        ]
      : []),
  ];
}

function bindingFiles({ guides, instructions }: Subject["criteria"]): string[] {
  return [...new Set([...guides, ...instructions.flatMap(({ governedBy }) => governedBy)])];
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
