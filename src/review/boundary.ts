// Which change is under review: how it was named, whether it has moved, and which files it holds.

import { resolve } from "node:path";
import { isUncommitted, namesId, shortId } from "../git/ids.ts";
import { pathOf } from "../git/paths.ts";
import { outsideSubmodules } from "../git/submodules.ts";
import type { Boundary, Change, ChangeOptions, FileChange, Tree, TreeEntry } from "../git/types.ts";
import { DiffreachError } from "../support/errors.ts";
import type { HostedPullRequest } from "./pull-request.ts";

/** Only the options that name the change, in a form that means the same from any folder. */
export function requestOf({ base, head, worktree, staged, patch }: ChangeOptions): ChangeOptions {
  return {
    ...(base !== undefined && { base }),
    ...(head !== undefined && { head }),
    ...(worktree && { worktree }),
    ...(staged && { staged }),
    ...(patch !== undefined && { patch: resolve(patch) }),
  };
}

/** One sentence for each way in which the code to review is no longer the same. The base tip alone may advance. */
export function movements(before: Pick<Boundary, "head" | "mergeBase">, now: Boundary): string[] {
  const from = (side: "head" | "mergeBase"): string => `from ${shortId(before[side])} to ${shortId(now[side])}`;
  const what = isUncommitted(now.head) ? "The digest of the uncommitted work changed" : "The head moved";
  return [
    ...(namesId(before.head, now.head) ? [] : [`${what} ${from("head")}.`]),
    ...(namesId(before.mergeBase, now.mergeBase) ? [] : [`The merge base moved ${from("mergeBase")}.`]),
  ];
}

/** A tree as git stores it, where a submodule is one entry. */
export function ownEntries(tree: Tree): TreeEntry[] {
  const entries = [...tree.entries.values()];
  return outsideSubmodules(entries, entries);
}

/** The files of the diff, where a submodule is one entry. */
export function ownFiles({ base, head, files }: Change): FileChange[] {
  const own = new Set([...ownEntries(base), ...ownEntries(head)]);
  return files.filter((file) => [file.base, file.head].some((entry) => entry && own.has(entry)));
}

/** Evidence about one change must not be filed under another. */
export function confirmPullRequest({ head, changedPaths }: HostedPullRequest, change: Change): void {
  if (head !== undefined && !namesId(head, change.boundary.head)) {
    throw new DiffreachError(
      `the pull request's head is ${shortId(head)}, but the change ends at ${shortId(change.boundary.head)}`,
      `Fetch it and pass --head ${head}, or export the pull request again.`,
    );
  }
  if (changedPaths === undefined) return;
  const files = ownFiles(change);
  // Hosts differ on what is a rename, so an old name may be listed or not.
  const known = new Set(files.flatMap((file) => [file.base?.path, file.head?.path]));
  const listed = new Set(changedPaths);
  const unknown = changedPaths.find((path) => !known.has(path));
  const unlisted = files.map(pathOf).find((path) => !listed.has(path));
  if (unknown === undefined && unlisted === undefined) return;
  const fault = unknown === undefined ? `lacks ${unlisted}, which changed` : `has ${unknown}, which did not change`;
  throw new DiffreachError(
    `the pull request's list of files ${fault}`,
    "Check --base. If the host cut the list short, export the pull request without its files.",
  );
}
