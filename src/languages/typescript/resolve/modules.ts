// Where an import leads, by the manifests of the commit. Nothing is installed or built there.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { addNew } from "../../../support/collections.ts";
import type { Lookups, Tracked } from "../../lookups.ts";
import type { Sources } from "../../resolver.ts";
import { FACT_KEY, type PackageManifest, type TypeScriptDetail } from "../detail.ts";
import { LOOKUP } from "./keys.ts";

/** Code wins over its declarations. */
const EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"];
const EXTENSION = /(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx)$/;
/** What a build writes, for which the same path below `src` stands. */
const BUILT = /(?:^|\/)(?:dist|build|lib|out|esm?|cjs)(?:\/(?:esm?|cjs|types|src|dev|prod))*(?=\/|$)/;

interface Placed extends PackageManifest {
  readonly folder: string;
}

/** Without the extension. */
export function stemOf(path: string): string {
  return path.replace(EXTENSION, "");
}

export class Modules {
  readonly #sources: Sources<TypeScriptDetail>;
  readonly #lookups: Lookups;
  readonly #targets = new Map<string, Tracked<string | undefined>>();
  readonly #configs = new Map<string, Tracked<readonly Placed[]>>();

  constructor(sources: Sources<TypeScriptDetail>, lookups: Lookups) {
    this.#sources = sources;
    this.#lookups = lookups;
  }

  /** Undefined for a library, and for a file that is not among the sources. */
  pathOf(specifier: string, importer: string): string | undefined {
    const folder = posix.dirname(importer);
    return this.#lookups.memo(this.#targets, `${folder}\n${specifier}`, () => {
      if (/^\.\.?(?:\/|$)/.test(specifier))
        return firstOf([specifier, specifier.replace(BUILT, "/src")], (to) =>
          this.#fileOrFolder(posix.join(folder, to)),
        );
      if (specifier.startsWith("node:")) return undefined;
      return (
        this.#byConfig(specifier, folder) ??
        (isBuiltin(specifier) ? undefined : (this.#inPackage(specifier, folder) ?? this.#byCustom(specifier, folder)))
      );
    });
  }

  #byConfig(specifier: string, folder: string): string | undefined {
    const configs = this.#configsFor(folder);
    const withBase = configs.find(({ baseUrl }) => baseUrl !== undefined);
    const base = withBase && posix.join(withBase.folder, withBase.baseUrl as string);
    const mapped = configs.flatMap((config) =>
      targetsOf(config, specifier).map((target) => posix.join(base ?? config.folder, target)),
    );
    const below = base === undefined || isBuiltin(specifier) ? [] : [posix.join(base, specifier)];
    return firstOf([...mapped, ...below], (path) => this.#fileOrFolder(path));
  }

  /** The nearest first, each before those that it extends. */
  #configsFor(folder: string): readonly Placed[] {
    return this.#lookups.memo(this.#configs, folder, () => {
      const names = ["tsconfig.json", "jsconfig.json"];
      const configs: Placed[] = [];
      const seen = new Set<string>();
      const pending = [...foldersFrom(folder)]
        .flatMap((above) => names.map((name) => posix.join(above, name)))
        .reverse();
      for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
        const config = addNew(seen, path) ? this.#manifestAt(path) : undefined;
        if (!config) continue;
        configs.push(config);
        for (const base of config.extends ?? []) pending.push(this.#extendedPath(base, config.folder));
      }
      return configs;
    });
  }

  #extendedPath(base: string, folder: string): string {
    const [, name = "", subpath = "/tsconfig.json"] = PACKAGE.exec(base) ?? [];
    const owner = base.startsWith(".") ? undefined : this.#packageNamed(name, folder);
    const path = owner ? posix.join(owner.folder, subpath) : posix.join(folder, base);
    return path.endsWith(".json") ? path : `${path}.json`;
  }

  #inPackage(specifier: string, folder: string): string | undefined {
    const [, name = "", subpath = ""] = PACKAGE.exec(specifier) ?? [];
    const isPrivate = specifier.startsWith("#");
    const owner = isPrivate ? this.#packagesAround(folder)[0] : this.#packageNamed(name, folder);
    return owner && this.#entryOf(owner, isPrivate ? specifier : `.${subpath}`);
  }

  #entryOf(owner: Placed, subpath: string): string | undefined {
    const targets = [...targetsOf(owner, subpath), subpath].map((target) => posix.normalize(target));
    const sources = targets.flatMap((target) => [target.replace(BUILT, "/src"), target, target.replace(BUILT, "")]);
    return firstOf([...sources, posix.join("src", subpath)], (path) => this.#file(posix.join(owner.folder, path)));
  }

  /** Of several with one name, the one that shares most of its path with the importer. */
  #packageNamed(name: string, folder: string): Placed | undefined {
    this.#lookups.note(LOOKUP.all(FACT_KEY.package(name)));
    const paths = this.#sources.pathsDeclaring(FACT_KEY.package(name));
    const byDepth = paths.toSorted((a, b) => a.split("/").length - b.split("/").length);
    const path = firstOf(foldersFrom(folder), (above) =>
      byDepth.find((each) => above === "." || each.startsWith(`${above}/`)),
    );
    return path === undefined ? undefined : this.#manifestAt(path);
  }

  /** A bundler's aliases are in code, which is not run. By custom, `@/a`, `~/a` and `ui/a` lie below the package or its `src`. */
  #byCustom(specifier: string, folder: string): string | undefined {
    const packages = this.#packagesAround(folder);
    const name = PACKAGE.exec(specifier)?.[1] ?? "";
    if (!specifier.includes("/") || packages.some(({ dependencies }) => dependencies?.includes(name))) return undefined;
    const path = specifier.replace(/^\$lib\//, "lib/").replace(/^[@~#]\/?/, "");
    return firstOf(["src", ".", "app"], (root) => this.#file(posix.join(packages[0]?.folder ?? ".", root, path)));
  }

  #packagesAround(folder: string): Placed[] {
    return foldersFrom(folder).flatMap((above) => this.#manifestAt(posix.join(above, "package.json")) ?? []);
  }

  #fileOrFolder(path: string): string | undefined {
    const file = this.#file(path);
    const owner = file === undefined ? this.#manifestAt(posix.join(path, "package.json")) : undefined;
    return owner ? this.#entryOf(owner, ".") : file;
  }

  /** `./a.js` may mean `a.ts`, and `./a` may mean `a/index.ts`. */
  #file(path: string): string | undefined {
    const { aliases } = this.#sources;
    return firstOf([stemOf(path), posix.join(path, "index")], (stem) => {
      this.#lookups.note(LOOKUP.module(stem));
      const isAsWritten = stem === stemOf(path) && (stem !== path || path.endsWith(".html"));
      const candidates = [...(isAsWritten ? [path] : []), ...EXTENSIONS.map((end) => stem + end)];
      const isCode = (each: string): boolean => each !== path || !path.endsWith(".d.ts");
      const found = candidates.filter((each) => this.#sources.has(each) || aliases.has(each));
      const [best] = [...found.filter(isCode), ...found];
      return best && (aliases.get(best) ?? best);
    });
  }

  #manifestAt(path: string): Placed | undefined {
    this.#lookups.note(LOOKUP.manifest(path));
    const manifest = this.#sources.file(path)?.detail.manifest;
    return manifest && { ...manifest, folder: posix.dirname(path) };
  }
}

const PACKAGE = /^((?:@[^/]+\/)?[^/]+)(\/.*)?$/;

/** By the pattern that is the specifier, or else that which fits with the longest start. */
function targetsOf({ paths = [] }: PackageManifest, specifier: string): string[] {
  const fitting = paths.flatMap(([pattern, targets]) => {
    const [start = "", end] = pattern.split("*");
    const fits =
      end === undefined
        ? start === specifier
        : specifier.startsWith(start) && specifier.slice(start.length).endsWith(end);
    const star = specifier.slice(start.length, specifier.length - (end ?? "").length);
    return fits
      ? {
          rank: end === undefined ? Infinity : start.length,
          targets: targets.map((target) => target.replaceAll("*", () => star)),
        }
      : [];
  });
  return fitting.sort((a, b) => b.rank - a.rank)[0]?.targets ?? [];
}

function foldersFrom(folder: string): string[] {
  const folders = [folder];
  for (let above = folder; above !== "."; folders.push(above)) above = posix.dirname(above);
  return folders;
}

function firstOf<Item>(items: readonly Item[], find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
