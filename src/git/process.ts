// Runs the git program. No other file starts a process.

import { execFile, spawnSync } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { remembered } from "../support/collections.ts";
import { DiffreachError } from "../support/errors.ts";

/** One way of running git: where, and with which variables and leading options. */
export class Git {
  readonly #directory: string;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #options: readonly string[];

  constructor(directory: string, environment: NodeJS.ProcessEnv, options: readonly string[] = []) {
    this.#directory = directory;
    this.#environment = { ...environment, LC_ALL: "C" };
    this.#options = options;
  }

  /** The output of a command that is expected to succeed. */
  run(args: readonly string[], input?: string | Buffer): Buffer {
    const result = this.attempt(args, input);
    if (result.status !== 0) throw unexpectedFailure(args[0], result);
    return result.output;
  }

  lines(args: readonly string[], input?: string | Buffer): string[] {
    return linesOf(this.run(args, input));
  }

  /** Runs a command whose failure the caller can explain. */
  attempt(args: readonly string[], input: string | Buffer = ""): GitResult {
    const { error, status, signal, stdout, stderr } = spawnSync(gitProgram(), [...this.#options, ...args], {
      cwd: this.#directory,
      env: this.#environment,
      input,
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    });
    // A git that fails before reading its input breaks the pipe; its own message says more.
    if (error && !("code" in error && error.code === "EPIPE")) throw startFailure(args[0], error);
    return { status: status ?? 128, output: stdout, complaint: signal ? `killed by ${signal}` : complaintOf(stderr) };
  }

  /** Runs a command beside this thread. Gives what it wrote, even if it then failed. */
  outputLater(args: readonly string[]): Promise<Buffer> {
    const options = { cwd: this.#directory, env: this.#environment, encoding: "buffer", windowsHide: true } as const;
    return new Promise((resolve) => {
      execFile(gitProgram(), [...this.#options, ...args], options, (_, stdout) => resolve(stdout));
    });
  }
}

export interface GitResult {
  readonly status: number;
  readonly output: Buffer;
  /** What git wrote to standard error, on one line. */
  readonly complaint: string;
}

const programs = new Map<string, string>();

/** Left to itself, Windows would look in the checkout first, as would any system whose PATH has a relative folder. */
function gitProgram(): string {
  const path = process.env.PATH ?? "/usr/bin:/bin";
  return remembered(programs, path, () => {
    const program = path
      .split(delimiter)
      .map((folder) => join(folder.replaceAll('"', ""), process.platform === "win32" ? "git.exe" : "git"))
      .find((file) => isAbsolute(file) && isProgram(file));
    if (program === undefined) throw new DiffreachError("git is not on the PATH", INSTALL_GIT);
    return program;
  });
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

const INSTALL_GIT = "Install git 2.31 or later, and check that `git --version` works.";

const MAX_OUTPUT_BYTES = 2 ** 31 - 1;

/** This process's environment without git's own variables, except those that `keep` matches. */
export function inheritedEnvironment(keep: RegExp): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name) || keep.test(name)));
}

export function linesOf(output: Buffer): string[] {
  return output.toString().split("\n").slice(0, -1);
}

/** Quotes a word for a command that the user may paste: branch names and paths can hold shell syntax. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function unexpectedFailure(command: string | undefined, result: GitResult): DiffreachError {
  return new DiffreachError(`git ${command} failed: ${result.complaint}`, "Check the repository with `git fsck`.");
}

function startFailure(command: string | undefined, error: NodeJS.ErrnoException): DiffreachError {
  if (error.code === "ENOBUFS") {
    return new DiffreachError(`git ${command} produced more than 2 GiB`, "Name a smaller change with --base.");
  }
  return new DiffreachError(`git could not be started: ${error.message}`, INSTALL_GIT);
}

function complaintOf(stderr: Buffer): string {
  return linesOf(stderr)
    .filter((line) => line.trim() !== "" && !line.startsWith("hint:"))
    .map((line) => line.replace(/^(fatal|error): /, "").replace(/\p{Cc}/gu, " "))
    .slice(0, 4)
    .join("; ");
}
