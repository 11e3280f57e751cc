// The change map for a reader whose attention is scarce: what the diff does not show, in no more bytes than the diff.
import { compareEffects, DEFAULT_BLOCK_ON } from "../../contract/effects.ts";
import { listed, shortened } from "../../support/abridge.ts";
import { groupBy, uniqueBy } from "../../support/collections.ts";
import type { ChangeMap, MappedFile, MappedHunk } from "./change-map.ts";

/** A one-line change still deserves its callers. */
const MIN_BYTES = 2048;
/** How many names a list shows. The worksheet takes the first with which it fits. */
const LIST_LENGTHS = [5, 3, 1];
const MAX_ITEM_LENGTH = 200;

const LEGEND =
  "What the diff does not show, for each change of behaviour. Lines are at head, but a guard's is at the merge base.";

export function worksheetOf({ files, limits }: ChangeMap, diffBytes: number): string {
  const caveat = limits.length > 0 ? [`The analysis met ${limits.length} limits, so a list may lack entries.`] : [];
  let room = Math.max(diffBytes, MIN_BYTES) - bytesOf([LEGEND, ...caveat, cutNote(Number.MAX_SAFE_INTEGER)]);
  const drafts = LIST_LENGTHS.map((length) => files.flatMap((file) => entriesOf(file, length)));
  const entries = drafts.find((draft) => bytesOf(draft.map(({ text }) => text)) <= room) ?? drafts.at(-1) ?? [];
  const kept = new Set(
    entries
      .toSorted((a, b) => Number(b.isUrgent) - Number(a.isUrgent))
      .filter(({ text }) => {
        room -= bytesOf([text]);
        return room >= 0;
      }),
  );
  const shown = entries.flatMap((entry) => (kept.has(entry) ? entry.text : []));
  const cut = kept.size < entries.length ? [cutNote(entries.length - kept.size)] : [];
  return `${[LEGEND, ...caveat, ...shown, ...cut].join("\n")}\n`;
}

interface Entry {
  readonly text: string;
  /** It loses a guard, or widens old code. */
  readonly isUrgent: boolean;
}

/** The hunks of one function share their callers and tests, and so one entry. */
function entriesOf({ path, hunks }: MappedFile, most: number): Entry[] {
  const bySymbols = groupBy(
    hunks.filter(({ kind }) => kind === "behaviour"),
    ({ symbols }) => symbols.map(({ symbol }) => symbol).join(),
  );
  return [...bySymbols.values()].flatMap((group): Entry | never[] => {
    const all = <Item>(of: (hunk: MappedHunk) => readonly Item[] | undefined): Item[] =>
      group.flatMap((hunk) => of(hunk) ?? []);
    const list = (texts: readonly string[]): string => listed([...new Set(texts)].map(onOneLine), most);
    const row = (label: string, texts: readonly string[]): string[] =>
      texts.length > 0 ? [`  ${label}: ${list(texts)}`] : [];

    const guards = all((hunk) => hunk.deletedGuards).map(({ line, source }) => `${line} \`${source.trim()}\``);
    const widened = uniqueBy(
      all((hunk) => hunk.newlyReaches?.first),
      ({ symbol }) => symbol,
    )
      .filter(({ effect }) => DEFAULT_BLOCK_ON.includes(effect))
      .sort((a, b) => compareEffects(a.effect, b.effect) || a.hops - b.hops);
    const { count = 0, first: callers = [] } = group[0]?.callers ?? {};
    const rows = [
      ...row("guards changed or deleted", guards),
      ...row(
        "removed",
        all((hunk) => hunk.removedSymbols).map(({ symbol }) => symbol),
      ),
      ...row(
        "widens",
        widened.map(({ path, line, symbol, effect }) => `${symbol} (${path}:${line}, ${effect})`),
      ),
      ...row(
        count > callers.length ? `${count} calls, among them` : "called at",
        callers.map(({ path, line }) => `${path}:${line}`),
      ),
      ...row(
        "nearest test",
        all((hunk) => hunk.tests)
          .slice(0, 1)
          .map(({ path, line }) => `${path}:${line}`),
      ),
      ...row(
        "no test is seen to reach",
        all((hunk) => hunk.untested).map(({ symbol }) => symbol),
      ),
    ];
    const names = list(all((hunk) => hunk.symbols).map(({ symbol }) => symbol));
    const heading = `${onOneLine(path)}:${group[0]?.headLine}  ${names}`.trimEnd();
    return rows.length > 0
      ? { text: ["", heading, ...rows].join("\n"), isUrgent: guards.length + widened.length > 0 }
      : [];
  });
}

function cutNote(count: number): string {
  return `\n${count} more entries are left out for length. The change map has all.`;
}

function onOneLine(text: string): string {
  return shortened(text.replace(/\p{Cc}/gu, " "), MAX_ITEM_LENGTH);
}

function bytesOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}
