// A run that is cut short leaves nothing behind, and never passes a gate that it has not judged.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BASE, HEAD } from "../formats/writers/support.ts";
import { COMMAND, diffreach } from "../support/command.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const repo = repoWith(BASE, HEAD);
const entry = (id: number, changes = {}) => ({
  id,
  base: "HEAD~1",
  head: "HEAD",
  findings: [{ path: "store.py", line: 8, expect: "introduced" }],
  ...changes,
});

function corpusOf(entries: object[], file = join(scratchDir(), "corpus.jsonl")) {
  writeFileSync(file, entries.map((one) => `${JSON.stringify(one)}\n`).join(""));
  return file;
}

const corpus = corpusOf([1, 2, 3, 4, 5].map((id) => entry(id)));

describe.each(["SIGINT", "SIGTERM"] as const)("%s", (signal) => {
  test.each([
    ["classify", "--base", "HEAD~1", "--worktree", "--at", "store.py:5"],
    ["batch", corpus],
  ])("ends %s, and leaves no temporary folder", async (...args) => {
    const TMPDIR = scratchDir();
    const child = spawn(process.execPath, [COMMAND, ...args], { cwd: repo.dir, env: { ...process.env, TMPDIR } });
    const watcher = watch(TMPDIR, () => {
      watcher.close();
      child.kill(signal);
    });
    expect(await once(child, "exit")).toEqual([null, signal]);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});

test.each([
  [["--min-recall", "0.9"], 1],
  [[], 0],
])("a batch with %j whose reader leaves exits with %i", async (flags, status) => {
  const child = spawn(process.execPath, [COMMAND, "batch", corpus, "--workers", "1", ...flags], { cwd: repo.dir });
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await once(child, "exit"))[0]).toBe(status);
});

test.each([
  { findings: [{ path: "store.py", line: 5, expect: "introduced" }] },
  { findings: [{ path: "store.py", line: 8, expect: "preexisting" }] },
  { findings: [{ path: "api.py", line: 8, expect: "introduced" }] },
  { base: "HEAD" },
])("results are not kept for an entry that now has %j", (changes) => {
  const [file, out] = [corpusOf([entry(1)]), join(scratchDir(), "results.jsonl")];
  const run = () => diffreach(repo.dir, ["batch", file, "--out", out, "--workers", "1"]);
  expect(run().status).toBe(0);
  corpusOf([entry(1, changes)], file);
  expect(run()).toMatchObject({ status: 2, stderr: expect.stringContaining("--fresh") });
});
