// What the rest of diffreach knows about git. Paths are relative to the repository root; lines start at 1.

/** The files of a commit, or of uncommitted work. */
export interface Tree {
  /** The commit id, or `sha256:<hex>` over the entries for uncommitted work. */
  readonly id: string;
  /** In path order. A submodule whose pinned commit is present also contributes its files, under its path. */
  readonly entries: ReadonlyMap<string, TreeEntry>;
  /** For each link that ends at a file or folder of the tree, the path of that. The root is "". */
  links(): ReadonlyMap<string, string>;
  /** The content of each file or link, in order, fetched in one batch. */
  read(entries: readonly TreeEntry[]): Buffer[];
  /** The size in bytes of each file or link, without reading it. */
  sizes(entries: readonly TreeEntry[]): number[];
}

export interface TreeEntry {
  readonly path: string;
  /** The blob id; for a submodule, its pinned commit. */
  readonly oid: string;
  /** An `absent-submodule` is one whose pinned commit is not on this machine. */
  readonly kind: "file" | "link" | "submodule" | "absent-submodule";
  readonly executable?: true;
}

/** Names a change. At most one of `head`, `worktree`, `staged` and `patch` may be given. */
export interface ChangeOptions {
  /** Default: the target branch named by CI's variables, else the default branch. */
  readonly base?: string;
  /** Default: `HEAD`. */
  readonly head?: string;
  /** Judge the working tree, untracked files included. */
  readonly worktree?: boolean;
  /** Judge what is staged. */
  readonly staged?: boolean;
  /** The path of a patch file to judge, as if applied to `base` itself, whose default is then `HEAD`. */
  readonly patch?: string;
}

/** Merge base to head, with renames detected. */
export interface Change {
  readonly boundary: Boundary;
  /** The merge base. */
  readonly base: Tree;
  readonly head: Tree;
  /** In path order. A submodule bump is listed itself, and so are its files when both commits are present. */
  readonly files: readonly FileChange[];
  /** Where the head is CI's test merge: the request's own last commit, by whose lines its host counts. */
  readonly mergedHead?: string;
}

export interface Boundary {
  readonly base: string;
  readonly mergeBase: string;
  /** The `id` of the head tree. */
  readonly head: string;
}

export interface FileChange {
  /** Absent when the file is new. */
  readonly base?: TreeEntry;
  /** Absent when the file was deleted. */
  readonly head?: TreeEntry;
  /** In line order, with no context. Empty for binary content, links, submodules and changes of line ending alone. */
  readonly hunks: readonly Hunk[];
  /** Set when the content changed but its lines were not compared, because it is binary or too large. */
  readonly opaque?: true;
  /** Set when git, and so a host, does not see these lines: the file is UTF-16, or its lines end in carriage returns. */
  readonly disguised?: true;
}

/**
 * `baseCount` lines from `baseLine` were replaced by `headCount` lines from `headLine`.
 * Where a count is 0, its line is the one that follows the gap (unlike in git's hunk headers).
 */
export interface Hunk {
  readonly baseLine: number;
  readonly baseCount: number;
  readonly headLine: number;
  readonly headCount: number;
}

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
}

export interface DescribedCommit extends Commit {
  readonly subject: string;
}

export interface Author {
  readonly name: string;
  readonly email: string;
}
