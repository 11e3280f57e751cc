// Throw-away git repositories. All are removed when the test run ends.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export type Files = Record<string, string | Buffer>;

export function scratchDir() {
  return mkdtempSync(join(process.env.DIFFREACH_TEST_SCRATCH as string, "dir-"));
}

export class TestRepo {
  readonly dir = scratchDir();

  constructor() {
    this.git("init", "-q", "-b", "main");
  }

  git(...args: string[]) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    return runGit(this.dir, [...identity, "-c", "maintenance.auto=false", ...args]);
  }

  /** Writes files into the working tree, leaving the others as they are. */
  write(files: Files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.dir, path)), { recursive: true });
      writeFileSync(join(this.dir, path), content);
    }
  }

  /** Commits exactly these files, and returns the commit id. */
  commit(files: Files) {
    for (const name of readdirSync(this.dir)) {
      if (name !== ".git") rmSync(join(this.dir, name), { recursive: true });
    }
    this.write(files);
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "change");
    return this.git("rev-parse", "HEAD");
  }
}

/** A repository with one commit for each set of files. */
export function repoWith(...commits: Files[]) {
  const repo = new TestRepo();
  for (const files of commits) repo.commit(files);
  return repo;
}

/** The same commits in a bare repository, by one git process in place of seven. Gives its folder. */
export function bareRepoWith(...commits: Files[]) {
  const dir = scratchDir();
  for (const folder of ["objects", "refs"]) mkdirSync(join(dir, folder));
  writeFileSync(join(dir, "HEAD"), "ref: refs/heads/main\n");
  writeFileSync(join(dir, "config"), "[core]\nbare = true\nfsync = none\n[fastimport]\nunpackLimit = 0\n");
  const commands = commits.flatMap((files) => [
    "commit refs/heads/main\ncommitter test <test@example.com> 1700000000 +0000\ndata 6\nchange\ndeleteall\n",
    ...Object.entries(files).flatMap(([path, content]) => [
      `M 100644 inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(content)}\n`,
      content,
    ]),
  ]);
  runGit(dir, ["--git-dir=.", "fast-import", "--quiet"], Buffer.concat(commands.map((part) => Buffer.from(part))));
  return dir;
}

function runGit(cwd: string, args: string[], input?: Buffer) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", args, { cwd, env, input, encoding: "utf8", stdio: "pipe" }).trim();
}
