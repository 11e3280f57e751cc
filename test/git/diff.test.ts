import { chmodSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Hunk, Repository } from "../../src/git/index.ts";
import { type Files, scratchDir } from "../support/repo.ts";
import { branched, changeIn, committed, numbered, summary, textOf } from "./support.ts";

function check(base: Files, head: Files, expected: string[]) {
  expect(summary(changeIn(branched(base, head)))).toEqual(expected);
}

describe("hunks", () => {
  test("added, changed and deleted files are listed in path order", () => {
    check({ b: "1\n2\n3\n", c: "gone\n", same: "x\n" }, { a: "new\nnew\n", b: "1\ntwo\n3\n4\n", same: "x\n" }, [
      "+a -1,0+1,2",
      "b -2,1+2,1 -4,0+4,1",
      "-c -1,1+1,0",
    ]);
  });

  test("a deletion is placed at the line that follows it", () => {
    check({ a: numbered(12) }, { a: numbered(12).replace("line 11\n", "") }, ["a -11,1+11,0"]);
  });

  test("content that looks like headers is content", () => {
    const forged = "++ b/new\n@@ -1 +1 @@\ndiff --git a/x b/x\nindex 1..2\nBinary files a and b differ\n";
    check({ a: "-- a/old\nkept\n", b: "1\n" }, { a: `${forged}kept\n`, b: "2\n" }, ["a -1,1+1,5", "b -1,1+1,1"]);
  });

  test("numbers in the function name after a hunk header are not line numbers", () => {
    const body = `int f(int a[N+1]) {\n${numbered(39, "  x")}`;
    check({ "a.c": body }, { "a.c": `${body}  y\n` }, ["a.c -41,0+41,1"]);
  });

  test("a last line that only gains its newline is unchanged", () => {
    check({ a: "1\n2", b: "1\r\n2" }, { a: "1\n2\n3", b: "1\r\n2\r\n3\r\n" }, ["a -3,0+3,1", "b -3,0+3,1"]);
  });

  test("a change of line endings changes no line", () => {
    check({ a: "1\n2\n", b: "3\n4\n" }, { a: "1\r\n2\r\n", b: "3\r\nfour\r\n" }, ["a", "b -2,1+2,1"]);
  });

  test("files that undergo the same edit each get its hunks", () => {
    check({ a: "1\n", b: "1\n", empty: "" }, { a: "1\n2\n", b: "1\n2\n", empty: "1\n" }, [
      "a -2,0+2,1",
      "b -2,0+2,1",
      "empty -1,0+1,1",
    ]);
  });

  test("a renamed file keeps its old lines", () => {
    const [moved, edited] = [numbered(20, "moved"), numbered(20, "edited")];
    check({ "x/a": moved, "x/b": edited }, { "y/a": moved, "y/b2": `first\n${edited}` }, [
      "x/a => y/a",
      "x/b => y/b2 -1,0+1,1",
    ]);
  });

  test("a file can become a folder", () => {
    check({ a: "file\n", "a.c": "1\n" }, { "a/b": "inner\n", "a.c": "2\n" }, [
      "-a -1,1+1,0",
      "a.c -1,1+1,1",
      "+a/b -1,0+1,1",
    ]);
  });

  test("links and modes have no lines", () => {
    const repo = branched({ script: "x\n", turned: "file\n" }, { script: "x\n" });
    chmodSync(join(repo.dir, "script"), 0o755);
    symlinkSync("script", join(repo.dir, "link"));
    symlinkSync("elsewhere", join(repo.dir, "turned"));
    repo.git("add", "-A");
    repo.git("commit", "-qm", "links");
    const change = changeIn(repo);
    expect(summary(change)).toEqual(["+link", "script", "turned -1,1+1,0"]);
    expect(change.files.map((file) => file.head?.kind)).toEqual(["link", "file", "link"]);
    expect(textOf(change.head, "link")).toBe("script");
  });
});

describe("content that is not text", () => {
  const image = (seed: number) => Buffer.from(Array.from({ length: 600 }, (_, index) => (index * seed) % 256));

  test("a binary file is opaque", () => {
    check({ "a.png": image(3) }, { "a.png": image(5), "b.png": image(7) }, ["a.png opaque", "+b.png opaque"]);
  });

  test("so is an image that is mostly markup", () => {
    check({}, { "a.png": Buffer.concat([Buffer.of(0x89, 0), Buffer.from(numbered(999))]) }, ["+a.png opaque"]);
  });

  test("a NUL byte in a comment hides no line", () => {
    check({ "a.c": numbered(9) }, { "a.c": `${numbered(9)}/* \0 */ abort();\n` }, ["a.c -10,0+10,1"]);
  });

  test("a huge file is opaque, committed or not", () => {
    const repo = committed({ a: "1\n" });
    repo.write({ a: Buffer.alloc(33 * 2 ** 20, "x\n") });
    const uncommitted = changeIn(repo, { worktree: true });
    repo.git("commit", "-qam", "huge");
    const change = changeIn(repo, { base: "HEAD~1" });
    expect(summary(change)).toEqual(["a opaque"]);
    expect(uncommitted.files).toEqual(change.files);
    expect(uncommitted.head.sizes([...uncommitted.head.entries.values()])).toEqual([33 * 2 ** 20]);
  });
});

describe("file names", () => {
  const names = ["my file.cpp", 'q"uote', "tab\there", "new\nline", "back\\slash", "é/日本.py", "-rf", ":(top)*", " "];
  const filesWith = (last: string) => Object.fromEntries(names.map((name, index) => [name, `${index}\n${last}\n`]));
  const expected = names.toSorted().map((name) => `${name} -2,1+2,1`);

  test.each(["true", "false"])("come through unchanged with core.quotePath=%s", (quotePath) => {
    const repo = branched(filesWith("old"), filesWith("new"));
    repo.git("config", "core.quotePath", quotePath);
    const patch = join(scratchDir(), "change.patch");
    writeFileSync(patch, Repository.open(repo.dir).patchText(changeIn(repo)));
    for (const head of [{}, { worktree: true }, { staged: true }, { patch }]) {
      expect(summary(changeIn(repo, { base: "main", ...head }))).toEqual(expected);
    }
  });

  test.runIf(process.platform === "linux")("stay distinct when they are not UTF-8", () => {
    const repo = committed({ é: "" });
    const files = [0xe8, 0xe9].map((byte) => Buffer.concat([Buffer.from(`${repo.dir}/`), Buffer.of(byte)]));
    for (const [index, file] of files.entries()) writeFileSync(file, `${index}\n`);
    const uncommitted = changeIn(repo, { worktree: true });
    repo.git("add", "-A");
    repo.git("commit", "-qm", "latin1");
    for (const file of files) rmSync(file);
    const change = changeIn(repo, { base: "HEAD~1" });
    expect(summary(change)).toEqual(["+\uf7e8 -1,0+1,1", "+\uf7e9 -1,0+1,1"]);
    expect(uncommitted.files).toEqual(change.files);
    expect([...change.head.entries.keys()]).toContain("é");
  });
});

describe("on random edits", () => {
  const line = fc.constantFrom(
    "{",
    "}",
    "",
    "  a();",
    "  b();",
    "if (x)",
    "+",
    "-- a/x",
    "++ b/x",
    "@@ -1 +1 @@",
    "\\",
  );
  const lines = fc.array(line, { maxLength: 30, size: "max" });
  const edits = fc.sample(fc.tuple(lines, lines, lines, lines), { seed: 1, numRuns: 300 }).map((parts, index) => {
    const [start, removed, added, end] = parts;
    return { path: `f${index}`, before: [...start, ...removed, ...end], after: [...start, ...added, ...end] };
  });
  const filesOf = (side: "before" | "after") =>
    Object.fromEntries(edits.map((edit) => [edit.path, edit[side].map((text) => `${text}\n`).join("")]));
  const addedLines = ({ headLine, headCount }: Pick<Hunk, "headLine" | "headCount">) =>
    Array.from({ length: headCount }, (_, offset) => headLine + offset);

  test("the added lines are git's, and the hunks turn the base into the head", () => {
    const repo = branched(filesOf("before"), filesOf("after"));
    const ours = new Map(changeIn(repo).files.map((file) => [file.head?.path, file.hunks]));
    const sections = repo.git("diff", "-U0", "main", "topic").split(/^diff --git a\//m);
    expect(ours.size).toBe(sections.length - 1);

    for (const { path, before, after } of edits) {
      const hunks = ours.get(path) ?? [];
      const headers = sections.find((text) => text.startsWith(`${path} `))?.matchAll(/^@@ \S+ \+(\d+),?(\d+)?/gm) ?? [];
      const theirs = [...headers].map((match) => ({ headLine: Number(match[1]), headCount: Number(match[2] ?? 1) }));
      expect(hunks.flatMap(addedLines)).toEqual(theirs.flatMap(addedLines));

      const rebuilt = [...before];
      for (const hunk of hunks.toReversed()) {
        rebuilt.splice(hunk.baseLine - 1, hunk.baseCount, ...addedLines(hunk).map((number) => after[number - 1]));
      }
      expect(rebuilt).toEqual(after);
    }
  });
});

test("the patch text is git's own, and rebuilds the head", () => {
  const repo = branched(
    { "src/a": numbered(20), "src/old": numbered(9, "moved"), gone: "x\n", bin: Buffer.of(0, 1) },
    { "src/a": `${numbered(20)}end`, "lib/new": numbered(10, "moved"), "src.c": "1\r\n", bin: Buffer.of(0, 2) },
  );
  const change = changeIn(repo);
  const text = Repository.open(repo.dir).patchText(change);
  expect(text.toString().trim()).toBe(repo.git("diff", "--binary", "--full-index", "main", "topic"));

  const patch = join(scratchDir(), "change.patch");
  writeFileSync(patch, text);
  expect(changeIn(repo, { base: "main", patch }).head.entries).toEqual(change.head.entries);
});
