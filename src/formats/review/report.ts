// The review report: Markdown with fixed headings and tables, in which every conclusion cites its evidence.

import type { Boundary } from "../../git/types.ts";
import { isExecuted } from "../../review/gate/checks.ts";
import { idsOfKind } from "../../review/gate/ledger.ts";
import type { Disposition, EvidenceEntry, Gap, GateResult, JudgedCheck } from "../../review/gate/result.ts";
import { capped, listed } from "../../support/abridge.ts";
import { markdownCode, markdownTable, markdownText, markdownWithCode } from "../markdown-text.ts";
import { counted, placeText, textOf } from "../terminal.ts";
import { howToAccept } from "../wording.ts";
import { causeText, type RegisterRows, registerRows } from "./register-rows.ts";
import { cited, coverageTable, earlierTable, findingsTable } from "./report-tables.ts";
import { byUrgency, tallyOf } from "./verification.ts";
import {
  arithmeticOf,
  directiveText,
  groundsOf,
  guideText,
  NOTHING_REVIEWED,
  outcomeOf,
  scoreText,
  uncoveredText,
} from "./wording.ts";

/** A paragraph, list or table. What is false or empty is left out. */
type Block = string | readonly string[] | false | null | undefined;

/** A list of what decides nothing is cut here, and the rest counted. */
const MAX_LISTED = 20;

/** With `all`, every finding has a row. */
export function gateReport(result: GateResult, { all }: { readonly all?: boolean } = {}): string {
  const rows = registerRows(result.findings, all);
  const number = result.pullRequest?.number;
  const blocks: Block[] = [
    `# Review of ${number ? `pull request ${number}` : "a change"}`,
    ...["## Scope and verdict", ...scopeAndVerdict(result)],
    ...["## Findings", ...findings(result, rows, all), ...earlier(result, all), ...positives(result)],
    ...["## Checks", "### Executed", executed(result), "### Proposed", proposed(result)],
    ...["## Coverage disposition", ...coverage(result)],
    ...["## Assumptions and limitations", ...assumptionsAndLimitations(result)],
    ...["## Approval and next decision", ...nextDecision(result)],
    ...["## Traceability", ...traceability(result, rows)],
  ];
  return blocks.flatMap((block) => (block && block.length > 0 ? textOf([block].flat()) : [])).join("\n");
}

function scopeAndVerdict(result: GateResult): Block[] {
  const { boundary, recommendation, action, status, stale, intent, pullRequest } = result;
  const verdict = `**${recommendation}**, because there ${result.blockers.length > 1 ? "are" : "is"} ${groundsOf(result)}`;
  const title =
    pullRequest?.title && `the author's title is “${markdownText(pullRequest.title)}” ${own(result, "discussion")}`;
  const range = boundary ? rangeText(boundary) : "unknown, because the bundle is damaged";
  return [
    `${verdict} ${own(result, boundary ? "policy" : "boundary")}. Suggested action: **${action.toLowerCase()}**.`,
    result.nothingReviewed && `**${NOTHING_REVIEWED}**`,
    bullets([
      `Status: ${markdownCode(status)}${stale ? ". **The review is stale**, and says nothing of the change as it is now" : ""}.`,
      `Score: **${scoreText(result.score)}**. Root causes: ${arithmeticOf(result)}.`,
      `Range: ${range} ${own(result, "boundary")}.`,
      result.verification ? `Earlier findings, ${tallyOf(result.verification)}.` : null,
      boundary && `Scope: ${counted(result.coverage.length, "changed file")} ${own(result, "diff")}.`,
      intent
        ? `Intent: ${sentence(intent, own(result, "input"))}`
        : `Intent: none was supplied${title ? `; ${title}` : ""}.`,
    ]),
  ];
}

function rangeText(boundary: Boundary): string {
  const [mergeBase, head, base] = [boundary.mergeBase, boundary.head, boundary.base].map(markdownCode);
  return `merge base ${mergeBase} to head ${head}, with the base at ${base}`;
}

function findings(result: GateResult, { shown, folded }: RegisterRows, all = false): Block[] {
  const old = result.findings.filter(({ verdict }) => verdict === "preexisting");
  const room = all ? old.length : MAX_LISTED;
  const none = result.boundary ? "No finding was supplied that has a place at head" : "No finding was judged";
  return [
    findingsTable([...shown, ...old.slice(0, room)]),
    folded.length > 0 &&
      `Not in the table, by the changed line responsible ${own(result, "input")}; ${markdownCode("--all")} lists them:`,
    bullets(cut(folded.map((cause) => causeText(cause, markdownCode, markdownText)))),
    result.findings.length === 0 && `${none} ${own(result, "input")}.`,
    old.length > room && `${counted(old.length - room, "more preexisting finding")} can be found in the JSON result.`,
    ...(result.gaps.length > 0 ? ["What could not be established:", bullets(gapItems(result.gaps))] : []),
  ];
}

function earlier({ verification }: GateResult, all = false): Block[] {
  const ranked = verification ? byUrgency(verification) : [];
  const shown = ranked.filter(({ blocked }, index) => all || blocked || index < MAX_LISTED);
  const rest = ranked.length - shown.length;
  return shown.length > 0
    ? [
        "### Earlier findings",
        earlierTable(shown),
        rest > 0 && `${rest} more, which did not block, are in the JSON result.`,
      ]
    : [];
}

function positives({ positives: all }: GateResult): Block[] {
  return all.length > 0
    ? ["### Positive evidence", bullets(all.map(({ summary, evidence }) => sentence(summary, cited(evidence))))]
    : [];
}

function gapItems(gaps: readonly Gap[]): string[] {
  const item = ({ id, decisive, claim, needs, evidence }: Gap): string => {
    const statement = `**${id}**, ${decisive ? "decisive" : "not decisive"}. ${sentence(claim, cited(evidence))}`;
    return needs ? `${statement} Needed: ${sentence(needs)}` : statement;
  };
  return [
    ...gaps.filter(({ decisive }) => decisive).map(item),
    ...cut(gaps.filter(({ decisive }) => !decisive).map(item)),
  ];
}

function executed(result: GateResult): Block {
  const checks = result.checks.filter(isExecuted);
  return checks.length > 0
    ? bullets(checks.map(checkItem))
    : `No check is recorded as run on this head ${own(result, "input")}.`;
}

function proposed(result: GateResult): Block {
  const verifications = result.findings.flatMap(({ id, verification, disposition, evidence }) =>
    verification && disposition !== "verified false positive"
      ? `For ${id}, not run: ${sentence(verification, cited(evidence))}`
      : [],
  );
  const items = [...result.checks.filter((check) => !isExecuted(check)).map(checkItem), ...cut(verifications)];
  return items.length > 0 ? bullets(items) : `No check was proposed ${own(result, "input")}.`;
}

function checkItem(check: JudgedCheck): string {
  const { id, name, command, summary, evidence } = check;
  const label = [name !== command && markdownText(name), command && markdownCode(command)].filter(Boolean).join(", ");
  return `**${id}** ${label}: ${sentence(outcomeOf(check), cited(evidence))}${summary ? ` ${sentence(summary)}` : ""}`;
}

function coverage(result: GateResult): Block[] {
  const { guides, uncovered, exclusions } = result;
  if (!result.boundary) return [coverageTable(result), `No file could be accounted for ${own(result, "boundary")}.`];
  const source = own(result, "guidance");
  const isGoverned = result.coverage.some(({ governedBy }) => governedBy.length > 0);
  return [
    coverageTable(result),
    bullets([
      ...guides.map((guide) => `Guide ${markdownCode(guide.path)}: ${sentence(guideText(guide), source)}`),
      guides.length === 0 && `No guide is routed to this change ${source}.`,
      guides.length > 0 &&
        uncovered.length > 0 &&
        `No specific guide covers ${uncoveredText(uncovered, markdownCode)} ${source}.`,
      exclusions.length > 0 && `Out of scope, and not reviewed: what ${codes(exclusions)} excludes ${source}.`,
      !isGoverned && `No instruction file governs a changed path ${source}.`,
    ]),
  ];
}

function assumptionsAndLimitations(result: GateResult): Block[] {
  const unsupplied = idsOfKind(result.evidence, "cited");
  const limits = result.limits.map(({ path, line, message }) =>
    [path && `${markdownCode(placeText({ path, line }))}:`, markdownText(message)].filter(Boolean).join(" "),
  );
  return [
    bullets([
      ...result.assumptions.map((assumption) => `Assumed: ${sentence(assumption, own(result, "input"))}`),
      result.assumptions.length === 0 && "No assumptions were supplied.",
      "diffreach ran none of the code, and looked for no defects.",
      `Findings and results are as supplied ${own(result, "input")}. Their scope, the verdict and the score are computed.`,
      unsupplied.length > 0 && `Cited, but not supplied: ${cited(unsupplied)}.`,
      ...cut([...result.ignoredDirectives.map(directiveText), ...result.notes].map(markdownText)),
      ...cut(limits),
    ]),
  ];
}

function nextDecision(result: GateResult): Block[] {
  const among = (items: readonly { id: string }[]) =>
    items.map(({ id }) => id).filter((id) => result.blockers.includes(id));
  const [faults, failures, gaps] = [among(result.findings), among(result.checks), among(result.gaps)];
  const open = result.findings.filter(({ disposition }) => OPEN.includes(disposition)).map(({ id }) => id);
  const risks = [...open, ...result.gaps.filter(({ decisive }) => !decisive).map(({ id }) => id)];
  const untested = result.coverage.flatMap((file) => file.untested);
  const people = [...new Set(result.findings.flatMap(({ ping }) => ping))];
  return [
    result.blockers.length > 0
      ? "Before approval can be recommended:"
      : `Nothing withholds approval ${own(result, "policy")}.`,
    bullets([
      faults.length > 0 && `Fix or disprove ${listed(faults, MAX_LISTED)}.`,
      failures.length > 0 && `Make ${listed(failures, MAX_LISTED)} pass.`,
      gaps.length > 0 && `Supply what is needed for ${listed(gaps, MAX_LISTED)}.`,
    ]),
    faults.length > 0 && howToAccept(result).join(" "),
    people.length > 0 && `Where the scope of a finding is uncertain, ask ${codes(people)}.`,
    risks.length > 0 && `Residual risk, which withholds nothing: ${listed(risks, MAX_LISTED)}.`,
    untested.length > 0 &&
      `No call path leads from a test to ${codes(untested)}, so passing tests may say nothing of it ${own(result, "diff")}.`,
    (result.status === "INCOMPLETE" || result.status === "BLOCKED") &&
      "The review is unfinished: do not publish any part of it as a result.",
    `${ADVICE} It holds for this head only ${own(result, "boundary")}.`,
  ];
}

const ADVICE = "This report is advice: a maintainer has yet to approve it, and nothing was submitted.";

const OPEN: readonly Disposition[] = ["non-blocking", "advisory", "accepted"];

function traceability(result: GateResult, { shown, folded }: RegisterRows): Block[] {
  const row = (conclusion: string, ids: readonly string[]) => (ids.length > 0 ? [[conclusion, cited(ids)]] : []);
  const of = (...kinds: EvidenceEntry["kind"][]) => idsOfKind(result.evidence, ...kinds);
  const material = [...shown, ...result.findings.filter(({ verdict }) => verdict === "preexisting")].filter(
    ({ disposition }) => disposition !== "preexisting" && disposition !== "nit",
  );
  const ofFolded = new Set(folded.flatMap((cause) => cause.findings.flatMap(({ evidence }) => evidence)));
  const rows = [
    ...row(result.boundary ? "The reviewed range" : "The bundle is damaged", of("boundary")),
    ...row("The changed files, and what the change reaches", of("diff")),
    ...row("The governing guides and instructions", of("guidance")),
    ...material.flatMap(({ id, disposition, evidence }) => row(`${id}: ${disposition}`, evidence)),
    ...row("The findings that are not in the table", [...ofFolded]),
    ...result.checks.flatMap(({ id, state, evidence }) => row(`${id}: ${state}`, evidence)),
    ...result.gaps.filter(({ decisive }) => decisive).flatMap(({ id, evidence }) => row(`${id}: decisive`, evidence)),
    ...row(`${result.recommendation}, and the score of ${scoreText(result.score)}`, of("policy", "input")),
  ];
  return [
    markdownTable(["Material conclusion", "Evidence"], rows),
    bullets(result.evidence.map(({ id, summary }) => `**${markdownText(id)}** ${markdownWithCode(summary)}`)),
  ];
}

/** The reference to a piece of the gate's own evidence. */
function own({ evidence }: GateResult, kind: EvidenceEntry["kind"]): string {
  return cited(idsOfKind(evidence, kind));
}

/** Supplied text with one full stop, before which its references go. */
function sentence(text: string, references = ""): string {
  return `${markdownWithCode(text.trim().replace(/\.$/, ""))}${references && ` ${references}`}.`;
}

function codes(texts: readonly string[]): string {
  return listed(texts.map(markdownCode), MAX_LISTED);
}

function cut(items: readonly string[]): string[] {
  return capped(items, MAX_LISTED, (rest) => `And ${rest} more, in the JSON result.`);
}

function bullets(items: readonly (string | false | null)[]): string[] {
  return items.flatMap((item) => (item ? `- ${item}` : []));
}
