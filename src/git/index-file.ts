// Lists git's index, and the untracked files beside it, without refreshing it or opening any of the files.
import { DiffreachError } from "../support/errors.ts";
import type { Location } from "./location.ts";
import { entryOf } from "./object-format.ts";
import { splitRecords } from "./paths.ts";
import type { TreeEntry } from "./types.ts";

export interface IndexListing {
  readonly tracked: readonly IndexEntry[];
  /** Those that are not ignored. A repository that is not a submodule yet is listed as one path. */
  readonly untracked: readonly string[];
}

export interface IndexEntry {
  readonly entry: TreeEntry;
  readonly state: "staged" | "conflicted" | "intent-to-add";
  /** Whether the file is meant to be missing from disk, as outside a sparse checkout. */
  readonly skipped: boolean;
  /** What the file looked like when git last found it equal to the entry. Times are in nanoseconds. */
  readonly seen?: { readonly ctime: bigint; readonly mtime: bigint; readonly size: bigint };
}

export function listIndex({ git }: Location, include: "tracked" | "untracked too"): IndexListing {
  const others = include === "tracked" ? [] : ["--others", "--exclude-standard"];
  const records = splitRecords(git.run(["ls-files", "-z", "-t", "--stage", "--debug", ...others]));
  const tracked: IndexEntry[] = [];
  const untracked: string[] = [];
  // `--debug` prints indented lines after an entry's terminator, so they open the next record.
  const details = records.map((record) => /^(?: {2}.*\n)*/.exec(record)?.[0] ?? "");
  records.forEach((record, index) => {
    const line = record.slice(details[index]?.length);
    if (line.startsWith("? ")) untracked.push(line.slice(2).replace(/\/$/, ""));
    else if (line !== "") tracked.push(readEntry(line, details[index + 1] ?? ""));
  });
  return { tracked, untracked };
}

/** What a commit made now would hold. */
export function stagedEntries(location: Location): TreeEntry[] {
  const { tracked } = listIndex(location, "tracked");
  const conflict = tracked.find(({ state }) => state === "conflicted");
  if (conflict) {
    throw new DiffreachError(
      `${JSON.stringify(conflict.entry.path)} has a conflict, so no one version of it is staged`,
      "Resolve it and run `git add`, or pass --worktree.",
    );
  }
  return tracked.filter(({ state }) => state === "staged").map(({ entry }) => entry);
}

const INTENT_TO_ADD_FLAG = 1 << 29;

function readEntry(line: string, details: string): IndexEntry {
  const tab = line.indexOf("\t");
  const [tag, mode = "", oid = "", stage] = line.slice(0, tab).split(" ");
  const flags = Number.parseInt(/flags: (\w+)/.exec(details)?.[1] ?? "0", 16);
  const state = stage !== "0" ? "conflicted" : flags & INTENT_TO_ADD_FLAG ? "intent-to-add" : "staged";
  return { entry: entryOf(mode, oid, line.slice(tab + 1)), state, skipped: tag === "S", seen: readStatus(details) };
}

/** Git does not promise this layout. Should it change, every file is hashed: slower, but still right. */
function readStatus(details: string): IndexEntry["seen"] {
  const numbers = /ctime: (\d+):(\d+)\s+mtime: (\d+):(\d+)\s.*size: (\d+)/s.exec(details)?.slice(1).map(BigInt);
  if (!numbers) return undefined;
  const [ctimeSeconds = 0n, ctimeNanos = 0n, mtimeSeconds = 0n, mtimeNanos = 0n, size = 0n] = numbers;
  return { ctime: ctimeSeconds * 10n ** 9n + ctimeNanos, mtime: mtimeSeconds * 10n ** 9n + mtimeNanos, size };
}
