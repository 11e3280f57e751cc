// Which file an import names, judged from the repository's paths alone.

import { append, compareText } from "../../../support/collections.ts";
import type { Lookups, Tracked } from "../../lookups.ts";
import type { Sources } from "../../resolver.ts";
import { isPythonTest } from "../conventions.ts";
import type { Import } from "../detail.ts";
import { LOOKUP, type Realm } from "./keys.ts";
import { TrackedPairMap } from "./pair-map.ts";
import { isStandard } from "./standard-library.ts";

/** A module in the repository: its path without `.py` or `/__init__.py`. */
export type Stem = string;

const SOURCE_SUFFIXES = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
const SOURCE_ROOT = /(?:^|\/)(?:src|lib|python)$/;

export class Layout {
  readonly #paths: ReadonlySet<string>;
  readonly #aliases: ReadonlyMap<string, string>;
  /** Every directory with Python code below it. */
  readonly #directories = new Set<string>();
  /** For each module or directory name, the directories that hold one. */
  readonly #holders = new Map<string, string[]>();
  readonly #lookups: Lookups;
  readonly #moduleNames = new Map<string, Tracked<string>>();
  readonly #files = new Map<Stem, Tracked<string | undefined>>();
  readonly #located: TrackedPairMap<string, string, Stem | undefined>;

  readonly #isLibrary: (name: string) => boolean;

  constructor({ paths, aliases }: Sources, lookups: Lookups, isLibrary: (name: string) => boolean) {
    this.#isLibrary = isLibrary;
    this.#lookups = lookups;
    this.#located = new TrackedPairMap(lookups);
    this.#paths = new Set([...paths, ...aliases.keys()]);
    this.#aliases = aliases;
    for (const path of this.#paths) {
      if (!/\.pyi?$/.test(path)) continue;
      append(this.#holders, baseOf(path).replace(/\.pyi?$/, ""), parentOf(path));
      for (
        let directory = parentOf(path);
        directory && !this.#directories.has(directory);
        directory = parentOf(directory)
      ) {
        this.#directories.add(directory);
        append(this.#holders, baseOf(directory), parentOf(directory));
      }
    }
  }

  /** The module before `import` or after `from`. Undefined when it is not in the repository. */
  locate(importer: string, { module, level }: Pick<Import, "module" | "level">): Stem | undefined {
    const relative = module.replaceAll(".", "/");
    if (level === 0) return this.#located.get(importer, module, () => this.#locateAbsolute(importer, relative));
    let directory = importer;
    for (let up = 0; up < level; up++) directory = parentOf(directory);
    const stem = join(directory, relative);
    return this.#exists(stem) || stem === "" ? stem : undefined;
  }

  submodule(stem: Stem, name: string): Stem | undefined {
    const inside = join(stem, name);
    if (this.#exists(inside)) return inside;
    // A namespace package may continue under another root.
    if (this.fileOf(stem)) return undefined;
    return this.#locateAbsolute(join(stem, "__init__.py"), join(baseOf(stem), name));
  }

  /** Undefined for a namespace package. */
  fileOf(stem: Stem): string | undefined {
    return this.#lookups.memo(this.#files, stem, () => {
      this.#lookups.note(LOOKUP.module(baseOf(stem)));
      const candidates = SOURCE_SUFFIXES.map((suffix) => (stem + suffix).replace(/^\//, ""));
      const path = candidates.find((candidate) => this.#paths.has(candidate));
      return path && (this.#aliases.get(path) ?? path);
    });
  }

  /** The modules of the product whose dotted names end like this. */
  endingIn(module: string): Stem[] {
    const top = module.replace(/\..*/, "");
    this.#lookups.note(LOOKUP.module(top));
    const stems = new Set(this.#holders.get(top)?.map((root) => join(root, module.replaceAll(".", "/"))));
    return [...stems].filter((stem) => !isAuxiliary(`${stem}.py`) && this.fileOf(stem)).sort(compareText);
  }

  /** Whether there is Python code below a directory. */
  hasDirectory(directory: string): boolean {
    this.#lookups.note(LOOKUP.module(baseOf(directory)));
    return this.#directories.has(directory);
  }

  /** The files that run when a module is imported: its packages', then its own. */
  filesRunBy(stem: Stem, depth: number): string[] {
    const files: string[] = [];
    for (let part = stem, left = depth; left > 0; part = parentOf(part), left--) {
      const file = this.fileOf(part);
      if (file) files.unshift(file);
    }
    return files;
  }

  /** `pkg.module`: from the source root if there is one, else from the outermost package, else the whole path. */
  moduleName(path: string): string {
    return this.#lookups.memo(this.#moduleNames, path, () => this.#findModuleName(path));
  }

  #findModuleName(path: string): string {
    const parts = stemOf(path).split("/");
    const prefixes = parts.map((_, index) => parts.slice(0, index + 1).join("/"));
    const outermost = prefixes.findIndex((prefix) => this.#isPackage(prefix));
    const root = prefixes.slice(0, outermost < 0 ? -1 : outermost).findLastIndex((prefix) => baseOf(prefix) === "src");
    return parts.slice(root >= 0 ? root + 1 : Math.max(outermost, 0)).join(".");
  }

  #locateAbsolute(importer: string, relative: string): Stem | undefined {
    const top = relative.replace(/\/.*/, "");
    this.#lookups.note(LOOKUP.module(top));
    const isRegular = (root: string) => this.fileOf(join(root, top)) !== undefined;
    const encloses = (root: string) => root === "" || importer.startsWith(`${root}/`);
    const roots = (this.#holders.get(top) ?? [])
      .filter((root) => this.#exists(join(root, relative)) && `${join(root, relative)}.py` !== importer)
      .sort((a, b) => sharedDepth(importer, b) - sharedDepth(importer, a) || a.length - b.length || compareText(a, b));
    const searchable = roots.filter((root) => root === "" || !this.#isPackage(root));

    let root = searchable.find((candidate) => encloses(candidate) && isRegular(candidate));
    if (root === undefined && !isStandard(top)) {
      const isInstalled = (candidate: string) => SOURCE_ROOT.test(candidate) || this.#isPackage(join(candidate, top));
      // A script finds its neighbours, even inside a package. But `shop/celery.py` does not hide Celery from `shop`.
      const beside = this.#isLibrary(top) ? undefined : roots.find((candidate) => candidate === parentOf(importer));
      root =
        searchable.find(encloses) ??
        (beside !== undefined && !this.#isPackage(parentOf(beside)) ? beside : undefined) ??
        searchable.find((candidate) => isInstalled(candidate) && !isAuxiliary(join(candidate, "x"))) ??
        beside ??
        // Otherwise only a change to `sys.path` could find it, which is likely when there is just one.
        (new Set(searchable.map((one) => this.fileOf(join(one, relative)) ?? one)).size === 1
          ? searchable.find((one) => isRegular(one) && sees(importer, join(one, top)))
          : undefined);
    }
    return root === undefined ? undefined : join(root, relative);
  }

  #isPackage(directory: string): boolean {
    this.#lookups.note(LOOKUP.module(baseOf(directory)));
    return directory !== "" && this.#paths.has(`${directory}/__init__.py`);
  }

  #exists(stem: Stem): boolean {
    return this.hasDirectory(stem) || this.fileOf(stem) !== undefined;
  }
}

const STUB_OR_EXAMPLE = /\.pyi$|^(?:examples?|docs?|benchmarks?)\//;

/** Tests, examples and stubs use the product. The product does not use them. */
function isAuxiliary(path: string): boolean {
  return isPythonTest(path) || STUB_OR_EXAMPLE.test(path);
}

/** Other files use the classes of a test's helpers, but not those of a test module or a stub. */
export function isShared(path: string): boolean {
  const file = baseOf(path);
  return !file.endsWith(".pyi") && (file === "conftest.py" || !isPythonTest(file));
}

export function realmOf(path: string): Realm {
  return isAuxiliary(path) ? "auxiliary" : "product";
}

function sees(path: string, other: string): boolean {
  return !isAuxiliary(other) || isAuxiliary(path);
}

export function stemOf(path: string): Stem {
  return path.replace(/(?:(?:^|\/)__init__)?\.py[iw]?$/, "");
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function join(directory: string, rest: string): string {
  return directory && rest ? `${directory}/${rest}` : directory || rest;
}

function sharedDepth(path: string, directory: string): number {
  const parts = path.split("/");
  const others = directory ? directory.split("/") : [];
  const difference = others.findIndex((part, index) => part !== parts[index]);
  return difference < 0 ? others.length : difference;
}
