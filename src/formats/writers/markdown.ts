// A whole result as Markdown, for a job summary or a comment on a pull request.

import type { Classification, ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import type { Finding } from "../../contract/findings.ts";
import { shortened } from "../../support/abridge.ts";
import { groupBy } from "../../support/collections.ts";
import { markdownCode, markdownText, markdownWithCode } from "../markdown-text.ts";
import { placeText } from "../terminal.ts";
import { countsOf, rangeOf } from "../wording.ts";
import { CAVEAT_HEADINGS, caveatsOf, leftOut } from "./caveats.ts";
import { findingMarkdown, messageOf } from "./message.ts";
import { reportedFindings } from "./selection.ts";
import { onRequest } from "./site.ts";
import type { WriterContext } from "./writer.ts";

/** A little below GitHub's caps, which leaves room for headings and for saying what was cut. */
export const COMMENT_BYTES = 62_000;
const SUMMARY_BYTES = 1_000_000;

const MAX_BRIEF_LENGTH = 160;

export function markdown(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  const bytes = all ? SUMMARY_BYTES : COMMENT_BYTES;
  return report(result, { detailed: reportedFindings(result), bytes, excerpts, onNotice });
}

interface ReportOptions extends Pick<WriterContext, "onNotice"> {
  /** The introduced findings to write out. */
  readonly detailed: readonly ClassifiedFinding[];
  /** Markdown that stands before them. */
  readonly preface?: string;
  readonly bytes: number;
  readonly excerpts: Excerpts;
}

export function report(result: Classification, options: ReportOptions): string {
  const { detailed, preface, bytes, excerpts, onNotice } = options;
  let cut = 0;
  const list = (lines: readonly string[], share: number): string => {
    const kept = fitting(lines, (line) => line, bytes * share);
    cut += lines.length - kept.length;
    return [...kept, ...(kept.length < lines.length ? [`- ${leftOut(lines.length - kept.length)}`] : [])].join("\n");
  };
  const folded = (title: string, findings: readonly Finding[], share: number): string[] =>
    findings.length > 0
      ? [
          `<details><summary>${title} (${findings.length})</summary>`,
          list(
            findings.map((finding) => brief(onRequest(finding, excerpts))),
            share,
          ),
          "</details>",
        ]
      : [];

  // Each part has a share of the room, so that no flood of one kind can push out another.
  const inFull = fitting(detailed, (finding) => `${findingMarkdown(finding, excerpts)}\n\n---`, bytes * 0.5);
  const inBrief = detailed.slice(inFull.length);
  const preexisting = reportedFindings(result, true).filter(({ verdict }) => verdict === "preexisting");
  const blocks = [
    `## diffreach: ${countsOf(result)}`,
    `${markdownCode(rangeOf(result.boundary))}${result.status === "partial" ? PARTIAL : ""}`,
    ...(preface ? [preface] : []),
    ...inFull,
    ...(inBrief.length > 0
      ? [
          "### Also introduced",
          list(
            inBrief.map((finding) => brief(onRequest(finding, excerpts))),
            0.2,
          ),
        ]
      : []),
    ...[...groupBy(caveatsOf(result), ({ kind }) => kind)].flatMap(([kind, caveats]) => [
      `### ${CAVEAT_HEADINGS[kind]}`,
      list(
        caveats.map(({ place, text }) => bullet(markdownCode(place), markdownText(text))),
        0.05,
      ),
    ]),
    ...folded("Preexisting: future work", preexisting, 0.1),
    ...folded("Resolved since the last review", result.reReview?.resolved ?? [], 0.05),
  ];
  if (cut > 0) onNotice?.(`The report is full: ${leftOut(cut)}`);
  return `${blocks.join("\n\n")}\n`;
}

const PARTIAL = " · **Partial:** not everything could be analysed. The reasons are below.";

/** The text of as many leading items as fit in so many bytes, with a blank line after each. */
export function fitting<Item>(items: readonly Item[], textOf: (item: Item) => string, bytes: number): string[] {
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

function brief(finding: Finding | ClassifiedFinding): string {
  return bullet(
    "tag" in finding && finding.verdict === "introduced" ? `**${finding.tag}**` : "",
    markdownCode(placeText(finding)),
    markdownWithCode(shortened(messageOf(finding), MAX_BRIEF_LENGTH)),
    finding.message ? markdownCode(shortened(finding.ruleId ?? "", MAX_BRIEF_LENGTH)) : "",
  );
}

function bullet(...parts: string[]): string {
  return `- ${parts.filter(Boolean).join(" ")}`;
}
