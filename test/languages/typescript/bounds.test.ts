import { expect, test } from "vitest";
import { callGraph } from "../../../src/index.ts";
import { edgesOf } from "../../support/graph.ts";
import { repoWith } from "../../support/repo.ts";

test.each([
  [100, []],
  [600, ["An expression with over 512 possible values was not followed."]],
])("a member of any of %i objects is read, or named as a limit", async (count, expected) => {
  const names = Array.from({ length: count }, (_, i) => `Kind${i}`);
  const text = [
    ...names.map((name) => `class ${name} { get size() { return 1; } }`),
    `const items = [${names.map((name) => `new ${name}()`).join(",\n")}];`,
    "export function sizeOf(at: number) { return items[at].size; }",
  ].join("\n");
  const { edges, limits } = await callGraph({ repo: repoWith({ "main.ts": text }).dir });
  expect(limits.map(({ message }) => message)).toEqual(expected);
  if (expected.length === 0)
    expect(edges.filter(({ callee, kind }) => kind !== "use" && callee.endsWith(".size"))).toHaveLength(count);
});

test("untyped functions that call each other in many places are not worked out for every path", async () => {
  const level = (n: number) => `function f${n}(x) { ${`if (x.a) return f${n + 1}(x);`.repeat(80)} }`;
  const text = [
    ...[0, 1, 2, 3].map(level),
    "function f4(x) { return x; }",
    "class Job { start() {} }",
    "function use() { f0(new Job()).start(); }",
  ].join("\n");
  const edges = await edgesOf({ "main.js": text });
  expect(edges).toContainEqual(expect.objectContaining({ caller: "main.use", callee: "main.Job.start" }));
});
