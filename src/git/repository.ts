// A git repository, as the rest of diffreach uses it.
import { Authors } from "./authors.ts";
import { readChange } from "./change.ts";
import { diffTrees, unifiedDiff } from "./diff.ts";
import { Disk } from "./disk.ts";
import { History, isWellFormed } from "./history.ts";
import { type Location, locate } from "./location.ts";
import { ObjectStore } from "./objects.ts";
import { GitTree } from "./tree.ts";
import type { Author, Change, ChangeOptions, Commit, DescribedCommit, FileChange, Tree, TreeEntry } from "./types.ts";
import { differingOnDisk } from "./work-tree.ts";

export class Repository {
  /** The git directory that linked worktrees share. */
  readonly commonDir: string;
  /** The absolute root of the working tree; undefined when the repository is bare. */
  readonly workTree: string | undefined;
  /** The opened directory relative to the root: empty, or ending in a slash. */
  readonly prefix: string;
  readonly #location: Location;
  readonly #history: History;
  readonly #authors: Authors;
  readonly #objects: ObjectStore;

  /** Opens the repository that holds `directory`. */
  static open(directory: string): Repository {
    return new Repository(locate(directory));
  }

  private constructor(location: Location) {
    this.commonDir = location.commonDir;
    this.workTree = location.workTree;
    this.prefix = location.prefix;
    this.#location = location;
    this.#history = new History(location);
    this.#authors = new Authors(location, this.#history);
    this.#objects = new ObjectStore(location);
  }

  tree(revision: string): Tree {
    return GitTree.ofCommit(this.#objects, this.resolveCommit(revision));
  }

  change(options: ChangeOptions): Change {
    const clone = { location: this.#location, history: this.#history, objects: this.#objects };
    return this.#objects.inSandbox(() => readChange(clone, options));
  }

  /** How these files of a change's head differ from what they are in another commit, which is their `base`. */
  filesSince(commit: string, change: Change, paths: ReadonlySet<string>): FileChange[] {
    const [other, head] = [GitTree.ofCommit(this.#objects, commit), asGitTree(change.head)];
    const mayBeRenamed = [...paths].some((path) => head.entries.has(path) && !other.entries.has(path));
    const before = other.only((path) => paths.has(path) || (mayBeRenamed && !head.entries.has(path)));
    const after = head.only((path) => paths.has(path));
    return diffTrees(this.#objects, before, after);
  }

  /** The full id of the commit that `revision` names. */
  resolveCommit(revision: string): string {
    return this.#history.resolve(revision);
  }

  hasCommit(revision: string): boolean {
    return isWellFormed(revision) && this.#history.lookUp([revision])[0] !== undefined;
  }

  /** The commits of a range such as `v1..v2`, oldest first, following first parents. */
  commits(range: string): Commit[] {
    return this.#history.commits(range);
  }

  /** Up to `count` commits that have a parent, going back from `commit` by first parents. */
  lastChanges(commit: string, count: number): DescribedCommit[] {
    return this.#history.lastChanges(commit, count);
  }

  /** The address of the remote `origin`, which may hold a password. */
  originUrl(): string | undefined {
    return this.#location.git.attempt(["config", "--get", "remote.origin.url"]).output.toString().trim() || undefined;
  }

  /** Up to `count` different people, and no bots, who changed `path`, going back from `commit`. */
  recentAuthors(commit: string, path: string, count: number): Author[] {
    return this.#authors.recent(commit, path, count);
  }

  readAuthorsAhead(commit: string, path: string): Promise<void> {
    return this.#authors.readAhead(commit, path);
  }

  /** The files that are missing from disk or have other content there, line endings aside. None when bare. */
  differsInWorkTree(entries: readonly TreeEntry[]): TreeEntry[] {
    return this.workTree === undefined ? [] : differingOnDisk(new Disk(this.workTree, this.#location.format), entries);
  }

  /** The complete unified diff of a change that this repository made. */
  patchText({ base, head }: Change): Buffer {
    return unifiedDiff(this.#objects, asGitTree(base), asGitTree(head));
  }
}

function asGitTree(tree: Tree): GitTree {
  if (tree instanceof GitTree) return tree;
  throw new TypeError("not a tree of a change from `change()`");
}
