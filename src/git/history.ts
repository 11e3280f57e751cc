// Turns revisions into commits, and answers questions about their ancestry.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DiffreachError } from "../support/errors.ts";
import type { Location } from "./location.ts";
import { linesOf, shellWord, unexpectedFailure } from "./process.ts";
import type { Commit, DescribedCommit } from "./types.ts";

export class History {
  readonly #location: Location;

  constructor(location: Location) {
    this.#location = location;
  }

  /** The commit that each revision names, if it names one, for the price of one process. */
  lookUp(revisions: readonly string[]): (string | undefined)[] {
    for (const revision of revisions) checkRevision(revision);
    const request = revisions.map((revision) => `${peeled(revision)}\n`).join("");
    const { status, output } = this.#location.git.attempt(["cat-file", "--batch-check=%(objectname)"], request);
    // A few revisions, such as `@{upstream}` where there is none, end the whole batch.
    if (status !== 0 && revisions.length > 1) return revisions.flatMap((revision) => this.lookUp([revision]));
    const answers = linesOf(output);
    return revisions.map((_, index) => answers[index]?.match(/^[0-9a-f]+$/)?.[0]);
  }

  resolve(revision: string): string {
    const [commit] = this.lookUp([revision]);
    if (commit === undefined) throw this.unknownRevision(revision);
    return commit;
  }

  unknownRevision(revision: string): DiffreachError {
    if (revision === "HEAD") {
      return new DiffreachError("HEAD names no commit yet", "Make one with `git commit`, or name another revision.");
    }
    const cause = `${JSON.stringify(revision)} names no commit in this ${this.#location.shallow ? "shallow clone" : "repository"}`;
    if (revision.includes("..")) return new DiffreachError(cause, "Give the ends of a range as --base and --head.");
    if (/[~^:]|@\{/.test(revision)) {
      return new DiffreachError(cause, this.#location.shallow ? UNSHALLOW : "Check it against `git log --oneline`.");
    }
    const branch = revision.replace(/^(refs\/remotes\/)?origin\/|^refs\/heads\//, "");
    const refspec = /^[0-9a-f]{40,}$/.test(revision) ? revision : `${branch}:refs/remotes/origin/${branch}`;
    const fetch = `git fetch ${this.#location.shallow ? "--unshallow " : ""}origin ${shellWord(refspec)}`;
    return new DiffreachError(cause, `Check the spelling with \`git branch --all\`, or fetch it: \`${fetch}\`.`);
  }

  /** Where `base` and the merge of `heads` part. There are several heads only while a merge is in progress. */
  mergeBase(base: string, heads: readonly string[]): string {
    if (heads.length === 1 && heads[0] === base) return base;
    const { git, shallow } = this.#location;
    const result = git.attempt(["merge-base", base, ...heads]);
    if (result.status > 1) throw unexpectedFailure("merge-base", result);
    const [mergeBase] = linesOf(result.output);
    const ends = [base, ...heads].map((commit) => commit.slice(0, 12)).join(" and ");
    if (shallow && (mergeBase === undefined || this.#couldHideLaterMergeBase(mergeBase, base, heads))) {
      throw new DiffreachError(`this shallow clone has too little history to tell where ${ends} part`, UNSHALLOW);
    }
    if (mergeBase === undefined) {
      throw new DiffreachError(
        `${ends} have unrelated histories`,
        "Pass --base a branch that the change started from.",
      );
    }
    return mergeBase;
  }

  /** As far as the commits on this machine show. */
  isAncestor(ancestor: string, commit: string): boolean {
    return (
      ancestor === commit || this.#location.git.attempt(["merge-base", "--is-ancestor", ancestor, commit]).status === 0
    );
  }

  /** As far as the commits on this machine show. */
  knownMergeBase(one: string, other: string): string | undefined {
    return linesOf(this.#location.git.attempt(["merge-base", one, other]).output)[0];
  }

  /** Whether `origin` is the repository `owner/name`. */
  isCloneOf(name: string): boolean {
    const [url = ""] = linesOf(this.#location.git.attempt(["config", "remote.origin.url"]).output);
    const path = url
      .toLowerCase()
      .replaceAll(":", "/")
      .replace(/(\.git)?\/?$/, "");
    return path.endsWith(`/${name.toLowerCase()}`);
  }

  /** Git answers from the commits that it has. Any cut above its answer could hide a better one. */
  #couldHideLaterMergeBase(mergeBase: string, base: string, heads: readonly string[]): boolean {
    if (mergeBase === base || (heads.length === 1 && mergeBase === heads[0])) return false;
    const cuts = new Set(linesOf(readFileSync(join(this.#location.commonDir, "shallow"))));
    const above = this.#location.git.lines(["rev-list", base, ...heads, `^${mergeBase}`, "--"]);
    // A root commit at the depth limit is listed too, though nothing was cut from it.
    return above.some((commit) => cuts.has(commit) && this.recordedParents(commit).length > 0);
  }

  /** The parents that a commit names, even where a shallow clone lacks them. */
  recordedParents(commit: string): string[] {
    const lines = this.#location.git.lines(["cat-file", "commit", commit]);
    return lines.slice(0, lines.indexOf("")).flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
  }

  isEmpty(): boolean {
    return this.lookUp(["HEAD"])[0] === undefined;
  }

  /** The other parents of the commit that an unfinished `git merge` is about to make. */
  commitsBeingMerged(): string[] {
    const file = join(this.#location.gitDir, "MERGE_HEAD");
    return existsSync(file) ? (readFileSync(file, "utf8").match(/^[0-9a-f]+$/gm) ?? []) : [];
  }

  commits(range: string): Commit[] {
    checkRevision(range);
    const result = this.#location.git.attempt(["rev-list", "--first-parent", "--reverse", "--parents", range, "--"]);
    if (result.status !== 0) {
      for (const end of range.split(/\.{2,3}/)) this.resolve(end || "HEAD");
      throw unexpectedFailure("rev-list", result);
    }
    return linesOf(result.output).map((line) => {
      const [id = "", ...parents] = line.split(" ");
      return { id, parents };
    });
  }

  lastChanges(commit: string, count: number): DescribedCommit[] {
    const options = ["--first-parent", "--min-parents=1", `--max-count=${count}`, "--encoding=UTF-8"];
    const lines = this.#location.git.lines([
      "rev-list",
      ...options,
      "--format=%x00%H%x00%P%x00%s",
      this.resolve(commit),
      "--",
    ]);
    return lines.flatMap((line) => {
      const [, id, parents = "", subject = ""] = line.split("\0");
      return id === undefined ? [] : { id, parents: parents.split(" "), subject };
    });
  }
}

/** Best first. They are spelled out, because a tag of the same short name would win. */
export function branchRefs(branch: string): string[] {
  return [`refs/remotes/origin/${branch}`, `refs/heads/${branch}`];
}

const UNSHALLOW = "Run `git fetch --unshallow`; in CI, set the fetch depth to 0.";

/** Whether git would take the text for a revision, and not for an option, the index or two requests. */
export function isWellFormed(revision: string): boolean {
  return revision.trim() !== "" && !/^-|\p{Cc}/u.test(revision);
}

function checkRevision(revision: string): void {
  if (isWellFormed(revision)) return;
  if (revision.trim() === "") {
    throw new DiffreachError("the revision is empty", "Name a branch, tag or commit. Is a shell variable unset?");
  }
  const fault = revision.startsWith("-") ? "looks like an option" : "has a control character";
  throw new DiffreachError(`the revision ${JSON.stringify(revision)} ${fault}`, "Name a branch, tag or commit.");
}

/** `:/text` finds a commit by its message, and would take a suffix for more text. */
function peeled(revision: string): string {
  return revision.startsWith(":/") ? revision : `${revision}^{commit}`;
}
