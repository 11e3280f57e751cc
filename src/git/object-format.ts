// How git names objects and describes the entries of a tree.
import { createHash, type Hash } from "node:crypto";
import type { TreeEntry } from "./types.ts";

export type ObjectFormat = "sha1" | "sha256";
export type ObjectType = "blob" | "tree";

export function objectId(format: ObjectFormat, type: ObjectType, content: Buffer): string {
  return startObjectHash(format, type, content.length).update(content).digest("hex");
}

/** A hash that becomes the object's id once it has been given `size` bytes of content. */
export function startObjectHash(format: ObjectFormat, type: ObjectType, size: number): Hash {
  return createHash(format).update(objectHeader(type, size));
}

export function objectHeader(type: ObjectType, size: number): Buffer {
  return Buffer.from(`${type} ${size}\0`);
}

/** A submodule starts out absent, until its commit has been found. */
export function entryOf(mode: string, oid: string, path: string): TreeEntry {
  if (mode === "160000") return { path, oid, kind: "absent-submodule" };
  if (mode === "120000") return { path, oid, kind: "link" };
  return mode === "100755" ? { path, oid, kind: "file", executable: true } : { path, oid, kind: "file" };
}

export function modeOf(entry: TreeEntry): string {
  if (isSubmodule(entry)) return "160000";
  if (entry.kind === "link") return "120000";
  return entry.executable ? "100755" : "100644";
}

export function isSubmodule(entry: TreeEntry): boolean {
  return entry.kind === "submodule" || entry.kind === "absent-submodule";
}
