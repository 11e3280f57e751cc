import { rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Repository } from "../../src/git/index.ts";
import { scratchDir, TestRepo } from "../support/repo.ts";
import { branched, changeIn, cloneOf, committed, expectRefusal, numbered, summary, textOf } from "./support.ts";

const worktree = (repo: { dir: string }) => changeIn(repo, { worktree: true });
const staged = (repo: { dir: string }) => changeIn(repo, { staged: true });

describe("the working tree", () => {
  test("has commits, edits, deletions, renames and untracked files, but not ignored ones", () => {
    const base = { ".gitignore": "*.o\n", edited: "1\n", gone: "x\n", old: numbered(9) };
    const repo = branched(base, { ...base, committed: "c\n" });
    repo.write({ edited: "1\n2\n", "dir/new": numbered(10), untracked: "u\n", "main.o": "ignored\n" });
    for (const path of ["gone", "old"]) rmSync(join(repo.dir, path));
    const change = worktree(repo);
    expect(summary(change)).toEqual([
      "+committed -1,0+1,1",
      "old => dir/new -10,0+10,1",
      "edited -2,0+2,1",
      "-gone -1,1+1,0",
      "+untracked -1,0+1,1",
    ]);
    expect(change.head.read([...change.head.entries.values()].slice(0, 4)).join("")).toBe(
      `*.o\nc\n${numbered(10)}1\n2\n`,
    );
  });

  test("is named by its content, as are the same files when staged", () => {
    const repo = committed({ a: "1\n" });
    const clean = worktree(repo).boundary.head;
    repo.write({ a: "2\n" });
    const { head } = worktree(repo);
    expect(head.id).toMatch(/^sha256:[0-9a-f]{64}$/);
    expect(head.id).not.toBe(clean);
    expect(head.entries.get("a")?.oid).toBe(repo.git("hash-object", "a"));
    repo.git("add", "a");
    expect(staged(repo).head.id).toBe(head.id);
  });

  test("shows an edit that keeps size and time, or that git was told to overlook", () => {
    const repo = committed({ a: "1\n", b: "1\n" });
    utimesSync(join(repo.dir, "a"), 1000, 1000);
    repo.git("add", "a");
    repo.git("update-index", "--assume-unchanged", "b");
    repo.write({ a: "2\n", b: "2\n" });
    utimesSync(join(repo.dir, "a"), 1000, 1000);
    expect(summary(worktree(repo))).toEqual(["a -1,1+1,1", "b -1,1+1,1"]);
  });

  test("is unchanged by a CRLF checkout", () => {
    const clone = cloneOf(committed({ a: "1\n2\n", b: "3\n4\n" }), "--config=core.autocrlf=true");
    utimesSync(join(clone.dir, "a"), 1, 1);
    expect(worktree(clone).files).toEqual([]);
    writeFileSync(join(clone.dir, "b"), "3\r\nfour\r\n");
    expect(summary(worktree(clone))).toEqual(["b -2,1+2,1"]);
  });

  test("is unchanged by a sparse checkout", () => {
    const repo = committed({ "in/a": "1\n", "out/b": "2\n" });
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "in");
    expect(worktree(repo).files).toEqual([]);
    expect(textOf(staged(repo).head, "out/b")).toBe("2\n");
  });

  test("is not read through links", () => {
    const repo = committed({ "dir/a": "1\n" });
    const outside = committed({ a: "outside\n" }).dir;
    rmSync(join(repo.dir, "dir"), { recursive: true });
    symlinkSync(outside, join(repo.dir, "dir"));
    const change = worktree(repo);
    expect(summary(change)).toEqual(["+dir", "-dir/a -1,1+1,0"]);
    expect(textOf(change.head, "dir")).toBe(outside);
  });

  test("never passes off later content under an earlier id", () => {
    const repo = committed({});
    repo.write({ small: "1\n", large: Buffer.alloc(2 ** 21) });
    const { head } = worktree(repo);
    repo.write({ small: "2\n", large: "2\n" });
    expect(textOf(head, "small")).toBe("1\n");
    expectRefusal(() => textOf(head, "large"), /changed while it was being read/, /again/);
  });
});

test("what is staged leaves out later edits and files only intended", () => {
  const repo = committed({ a: "1\n" });
  repo.write({ a: "1\n2\n", intended: "i\n" });
  repo.git("add", "a");
  repo.git("add", "--intent-to-add", "intended");
  repo.write({ a: "1\n2\n3\n" });
  expect(summary(staged(repo))).toEqual(["a -2,0+2,1"]);
  expect(summary(worktree(repo))).toEqual(["a -2,0+2,2", "+intended -1,0+1,1"]);
});

test("before the first commit, everything is new", () => {
  const repo = new TestRepo();
  repo.write({ a: "1\n" });
  expect(summary(worktree(repo))).toEqual(["+a -1,0+1,1"]);
  expect(staged(repo).files).toEqual([]);
});

test("a merge in progress does not bring the base's work into the change", () => {
  const repo = branched({ a: "1\n" }, { a: "mine\n" });
  repo.git("checkout", "-q", "main");
  repo.commit({ a: "theirs\n", other: "theirs too\n" });
  repo.git("checkout", "-q", "topic");
  expect(() => repo.git("merge", "main")).toThrow();
  repo.write({ a: "theirs\nmine\n" });
  expect(summary(worktree(repo))).toEqual(["a -2,0+2,1"]);
  expectRefusal(() => staged(repo), /"a" has a conflict/, /git add/);
  repo.git("add", "a");
  expect(summary(staged(repo))).toEqual(["a -2,0+2,1"]);
});

describe("a patch", () => {
  const sample = () =>
    branched(
      { "src/a": numbered(12), "src/old": numbered(9, "moved"), gone: "x\n" },
      { "src/a": numbered(12).replace("line 5\n", "line 5\nnew \n"), "src/new": numbered(10, "moved"), "d/b": "b\n" },
    );

  function patchFile(content: string) {
    const file = join(scratchDir(), "change.patch");
    writeFileSync(file, content);
    return file;
  }

  test.each([
    ["diff", "main", "topic"],
    ["diff", "-U0", "main", "topic"],
    ["diff", "--no-prefix", "main", "topic"],
    ["format-patch", "--stdout", "main"],
    ["format-patch", "-U0", "--stdout", "main"],
  ])("from git %s %s gives the change that it was made from", (...command) => {
    const repo = sample();
    const change = changeIn(repo, { base: "main", patch: patchFile(`${repo.git(...command)}\n`) });
    expect(change.files).toEqual(changeIn(repo).files);
    expect(change.boundary.head).toBe(worktree(repo).boundary.head);
  });

  test("applies to HEAD by default, and can be a plain unified diff", () => {
    const repo = sample();
    const change = changeIn(repo, { patch: patchFile("--- a/d/b\n+++ b/d/b\n@@ -1 +1,2 @@\n b\n+c\n") });
    expect(change.boundary.mergeBase).toBe(repo.git("rev-parse", "HEAD"));
    expect(summary(change)).toEqual(["d/b -2,0+2,1"]);
    expect(textOf(change.head, "d/b")).toBe("b\nc\n");
    expect(changeIn(repo, { patch: patchFile("") }).files).toEqual([]);
  });

  test("is refused when it is missing, invalid, already applied or leaves the repository", () => {
    const repo = sample();
    const applying = (content: string) => () => changeIn(repo, { patch: patchFile(content) });
    expectRefusal(() => changeIn(repo, { patch: "missing" }), /cannot read the patch "missing"/, /Check its path/);
    expectRefusal(applying("prose\n"), /is not a valid patch/, /git diff/);
    expectRefusal(applying(`${repo.git("diff", "main")}\n`), /does not apply to \w{12}: /, /--base/);
    expectRefusal(applying("--- /dev/null\n+++ b/../x\n@@ -0,0 +1 @@\n+x\n"), /invalid path/, /git diff/);
  });
});

test("files differ from the disk by content, not by line endings", () => {
  const repo = committed({ same: "1\n", crlf: "1\n", lf: "1\r\n", edited: "1\n", gone: "1\n" });
  repo.write({ crlf: "1\r\n", lf: "1\n", edited: "2\n" });
  rmSync(join(repo.dir, "gone"));
  const repository = Repository.open(repo.dir);
  const entries = [...repository.tree("HEAD").entries.values()];
  expect(repository.differsInWorkTree(entries).map((entry) => entry.path)).toEqual(["edited", "gone"]);
  expect(Repository.open(cloneOf(repo, "--bare").dir).differsInWorkTree(entries)).toEqual([]);
});
