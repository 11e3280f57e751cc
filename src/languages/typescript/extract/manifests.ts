// The facts of a `package.json`, a `tsconfig.json` or a `jsconfig.json`.
import { createRequire } from "node:module";
import type * as Jsonc from "jsonc-parser";
import type { Facts } from "../../facts.ts";
import { linesOf } from "../../text.ts";
import { FACT_KEY, type Manifest, type TypeScriptDetail, UNKNOWN } from "../detail.ts";

/** Conditions within `exports` nest no deeper than this. */
const MAX_CONDITIONS = 8;

export function extractManifest(text: string): Facts<TypeScriptDetail> {
  // It reads past comments and mistakes, as the compiler does.
  const { parse }: typeof Jsonc = createRequire(import.meta.url)("jsonc-parser");
  const json = fieldsOf(parse(text));
  const options = fieldsOf(json.compilerOptions);
  const [name] = textsIn(json.name);
  const patterns = [...Object.entries(fieldsOf(options.paths ?? json.imports)), ...(name ? entriesOf(json) : [])];
  const manifest: Manifest = {
    name,
    paths: patterns.length > 0 || options.paths ? patterns.map(([pattern, to]) => [pattern, textsIn(to)]) : undefined,
    dependencies: Object.keys({ ...fieldsOf(json.dependencies), ...fieldsOf(json.devDependencies) }),
    extends: textsIn(json.extends),
    baseUrl: textsIn(options.baseUrl)[0],
  };
  const endLine = Math.max(1, linesOf(text).length);
  return {
    symbols: [{ name: "", qualifiedName: "", kind: "file", line: 0, startLine: 1, endLine }],
    keys: name ? [FACT_KEY.package(name)] : [],
    unparsed: [],
    detail: { texts: [], terms: [], sites: [], exports: UNKNOWN, manifest },
  };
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
