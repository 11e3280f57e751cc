// Walks over one snapshot's imports, in both directions.

import { posix } from "node:path";
import { isApplicationCode } from "../frameworks/agents/paths.ts";
import type { ApplicationCode } from "../frameworks/agents/python.ts";
import { moduleWordOf } from "../languages/python/code.ts";
import { remembered } from "../support/collections.ts";
import { type ImportEdges, type Imports, importsOf } from "./file-imports.ts";
import { holds } from "./packages.ts";

/** For each file that a walk came to, nearest first, a shortest path to it. A path begins with the walk's start. */
export type ImportPaths = ReadonlyMap<string, readonly string[]>;

export class ImportGraph {
  /** Set once a walk has had to leave out a file because too many were read. */
  isCut = false;
  readonly #code: ApplicationCode;
  readonly #maxFiles: number;
  readonly #imports = new Map<string, Imports>();
  readonly #read = new Set<string>();
  readonly #candidates = new Map<string, readonly string[]>();
  readonly #mentions = new Map<string, ReadonlySet<string>>();

  constructor(code: ApplicationCode, maxFiles: number) {
    this.#code = code;
    this.#maxFiles = maxFiles;
  }

  /** What a file imports itself. */
  importsOf(path: string): Imports {
    return remembered(this.#imports, path, () => importsOf(this.#code, path));
  }

  /** What a file imports, and what those import. */
  imported(start: string, maxHops: number, edges: ImportEdges = "run"): ImportPaths {
    return this.#walk(
      start,
      maxHops,
      (path) => [path],
      (path) => (this.#read.has(path) ? this.importsOf(path)[edges] : []),
    );
  }

  /** The files that import a file, and those that import them, however far away. */
  importers(start: string, edges: ImportEdges = "run"): ImportPaths {
    const candidatesOf = (path: string): string[] =>
      // A test matters only as a step on the way, so one that nothing could import is not worth reading.
      this.#possibleImporters(path).filter((one) => isApplicationCode(one) || this.#possibleImporters(one).length > 0);
    return this.#walk(start, Number.POSITIVE_INFINITY, candidatesOf, (path) =>
      candidatesOf(path).filter((one) => this.#read.has(one) && this.importsOf(one)[edges].includes(path)),
    );
  }

  #walk(
    start: string,
    maxHops: number,
    filesNeededBy: (path: string) => readonly string[],
    neighboursOf: (path: string) => readonly string[],
  ): ImportPaths {
    const walk = new Map([[start, [start]]]);
    let level = [start];
    for (let hops = 0; hops < maxHops && level.length > 0; hops++) {
      this.#admit(level.flatMap(filesNeededBy));
      level = level.flatMap((path) => {
        const fresh = neighboursOf(path).filter((neighbour) => !walk.has(neighbour));
        for (const neighbour of fresh) walk.set(neighbour, [...(walk.get(path) ?? []), neighbour]);
        return fresh;
      });
    }
    return walk;
  }

  #admit(paths: readonly string[]): void {
    const unread = [...new Set(paths)].filter((path) => !this.#read.has(path));
    const admitted = unread.slice(0, this.#maxFiles - this.#read.size);
    this.isCut ||= admitted.length < unread.length;
    for (const path of admitted) this.#read.add(path);
  }

  /** An importer must name the packages that it does not share: `app/main.py` needs `tools` and `db` for `app/tools/db.py`. */
  #possibleImporters(path: string): readonly string[] {
    return remembered(this.#candidates, path, () => {
      const { sources } = this.#code;
      const isPackage = posix.basename(path) === "__init__.py";
      const folder = posix.dirname(path);
      const packages: string[] = [];
      for (
        let up = isPackage ? posix.dirname(folder) : folder;
        sources.has(`${up}/__init__.py`);
        up = posix.dirname(up)
      ) {
        packages.push(up);
      }
      const naming = [...this.#mentioning(moduleWordOf(path))].filter((importer) =>
        packages.every((outer) => holds(outer, importer) || this.#mentioning(posix.basename(outer)).has(importer)),
      );
      const inside = isPackage ? sources.paths.filter((other) => holds(folder, other)) : [];
      return [...new Set([...naming, ...inside])].filter((other) => other !== path && other.endsWith(".py")).sort();
    });
  }

  #mentioning(word: string): ReadonlySet<string> {
    return remembered(this.#mentions, word, () => new Set(this.#code.sources.mentioning(word)));
  }
}
