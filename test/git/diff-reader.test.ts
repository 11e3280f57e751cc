import fc from "fast-check";
import { expect, test } from "vitest";
import { blobPair, readDiff } from "../../src/git/diff-reader.ts";
import { DiffreachError } from "../../src/support/errors.ts";

const SAMPLE = [
  ":100644 100644 a1 a2 M\0a\0:100644 100644 b1 b2 R090\0old\0new\0:000000 100644 00 c2 A\0c\0\0diff --git a/a b/a",
  "index a1..a2 100644",
  "--- a/a",
  "+++ b/a",
  "@@ -2,4 +2,4 @@ int f(int a[N+1])",
  "--- a/old",
  "+++ b/new",
  " context",
  "+added",
  " context",
  "-deleted",
  "diff --git a/old b/new",
  "rename from old",
  "rename to new",
  "index b1..b2 100644",
  "@@ -11 +10,0 @@",
  "-last",
  "\\ No newline at end of file",
  "diff --git a/c b/c",
  "index 00..c2",
  "Binary files /dev/null and b/c differ",
  "",
].join("\n");

test("hunks that git fused are split at their context", () => {
  const { renames, contents } = readDiff(Buffer.from(SAMPLE));
  expect([...renames]).toEqual([["new", "old"]]);
  expect(contents.get(blobPair("a1", "a2"))).toEqual([
    { baseLine: 2, baseCount: 1, headLine: 2, headCount: 1 },
    { baseLine: 4, baseCount: 0, headLine: 4, headCount: 1 },
    { baseLine: 5, baseCount: 1, headLine: 6, headCount: 0 },
  ]);
  expect(contents.get(blobPair("b1", "b2"))).toEqual([{ baseLine: 11, baseCount: 1, headLine: 11, headCount: 0 }]);
  expect(contents.get(blobPair(undefined, "c2"))).toBe("binary");
});

test.each([
  ["a file record is incomplete", "\0old\0new\0", "\0old\0"],
  ["a change belongs to no file", "index b1..b2 100644\n", ""],
  ["a hunk header is invalid", "@@ -11 +10,0 @@", "@@ -11 @@"],
  ["hunks are out of order", "-deleted\n", "-deleted\n@@ -1 +1 @@\n-a\n+b\n"],
  ["a hunk is shorter than its header says", "-2,4", "-2,5"],
  ["a hunk is longer than its header says", "-2,4 +2,4", "-2,4 +2,2"],
  ["it ends in the middle of a line", "differ\n", "diff"],
])("damage is reported: %s", (cause, from, to) => {
  expect(() => readDiff(Buffer.from(SAMPLE.replace(from, to)))).toThrow(cause);
});

test("a mutated diff gives ordered hunks or a clear error", () => {
  const insertion = fc.constantFrom(
    "",
    "\n",
    "\0",
    "0",
    "9",
    "99999999999999999999",
    "+",
    "-",
    " ",
    "\\",
    "@@ ",
    "\xff",
  );
  const mutation = fc.record({ at: fc.nat(SAMPLE.length), length: fc.nat(12), insertion });
  const outcomes = new Set<string>();
  const property = fc.property(fc.array(mutation, { minLength: 1, maxLength: 4 }), (mutations) => {
    const text = mutations.reduce(
      (text, { at, length, insertion }) => text.slice(0, at) + insertion + text.slice(at + length),
      SAMPLE,
    );
    let diff: ReturnType<typeof readDiff>;
    try {
      diff = readDiff(Buffer.from(text, "latin1"));
    } catch (error) {
      outcomes.add("error");
      return error instanceof DiffreachError;
    }
    outcomes.add("result");
    return [...diff.contents.values()].every(
      (hunks) =>
        hunks === "binary" ||
        hunks.every((hunk, index) => {
          const previous = hunks[index - 1] ?? { headLine: 1, headCount: 0 };
          return hunk.headLine >= previous.headLine + previous.headCount && hunk.baseCount + hunk.headCount > 0;
        }),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(outcomes).toEqual(new Set(["error", "result"]));
});
