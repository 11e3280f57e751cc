import { expect, test } from "vitest";
import { linksOf, sectionsOf, withoutCode } from "../../src/review/guidance/markdown.ts";

const linesOf = (text: string) => text.split("\n");

test("headings are CommonMark's", () => {
  const text = "# One #\n<!--\n# Hidden\n-->\n\nTwo `x`\nlines\n---\n\n> # Quoted\n\n- ```\n  # Code\n  ```\n## C#";
  expect(sectionsOf(linesOf(text)).map(({ level, title }) => `${level} ${title}`)).toEqual([
    "1 One",
    "2 Two `x` lines",
    "2 C#",
  ]);
});

test("links are CommonMark's, each with its own line", () => {
  const text = "[a](a(1).md) ``[no](`.md)``\nSee [b][ref]\nand [c](<c d.md>).\n\n    [code](no.md)\n\n[ref]: b.md#x";
  expect(linksOf(linesOf(text))).toEqual([
    { target: "a(1).md", line: "[a](a(1).md) ``[no](`.md)``" },
    { target: "b.md#x", line: "See [b][ref]" },
    { target: "c%20d.md", line: "and [c](<c d.md>)." },
  ]);
});

test("a fence ends only at one as long", () => {
  expect(withoutCode(linesOf("a\n````\n```\nb\n````\nc"))).toEqual(["a", "", "", "", "", "c"]);
});
