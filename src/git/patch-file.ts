// Reads a patch as people save it. What an editor or terminal did shows in its headers; its content is any bytes.
import { readFileSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { DiffreachError } from "../support/errors.ts";
import { decodeText, withLineFeeds } from "../support/user-text.ts";

export interface Patch {
  /** The file's name, quoted for messages. */
  readonly name: string;
  readonly content: Buffer;
  /** What `git apply` must be told about the way it was made. */
  readonly options: readonly string[];
}

export const REMAKE = "make one with `git diff --binary BASE > change.patch`";

const ESCAPE = "\x1b";
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*m`, "g");
const COLOURED_HUNK = new RegExp(`^(?:${COLOUR.source})+(?:@@ |diff )`, "m");

export function readPatch(file: string): Patch {
  const name = JSON.stringify(file);
  const saved = readBytes(file, name);
  // One character for each byte, so that a file in any encoding is patched with its own bytes.
  let text = withLineFeeds((getBOMEncoding(saved) ? Buffer.from(decodeText(saved)) : saved).toString("latin1"));
  if (text.slice(0, 2).includes("\0")) {
    throw new DiffreachError(
      `${name} is binary, or UTF-16 without a byte order mark`,
      `Save it as UTF-8, or ${REMAKE}.`,
    );
  }
  if (COLOURED_HUNK.test(text)) text = text.replace(COLOUR, "");
  if (/^(?:diff --git |@@ -\d)[^\n]*\r\n/.test(text.slice(Math.max(text.search(/^(?:diff --git |@@ -\d)/m), 0)))) {
    text = text.replaceAll("\r\n", "\n");
  }
  const whole = text.trim() === "" ? "" : text.endsWith("\n") ? text : `${text}\n`;
  return { name, content: Buffer.from(whole, "latin1"), options: optionsFor(whole) };
}

function readBytes(file: string, name: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    throw new DiffreachError(`cannot read the patch ${name} (${error.code})`, `Check its path, or ${REMAKE}.`);
  }
}

function optionsFor(text: string): string[] {
  const hasPrefixes = !/^diff --git (.+) \1$/m.test(text);
  // Left to itself, git would put lines that come with no context at the end of the file.
  const hasContext = /^(@@ |[-+])[^\n]*\n /m.test(text.slice(Math.max(text.search(/^@@ /m), 0)));
  return ["--whitespace=nowarn", hasPrefixes ? "-p1" : "-p0", ...(hasContext ? [] : ["--unidiff-zero"])];
}
