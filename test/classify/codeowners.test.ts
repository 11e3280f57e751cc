import { expect, test } from "vitest";
import { parseCodeowners } from "../../src/classify/codeowners.ts";

test.each([
  ["* @all\n/* @root", "src/a.py", ["@all"]],
  ["* @all\n/* @root", "a.py", ["@root"]],
  ["* @all\nsrc/* @top", "src/deep/a.py", ["@all"]],
  ["* @all\nsrc/**/* @deep", "src/deep/a.py", ["@deep"]],
  ["* @all\nsrc/", "src/a.py", []],
  ["* @all\n!src/a.py\n[ab].py @range", "src/a.py", ["@all"]],
  ["* @all\nsrc/a.py @anchored", "lib/src/a.py", ["@all"]],
  ["[Core] @core\nsrc/", "src/a.py", ["@core"]],
  ["^[Core team][2] @core @jo.doe\nsrc/", "src/a.py", ["@core", "@jo.doe"]],
  ["[Core] @core\nsrc/ @org/sub/team nonsense", "src/a.py", ["@org/sub/team"]],
  ["* @all\n[A]\n*.py @one\n[B]\nsrc/ @two", "src/a.py", ["@all", "@one", "@two"]],
  ["[A]\n*.py @one\n[B]\n*.c @two\n[a]\nsrc/ @three", "src/a.py", ["@three"]],
  ["[A]\n* @one\n!src/\n*.py @two\n[B]\n* @three", "src/a.py", ["@three"]],
  ["[A]\nsrc/a.py @anywhere", "lib/src/a.py", ["@anywhere"]],
])("%j gives %s to %j", (text, path, owners) => {
  expect(parseCodeowners(text.split("\n"), false)(path)).toEqual(owners);
});

test("GitLab excludes a path in a file without sections too", () => {
  expect(parseCodeowners(["* @all", "!a.py"], true)("a.py")).toEqual([]);
});
