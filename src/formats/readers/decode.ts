// A report's bytes as plain text, without the colour codes of a terminal.

import { DiffreachError } from "../../support/errors.ts";
import { plainText } from "../../support/user-text.ts";

export function decode(content: Buffer | string, sourceName: string): string {
  checkSize(content.length, sourceName);
  if (typeof content !== "string" && COMPRESSED.test(content.toString("hex", 0, 4))) {
    throw new DiffreachError(`${sourceName} is compressed`, "Unpack it first.");
  }
  const text = plainText(content);
  if (text.slice(0, 2).includes("\0")) {
    throw new DiffreachError(`${sourceName} is binary, or UTF-16 without a byte order mark`, "Save it as UTF-8.");
  }
  return text.replace(TERMINAL_CODE, "");
}

/** Half of the longest string that Node can hold, and room for several hundred thousand SARIF results. */
export const MAX_INPUT_BYTES = 256 * 1024 * 1024;

export function checkSize(bytes: number, sourceName: string): void {
  if (bytes <= MAX_INPUT_BYTES) return;
  throw new DiffreachError(
    `${sourceName} is larger than ${MAX_INPUT_BYTES / 1024 / 1024} MiB`,
    "Split the report into several files and pass them all: the limit is per file.",
  );
}

/** How gzip and zip files start. */
const COMPRESSED = /^(?:1f8b|504b0304)/;

const ESCAPE = "\x1b";
const BELL = "\x07";
/** Colours and cursor moves, hyperlinks (GCC puts one on each option), and character set resets. */
const TERMINAL_CODE = new RegExp(
  String.raw`${ESCAPE}(?:\[[0-?]*[ -/]*[@-~]|\][^${ESCAPE}${BELL}\n]*(?:${BELL}|${ESCAPE}\\)|\(B)`,
  "g",
);
