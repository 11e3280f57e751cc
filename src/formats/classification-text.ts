// Verdicts for a person at a terminal: counts first, then each introduced finding with the path that proves it.

import type { Classification, ClassifiedFinding, EntryPoint, Excerpts } from "../classify/result.ts";
import type { Finding } from "../contract/findings.ts";
import type { Place, Step } from "../graph/steps.ts";
import { shortened } from "../support/abridge.ts";
import { remarkOn } from "./edges.ts";
import { limitLines } from "./limits.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";
import { countsOf, explanationOf, rangeOf } from "./wording.ts";

/** Of what is not introduced, unless all is asked for. */
const MAX_LISTED = 10;
const MAX_SOURCE_LENGTH = 110;

export interface TextOptions {
  readonly palette: Palette;
  readonly excerpts: Excerpts;
  /** Cut no list short. */
  readonly all?: boolean;
}

export function classificationText(result: Classification, options: TextOptions): string {
  const { bold, dim, yellow } = options.palette;
  const { findings, unplaced, reReview } = result;
  const reported = findings.filter(({ inScope }) => inScope !== false);
  const withVerdict = (wanted: string): ClassifiedFinding[] => reported.filter(({ verdict }) => verdict === wanted);
  const section = <Item>(title: string, items: readonly Item[], linesOf: (item: Item) => string[]): string[] =>
    items.length > 0 ? ["", bold(title), ...listLines(items, linesOf, options)] : [];
  const brief = (finding: Finding, remark: string | null = null): string =>
    `  ${[options.palette.cyan(placeText(finding)), titleOf(finding), remark && dim(printable(remark))].filter(Boolean).join("  ")}`;

  return textOf([
    `${bold(countsOf(result))}  ${dim(rangeOf(result.boundary))}${result.status === "partial" ? `  ${yellow("partial")}` : ""}`,
    ...[...result.notes, ...(reReview?.why ? [`The whole change is in scope: ${reReview.why}.`] : [])].map((note) =>
      yellow(printable(note)),
    ),
    ...withVerdict("introduced").flatMap((finding) => ["", ...introducedLines(finding, options)]),
    ...section("Preexisting (future work)", withVerdict("preexisting"), (finding) => [
      brief(finding, finding.symbol && `in ${finding.symbol}`),
      ...entryPointLines(finding.entryPoints, options),
    ]),
    ...section("Resolved since the last review", reReview?.resolved ?? [], (finding) => [brief(finding)]),
    ...section("Unplaced", unplaced, (finding) => [
      brief(finding, [finding.why, finding.candidates?.join(", ")].filter(Boolean).join(": ")),
    ]),
    ...limitLines(result.limits, options.palette),
  ]);
}

function introducedLines(finding: ClassifiedFinding, options: TextOptions): string[] {
  const { bold, dim, red, yellow, cyan } = options.palette;
  const tag = (finding.tag === "must fix" ? red : yellow)(bold(finding.tag));
  const where = finding.symbol ? `in ${printable(finding.symbol)}: ` : "";
  return [
    [tag, cyan(placeText(finding)), titleOf(finding)].filter(Boolean).join("  "),
    `  ${where}${(finding.certain ? String : yellow)(explanationOf(finding))} ${dim(`[${finding.reason}]`)}`,
    ...pathLines(finding, options),
    ...(finding.ping.length > 0 ? [`  ask ${printable(finding.ping.join(", "))}`] : []),
    ...entryPointLines(finding.entryPoints, options),
  ];
}

/** From the changed place, hop by hop, to the finding's own line. */
function pathLines({ path, line, anchor, chain }: ClassifiedFinding, { palette, excerpts }: TextOptions): string[] {
  const own: (Place | Step)[] = [...chain, ...(line ? [{ path, line }] : [])];
  const isShown = (place: Place): boolean => own.some((row) => row.path === place.path && row.line === place.line);
  const rows: (Place | Step)[] = anchor && line && !isShown(anchor) ? [anchor, ...own] : own;
  const width = Math.max(...rows.map((row) => placeText(row).length));
  return rows.flatMap((row, i) => {
    const isAdded = excerpts.isAdded(row.path, row.line);
    const deleted = row === anchor && !isAdded ? excerpts.deletedBefore(row.path, row.line) : [];
    const isCut = deleted.length > 0;
    const text = isCut ? deleted.map((each) => each.trim()).join(" ") : (excerpts.line(row.path, row.line) ?? "");
    const source = printable(shortened(text.trim(), MAX_SOURCE_LENGTH));
    const marker = isAdded ? palette.green("+") : isCut ? palette.red("-") : " ";
    const isRepeat = rows[i - 1]?.path === row.path && rows[i - 1]?.line === row.line;
    const site = isRepeat ? [] : [`  ${marker} ${palette.cyan(placeText(row).padEnd(width))}  ${source}`];
    if (!isStep(row)) return site;
    const hop = row.kind === "wiring" ? `${row.caller} -> ${row.callee}` : `-> ${row.callee}`;
    return [...site, `    ${" ".repeat(width)}    ${palette.dim(printable(hop))}${remarkOn(row, palette)}`];
  });
}

function isStep(row: Place): row is Step {
  return "callee" in row;
}

function entryPointLines(entryPoints: readonly EntryPoint[] | undefined, options: TextOptions): string[] {
  if (!entryPoints) return [];
  const fresh = entryPoints.filter(({ isNew }) => isNew).length;
  return [
    `    reached from ${counted(entryPoints.length, "entry point")}${fresh > 0 ? `, ${fresh} new` : ""}`,
    ...listLines(
      entryPoints,
      ({ isNew, kind, symbol, certain }) => [
        `    ${isNew ? options.palette.green("+") : " "} ${kind} ${printable(symbol)}${certain ? "" : " (uncertain)"}`,
      ],
      options,
    ),
  ];
}

function listLines<Item>(
  items: readonly Item[],
  linesOf: (item: Item) => string[],
  { all, palette }: TextOptions,
): string[] {
  if (all || items.length <= MAX_LISTED) return items.flatMap(linesOf);
  return [
    ...items.slice(0, MAX_LISTED).flatMap(linesOf),
    palette.dim(`  and ${items.length - MAX_LISTED} more; --all lists them`),
  ];
}

function titleOf({ message, ruleId }: Finding): string {
  return printable([message, ruleId && `[${ruleId}]`].filter(Boolean).join(" "));
}
