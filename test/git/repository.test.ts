import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Repository } from "../../src/git/index.ts";
import { repoWith, scratchDir, TestRepo } from "../support/repo.ts";
import { branched, changeIn, cloneOf, committed, expectRefusal, setVariables, summary, textOf } from "./support.ts";

const sample = () => branched({ "src/deep/a": "1\n", b: "" }, { "src/deep/a": "1\n2\n", b: "" });
const EXPECTED = ["src/deep/a -2,0+2,1"];

describe("opening", () => {
  test("a subfolder, also through a link", () => {
    const repo = sample();
    const dir = join(scratchDir(), "link");
    symlinkSync(join(repo.dir, "src/deep"), dir);
    const commonDir = join(repo.dir, ".git");
    expect({ ...Repository.open(dir) }).toEqual({ commonDir, workTree: repo.dir, prefix: "src/deep/" });
    expect(Repository.open(repo.dir).prefix).toBe("");
    expect(summary(changeIn({ dir }))).toEqual(EXPECTED);
  });

  test("a bare repository with no configuration file", () => {
    const bare = cloneOf(sample(), "--bare");
    rmSync(join(bare.dir, "config"));
    expect({ ...Repository.open(bare.dir) }).toEqual({ commonDir: bare.dir, workTree: undefined, prefix: "" });
    expect(summary(changeIn(bare))).toEqual(EXPECTED);
    expectRefusal(() => changeIn(bare, { staged: true }), /--staged needs a working tree/, /--head/);
  });

  test("a linked worktree, which has its own HEAD and index", () => {
    const repo = sample();
    const linked = { dir: join(scratchDir(), "linked") };
    repo.git("worktree", "add", "-q", linked.dir, "main");
    expect(Repository.open(linked.dir)).toMatchObject({ commonDir: join(repo.dir, ".git"), workTree: linked.dir });
    expect(changeIn(linked, { staged: true }).files).toEqual([]);
    expect(summary(changeIn(linked, { head: "topic" }))).toEqual(EXPECTED);
  });

  test("a clone that borrows its objects", () => {
    const repo = sample();
    expect(summary(changeIn(cloneOf(repo, "--reference", repo.dir)))).toEqual(EXPECTED);
  });

  test("a repository that only GIT_DIR leads to", () => {
    setVariables({ GIT_DIR: join(sample().dir, ".git") });
    expect(summary(changeIn({ dir: scratchDir() }))).toEqual(EXPECTED);
  });

  test("a SHA-256 repository", () => {
    const repo = new TestRepo();
    rmSync(join(repo.dir, ".git"), { recursive: true });
    repo.git("init", "-q", "-b", "main", "--object-format=sha256");
    repo.commit({ a: "1\n" });
    repo.write({ a: "1\n2\n" });
    const patch = join(scratchDir(), "change.patch");
    repo.git("diff", `--output=${patch}`);
    for (const change of [changeIn(repo, { worktree: true }), changeIn(repo, { patch })]) {
      expect(summary(change)).toEqual(["a -2,0+2,1"]);
      expect(change.head.entries.get("a")?.oid).toBe(repo.git("hash-object", "a"));
    }
  });

  test("fails without a repository, a folder, a temporary folder or git", () => {
    const repo = sample();
    expectRefusal(() => Repository.open(scratchDir()), /is not in a git repository/, /--repo/);
    expectRefusal(() => Repository.open(join(repo.dir, "b")), /is not a directory/, /--repo/);
    setVariables({ TMPDIR: join(repo.dir, "missing") });
    expectRefusal(() => changeIn(repo), /cannot create a folder/, /TMPDIR/);
    setVariables({ PATH: scratchDir() });
    expectRefusal(() => Repository.open(repo.dir), /git is not on the PATH/, /Install git/);
  });
});

test("a tree gives contents and sizes in the order asked", () => {
  const repo = committed({ a: "one\n", "d/empty": "", z: Buffer.of(0, 10, 255) });
  const tree = Repository.open(repo.dir).tree("HEAD");
  const entries = [...tree.entries.values()].reverse();
  expect(tree.id).toBe(repo.git("rev-parse", "HEAD"));
  expect(tree.read(entries)).toEqual([Buffer.of(0, 10, 255), Buffer.alloc(0), Buffer.from("one\n")]);
  expect(tree.sizes(entries)).toEqual([3, 0, 4]);
  expect(textOf(tree, "a")).toBe("one\n");
});

describe("revisions", () => {
  test("can be tags, expressions and searches", () => {
    const repo = sample();
    repo.git("tag", "-a", "-m", "release", "v1", "main");
    const repository = Repository.open(repo.dir);
    for (const revision of ["v1", "HEAD~1", "@{-1}"]) {
      expect(repository.resolveCommit(revision)).toBe(repo.git("rev-parse", "main"));
    }
    expect(repository.hasCommit(":/change")).toBe(true);
    expect(["nope", "", "--all", "HEAD:b", "@{upstream}"].filter((name) => repository.hasCommit(name))).toEqual([]);
  });

  test.each([
    ["nope", /"nope" names no commit/, /`git fetch origin nope:refs\/remotes\/origin\/nope`/],
    ["$(x)", /names no commit/, /origin '\$\(x\):refs/],
    ["HEAD~9", /names no commit/, /git log/],
    ["HEAD^{tree}", /names no commit/, /git log/],
    ["@{upstream}", /names no commit/, /git log/],
    ["main..topic", /names no commit/, /--base and --head/],
    ["--output=x", /looks like an option/, /Name a branch/],
    ["main\ntopic", /control character/, /Name a branch/],
    ["", /is empty/, /variable unset/],
  ])("%j is refused", (revision, cause, remedy) => {
    const repo = sample();
    expectRefusal(() => changeIn(repo, { base: revision }), cause, remedy);
    expectRefusal(() => changeIn(repo, { head: revision }), cause, remedy);
  });

  test("an empty repository has no HEAD", () => {
    expectRefusal(() => changeIn(new TestRepo(), {}), /HEAD names no commit yet/, /git commit/);
  });
});

describe("history", () => {
  test("a range follows first parents, oldest first", () => {
    const repo = sample();
    const [root, side] = [repo.git("rev-parse", "main"), repo.git("rev-parse", "topic")];
    repo.git("checkout", "-q", "main");
    const second = repo.commit({ "src/deep/a": "1\n", b: "b\n" });
    repo.git("merge", "-q", "topic");
    const repository = Repository.open(repo.dir);
    expect(repository.commits(`${root}..main`)).toEqual([
      { id: second, parents: [root] },
      { id: repo.git("rev-parse", "main"), parents: [second, side] },
    ]);
    expectRefusal(() => repository.commits("nope..main"), /"nope" names no commit/, /git fetch/);
    expectRefusal(() => repository.commits("--all"), /looks like an option/, /Name a branch/);
  });

  test("recent authors are distinct, newest first, and of that path alone", () => {
    const repo = committed({ "*": "", other: "" });
    for (const [index, name] of ["a", "b", "a", "c"].entries()) {
      repo.write({ [name === "c" ? "other" : "*"]: `${index}` });
      repo.git("commit", "-qam", "edit", `--author=${name} <${name}@example.com>`);
    }
    const authors = Repository.open(repo.dir).recentAuthors("HEAD", "*", 2);
    expect(authors).toEqual(["a", "b"].map((name) => ({ name, email: `${name}@example.com` })));
  });

  test("recent authors are found behind a run of commits by bots", () => {
    const repo = committed({ file: "" });
    for (const [index, name] of ["a", ...Array(5).fill("renovate[bot]")].entries()) {
      repo.write({ file: `${index}` });
      repo.git("commit", "-qam", "edit", `--author=${name} <${name}@example.com>`);
    }
    expect(Repository.open(repo.dir).recentAuthors("HEAD", "file", 1)).toEqual([{ name: "a", email: "a@example.com" }]);
  });

  test("the oldest commit of a shallow clone is nobody's edit", () => {
    const repo = repoWith({ old: "1" }, { old: "1", edited: "1" }, { old: "1", edited: "2" });
    repo.git("clone", "-q", "--depth=2", `file://${repo.dir}`, "shallow");
    const shallow = Repository.open(`${repo.dir}/shallow`);
    expect(["old", "edited"].map((path) => shallow.recentAuthors("HEAD", path, 1).length)).toEqual([0, 1]);
  });
});
