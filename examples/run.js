// Commits `probe` to a scratch repository, adds `change.patch` on a branch, and classifies `findings.txt` there.
// The change adds three lines, and none of the six findings is on any of them. Arguments go to `classify`.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const repo = mkdtempSync(join(tmpdir(), "diffreach-example-"));
const settings = ["user.name=example", "user.email=example@example.com", "commit.gpgSign=false", "core.hooksPath=none"];
const git = (...args) => execFileSync("git", [...settings.flatMap((one) => ["-c", one]), ...args], { cwd: repo });

try {
  cpSync(here("probe"), repo, { recursive: true });
  git("init", "--quiet", "--initial-branch", "main");
  git("add", ".");
  git("commit", "--quiet", "--message", "Before the change");
  git("switch", "--quiet", "--create", "change");
  git("apply", here("change.patch"));
  git("commit", "--quiet", "--all", "--message", "The change");

  const command = [
    here("../bin/diffreach.cjs"),
    "classify",
    "--base",
    "main",
    here("findings.txt"),
    ...process.argv.slice(2),
  ];
  process.exitCode = spawnSync(process.execPath, command, { cwd: repo, stdio: "inherit" }).status ?? 2;
} finally {
  rmSync(repo, { recursive: true, force: true });
}
