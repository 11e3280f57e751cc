import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findClone } from "../../src/batch/clones.ts";
import { batch, readCorpus, Scorer, unmetThresholds } from "../../src/index.ts";
import { scratchDir } from "../support/repo.ts";
import { collected, fileWith, history, jsonLines } from "./support.ts";

const { repo, entries } = history();

test("a batch reads only a bounded way ahead, and stops when its reader does", async () => {
  let taken = 0;
  function* endless() {
    while (true) yield { ...entries[0], id: taken++ };
  }
  const ids = [];
  for await (const { line } of batch({ corpus: endless(), repo: repo.dir, workers: 2 })) {
    if (ids.push(line.id) === 3) break;
  }
  expect(ids).toEqual([0, 1, 2]);
  expect(taken).toBeLessThan(280);
});

test("a batch leaves its index as one file", async () => {
  const dir = scratchDir();
  await collected(batch({ corpus: entries, repo: repo.dir, index: join(dir, "index.db"), workers: 2 }));
  expect(readdirSync(dir)).toEqual(["index.db"]);
});

describe("the corpus reader", () => {
  const entry = { id: "é", repo: "r", base: "a", head: "b", findings: [{ path: "é.c", line: 3 }] };
  const text = jsonLines([entry, entry]);
  const read = (content) => collected(readCorpus(fileWith(content)));

  test.each([
    ["Windows line ends and a byte order mark", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["no last line end", text.trimEnd()],
    ["blank lines and comments", `# nightly\n\n${text}\n  \n`],
    ["Markdown fences", ["```jsonl", entry, entry, "```"]],
    ["UTF-16", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["other spellings", text.replaceAll('"findings"', '"Findings"').replaceAll('"line":3', '"Line":"3"')],
  ])("reads %s", async (_, content) => {
    expect(await read(content)).toEqual([entry, entry]);
  });

  test("reads lines that span many chunks", async () => {
    const long = { ...entry, findings: Array(20_000).fill(entry.findings[0]) };
    expect(await read([long, entry, long])).toEqual([long, entry, long]);
  });

  test.each([
    [{ id: 1, base: "a" }, 1, "line 2: head is missing"],
    [{ ...entry, findings: {} }, "é", "line 2: findings is {}"],
    [{ ...entry, findings: [{ path: "a", expect: "maybe" }] }, "é", 'line 2: findings[0].expect is "maybe"'],
    ["null", "line 2", 'line 2: "null" is not a JSON object'],
  ])("keeps the place of %j", async (broken, id, error) => {
    expect(await read([entry, broken, entry])).toEqual([entry, { id, error, remedy: expect.any(String) }, entry]);
  });

  test("refuses a JSON list", async () => {
    await expect(read(JSON.stringify([entry], null, 2))).rejects.toThrow("not JSON Lines");
  });
});

test("a named clone wins over --repo, and a mere folder of a repository is no clone", () => {
  const clones = scratchDir();
  repo.git("clone", "-q", "--bare", ".", join(clones, "store.git"));
  repo.write({ "docs/a.md": "" });
  expect(findClone("store", { repo: repo.dir, repos: clones })).toBe(join(clones, "store.git"));
  expect(findClone("store.git", { corpusFolder: clones })).toBe(join(clones, "store.git"));
  expect(findClone("docs", { repo: repo.dir })).toBe(repo.dir);
  expect(() => findClone("docs", { repos: repo.dir })).toThrow("found no clone");
});

describe("a score", () => {
  const finding = (expected, verdict, reason, certain = true) => {
    return { path: "a.c", line: 1, properties: { expect: expected }, verdict, reason, certain };
  };
  const scoreOf = (findings, unplaced = []) => {
    const scorer = new Scorer();
    scorer.add({ entry: {}, line: { id: 1, result: { status: "partial", findings, unplaced } } });
    return scorer.score();
  };

  test("counts doubt as blame, and an unplaced regression as missed", () => {
    const score = scoreOf(
      [
        finding("introduced", "introduced", "added-line"),
        finding("Introduced", "introduced", "new-call"),
        finding("pre-existing", "introduced", "unclear", false),
        finding("introduced", "preexisting", "unreached"),
        finding(undefined, "preexisting", "unreached"),
      ],
      [finding("introduced")],
    );
    expect(score).toMatchObject({
      findings: 5,
      labelled: 5,
      doubt: 0.2,
      diffreach: { caught: 2, missed: 2, falseAlarms: 1, precision: 2 / 3, recall: 0.5 },
      addedLinesOnly: { caught: 1, missed: 3, falseAlarms: 0, precision: 1, recall: 0.25 },
    });
    expect(score.disagreements.map(({ got }) => got)).toEqual(["introduced", "preexisting", "unplaced"]);
  });

  test("without labels meets no threshold on recall", () => {
    const score = scoreOf([finding(undefined, "introduced", "new-call")]);
    expect(unmetThresholds(score, { minRecall: 0, maxDoubt: 0 })).toEqual([expect.stringContaining("no findings")]);
  });
});
