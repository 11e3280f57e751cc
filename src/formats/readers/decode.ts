// Bytes to plain text: encodings, byte order marks, line ends and colour codes end here.

import { isUtf8 } from "node:buffer";
import { DiffreachError } from "../../errors.ts";

export function decode(content: Buffer | string, sourceName: string): string {
  checkSize(content.length, sourceName);
  const text = typeof content === "string" ? content : decodeBytes(content, sourceName);
  // Concatenated reports have a byte order mark at the start of each.
  return text
    .replace(TERMINAL_CODE, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^\uFEFF+/gm, "");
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

function decodeBytes(bytes: Buffer, sourceName: string): string {
  const [first, second] = bytes;
  if ((first === 0x1f && second === 0x8b) || bytes.toString("latin1", 0, 4) === "PK\x03\x04") {
    throw new DiffreachError(`${sourceName} is compressed`, "Unpack it first.");
  }
  const utf16 = utf16Of(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  if (isUtf8(bytes)) return bytes.toString("utf8");
  // Compilers echo source lines as they are, so one Latin-1 comment must not spoil the lines around it.
  return bytes.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const raw = Buffer.from(run, "latin1");
    return isUtf8(raw) ? raw.toString("utf8") : run;
  });
}

/** Every format starts with an ASCII character, so a zero byte gives away UTF-16 that has no mark. */
export function utf16Of([first, second]: Buffer): "utf-16le" | "utf-16be" | undefined {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : undefined;
}

const ESCAPE = "\x1b";
const BELL = "\x07";
/** Colours and cursor moves, hyperlinks (GCC puts one on each option), and character set resets. */
const TERMINAL_CODE = new RegExp(
  String.raw`${ESCAPE}(?:\[[0-?]*[ -/]*[@-~]|\][^${ESCAPE}${BELL}\n]*(?:${BELL}|${ESCAPE}\\)|\(B)`,
  "g",
);
