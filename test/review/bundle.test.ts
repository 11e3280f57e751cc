import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { checkBundle, createBundle, readFeedback, readPullRequest } from "../../src/index.ts";
import { scratchDir } from "../support/repo.ts";
import { AFTER, BEFORE, fileOf, pullRequest, pullRequestWith, ROUTED, STORE } from "./support.ts";

const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

function filesIn(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => !fs.lstatSync(join(folder, name)).isDirectory()).sort();
}

describe("what a bundle holds", () => {
  test("three frozen trees, of which roles on one commit share a folder", async () => {
    const pr = pullRequest();
    expect((await pr.bundle()).manifest.sources.baseTip.root).toBe(`source/${pr.base}`);

    const tip = pr.advanceBase({ ...BEFORE, "later.txt": "x\n" });
    const { manifest, read, out } = await pr.bundle();
    expect(manifest).toMatchObject({
      version: 2,
      ready: true,
      target: { head: pr.head, mergeBase: pr.base, baseTip: tip },
    });
    expect(read(`source/${pr.head}/api.py.source`)).toBe(AFTER["api.py"]);
    expect(read(`source/${pr.base}/api.py.source`)).toBe(BEFORE["api.py"]);
    expect(read(`source/${tip}/later.txt.source`)).toBe("x\n");
    expect(filesIn(join(out, "source")).filter((name) => !name.endsWith(".source"))).toEqual([]);
    const listing = `api.py.source\0${sha256(AFTER["api.py"])}\nstore.py.source\0${sha256(STORE)}\n`;
    expect(manifest.sources.head).toMatchObject({ files: 2, sha256: sha256(listing) });
  });

  test("a diff that git applies, and an inventory of every kind of change", async () => {
    const pr = pullRequest(
      { ...BEFORE, "gone.txt": "a\nb\n", "logo.bin": Buffer.of(0, 1) },
      { "api.py": AFTER["api.py"], "moved.py": STORE, "new.txt": "c", "logo.bin": Buffer.of(0, 2) },
    );
    const { read, out } = await pr.bundle();
    expect(JSON.parse(read("files.json"))).toMatchObject([
      { filename: "api.py", status: "modified", additions: 1, deletions: 1, changes: 2 },
      { filename: "gone.txt", status: "removed", deletions: 2 },
      { filename: "logo.bin", status: "modified", changes: 0 },
      { filename: "moved.py", status: "renamed", previousFilename: "store.py" },
      { filename: "new.txt", status: "added", sha: pr.repo.git("rev-parse", "HEAD:new.txt") },
    ]);
    pr.repo.git("checkout", "-q", "main");
    pr.repo.git("apply", "--index", join(out, "diff.patch"));
    expect(pr.repo.git("write-tree")).toBe(pr.repo.git("rev-parse", "topic^{tree}"));
  });

  test("changes of mode and of kind, and names that are not UTF-8", async () => {
    const pr = pullRequest({ run: "x\n", was: "file\n", alias: "text\n" }, { run: "x\n", "was/now": "in a folder\n" });
    fs.chmodSync(join(pr.repo.dir, "run"), 0o755);
    fs.symlinkSync("run", join(pr.repo.dir, "alias"));
    pr.repo.git("add", "-A");
    const entry = Buffer.from(`100644 ${pr.repo.git("rev-parse", "HEAD:run")}\tcaf\xe9\0`, "latin1");
    execFileSync("git", ["update-index", "-z", "--index-info"], { cwd: pr.repo.dir, input: entry });
    pr.repo.git("commit", "-qm", "kinds");
    const { files, manifest, out } = await pr.bundle();
    expect(files.map(({ status }) => status)).toEqual(["modified", "added", "modified", "removed", "added"]);
    expect(fs.statSync(join(out, manifest.sources.head.root, "run.source")).mode & 0o111).toBe(0);
    expect(manifest.sources.head.relocated).toHaveLength(1);
    expect((await pr.gate({ bundle: out })).recommendation).toBe("APPROVE");
  });

  test("links, submodules, LFS files and huge files as pointers", async () => {
    const lfs = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;
    const pr = pullRequest(BEFORE, { ...AFTER, "model.bin": lfs, "huge.dat": Buffer.alloc(16 * 2 ** 20 + 1) });
    fs.symlinkSync("../outside", join(pr.repo.dir, "link"));
    pr.repo.git("add", "link");
    pr.repo.git("update-index", "--add", "--cacheinfo", `160000,${"b".repeat(40)},vendor`);
    pr.repo.git("commit", "-qm", "pointers");
    const { manifest, read, out } = await pr.bundle();
    const { root, pointers } = manifest.sources.head;
    expect(Object.fromEntries(pointers.map(({ path, kind }) => [path, kind]))).toEqual({
      "huge.dat": "oversized",
      link: "symlink-text",
      "model.bin": "lfs-pointer",
      vendor: "submodule",
    });
    expect(fs.lstatSync(join(out, root, "link.source")).isFile()).toBe(true);
    expect(read(`${root}/link.source`)).toBe("../outside");
    expect(read(`${root}/vendor.source`)).toContain("b".repeat(40));
    expect(manifest.limits.map(({ path }) => path)).toEqual(["huge.dat", "link", "model.bin", "vendor"]);
  });

  test("files whose names are not portable, under a digest", async () => {
    const odd = {
      "aux.c": "1",
      "a:b": "2",
      "Read.me": "3",
      "read.me": "4",
      x: "5",
      "x.source/y": "6",
      "new\nline": "7",
    };
    const { manifest, read, out } = await pullRequestWith(odd).bundle();
    const { relocated } = manifest.sources.head;
    expect(Object.fromEntries(relocated.map(({ path, storedAs }) => [path, read(storedAs)]))).toEqual({
      "a:b": "2",
      "aux.c": "1",
      "new\nline": "7",
      "read.me": "4",
      "x.source/y": "6",
    });
    expect(await checkBundle({ bundle: out })).toMatchObject({ problems: [] });
  });

  test("the pull request and its feedback, with each body in a file of known size and digest", async () => {
    const pull = readPullRequest(fileOf({ number: 7, title: "Grow", body: "naïve\nsecond line" }));
    const feedback = readFeedback([fileOf([{ id: 12, path: "api.py", line: 5, body: "why?" }])]);
    const { read, manifest } = await pullRequest().bundle({ pull, feedback });
    const { body } = JSON.parse(read("pull.json"));
    expect(body).toEqual({ path: "required/pull/body.source", utf8Bytes: 18, sha256: sha256("naïve\nsecond line") });
    expect(read(JSON.parse(read("feedback.json")).inline[0].body.path)).toBe("why?");
    expect(manifest.target.pr).toBe(7);
  });

  test("nothing outside its folder, whatever an id says", async () => {
    const feedback = readFeedback([fileOf([{ id: "../../../../escaped", body: "x" }])]);
    const { out, read } = await pullRequest().bundle({ feedback });
    expect(fs.readdirSync(join(out, ".."))).toEqual(["bundle"]);
    expect(JSON.parse(read("feedback.json")).comments[0].body.path).toMatch(/^required\/\.relocated\/\w{64}\.source$/);
  });

  test("nothing outside its folder, whatever a tree says", async () => {
    const pr = pullRequest();
    const treeOf = (input: string) => execFileSync("git", ["mktree"], { cwd: pr.repo.dir, input }).toString().trim();
    let entry = `100644 blob ${pr.repo.git("rev-parse", "HEAD:api.py")}\tescaped\n`;
    for (let depth = 0; depth < 3; depth++) entry = `040000 tree ${treeOf(entry)}\t..\n`;
    const base = pr.repo.git("commit-tree", "-p", "main", "-m", "odd", treeOf(entry));
    const { out, manifest } = await pr.bundle({ base });
    expect(fs.readdirSync(join(out, ".."))).toEqual(["bundle"]);
    expect(manifest.sources.baseTip.relocated).toMatchObject([{ path: "../../../escaped" }]);
  });

  test("the same bytes each time", async () => {
    const pr = pullRequestWith(ROUTED);
    expect((await pr.bundle()).read("manifest.json")).toBe((await pr.bundle()).read("manifest.json"));
  });

  test("uncommitted work, even from inside the working tree", async () => {
    const pr = pullRequest();
    pr.repo.write({ "untracked.py": "x = 1\n" });
    const out = join(pr.repo.dir, "review");
    const { manifest } = await createBundle({ ...pr.where, worktree: true, out });
    expect(manifest.target.head).toMatch(/^sha256:[0-9a-f]{64}$/);
    expect(fs.readFileSync(join(out, manifest.sources.head.root, "untracked.py.source"), "utf8")).toBe("x = 1\n");
    expect((await checkBundle({ bundle: out, repo: pr.repo.dir })).status).toBe("ready");
  });
});

describe("invalid input leaves nothing behind", () => {
  const pr = pullRequest();
  const pull = (fields: object) => ({ pull: readPullRequest(fileOf({ title: "t", ...fields })) });

  test.each([
    [
      "a long line",
      () => pull({ body: `ok\n${"é".repeat(1025)}` }),
      /line 2 of the pull request's body has 2050 bytes/,
    ],
    ["a long line of JSON", () => pull({ title: "t".repeat(2048) }), /line 4 of pull.json/],
    ["another head", () => pull({ headRefOid: pr.base }), /the pull request's head is/],
    ["a file too many", () => pull({ files: ["api.py", "x.py"] }), /has x.py, which did not change/],
    ["a file too few", () => pull({ files: [] }), /lacks api.py/],
    ["an empty change", () => ({ base: "topic" }), /the change is empty/],
    ["an unknown base", () => ({ base: "nowhere" }), /nowhere/],
  ])("%s", async (_, options, message) => {
    const parent = scratchDir();
    await expect(createBundle({ ...pr.where, out: join(parent, "a/b"), ...options() })).rejects.toThrow(message);
    expect(fs.readdirSync(parent)).toEqual([]);
  });

  test("a line may have 2,048 bytes, or more on request", async () => {
    expect((await pr.bundle(pull({ body: "x".repeat(2048) }))).manifest.maxLineBytes).toBe(2048);
    const { manifest } = await pr.bundle({ ...pull({ body: "x".repeat(3000) }), maxLineBytes: 3000 });
    expect(manifest.maxLineBytes).toBe(3000);
  });

  test("an empty folder is used and kept, and a filled one is refused", async () => {
    const out = scratchDir();
    await expect(createBundle({ ...pr.where, out, ...pull({ body: "x".repeat(3000) }) })).rejects.toThrow(/3000/);
    expect(fs.readdirSync(out)).toEqual([]);
    await createBundle({ ...pr.where, out });
    await expect(createBundle({ ...pr.where, out })).rejects.toThrow(/is not empty/);
    expect((await checkBundle({ bundle: out })).problems).toEqual([]);
  });
});

describe("checking a bundle", () => {
  let out: string;
  beforeAll(async () => {
    ({ out } = await pullRequestWith(ROUTED).bundle({ pull: readPullRequest(fileOf("Title\n\nBody\n", "pull.md")) }));
  });

  async function checkWith(name: string, content: Buffer) {
    const original = fs.readFileSync(join(out, name));
    fs.writeFileSync(join(out, name), content);
    const result = await checkBundle({ bundle: out });
    fs.writeFileSync(join(out, name), original);
    return result;
  }

  test("one changed byte in any file is detected, and the file is named", async () => {
    for (const name of filesIn(out)) {
      const change = fc.asyncProperty(fc.nat(), fc.integer({ min: 1, max: 255 }), async (position, flip) => {
        const content = fs.readFileSync(join(out, name));
        content[position % content.length] ^= flip;
        expect(await checkWith(name, content)).toMatchObject({
          status: "damaged",
          problems: [expect.stringContaining(name)],
        });
      });
      await fc.assert(change, { seed: 7, numRuns: name === "manifest.json" ? 100 : 2 });
    }
    expect((await checkBundle({ bundle: join(out, "manifest.json") })).status).toBe("intact");
  });

  test("so is a change of the manifest that leaves its value the same", async () => {
    const spaced = fs.readFileSync(join(out, "manifest.json"), "utf8").replace("\n ", "\n\t");
    expect((await checkWith("manifest.json", Buffer.from(spaced))).status).toBe("damaged");
  });

  test.each([
    ["guidance/AGENTS.md was added.", (copy: string) => fs.writeFileSync(join(copy, "guidance/AGENTS.md"), "")],
    ["diff.patch is missing.", (copy: string) => fs.rmSync(join(copy, "diff.patch"))],
    [
      "manifest.json is missing",
      (copy: string) => fs.renameSync(join(copy, "manifest.json"), join(copy, "manifest.pending")),
    ],
    ["manifest.json is not of version 2", (copy: string) => fs.writeFileSync(join(copy, "manifest.json"), "null")],
    [
      "pull.json is not a regular file.",
      (copy: string) => {
        fs.rmSync(join(copy, "pull.json"));
        fs.symlinkSync(join(out, "pull.json"), join(copy, "pull.json"));
      },
    ],
  ])("%s", async (problem, damage) => {
    const copy = scratchDir();
    fs.cpSync(out, copy, { recursive: true });
    damage(copy);
    expect((await checkBundle({ bundle: copy })).problems).toEqual([expect.stringContaining(problem)]);
  });

  test("a moved head makes it stale, and another repository is an error", async () => {
    const pr = pullRequest();
    const bundle = (await pr.bundle()).out;
    pr.repo.commit({ ...AFTER, "more.txt": "x" });
    expect(await checkBundle({ bundle, repo: pr.repo.dir })).toMatchObject({ status: "stale" });
    expect(await checkBundle({ bundle, repo: pr.repo.dir, head: pr.head })).toMatchObject({ status: "ready" });
    await expect(checkBundle({ bundle: out, repo: pr.repo.dir })).rejects.toThrow(/the repository lacks/);
  });
});
