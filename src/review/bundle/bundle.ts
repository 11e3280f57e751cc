// Freezes all the evidence for one review into a folder, from local git objects alone.

import { join } from "node:path";
import { type AnalysisOptions, type OpenChange, openChange } from "../../change/open.ts";
import type { ReReviewOptions } from "../../classify/re-review.ts";
import { answer, type Limit } from "../../contract/limits.ts";
import type { Repository } from "../../git/index.ts";
import type { Change, Tree } from "../../git/types.ts";
import { runJob } from "../../store/workspace.ts";
import { remembered } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import { packageVersion } from "../../support/package-files.ts";
import { confirmPullRequest, movements, ownEntries, requestOf } from "../boundary.ts";
import { type ChangeMap, mapChange } from "../change-map/change-map.ts";
import { worksheetOf } from "../change-map/worksheet.ts";
import { type Guidance, type GuidanceOptions, readGuidance } from "../guidance/guidance.ts";
import { type Feedback, type HostedPullRequest, NO_FEEDBACK, NO_PULL_REQUEST, withBodies } from "../pull-request.ts";
import { type EarlierReview, earlierReview } from "../verify/earlier.ts";
import { writeGuidance } from "./assignments.ts";
import { BundleFolder } from "./folder.ts";
import { firstDifference, firstMisstated, type InventoryEntry, inventoryOf } from "./inventory.ts";
import { BUNDLE_VERSION, FILE_NAMES, type FrozenTree, type Manifest, SUFFIX, sealed } from "./manifest.ts";
import { copyTree, MAX_FILE_BYTES } from "./trees.ts";

export const DEFAULT_MAX_LINE_BYTES = 2048;

export interface BundleOptions extends AnalysisOptions, GuidanceOptions, ReReviewOptions {
  /** A folder that is empty or does not exist yet. */
  readonly out: string;
  readonly pull?: HostedPullRequest;
  readonly feedback?: Feedback;
  /** The longest line that required text may have. */
  readonly maxLineBytes?: number;
}

export interface WrittenBundle {
  readonly manifestPath: string;
  readonly manifest: Manifest;
  readonly files: readonly InventoryEntry[];
  readonly changeMap: ChangeMap;
  /** Present in verify mode. */
  readonly earlier?: EarlierReview;
}

/** On any failure, nothing is left behind. */
export async function createBundle(options: BundleOptions): Promise<WrittenBundle> {
  BundleFolder.assertVacant(options.out);
  return runJob(options, async (store, { repository }) => {
    for (let attempt = 1; ; attempt++) {
      const open = await openChange(store, repository, options);
      const earlier = await earlierReview({ store, repository, open }, options);
      const evidence = { ...gather(repository, open, options), earlier };
      // All that is written from here on is named by object id, and cannot move.
      const moved = movements(evidence.change.boundary, repository.change(options).boundary);
      if (moved.length === 0) return write(repository, evidence, options);
      if (attempt === 2) {
        throw new DiffreachError(`the change keeps changing. ${moved.join(" ")}`, "Pass --head a commit id.");
      }
    }
  });
}

interface Evidence {
  readonly change: Change;
  readonly baseTip: Tree;
  readonly guidance: Guidance;
  readonly changeMap: ChangeMap;
  readonly maxLineBytes: number;
  readonly earlier?: EarlierReview;
}

function gather(repository: Repository, { analysis, settings, baseTip }: OpenChange, options: BundleOptions): Evidence {
  const { change } = analysis.comparison;
  if (change.files.length === 0) {
    throw new DiffreachError(
      "the change is empty, so there is nothing to review",
      "Name its base with --base, or bundle uncommitted work with --worktree.",
    );
  }
  if (!repository.hasCommit(change.boundary.mergeBase)) {
    throw new DiffreachError("the repository has no commit to compare with", "Make a first commit, even an empty one.");
  }
  if (options.pull) confirmPullRequest(options.pull, change);
  return {
    change,
    baseTip,
    guidance: readGuidance(repository, change, settings, options),
    changeMap: mapChange(analysis),
    maxLineBytes: options.maxLineBytes ?? settings.review?.maxLineBytes ?? DEFAULT_MAX_LINE_BYTES,
  };
}

function write(repository: Repository, evidence: Evidence, options: BundleOptions): WrittenBundle {
  const { change, guidance, changeMap, maxLineBytes, earlier } = evidence;
  const folder = new BundleFolder(options.out, maxLineBytes);
  try {
    const files = inventoryOf(change);
    const diff = folder.write(FILE_NAMES.diff, repository.patchText(change));
    const shared = {
      diff,
      changedFiles: folder.writeJson(FILE_NAMES.files, files),
      worksheet: folder.writeText(FILE_NAMES.worksheet, worksheetOf(changeMap, diff.utf8Bytes)),
    };
    const forCoordinator = [
      folder.writeJson(FILE_NAMES.changeMap, changeMap),
      ...writeDiscussion(folder, options),
      ...(earlier ? [folder.writeJson(FILE_NAMES.prior, earlier)] : []),
    ];
    assertConsistent(repository, change, files, join(folder.path, FILE_NAMES.diff));
    const criteria = writeGuidance(folder, guidance, { guidance: options.guidance, routing: options.routing }, shared);
    folder.assertReadable();
    const sources = writeSources(folder, evidence);
    const artifacts = [...Object.values(shared), ...forCoordinator, folder.writeChecksums()];
    const { base: baseTip, mergeBase, head } = change.boundary;
    const manifest = sealed({
      version: BUNDLE_VERSION,
      ready: true,
      producer: `diffreach ${packageVersion()}`,
      suffix: SUFFIX,
      maxLineBytes,
      target: { pr: options.pull?.number ?? null, head, mergeBase, baseTip, request: requestOf(options) },
      sources,
      ...criteria,
      artifacts: Object.fromEntries(artifacts.map(({ path, sha256 }) => [path, sha256])),
      requiredText: folder.summary("required"),
      limits: answer([...changeMap.limits, ...limitsOfPointers(sources.head, files)]).limits,
    });
    folder.finish(manifest);
    return { manifestPath: join(options.out, FILE_NAMES.manifest), manifest, files, changeMap, earlier };
  } catch (error) {
    folder.discard();
    throw error;
  }
}

function writeDiscussion(folder: BundleFolder, { pull: hosted, feedback = NO_FEEDBACK }: BundleOptions) {
  const { head: _head, changedPaths: _changedPaths, ...pull }: HostedPullRequest = hosted ?? NO_PULL_REQUEST;
  const body = pull.body === null ? null : folder.writeRequired("pull/body", pull.body, "the pull request's body");
  const remarks = withBodies(feedback, (text, kind, id) =>
    folder.writeRequired(`feedback/${kind}/${id}`, text, `the body of ${id} in the feedback's ${kind}`),
  );
  return [folder.writeJson(FILE_NAMES.pull, { ...pull, body }), folder.writeJson(FILE_NAMES.feedback, remarks)];
}

/** The diff as written, and the inventory, must each lead from the merge base to exactly the head. */
function assertConsistent(repository: Repository, change: Change, files: InventoryEntry[], patch: string): void {
  const patched = repository.change({ base: change.boundary.mergeBase, patch }).head;
  const path = firstDifference(patched, change.head) ?? firstMisstated(files, change.base, patched);
  if (path === undefined) return;
  throw new DiffreachError(
    `the diff and the list of changed files disagree about ${path}`,
    "Check the repository with `git fsck`. If it is sound, please report this.",
  );
}

/** Roles that are the same commit share a folder. */
function writeSources(folder: BundleFolder, { change, baseTip }: Evidence): Manifest["sources"] {
  const copies = new Map<string, FrozenTree>();
  const copy = (tree: Tree): FrozenTree =>
    remembered(copies, tree.id, () => {
      return copyTree(folder, `source/${tree.id.replace(":", "-")}`, tree, ownEntries(tree)).frozen;
    });
  return { head: copy(change.head), mergeBase: copy(change.base), baseTip: copy(baseTip) };
}

function limitsOfPointers({ pointers }: FrozenTree, files: readonly InventoryEntry[]): Limit[] {
  const changed = new Set(files.map(({ filename }) => filename));
  const causes = { oversized: `is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`, "lfs-pointer": "is kept in LFS" };
  return pointers.flatMap(({ path, kind }): Limit | never[] => {
    if (!changed.has(path) || (kind !== "oversized" && kind !== "lfs-pointer")) return [];
    return { kind: "unread-file", path, message: `This file changed, but ${causes[kind]}: the bundle has a pointer.` };
  });
}
