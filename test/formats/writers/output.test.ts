import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diffreach } from "../../support/command.ts";
import { repoWith } from "../../support/repo.ts";
import { BASE, FINDINGS, HEAD } from "./support.ts";

const { dir } = repoWith(BASE, HEAD);

function classify(...flags: string[]) {
  const options = { input: JSON.stringify([FINDINGS.unguarded]), env: { FORCE_COLOR: "1" } };
  return diffreach(dir, ["classify", "--base", "HEAD~1", ...flags], options);
}

test("--output writes more formats from one run, without colour, even when the gate fails", () => {
  const outputs = ["--output", "sarif=a=b.sarif", "--output", "text=a.txt"];
  const { status, stdout } = classify("--format", "sarif", "--fail-on", "introduced", ...outputs);
  expect(status).toBe(1);
  expect(readFileSync(join(dir, "a=b.sarif"), "utf8")).toBe(stdout);
  expect(readFileSync(join(dir, "a.txt"), "utf8")).toContain("- guard.py:2  if x == 0: return 0");
});

test.each([
  ["report.html", /FORMAT=FILE/],
  ["constructor=a", /FORMAT=FILE/],
  ["html=missing/a.html", /cannot write.*missing.*\n.*folder/],
])("--output %s is an error with a remedy", (output, expected) => {
  expect(classify("--output", output)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(expected) });
});
