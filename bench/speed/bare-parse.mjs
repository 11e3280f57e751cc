// The yardstick: reads a commit's source blobs, and parses each once, on one thread, keeping nothing.
// Usage: node bare-parse.mjs REPO COMMIT
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { Language, Parser } from "web-tree-sitter";

const GRAMMARS = {
  cpp: /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/,
  python: /\.py$/,
  typescript: /\.[cm]?ts$/,
  tsx: /\.([cm]?js|[jt]sx)$/,
};

const [repo, commit] = process.argv.slice(2);
const git = (args, input) => execFileSync("git", ["-C", repo, ...args], { input, maxBuffer: 2 ** 31 - 1 });
const files = git(["ls-tree", "-r", "-z", commit])
  .toString()
  .split("\0")
  .filter((entry) => entry.startsWith("100"));

await Parser.init();
for (const [name, pattern] of Object.entries(GRAMMARS)) {
  const oids = new Set(files.filter((entry) => pattern.test(entry)).map((entry) => entry.split(/\s/)[2]));
  if (oids.size === 0) continue;
  const wasm = createRequire(import.meta.url).resolve(
    `tree-sitter-${name === "tsx" ? "typescript" : name}/tree-sitter-${name}.wasm`,
  );
  const parser = new Parser().setLanguage(await Language.load(wasm));
  const blobs = git(["cat-file", "--buffer", "--batch=%(objectsize)"], `${[...oids].join("\n")}\n`);
  for (let offset = 0; offset < blobs.length; ) {
    const start = blobs.indexOf("\n", offset) + 1;
    const end = start + Number(blobs.toString("latin1", offset, start));
    parser.parse(blobs.toString("utf8", start, end)).delete();
    offset = end + 1;
  }
}
