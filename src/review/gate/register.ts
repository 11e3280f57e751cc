// The finding register: scoped findings, merged by root cause and put in order.

import type { ClassifiedFinding } from "../../classify/result.ts";
import { compareEffects } from "../../contract/effects.ts";
import { SEVERITIES } from "../../contract/findings.ts";
import { isOutside } from "../../contract/origins.ts";
import { compareText, groupBy, uniqueBy } from "../../support/collections.ts";
import { type Assessment, assessmentOf, REMARKS } from "./assessment.ts";
import type { FeedbackMatcher } from "./feedback.ts";
import type { Ledger } from "./ledger.ts";
import { DISPOSITIONS, type Disposition, type GateFinding, type Symptom } from "./result.ts";

interface Candidate {
  readonly finding: ClassifiedFinding;
  readonly assessment: Assessment;
  readonly disposition: Disposition;
}

/** For each finding, the entry that holds it. Entries come in the order of the register. */
export function registerOf(
  findings: readonly ClassifiedFinding[],
  matchFeedback: FeedbackMatcher,
  ledger: Ledger,
): Map<ClassifiedFinding, GateFinding> {
  const candidates = findings.map((finding): Candidate => {
    const assessment = assessmentOf(finding);
    return { finding, assessment, disposition: dispositionOf(finding, assessment) };
  });
  // Sorted first, so that each cause is led by its gravest symptom, and the order of the input is of no account.
  const causes = groupBy(candidates.sort(byUrgency), causeOf);
  return new Map(
    [...causes.values()].flatMap((symptoms, index) => {
      const entry = merged(`F${index + 1}`, symptoms, matchFeedback, ledger);
      return symptoms.map(({ finding }) => [finding, entry] as const);
    }),
  );
}

/** A confirmed defect that the change introduced, beyond any doubt that the settings excuse. */
export function deducts({ disposition }: Pick<GateFinding, "disposition">): boolean {
  return disposition === "blocking" || disposition === "non-blocking";
}

function dispositionOf(
  { verdict, severity, advisory, accepted, tag }: ClassifiedFinding,
  assessment: Assessment,
): Disposition {
  if (assessment.class === "verified false positive") return assessment.class;
  if (verdict === "preexisting") return "preexisting";
  if (accepted) return "accepted";
  if (assessment.class !== "confirmed defect") return assessment.class;
  if (severity === "nit") return "nit";
  if (advisory) return "advisory";
  if (severity === "low") return "non-blocking";
  return tag === "must fix" ? "blocking" : "advisory";
}

/** Only like merges with like: an old or unproven symptom must neither raise nor hide a new defect. */
function causeOf({ finding, assessment: { rootCause }, disposition }: Candidate): string {
  const { path, line, ruleId, message } = finding;
  const cause = rootCause?.toLowerCase().replace(/\s+/g, " ") ?? [path, line, ruleId ?? message];
  return JSON.stringify([deducts({ disposition }) || disposition, cause]);
}

function byUrgency(a: Candidate, b: Candidate): number {
  return (
    DISPOSITIONS.indexOf(a.disposition) - DISPOSITIONS.indexOf(b.disposition) ||
    SEVERITIES.indexOf(a.finding.severity) - SEVERITIES.indexOf(b.finding.severity) ||
    confidenceOf(b.assessment) - confidenceOf(a.assessment) ||
    Number(isOutside(b.finding.origin?.kind)) - Number(isOutside(a.finding.origin?.kind)) ||
    compareEffects(a.finding.effect, b.finding.effect) ||
    Number(b.finding.certain) - Number(a.finding.certain) ||
    a.finding.chain.length - b.finding.chain.length ||
    compareText(a.finding.path, b.finding.path) ||
    (a.finding.line ?? 0) - (b.finding.line ?? 0) ||
    compareText(a.finding.ruleId ?? "", b.finding.ruleId ?? "") ||
    compareText(a.finding.message ?? "", b.finding.message ?? "")
  );
}

/** From 0 to 1, for a word that may be followed by its reason, a fraction or a percentage. */
function confidenceOf({ confidence = "" }: Assessment): number {
  const number = Number.parseFloat(confidence);
  if (!Number.isNaN(number)) return number > 1 ? number / 100 : number;
  if (/^(very )?high/i.test(confidence)) return 0.9;
  return /^(very )?low/i.test(confidence) ? 0.3 : 0.6;
}

function merged(
  id: string,
  symptoms: readonly Candidate[],
  matchFeedback: FeedbackMatcher,
  ledger: Ledger,
): GateFinding {
  const { finding, assessment, disposition } = symptoms[0] as Candidate;
  const { verdict, rule, reason, effect, effectReason, certain, cosmetic, symbol, anchor, chain, ping } = finding;
  const assessments = symptoms.map((symptom) => symptom.assessment);
  const remarks = REMARKS.map((field) => [field, assessments.find((one) => one[field])?.[field]]);
  const [lead, ...otherSymptoms] = uniqueBy(symptoms.map(symptomOf), (symptom) => JSON.stringify(symptom));
  const isSetAside = disposition !== "blocking" && finding.tag === "must fix";
  return {
    id,
    disposition,
    ...(lead as Symptom),
    class: assessment.class,
    decisive:
      verdict === "introduced" &&
      !finding.advisory &&
      !finding.accepted &&
      assessments.some(({ decisive }) => decisive),
    rootCause: assessment.rootCause,
    ...Object.fromEntries(remarks),
    evidence: ledger.cite(
      assessments.flatMap(({ evidence }) => evidence),
      "input",
    ),
    tag: isSetAside ? "could fix" : finding.tag,
    ...{ verdict, rule, reason, effect, certain, cosmetic, symbol, anchor, chain, ping },
    ...(effectReason && { effectReason }),
    ...(finding.accepted && { accepted: finding.accepted }),
    ...(finding.cause && { cause: finding.cause }),
    ...(finding.origin && { origin: finding.origin }),
    otherSymptoms,
    existingFeedback: symptoms.flatMap((one) => matchFeedback(one.finding, one.assessment) ?? [])[0] ?? null,
  };
}

function symptomOf({ finding: { path, line, severity, ruleId, message, tool, key }, assessment }: Candidate): Symptom {
  return { path, line, severity: assessment.class === "nit" ? "nit" : severity, ruleId, message, tool, key };
}
