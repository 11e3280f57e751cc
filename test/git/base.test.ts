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

describe("in a request's pipeline", () => {
  /** The request starts from the tip of main, which has moved on from `old`. */
  function request() {
    const repo = committed({ a: "1\n" });
    const old = repo.git("rev-parse", "HEAD");
    const base = repo.commit({ a: "1\n", other: "theirs\n" });
    repo.git("checkout", "-qb", "topic");
    const first = repo.commit({ a: "1\n", other: "theirs\n", own: "mine\n" });
    repo.git("commit", "-q", "--allow-empty", "-m", "more");
    return { repo, old, base, first, head: repo.git("rev-parse", "HEAD") };
  }
  const gitLab = (base: string, head: string) => ({
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
    CI_COMMIT_SHA: head,
  });
  const pull = (base: string, head: string) => ({
    base: { ref: "main", sha: base, repo: { full_name: "org/app" } },
    head: { sha: head, repo: { full_name: "jo/app" } },
  });
  const gitHub = (base: string, head: string) => ({ GITHUB_EVENT_PATH: eventFile({ pull_request: pull(base, head) }) });

  describe.each([gitLab, gitHub])("%o", (variablesFor) => {
    test.each(["old", "first", "head"] as const)("a fork's main at %s is not believed", (where) => {
      const { repo, ...commits } = request();
      repo.git("remote", "add", "origin", "git@example.com:jo/app.git");
      repo.git("update-ref", "refs/remotes/origin/main", commits[where]);
      setVariables(variablesFor(commits.base, commits.head));
      expect(summary(changeIn(repo, {}))).toEqual(OWN);
      expect(summary(changeIn(repo, { base: "origin/main" }))).toEqual(OWN);
    });

    test("a branch that has moved on is still the base, for its settings", () => {
      const { repo, fork, tip } = diverged();
      setVariables(variablesFor(fork, repo.git("rev-parse", "HEAD")));
      expect(changeIn(repo, {}).boundary).toMatchObject({ base: tip, mergeBase: fork });
    });

    test("a missing base is not replaced by a branch that holds the request", () => {
      const { repo, head } = request();
      repo.git("update-ref", "refs/remotes/origin/main", head);
      setVariables(variablesFor("1".repeat(40), head));
      expectRefusal(() => changeIn(repo, {}), /names no commit/, /git fetch origin 1{40}/);
    });

    test("a commit that the job adds is judged with the request", () => {
      const { repo, base, first } = request();
      setVariables(variablesFor(base, first));
      expect(summary(changeIn(repo, {}))).toEqual(OWN);
    });

    test("another repository is judged as the flags say", () => {
      const { base, head } = request();
      setVariables(variablesFor(base, head));
      expect(summary(changeIn(branched({ b: "" }, { b: "", own: "mine\n" })))).toEqual(OWN);
    });
  });

  test("a fast-forward train starts from the car before", () => {
    const { repo, old, base, head } = request();
    repo.git("branch", "-f", "main", old);
    const train = { CI_MERGE_REQUEST_EVENT_TYPE: "merge_train", CI_MERGE_REQUEST_TARGET_BRANCH_SHA: base };
    setVariables({ ...gitLab(old, head), ...train });
    expect(summary(changeIn(repo, {}))).toEqual(OWN);
  });

  test.each([
    gitHub,
    (base: string, head: string) => ({
      GITHUB_EVENT_PATH: eventFile({
        workflow_run: { event: "pull_request", head_sha: head, pull_requests: [pull(base, head)] },
      }),
    }),
    () => ({ GITHUB_EVENT_PATH: eventFile({ issue: { pull_request: {} }, repository: { default_branch: "main" } }) }),
    () => ({ BUILDKITE_PULL_REQUEST_BASE_BRANCH: "main" }),
  ])("a checkout of the target is refused (%#)", (variablesFor) => {
    const { repo, base, head } = request();
    repo.git("checkout", "-q", "main");
    setVariables(variablesFor(base, head));
    for (const options of [{}, { worktree: true }]) {
      expectRefusal(() => changeIn(repo, options), /does not hold its change/, /Check out the request's head/);
    }
    expect(summary(changeIn(repo, { head: "topic" }))).toEqual(OWN);
    repo.write({ own: "mine\n" });
    expect(summary(changeIn(repo, { worktree: true }))).toEqual(OWN);
  });

  test("the merge is known by its second parent, whatever the event", () => {
    const { repo, fork } = diverged();
    const head = repo.git("rev-parse", "HEAD");
    repo.git("checkout", "-q", "--detach", "main");
    repo.git("merge", "-q", "topic");
    repo.git("branch", "-f", "main", fork);
    setVariables(gitHub(fork, head));
    const change = changeIn(repo, {});
    expect([summary(change), change.mergedHead]).toEqual([OWN, head]);
  });
});

test("only one head can be named", () => {
  const { repo } = diverged();
  expectRefusal(() => changeIn(repo, { head: "topic", staged: true }), /--head and --staged cannot/, /Give one/);
  expectRefusal(() => changeIn(repo, { worktree: true, patch: "p" }), /--worktree and --patch cannot/, /Give one/);
  expect(summary(changeIn(repo, { head: "topic", staged: false, worktree: false }))).toEqual(OWN);
});
