// Precomputing: parses and resolves some commits into the index.

import type { BuildOptions } from "../settings/compile-commands.ts";
import type { IndexStatistics } from "../store/index-file.ts";
import { runJob, type Where } from "../store/workspace.ts";
import { DiffreachError } from "../support/errors.ts";
import { openRevision } from "./revision.ts";

export interface IndexOptions extends Where, BuildOptions {
  /** Revisions, or ranges such as `v1..main`. Default: `HEAD`. An empty list only prunes and reports. */
  readonly revisions?: readonly string[];
  /** Afterwards, drop the blobs that were used longest ago until the index is no larger than this. */
  readonly maxBytes?: number;
}

export interface IndexResult {
  readonly schemaVersion: 1;
  readonly commits: readonly IndexedCommit[];
  /** How many blobs were dropped. */
  readonly pruned: number;
  readonly index: IndexStatistics & { readonly path: string };
}

export interface IndexedCommit {
  readonly commit: string;
  /** Its source files. */
  readonly files: number;
  /** The blobs that had to be parsed, stubs for generated code included. */
  readonly parsed: number;
  /** The files that had to be resolved in whole or in part, likewise. */
  readonly resolved: number;
  readonly unread: readonly { readonly path: string; readonly why: string }[];
}

export function indexCommits(options: IndexOptions = {}): Promise<IndexResult> {
  return runJob(options, async (store, { repository, indexPath, isBypassed }) => {
    if (isBypassed) {
      throw new DiffreachError(`cannot write the index ${indexPath}`, "Delete it, or name another with --index FILE.");
    }
    const revisions = (options.revisions ?? ["HEAD"]).flatMap((revision) =>
      revision.includes("..") ? repository.commits(revision).map(({ id }) => id) : revision,
    );
    const commits: IndexedCommit[] = [];
    for (const revision of revisions) {
      const [parsedBefore, resolvedBefore] = [store.parsedCount, store.resolvedCount];
      const { snapshot, paths } = await openRevision(store, repository.tree(revision), {
        compileCommands: options.compileCommands,
      });
      const unread = paths().flatMap((path) => {
        const why = snapshot.whyUnread(path);
        return why ? { path, why } : [];
      });
      commits.push({
        commit: snapshot.tree.id,
        files: paths().length,
        parsed: store.parsedCount - parsedBefore,
        resolved: store.resolvedCount - resolvedBefore,
        unread,
      });
    }
    const pruned = options.maxBytes === undefined ? 0 : store.index.prune(options.maxBytes);
    return { schemaVersion: 1, commits, pruned, index: { path: indexPath, ...store.index.statistics() } };
  });
}
