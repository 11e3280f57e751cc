// Reads a `compile_commands.json`, which may come from another machine, into what it says about a tree.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import type { Tree } from "../git/types.ts";
import type { Compilation, GivenBuild } from "../graph/builds/given-build.ts";
import type { IncludePaths } from "../languages/resolver.ts";
import { groupBy, uniqueBy } from "../support/collections.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";
import { plainText } from "../support/user-text.ts";

export interface BuildOptions {
  /** The path of a `compile_commands.json`. */
  readonly compileCommands?: string;
}

export interface CompileCommands {
  readonly build: GivenBuild;
  readonly includePaths: IncludePaths;
}

interface Entry {
  readonly directory: string;
  /** Absolute, if the directory is. */
  readonly file: string;
  readonly args: readonly string[];
}

const REMEDY = "Give the file that CMake, Meson or Bear writes.";
/** Each takes its value joined to it, or as the next argument. */
const OPTION = /^(-I|-iquote|-isystem|-idirafter|-D|-U|--include-directory=?|--define-macro=?)(.*)$/s;
/** Elsewhere than on Windows, `/Users/a.c` is a path. */
const WINDOWS_OPTION = /^\/(?:external:)?([IDU])/;
/** The order in which a compiler searches. */
const INCLUDE_OPTIONS = ["-iquote", "-I", "-isystem", "-idirafter"];

/** `changed` are the files that count as built in any case, since the database may be older than the change. */
export function readCompileCommands(file: string, tree: Tree, changed: readonly string[] = []): CompileCommands {
  const entries = entriesOf(file);
  const root = rootOf(entries, tree);
  if (root === undefined) {
    throw new DiffreachError(
      `${file} compiles no file of this repository`,
      "Give the database of this project's build.",
    );
  }
  const inTree = (path: string): string[] => (`${path}/`.startsWith(root) ? [path.slice(root.length)] : []);
  const units = entries.flatMap((entry) =>
    inTree(entry.file)
      .filter((path) => tree.entries.has(path))
      .map((path) => {
        const options = optionsOf(entry.args);
        const folders = INCLUDE_OPTIONS.flatMap((kind) => options.filter(([option]) => option === kind)).flatMap(
          ([, folder]) => inTree(pathFrom(entry.directory, folder)),
        );
        return { path, folders, macros: macrosOf(options) };
      }),
  );
  const byFolder = [...groupBy(units, ({ path }) => posix.dirname(path))].sort(([a], [b]) => (a < b ? -1 : 1));
  const distinct = (own: typeof units) =>
    uniqueBy(
      own.map(({ folders }) => folders),
      String,
    ).sort();
  return {
    build: { compilations: units.map(({ path, macros }): Compilation => ({ path, macros })), alsoBuilt: changed },
    includePaths: Object.fromEntries(byFolder.map(([folder, own]) => [folder, distinct(own)])),
  };
}

function entriesOf(file: string): Entry[] {
  let json: unknown;
  try {
    json = JSON.parse(plainText(readFileSync(file)));
  } catch (error) {
    throw new DiffreachError(`cannot read ${file} as compile commands: ${causeOf(error).replace(/\s+/g, " ")}`, REMEDY);
  }
  if (!Array.isArray(json)) throw new DiffreachError(`${file} is not a list of compile commands`, REMEDY);
  return json.map((entry, position) => {
    const { directory, file: source, command, arguments: given } = entry ?? {};
    const args = given ?? (typeof command === "string" ? wordsOfCommand(command) : undefined);
    const hasArgs = Array.isArray(args) && args.every((arg) => typeof arg === "string");
    if (typeof directory !== "string" || typeof source !== "string" || !hasArgs) {
      const fault = "needs a `directory`, a `file`, and a `command` or `arguments`";
      throw new DiffreachError(`entry ${position + 1} of ${file} ${fault}`, REMEDY);
    }
    return { directory, file: pathFrom(directory, source), args };
  });
}

/** The format knows only quotes and backslashes. One that escapes neither, nor a space, is part of a Windows path. */
function wordsOfCommand(command: string): string[] {
  const words = command.match(/(?:\\["'\\ ]|"(?:\\["\\]|[^"])*"|'[^']*'|[^\s])+/g) ?? [];
  return words.map((word) => word.replace(/\\(["'\\ ])|["']/g, "$1"));
}

function optionsOf(args: readonly string[]): [option: string, value: string][] {
  const isWindows = args.some((arg) => /(?:^|[\\/])(?:clang-)?cl(?:\.exe)?$/i.test(arg));
  return args.flatMap((arg, position) => {
    const [, option, joined] = OPTION.exec(isWindows ? arg.replace(WINDOWS_OPTION, "-$1") : arg) ?? [];
    const short = option?.replace(/^--include.*/, "-I").replace(/^--define.*/, "-D");
    return short ? [[short, joined || (args[position + 1] ?? "")]] : [];
  });
}

function macrosOf(options: readonly [option: string, value: string][]): Compilation["macros"] {
  const macros = options.flatMap(([option, text]) => {
    const [, name, value = "1"] = /^(\w+)(?:=(.*))?$/s.exec(text) ?? [];
    return name && (option === "-D" || option === "-U") ? [[name, option === "-D" ? value : null] as const] : [];
  });
  return Object.fromEntries(macros);
}

/** With forward slashes, and none at its end. */
function pathFrom(directory: string, written: string): string {
  const isAbsolute = /^(?:[a-z]:)?[\\/]/i.test(written);
  const path = posix.join((isAbsolute ? written : `${directory}/${written}`).replaceAll("\\", "/"), ".");
  return path.replace(/^[a-z]:/i, (drive) => drive.toUpperCase());
}

/** Where the repository stood during the build, with a closing slash: the folder that accounts for the most files. */
function rootOf(entries: readonly Entry[], tree: Tree): string | undefined {
  const roots = entries.flatMap(({ file }) =>
    [0, ...Array.from(file.matchAll(/\//g), ({ index }) => index + 1)].flatMap((end) =>
      tree.entries.has(file.slice(end)) ? file.slice(0, end) : [],
    ),
  );
  const votes = [...groupBy(roots, (root) => root)];
  return votes.sort(([a, forA], [b, forB]) => forB.length - forA.length || a.length - b.length)[0]?.[0];
}
