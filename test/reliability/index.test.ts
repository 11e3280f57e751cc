// The index is only a cache, and workers are only a speed-up: whatever befalls them, the answer stays the same.
import { execFile, spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { classify, indexCommits, Workspace } from "../../src/index.ts";
import { openDatabase } from "../../src/store/sqlite.ts";
import { packageFile } from "../../src/support/package-files.ts";
import { COMMAND, diffreach } from "../support/command.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const chain = Object.fromEntries(
  [0, 1, 2, 3, 4, 5].map((n) => [`f${n}.py`, `from f${n + 1} import f${n + 1}\ndef f${n}():\n    f${n + 1}()\n`]),
);
/** Enough source for the worker pool to start. */
const bulk = Object.fromEntries(
  [0, 1, 2, 3, 4].map((n) => [`bulk${n}.py`, `${`# ${"x".repeat(1000)}\n`.repeat(160)}def g${n}(): pass\ng${n}()\n`]),
);
const history = repoWith(
  { ...chain, ...bulk, "main.py": "from f2 import f2\n" },
  { ...chain, ...bulk, "main.py": "from f2 import f2\nf2()\n" },
);
const repo = history.dir;
/** A commit that no run has seen, on a branch of its own. */
history.git("checkout", "-q", "-b", "other");
const other = history.commit({ ...chain, ...bulk, "main.py": "from f1 import f1\nf1()\n" });
history.git("checkout", "-q", "main");
const findings = [
  { path: "f1.py", line: 3 },
  { path: "f5.py", line: 3 },
];
const CLASSIFY = ["classify", "--base", "HEAD~1", "--at", "f1.py:3", "--at", "f5.py:3", "--format", "json"];

const newIndex = () => join(scratchDir(), "index.db");

function indexWith(content) {
  const index = newIndex();
  writeFileSync(index, content);
  return index;
}

async function ask(index, options = {}) {
  const notices: string[] = [];
  const result = await classify({
    repo,
    index,
    base: "HEAD~1",
    findings,
    onNotice: (n) => notices.push(n),
    ...options,
  });
  return { result, notices };
}

let right: unknown;
let sound: Buffer;
beforeAll(async () => {
  const index = newIndex();
  const { result } = await ask(index);
  expect(result.findings.map(({ reason }) => reason)).toEqual(["unreached", "new-call"]);
  [right, sound] = [result, readFileSync(index)];
});

const bypassed = (cause) => ({ result: right, notices: [expect.stringMatching(`bypassing the index .*${cause}`)] });

describe("an index that is", () => {
  test.each([
    ["not a database", () => Buffer.from("plain text ".repeat(100)), "not a database"],
    ["damaged in its header", () => Buffer.from(sound).fill(0xff, 10, 40), "not a database"],
    ["cut short", () => sound.subarray(0, sound.length / 2), "malformed"],
  ])("%s is bypassed", async (_, content, cause) => {
    expect(await ask(indexWith(content()))).toEqual(bypassed(cause));
  });

  test("damaged in any one page never gives another answer", async () => {
    const pageSize = sound.readUInt16BE(16);
    let noticed = 0;
    for (let start = pageSize; start < sound.length; start += pageSize) {
      const filler = start % (2 * pageSize) === 0 ? 0 : 0xa5;
      const { result, notices } = await ask(indexWith(Buffer.from(sound).fill(filler, start, start + pageSize)));
      expect(result, `page ${start / pageSize + 1}`).toEqual(right);
      noticed += notices.length;
    }
    expect(noticed).toBeGreaterThan(3);
  });

  test.each([
    ["from a newer version", "PRAGMA user_version = 999", "a newer diffreach"],
    ["another program's", "PRAGMA application_id = 7", "not a diffreach index"],
    ["short of a table", "DROP TABLE facts", "no such table"],
    ["short of rows", "DELETE FROM facts", "lost some of its rows"],
    ["garbled within a row", "UPDATE facts SET symbols = substr(symbols, 2)", "damaged rows"],
  ])("%s is bypassed, and left as it is", async (_, damage, cause) => {
    const index = indexWith(sound);
    execute(index, damage);
    const before = readFileSync(index);
    expect(await ask(index)).toEqual(bypassed(cause));
    expect(readFileSync(index).equals(before)).toBe(true);
  });

  test("read-only is used for what it holds, and bypassed for more", async () => {
    // Permissions do not stop root, but SQLite also refuses to write a file whose header has a later write version.
    const index = indexWith(Buffer.from(sound).fill(3, 18, 19));
    chmodSync(index, 0o444);
    expect(await ask(index)).toEqual({ result: right, notices: [] });

    const more = { base: "HEAD", head: other };
    expect(await ask(index, more)).toEqual({ ...bypassed("readonly"), result: (await ask(newIndex(), more)).result });
  });

  test("a folder, or below a file, is bypassed", async () => {
    const folder = newIndex();
    mkdirSync(folder);
    expect(await ask(folder)).toEqual(bypassed("unable to open"));
    expect(await ask(join(indexWith(""), "below", "index.db"))).toEqual(bypassed("folder cannot be created"));
  });

  test.skipIf(process.platform === "win32")("on a full disk is bypassed, and usable later", async () => {
    const index = newIndex();
    const limited = ["-c", 'ulimit -f 140 && exec "$@"', "sh", process.execPath, COMMAND];
    const run = spawnSync("sh", [...limited, ...CLASSIFY, "--index", index], { cwd: repo, encoding: "utf8" });
    expect(run.stderr).toContain("bypassing the index");
    expect(JSON.parse(run.stdout)).toEqual(right);
    expect(await ask(index)).toEqual({ result: right, notices: [] });
  });

  test("pruned under a job is bypassed", async () => {
    const [index, notices] = [indexWith(sound), []];
    const workspace = new Workspace({ repo, index, onNotice: (notice) => notices.push(notice) });
    let attempts = 0;
    await workspace.run(async () => attempts++ === 0 && indexCommits({ repo, index, revisions: [], maxBytes: 0 }));
    await workspace.close();
    expect([attempts, notices]).toEqual([2, [expect.stringContaining("pruned during this run")]]);
  });

  test("pruned between two jobs of a workspace is filled again", async () => {
    const [index, notices] = [newIndex(), []];
    const workspace = new Workspace({ repo, index, onNotice: (notice) => notices.push(notice) });
    await ask(index, { workspace });
    await indexCommits({ repo, index, revisions: [], maxBytes: 0 });
    const { result } = await ask(index, { workspace });
    await workspace.close();
    expect({ result, notices }).toEqual({ result: right, notices: [] });
  });
});

test("jobs that run side by side in one workspace all survive its index", async () => {
  const [index, notices] = [indexWith(sound), []];
  execute(index, "DELETE FROM facts");
  const workspace = new Workspace({ repo, index, onNotice: (notice) => notices.push(notice) });
  const answers = await Promise.all([ask(index, { workspace }), ask(index, { workspace })]);
  await workspace.close();
  expect(answers.map(({ result }) => result)).toEqual([right, right]);
  expect(notices).toHaveLength(1);
});

test("concurrent runs share one new index", async () => {
  const index = newIndex();
  const run = (args) => promisify(execFile)(process.execPath, [COMMAND, ...args, "--index", index], { cwd: repo });
  const [indexing, ...runs] = await Promise.all([["index"], CLASSIFY, CLASSIFY, CLASSIFY].map(run));
  expect(indexing.stderr).toBe("");
  for (const { stdout, stderr } of runs) expect([JSON.parse(stdout), stderr]).toEqual([right, ""]);
});

function withFault(fault, args, input = "") {
  const marker = join(scratchDir(), "fault");
  const preload = JSON.stringify(packageFile("test/reliability/faults.cjs"));
  const run = diffreach(repo, args, {
    input,
    env: { NODE_OPTIONS: `--require ${preload}`, FAULT: fault, FAULT_FILE: marker },
  });
  expect(existsSync(marker), `${fault} came about`).toBe(true);
  return run;
}

test("a kill in mid-write leaves a sound index", async () => {
  const index = newIndex();
  expect(withFault("a kill within a transaction", [...CLASSIFY, "--index", index]).status).toBe(null);
  expect(await ask(index)).toEqual({ result: right, notices: [] });
});

describe("workers", () => {
  const graph = (workers) => ["graph", "--format", "jsonl", "--workers", workers, "--index", newIndex()];
  let alone: string;
  beforeAll(() => {
    alone = diffreach(repo, graph("1")).stdout;
    expect(alone).toContain("bulk4.g4");
  });

  test("in any number give the same bytes", () => {
    expect(diffreach(repo, graph("3")).stdout).toBe(alone);
  });

  test.each(["a worker that dies at its work", "workers that cannot start"])("%s: the answer is whole", (fault) => {
    expect(withFault(fault, graph("2"))).toMatchObject({ status: 0, stdout: alone });
  });

  const entries = `${JSON.stringify({ id: 1, base: "HEAD~1", head: "HEAD", findings })}\n`.repeat(2);
  const batchWith = (fault) => withFault(fault, ["batch", "-", "--workers", "2", "--index", newIndex()], entries);

  test("that die cost no entry of a batch", () => {
    const { stdout } = batchWith("a worker that dies at its work");
    const lines = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines.map(({ id, result }) => ({ id, result }))).toEqual(Array(2).fill({ id: 1, result: right }));
  });

  test("that cannot start fail a batch, and do not hang it", () => {
    expect(batchWith("workers that cannot start")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("2 failed"),
    });
  });
});

function execute(index: string, sql: string) {
  const database = openDatabase(index);
  database.exec(sql);
  database.close();
}
