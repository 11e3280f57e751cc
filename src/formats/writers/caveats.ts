// What a reader must know beside the verdicts. No format may drop these without a word.

import type { Classification } from "../../classify/result.ts";
import { shortened } from "../../support/abridge.ts";
import { counted, placeText, printable } from "../terminal.ts";
import { notesOf, whyUnplaced } from "../wording.ts";
import { messageOf } from "./message.ts";

export interface Caveat {
  readonly kind: "note" | "unplaced" | "limit";
  /** `path:line`, or empty. The path of an unplaced finding is not one in the tree. */
  readonly place: string;
  readonly text: string;
}

export const CAVEAT_HEADINGS: Record<Caveat["kind"], string> = {
  note: "Notes",
  unplaced: "Findings that could not be placed, and have no verdict",
  limit: "Limits of the analysis",
};

const MAX_LISTED = 10;
const MAX_LENGTH = 300;

export function caveatsOf(result: Classification): Caveat[] {
  const { unplaced, limits } = result;
  const caveat = (kind: Caveat["kind"], text: string, path = "", line?: number): Caveat => ({
    kind,
    place: shortened(placeText({ path, line }), MAX_LENGTH),
    text: printable(text),
  });
  return [
    ...notesOf(result).map((note) => caveat("note", note)),
    ...unplaced.map((finding) => {
      const text = `${shortened(messageOf(finding), MAX_LENGTH)} (${whyUnplaced(finding)})`;
      return caveat("unplaced", text, finding.path, finding.line);
    }),
    ...limits.map(({ message, path, line }) => caveat("limit", message, path, line)),
  ];
}

export function caveatText({ kind, place, text }: Caveat): string {
  return shortened([kind, place, text].filter(Boolean).join(": "), 3 * MAX_LENGTH);
}

/** For a log: the totals, then the first few. */
export function caveatLines(result: Classification): string[] {
  const { unplaced, limits, status } = result;
  const totals = `${counted(unplaced.length, "unplaced finding")} and ${counted(limits.length, "limit")}`;
  const caveats = caveatsOf(result);
  return [
    ...(status === "partial" ? [`The result is partial, with ${totals}.`] : []),
    ...caveats.slice(0, MAX_LISTED).map(caveatText),
    ...(caveats.length > MAX_LISTED ? [leftOut(caveats.length - MAX_LISTED)] : []),
  ];
}

export function leftOut(count: number): string {
  return `${count} more did not fit; --format json lists all.`;
}
