// Verdicts for a person at a terminal: what blocks, under the changed line responsible, and then counts of the rest.
// However many findings there are, it fits a screen or two unless all is asked for.

import type { Classification, ClassifiedFinding, EntryPoint, Excerpts } from "../classify/result.ts";
import type { Finding } from "../contract/findings.ts";
import { shortKey } from "../contract/keys.ts";
import { compareOrigins } from "../contract/origins.ts";
import { listed, shortened } from "../support/abridge.ts";
import { groupBy } from "../support/collections.ts";
import { type Cause, causesOf, isHarmless } from "./causes.ts";
import { limitLines } from "./limits.ts";
import { inputText, ORIGIN_PHRASES } from "./origins.ts";
import { isOnAnchor, pathTree, sourceText } from "./path-tree.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";
import {
  acceptanceText,
  countsOf,
  entryPointText,
  explanationOf,
  foldedText,
  howToAccept,
  notesOf,
  rangeOf,
  restText,
  whyUnplaced,
} from "./wording.ts";

/** Causes are written out until they have taken this many lines. */
const LINES_FOR_CAUSES = 50;
/** Up to this many blockers are all shown. Of more, each cause shows a few. */
const FEW_BLOCKERS = 8;
const SHOWN_OF_A_CAUSE = 3;
const MAX_LISTED = 6;
const MAX_ENTRY_POINTS = 10;
const MAX_MESSAGE_LENGTH = 300;

export interface TextOptions {
  readonly palette: Palette;
  readonly excerpts: Excerpts;
  /** Fold nothing, and cut no list short. */
  readonly all?: boolean;
  /** How the reader asks for that. Default: `--all`. */
  readonly allFlag?: string;
}

export function classificationText(result: Classification, options: TextOptions): string {
  const { bold, dim, yellow } = options.palette;
  const { findings, unplaced, reReview } = result;
  const causes = causesOf(findings);
  const preexisting = findings.filter(({ verdict, inScope }) => verdict === "preexisting" && inScope !== false);
  // One finding is a question about that finding, and deserves its path whatever the answer.
  const isUnfolded = options.all || findings.length === 1;
  return textOf([
    `${bold(countsOf(result))}  ${dim(rangeOf(result.boundary))}${result.status === "partial" ? `  ${yellow("partial")}` : ""}`,
    ...notesOf(result).map((note) => yellow(printable(note))),
    ...(isUnfolded
      ? causes.flatMap((cause) => ["", ...treeOf(cause.findings, options)])
      : [...blockingLines(causes, options), ...acceptedLines(causes, options), ...foldedLines(causes, options)]),
    ...preexistingLines(preexisting, options),
    ...section("Resolved since the last review", reReview?.resolved ?? [], (one) => briefOf(one, "", options), options),
    ...section("Unplaced", unplaced, (one) => briefOf(one, whyUnplaced(one), options), options),
    ...limitLines(result.limits, options.palette),
    ...(causes[0]?.blocking.length ? ["", ...howToAccept(result).map(dim)] : []),
  ]);
}

function blockingLines(causes: readonly Cause[], options: TextOptions): string[] {
  const { dim, red } = options.palette;
  const blocked = causes.filter(({ blocking }) => blocking.length > 0);
  const areFew = blocked.flatMap(({ blocking }) => blocking).length <= FEW_BLOCKERS;
  const lines: string[] = [];
  const undrawn: Cause[] = [];
  for (const cause of blocked) {
    if (!areFew && lines.length >= LINES_FOR_CAUSES) {
      undrawn.push(cause);
      continue;
    }
    const shown = areFew ? cause.blocking : cause.blocking.slice(0, SHOWN_OF_A_CAUSE);
    const rest = restText(cause, shown);
    lines.push("", ...treeOf(shown, options), ...(rest ? [dim(`  also ${rest}; ${allFlag(options)} lists them`)] : []));
  }
  const lineOf = (cause: Cause): string => {
    const { blocking, folded, lead } = cause;
    const count = blocking.length > 1 ? `${blocking.length} must fix, first` : "must fix";
    const more = folded.length > 0 ? dim(`; ${foldedText(folded)}`) : "";
    return `${rootOf(cause, options)}${red(count)}  ${findingLine(lead, options)}  ${dim(`key ${shortKey(lead.key)}`)}${more}`;
  };
  return [...lines, ...section("Also blocking", undrawn, lineOf, options, "changed line")];
}

function acceptedLines(causes: readonly Cause[], options: TextOptions): string[] {
  const groups = causes.flatMap((cause) =>
    [...groupBy(cause.accepted, acceptanceText)].map(([why, findings]) => ({ cause, why, findings })),
  );
  const linesOf = ({ cause, why, findings }: (typeof groups)[number]): string[] => {
    const [only, other] = findings;
    const what = only && !other ? findingLine(only, options) : listed(findings.map(placeText), 3);
    return [`${rootOf(cause, options)}${what}`, `    ${printable(why)}`];
  };
  return section("Accepted", groups, linesOf, options);
}

function foldedLines(causes: readonly Cause[], options: TextOptions): string[] {
  const quiet = causes.filter(({ blocking, folded }) => blocking.length === 0 && folded.length > 0);
  const lineOf = (cause: Cause): string => {
    const { folded } = cause;
    const [first] = folded;
    // What the change wrote or really reaches is worth a name, though it is minor.
    const named =
      first && !isHarmless(first) ? [`${options.palette.yellow(first.tag)}  ${findingLine(first, options)}`] : [];
    const rest = folded.slice(named.length);
    return rootOf(cause, options) + [...named, ...(rest.length > 0 ? [foldedText(rest)] : [])].join("; ");
  };
  return section(`Not blocking (${allFlag(options)} shows their paths)`, quiet, lineOf, options, "changed line");
}

/** A few are listed. Of many, the first few would say nothing. */
function preexistingLines(findings: readonly ClassifiedFinding[], options: TextOptions): string[] {
  if (
    findings.length > MAX_LISTED &&
    !options.all &&
    !findings[0]?.entryPoints &&
    !findings.some(({ origin }) => origin)
  ) {
    return [
      "",
      `${options.palette.bold("Preexisting (future work)")}: ${findings.length}; ${allFlag(options)} lists them`,
    ];
  }
  const linesOf = (finding: ClassifiedFinding): string[] => [
    briefOf(finding, finding.symbol ? `in ${finding.symbol}` : "", options),
    ...[...originLines(finding, options), ...entryPointLines(finding.entryPoints, options)].map(
      (line) => `    ${line}`,
    ),
  ];
  const ranked = findings.toSorted((a, b) => compareOrigins(a.origin?.kind, b.origin?.kind));
  return section("Preexisting (future work)", ranked, linesOf, options);
}

function treeOf(findings: readonly ClassifiedFinding[], options: TextOptions): string[] {
  const people = [...new Set(findings.flatMap(({ ping }) => ping))];
  return [
    ...pathTree(findings, { ...options, leafOf: (finding) => leafOf(finding, options) }),
    ...(people.length > 0 ? [`  ask ${printable(listed(people, options.all ? people.length : MAX_LISTED))}`] : []),
  ];
}

function leafOf(finding: ClassifiedFinding, options: TextOptions): string[] {
  const { palette, excerpts } = options;
  const { bold, dim, red, yellow, cyan } = palette;
  const { path, line, tag, symbol, accepted, certain, reason, effect, key } = finding;
  const label = accepted ? bold("accepted") : (tag === "must fix" ? red : yellow)(bold(tag));
  const source = line && !isOnAnchor(finding, excerpts) ? sourceText(excerpts.line(path, line)) : "";
  // At the end of a path, the last hop has named the symbol.
  const where = symbol && finding.chain.length === 0 ? `in ${printable(symbol)}: ` : "";
  return [
    [label, cyan(placeText(finding)), titleOf(finding, options)].filter(Boolean).join("  "),
    ...(source ? [source] : []),
    `${where}${(certain ? String : yellow)(explanationOf(finding))}  ${dim(`[${reason}, ${effect}] key ${shortKey(key)}`)}`,
    ...originLines(finding, options),
    ...(accepted ? [printable(acceptanceText(finding))] : []),
    ...entryPointLines(finding.entryPoints, options),
  ];
}

/** The start of a cause's one line. */
function rootOf({ anchor }: Cause, { palette }: TextOptions): string {
  return anchor ? `  ${palette.cyan(placeText(anchor))}  ` : "  ";
}

/** It follows `rootOf`, so a place is named only if it is another. */
function findingLine(finding: ClassifiedFinding, options: TextOptions): string {
  const title = titleOf(finding, options);
  const isNamed = finding.anchor !== null && placeText(finding.anchor) === placeText(finding);
  return [isNamed ? "" : options.palette.cyan(placeText(finding)), title].filter(Boolean).join("  ");
}

function briefOf(finding: Finding, remark: string, options: TextOptions): string {
  const { cyan, dim } = options.palette;
  return `  ${[cyan(placeText(finding)), titleOf(finding, options), remark && dim(printable(remark))].filter(Boolean).join("  ")}`;
}

/** Outside input is always told. A blocker has its origin unasked, so the others are told only of the rest. */
function originLines({ origin, tag }: ClassifiedFinding, { palette }: TextOptions): string[] {
  const input = inputText(origin);
  if (input) return [palette.red(printable(input))];
  return origin && tag !== "must fix" ? [`its operands come from ${ORIGIN_PHRASES[origin.kind]}`] : [];
}

function entryPointLines(entryPoints: readonly EntryPoint[] | undefined, options: TextOptions): string[] {
  if (!entryPoints) return [];
  const fresh = entryPoints.filter(({ isNew }) => isNew).length;
  const lineOf = (entry: EntryPoint): string =>
    `${entry.isNew ? options.palette.green("+") : " "} ${printable(entryPointText(entry))}`;
  return [
    `reached from ${counted(entryPoints.length, "entry point")}${fresh > 0 ? `, ${fresh} new` : ""}`,
    ...listLines(entryPoints, lineOf, MAX_ENTRY_POINTS, options),
  ];
}

type LinesOf<Item> = (item: Item) => string | string[];

function section<Item>(
  title: string,
  items: readonly Item[],
  linesOf: LinesOf<Item>,
  options: TextOptions,
  noun?: string,
): string[] {
  return items.length > 0
    ? ["", options.palette.bold(title), ...listLines(items, linesOf, MAX_LISTED, options, noun)]
    : [];
}

function listLines<Item>(
  items: readonly Item[],
  linesOf: LinesOf<Item>,
  most: number,
  options: TextOptions,
  noun?: string,
): string[] {
  if (options.all || items.length <= most + 1) return items.flatMap(linesOf);
  const rest = items.length - most;
  const more = noun ? counted(rest, `more ${noun}`) : `${rest} more`;
  return [
    ...items.slice(0, most).flatMap(linesOf),
    options.palette.dim(`  and ${more}; ${allFlag(options)} lists them`),
  ];
}

function titleOf({ message = "", ruleId }: Finding, { all }: TextOptions): string {
  return printable(
    [all ? message : shortened(message, MAX_MESSAGE_LENGTH), ruleId && `[${ruleId}]`].filter(Boolean).join(" "),
  );
}

function allFlag({ allFlag = "--all" }: TextOptions): string {
  return allFlag;
}
