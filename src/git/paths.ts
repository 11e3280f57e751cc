// Git's paths are bytes and ours are strings. These conversions lose nothing, even when a name is not UTF-8.
import { isUtf8 } from "node:buffer";
import type { FileChange } from "./types.ts";

/** The NUL-terminated records that git prints under `-z`. */
export function splitRecords(output: Buffer): string[] {
  const records = isUtf8(output)
    ? output.toString().split("\0")
    : output
        .toString("latin1")
        .split("\0")
        .map((record) => decodeRecord(Buffer.from(record, "latin1")));
  return records.at(-1) === "" ? records.slice(0, -1) : records;
}

/** The bytes that git and the file system know a path by. */
export function encodePath(path: string): Buffer {
  const pieces = path.split(/([\uf780-\uf7ff])/);
  if (pieces.length === 1) return Buffer.from(path);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - RAW_BYTE_OFFSET) : Buffer.from(piece))),
  );
}

/** A byte of a name that is not UTF-8 becomes a private-use character, which survives JSON and SQLite. */
const RAW_BYTE_OFFSET = 0xf700;

function decodeRecord(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : RAW_BYTE_OFFSET + byte)).join("");
}

/** At head or, for a deleted file, at the base. */
export function pathOf({ base, head }: FileChange): string {
  return (head ?? base)?.path ?? "";
}
