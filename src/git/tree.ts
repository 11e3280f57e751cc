// The one implementation of `Tree`, for commits and for uncommitted work alike.

import { createHash } from "node:crypto";
import { compareText } from "../support/collections.ts";
import { DIGEST_PREFIX } from "./ids.ts";
import { resolveLinks } from "./links.ts";
import { isSubmodule, modeOf } from "./object-format.ts";
import type { ObjectStore } from "./objects.ts";
import { splitRecords } from "./paths.ts";
import type { Tree, TreeEntry } from "./types.ts";

export class GitTree implements Tree {
  readonly id: string;
  readonly entries: ReadonlyMap<string, TreeEntry>;
  /** Content that the repository does not hold, by blob id. */
  readonly unstored: ReadonlyMap<string, UnstoredBlob>;
  readonly #objects: ObjectStore;
  #links: ReadonlyMap<string, string> | undefined;

  static ofCommit(objects: ObjectStore, commit: string): GitTree {
    return new GitTree(objects, objects.list(commit), new Map(), commit);
  }

  /** Without an `id`, the tree is named by a digest of its entries. */
  constructor(objects: ObjectStore, entries: TreeEntry[], unstored: ReadonlyMap<string, UnstoredBlob>, id?: string) {
    const sorted = entries.toSorted((left, right) => compareText(left.path, right.path));
    this.id = id ?? digestOf(sorted);
    this.entries = new Map(sorted.map((entry) => [entry.path, entry]));
    this.unstored = unstored;
    this.#objects = objects;
  }

  only(isWanted: (path: string) => boolean): GitTree {
    const entries = [...this.entries.values()].filter(({ path }) => isWanted(path));
    return new GitTree(this.#objects, entries, this.unstored);
  }

  links(): ReadonlyMap<string, string> {
    if (this.#links) return this.#links;
    const links = [...this.entries.values()].filter(({ kind }) => kind === "link");
    const targets = this.read(links).map((content) => splitRecords(content)[0] ?? "");
    const byLink = new Map(links.map(({ path }, index) => [path, targets[index] ?? ""]));
    this.#links = links.length > 0 ? resolveLinks(this.entries.keys(), byLink) : byLink;
    return this.#links;
  }

  read(entries: readonly TreeEntry[]): Buffer[] {
    return this.#gather(
      entries,
      (blob) => blob.read(),
      (stored) => this.#objects.read(stored),
    );
  }

  sizes(entries: readonly TreeEntry[]): number[] {
    return this.#gather(
      entries,
      (blob) => blob.size,
      (stored) => this.#objects.sizes(stored),
    );
  }

  /** One value per entry, in order, asking the repository once for all that it holds. */
  #gather<Value>(
    entries: readonly TreeEntry[],
    ofUnstored: (blob: UnstoredBlob) => Value,
    ofStored: (entries: TreeEntry[]) => Value[],
  ): Value[] {
    const submodule = entries.find(isSubmodule);
    if (submodule) throw new TypeError(`${submodule.path} is a submodule, which has no content`);
    const stored = ofStored(entries.filter((entry) => !this.unstored.has(entry.oid))).values();
    return entries.map((entry) => {
      const blob = this.unstored.get(entry.oid);
      return blob ? ofUnstored(blob) : (stored.next().value as Value);
    });
  }
}

export interface UnstoredBlob {
  readonly size: number;
  read(): Buffer;
}

function digestOf(entries: readonly TreeEntry[]): string {
  const listing = entries.map((entry) => `${modeOf(entry)} ${entry.oid} ${entry.path}\0`).join("");
  return DIGEST_PREFIX + createHash("sha256").update(listing).digest("hex");
}
