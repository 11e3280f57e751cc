// The list of changed files, and the proof that it and the diff tell the same story.

import { modeOf } from "../../git/object-format.ts";
import { pathOf } from "../../git/paths.ts";
import type { Change, FileChange, Tree } from "../../git/types.ts";
import { ownEntries, ownFiles } from "../boundary.ts";

export interface InventoryEntry {
  readonly filename: string;
  readonly status: "added" | "modified" | "removed" | "renamed";
  /** The blob at head, or for a removed file, at the merge base. */
  readonly sha: string;
  readonly additions: number;
  readonly deletions: number;
  readonly changes: number;
  readonly previousFilename?: string;
}

export function inventoryOf(change: Change): InventoryEntry[] {
  return ownFiles(change).map((file) => {
    const additions = file.hunks.reduce((sum, { headCount }) => sum + headCount, 0);
    const deletions = file.hunks.reduce((sum, { baseCount }) => sum + baseCount, 0);
    const status = statusOf(file);
    return {
      filename: pathOf(file),
      status,
      sha: (file.head ?? file.base)?.oid ?? "",
      additions,
      deletions,
      changes: additions + deletions,
      ...(status === "renamed" && { previousFilename: file.base?.path }),
    };
  });
}

/** A path at which applying the inventory to `base` does not give `head`, if there is one. */
export function firstMisstated(inventory: readonly InventoryEntry[], base: Tree, head: Tree): string | undefined {
  const blobsOf = (tree: Tree) => new Map(ownEntries(tree).map(({ path, oid }) => [path, oid]));
  const applied = blobsOf(base);
  for (const { filename, previousFilename } of inventory) applied.delete(previousFilename ?? filename);
  for (const { filename, status, sha } of inventory) if (status !== "removed") applied.set(filename, sha);
  return firstDiffering(applied, blobsOf(head));
}

/** A path at which two trees differ in content or mode, if there is one. */
export function firstDifference(one: Tree, other: Tree): string | undefined {
  const entriesOf = (tree: Tree) => new Map(ownEntries(tree).map((entry) => [entry.path, modeOf(entry) + entry.oid]));
  return firstDiffering(entriesOf(one), entriesOf(other));
}

function firstDiffering(one: ReadonlyMap<string, string>, other: ReadonlyMap<string, string>): string | undefined {
  return [...one.keys(), ...other.keys()].find((path) => one.get(path) !== other.get(path));
}

function statusOf({ base, head }: FileChange): InventoryEntry["status"] {
  if (!base || !head) return base ? "removed" : "added";
  return base.path === head.path ? "modified" : "renamed";
}
