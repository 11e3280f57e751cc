// The change map for a reader whose attention is scarce: what the diff does not show, in no more bytes than the diff.
import { compareEffects } from "../../contract/effects.ts";
import type { NamedSymbol, Place } from "../../graph/steps.ts";
import { listed, shortened } from "../../support/abridge.ts";
import { addNew, groupBy } from "../../support/collections.ts";
import type { ChangeMap, MappedFile, MappedHunk } from "./change-map.ts";
import { isWidened } from "./neighbourhood.ts";

/** A one-line change still deserves its callers. */
const MIN_BYTES = 2048;
/** How many names a list shows. The worksheet takes the first with which it fits. */
const LIST_LENGTHS = [4, 2, 1];
const MAX_ITEM_LENGTH = 200;

const LEGEND =
  "What the diff does not show, for each change of behaviour. Lines are at head, but a guard's is at the merge base.";

export function worksheetOf({ files, limits }: ChangeMap, diffBytes: number): string {
  const caveat = limits.length > 0 ? ["The analysis is partial, so a list may lack entries."] : [];
  let room = Math.max(diffBytes, MIN_BYTES) - bytesOf([LEGEND, ...caveat, cutNote(Number.MAX_SAFE_INTEGER)]);
  const drafts = LIST_LENGTHS.map((length) => entriesOf(files, length));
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
function entriesOf(files: readonly MappedFile[], most: number): Entry[] {
  const told = new Set<string>();
  const once = (text: string): boolean => addNew(told, text);
  const list = (texts: readonly string[]): string => listed([...new Set(texts)].map(onOneLine), most);
  const row = (label: string, texts: readonly string[]): string[] =>
    texts.length > 0 ? [`  ${label}: ${list(texts)}`] : [];

  const entryOf = (path: string, hunks: readonly MappedHunk[]): Entry | never[] => {
    const [{ headLine, symbols, callers: { count = 0, first: calls = [] } = {}, tests = [], untested = [] }] =
      hunks as [MappedHunk];
    const guards = hunks
      .flatMap(({ deletedGuards }) => deletedGuards)
      .map(({ line, source }) => `${line} \`${source.trim()}\``);
    const widened = hunks
      .flatMap(({ newlyReaches }) => newlyReaches?.first ?? [])
      .filter(isWidened)
      .sort((a, b) => compareEffects(a.effect, b.effect) || a.hops - b.hops)
      .map((one) => (one.line > 0 ? `${one.symbol} (${placeOf(one)}, ${one.effect})` : `${one.path} (${one.effect})`))
      .filter(once);
    const rows = [
      ...row("guards changed or deleted", guards),
      ...row("removed", hunks.flatMap(({ removedSymbols }) => namesOf(removedSymbols)).filter(once)),
      ...row(
        "names files to read as well",
        hunks.flatMap(({ namedFiles = [] }) => namedFiles),
      ),
      ...row(widened.length > most ? "widens, among others" : "widens", widened.slice(0, most)),
      ...row(count > most ? `${count} calls, such as` : "called at", calls.slice(0, most).map(placeOf)),
      ...row(tests[0]?.certain ? "nearest test" : "no test surely reaches it; a guess", tests.slice(0, 1).map(placeOf)),
      ...row("no test is seen to reach", namesOf(untested)),
    ];
    const heading = `${onOneLine(path)}:${headLine}  ${list(namesOf(symbols))}`.trimEnd();
    return rows.length > 0
      ? { text: ["", heading, ...rows].join("\n"), isUrgent: guards.length + widened.length > 0 }
      : [];
  };
  return files.flatMap(({ path, hunks }) => {
    const bySymbols = groupBy(
      hunks.filter(({ kind }) => kind === "behaviour"),
      ({ symbols }) => namesOf(symbols).join(),
    );
    return [...bySymbols.values()].flatMap((group) => entryOf(path, group));
  });
}

function namesOf(symbols: readonly NamedSymbol[]): string[] {
  return symbols.map(({ symbol }) => symbol);
}

function placeOf({ path, line }: Place): string {
  return `${path}:${line}`;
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
