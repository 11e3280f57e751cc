// Loads the chunks of the bundle with the bytecode that the build compiled. Compiling takes a quarter of a small run.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { packageFile } from "../support/package-files.ts";

/** V8 itself refuses bytecode that was made under other flags, and then compiles the source. */
const BYTECODE = packageFile(`bin/bytecode-${process.version}-${process.platform}-${process.arch}`);
const BIN = packageFile("bin");
const requirePackage = createRequire(import.meta.url);

const loaded = new Map<string, { exports: unknown }>();

/** `name` is that of a file in `bin`. */
export function loadChunk(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const module = { exports: {} };
  loaded.set(name, module);
  const bytecode = join(BYTECODE, name);
  const run = compile(name, existsSync(bytecode) ? readFileSync(bytecode) : undefined).runInThisContext();
  run(module.exports, requireInChunk, module, join(BIN, name), BIN);
  return module.exports;
}

export function writeBytecode(names: readonly string[]): void {
  setFlagsFromString("--no-lazy");
  const scripts = new Map(names.map((name) => [name, compile(name)]));
  setFlagsFromString("--lazy");
  mkdirSync(BYTECODE, { recursive: true });
  for (const [name, script] of scripts) writeFileSync(join(BYTECODE, name), script.createCachedData());
}

function requireInChunk(id: string): unknown {
  return id.startsWith("./") ? loadChunk(id.slice(2)) : requirePackage(id);
}

function compile(name: string, cachedData?: Buffer): Script {
  const filename = join(BIN, name);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  return new Script(source, { filename, cachedData });
}
