// Bundles the command and its threads into `bin`. Node takes longer to load their modules one by one than a warm
// query takes. The library is what `tsc` writes to `dist`.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { isAbsolute, resolve } from "node:path";
import glob from "fast-glob";
import { build } from "rolldown";
import { stableSpreads } from "./stable-spreads.js";

/** Every run needs them. The first is many small ES modules, which early releases of Node 20 cannot `require`. */
const BUNDLED = /^(?:@exodus\/bytes|commander|lru-cache)\b/;
const ENTRIES = {
  diffreach: "src/cli/main.ts",
  "index-worker": "src/store/worker.ts",
  "batch-worker": "src/batch/worker.ts",
};

const { output } = await build({
  input: ENTRIES,
  platform: "node",
  plugins: [stableSpreads],
  checks: { pluginTimings: false },
  external: (id, importer) => importer !== undefined && !id.startsWith(".") && !isAbsolute(id) && !BUNDLED.test(id),
  output: {
    dir: "bin",
    // It starts sooner than an ES module.
    format: "cjs",
    dynamicImportInCjs: false,
    // V8 checks bytecode only against the length of its source, so each name has a hash.
    entryFileNames: "[name]-[hash].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    cleanDir: true,
    comments: false,
  },
});
await build({ input: "src/launch/launch.ts", platform: "node", output: { file: "bin/launch.cjs", format: "cjs" } });
for (const { name, fileName } of output.filter(({ isEntry }) => isEntry)) {
  const start = name === "diffreach" ? "command" : "thread";
  const text = `#!/usr/bin/env node\nmodule.exports = require("./launch.cjs").${start}("${fileName}");\n`;
  writeFileSync(`bin/${name}.cjs`, text, { mode: 0o755 });
}
createRequire(resolve("bin/launch.cjs"))("./launch.cjs").precompile(output.map(({ fileName }) => fileName));

// Their package is fifteen times their size, and has an install script, so users do not depend on it.
const grammarFile = (name) => createRequire(import.meta.url).resolve(`tree-sitter-typescript/${name}`);
for (const name of ["tree-sitter-typescript.wasm", "tree-sitter-tsx.wasm"])
  copyFileSync(grammarFile(name), `bin/${name}`);
copyFileSync(grammarFile("LICENSE"), "bin/tree-sitter-typescript.LICENSE");

// Git reads objects only from within a repository. These have nothing in them, so nothing can alter what it reads.
for (const format of ["sha1", "sha256"]) {
  mkdirSync(`bin/empty-${format}/refs`, { recursive: true });
  // npm packs no empty folder, and git skips a name that starts with a dot.
  writeFileSync(`bin/empty-${format}/refs/.keep`, "");
  writeFileSync(`bin/empty-${format}/HEAD`, "ref: refs/heads/none\n");
  const config = `[core]\nrepositoryFormatVersion = 1\nbare = true\n[extensions]\nobjectFormat = ${format}\n`;
  writeFileSync(`bin/empty-${format}/config`, config);
}

// The index keeps graphs under this, so that no build with other resolvers takes them for its own.
// Extraction has versions of its own, and outlines have no part in a graph.
const sources = glob.sync(["src/{languages,support}/**/*.ts", "src/store/{graphs/*,files,sources}.ts"], {
  ignore: ["src/languages/{outline,guards,tokens}.ts"],
});
const digest = createHash("sha256");
for (const path of sources.sort()) digest.update(readFileSync(path));
writeFileSync("bin/resolvers-id", digest.digest("hex"));
