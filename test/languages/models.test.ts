import { expect, test } from "vitest";
import { callGraph } from "../../src/index.ts";
import { fits, isOperand, NameTable, pathsOf } from "../../src/languages/models.ts";
import { LANGUAGES } from "../../src/languages/registry.ts";
import { MODEL_SCHEMA } from "../../src/settings/model-schema.ts";
import { repoWith } from "../support/repo.ts";

test.each(LANGUAGES.flatMap(({ models = [] }) => models))(
  "the model of $library is one that a user could write",
  (model) => {
    expect(MODEL_SCHEMA.parse(JSON.parse(JSON.stringify(model)))).toEqual(model);
  },
);

test("a later table wins, then a plain name, then the first pattern", () => {
  const table = new NameTable([{ "a.*": 1, "a.b a.c": 2, "*": 3 }, { "*.c": 4 }]);
  expect(["a.x", "a.b", "a.c", "z"].map((name) => table.get(name))).toEqual([1, 2, 4, 3]);
  expect([fits("a*a", "a"), fits("a*b*c", "abc"), fits("a*b*c", "acb")]).toEqual([false, true, false]);
});

test("an operand is paths of a root and steps", () => {
  expect(pathsOf("self.clean_*() 'a b'@template")).toEqual([
    { root: "self", steps: [".clean_*", "()"] },
    { root: "'a b'", steps: ["@template"] },
  ]);
  expect(["", "self.", "a[0]", "'open"].filter(isOperand)).toEqual([]);
});

test("a faulty model is refused with its place", async () => {
  const models = [{ library: "jobs", language: "python", functions: { "jobs.later": { calls: "job[" } } }];
  const repo = repoWith({ ".diffreach.json": JSON.stringify({ models }), "a.py": "" }).dir;
  await expect(callGraph({ repo })).rejects.toThrow(/models\.0\.functions\.jobs\.later\.calls: Write a parameter/);
});
