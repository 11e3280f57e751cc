// One finding in words, as plain text and as Markdown. Whatever the input, each stays within a few kilobytes.

import type { ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { shortened } from "../../support/abridge.ts";
import { markdownBlock, markdownCode, markdownText, markdownWithCode } from "../markdown-text.ts";
import { counted, placeText, printable } from "../terminal.ts";
import { explanationOf } from "../wording.ts";
import { onRequest } from "./site.ts";
import { deletedLines, hopText, stopsOf } from "./stops.ts";

const MAX_MESSAGE_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;
const MAX_SOURCE_LENGTH = 100;
/** Of a longer path, the two ends say the most. */
const MAX_STOPS = 12;
const MAX_DELETED_LINES = 3;
const MAX_PINGED = 10;

/** The message, then the verdict with the finding's real place, then a line for each hop. */
export function plainLines(finding: ClassifiedFinding, excerpts: Excerpts): string[] {
  const { chain, ping } = finding;
  const hops = chain.map(
    (step) => `${placeText(onRequest(step, excerpts))}: ${name(step.caller)} ${name(hopText(step))}`,
  );
  return [
    ...plainSummary(onRequest(finding, excerpts)),
    ...withoutMiddle(hops),
    ...(ping.length > 0 ? [`Ask ${ping.slice(0, MAX_PINGED).map(name).join(", ")}.`] : []),
  ].map(printable);
}

export function plainSummary(finding: ClassifiedFinding): [message: string, verdict: string] {
  const where = `${placeText(finding)}${finding.symbol ? `, in ${name(finding.symbol)}` : ""}`;
  return [printable(messageOf(finding)), printable(`${verdictOf(finding)} at ${where}: ${explanationOf(finding)}.`)];
}

export function findingMarkdown(finding: ClassifiedFinding, excerpts: Excerpts): string {
  const { tag, ruleId, symbol, ping } = finding;
  const rule = ruleId ? ` ${markdownCode(name(ruleId))}` : "";
  const where = `${markdownCode(placeText(onRequest(finding, excerpts)))}${symbol ? `, in ${markdownCode(name(symbol))}` : ""}`;
  const ask = ping.length > 0 ? ` Ask ${ping.slice(0, MAX_PINGED).map(mention).join(", ")}.` : "";
  return [
    `**${tag}**${rule}: ${markdownWithCode(messageOf(finding))}`,
    `${verdictOf(finding)} at ${where}: ${explanationOf(finding)}.${ask}`,
    ...(finding.line ? [markdownBlock(pathLines(finding, excerpts), "diff").join("\n")] : []),
  ].join("\n\n");
}

export function messageOf({ message, ruleId }: Finding): string {
  return shortened(message?.trim() || ruleId || "Finding", MAX_MESSAGE_LENGTH);
}

function verdictOf({ verdict }: ClassifiedFinding): string {
  return verdict === "introduced" ? "Introduced" : "Preexisting";
}

/** Laid out as a diff, so that hosts colour the changed lines. */
function pathLines(finding: ClassifiedFinding, excerpts: Excerpts): string[] {
  const rows = stopsOf(finding, excerpts).map((stop, index) => {
    const row = (sign: string, source = ""): string =>
      `${sign} ${name(placeText(onRequest(stop, excerpts)))}  ${shortened(source.trim(), MAX_SOURCE_LENGTH)}`;
    // What a new call replaced is beside the point; what a new condition replaced is the point.
    const isAboutDeletion = stop.change === "deleted" || (index === 0 && finding.reason === "guard-changed");
    const deleted = isAboutDeletion ? deletedLines(stop, excerpts, MAX_DELETED_LINES) : [];
    const isOnlyGap = stop.change === "deleted" && !stop.step && !stop.isFinding;
    return [
      ...deleted.map((source) => row("-", source)),
      ...(isOnlyGap ? [] : [row(stop.change === "added" ? "+" : " ", excerpts.line(stop.path, stop.line))]),
      ...(stop.step ? [`    ↳ ${name(hopText(stop.step))}`] : []),
    ];
  });
  return withoutMiddle(rows).flat();
}

function withoutMiddle<Row>(rows: readonly Row[]): (Row | string)[] {
  if (rows.length <= MAX_STOPS) return [...rows];
  const gap = `  … ${counted(rows.length - MAX_STOPS, "more hop")} …`;
  return [...rows.slice(0, MAX_STOPS / 2), gap, ...rows.slice(-MAX_STOPS / 2)];
}

/** Only a well-formed handle is left able to notify its owner. */
function mention(person: string): string {
  return /^@\w[\w.-]{0,79}(\/[\w.-]{1,80}){0,20}$/.test(person) ? person : markdownText(name(person));
}

function name(text: string): string {
  return shortened(text, MAX_NAME_LENGTH);
}
