// Signs that the user may have asked another question than they meant to.

import type { Finding } from "../contract/findings.ts";
import type { Repository } from "../git/index.ts";
import type { Change, ChangeOptions } from "../git/types.ts";
import { listed } from "../support/abridge.ts";

export function notesOn(
  repository: Repository,
  change: Change,
  findings: readonly Finding[],
  options: ChangeOptions,
): string[] {
  const notes: string[] = [];
  if (change.files.length === 0) {
    notes.push("The change is empty. Name its base with --base, or judge uncommitted work with --worktree.");
  }
  const paths = options.worktree ? [] : [...new Set(findings.map(({ path }) => path))];
  const differing = repository.differsInWorkTree(paths.flatMap((path) => change.head.entries.get(path) ?? []));
  if (differing.length > 0) {
    const named = listed(differing.map(({ path }) => path));
    notes.push(
      `The working tree differs from what was judged in ${named}. ` +
        "If the findings come from the working tree, their lines may be off: use --worktree.",
    );
  }
  return notes;
}
