// Runs the grammar's own corpus against the committed wasm, which is what users get.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fpp } from "../../../src/languages/fpp/index.ts";
import { loadGrammars } from "../../../src/languages/grammars.ts";
import { packageFile } from "../../../src/support/package-files.ts";

const grammar = (await loadGrammars())(fpp, "fpp");
const folder = packageFile("grammars/fpp/test/corpus");
const cases = readdirSync(folder).flatMap((file) =>
  Array.from(
    readFileSync(`${folder}/${file}`, "utf8").matchAll(/^={80}\n(.+)\n={80}\n([\s\S]*?)^-{80}\n([^=]*)/gm),
    ([, name, source, tree]) => ({ name, source, tree }),
  ),
);
const spell = ({ type, children }) => `(${[type, ...children.map(spell)].join(" ")})`;
const treeOf = (source) => spell(grammar.parse(source).root);

test("the corpus is found", () => {
  expect(cases.length).toBeGreaterThan(10);
});

test.each(cases)("$name", ({ source, tree }) => {
  const expected = tree.trim().replace(/\s+/g, " ");
  expect(treeOf(source)).toBe(expected);
  expect(treeOf(source.replaceAll("\n", "\r\n"))).toBe(expected);
});

test.each(["constant a = 1 constant b = 2", "onstant x = 1", 'include "a\nb"', "module M {"])(
  "%j is an error",
  (source) => {
    expect(grammar.parse(source).hasError).toBe(true);
  },
);
