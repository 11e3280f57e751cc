// Every analyser's words for how bad a finding is, on one scale.

import { SEVERITIES, type Severity } from "../../contract/findings.ts";

export function severityOf(word: string | undefined): Severity | undefined {
  return word === undefined ? undefined : SEVERITY_BY_WORD.get(word.trim().toLowerCase());
}

const SYNONYMS: Record<Severity, readonly string[]> = {
  critical: ["blocker", "p0"],
  high: ["error", "fatal", "fatal error", "failure", "p1"],
  medium: ["warning", "warn", "major", "moderate", "p2"],
  low: [
    "note",
    "notice",
    "info",
    "information",
    "informational",
    "minor",
    "performance",
    "portability",
    "refactor",
    "p3",
  ],
  nit: ["style", "convention", "hint", "remark", "nitpick", "trivial", "none"],
};

const SEVERITY_BY_WORD = new Map(
  SEVERITIES.flatMap((severity) => [severity, ...SYNONYMS[severity]].map((word) => [word, severity] as const)),
);
