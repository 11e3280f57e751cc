// The digests by which frozen evidence is recognised.
import { createHash } from "node:crypto";
import { compareText } from "../support/collections.ts";

export function sha256(content: Buffer | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Over each file in name order: its name, NUL, its own digest and a line feed. */
export function folderDigest(files: Iterable<readonly [name: string, digest: string]>): string {
  const sorted = [...files].sort(([a], [b]) => compareText(a, b));
  return sha256(sorted.map(([name, digest]) => `${name}\0${digest}\n`).join(""));
}
