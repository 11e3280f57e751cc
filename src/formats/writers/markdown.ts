// A whole result as Markdown, for a job summary or a comment on a pull request.

import type { Classification, ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { shortKey } from "../../contract/keys.ts";
import { shortened } from "../../support/abridge.ts";
import { groupBy } from "../../support/collections.ts";
import { type Cause, causeFrom, causesOf, isHarmless } from "../causes.ts";
import { markdownCode, markdownText, markdownWithCode } from "../markdown-text.ts";
import { placeText } from "../terminal.ts";
import { acceptanceText, countsOf, foldedText, howToAccept, rangeOf, restText } from "../wording.ts";
import { CAVEAT_HEADINGS, caveatsOf, leftOut } from "./caveats.ts";
import { causeMarkdown, messageOf } from "./message.ts";
import { reportedFindings } from "./selection.ts";
import { onRequest } from "./site.ts";
import type { WriterContext } from "./writer.ts";

/** A little below GitHub's caps, which leaves room for headings and for saying what was cut. */
export const COMMENT_BYTES = 62_000;
const SUMMARY_BYTES = 1_000_000;

/** Unless all is asked for: the lines that causes may take in full, and the items of a list. */
const LINES_FOR_CAUSES = 60;
const MAX_LISTED = 15;
/** With all, a large cause is written in parts of this many findings, so that as much of it as has room is shown. */
const PART_SIZE = 20;
const MAX_BRIEF_LENGTH = 160;

export function markdown(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  const bytes = all ? SUMMARY_BYTES : COMMENT_BYTES;
  return report(result, { causes: causesOf(result.findings), bytes, excerpts, all, onNotice });
}

interface ReportOptions extends Pick<WriterContext, "excerpts" | "all" | "onNotice"> {
  /** Those to tell of. */
  readonly causes: readonly Cause[];
  /** Markdown that stands before them. */
  readonly preface?: string;
  readonly bytes: number;
}

export function report(result: Classification, options: ReportOptions): string {
  const { preface, bytes, excerpts, all, onNotice } = options;
  let cut = 0;
  // Each part has a share of the room, so that no flood of one kind can push out another.
  const list = (lines: readonly string[], share: number): string => {
    const wanted = all ? lines : lines.slice(0, MAX_LISTED);
    const kept = fitting(wanted, String, bytes * share);
    const rest = lines.length - kept.length;
    if (kept.length < wanted.length) cut += rest;
    const more = kept.length < wanted.length ? leftOut(rest) : `And ${rest} more; \`--all\` lists them.`;
    return [...kept, ...(rest > 0 ? [bullet(more)] : [])].join("\n");
  };
  const section = (title: string, lines: readonly string[], share: number): string[] =>
    lines.length > 0 ? [`### ${title}`, list(lines, share)] : [];
  const folded = (title: string, lines: readonly string[], share: number, count = lines.length): string[] =>
    lines.length > 0 ? [`<details><summary>${title} (${count})</summary>`, list(lines, share), "</details>"] : [];
  const briefly = (findings: readonly Finding[]): string[] => findings.map((one) => bullet(brief(one, excerpts)));

  const causes = all ? options.causes.flatMap((cause) => inParts(cause, PART_SIZE)) : options.causes;
  const inFull = writtenOut(causes, options);
  const rest = causes.slice(inFull.length).flatMap((cause) => (all ? inParts(cause, 1) : cause));
  const blocking = rest.filter((cause) => cause.blocking.length > 0);
  const quiet = rest.filter((cause) => cause.blocking.length === 0 && cause.folded.length > 0);
  const preexisting = reportedFindings(result, true).filter(({ verdict }) => verdict === "preexisting");
  const blocks = [
    `## diffreach: ${countsOf(result)}`,
    `${markdownCode(rangeOf(result.boundary))}${result.status === "partial" ? PARTIAL : ""}`,
    ...(preface ? [preface] : []),
    ...inFull,
    ...section(
      "Also blocking",
      blocking.map((cause) => causeBullet(cause, excerpts)),
      0.1,
    ),
    ...section(
      "Accepted",
      rest.flatMap((cause) => acceptedBullets(cause, excerpts)),
      0.05,
    ),
    ...folded(
      "Not blocking",
      quiet.map((cause) => causeBullet(cause, excerpts)),
      0.05,
      quiet.flatMap((cause) => cause.folded).length,
    ),
    ...[...groupBy(caveatsOf(result), ({ kind }) => kind)].flatMap(([kind, caveats]) =>
      section(
        CAVEAT_HEADINGS[kind],
        caveats.map(({ place, text }) => bullet(markdownCode(place), markdownText(text))),
        0.05,
      ),
    ),
    ...folded("Preexisting: future work", briefly(preexisting), 0.1),
    ...folded("Resolved since the last review", briefly(result.reReview?.resolved ?? []), 0.05),
    ...(causes[0]?.blocking.length ? [howToAccept(result).join(" ")] : []),
  ];
  if (cut > 0) onNotice?.(`The report is full: ${leftOut(cut)}`);
  return `${blocks.join("\n\n")}\n`;
}

/** The leading causes, with their paths. */
function writtenOut(causes: readonly Cause[], { bytes, excerpts, all }: ReportOptions): string[] {
  const textOf = (cause: Cause): string => `${causeMarkdown(cause, excerpts, all ? cause.findings : undefined)}\n\n---`;
  if (all) return fitting(causes, textOf, bytes * 0.5);
  const texts = fitting(
    causes.filter(({ blocking }) => blocking.length > 0),
    textOf,
    bytes * 0.5,
  );
  let lines = 0;
  return texts.filter((text) => {
    const hasRoom = lines < LINES_FOR_CAUSES;
    lines += text.split("\n").length;
    return hasRoom;
  });
}

function inParts({ findings }: Cause, size: number): Cause[] {
  const starts = Array.from({ length: Math.ceil(findings.length / size) }, (_, index) => index * size);
  return starts.map((start) => causeFrom(findings.slice(start, start + size)));
}

const PARTIAL = " · **Partial:** not everything could be analysed. The reasons are below.";

/** The text of as many leading items as fit in so many bytes, with a blank line after each. */
function fitting<Item>(items: readonly Item[], textOf: (item: Item) => string, bytes: number): string[] {
  const texts: string[] = [];
  let left = bytes;
  for (const item of items) {
    const text = textOf(item);
    left -= Buffer.byteLength(text) + 2;
    if (left < 0) break;
    texts.push(text);
  }
  return texts;
}

/** The changed line, its first finding unless that is harmless, and a count of the others. */
function causeBullet(cause: Cause, excerpts: Excerpts): string {
  const { anchor, blocking, folded } = cause;
  const first = (blocking[0] ?? folded[0]) as ClassifiedFinding;
  const root = markdownCode(placeText(onRequest(anchor ?? first, excerpts)));
  if (isHarmless(first)) return bullet(`${root}:`, foldedText(folded));
  const rest = restText(cause, [first]);
  return bullet(
    `**${first.tag}**`,
    brief(first, excerpts),
    anchor && placeText(anchor) !== placeText(first) ? `— from ${root}` : "",
    blocking.length > 0 ? `— key ${markdownCode(shortKey(first.key))}` : "",
    rest && `— also ${rest}`,
  );
}

function acceptedBullets({ accepted }: Cause, excerpts: Excerpts): string[] {
  return [...groupBy(accepted, acceptanceText)].map(([why, [first, ...others]]) =>
    bullet(
      brief(first as Finding, excerpts),
      others.length > 0 ? `and ${others.length} more` : "",
      `— ${markdownText(why)}`,
    ),
  );
}

function brief(finding: Finding, excerpts: Excerpts): string {
  return [
    markdownCode(placeText(onRequest(finding, excerpts))),
    markdownWithCode(shortened(messageOf(finding), MAX_BRIEF_LENGTH)),
    finding.message ? markdownCode(shortened(finding.ruleId ?? "", MAX_BRIEF_LENGTH)) : "",
  ]
    .filter(Boolean)
    .join(" ");
}

function bullet(...parts: string[]): string {
  return `- ${parts.filter(Boolean).join(" ")}`;
}
