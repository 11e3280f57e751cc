// Reads the output of `git diff-tree -z --raw -p --full-index`. Names come from the raw part, where they are never
// quoted, and each patch is known by its blob ids, so no file header is ever parsed.
import { DiffreachError } from "../support/errors.ts";
import { splitRecords } from "./paths.ts";
import type { Hunk } from "./types.ts";

export interface Diff {
  /** The old path of each renamed file, by its new path. */
  readonly renames: ReadonlyMap<string, string>;
  /** By `blobPair`. A pair that differs only in line endings is absent. */
  readonly contents: ReadonlyMap<string, readonly Hunk[] | "binary">;
}

export function readDiff(output: Buffer): Diff {
  if (output.length === 0) return { renames: new Map(), contents: new Map() };
  // An empty record separates the two parts.
  const separator = output.indexOf("\0\0");
  const rawEnd = separator < 0 ? output.length : separator + 1;
  return { renames: readRenames(output.subarray(0, rawEnd)), contents: readPatches(output.subarray(rawEnd + 1)) };
}

/** Names a comparison of two blobs. A side is undefined where there is no file. */
export function blobPair(base: string | undefined, head: string | undefined): string {
  return `${base ?? ""}..${head ?? ""}`;
}

function readRenames(raw: Buffer): Map<string, string> {
  const renames = new Map<string, string>();
  const records = splitRecords(raw).values();
  for (const record of records) {
    const status = /^:\d{6} \d{6} [0-9a-f]+ [0-9a-f]+ ([ADMRT])\d*$/.exec(record)?.[1];
    const oldPath = records.next().value;
    const newPath = status === "R" ? records.next().value : oldPath;
    if (!status || !oldPath || !newPath) throw malformed("a file record is incomplete");
    if (status === "R") renames.set(newPath, oldPath);
  }
  return renames;
}

function readPatches(patches: Buffer): Map<string, Hunk[] | "binary"> {
  const contents = new Map<string, Hunk[] | "binary">();
  const lines = lineStarts(patches);
  let file: { pair: string; hunks: Hunk[] } | undefined;
  for (const line of lines) {
    const oids = /^index (?:0+|([0-9a-f]+))\.\.(?:0+|([0-9a-f]+))(?: \d+)?$/.exec(line);
    if (oids) {
      file = { pair: blobPair(oids[1], oids[2]), hunks: [] };
      contents.set(file.pair, file.hunks);
    } else if (line.startsWith("diff --git ")) {
      file = undefined;
    } else if (line.startsWith("@@") || line.startsWith("Binary files ")) {
      if (!file) throw malformed("a change belongs to no file");
      if (line.startsWith("@@")) readHunk(line, lines, file.hunks);
      else contents.set(file.pair, "binary");
    }
  }
  return contents;
}

/**
 * Appends one hunk for each run of changed lines. The body is consumed by the header's counts, because its lines can
 * look like headers.
 */
function readHunk(header: string, lines: Iterator<string, void>, hunks: Hunk[]): void {
  const ranges = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@/.exec(header);
  if (!ranges) throw malformed("a hunk header is invalid");
  let [baseLine, baseEnd] = lineRange(ranges[1], ranges[2]);
  let [headLine, headEnd] = lineRange(ranges[3], ranges[4]);
  const last = hunks.at(-1);
  if (
    baseLine < (last ? last.baseLine + last.baseCount : 1) ||
    headLine < (last ? last.headLine + last.headCount : 1)
  ) {
    throw malformed("hunks are out of order");
  }
  let run: { -readonly [Field in keyof Hunk]: number } | undefined;
  while (baseLine < baseEnd || headLine < headEnd) {
    const sign = lines.next().value?.[0];
    // "\ No newline at end of file"
    if (sign === "\\") continue;
    if (sign !== " " && sign !== "-" && sign !== "+") throw malformed("a hunk is shorter than its header says");
    if (sign === " ") {
      run = undefined;
    } else {
      if (!run) {
        run = { baseLine, baseCount: 0, headLine, headCount: 0 };
        hunks.push(run);
      }
      run[sign === "-" ? "baseCount" : "headCount"]++;
    }
    if (sign !== "+") baseLine++;
    if (sign !== "-") headLine++;
  }
  if (baseLine !== baseEnd || headLine !== headEnd) throw malformed("a hunk is longer than its header says");
}

/** The first line and the one after the last. Git names an empty range by the line before it. */
function lineRange(start: string | undefined, count = "1"): [number, number] {
  const first = Number(start) + (Number(count) === 0 ? 1 : 0);
  return [first, first + Number(count)];
}

/** Enough for an `index` line with two SHA-256 ids. The rest of a line never matters, however long it is. */
const LINE_START_BYTES = 160;

function* lineStarts(text: Buffer): Generator<string, void> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf(0x0a, start);
    if (end < 0) throw malformed("it ends in the middle of a line");
    yield text.toString("latin1", start, Math.min(end, start + LINE_START_BYTES));
    start = end + 1;
  }
}

function malformed(detail: string): DiffreachError {
  return new DiffreachError(
    `the diff that git printed cannot be read: ${detail}`,
    "Check that `git` on the PATH is git itself and not a wrapper, then report this with `git --version`.",
  );
}
