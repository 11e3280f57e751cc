import { expect, test } from "vitest";
import { isTestFile } from "../../src/graph/test-code.ts";
import { conventionsOf } from "../../src/languages/registry.ts";
import { testedFolderOf } from "../../src/languages/test-code.ts";
import { wordsOf } from "../../src/languages/text.ts";

test.each([
  ...["pkg/api_tests.py", "pkg/unittests/a.py", "pkg/conftest.py", "tests.py", "web/app.test.ts"],
  ...[
    "db/db_test.cc",
    "Svc/ut/a.cpp",
    "FppTest/array/main.cpp",
    "Svc/HealthTester.hpp",
    "Tests/a.c",
    "t/simple.c",
    "lib/test/model.fpp",
  ],
])("%s is a test", (path) => {
  expect(isTestFile(path)).toBe(true);
});

test.each([
  "latest/contest.py",
  "pkg/testing.py",
  "ut/a.py",
  "t/a.py",
  "CableTester.py",
  "attest.c",
  "Latest/a.cpp",
  "test.d/a.c",
])("%s is no test", (path) => {
  expect(isTestFile(path)).toBe(false);
});

test("the tested folder lies before the first folder of tests", () => {
  const paths = ["lib/test/ut/tests/a.cpp", "test/a.cpp", "lib/a_test.cpp"];
  expect(paths.map((path) => testedFolderOf(path))).toEqual(["lib/", "", undefined]);
});

test.each([
  ["a.cpp", "if (a) // no\nb /* no\nno */ c", "if a|b|c"],
  ["a.cpp", `a(1'000, b, 2'000, '"', c, "no\\\r\nno // ", d)`, "a b c|d"],
  ["a.cpp", '#define A R"x(no)"\nno)x" b', "define A|b"],
  ["a.py", "a = b // c  #no\nd = 'no\\'#', e", "a b c|d e"],
  ["a.py", 'a = """no "\nno""" + f"no {b.c!r} no" + d', "a|b c r d"],
  ["a.fpp", 'constant a = "no" @< no\nphase b """\nc();""" # no', "constant a|phase b|c"],
])("the code of %s: %j", (path, text, words) => {
  const lines = conventionsOf(path).withoutProse(text).split("\n");
  expect(lines.map((line) => wordsOf(line).join(" ")).join("|")).toBe(words);
});
