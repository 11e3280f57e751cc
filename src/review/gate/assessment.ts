// What a reviewer may say about a finding beyond its place and message. A linter says none of it.

import type { Finding, Severity } from "../../contract/findings.ts";
import { DiffreachError } from "../../support/errors.ts";
import { looseName } from "../../support/user-text.ts";

export const FINDING_CLASSES = [
  "confirmed defect",
  "evidence gap",
  "likely false positive",
  "verified false positive",
  "nit",
] as const;

export type FindingClass = (typeof FINDING_CLASSES)[number];

export interface Assessment {
  readonly class: FindingClass;
  /** Whether the open question, if it is one, withholds approval. */
  readonly decisive: boolean;
  /** Findings that share it are one finding. */
  readonly rootCause?: string;
  /** It explains and orders findings, and never changes a verdict. */
  readonly confidence?: string;
  /** Ids from the record, or observations in words. */
  readonly evidence: readonly string[];
  /** Such as security or compatibility. */
  readonly category?: string;
  /** The rule or contract that it violates. */
  readonly instruction?: string;
  /** The input or the steps that show it. */
  readonly repro?: string;
  /** Why it has this severity and confidence. */
  readonly rationale?: string;
  readonly impact?: string;
  readonly fix?: string;
  readonly verification?: string;
  /** The id of the feedback that already raised it. */
  readonly duplicateOf?: string;
  /** In verify mode, the id of the earlier finding that it repeats. */
  readonly prior?: string;
}

/** What a reviewer writes in words. */
export const REMARKS = [
  "confidence",
  "category",
  "instruction",
  "repro",
  "rationale",
  "impact",
  "fix",
  "verification",
] as const;

export function assessmentOf(finding: Finding): Assessment {
  const { severity } = finding;
  const fields = new Fields(finding);
  const evidence = fields.list("evidence", "evidenceids").flatMap(citationsIn);
  const repro = fields.list("repro", "reproduction", "failurepath").join("\n") || undefined;
  const written = classOf(fields);
  // Calling it confirmed proves nothing.
  const isBareClaim = written === "confirmed defect" && !finding.message?.trim() && evidence.length === 0 && !repro;
  const findingClass = isBareClaim ? "evidence gap" : (written ?? (severity === "nit" ? "nit" : "confirmed defect"));
  const isGrave = severity === "critical" || severity === "high" || (isBareClaim && !isMinor(severity));
  const isOpen = findingClass === "evidence gap" || findingClass === "likely false positive";
  return {
    class: findingClass,
    // Unless the reviewer says otherwise, what might be grave is not waved through for want of proof.
    decisive:
      ((isBareClaim ? undefined : fields.flag("decisive")) ?? (findingClass === "evidence gap" && isGrave)) && isOpen,
    rootCause: fields.text("rootcause", "rootcauseid"),
    confidence: fields.text("confidence"),
    evidence,
    category: fields.text("category"),
    instruction: fields.list("instruction", "governinginstruction", "instructions").join("; ") || undefined,
    repro,
    rationale: fields.list("rationale", "severityrationale").join(" ") || undefined,
    impact: fields.text("impact"),
    fix: fields.text("fix", "recommendation", "suggestion"),
    verification: fields.text("verification") ?? (isBareClaim ? WHAT_A_CLAIM_NEEDS : undefined),
    duplicateOf: fields.text("duplicateof"),
    prior: fields.text("prior"),
  };
}

const WHAT_A_CLAIM_NEEDS = "A message that says what is wrong, or the evidence for it.";

/** If it is introduced. */
export function wouldBlock(severity: Severity, assessment: Pick<Assessment, "class" | "decisive">): boolean {
  return assessment.decisive || (assessment.class === "confirmed defect" && !isMinor(severity));
}

function isMinor(severity: Severity | undefined): boolean {
  return severity === "low" || severity === "nit";
}

/** `E3, E5` and `[E3]` are ids. Any other text is one observation. */
export function citationsIn(text: string): string[] {
  const words = text.split(/[\s,;[\]]+/).filter((word) => word !== "");
  return words.every(isEvidenceId) ? words : [text.trim()];
}

export function isEvidenceId(text: string): boolean {
  return /^[A-Za-z]{1,8}-?\d{1,6}$/.test(text);
}

const SHORT_NAMES: Readonly<Record<string, FindingClass>> = {
  confirmed: "confirmed defect",
  defect: "confirmed defect",
  gap: "evidence gap",
  unresolved: "evidence gap",
  discarded: "verified false positive",
};

function classOf(fields: Fields): FindingClass | undefined {
  const written = fields.get("class");
  if (written === undefined) return undefined;
  const known = [...FINDING_CLASSES.map((name) => [name, name] as const), ...Object.entries(SHORT_NAMES)];
  const [, found] = known.find(([name]) => typeof written === "string" && looseName(name) === looseName(written)) ?? [];
  if (!found) throw fields.malformed("class", written, `one of: ${FINDING_CLASSES.join(", ")}`);
  return found;
}

/** A finding's further fields, in whose names case, spaces, hyphens and underscores do not count. */
class Fields {
  readonly #finding: Finding;
  readonly #values: ReadonlyMap<string, unknown>;

  constructor(finding: Finding) {
    this.#finding = finding;
    this.#values = new Map(Object.entries(finding.properties ?? {}).map(([name, value]) => [looseName(name), value]));
  }

  get(...names: string[]): unknown {
    return names.map((name) => this.#values.get(name) ?? "").find((value) => value !== "");
  }

  /** Analysers use some of these names for structures of their own, which are passed over. */
  text(...names: string[]): string | undefined {
    return textOf(this.get(...names));
  }

  list(...names: string[]): string[] {
    return [this.get(...names)].flat().flatMap((value) => textOf(value) ?? []);
  }

  flag(name: string): boolean | undefined {
    const value = this.get(name);
    if (value === undefined || typeof value === "boolean") return value;
    if (typeof value === "string" && /^(true|false)$/i.test(value)) return value.toLowerCase() === "true";
    throw this.malformed(name, value, "true or false");
  }

  malformed(name: string, value: unknown, expected: string): DiffreachError {
    const { path, line } = this.#finding;
    return new DiffreachError(
      `the finding at ${line ? `${path}:${line}` : path}: ${name} is ${JSON.stringify(value).slice(0, 100)}`,
      `Make it ${expected}.`,
    );
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}
