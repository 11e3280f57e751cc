// Finds the file that an #include means, mostly with no knowledge of the build's include paths.

import { posix } from "node:path";
import { append, lazy, remembered, uniqueBy } from "../../../../support/collections.ts";
import type { Sources } from "../../../resolver.ts";
import { endingOf } from "../../keys.ts";

export class Includes {
  readonly #sources: Sources;
  readonly #answers = new Map<string, readonly string[]>();
  #byFileName: Map<string, string[]> | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** The file beside the includer, else those on the include paths, else the nearest ones whose paths end that way. */
  resolve(include: string, includer: string): readonly string[] {
    const folder = posix.dirname(includer);
    const paths = remembered(this.#answers, `${folder}\n${include}`, () => {
      const beside = posix.join(folder, include);
      if (this.#sources.has(beside) || this.#sources.aliases.has(beside)) return [beside];
      const searched = this.#onIncludePaths(include, folder);
      if (searched.length > 0) return searched;
      const ending = `/${endingOf(include)}`;
      const matches = this.#named(posix.basename(include)).filter((path) => `/${path}`.endsWith(ending));
      return nearest(matches, includer, (path) => path);
    });
    const { aliases } = this.#sources;
    const real = aliases.size > 0 ? [...new Set(paths.map((path) => aliases.get(path) ?? path))] : paths;
    return real.filter((path) => path !== includer);
  }

  /** A folder in which nothing is compiled holds headers, which any compilation may read. */
  #onIncludePaths(include: string, folder: string): string[] {
    const { includePaths, aliases } = this.#sources;
    if (!includePaths) return [];
    const lists = Object.hasOwn(includePaths, folder) ? (includePaths[folder] ?? []) : this.#allIncludePaths();
    const firstIn = (folders: readonly string[]): string | undefined =>
      folders.map((each) => posix.join(each, include)).find((path) => this.#sources.has(path) || aliases.has(path));
    return [...new Set(lists.flatMap((folders) => firstIn(folders) ?? []))].sort();
  }

  readonly #allIncludePaths = lazy(() => uniqueBy(Object.values(this.#sources.includePaths ?? {}).flat(), String));

  #named(fileName: string): readonly string[] {
    if (!this.#byFileName) {
      this.#byFileName = new Map();
      for (const path of [...this.#sources.paths, ...this.#sources.aliases.keys()]) {
        append(this.#byFileName, posix.basename(path), path);
      }
    }
    return this.#byFileName.get(fileName) ?? [];
  }
}

/** The items that share the most folders with `path`. */
export function nearest<Item>(items: readonly Item[], path: string, pathOf: (item: Item) => string): readonly Item[] {
  if (items.length < 2) return items;
  const parts = path.split("/");
  const closeness = items.map((item) => {
    const others = pathOf(item).split("/");
    const shared = parts.findIndex((part, index) => part !== others[index]);
    if (shared < 0) return 2 * parts.length;
    // A file in the shared folder itself is nearer than one in a folder below it.
    return 2 * shared + Number(others.length === parts.length && shared === parts.length - 1);
  });
  const best = closeness.reduce((a, b) => Math.max(a, b));
  return items.filter((_, index) => closeness[index] === best);
}

export function isHeader(path: string): boolean {
  return !/\.(c|cc|cpp|cxx|c\+\+|cu|ino)$/i.test(path);
}
