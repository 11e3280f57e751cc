// Helpers for the tests of git access.
import { chmodSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { type Change, type ChangeOptions, Repository, type Tree } from "../../src/git/index.ts";
import { DiffreachError } from "../../src/support/errors.ts";
import { type Files, scratchDir, TestRepo } from "../support/repo.ts";

export function setVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** A repository with `base` on main and `head` on a branch that is checked out. */
export function branched(base: Files, head: Files) {
  const repo = new TestRepo();
  repo.commit(base);
  repo.git("checkout", "-q", "-b", "topic");
  repo.commit(head);
  return repo;
}

export function committed(files: Files) {
  const repo = new TestRepo();
  repo.commit(files);
  return repo;
}

export function cloneOf(origin: TestRepo, ...options: string[]) {
  const dir = scratchDir();
  origin.git("clone", "-q", ...options, `file://${origin.dir}`, dir);
  return { dir, git: (...args: string[]) => origin.git("-C", dir, ...args) };
}

export function changeIn(repo: { dir: string }, options: ChangeOptions = { base: "main" }) {
  return Repository.open(repo.dir).change(options);
}

/** A line per file: `+new`, `-deleted`, `changed` or `old => new`, then its hunks as `-line,count+line,count`. */
export function summary(change: Change) {
  return change.files.map(({ base, head, hunks, opaque }) => {
    const paths = [...new Set([base?.path, head?.path])].filter(Boolean).join(" => ");
    const ranges = hunks.map((hunk) => `-${hunk.baseLine},${hunk.baseCount}+${hunk.headLine},${hunk.headCount}`);
    return [`${base ? "" : "+"}${head ? "" : "-"}${paths}`, ...ranges, ...(opaque ? ["opaque"] : [])].join(" ");
  });
}

export function textOf(tree: Tree, path: string) {
  const entry = tree.entries.get(path);
  return entry && tree.read([entry]).join("");
}

export function numbered(count: number, word = "line") {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}

export function expectRefusal(action: () => unknown, cause: RegExp, remedy: RegExp) {
  expect(action).toThrow(DiffreachError);
  expect(action).toThrow(
    expect.objectContaining({ message: expect.stringMatching(cause), remedy: expect.stringMatching(remedy) }),
  );
}

/** A program that only records that it was run. */
export function tripwire() {
  const program = join(scratchDir(), "tripwire");
  writeFileSync(program, `#!/bin/sh\ntouch "$0.ran"\nexit 1\n`);
  chmodSync(program, 0o755);
  return { program, ran: () => existsSync(`${program}.ran`) };
}

/** Changes whenever anything below `dir` is created, removed, written or touched. */
export function fingerprint(dir: string) {
  const names = readdirSync(dir, { recursive: true, encoding: "utf8" }).sort();
  return names.map((name) => `${name} ${statSync(join(dir, name), { bigint: true }).ctimeNs}`);
}
