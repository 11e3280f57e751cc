// Turns the options that name a change into its two trees and their differences.

import { DiffreachError } from "../support/errors.ts";
import { resolveBase, resolveEnds } from "./base.ts";
import type { Ends } from "./ci-ends.ts";
import { diffTrees } from "./diff.ts";
import type { History } from "./history.ts";
import { stagedEntries } from "./index-file.ts";
import type { Location } from "./location.ts";
import { objectId } from "./object-format.ts";
import type { ObjectStore } from "./objects.ts";
import { patchedTree } from "./patch.ts";
import { fetchingPin } from "./submodules.ts";
import { GitTree } from "./tree.ts";
import type { Change, ChangeOptions, FileChange } from "./types.ts";
import { treeOnDisk } from "./work-tree.ts";

export function readChange(clone: Clone, options: ChangeOptions): Change {
  const { baseCommit, base, head, request } = readSides(clone, options);
  const boundary = { base: baseCommit, mergeBase: base.id, head: head.id };
  const files = diffTrees(clone.objects, base, head);
  // A job may lay the request's files over a checkout of the base.
  if (request?.notCheckedOut && files.length === 0 && options.head === undefined) throw request.notCheckedOut;
  if (request) for (const file of files) refuseHalfOfBump(file);
  return { boundary, base, head, files, ...(request?.mergedHead && { mergedHead: request.mergedHead }) };
}

/** All that the bump changes in the submodule would pass for preexisting, and nobody reads a gate that passes. */
function refuseHalfOfBump({ base, head }: FileChange): void {
  if (base?.kind !== "absent-submodule" || head?.kind !== "submodule") return;
  throw new DiffreachError(
    `the request moves the submodule ${JSON.stringify(head.path)}, but the checkout lacks the commit that it had before`,
    `Run \`${fetchingPin(head.path, base.oid)}\`.`,
  );
}

export interface Clone {
  readonly location: Location;
  readonly history: History;
  readonly objects: ObjectStore;
}

interface Sides {
  readonly baseCommit: string;
  /** The merge base. */
  readonly base: GitTree;
  readonly head: GitTree;
  readonly request?: Ends["request"];
}

function readSides(clone: Clone, options: ChangeOptions): Sides {
  const heads = (["head", "worktree", "staged", "patch"] as const)
    .filter((name) => options[name] !== undefined && options[name] !== false)
    .map((name) => `--${name}`);
  if (heads.length > 1) {
    throw new DiffreachError(`${heads.join(" and ")} cannot be combined`, "Give one: each names the code to judge.");
  }
  if (options.patch !== undefined) return patchSides(clone, options.base ?? "HEAD", options.patch);
  if (options.worktree || options.staged) return uncommittedSides(clone, options);
  return committedSides(clone, options);
}

function committedSides({ history, objects }: Clone, options: ChangeOptions): Sides {
  const ends = resolveEnds(history, options.base, options.head ?? "HEAD");
  if (ends.request?.notCheckedOut && (options.head ?? "HEAD") === "HEAD") throw ends.request.notCheckedOut;
  const base = GitTree.ofCommit(objects, history.mergeBase(ends.base, [ends.head]));
  return { baseCommit: ends.base, base, head: GitTree.ofCommit(objects, ends.head), request: ends.request };
}

function patchSides({ history, objects }: Clone, revision: string, file: string): Sides {
  const base = GitTree.ofCommit(objects, resolveBase(history, revision));
  return { baseCommit: base.id, base, head: patchedTree(objects, base, file) };
}

function uncommittedSides({ location, history, objects }: Clone, options: ChangeOptions): Sides {
  if (location.workTree === undefined) {
    throw new DiffreachError(
      `${options.worktree ? "--worktree" : "--staged"} needs a working tree, and ${location.gitDir} has none`,
      "Run diffreach in a checkout, or pass --head.",
    );
  }
  const head = options.worktree
    ? treeOnDisk(objects, location, location.workTree)
    : new GitTree(objects, objects.withSubmodules(stagedEntries(location)), new Map());

  // Before the first commit, everything is new.
  if (options.base === undefined && history.isEmpty()) {
    const base = new GitTree(objects, [], new Map(), objectId(objects.format, "tree", Buffer.alloc(0)));
    return { baseCommit: base.id, base, head };
  }
  const ends = resolveEnds(history, options.base, "HEAD");
  // What a merge in progress has brought from the base is not part of the change.
  const mergeBase = history.mergeBase(ends.base, [ends.head, ...history.commitsBeingMerged()]);
  const request = ends.request && { notCheckedOut: ends.request.notCheckedOut };
  return { baseCommit: ends.base, base: GitTree.ofCommit(objects, mergeBase), head, request };
}
