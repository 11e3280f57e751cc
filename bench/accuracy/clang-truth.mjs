// Makes call-graph truth for a C or C++ checkout from its compile_commands.json. See docs/truth.md.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Program } from "./clang-program.mjs";

const USAGE =
  "usage: clang-truth.mjs --name OWNER/NAME [--exclude PATHSPEC]... CHECKOUT COMPILE_COMMANDS > x.calls.json";

function main(scratch) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { name: { type: "string" }, exclude: { type: "string", multiple: true, default: [] } },
  });
  if (!values.name || positionals.length !== 2) throw new Error(USAGE);
  const root = realpathSync(positionals[0]);
  const { commit, files } = readCheckout(root, values.exclude);
  const fileList = join(scratch, "files");
  writeFileSync(fileList, files.join("\n"));

  const clang = findClang();
  const plugin = ["-fsyntax-only", "-w", `-fplugin=${buildPlugin(clang)}`, `-fplugin-arg-truth-${fileList}`];
  const program = new Program();
  const units = readUnits(positionals[1]).filter(({ file }) => files.includes(file));
  if (units.length === 0) throw new Error(`${positionals[1]} compiles no file that git tracks in ${root}`);
  for (const [index, { file, directory, driver, flags }] of units.entries()) {
    console.error(`[${index + 1}/${units.length}] ${relative(root, file)}`);
    const output = run(join(clang.bin, driver), [...flags, ...plugin], directory);
    program.addUnit(
      output
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    );
  }
  const truth = { repo: values.name, commit, method: method(clang, values.exclude), complete: true };
  console.log(JSON.stringify({ ...truth, ...program.graph(root) }));
}

function method(clang, excluded) {
  return [
    `Clang ${clang.version} semantic AST of every translation unit in compile_commands.json`,
    excluded.length > 0 ? ` (without ${excluded.join(", ")})` : "",
    ", with declarations joined to definitions by USR, template instantiations folded onto their pattern and virtual",
    " targets taken from the class hierarchy below the static receiver type. Calls through function pointers and",
    " references in file-scope initializers have no edge; functions reached only through library or compiler-generated",
    " code are implicit edges, except make_unique/make_shared (construct).",
  ].join("");
}

/** Truth names a commit, so the files that clang reads must be that commit's. */
function readCheckout(root, excluded) {
  const git = (...args) => run("git", args, root);
  if (git("status", "--porcelain", "--untracked-files=no") !== "") throw new Error(`${root} has uncommitted changes`);
  const paths = git("ls-files", "-z", "--", ".", ...excluded.map((pathspec) => `:(exclude)${pathspec}`));
  const files = paths.split("\0").filter(Boolean);
  return { commit: git("rev-parse", "HEAD").trim(), files: files.map((path) => join(root, path)) };
}

function findClang() {
  const ask = (option) => run(process.env.LLVM_CONFIG ?? "llvm-config", [option]).trim();
  return { bin: ask("--bindir"), version: ask("--version"), flags: ask("--cxxflags").split(/\s+/) };
}

/** Building takes most of a minute, so the result is kept until the source or clang changes. */
function buildPlugin(clang) {
  const source = fileURLToPath(new URL("clang-plugin.cpp", import.meta.url));
  const digest = createHash("sha256").update(readFileSync(source)).update(clang.version).digest("hex");
  const cache = fileURLToPath(new URL("../../node_modules/.cache/diffreach", import.meta.url));
  const plugin = join(cache, `clang-plugin-${digest.slice(0, 16)}.so`);
  if (!existsSync(plugin)) {
    console.error("building the clang plugin");
    mkdirSync(cache, { recursive: true });
    run(join(clang.bin, "clang++"), [...clang.flags, "-shared", "-fPIC", source, "-o", `${plugin}.new`]);
    renameSync(`${plugin}.new`, plugin);
  }
  return plugin;
}

function readUnits(database) {
  return JSON.parse(readFileSync(database, "utf8")).map((entry) => {
    const [compiler, ...words] = entry.arguments ?? shellWords(entry.command);
    const file = resolve(entry.directory, entry.file);
    // These would write dependency files into the user's build folder.
    const flags = words.filter((word, index) => !/^-M/.test(word) && !/^-M[FTQJ]$/.test(words[index - 1]));
    const driver = basename(compiler).includes("++") ? "clang++" : "clang";
    return { file: existsSync(file) ? realpathSync(file) : file, directory: entry.directory, driver, flags };
  });
}

/** The format allows quotes and backslashes in `command`, and no expansion. */
function shellWords(command) {
  const words = command.match(/(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/g) ?? [];
  return words.map((word) =>
    word.replace(
      /\\(.)|"((?:[^"\\]|\\.)*)"|'([^']*)'/g,
      (_, escaped, doubleQuoted, quoted) => escaped ?? quoted ?? doubleQuoted.replace(/\\(["\\$`])/g, "$1"),
    ),
  );
}

function run(program, args, cwd) {
  return execFileSync(program, args, {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    stdio: ["ignore", "pipe", "inherit"],
  });
}

const scratch = mkdtempSync(join(tmpdir(), "diffreach-truth-"));
try {
  main(scratch);
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true });
}
