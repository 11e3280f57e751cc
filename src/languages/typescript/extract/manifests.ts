// The facts of a `package.json`, a `tsconfig.json` or a `jsconfig.json`.
import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import { FACT_KEY, type PackageManifest } from "../detail.ts";
import type { DraftSymbol, Walk } from "./walk.ts";

/** Conditions within `exports` nest no deeper than this. */
const MAX_CONDITIONS = 8;
/** A `bin` is imported by a private specifier, so that it is found as the package's other entries are. */
const PROGRAM = "#bin ";

export function readManifest(text: string, walk: Walk): PackageManifest {
  // It reads past comments and mistakes, as the compiler does.
  const { parse, parseTree, findNodeAtLocation }: typeof Jsonc = createRequire(import.meta.url)("jsonc-parser");
  const json = fieldsOf(parse(text));
  const options = fieldsOf(json.compilerOptions);
  const [name] = textsIn(json.name);
  const programs =
    typeof json.bin === "string" ? { [name?.replace(/.*\//, "") ?? "bin"]: json.bin } : fieldsOf(json.bin);
  const patterns = [
    ...Object.entries(fieldsOf(options.paths ?? json.imports)),
    ...(name ? entriesOf(json) : []),
    ...Object.entries(programs).map(([program, path]) => [PROGRAM + program, path] as const),
  ];
  const tree = json.bin ? parseTree(text) : undefined;
  for (const program of Object.keys(programs)) {
    const node = tree && (findNodeAtLocation(tree, ["bin", program]) ?? findNodeAtLocation(tree, ["bin"]));
    addProgram(walk, program, text.slice(0, node?.offset).split("\n").length);
  }
  if (name) walk.keys.add(FACT_KEY.package(name));
  return {
    name,
    paths: patterns.length > 0 || options.paths ? patterns.map(([pattern, to]) => [pattern, textsIn(to)]) : undefined,
    dependencies: Object.keys({ ...fieldsOf(json.dependencies), ...fieldsOf(json.devDependencies) }),
    // A solution leaves its paths to the configurations beside it.
    extends: [
      ...textsIn(json.references).filter((path) => /^(?:\.\/)?[^/]+\.json$/.test(path)),
      ...textsIn(json.extends),
    ],
    baseUrl: textsIn(options.baseUrl)[0],
  };
}

function addProgram(walk: Walk, name: string, line: number): void {
  const owner = walk.symbol(name, "function", line, { startLine: line, endLine: line });
  (walk.symbols[owner] as DraftSymbol).entryPoint = "script";
  walk.within({ owner }, () => walk.site("import", walk.module(PROGRAM + name), line));
}

/** What a package offers, by subpath. */
function entriesOf({ exports, source, module, main, types }: Record<string, unknown>): [string, unknown][] {
  const subpaths = Object.entries(fieldsOf(exports)).filter(([key]) => key.startsWith("."));
  return subpaths.length > 0 ? subpaths : [[".", [exports, source, module, main, types]]];
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Under every condition, since it is not known which the build sets. */
function textsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return [value];
  return depth < MAX_CONDITIONS ? Object.values(fieldsOf(value)).flatMap((each) => textsIn(each, depth + 1)) : [];
}
