// How the terminal and the report word the gate's decision.

import { shortId } from "../../git/ids.ts";
import { FULL_SCORE, SCORED_SEVERITIES } from "../../review/gate/decision.ts";
import type {
  Directive,
  GateFinding,
  GateResult,
  GateScore,
  JudgedCheck,
  JudgedGuide,
} from "../../review/gate/result.ts";
import type { Area } from "../../review/guidance/guidance.ts";
import { listed } from "../../support/abridge.ts";
import { counted, placeText } from "../terminal.ts";
import { explanationOf } from "../wording.ts";

export function scoreText({ value }: GateScore): string {
  return value === null ? "N/A" : `${value}/${FULL_SCORE}`;
}

/** Counts, sum, floor, ceiling and result, in that order. */
export function arithmeticOf({ score, gaps }: GateResult): string {
  const { counts, deductions, subtotal, ceiling, value } = score;
  const causes = SCORED_SEVERITIES.map((severity) => `${counts[severity]} ${severity}`).join(", ");
  if (value === null) {
    const ids = gaps.filter(({ decisive }) => decisive).map(({ id }) => id);
    return `${causes}; no score, because ${listed(ids)} ${ids.length === 1 ? "is" : "are"} decisive`;
  }
  const terms = SCORED_SEVERITIES.filter((severity) => counts[severity] > 0).map(
    (severity) => ` − ${counts[severity]}×${deductions[severity]}`,
  );
  const sum = terms.length > 0 ? `${FULL_SCORE}${terms.join("")} = ${subtotal}` : `nothing deducted from ${FULL_SCORE}`;
  return `${causes}; ${sum}; floor 0; ${ceiling === null ? "no ceiling" : `ceiling ${ceiling}`}; result ${value}`;
}

/** Why the recommendation is what it is: `2 blocking findings (F1, F2) and 1 failed check (C1)`. */
export function groundsOf({ blockers, findings, checks, gaps }: GateResult): string {
  const withholding = new Set(blockers);
  const kinds = [
    ["blocking finding", findings],
    ["failed check", checks],
    ["decisive gap", gaps],
  ] as const;
  const grounds = kinds.flatMap(([noun, items]) => {
    const ids = items.map(({ id }) => id).filter((id) => withholding.has(id));
    return ids.length > 0 ? `${counted(ids.length, noun)} (${listed(ids)})` : [];
  });
  return grounds.join(", ") || "no blocking finding, failed check or decisive gap";
}

export const NOTHING_REVIEWED =
  "Nothing was reviewed: no finding, check or guide result was supplied, and diffreach looks for no defects itself.";

/** `complete (per-guide, model m, effort high): what was checked` */
export function guideText({ status, reason, summary, reviewPath, model, effort }: JudgedGuide): string {
  const worker = [reviewPath, model && `model ${model}`, effort && `effort ${effort}`].filter(Boolean).join(", ");
  const remarks = [reason, summary].filter(Boolean).join("; ");
  return `${status}${worker && ` (${worker})`}${remarks && `: ${remarks}`}`;
}

/** What became of a check, without its name. */
export function outcomeOf(check: JudgedCheck): string {
  const { state, result, exitCode, head = "", environment, directory, run, required } = check;
  const setting = [environment, directory && `in ${directory}`, run && `run ${run}`].filter(Boolean).join(", ");
  const ended = `${result}${exitCode === undefined ? "" : ` (exit ${exitCode})`}`;
  const outcomes = {
    passed: `${ended} on ${shortId(head)}`,
    failed: `${ended} on ${shortId(head)}${required === false ? ", which the record allows" : ""}`,
    unrelated: `${ended} on ${shortId(head)}, which is not this head`,
    claimed: `is said to have ${ended}, but names no commit`,
    proposed: "has not been run",
  };
  return `${outcomes[state]}${setting && ` (${setting})`}${required ? "; required" : ""}`;
}

/**
 * Why a finding counts as this change's, or not. Where its path begins as that of one `above` it, that part is not
 * repeated. `code` marks up a name or a place.
 */
export function scopeText(
  finding: GateFinding,
  above: readonly GateFinding[],
  code: (text: string) => string = String,
): string {
  const { anchor, chain, path, line } = finding;
  const isElsewhere = anchor !== null && (anchor.path !== path || anchor.line !== line);
  const from = isElsewhere ? `, from ${code(placeText(anchor))}` : "";
  const names = chain.flatMap(({ caller, callee }, index) => (index === 0 ? [caller, callee] : callee)).map(code);
  const [{ id = "", hops = 0 } = {}] = above
    .map((other) => ({ id: other.id, hops: sharedHops(chain, other.chain) }))
    .sort((a, b) => b.hops - a.hops);
  const route = hops > 1 ? `as for ${id} up to ${names.slice(hops).join(" → ")}` : names.join(" → ");
  return `${explanationOf(finding)}${from}${route && `: ${route}`}`;
}

function sharedHops(chain: GateFinding["chain"], other: GateFinding["chain"]): number {
  const fork = chain.findIndex(
    ({ path, line, callee }, i) => other[i]?.path !== path || other[i].line !== line || other[i].callee !== callee,
  );
  return fork < 0 ? chain.length : fork;
}

export function feedbackText({ existingFeedback }: GateFinding): string {
  const nouns = { inline: "inline comment", reviews: "review", comments: "comment" };
  return existingFeedback ? `already raised in ${nouns[existingFeedback.kind]} ${existingFeedback.id}` : "";
}

export function directiveText({ where, kind }: Directive): string {
  const aims = {
    override: "to replace its instructions",
    verdict: "for a verdict",
    exfiltration: "to send out secrets",
  };
  return `Text in ${where} seems to ask the reviewer ${aims[kind]}. It was ignored.`;
}

/** `3 files in src/, tools/`. Other files in those folders may well have a guide. */
export function uncoveredText(areas: readonly Area[], code: (text: string) => string = String): string {
  const files = areas.flatMap(({ paths }) => paths).length;
  return `${counted(files, "file")} in ${listed(areas.map(({ area }) => (area === "." ? "the root" : code(area))))}`;
}
