// A throw-away bare repository that borrows the real one's objects. Everything that looks at content runs in it.
// It has no configuration, attributes, hooks, references or remotes, so none can alter a result, run a program or
// fetch; and what git writes there never reaches the user's repository.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { deflateSync } from "node:zlib";
import { packageFile } from "../support/package-files.ts";
import { modeOf, type ObjectFormat, type ObjectType, objectHeader, objectId } from "./object-format.ts";
import { encodePath } from "./paths.ts";
import { Git, inheritedEnvironment } from "./process.ts";
import { inScratchFolder } from "./scratch.ts";
import type { TreeEntry } from "./types.ts";

export class Sandbox {
  readonly git: Git;
  readonly #directory: string;
  readonly #format: ObjectFormat;

  /** Runs `action` in a new sandbox that can read `objectDirs`, and removes the sandbox. */
  static use<Result>(format: ObjectFormat, objectDirs: Iterable<string>, action: (sandbox: Sandbox) => Result): Result {
    return inScratchFolder((directory) => action(new Sandbox(directory, format, objectDirs)));
  }

  private constructor(directory: string, format: ObjectFormat, objectDirs: Iterable<string>) {
    this.#directory = directory;
    this.#format = format;
    mkdirSync(join(directory, "refs"));
    mkdirSync(join(directory, "objects/info"), { recursive: true });
    this.borrow(objectDirs);
    writeFileSync(join(directory, "HEAD"), "ref: refs/heads/none\n");
    writeFileSync(join(directory, "config"), configuration(format));
    this.git = isolatedGit(directory);
  }

  borrow(objectDirs: Iterable<string>): void {
    writeFileSync(join(this.#directory, "objects/info/alternates"), [...objectDirs].join("\n"));
  }

  /** Stores an object, which is quicker than having git do it, and returns its id. */
  writeObject(type: ObjectType, content: Buffer): string {
    const oid = objectId(this.#format, type, content);
    const folder = join(this.#directory, "objects", oid.slice(0, 2));
    mkdirSync(folder, { recursive: true });
    const stored = deflateSync(Buffer.concat([objectHeader(type, content.length), content]), { level: 1 });
    writeFileSync(join(folder, oid.slice(2)), stored);
    return oid;
  }

  /**
   * Stores a tree of these entries, and returns its id. It is one flat object whose names are whole paths: git would
   * not accept that in a commit, but compares it as it does nested trees, and it saves writing a file per folder.
   */
  writeTree(entries: readonly TreeEntry[]): string {
    const rows = entries
      .map((entry) => ({ entry, name: encodePath(entry.path) }))
      .sort((left, right) => Buffer.compare(left.name, right.name))
      .flatMap(({ entry, name }) => [Buffer.from(`${modeOf(entry)} `), name, Buffer.from(`00${entry.oid}`, "hex")]);
    return this.writeObject("tree", Buffer.concat(rows));
  }
}

/**
 * Reading needs no folder of its own: an empty repository that the build made will do, with the objects named in
 * variables. Undefined when they are too many for that.
 */
export function readOnlyGit(format: ObjectFormat, [first, ...others]: readonly string[]): Git | undefined {
  const alternates = others.map((directory) => `"${directory.replace(/["\\]/g, "\\$&")}"`).join(delimiter);
  if (alternates.length > MAX_VARIABLE_LENGTH || (first !== undefined && !existsSync(first))) return undefined;
  const variables = { GIT_OBJECT_DIRECTORY: first, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates };
  return isolatedGit(packageFile(`bin/empty-${format}`), variables);
}

/** Half of what Windows allows. */
const MAX_VARIABLE_LENGTH = 16_000;

function isolatedGit(directory: string, variables: NodeJS.ProcessEnv = {}): Git {
  return new Git(directory, {
    ...inheritedEnvironment(/^$/),
    ...variables,
    GIT_DIR: directory,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
    HOME: directory,
    XDG_CONFIG_HOME: directory,
  });
}

/** Above this size a file is never held in memory to be compared: git reports it as it does a binary one. */
export const MAX_COMPARED_BYTES = 32 * 1024 * 1024;

function configuration(format: ObjectFormat): string {
  return [
    "[core]",
    "repositoryFormatVersion = 1",
    "bare = true",
    `bigFileThreshold = ${MAX_COMPARED_BYTES}`,
    "[extensions]",
    `objectFormat = ${format}`,
    "",
  ].join("\n");
}
