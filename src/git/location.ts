// Finds the repository that holds a directory, and sets up the git that reads its references and index.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { DiffreachError } from "../support/errors.ts";
import type { ObjectFormat } from "./object-format.ts";
import { Git, type GitResult, inheritedEnvironment, linesOf, shellWord } from "./process.ts";

/** Where the parts of a repository are. All paths but `prefix` are absolute. */
export interface Location {
  /** Runs with the user's configuration, so it is only for commands that never look at a file's content. */
  readonly git: Git;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly objectDir: string;
  readonly indexFile: string;
  readonly workTree: string | undefined;
  readonly prefix: string;
  readonly format: ObjectFormat;
  readonly shallow: boolean;
}

export function locate(directory: string): Location {
  const start = resolve(directory);
  if (!existsSync(start) || !statSync(start).isDirectory()) {
    throw new DiffreachError(`${start} is not a directory`, "Pass the folder of a git repository to --repo.");
  }
  // Git can be set to use a bare repository only where it is named. Unlike GIT_DIR, this keeps its check of the owner.
  const isNamedBare = directory !== "." && existsSync(join(start, "HEAD"));
  let answer = repositoryGit(start, {}).attempt([
    ...(isNamedBare ? ["-c", "safe.bareRepository=all"] : []),
    ...QUESTIONS,
  ]);
  // GIT_DIR comes second: hooks export it, and it would override a --repo that names another repository.
  if (answer.status !== 0 && process.env.GIT_DIR) {
    answer = repositoryGit(start, inheritedEnvironment(/^GIT_(DIR|WORK_TREE)$/)).attempt(QUESTIONS);
  }
  if (answer.status !== 0) throw notARepository(start, answer);
  return readAnswer(realpathSync(start), answer.output);
}

const QUESTIONS = [
  "rev-parse",
  "--show-object-format",
  "--is-shallow-repository",
  "--is-inside-work-tree",
  "--absolute-git-dir",
  "--git-common-dir",
  "--show-cdup",
];

function readAnswer(start: string, output: Buffer): Location {
  const [format, shallow, insideWorkTree, absoluteGitDir = "", relativeCommonDir = "", up = ""] = linesOf(output);
  if (format !== "sha1" && format !== "sha256") {
    throw new DiffreachError("this version of git is too old", "Install git 2.31 or later.");
  }
  const gitDir = resolve(absoluteGitDir);
  const commonDir = resolve(start, relativeCommonDir);
  const workTree = insideWorkTree === "true" ? resolve(start, up) : undefined;
  const root = workTree ?? gitDir;
  const indexFile = hookIndexFile(root, gitDir) ?? join(gitDir, "index");
  const objectDir = quarantineDir(root, commonDir) ?? join(commonDir, "objects");
  const variables = {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: workTree,
    GIT_INDEX_FILE: indexFile,
    GIT_OBJECT_DIRECTORY: objectDir,
  };
  const depth = up.split("/").length - 1;
  const prefix = workTree && depth > 0 ? `${start.split(sep).slice(-depth).join("/")}/` : "";
  const git = repositoryGit(root, variables);
  return { git, gitDir, commonDir, objectDir, indexFile, workTree, prefix, format, shallow: shallow === "true" };
}

/** `git commit -a` shows its hooks a temporary index. One that lies in another repository is not ours. */
function hookIndexFile(root: string, gitDir: string): string | undefined {
  if (!process.env.GIT_INDEX_FILE) return undefined;
  const file = resolve(root, process.env.GIT_INDEX_FILE);
  if (!existsSync(file)) return undefined;
  const owner = realpathSync(dirname(file));
  return owner === gitDir || !existsSync(join(owner, "HEAD")) ? file : undefined;
}

/** A pre-receive hook finds the pushed objects in a folder of their own, inside the object directory. */
function quarantineDir(root: string, commonDir: string): string | undefined {
  if (!process.env.GIT_OBJECT_DIRECTORY) return undefined;
  const directory = resolve(root, process.env.GIT_OBJECT_DIRECTORY);
  return dirname(directory) === join(commonDir, "objects") ? directory : undefined;
}

/** The configuration files stay in force, because `safe.directory` and the user's ignore rules live there. */
const HARMLESS_VARIABLES =
  /^GIT_(CONFIG_|CEILING_DIRECTORIES$|DISCOVERY_ACROSS_FILESYSTEM$|ALTERNATE_OBJECT_DIRECTORIES$)/;

const OVERRIDES = ["core.fsmonitor=", "core.useReplaceRefs=false", "core.warnAmbiguousRefs=false"];

function repositoryGit(directory: string, variables: NodeJS.ProcessEnv): Git {
  const environment = {
    ...inheritedEnvironment(HARMLESS_VARIABLES),
    ...variables,
    GIT_NO_LAZY_FETCH: "1",
    // Older versions ignore the variable above. This one outranks every `protocol.*.allow` setting.
    GIT_ALLOW_PROTOCOL: "",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_GRAFT_FILE: "",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_LITERAL_PATHSPECS: "1",
  };
  return new Git(directory, environment, ["--no-pager", ...OVERRIDES.flatMap((setting) => ["-c", setting])]);
}

function notARepository(directory: string, { complaint }: GitResult): DiffreachError {
  const distrusted = /dubious ownership in repository at '(.*?)';/.exec(complaint)?.[1];
  if (distrusted !== undefined) {
    return new DiffreachError(
      `git does not trust ${distrusted}, which belongs to another user`,
      `If you do, run \`git config --global --add safe.directory ${shellWord(distrusted)}\`.`,
    );
  }
  if (complaint.includes("safe.bareRepository")) {
    return new DiffreachError(`git opens a bare repository only by name: ${complaint}`, "Pass its path to --repo.");
  }
  if (complaint.startsWith("not a git repository (or any")) {
    return new DiffreachError(
      `${directory} is not in a git repository`,
      "Run diffreach in a clone, or pass --repo DIR.",
    );
  }
  return new DiffreachError(`git cannot open ${directory}: ${complaint}`, "Check that `git status` works there.");
}
