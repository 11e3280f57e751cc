// Reads and hashes the files of a working tree, byte for byte: no filter is run and no link is followed.
import { type BigIntStats, closeSync, lstatSync, openSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { DiffreachError } from "../support/errors.ts";
import { type ObjectFormat, objectId, startObjectHash } from "./object-format.ts";
import { encodePath } from "./paths.ts";
import { MAX_COMPARED_BYTES } from "./sandbox.ts";
import type { UnstoredBlob } from "./tree.ts";

/** A working tree at one moment. Paths are relative to its root. */
export class Disk {
  readonly #root: string;
  readonly #format: ObjectFormat;
  readonly #realFolders = new Map([["", true]]);

  constructor(root: string, format: ObjectFormat) {
    this.#root = root;
    this.#format = format;
  }

  /** Undefined when nothing is there, or when a link leads there. */
  status(path: string): BigIntStats | undefined {
    if (!this.#isRealFolder(path.slice(0, Math.max(path.lastIndexOf("/"), 0)))) return undefined;
    return this.#access(path, (file) => lstatSync(file, { bigint: true, throwIfNoEntry: false }));
  }

  /** The content of a file, or the target of a link. */
  blob(path: string, status: BigIntStats): DiskBlob {
    const size = Number(status.size);
    if (size > MAX_KEPT_BYTES) {
      const oid = this.#access(path, (file) => this.#hashInPieces(file, size));
      return { oid, size, read: () => this.#readAgain(path, oid) };
    }
    const content = this.#access(path, (file) =>
      status.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file),
    );
    return { oid: objectId(this.#format, "blob", content), size: content.length, read: () => content };
  }

  /** Whether `blob` is the stored blob `oid`, perhaps checked out with other line endings. */
  isCheckoutOf(blob: DiskBlob, oid: string): boolean {
    if (blob.oid === oid) return true;
    if (blob.size > MAX_COMPARED_BYTES) return false;
    const text = blob.read().toString("latin1");
    const storedWith = (ending: string) => Buffer.from(text.replace(/\r?\n/g, ending), "latin1");
    return ["\n", "\r\n"].some((ending) => objectId(this.#format, "blob", storedWith(ending)) === oid);
  }

  #isRealFolder(path: string): boolean {
    const isReal = this.#realFolders.get(path) ?? this.status(path)?.isDirectory() ?? false;
    this.#realFolders.set(path, isReal);
    return isReal;
  }

  #hashInPieces(file: Buffer, size: number): string {
    const hash = startObjectHash(this.#format, "blob", size);
    const piece = Buffer.allocUnsafe(MAX_KEPT_BYTES);
    const descriptor = openSync(file, "r");
    try {
      for (let length = readSync(descriptor, piece); length > 0; length = readSync(descriptor, piece)) {
        hash.update(piece.subarray(0, length));
      }
    } finally {
      closeSync(descriptor);
    }
    return hash.digest("hex");
  }

  /** Facts are cached by blob id, so other content must never be passed off under it. */
  #readAgain(path: string, oid: string): Buffer {
    const content = this.#access(path, (file) => readFileSync(file));
    if (objectId(this.#format, "blob", content) === oid) return content;
    throw new DiffreachError(`${JSON.stringify(path)} changed while it was being read`, "Run the command again.");
  }

  #access<Result>(path: string, action: (file: Buffer) => Result): Result {
    try {
      return action(encodePath(`${this.#root}/${path}`));
    } catch (error) {
      if (!(error instanceof Error && "code" in error)) throw error;
      throw new DiffreachError(
        `cannot read ${JSON.stringify(path)} in the working tree (${error.code})`,
        "Make it readable, or list it in .gitignore.",
      );
    }
  }
}

export interface DiskBlob extends UnstoredBlob {
  readonly oid: string;
}

/** Larger files stay on disk until someone asks for them. */
const MAX_KEPT_BYTES = 1024 * 1024;
