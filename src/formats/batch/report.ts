// A run's score and a comparison of two runs, for a terminal.

import type { RunComparison } from "../../batch/compare.ts";
import type { EntryId } from "../../batch/entries.ts";
import type { Accuracy, Score } from "../../batch/score.ts";
import { capped } from "../../support/abridge.ts";
import { counted, placeText, printable, textOf } from "../terminal.ts";

const MAX_LISTED = 25;

export function scoreText(score: Score): string {
  const { changes, partial, failures, findings, introduced, uncertain, doubt } = score;
  const verdicts = `${introduced} introduced, ${findings - introduced} preexisting`;
  return textOf([
    `${counted(changes, "change")}: ${changes - failures.length} answered (${partial} partial), ${failures.length} failed`,
    ...(findings > 0
      ? [`${counted(findings, "finding")}: ${verdicts}; ${uncertain} uncertain (${percent(doubt)})`]
      : []),
    ...(score.labelled > 0 ? ["", ...accuracyTable(score)] : []),
    ...section("Disagreements", score.disagreements, ({ id, expected, got, reason, ...place }) => {
      return `${idText(id)}  ${placeText(place)}  expected ${expected}, got ${got}${reason ? ` (${reason})` : ""}`;
    }),
    ...section("Failures", failures, ({ id, error, remedy }) => `${idText(id)}  ${printable(`${error}. ${remedy}`)}`),
  ]);
}

export function comparisonText({ changes, differences, onlyBefore, onlyAfter }: RunComparison): string {
  const groups = (["worse", "better", undefined] as const).map((wanted) =>
    differences.filter(({ effect }) => effect === wanted),
  );
  const [worse = [], better = []] = groups;
  return textOf([
    `${counted(changes, "change")} in both runs: ${counted(differences.length, "difference")}, ` +
      `${better.length} for the better and ${worse.length} for the worse`,
    ...["Worse", "Better", "Other differences"].flatMap((title, i) =>
      section(title, groups[i] ?? [], ({ id, path, line, before, after }) => {
        const place = path === undefined ? [] : [placeText({ path, line })];
        return [idText(id), ...place, printable(`${before} -> ${after}`)].join("  ");
      }),
    ),
    ...section("Only in the first run", onlyBefore, idText),
    ...section("Only in the second run", onlyAfter, idText),
  ]);
}

function accuracyTable({ labelled, diffreach, addedLinesOnly }: Score): string[] {
  const row = (name: string, cells: readonly (string | number)[]): string =>
    name.padEnd(18) + cells.map((cell) => String(cell).padStart(14)).join("");
  const cellsOf = ({ precision, recall, caught, missed, falseAlarms }: Accuracy): (string | number)[] => [
    percent(precision),
    percent(recall),
    caught,
    missed,
    falseAlarms,
  ];
  return [
    row(`${labelled} labelled`, ["precision", "recall", "caught", "missed", "false alarms"]),
    row("diffreach", cellsOf(diffreach)),
    row("added lines only", cellsOf(addedLinesOnly)),
  ];
}

function section<Item>(title: string, items: readonly Item[], describe: (item: Item) => string): string[] {
  if (items.length === 0) return [];
  const lines = capped(items.map(describe), MAX_LISTED, (rest) => `and ${rest} more, which --format json lists`);
  return ["", `${title}:`, ...lines.map((line) => `  ${line}`)];
}

function idText(id: EntryId): string {
  return printable(String(id));
}

function percent(share: number | null): string {
  return share === null ? "-" : `${(100 * share).toFixed(1)}%`;
}
