// Finds the file that an #include means, with no knowledge of the build's include paths.

import { posix } from "node:path";
import { append, remembered } from "../../../../support/collections.ts";
import type { Sources } from "../../../resolver.ts";
import { endingOf } from "../../keys.ts";

export class Includes {
  readonly #sources: Sources;
  readonly #answers = new Map<string, readonly string[]>();
  #byFileName: Map<string, string[]> | undefined;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** The file beside the includer, else the nearest ones whose paths end that way. */
  resolve(include: string, includer: string): readonly string[] {
    const folder = posix.dirname(includer);
    const paths = remembered(this.#answers, `${folder}\n${include}`, () => {
      const beside = posix.join(folder, include);
      if (this.#sources.has(beside) || this.#sources.aliases.has(beside)) return [beside];
      const ending = `/${endingOf(include)}`;
      const matches = this.#named(posix.basename(include)).filter((path) => `/${path}`.endsWith(ending));
      return nearest(matches, includer, (path) => path);
    });
    const { aliases } = this.#sources;
    const real = aliases.size > 0 ? [...new Set(paths.map((path) => aliases.get(path) ?? path))] : paths;
    return real.filter((path) => path !== includer);
  }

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
