// Makes what the rows need from the user's clones, and writes nothing in them.
import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchPath } from "./measure.mjs";

export function git(repo, ...args) {
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgSign=false"];
  return execFileSync("git", ["-C", repo, ...identity, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 }).trim();
}

/** A scratch working tree that borrows the clone's objects. */
export function checkout(repo, commit) {
  const folder = scratchPath("checkout");
  git(repo, "clone", "--quiet", "--shared", "--no-checkout", ".", folder);
  git(folder, "checkout", "--quiet", "--detach", commit);
  return folder;
}

export function commitOneFile(folder, path, number) {
  appendFileSync(join(folder, path), `\nvoid benchmarkAddition${number}() {}\n`);
  git(folder, "commit", "--quiet", "--no-verify", "--message", "Add a function", "--", path);
}

/** Findings spread evenly over the lines that match a pattern. */
export function findingsOn(repo, commit, pattern, count, files = ["*.cpp", "*.cc"]) {
  const lines = git(repo, "grep", "-I", "-n", "-z", "-E", pattern, commit, "--", ...files).split("\n");
  return Array.from({ length: count }, (_, number) => {
    const [name, line] = lines[Math.floor((number * lines.length) / count)].split("\0");
    return { path: name.slice(commit.length + 1), line: Number(line) };
  });
}

export function jsonLinesFile(values) {
  const file = scratchPath("input.jsonl");
  writeFileSync(file, values.map((value) => `${JSON.stringify(value)}\n`).join(""));
  return file;
}
