import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/support/package-files.ts";

test("the README shows what the example prints", () => {
  const env = { ...process.env, FORCE_COLOR: "0" };
  const output = execFileSync(process.execPath, [packageFile("examples/run.js")], { encoding: "utf8", env });
  const [counts, ...rest] = output.split("\n");
  expect(counts).toMatch(/^3 introduced, 3 preexisting; 3 must fix /);
  expect(readFileSync(packageFile("README.md"), "utf8")).toContain(rest.join("\n"));
});
