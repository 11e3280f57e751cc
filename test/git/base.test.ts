import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchDir } from "../support/repo.ts";
import { branched, changeIn, cloneOf, committed, expectRefusal, setVariables, summary } from "./support.ts";

const OWN = ["+own -1,0+1,1"];

/** `topic` adds one file. After it branched off, `main` gained another. */
function diverged() {
  const repo = branched({ a: "1\n" }, { a: "1\n", own: "mine\n" });
  const fork = repo.git("rev-parse", "main");
  repo.git("checkout", "-q", "main");
  const tip = repo.commit({ a: "1\n", other: "theirs\n" });
  repo.git("checkout", "-q", "topic");
  return { repo, fork, tip };
}

function eventFile(event: unknown) {
  const file = join(scratchDir(), "event.json");
  writeFileSync(file, JSON.stringify(event));
  return file;
}

describe("the merge base", () => {
  test("leaves out what the base gained later", () => {
    const { repo, fork, tip } = diverged();
    const change = changeIn(repo);
    expect(change.boundary).toEqual({ base: tip, mergeBase: fork, head: repo.git("rev-parse", "topic") });
    expect(summary(change)).toEqual(OWN);
  });

  test("does not exist for unrelated histories", () => {
    const repo = committed({ a: "" });
    repo.git("checkout", "-q", "--orphan", "other");
    repo.commit({ b: "" });
    expectRefusal(() => changeIn(repo), /unrelated histories/, /--base/);
  });

  test("is found in a shallow clone only when that is deep enough", () => {
    const clone = cloneOf(diverged().repo, "--depth=1", "--no-single-branch");
    expectRefusal(() => changeIn(clone), /shallow clone has too little history/, /git fetch --unshallow/);
    clone.git("fetch", "-q", "--deepen=1");
    expect(summary(changeIn(clone))).toEqual(OWN);
  });

  test("is not trusted when a cut could hide a later one", () => {
    const { repo, fork } = diverged();
    // `topic` holds `main~1` too, but only at the end of a chain that the clone cuts.
    repo.git("checkout", "-q", "-b", "side", "main");
    for (const step of ["1", "2", "3"]) repo.git("commit", "-q", "--allow-empty", "-m", step);
    repo.git("checkout", "-q", "main");
    repo.git("commit", "-q", "--allow-empty", "-m", "later");
    repo.git("checkout", "-q", "topic");
    repo.git("merge", "-q", "side");
    repo.git("branch", "-D", "side");
    const clone = cloneOf(repo, "--depth=3", "--no-single-branch");
    expect(clone.git("merge-base", "origin/main", "HEAD")).toBe(fork);
    expectRefusal(() => changeIn(clone), /too little history/, /--unshallow/);
    expect(summary(changeIn(repo))).toEqual(OWN);
  });
});

describe("the default base", () => {
  test.each(["main", "master", "develop"])("is the branch %s", (branch) => {
    const { repo, tip } = diverged();
    repo.git("branch", "-M", "main", branch);
    repo.git("tag", branch, "topic");
    expect(changeIn(repo, {}).boundary.base).toBe(tip);
  });

  test("is what the remote calls its default, when that is known", () => {
    const { repo, fork } = diverged();
    repo.git("branch", "stable", fork);
    const clone = cloneOf(repo);
    clone.git("remote", "set-head", "origin", "stable");
    expect(changeIn(clone, {}).boundary.base).toBe(fork);
  });

  test("may not exist", () => {
    const { repo } = diverged();
    repo.git("branch", "-M", "main", "stable");
    expectRefusal(() => changeIn(repo, {}), /no default branch/, /--base BRANCH/);
  });

  test.each([
    { GITHUB_BASE_REF: "release/1" },
    { GITHUB_BASE_REF: "release/1", GITHUB_EVENT_PATH: "missing.json" },
    { CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "release/1" },
    { CI_DEFAULT_BRANCH: "release/1", CI_COMMIT_BRANCH: "topic" },
    { SYSTEM_PULLREQUEST_TARGETBRANCH: "refs/heads/release/1" },
    { BITBUCKET_PR_DESTINATION_BRANCH: "release/1" },
    { BUILDKITE_PULL_REQUEST_BASE_BRANCH: "release/1" },
    { CHANGE_TARGET: "release/1" },
    { DRONE_TARGET_BRANCH: "release/1", DRONE_PULL_REQUEST: "7" },
  ])("follows %j, unless a base is given", (variables) => {
    const { repo, fork, tip } = diverged();
    repo.git("update-ref", "refs/remotes/origin/release/1", fork);
    setVariables(variables);
    expect(changeIn(repo, {}).boundary.base).toBe(fork);
    expect(changeIn(repo, { base: "main" }).boundary.base).toBe(tip);
  });

  test.each([
    (sha: string) => ({ CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "unfetched", CI_MERGE_REQUEST_DIFF_BASE_SHA: sha }),
    (sha: string) => ({ CI_DEFAULT_BRANCH: "main", CI_COMMIT_BRANCH: "main", CI_COMMIT_BEFORE_SHA: sha }),
    (sha: string) => ({ GITHUB_EVENT_PATH: eventFile({ merge_group: { base_sha: sha } }) }),
    (sha: string) => ({
      GITHUB_BASE_REF: "unfetched",
      GITHUB_EVENT_PATH: eventFile({ pull_request: { base: { sha } } }),
    }),
    (sha: string) => ({
      GITHUB_EVENT_PATH: eventFile({ ref: "refs/heads/main", before: sha, repository: { default_branch: "main" } }),
    }),
  ])("is a commit that CI names (%#)", (variablesFor) => {
    const { repo, fork } = diverged();
    setVariables(variablesFor(fork));
    expect(changeIn(repo, {}).boundary.base).toBe(fork);
  });

  test("is never another branch than the one that CI names", () => {
    setVariables({ GITHUB_BASE_REF: "release" });
    expectRefusal(() => changeIn(diverged().repo, {}), /GITHUB_BASE_REF, but "release"/, /git fetch origin release:/);
  });
});

test("--base main finds origin/main", () => {
  const { repo, tip } = diverged();
  expect(changeIn(cloneOf(repo), { base: "main" }).boundary.base).toBe(tip);
});

describe("a pull request checked out as CI's merge commit", () => {
  function testMerge() {
    const { repo, fork } = diverged();
    repo.git("checkout", "-q", "-b", "merged", "main");
    repo.git("merge", "-q", "topic");
    setVariables({
      GITHUB_BASE_REF: "main",
      GITHUB_REF: "refs/pull/7/merge",
      GITHUB_SHA: repo.git("rev-parse", "HEAD"),
    });
    return { repo, fork };
  }

  test("is its own change, even where the branch lags behind", () => {
    const { repo, fork } = testMerge();
    repo.git("branch", "-f", "main", fork);
    expect(summary(changeIn(repo, {}))).toEqual(OWN);
    expect(summary(changeIn(repo, { base: "origin/main" }))).toEqual(OWN);
    expect(changeIn(repo, { base: fork }).files).toHaveLength(2);
  });

  test("needs a depth of 2 and no branch", () => {
    const clone = cloneOf(testMerge().repo, "--depth=1");
    expectRefusal(() => changeIn(clone, {}), /merge commit but not its parents/, /fetch-depth: 2/);
    clone.git("fetch", "-q", "--depth=2", "origin", clone.git("rev-parse", "HEAD"));
    expect(summary(changeIn(clone, {}))).toEqual(OWN);
  });
});

test("only one head can be named", () => {
  const { repo } = diverged();
  expectRefusal(() => changeIn(repo, { head: "topic", staged: true }), /--head and --staged cannot/, /Give one/);
  expectRefusal(() => changeIn(repo, { worktree: true, patch: "p" }), /--worktree and --patch cannot/, /Give one/);
  expect(summary(changeIn(repo, { head: "topic", staged: false, worktree: false }))).toEqual(OWN);
});
