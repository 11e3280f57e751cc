import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { COMMAND, diffreach } from "../support/command.ts";
import { repoWith, scratchDir } from "../support/repo.ts";
import { fileWith, history, jsonLines, linesOf } from "./support.ts";

const { repo, commits, entries } = history();
const [first, second] = entries;
const corpus = fileWith([first, { ...first, id: "lost", head: "no-such-branch" }, "{oops", second]);
const batch = (...args) => diffreach(repo.dir, ["batch", ...args]);
const newFile = () => join(scratchDir(), "results.jsonl");
const read = (path) => readFileSync(path, "utf8");

let whole: ReturnType<typeof batch>;
beforeAll(() => {
  whole = batch(corpus);
});

test("writes what classify gives, records failures in their places, and goes on", () => {
  const input = JSON.stringify(first.findings);
  const alone = diffreach(repo.dir, ["classify", "--base", first.base, "--head", first.head, "--format", "json"], {
    input,
  });
  expect(whole.status).toBe(0);
  expect(linesOf(whole.stdout)).toMatchObject([
    { id: "first", result: JSON.parse(alone.stdout) },
    { id: "lost", error: expect.stringContaining("names no commit"), remedy: expect.stringContaining("git") },
    { id: "line 3", error: expect.stringContaining("is not a JSON object"), remedy: expect.any(String) },
    { id: "second", result: expect.objectContaining({ status: "complete" }) },
  ]);
  expect(whole.stderr).toContain("4 changes: 2 answered (0 partial), 2 failed");
  expect(whole.stderr).toMatch(/diffreach +100.0% +60.0% +3 +2 +0\nadded lines only +100.0% +20.0% +1 +4 +0\n/);
  expect(whole.stderr).toContain("lost  store.cpp:2  expected introduced, got failed");
});

test("takes a range as its corpus", () => {
  const lines = linesOf(batch(`${commits[0]}..main`).stdout);
  expect(lines.map(({ id, result }) => [id, result.reached.map(({ symbol }) => symbol)])).toEqual([
    [commits[1], ["grow"]],
    [commits[2], ["shrink"]],
  ]);
});

test("runs scope in place of classify", () => {
  const alone = diffreach(repo.dir, ["scope", "--base", first.base, "--head", first.head, "--format", "json"]);
  const { stdout } = batch(fileWith([first]), "--run", "scope");
  expect(linesOf(stdout)).toMatchObject([{ id: "first", result: JSON.parse(alone.stdout) }]);
});

test("spans repositories, by name or by path", () => {
  const [clones, other] = [scratchDir(), repoWith({ "a.py": "" }, { "a.py": "x = 1\n" })];
  repo.git("clone", "-q", "--bare", ".", join(clones, "acme+store", "repo"));
  const inOther = { id: 7, repo: other.dir, base: "main~1", head: "main", findings: [{ path: "a.py", line: 1 }] };
  const input = jsonLines([{ ...first, repo: "acme/store" }, inOther, { ...second, repo: "acme+absent" }]);
  const lines = linesOf(diffreach(scratchDir(), ["batch", "-", "--repo", clones], { input }).stdout);
  expect(lines.map(({ result, error }) => error ?? result.findings[0].reason)).toEqual([
    "new-call",
    "added-line",
    'found no clone named "acme+absent"',
  ]);
});

test("could not answer when every entry fails", () => {
  expect(batch(fileWith(["{oops"])).status).toBe(2);
});

describe("--out", () => {
  test("goes on after a kill, with nothing lost or doubled", async () => {
    const out = newFile();
    const child = spawn(process.execPath, [COMMAND, "batch", "-", "--out", out], { cwd: repo.dir });
    // The corpus stays open, so the run cannot end before the kill.
    child.stdin.write(jsonLines([first]));
    await expect.poll(() => read(out), { timeout: 100_000 }).toContain("\n");
    child.kill("SIGKILL");
    await once(child, "exit");

    const resumed = batch(corpus, "--out", out);
    expect(read(out)).toBe(whole.stdout);
    expect(resumed.stderr).toContain("kept 1 of 4 results");
    expect(whole.stderr).toContain(resumed.stdout);
  });

  test.each([3, 100, -1])("drops a line that was cut at byte %i", (end) => {
    const out = fileWith(whole.stdout.slice(0, end));
    batch(corpus, "--out", out);
    expect(read(out)).toBe(whole.stdout);
  });

  test.each([
    ["another order", () => [fileWith([second, first])]],
    ["another commit under the same id", () => [fileWith(read(corpus).replace(first.head, second.head))]],
    ["a shorter corpus", () => [fileWith([first])]],
    ["another job", () => [corpus, "--run", "impact"]],
  ])("refuses to go on with %s", (_, args) => {
    const out = fileWith(whole.stdout);
    expect(batch(...args(), "--out", out)).toMatchObject({ status: 2, stderr: expect.stringContaining("--fresh") });
    expect(read(out)).toBe(whole.stdout);
  });

  test("starts again with --fresh", () => {
    const out = fileWith(whole.stdout);
    batch(fileWith([second]), "--out", out, "--fresh");
    expect(linesOf(read(out)).map(({ id }) => id)).toEqual(["second"]);
  });

  test("leaves a file of something else alone", () => {
    const out = newFile();
    for (const content of ["notes\nunfinished", read(corpus).trimEnd()]) {
      writeFileSync(out, content);
      expect(batch(corpus, "--out", out, "--fresh").status).toBe(2);
      expect(read(out)).toBe(content);
    }
  });
});

describe("shards", () => {
  const shards = [newFile(), newFile(), newFile()];
  beforeAll(() => {
    for (const [i, out] of shards.entries()) batch(corpus, "--shard", `${i + 1}/3`, "--out", out);
  });

  test("merge, in any order, into the bytes and the score of one run", () => {
    expect(shards.map((shard) => linesOf(read(shard)).length)).toEqual([2, 1, 1]);
    const merged = batch(corpus, "--merge", ...shards.toReversed());
    expect(merged.stdout).toBe(whole.stdout);
    expect(whole.stderr).toContain(merged.stderr);
  });

  test("must cover the corpus exactly", () => {
    expect(batch(corpus, "--merge", ...shards.slice(1)).stderr).toContain('no shard has the result of "first"');
    expect(batch(corpus, "--merge", ...shards, shards[1]).stderr).toContain('"lost" is doubled');
  });

  test("count from 1", () => {
    expect(batch(corpus, "--shard", "0/3")).toMatchObject({ status: 2, stderr: expect.stringContaining("from 1") });
  });
});

test.each([
  [["--min-recall", "60%", "--min-precision", "1", "--max-doubt", "0", "--max-failures", "2"], 0, ""],
  [["--min-recall", "0.61"], 1, "recall is 0.6, below 0.61"],
  [["--max-failures", "1"], 1, "the number of failures is 2, above 1"],
  [["--min-recall", "95"], 2, "from 0 to 1"],
])("%j exits %i", (thresholds, status, message) => {
  const scored = batch(corpus, "--merge", fileWith(whole.stdout), ...thresholds);
  expect(scored).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test("compares two runs", () => {
  const [before, after] = [fileWith(whole.stdout), newFile()];
  const settings = fileWith('{"rules": {"*": {"scope": "line"}}}');
  const ruled = { ...first, findings: first.findings.map((finding) => ({ ...finding, ruleId: "r" })) };
  const plain = fileWith(batch(fileWith([ruled, second])).stdout);
  batch(fileWith([ruled]), "--settings", settings, "--out", after);

  const compared = batch("--compare", plain, after, "--fail-on-worse");
  expect(compared.status).toBe(1);
  expect(compared.stdout).toBe(
    [
      "1 change in both runs: 1 difference, 0 for the better and 1 for the worse\n",
      "Worse:\n  first  store.cpp:2  introduced (new-call) -> preexisting (unreached)\n",
      "Only in the first run:\n  second\n",
    ].join("\n"),
  );
  expect(batch("--compare", after, plain, "--fail-on-worse").status).toBe(0);
  expect(JSON.parse(batch("--compare", before, before, "--format", "json").stdout).differences).toEqual([]);
});
