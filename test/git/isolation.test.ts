// The repository, its configuration and the environment can neither alter a result nor get a program run.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { Repository } from "../../src/git/index.ts";
import { scratchDir, type TestRepo } from "../support/repo.ts";
import {
  branched,
  changeIn,
  cloneOf,
  expectRefusal,
  fingerprint,
  numbered,
  setVariables,
  summary,
  tripwire,
} from "./support.ts";

const EDITED = numbered(12).replace(/line (2|5|8)\n/g, "edit $1\n");
const EXPECTED = ["a.c -2,1+2,1 -5,1+5,1 -8,1+8,1", "sub/one => sub/uno -10,0+10,1", "sub/two => sub/zwei -10,0+10,1"];

function sample(attributes = "") {
  const common = { ".gitattributes": attributes };
  const repo = branched(
    { ...common, "a.c": numbered(12), "sub/one": numbered(9, "one"), "sub/two": numbered(9, "two") },
    { ...common, "a.c": EDITED, "sub/uno": numbered(10, "one"), "sub/zwei": numbered(10, "two") },
  );
  const patch = join(scratchDir(), "change.patch");
  repo.git("diff", "--text", `--output=${patch}`, "main", "topic");
  // A file that looks touched is one that git would pass through its filters.
  utimesSync(join(repo.dir, "a.c"), 1, 1);
  return { repo, patch };
}

function expectUsualAnswers({ repo, patch }: { repo: TestRepo; patch: string }) {
  const repository = Repository.open(join(repo.dir, "sub"));
  for (const head of [{}, { worktree: true }, { staged: true }, { patch }]) {
    const change = repository.change({ base: "main", ...head });
    expect(summary(change)).toEqual(EXPECTED);
    expect(repository.patchText(change).toString()).toContain(
      "--- a/a.c\n+++ b/a.c\n@@ -1,11 +1,11 @@\n line 1\n-line 2",
    );
  }
  expect(repository.recentAuthors("HEAD", "a.c", 3)).toEqual([{ name: "test", email: "test@example.com" }]);
  expect(repository.commits("main..topic")).toHaveLength(1);
}

function hostileConfiguration(program: string) {
  const hooks = dirname(program);
  for (const hook of ["post-index-change", "reference-transaction"]) symlinkSync(program, join(hooks, hook));
  return `
    [diff]
      interHunkContext = 5
      relative = true
      renames = false
      renameLimit = 1
      noprefix = true
      context = 9
      algorithm = patience
      ignoreSubmodules = all
      external = ${program}
    [diff "trap"]
      command = ${program}
      textconv = ${program}
      binary = true
    [filter "trap"]
      clean = ${program}
      smudge = ${program}
      process = ${program}
    [core]
      fsmonitor = ${program}
      pager = ${program}
      hooksPath = ${hooks}
      bigFileThreshold = 1
      autocrlf = true
      abbrev = 4
    [apply]
      whitespace = error-all
    [color]
      ui = always
    [log]
      showSignature = true
    [i18n]
      logOutputEncoding = UTF-16
    [gpg]
      program = ${program}
  `;
}

describe("configuration", () => {
  test.each(["repository", "home", "variable"])("from the %s has no effect", (place) => {
    const fixture = sample("* diff=trap filter=trap\n");
    const { program, ran } = tripwire();
    const file = join(scratchDir(), ".gitconfig");
    writeFileSync(file, hostileConfiguration(program));
    if (place === "repository") fixture.repo.git("config", "include.path", file);
    if (place === "home") setVariables({ HOME: dirname(file) });
    if (place === "variable") setVariables({ GIT_CONFIG_PARAMETERS: `'include.path=${file}'` });

    expectUsualAnswers(fixture);
    expect(ran()).toBe(false);
  });

  test("safe.directory decides whether another user's repository is opened", () => {
    const { repo } = sample();
    // Git's own switch for this case, which a wrapper must set because diffreach drops git's variables.
    const wrapper = join(scratchDir(), "git");
    const realGit = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    const script = `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "${realGit}" "$@"\n`;
    writeFileSync(wrapper, script, { mode: 0o755 });
    const home = scratchDir();
    setVariables({ PATH: dirname(wrapper), HOME: home, XDG_CONFIG_HOME: home, GIT_CONFIG_NOSYSTEM: "1" });
    expectRefusal(() => changeIn(repo), /belongs to another user/, /--add safe\.directory \/\S+`/);

    writeFileSync(join(home, ".gitconfig"), `[safe]\ndirectory = ${repo.dir}\n`);
    expect(summary(changeIn(repo))).toEqual(EXPECTED);
  });

  test("the user's own ignore rules do apply", () => {
    const { repo } = sample();
    const file = join(scratchDir(), "config");
    writeFileSync(file, "[core]\nexcludesFile = ignored-names\n");
    repo.write({ "ignored-names": "*.log\nignored-names\n", "build.log": "" });
    setVariables({ GIT_CONFIG_GLOBAL: file });
    expect(summary(changeIn(repo, { base: "main", worktree: true }))).toEqual(EXPECTED);
  });
});

test("git's variables have no effect", () => {
  const fixture = sample();
  const other = branched({}, {});
  const { program, ran } = tripwire();
  setVariables({
    GIT_DIFF_OPTS: "-u9",
    GIT_EXTERNAL_DIFF: program,
    GIT_PAGER: program,
    GIT_NAMESPACE: "other",
    GIT_GLOB_PATHSPECS: "1",
    GIT_DIR: join(other.dir, ".git"),
    GIT_INDEX_FILE: join(other.dir, ".git/index"),
    GIT_OBJECT_DIRECTORY: join(other.dir, ".git/objects"),
    GIT_WORK_TREE: other.dir,
  });
  expectUsualAnswers(fixture);
  expect(ran()).toBe(false);
});

test("attributes from any source hide no line", () => {
  const fixture = sample("* -diff\n");
  const home = scratchDir();
  mkdirSync(join(home, "git"));
  writeFileSync(join(home, "git/attributes"), "* binary\n");
  fixture.repo.write({ ".git/info/attributes": "* binary\n" });
  setVariables({ XDG_CONFIG_HOME: home });
  expectUsualAnswers(fixture);
});

test("replacements and grafts do not rewrite history", () => {
  const fixture = sample();
  const { repo } = fixture;
  repo.write({ ".git/info/grafts": `${repo.git("rev-parse", "topic")}\n` });
  repo.git("replace", repo.git("rev-parse", "topic:a.c"), repo.git("rev-parse", "main:a.c"));
  repo.git("replace", "topic", "main");
  repo.git("config", "core.useReplaceRefs", "true");
  expectUsualAnswers(fixture);
});

test("nothing is written in the repository, or left in the temporary folder", () => {
  const fixture = sample();
  const before = fingerprint(fixture.repo.dir);
  const temporary = scratchDir();
  setVariables({ TMPDIR: temporary });
  expectUsualAnswers(fixture);
  expect(fingerprint(fixture.repo.dir)).toEqual(before);
  expect(readdirSync(temporary)).toEqual([]);
});

test("a hook's temporary index is what is staged", () => {
  const { repo } = sample();
  copyFileSync(join(repo.dir, ".git/index"), join(repo.dir, ".git/next-index.lock"));
  repo.git("read-tree", "main");
  expect(changeIn(repo, { base: "main", staged: true }).files).toEqual([]);
  setVariables({ GIT_INDEX_FILE: ".git/next-index.lock" });
  expect(summary(changeIn({ dir: join(repo.dir, "sub") }, { base: "main", staged: true }))).toEqual(EXPECTED);
});

test("a push is read while it is still in quarantine", () => {
  const { repo } = sample();
  const server = cloneOf(repo, "--bare", "--single-branch", "--branch=main");
  const incoming = join(server.dir, "objects/incoming");
  cpSync(join(repo.dir, ".git/objects"), incoming, { recursive: true });
  const head = repo.git("rev-parse", "topic");
  expectRefusal(() => changeIn(server, { head }), /names no commit/, /git fetch/);
  setVariables({ GIT_OBJECT_DIRECTORY: incoming, GIT_ALTERNATE_OBJECT_DIRECTORIES: dirname(incoming) });
  expect(summary(changeIn(server, { head }))).toEqual(EXPECTED);
});

describe.each(["blob:none", "tree:0"])("a clone filtered by %s", (filter) => {
  function partialClone() {
    const { repo } = sample();
    repo.git("config", "uploadpack.allowFilter", "true");
    const clone = cloneOf(repo, "--bare", `--filter=${filter}`);
    clone.git("config", "protocol.file.allow", "always");
    return { repo, clone };
  }

  test("fetches nothing, and is complete after the suggested command", () => {
    const { clone } = partialClone();
    const before = fingerprint(clone.dir);
    expectRefusal(() => changeIn(clone), /lacks the .* partial clone/, /`git fetch --refetch --no-filter origin`/);
    expect(Repository.open(clone.dir).hasCommit("1".repeat(40))).toBe(false);
    Repository.open(clone.dir).recentAuthors("HEAD", "a.c", 1);
    expect(fingerprint(clone.dir)).toEqual(before);

    clone.git("fetch", "--refetch", "--no-filter", "origin");
    expect(summary(changeIn(clone))).toEqual(EXPECTED);
  });

  test("starts no transport, and fails the same way when the remote is gone", () => {
    const { repo, clone } = partialClone();
    const { program, ran } = tripwire();
    clone.git("config", "remote.origin.uploadpack", program);
    rmSync(repo.dir, { recursive: true });
    expectRefusal(() => changeIn(clone), /partial clone/, /--refetch/);
    expectRefusal(() => changeIn(clone, { base: "1".repeat(40) }), /names no commit/, /git fetch origin 1{40}/);
    expect(ran()).toBe(false);
  });
});
