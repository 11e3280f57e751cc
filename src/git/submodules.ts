// Finds the object directories of submodules. Objects are named by content, so any that holds a commit will do;
// `.gitmodules`, which a change could rewrite, is never consulted.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Location } from "./location.ts";
import { isSubmodule } from "./object-format.ts";
import { shellWord } from "./process.ts";
import type { TreeEntry } from "./types.ts";

/** Those kept under `.git/modules`, and those of the checkouts at `paths`. */
export function submoduleObjectDirs({ gitDir, commonDir, workTree }: Location, paths: readonly string[]): string[] {
  const absorbed = [...new Set([gitDir, commonDir])].map((directory) => join(directory, "modules"));
  const checkedOut =
    workTree === undefined ? [] : paths.flatMap((path) => gitDirOfCheckout(join(workTree, path)) ?? []);
  return [...absorbed, ...checkedOut].flatMap(objectDirsBelow);
}

/** The `entries` that lie in none of the submodules among `candidates`. */
export function outsideSubmodules(entries: readonly TreeEntry[], candidates: readonly TreeEntry[]): TreeEntry[] {
  const folders = candidates.filter(isSubmodule).map((submodule) => `${submodule.path}/`);
  return entries.filter((entry) => !folders.some((folder) => entry.path.startsWith(folder)));
}

function objectDirsBelow(directory: string): string[] {
  if (!existsSync(directory)) return [];
  if (existsSync(join(directory, "HEAD"))) {
    return [join(directory, "objects"), ...objectDirsBelow(join(directory, "modules"))];
  }
  // A submodule's name can have slashes.
  return readdirSync(directory, { withFileTypes: true })
    .filter((child) => child.isDirectory())
    .flatMap((child) => objectDirsBelow(join(directory, child.name)));
}

/** `.git` is either the repository or a file that points to it. */
export function gitDirOfCheckout(checkout: string): string | undefined {
  const dotGit = join(checkout, ".git");
  if (!existsSync(dotGit)) return undefined;
  const pointer = statSync(dotGit).isFile() ? /^gitdir: (.*)/.exec(readFileSync(dotGit, "utf8"))?.[1] : undefined;
  const gitDir = pointer === undefined ? dotGit : resolve(checkout, pointer);
  return existsSync(join(gitDir, "HEAD")) ? gitDir : undefined;
}

/** The command that brings one commit of a submodule. A plain `git fetch` does not, in a shallow one. */
export function fetchingPin(path: string, commit: string): string {
  return `git -C ${shellWord(path)} fetch origin ${commit}`;
}
