// What one file's imports mean for a scope. The resolver says where each leads; this says how far to trust that.
import { posix } from "node:path";
import type { ApplicationCode } from "../frameworks/agents/python.ts";
import type { ResolvedImport } from "../languages/python/code.ts";
import { holds, ROOT } from "./packages.ts";

/** Lists are in path order. */
export interface Imports {
  /** The files that its imports run, packages on the way included. */
  readonly run: readonly string[];
  /** Of those, only the modules that an import names. */
  readonly named: readonly string[];
  /** Also the files that an import finds only if Python's search path has been arranged for it. */
  readonly possible: readonly string[];
  /** The folders that must be on that search path, because no regular package stands for them. */
  readonly pathEntries: readonly string[];
}

export type ImportEdges = Exclude<keyof Imports, "pathEntries">;

export function importsOf(code: ApplicationCode, path: string): Imports {
  const each = code.importsOf(path).map((resolved) => {
    return resolved.statement.level > 0 ? relativeImport(code, path, resolved) : absoluteImport(code, path, resolved);
  });
  const all = (part: keyof Imports): string[] => [...new Set(each.flatMap((imports) => imports[part]))].sort();
  return { run: all("run"), named: all("named"), possible: all("possible"), pathEntries: all("pathEntries") };
}

function relativeImport({ sources }: ApplicationCode, importer: string, resolved: ResolvedImport): Imports {
  const start = posix.join(importer, "../".repeat(resolved.statement.level), "__init__.py");
  const run = [...resolved.files, ...(sources.has(start) && start !== importer ? [start] : [])];
  return { run, named: namedBy(resolved), possible: run, pathEntries: [] };
}

function absoluteImport({ sources }: ApplicationCode, importer: string, resolved: ResolvedImport): Imports {
  const { statement, stem, files } = resolved;
  const names = statement.module.split(".");
  const root = stem.split("/").slice(0, -names.length).join("/") || ROOT;
  const isPackaged = sources.has(posix.join(root, names[0] ?? "", "__init__.py"));
  const isOnlyCopy = (file: string): boolean => {
    const ending = file.slice(root.length);
    const roots = sources.paths.flatMap((other) => (other.endsWith(ending) ? other.slice(0, -ending.length) : []));
    return roots.filter((other) => !sources.has(`${other}/__init__.py`)).length <= 1;
  };
  // A package that lies elsewhere may well be installed. A loose module, or one of several namesakes, is a guess.
  const isSure = holds(root, importer) || (isPackaged && files.some(isOnlyCopy));
  if (!isSure) return { run: [], named: [], possible: files, pathEntries: [] };
  return { run: files, named: namedBy(resolved), possible: files, pathEntries: isPackaged ? [] : [root] };
}

function namedBy({ stem, files }: ResolvedImport): string[] {
  return files.filter((file) => file === `${stem}.py` || file.startsWith(`${stem}/`));
}
