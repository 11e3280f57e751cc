// Runs once before all tests.
import { execSync } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export default function setup() {
  // Workers and the command run from dist, so it must match the source under test.
  execSync("npm run --silent build", { stdio: "inherit" });

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "diffreach-test-")));
  process.env.DIFFREACH_TEST_SCRATCH = scratch;
  // These would pick the base and the index when the tests themselves run in CI.
  for (const name of Object.keys(process.env)) {
    if (/^(GITHUB_|CI_|DIFFREACH_INDEX$)/.test(name)) delete process.env[name];
  }
  // Vitest is stopping its workers meanwhile, and must be able to hear them.
  return () => rm(scratch, { recursive: true, force: true });
}
