// Takes a snapshot of the working tree. `git add` and `git status` could tell the same, but they run the clean
// filters that a change's own .gitattributes selects.
import { type BigIntStats, statSync } from "node:fs";
import { join } from "node:path";
import { Disk } from "./disk.ts";
import { History } from "./history.ts";
import { type IndexEntry, listIndex } from "./index-file.ts";
import { type Location, locate } from "./location.ts";
import { entryOf, isSubmodule } from "./object-format.ts";
import type { ObjectStore } from "./objects.ts";
import { gitDirOfCheckout } from "./submodules.ts";
import { GitTree, type UnstoredBlob } from "./tree.ts";
import type { TreeEntry } from "./types.ts";

export function treeOnDisk(objects: ObjectStore, location: Location, root: string): GitTree {
  const unstored = new Map<string, UnstoredBlob>();
  const entries = new Checkout(objects, location, root, unstored).entries();
  return new GitTree(objects, objects.withSubmodules(entries), unstored);
}

/** The files among `entries` that are missing from disk or have other content there, line endings aside. */
export function differingOnDisk(disk: Disk, entries: readonly TreeEntry[]): TreeEntry[] {
  return entries.filter(({ path, oid, kind }) => {
    if (kind !== "file") return false;
    const status = disk.status(path);
    return !status?.isFile() || !disk.isCheckoutOf(disk.blob(path, status), oid);
  });
}

/** The working tree of the repository, or of one of its submodules. */
class Checkout {
  readonly #objects: ObjectStore;
  readonly #location: Location;
  readonly #root: string;
  readonly #unstored: Map<string, UnstoredBlob>;
  readonly #disk: Disk;
  readonly #indexWrittenAt: bigint;

  /** Content that only the disk holds is added to `unstored`. */
  constructor(objects: ObjectStore, location: Location, root: string, unstored: Map<string, UnstoredBlob>) {
    this.#objects = objects;
    this.#location = location;
    this.#root = root;
    this.#unstored = unstored;
    this.#disk = new Disk(root, location.format);
    this.#indexWrittenAt = statSync(location.indexFile, { bigint: true, throwIfNoEntry: false })?.mtimeNs ?? 0n;
  }

  entries(): TreeEntry[] {
    const { tracked, untracked } = listIndex(this.#location, "untracked too");
    // A file in conflict is in the index several times.
    const indexed = new Map(tracked.map((indexEntry) => [indexEntry.entry.path, indexEntry]));
    return [...new Set([...indexed.keys(), ...untracked])].flatMap((path) => this.#entriesAt(path, indexed.get(path)));
  }

  #entriesAt(path: string, indexed: IndexEntry | undefined): TreeEntry[] {
    const status = this.#disk.status(path);
    if (!status) return indexed?.skipped ? [indexed.entry] : [];
    if (status.isDirectory()) return this.#submoduleAt(path, indexed?.entry);
    if (!status.isFile() && !status.isSymbolicLink()) return [];
    if (indexed && this.#isUntouched(indexed, status)) return [indexed.entry];

    const blob = this.#disk.blob(path, status);
    // Where links are not supported, git checks one out as a file that holds its target.
    const couldBeCheckout = status.isFile() || indexed?.entry.kind === "link";
    if (indexed?.state === "staged" && couldBeCheckout && this.#disk.isCheckoutOf(blob, indexed.entry.oid)) {
      return [indexed.entry];
    }
    this.#unstored.set(blob.oid, blob);
    return [entryOf(modeOnDisk(status, indexed?.entry), blob.oid, path)];
  }

  /** Git's own test. A file as young as the index could have changed again within the same clock tick. */
  #isUntouched({ state, seen }: IndexEntry, status: BigIntStats): boolean {
    if (state !== "staged" || !seen || seen.mtime >= this.#indexWrittenAt) return false;
    return seen.mtime === status.mtimeNs && seen.ctime === status.ctimeNs && seen.size === status.size;
  }

  /** A submodule that is checked out counts as it is on disk. One that is not keeps its pinned commit. */
  #submoduleAt(path: string, indexed: TreeEntry | undefined): TreeEntry[] {
    const root = join(this.#root, path);
    const location = gitDirOfCheckout(root) === undefined ? undefined : locate(root);
    const [oid] = location?.workTree === root ? new History(location).lookUp(["HEAD"]) : [];
    if (!location || oid === undefined || location.format !== this.#location.format) {
      return indexed && isSubmodule(indexed) ? [indexed] : [];
    }
    this.#objects.borrow(location.objectDir);
    const entries = new Checkout(this.#objects, location, root, this.#unstored).entries();
    return [{ path, oid, kind: "submodule" }, ...entries.map((entry) => ({ ...entry, path: `${path}/${entry.path}` }))];
  }
}

/** Some file systems call everything executable, so a tracked file keeps the bit that the index has. */
function modeOnDisk(status: BigIntStats, indexed: TreeEntry | undefined): string {
  if (status.isSymbolicLink()) return "120000";
  const executable = indexed ? indexed.executable : (status.mode & 0o100n) !== 0n;
  return executable ? "100755" : "100644";
}
