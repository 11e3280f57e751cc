// Reads a file of any length line by line.
import { createReadStream } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { causeOf, DiffreachError } from "../../support/errors.ts";
import { checkSize, decode } from "../readers/decode.ts";

export interface Line {
  readonly text: string;
  /** From 1. */
  readonly number: number;
}

export const LINE_FEED = 0x0a;

/** The lines that are not blank, trimmed. `-` is standard input. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  let number = 0;
  for await (const bytes of wholeLines(file)) {
    for (const text of decode(bytes, nameOf(file)).replace(/\n$/, "").split("\n")) {
      number += 1;
      if (text.trim() !== "") yield { text: text.trim(), number };
    }
  }
}

export function nameOf(file: string): string {
  return file === "-" ? "standard input" : file;
}

/** The content, cut only at line feeds, and therefore never within a character. */
async function* wholeLines(file: string): AsyncGenerator<Buffer> {
  let unfinished: Buffer[] = [];
  let size = 0;
  for await (const chunk of asUtf8(chunksOf(file))) {
    const end = chunk.lastIndexOf(LINE_FEED) + 1;
    if (end > 0) {
      yield Buffer.concat([...unfinished, chunk.subarray(0, end)]);
      [unfinished, size] = [[], 0];
    }
    unfinished.push(chunk.subarray(end));
    size += chunk.length - end;
    checkSize(size, `a line of ${nameOf(file)}`);
  }
  yield Buffer.concat(unfinished);
}

/** What `decodeText` does, for a stream. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? "utf-8");
    yield Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === "-" ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new DiffreachError(`cannot read ${nameOf(file)}: ${causeOf(error)}`, "Check the file's name.");
  }
}
