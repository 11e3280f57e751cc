// The commands run here in a shell that stops at a failure, as CI's does, with stand-ins for the package managers.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { linterFor } from "../../src/init/linters.ts";
import { scratchDir } from "../support/repo.ts";

function run(files: string[], { install = 0, lint = 1 } = {}) {
  const dir = scratchDir();
  const script = `#!/bin/sh\necho "\${0##*/} $*" >> log\ncase "$*" in *lint*) exit ${lint};; esac\nexit ${install}\n`;
  for (const name of ["npm", "npx", "corepack"]) writeFileSync(join(dir, name), script, { mode: 0o755 });
  const { command, report } = linterFor((path) => files.includes(path));
  const env = { PATH: dir + delimiter + process.env.PATH };
  const { status } = spawnSync("bash", ["-ec", command], { cwd: dir, env });
  return { status, report, log: readFileSync(join(dir, "log"), "utf8") };
}

const ESLINT = ["package.json", "eslint.config.js"];

test.each([
  [[...ESLINT, "package-lock.json", "biome.json"], /^npm ci\nnpx --no -- eslint \. /, "eslint.json"],
  [[...ESLINT, "pnpm-lock.yaml"], /^corepack pnpm install\ncorepack pnpm exec eslint /, "eslint.json"],
  [["package.json", "biome.jsonc", "yarn.lock"], /^corepack yarn install\ncorepack yarn run biome lint /, "biome.txt"],
  [["package.json"], /^npx --yes @biomejs\/biome@2 lint --max-diagnostics=none\n$/, "biome.txt"],
])("with %j, findings do not fail the step", (files, log, report) => {
  expect(run(files)).toEqual({ status: 0, report, log: expect.stringMatching(log) });
});

test("a failed installation does, and so does an ESLint that could not run", () => {
  expect(run(ESLINT, { lint: 2 }).status).not.toBe(0);
  for (const files of [ESLINT, ["package.json", "biome.json"]]) expect(run(files, { install: 1 }).status).not.toBe(0);
});
