// Everything that the page shows, already worded. Findings share their source lines, which keeps a large page small.

import type { Classification, Excerpts, Tag } from "../../../classify/result.ts";
import { shortKey } from "../../../contract/keys.ts";
import { isOutside, type Origin } from "../../../contract/origins.ts";
import { shortened } from "../../../support/abridge.ts";
import { groupBy, remembered } from "../../../support/collections.ts";
import { type Cause, causesOf } from "../../causes.ts";
import { checkText, ORIGIN_PHRASES, stepText } from "../../origins.ts";
import { sourceText } from "../../path-tree.ts";
import { placeText, printable } from "../../terminal.ts";
import {
  acceptanceText,
  countsOf,
  entryPointText,
  explanationOf,
  foldedText,
  howToAccept,
  rangeOf,
} from "../../wording.ts";
import { CAVEAT_HEADINGS, caveatsOf } from "../caveats.ts";
import { messageOf } from "../message.ts";
import { type ReportedFinding, reportedFindings, TAGS } from "../selection.ts";
import { deletedLines, hopText, type PathStop, stopsOf } from "../stops.ts";

export interface PageData {
  readonly counts: string;
  readonly range: string;
  readonly isPartial: boolean;
  readonly tags: readonly Tag[];
  readonly groups: readonly PageGroup[];
  /** Those of a group are together. */
  readonly findings: readonly PageFinding[];
  readonly howToAccept: string;
  readonly lists: readonly PageList[];
  readonly files: readonly PageFile[];
}

/** A cause, or all that is preexisting. */
export interface PageGroup {
  readonly title: string;
  readonly source: string;
  readonly counts: string;
}

export interface PageFinding {
  /** An index into `groups`. */
  readonly group: number;
  /** Until it is asked for, its group only counts it. */
  readonly isFolded: boolean;
  readonly acceptance: string;
  readonly id: string;
  readonly verdict: string;
  readonly tag: Tag;
  readonly certain: boolean;
  readonly message: string;
  readonly place: string;
  readonly explanation: string;
  /** Its severity, rule, analyser, reason, effect and key. */
  readonly facts: readonly string[];
  readonly stops: readonly PageStop[];
  /** Where its operands come from. The steps are drawn for outside input. */
  readonly origin?: { readonly title: string; readonly stops: readonly PageStop[] };
  readonly lists: readonly PageList[];
}

export interface PageStop extends Pick<PathStop, "line" | "change" | "isFinding"> {
  /** An index into `files`. */
  readonly file: number;
  readonly symbol?: string;
  /** The last line to mark. */
  readonly endLine: number;
  /** The lines to show. */
  readonly excerpt: readonly [first: number, last: number];
  readonly hop?: { readonly text: string; readonly isGuess: boolean };
}

export interface PageList {
  readonly title: string;
  readonly items: readonly { readonly place: string; readonly text: string }[];
}

export interface PageFile {
  readonly path: string;
  /** By line number at head: the lines deleted before it, then the line. Each starts with `-`, `+` or a space. */
  readonly lines: Record<number, readonly string[]>;
}

const CONTEXT_LINES = { hop: 2, finding: 4 };
/** A group of no more than a few is not worth folding. */
const FEW = 3;
const SHOWN_OF_A_GROUP = 5;
const MAX_MARKED_LINES = 20;
const MAX_DELETED_LINES = 8;
const MAX_LINE_LENGTH = 240;

export function pageData(result: Classification, excerpts: Excerpts): PageData {
  const sources = new Sources(excerpts);
  const reported = reportedFindings(result, true);
  const causes = causesOf(reported);
  const preexisting = reported.filter(({ verdict }) => verdict === "preexisting");
  const findings = [...causes.map((cause) => cause.findings), preexisting].flatMap((members, group) =>
    members.map((finding, rank) => {
      const isMinor = finding.tag !== "must fix" && !finding.accepted && members.length > FEW;
      return { group, isFolded: rank >= (isMinor ? 1 : SHOWN_OF_A_GROUP), ...pageFinding(finding, excerpts, sources) };
    }),
  );
  const caveats = [...groupBy(caveatsOf(result), ({ kind }) => kind)];
  const resolved = result.reReview?.resolved.map((one) => ({ place: placeText(one), text: printable(messageOf(one)) }));
  return {
    counts: countsOf(result),
    range: rangeOf(result.boundary),
    isPartial: result.status === "partial",
    tags: TAGS,
    groups: [
      ...causes.map((cause) => pageGroup(cause, excerpts)),
      { title: "Preexisting", source: "", counts: `${preexisting.length} for future work` },
    ],
    findings,
    howToAccept: howToAccept(result).join(" "),
    lists: [
      ...caveats.flatMap(([kind, items]) => listOf(CAVEAT_HEADINGS[kind], items)),
      ...listOf("Resolved since the last review", resolved),
    ],
    files: sources.files,
  };
}

function pageGroup({ anchor, blocking, accepted, folded }: Cause, excerpts: Excerpts): PageGroup {
  const counts = [
    blocking.length > 0 && `${blocking.length} must fix`,
    accepted.length > 0 && `${accepted.length} accepted`,
    folded.length > 0 && foldedText(folded),
  ];
  const isAdded = anchor && excerpts.isAdded(anchor.path, anchor.line);
  const [deleted] = anchor && !isAdded ? excerpts.deletedBefore(anchor.path, anchor.line) : [];
  const source = deleted
    ? `- ${sourceText(deleted)}`
    : anchor && `${isAdded ? "+ " : ""}${sourceText(excerpts.line(anchor.path, anchor.line))}`;
  return {
    title: anchor ? placeText(anchor) : "No one changed line",
    source: source ?? "",
    counts: counts.filter(Boolean).join(", "),
  };
}

function pageFinding(
  finding: ReportedFinding,
  excerpts: Excerpts,
  sources: Sources,
): Omit<PageFinding, "group" | "isFolded"> {
  const { fingerprint, verdict, tag, certain, severity, ruleId, tool, reason, ping, trace, entryPoints } = finding;
  return {
    id: fingerprint.replace(/^(.{12}).*:/, "$1-"),
    verdict,
    tag,
    certain,
    message: printable(finding.message ?? messageOf(finding)),
    place: placeText(finding),
    explanation: explanationOf(finding),
    acceptance: printable(acceptanceText(finding)),
    facts: [
      severity,
      ruleId,
      tool,
      reason,
      finding.effect,
      finding.origin?.kind,
      `key ${shortKey(finding.key)}`,
    ].flatMap((fact) => (fact ? printable(fact) : [])),
    stops: stopsOf(finding, excerpts).map((stop) => pageStop(stop, finding, sources)),
    origin: finding.origin && pageOrigin(finding.origin, sources),
    lists: [
      ...listOf(
        "Whom to ask",
        ping.map((person) => ({ place: "", text: printable(person) })),
      ),
      ...listOf(
        "The analyser's own trace",
        trace?.map((step) => ({ place: placeText(step), text: printable(step.message ?? "") })),
      ),
      ...listOf(
        "Entry points that reach it",
        entryPoints?.map((entry) => ({
          place: placeText(entry),
          text: printable(`${entry.isNew ? "new " : ""}${entryPointText(entry)}`),
        })),
      ),
    ],
  };
}

function pageStop(
  { path, line, change, step, isFinding }: PathStop,
  finding: ReportedFinding,
  sources: Sources,
): PageStop {
  const endLine = isFinding ? Math.min(finding.endLine ?? line, line + MAX_MARKED_LINES) : line;
  const context = isFinding ? CONTEXT_LINES.finding : CONTEXT_LINES.hop;
  const excerpt = [Math.max(1, line - context), endLine + context] as const;
  const symbol = isFinding ? finding.symbol : step?.caller;
  return {
    file: sources.include(path, ...excerpt),
    line,
    endLine,
    excerpt,
    change,
    isFinding,
    ...(symbol && { symbol: printable(symbol) }),
    ...(step && { hop: { text: printable(hopText(step)), isGuess: step.confidence === "guess" } }),
  };
}

function pageOrigin({ kind, flow }: Origin, sources: Sources): PageFinding["origin"] {
  const stops = (isOutside(kind) ? flow : []).map((step): PageStop => {
    const { path, line, symbol, checks } = step;
    const excerpt = [Math.max(1, line - 1), line + 1] as const;
    const hop = { text: printable([stepText(step), ...checks.map(checkText)].join("; ")), isGuess: false };
    const isFinding = step === flow.at(-1);
    return {
      file: sources.include(path, ...excerpt),
      line,
      endLine: line,
      excerpt,
      symbol: printable(symbol),
      hop,
      isFinding,
    };
  });
  return { title: `Its operands can come from ${ORIGIN_PHRASES[kind]}`, stops };
}

function listOf(title: string, items: PageList["items"] = []): PageList[] {
  return items.length > 0 ? [{ title, items }] : [];
}

/** The lines that some excerpt shows. */
class Sources {
  readonly files: PageFile[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #excerpts: Excerpts;

  constructor(excerpts: Excerpts) {
    this.#excerpts = excerpts;
  }

  /** Returns the file's index. */
  include(path: string, first: number, last: number): number {
    const index = remembered(this.#indexes, path, () => this.files.push({ path: printable(path), lines: {} }) - 1);
    const { lines } = this.files[index] as PageFile;
    for (let line = first; line <= last; line++) lines[line] ??= this.#diffAt(path, line);
    return index;
  }

  #diffAt(path: string, line: number): string[] {
    const shown = (text: string): string => printable(shortened(text, MAX_LINE_LENGTH).replaceAll("\t", "    "));
    const text = this.#excerpts.line(path, line);
    return [
      ...deletedLines({ path, line }, this.#excerpts, MAX_DELETED_LINES).map((deleted) => `-${shown(deleted)}`),
      ...(text === undefined ? [] : [`${this.#excerpts.isAdded(path, line) ? "+" : " "}${shown(text)}`]),
    ];
  }
}
