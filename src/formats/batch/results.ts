// A file of results, which only ever grows by whole lines, so that a killed run can go on from it.
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import type { BatchLine } from "../../batch/entries.ts";
import { causeOf, DiffreachError } from "../../support/errors.ts";
import { toJsonLines } from "../json.ts";
import { isRecord } from "../readers/field.ts";
import { LINE_FEED, nameOf, readLines } from "./lines.ts";

/** How our lines start, unlike those of a corpus. */
const LINE_START = /^\{"id":(?:"(?:[^"\\]|\\.)*"|[^,]*),"(?:result|error)":/;

export class ResultsFile {
  readonly #path: string;
  readonly #descriptor: number;

  /** Creates the file if need be. `fresh` empties it; otherwise only a half-written last line is dropped. */
  constructor(path: string, { fresh = false } = {}) {
    this.#path = path;
    this.#descriptor = this.#guarded(() => openSync(path, "a+"));
    const { size } = fstatSync(this.#descriptor);
    if (size === 0) return;
    // A slip of the hand must not cut some other file short.
    if (!startsLikeResults(this.#read(0, Math.min(size, 2 ** 16)).toString())) {
      this.close();
      throw notResults(path);
    }
    ftruncateSync(this.#descriptor, fresh ? 0 : this.#endOfLastLine(size));
  }

  /** The lines that are there already. Read them all before the first `append`. */
  async *stored(): AsyncGenerator<BatchLine> {
    if (fstatSync(this.#descriptor).size > 0) yield* readResults(this.#path);
  }

  append(line: BatchLine): void {
    this.#guarded(() => writeFileSync(this.#descriptor, toJsonLines([line])));
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #endOfLastLine(size: number): number {
    for (let end = size; end > 0; ) {
      const start = Math.max(0, end - 2 ** 16);
      const found = this.#read(start, end).lastIndexOf(LINE_FEED);
      if (found >= 0) return start + found + 1;
      end = start;
    }
    return 0;
  }

  #read(start: number, end: number): Buffer {
    const bytes = Buffer.alloc(end - start);
    readSync(this.#descriptor, bytes, 0, bytes.length, start);
    return bytes;
  }

  #guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new DiffreachError(
        `cannot write ${this.#path}: ${causeOf(error)}`,
        "Check its folder and the free space, and run the same command again.",
      );
    }
  }
}

export async function* readResults(file: string): AsyncGenerator<BatchLine> {
  for await (const { text, number } of readLines(file)) {
    const line = parsedOrUndefined(text);
    if (!isBatchLine(line)) throw notResults(`${nameOf(file)}, line ${number},`);
    yield line;
  }
}

function startsLikeResults(text: string): boolean {
  const isCutWithinId = '{"id":'.startsWith(text.slice(0, 6)) && !/[\n}]/.test(text);
  return isCutWithinId || LINE_START.test(text);
}

function parsedOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isBatchLine(line: unknown): line is BatchLine {
  if (!isRecord(line) || line.id === undefined) return false;
  return typeof line.error === "string" || (isRecord(line.result) && "status" in line.result);
}

function notResults(where: string): DiffreachError {
  return new DiffreachError(
    `${where} does not hold results of \`diffreach batch\``,
    "Check the file's name. If its run was interrupted, finish that by running it again with --out.",
  );
}
