// The packed files, beside nothing but our declared dependencies, are a whole product.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { packageFile } from "../../src/support/package-files.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const manifest = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
const consumer = scratchDir();
const installed = join(consumer, "node_modules/diffreach");
let packed: string[];

beforeAll(() => {
  // npm would run `prepare`, and rewrite dist under the other tests. So a copy without scripts is packed.
  const copy = scratchDir();
  for (const name of readdirSync(packageFile(""))) {
    if (name !== "node_modules" && name !== ".git") cpSync(packageFile(name), join(copy, name), { recursive: true });
  }
  writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const report = execFileSync("npm", ["pack", "--dry-run", "--json", "--offline"], { cwd: copy, encoding: "utf8" });
  packed = JSON.parse(report)[0].files.map(({ path }) => path);

  for (const path of packed) cpSync(join(copy, path), join(installed, path));
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })) {
    if (!existsSync(packageFile(`node_modules/${name}`))) continue;
    mkdirSync(dirname(join(consumer, "node_modules", name)), { recursive: true });
    symlinkSync(packageFile(`node_modules/${name}`), join(consumer, "node_modules", name), "junction");
  }
});

function node(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: consumer, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test("holds every file that the source names, and no test or source", () => {
  const compiled = packed.filter((path) => path.endsWith(".js")).map((path) => readFileSync(join(installed, path)));
  const named = [...compiled.join("\n").matchAll(/"((?:bin|dist|grammars)\/[^"]+\.\w+)"/g)].map(([, path]) => path);
  const queries = readdirSync(packageFile("queries"), { recursive: true }).filter((path) => path.endsWith(".scm"));
  expect(named).toContain("grammars/fpp/tree-sitter-fpp.wasm");
  expect(packed).toEqual(
    expect.arrayContaining([
      ...named,
      ...queries.map((path) => `queries/${path}`),
      "schemas/settings.schema.json",
      "skills/diffreach-review/SKILL.md",
    ]),
  );
  expect(packed.filter((path) => /^(src|test|bench|scripts)\//.test(path))).toEqual([]);
});

test("every module loads without our development dependencies", () => {
  // Left out are those that act when loaded: the command, workers and the report's script.
  const modules = packed.filter((path) => /^dist\/.*(?<!\/main|worker|\/page)\.js$/.test(path));
  // dist may still hold what was built from a source that has since been removed.
  const current = modules.filter((path) => existsSync(packageFile(path.replace(/^dist(.*)js$/, "src$1ts"))));
  expect(current).toContain("dist/mcp/server.js");
  const imports = current.map((path) => `import "./node_modules/diffreach/${path}";`);
  writeFileSync(join(consumer, "all.mjs"), `${imports.join("\n")}\nconsole.log("loaded");`);
  expect(node("all.mjs")).toBe("loaded\n");
});

test("the command classifies a change in every language", () => {
  const files = (call: string) => ({
    "a.cpp": `void f() {\n  abort();\n}\nvoid g() { ${call && `${call};`} }\n`,
    "a.py": `def f():\n    assert 0\n${call}\n`,
    "a.fpp": `port P\n${call && "port Q"}\n`,
  });
  const repo = repoWith(files(""), files("f()"));
  const at = ["a.cpp:2", "a.py:2", "a.fpp:2"].flatMap((place) => ["--at", place]);
  const classify = [join(installed, manifest.bin.diffreach), "classify", "--repo", repo.dir, "--base", "HEAD~1", ...at];
  const { status, findings } = JSON.parse(node(...classify, "--format", "json"));
  expect([status, ...findings.map(({ reason }) => reason)]).toEqual(["complete", "new-call", "new-call", "added-line"]);
  expect(node(...classify, "--format", "html")).toContain("<title>diffreach: 3 introduced");
});

test("the library's types check under a strict consumer's settings", () => {
  const compilerOptions = { strict: true, module: "nodenext", lib: ["es2022"], types: [], skipLibCheck: false };
  writeFileSync(join(consumer, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["use.mts"] }));
  writeFileSync(
    join(consumer, "use.mts"),
    `import { classify } from "diffreach";
const { findings } = await classify({ findings: [{ path: "a.py", line: 1 }] });
export const verdict: "introduced" | "preexisting" | undefined = findings[0]?.verdict;
// @ts-expect-error A line is a number.
await classify({ findings: [{ path: "a.py", line: "1" }] });
`,
  );
  expect(node(packageFile("node_modules/typescript/bin/tsc"), "--noEmit")).toBe("");
});

test.each([
  ["is missing", "throw Object.assign(new Error('Cannot find module'), { code: 'MODULE_NOT_FOUND' })"],
  ["is for another Node", "return class { constructor() { throw new Error('NODE_MODULE_VERSION 127'); } }"],
])("a SQLite binding that %s is named, with a remedy", (_, fault) => {
  const preload = join(scratchDir(), "fault.cjs");
  writeFileSync(
    preload,
    `const Module = require("node:module");
const { require: load } = Module.prototype;
process.getBuiltinModule = undefined;
Module.prototype.require = function (name) { if (name === "better-sqlite3") { ${fault}; } return load.call(this, name); };`,
  );
  const args = [
    "--require",
    preload,
    join(installed, manifest.bin.diffreach),
    "index",
    "--repo",
    repoWith({ "a.py": "" }).dir,
  ];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/^diffreach: .*better-sqlite3 does not load.*\nUse Node 22/),
  ]);
});
