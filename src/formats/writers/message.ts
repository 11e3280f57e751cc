// One cause in words, as plain text and as Markdown. Whatever the input, each stays within a few kilobytes a finding.

import type { Classification, ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { shortKey } from "../../contract/keys.ts";
import type { Place } from "../../graph/steps.ts";
import { capped, listed, shortened, withoutMiddle } from "../../support/abridge.ts";
import { groupBy } from "../../support/collections.ts";
import type { Cause } from "../causes.ts";
import { markdownBlock, markdownCode, markdownText, markdownWithCode } from "../markdown-text.ts";
import { inputText } from "../origins.ts";
import { isOnAnchor, pathTree, sourceText } from "../path-tree.ts";
import { counted, PLAIN, placeText, printable } from "../terminal.ts";
import { acceptanceText, explanationOf, howToAccept, restText } from "../wording.ts";
import { onRequest } from "./site.ts";
import { hopText } from "./stops.ts";

const SHOWN_OF_A_CAUSE = 5;
const MAX_MESSAGE_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;
/** Of a longer path, the two ends say the most. */
const MAX_HOPS = 12;
const MAX_PINGED = 10;

/** Its first few blockers, or else its first finding. */
export function shownOf({ blocking, lead }: Cause): readonly ClassifiedFinding[] {
  return blocking.length > 0 ? blocking.slice(0, SHOWN_OF_A_CAUSE) : [lead];
}

export interface PlainOptions {
  /** Lines are given as the request has them. Without it, as the head has them. */
  readonly excerpts?: Excerpts;
  /** Add a line for each hop of the first finding's path. */
  readonly withPath?: boolean;
}

/** The first finding's message, its verdict with its real place, its path, and then the cause's other findings. */
export function plainLines(cause: Cause, result: Classification, { excerpts, withPath }: PlainOptions): string[] {
  const { lead } = cause;
  const placeOf = (item: Pick<Finding, "path" | "line">): string =>
    placeText(excerpts ? onRequest(item, excerpts) : item);
  const hops = withPath
    ? lead.chain.map((step) => `${placeOf(step)}: ${name(step.caller)} ${name(hopText(step))}`)
    : [];
  const shown = shownOf(cause);
  const others = shown.slice(1).map((finding) => {
    return `Also at ${placeOf(finding)}: ${name(messageOf(finding))} (key ${shortKey(finding.key)}).`;
  });
  return [
    messageOf(lead),
    verdictText(lead, placeOf(lead), String),
    ...inputSentence(lead, placeOf),
    ...withoutMiddle(hops, MAX_HOPS, (rest) => `  … ${rest} more hops …`),
    ...others,
    ...closingSentences(cause, shown, placeOf, String),
    ...askSentence(shown, name),
    ...(cause.blocking.length > 0 ? [howToAccept(result).join(" ")] : []),
  ].map(printable);
}

/** Each of the `shown` findings, then the tree of their paths, then what else is due to the same line. */
export function causeMarkdown(cause: Cause, excerpts: Excerpts, shown = shownOf(cause)): string {
  const placeOf = (item: Pick<Finding, "path" | "line">): string => placeText(onRequest(item, excerpts));
  const codeOf = (finding: Finding): string => markdownCode(placeOf(finding));
  const paragraphs = shown.map((finding) => {
    const { tag, ruleId, accepted } = finding;
    const rule = ruleId ? ` ${markdownCode(name(ruleId))}` : "";
    const title = `**${accepted ? "accepted" : tag}**${rule}: ${markdownWithCode(messageOf(finding))}`;
    // Two spaces end the line without ending the paragraph.
    const input = inputSentence(finding, placeOf).map(markdownText);
    return [title, verdictText(finding, placeOf(finding), markdownCode), ...input].join("  \n");
  });
  const leafOf = (finding: ClassifiedFinding): string[] =>
    finding.line && !isOnAnchor(finding, excerpts)
      ? [`${name(placeOf(finding))}  ${sourceText(excerpts.line(finding.path, finding.line))}`]
      : [];
  // Laid out as a diff, so that hosts colour the changed line.
  const tree = shown.some(({ line }) => line) ? pathTree(shown, { palette: PLAIN, excerpts, leafOf, placeOf }) : [];
  return [
    ...paragraphs,
    ...(tree.length > 0 ? [markdownBlock(tree, "diff").join("\n")] : []),
    ...closingSentences(cause, shown, codeOf, markdownText),
    ...askSentence(shown, mention),
  ].join("\n\n");
}

/** For a comment that stands alone, away from the report. */
export function commentMarkdown(cause: Cause, result: Classification, excerpts: Excerpts): string {
  return [causeMarkdown(cause, excerpts), ...(cause.blocking.length > 0 ? [howToAccept(result).join(" ")] : [])].join(
    "\n\n",
  );
}

export function messageOf({ message, ruleId }: Finding): string {
  return shortened(message?.trim() || ruleId || "Finding", MAX_MESSAGE_LENGTH);
}

type Markup = (text: string) => string;

function verdictText(finding: ClassifiedFinding, place: string, code: Markup): string {
  const { verdict, symbol, tag, key } = finding;
  const where = `${code(place)}${symbol ? `, in ${code(name(symbol))}` : ""}`;
  const sentence = `${verdict === "introduced" ? "Introduced" : "Preexisting"} at ${where}: ${explanationOf(finding)}.`;
  return tag === "must fix" ? `${sentence} Key ${code(shortKey(key))}.` : sentence;
}

function inputSentence({ origin }: ClassifiedFinding, placeOf: (place: Place) => string): string[] {
  const input = inputText(origin, (place) => name(placeOf(place)));
  return input ? [`It has ${input}.`] : [];
}

/** What was accepted and why, and a count of whatever else is not shown. */
function closingSentences(
  cause: Cause,
  shown: readonly ClassifiedFinding[],
  placeOf: (finding: Finding) => string,
  text: Markup,
): string[] {
  const acceptances = [...groupBy(cause.accepted, acceptanceText)].map(([why, [first, ...others]]) => {
    const more = others.length > 0 ? ` and ${others.length} more` : "";
    return `At ${placeOf(first as Finding)}${more}, ${text(why)}`;
  });
  const rest = restText(cause, shown);
  return [
    ...capped(acceptances, SHOWN_OF_A_CAUSE, (count) => `${counted(count, "more reason")} for accepting did not fit.`),
    ...(rest ? [`Also ${rest}. \`--all\` lists them.`] : []),
  ];
}

function askSentence(findings: readonly ClassifiedFinding[], spell: Markup): string[] {
  const people = [...new Set(findings.flatMap(({ ping }) => ping))];
  return people.length > 0 ? [`Ask ${listed(people.map(spell), MAX_PINGED)}.`] : [];
}

/** Only a well-formed handle is left able to notify its owner. */
function mention(person: string): string {
  return /^@\w[\w.-]{0,79}(\/[\w.-]{1,80}){0,20}$/.test(person) ? person : markdownText(name(person));
}

function name(text: string): string {
  return shortened(text, MAX_NAME_LENGTH);
}
