import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Repository } from "../../src/git/index.ts";
import { scratchDir, type TestRepo } from "../support/repo.ts";
import { changeIn, cloneOf, committed, summary, textOf } from "./support.ts";

const LOCAL = ["-c", "protocol.file.allow=always"];
const BUMP = ["lib/fw", "lib/fw/fw.c -2,0+2,1"];

function addSubmodule(parent: TestRepo, child: TestRepo, path: string) {
  parent.git(...LOCAL, "submodule", "add", "-q", child.dir, path);
  parent.git(...LOCAL, "submodule", "update", "-q", "--init", "--recursive");
  parent.git("commit", "-qm", "add submodule");
}

/** A project whose `topic` branch bumps `lib/fw`, which has a submodule of its own. */
function project() {
  const framework = committed({ "fw.c": "1\n" });
  addSubmodule(framework, committed({ "deep.c": "deep\n" }), "deep");
  const repo = committed({ "app.c": "app\n" });
  addSubmodule(repo, framework, "lib/fw");
  repo.git("checkout", "-q", "-b", "topic");
  repo.write({ "lib/fw/fw.c": "1\n2\n" });
  repo.git("-C", "lib/fw", "commit", "-qam", "grow");
  repo.git("commit", "-qam", "bump");
  return { repo, framework };
}

function kindsIn(repo: { dir: string }) {
  const entries = [...Repository.open(repo.dir).tree("HEAD").entries.values()];
  return entries.filter(({ path }) => !path.endsWith(".gitmodules")).map(({ path, kind }) => `${path} ${kind}`);
}

test("a submodule's files are read at the pinned commit, nested ones included", () => {
  const { repo } = project();
  repo.git("config", "diff.ignoreSubmodules", "all");
  repo.git("config", "submodule.lib/fw.ignore", "all");
  expect(kindsIn(repo)).toEqual([
    "app.c file",
    "lib/fw submodule",
    "lib/fw/deep submodule",
    "lib/fw/deep/deep.c file",
    "lib/fw/fw.c file",
  ]);
  const change = changeIn(repo);
  expect(summary(change)).toEqual(BUMP);
  expect([change.base, change.head].map((tree) => textOf(tree, "lib/fw/fw.c"))).toEqual(["1\n", "1\n2\n"]);
  expect(textOf(change.head, "lib/fw/deep/deep.c")).toBe("deep\n");
});

test("it need not be checked out", () => {
  const { repo } = project();
  const linked = { dir: join(scratchDir(), "linked") };
  repo.git("submodule", "deinit", "-q", "-f", "--all");
  repo.git("worktree", "add", "-q", "--detach", linked.dir, "topic");
  expect(summary(changeIn(repo))).toEqual(BUMP);
  expect(summary(changeIn(linked, { base: "main", worktree: true }))).toEqual(BUMP);
});

test("it is absent until its objects are there, and a bump lists files only when both commits are", () => {
  const { repo, framework } = project();
  const clone = cloneOf(repo);
  expect(kindsIn(clone)).toEqual(["app.c file", "lib/fw absent-submodule"]);
  expect(summary(changeIn(clone))).toEqual(["lib/fw"]);

  // The framework's own repository has the old commit only.
  clone.git("clone", "-q", framework.dir, "lib/fw");
  const change = changeIn(clone);
  expect(summary(change)).toEqual(["lib/fw"]);
  expect([change.files[0]?.base?.kind, change.files[0]?.head?.kind]).toEqual(["submodule", "absent-submodule"]);

  clone.git("-C", "lib/fw", "fetch", "-q", join(repo.dir, "lib/fw"), "HEAD");
  expect(summary(changeIn(clone))).toEqual(BUMP);
});

test("a new submodule's files are new", () => {
  const repo = committed({});
  addSubmodule(repo, committed({ "fw.c": "1\n" }), "fw");
  expect(summary(changeIn(repo, { base: "HEAD~1" })).slice(1)).toEqual(["+fw", "+fw/fw.c -1,0+1,1"]);
});

test("edits inside a submodule belong to the working tree, and are not staged", () => {
  const { repo } = project();
  repo.write({ "lib/fw/deep/new.c": "new\n" });
  expect(summary(changeIn(repo, { base: "HEAD", worktree: true }))).toEqual(["+lib/fw/deep/new.c -1,0+1,1"]);
  expect(summary(changeIn(repo, { base: "main", staged: true }))).toEqual(BUMP);
});

test("a patch shows a bump as git does, and can make one", () => {
  const { repo } = project();
  const text = Repository.open(repo.dir).patchText(changeIn(repo));
  expect(text.toString().trim()).toBe(repo.git("diff", "--full-index", "main", "topic"));
  const patch = join(scratchDir(), "bump.patch");
  writeFileSync(patch, text);
  expect(summary(changeIn(repo, { base: "main", patch }))).toEqual(BUMP);
});
