import fc from "fast-check";
import { expect, test } from "vitest";
import { createPathMapper } from "../../src/classify/paths.ts";

const TREE = [
  "README.md",
  "string.h",
  "include/stdio.h",
  "src/README.md",
  "src/Store.cpp",
  "src/a b.c",
  "src/café.c",
  "src/util.c",
  "lib/src/util.c",
  "lib/only.c",
  "server/pkg/views.py",
  "server/pkg/README.md",
  "odd\\name.c",
];
const NOT_THERE = { why: "not in the repository" };
const map = (reported, options = {}) => createPathMapper(TREE, { subfolder: "", ...options })(reported);

test.each([
  ["src/util.c", {}, "src/util.c"],
  ["./src//x/../util.c", {}, "src/util.c"],
  ["odd\\name.c", {}, "odd\\name.c"],
  ["src/cafe\u0301.c", {}, "src/café.c"],
  ["../../src/Store.cpp", {}, "src/Store.cpp"],
  ["../src/util.c", {}, "src/util.c"],
  ["only.c", {}, "lib/only.c"],
  ["checkout/src/Store.cpp", {}, "src/Store.cpp"],
  ["README.md", { subfolder: "src/" }, "src/README.md"],
  ["../README.md", { subfolder: "src/" }, "README.md"],
  ["lib/only.c", { subfolder: "src/" }, "lib/only.c"],
  ["/ci/demo/src/util.c", {}, "src/util.c"],
  ["/ci/demo/lib/src/util.c", {}, "lib/src/util.c"],
  ["/usr/src/app/string.h", {}, "string.h"],
  ["/app/pkg/views.py", {}, "server/pkg/views.py"],
  ["/usr/lib/demo/string.h", { workTree: "/usr/lib/demo" }, "string.h"],
  ["src\\util.c", {}, "src/util.c"],
  ["c:\\ci\\SRC\\store.cpp", {}, "src/Store.cpp"],
  ["\\\\?\\C:\\ci\\lib\\only.c", { workTree: "c:\\CI" }, "lib/only.c"],
  ["file:///ci/src/a%20b.c", {}, "src/a b.c"],
  ["file:///C%3A/ci/src/store.cpp", {}, "src/Store.cpp"],
  ["/app/src/util.c", { prefixes: ["/app=lib"] }, "lib/src/util.c"],
  ["/app/pkg/README.md", { prefixes: ["/app", "/app/pkg/"] }, "README.md"],
  ["src/util.c", { prefixes: ["=lib"] }, "lib/src/util.c"],
  ["/apple/src/util.c", { prefixes: ["/app=lib"] }, "src/util.c"],
])("%s with %j is %s", (reported, options, path) => {
  expect(map(reported, options)).toEqual({ path });
});

test.each([
  ["/usr/include/string.h", {}],
  ["/usr/include/stdio.h", {}],
  ["/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/string.h", {}],
  ["/opt/venv/lib/python3.12/site-packages/pkg/views.py", {}],
  [".venv/lib/site-packages/server/pkg/views.py", {}],
  ["C:\\Program Files\\SDK\\include\\stdio.h", {}],
  ["/ci/build/string.h", { workTree: "/ci" }],
  ["/app/gone/string.h", { prefixes: ["/app"] }],
  ["vendor/string.h", {}],
  ["lib/gone/src/Store.cpp", {}],
  ["gone/only.c", {}],
  ["src/store.cpp", {}],
  ["nly.c", {}],
  ["src", {}],
  ["/", {}],
])("%s with %j is not in the repository", (reported, options) => {
  expect(map(reported, options)).toEqual(NOT_THERE);
});

test.each([
  ["util.c", ["src/util.c", "lib/src/util.c"]],
  ["/app/pkg/README.md", ["README.md", "server/pkg/README.md"]],
])("%s is ambiguous", (reported, candidates) => {
  expect(map(reported)).toEqual({ why: expect.stringContaining("ambiguous"), candidates });
});

test("a shared file name alone is only a hint", () => {
  expect(map("/app/only.c")).toEqual({ ...NOT_THERE, candidates: ["lib/only.c"] });
});

test("a finding with no file says so", () => {
  expect(map("")).toEqual({ why: "the analyser named no file" });
});

// Nothing in the path says where the other machine's checkout begins. A prefix does.
test("known gap: a generated file on another machine is taken for its namesake at the root", () => {
  expect(map("/ci/build/string.h")).toEqual({ path: "string.h" });
});

test("every file is found again from any other root, on either platform", () => {
  const path = fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 4 }).map((parts) => parts.join("/"));
  fc.assert(
    fc.property(fc.array(path), (tree) => {
      const mapper = createPathMapper(tree, { subfolder: "" });
      for (const file of tree) {
        for (const reported of [file, `/ci/${file}`, `file:///ci/${file}`, `D:\\ci\\${file.replaceAll("/", "\\")}`]) {
          expect(mapper(reported)).toEqual({ path: file });
        }
      }
    }),
    { seed: 1 },
  );
});
