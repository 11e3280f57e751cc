// A small pull request to bundle and gate, and ways to look at the outcome.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createBundle, gate } from "../../src/index.ts";
import { type Files, scratchDir, TestRepo } from "../support/repo.ts";

export const STORE = `def grow(size):
    assert size < 100
    return size * 2


def shrink(size):
    assert size > 0
    return size // 2
`;

const API = "from store import grow\n\n\ndef handle(size):\n";

/** Line 5 of `api.py` is new and reaches line 2 of `store.py`. Nothing reaches line 7. */
export const BEFORE = { "store.py": STORE, "api.py": `${API}    return size\n` };
export const AFTER = { ...BEFORE, "api.py": `${API}    return grow(size)\n` };

export const ADDED = { path: "api.py", line: 5 };
export const REACHED = { path: "store.py", line: 2 };
export const OLD = { path: "store.py", line: 7 };

/** `main` holds the first files, and the checked-out branch `topic` the second. */
export function pullRequest(before: Files = BEFORE, after: Files = AFTER) {
  const repo = new TestRepo();
  const base = repo.commit(before);
  repo.git("checkout", "-q", "-b", "topic");
  const head = repo.commit(after);
  const where = { repo: repo.dir, base: "main", workers: 1 };
  return {
    repo,
    base,
    head,
    where,
    gate: (options = {}) => gate({ ...where, findings: [], ...options }),
    async bundle(options = {}) {
      const out = join(scratchDir(), "bundle");
      const read = (path: string) => readFileSync(join(out, path), "utf8");
      return { out, read, ...(await createBundle({ ...where, out, ...options })) };
    },
    /** Adds a commit to `main`, and comes back. */
    advanceBase(files: Files) {
      repo.git("checkout", "-q", "main");
      const commit = repo.commit(files);
      repo.git("checkout", "-q", "topic");
      return commit;
    },
  };
}

/** The usual change, in a repository that also has these files on both sides. */
export function pullRequestWith(files: Files) {
  return pullRequest({ ...BEFORE, ...files }, { ...AFTER, ...files });
}

export function routing(...rows: string[]) {
  return { ".diffreach/routing.md": ["| Changed path prefix | Guide |", "| --- | --- |", ...rows, ""].join("\n") };
}

export const ROUTED = { ...routing("| * | docs/general.md |"), "docs/general.md": "## Errors\n\n- Check them.\n" };

/** Writes a scratch file, and returns its path. */
export function fileOf(content: unknown, name = "input.json") {
  const dir = scratchDir();
  const text = typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content);
  writeFileSync(join(dir, name), text);
  return join(dir, name);
}
