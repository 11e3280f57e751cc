// Runs once before all tests.
import { execSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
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
  return () => rmSync(scratch, { recursive: true, force: true });
}
