// Bundles the command and its threads into `bin`. Node takes longer to load their 250 modules one by one than a warm
// query takes. The library is what `tsc` writes to `dist`.
import { createHash } from "node:crypto";
import { chmodSync, writeFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import { build } from "rolldown";

/** Every run needs it, and it is many small ES modules, which early releases of Node 20 cannot `require`. */
const BUNDLED = /^@exodus\/bytes\b/;

const { output } = await build({
  input: { diffreach: "src/cli/main.ts", "parse-worker": "src/store/worker.ts", "batch-worker": "src/batch/worker.ts" },
  platform: "node",
  external: (id, importer) => importer !== undefined && !id.startsWith(".") && !isAbsolute(id) && !BUNDLED.test(id),
  output: {
    dir: "bin",
    // It starts sooner than an ES module.
    format: "cjs",
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name]-[hash].cjs",
    cleanDir: true,
    comments: false,
  },
});
chmodSync("bin/diffreach.cjs", 0o755);

// The index keeps resolved edges under this, so that no other build takes them for its own.
const code = output.map((chunk) => chunk.code).join("\n");
writeFileSync("bin/build-id", createHash("sha256").update(code).digest("hex"));
