// Reads trees and blobs by id, from a repository and from the repositories of its submodules.
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { DiffreachError } from "../support/errors.ts";
import type { Location } from "./location.ts";
import { entryOf, type ObjectFormat } from "./object-format.ts";
import { splitRecords } from "./paths.ts";
import { type Git, linesOf } from "./process.ts";
import { readOnlyGit, Sandbox } from "./sandbox.ts";
import { submoduleObjectDirs } from "./submodules.ts";
import type { TreeEntry } from "./types.ts";

/** Starting git costs more than reading a blob, and the jobs on one change keep coming back to the same few. */
const KEPT_CONTENT_BYTES = 4_000_000;
const KEPT_SIZES = 100_000;

export class ObjectStore {
  readonly format: ObjectFormat;
  readonly #location: Location;
  readonly #objectDirs: Set<string>;
  readonly #contents = new LRUCache<string, Buffer>({
    maxSize: KEPT_CONTENT_BYTES,
    sizeCalculation: ({ length }) => length + 1,
  });
  readonly #sizes = new LRUCache<string, number>({ maxSize: KEPT_SIZES, sizeCalculation: () => 1 });
  /** In a series of changes, each head is the next base. */
  readonly #listings = new LRUCache<string, TreeEntry[]>({ max: 4 });
  /** The pinned commits that were looked for in vain while this sandbox was open. */
  readonly #absent = new Set<string>();
  #sandbox: Sandbox | undefined;

  constructor(location: Location) {
    this.format = location.format;
    this.#location = location;
    this.#objectDirs = new Set([location.objectDir, join(location.commonDir, "objects")]);
  }

  /** Also reads from the object directory of a submodule. */
  borrow(objectDir: string): void {
    this.#objectDirs.add(objectDir);
    this.#sandbox?.borrow(this.#objectDirs);
  }

  /** Calls that nest share one sandbox, as making one takes about as long as running git. */
  inSandbox<Result>(action: (sandbox: Sandbox) => Result): Result {
    if (this.#sandbox) return action(this.#sandbox);
    return Sandbox.use(this.format, this.#objectDirs, (sandbox) => {
      this.#sandbox = sandbox;
      try {
        return action(sandbox);
      } finally {
        this.#sandbox = undefined;
        this.#absent.clear();
      }
    });
  }

  /** The entries of a commit, with those of its submodules. */
  list(commit: string, prefix = ""): TreeEntry[] {
    const entries = this.#listings.get(`${commit} ${prefix}`) ?? this.#reading((git) => listTree(git, commit, prefix));
    this.#listings.set(`${commit} ${prefix}`, entries);
    return this.withSubmodules(entries);
  }

  /** Adds the files of each absent submodule whose pinned commit can be found, nested ones included. */
  withSubmodules(entries: TreeEntry[]): TreeEntry[] {
    const pinned = entries.filter((entry) => entry.kind === "absent-submodule" && !this.#absent.has(pinOf(entry)));
    if (pinned.length === 0) return entries;
    const paths = pinned.map((entry) => entry.path);
    for (const directory of submoduleObjectDirs(this.#location, paths)) this.borrow(directory);
    const types = this.#describe(pinned, "%(objecttype)");
    const present = new Set(pinned.filter((_, index) => types[index] === "commit"));
    for (const entry of this.#sandbox ? pinned : []) if (!present.has(entry)) this.#absent.add(pinOf(entry));
    if (present.size === 0) return entries;
    return entries.flatMap((entry) =>
      present.has(entry) ? [{ ...entry, kind: "submodule" }, ...this.list(entry.oid, `${entry.path}/`)] : entry,
    );
  }

  read(entries: readonly TreeEntry[]): Buffer[] {
    const read = (wanted: readonly TreeEntry[]): Buffer[] => this.#reading((git) => readBlobs(git, wanted));
    return throughCache(this.#contents, entries, read);
  }

  sizes(entries: readonly TreeEntry[]): number[] {
    return throughCache(this.#sizes, entries, (wanted) => {
      const sizes = this.#describe(wanted, "%(objectsize)");
      return wanted.map((entry, index) => parseSize(this.#location.git, sizes[index], entry));
    });
  }

  /** Those whose content is not on this machine. */
  lacking(entries: readonly TreeEntry[]): TreeEntry[] {
    const types = this.#describe(entries, "%(objecttype)");
    return entries.filter((_, index) => types[index] !== "blob");
  }

  /** Whether it was cloned with a filter that leaves out files of any size. */
  omitsAnyContent(): boolean {
    const { output } = this.#location.git.attempt(["config", "--get-regexp", "^remote\\..*\\.partialclonefilter$"]);
    return linesOf(output).some((setting) => !/ blob:limit=[1-9]/.test(setting));
  }

  #reading<Result>(action: (git: Git) => Result): Result {
    const git = this.#sandbox?.git ?? readOnlyGit(this.format, [...this.#objectDirs]);
    return git ? action(git) : this.inSandbox((sandbox) => action(sandbox.git));
  }

  #describe(entries: readonly TreeEntry[], format: string): string[] {
    if (entries.length === 0) return [];
    return this.#reading((git) => git.lines(["cat-file", "--buffer", `--batch-check=${format}`], request(entries)));
  }
}

function listTree(git: Git, commit: string, prefix: string): TreeEntry[] {
  const listing = git.attempt(["ls-tree", "-r", "-z", commit]);
  if (listing.status !== 0) throw missingObjects(git, `the files of commit ${commit.slice(0, 12)}`);
  return splitRecords(listing.output).map((record) => {
    const tab = record.indexOf("\t");
    return entryOf(record.slice(0, 6), record.slice(tab - commit.length, tab), prefix + record.slice(tab + 1));
  });
}

/** A value for each entry. Those that the cache lacks are fetched at once. */
function throughCache<Value extends Buffer | number>(
  cache: LRUCache<string, Value>,
  entries: readonly TreeEntry[],
  fetch: (entries: readonly TreeEntry[]) => Value[],
): Value[] {
  const known = entries.map(({ oid }) => cache.get(oid));
  const missing = entries.filter((_, index) => known[index] === undefined);
  const fetched = (missing.length > 0 ? fetch(missing) : []).values();
  return entries.map(({ oid }, index) => {
    const value = known[index] ?? (fetched.next().value as Value);
    if (known[index] === undefined) cache.set(oid, value);
    return value;
  });
}

export function readBlobs(git: Git, entries: readonly TreeEntry[]): Buffer[] {
  const output = git.run(["cat-file", "--buffer", "--batch=%(objectsize)"], request(entries));
  let offset = 0;
  return entries.map((entry) => {
    const start = output.indexOf("\n", offset) + 1;
    const end = start + parseSize(git, output.toString("latin1", offset, start - 1), entry);
    offset = end + 1;
    return output.subarray(start, end);
  });
}

function pinOf({ oid, path }: TreeEntry): string {
  return `${oid} ${path}`;
}

function request(entries: readonly TreeEntry[]): string {
  return entries.map((entry) => `${entry.oid}\n`).join("");
}

/** In place of a size, git answers `<id> missing`. */
function parseSize(git: Git, answer: string | undefined, entry: TreeEntry): number {
  const size = Number(answer);
  if (Number.isNaN(size)) throw missingObjects(git, `the content of ${JSON.stringify(entry.path)}`);
  return size;
}

function missingObjects(git: Git, what: string): DiffreachError {
  const hasRefetch = git.attempt(["fetch", "-h"]).output.includes("refetch");
  return new DiffreachError(
    `the repository lacks ${what}: it is a partial clone or damaged, and diffreach never fetches`,
    `Complete a partial clone with \`${hasRefetch ? REFETCH : FETCH_MISSING}\`; otherwise run \`git fsck\`.`,
  );
}

const REFETCH = "git fetch --refetch --no-filter origin";
/** For git before 2.36. */
const FETCH_MISSING =
  "git rev-list --objects --all --missing=print | sed -n 's/^?//p' | " +
  "git -c fetch.negotiationAlgorithm=noop fetch --stdin --no-filter origin";
