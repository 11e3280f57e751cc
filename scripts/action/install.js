// Builds the command into a folder, with only the packages that `classify` runs. It needs nothing but Node and npm.
// Usage: node install.js FOLDER, or node install.js --key for a name under which that folder can be cached.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SOURCES = ["package.json", "package-lock.json", "tsconfig.json", "src", "scripts", "queries"];
const GRAMMAR = "grammars/fpp/tree-sitter-fpp.wasm";
const BUILD_TOOLS = ["@types/node", "rolldown", "tree-sitter-typescript", "typescript"];
const NOT_RUN = ["@modelcontextprotocol/server", "@types/node"];
const REMOVAL = { recursive: true, force: true };
/** Shows that a folder is ours. It holds the cache key once the build is complete. */
const MARK = "installed";

// The same test as in src/store/sqlite.ts, which cannot run before it is built.
process.removeAllListeners("warning");
const hasSqlite = Boolean(process.getBuiltinModule?.("node:sqlite")?.StatementSync.prototype.setReturnArrays);

function filesOf(path) {
  if (!statSync(join(ROOT, path)).isDirectory()) return [path];
  return readdirSync(join(ROOT, path))
    .sort()
    .flatMap((name) => filesOf(`${path}/${name}`));
}

function cacheKey() {
  const digest = createHash("sha256");
  for (const path of [...SOURCES, GRAMMAR].flatMap(filesOf)) digest.update(path).update(readFileSync(join(ROOT, path)));
  // A compiled binding suits only the Node and the C library that it was made for.
  const libc = process.report.getReport().header.glibcVersionRuntime ?? "";
  const binding = hasSqlite ? [] : [process.versions.modules, libc];
  return [process.platform, process.arch, ...binding, digest.digest("hex").slice(0, 32)].join("-");
}

/** Installing replaces `src`, `scripts` and `package.json`, which any project has too. */
function isTaken(folder) {
  if (!existsSync(folder) || existsSync(join(folder, MARK))) return false;
  return !statSync(folder).isDirectory() || readdirSync(folder).length > 0;
}

function install(folder) {
  const mark = join(folder, MARK);
  if (existsSync(mark) && readFileSync(mark, "utf8") === cacheKey()) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(mark, "");
  const run = (command) => execSync(command, { cwd: folder, stdio: ["ignore", process.stderr, process.stderr] });
  for (const path of [...SOURCES, GRAMMAR]) {
    rmSync(join(folder, path), REMOVAL);
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }

  const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const only = (packages, isKept) => Object.fromEntries(Object.entries(packages).filter(([name]) => isKept(name)));
  const reduced = {
    ...manifest,
    dependencies: only(manifest.dependencies, (name) => !NOT_RUN.includes(name)),
    optionalDependencies: hasSqlite ? {} : manifest.optionalDependencies,
    devDependencies: only({ ...manifest.dependencies, ...manifest.devDependencies }, (name) =>
      BUILD_TOOLS.includes(name),
    ),
  };
  writeFileSync(join(folder, "package.json"), JSON.stringify(reduced));

  const quietly = "--ignore-scripts --no-audit --no-fund --loglevel=error";
  run(`npm ci --include=dev --include=optional ${quietly}`);
  run("node node_modules/typescript/bin/tsc --noCheck --declaration false");
  run("node scripts/build-command.js");
  run(`npm prune --omit=dev --include=optional ${quietly}`);
  if (!hasSqlite) run("npm rebuild better-sqlite3 --ignore-scripts=false");
  // Of a grammar's package only the wasm is run. The rest is most of what would be cached.
  for (const name of readdirSync(join(folder, "node_modules")).filter((name) => name.startsWith("tree-sitter-"))) {
    for (const part of ["src", "prebuilds"]) rmSync(join(folder, "node_modules", name, part), REMOVAL);
  }
  // npm passes over an optional package that fails to build, and such a folder must not be cached.
  run(`node --input-type=module -e "(await import('./dist/store/sqlite.js')).openDatabase(':memory:')"`);
  writeFileSync(mark, cacheKey());
}

const [argument] = process.argv.slice(2);
if (argument === "--key") {
  console.log(cacheKey());
} else if (!argument || isTaken(argument)) {
  console.error("Name a new or empty folder to install diffreach into.");
  process.exitCode = 2;
} else {
  try {
    install(resolve(argument));
  } catch (error) {
    const remedy = hasSqlite ? "" : " With Node 22.16, 24 or later, nothing has to be compiled.";
    console.error(`diffreach could not be installed: ${error.message}\nThe cause is above.${remedy}`);
    process.exitCode = 2;
  }
}
