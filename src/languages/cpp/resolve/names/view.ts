// What a file sees: itself and all that it includes, at any depth. The order of the includes makes no difference.
import { compareText, groupBy, lazy, uniqueBy } from "../../../../support/collections.ts";
import type { Lookups, Reads, Tracked } from "../../../lookups.ts";
import type { Using } from "../../detail.ts";
import { type CppFile, type Entity, NO_ENTITIES } from "./entity.ts";
import { lookupKeys, readsOf, SIGHTS } from "./lookup-keys.ts";
import { namespaceMeant } from "./namespaces.ts";

/** What a view needs of the files around it. */
export interface IncludeGraph {
  includedBy(file: CppFile): readonly CppFile[];
  includesLibrary(file: CppFile): boolean;
  /** Of the files loaded so far, which a view's all are. */
  filesShowing(name: string): readonly CppFile[];
}

const NO_NAMESPACES: readonly string[] = [];
const NO_USINGS: readonly Using[] = [];

/** Its methods note their look-ups. Its fields do not, and are for comparing two views. */
export class FileView {
  readonly files: ReadonlySet<CppFile>;
  readonly namespaces: ReadonlySet<string>;
  /** Those outside classes, each once. */
  readonly usings: readonly Using[];
  readonly #path: string;
  readonly #graph: IncludeGraph;
  readonly #lookups: Lookups;
  readonly #reads: Reads;
  readonly #usingsByName: ReadonlyMap<string, readonly Using[]>;
  readonly #directives: ReadonlyMap<string, readonly Using[]>;
  readonly #used = new Map<string, Tracked<readonly string[]>>();
  readonly #named = new Map<string, Tracked<readonly Entity[]>>();

  constructor(file: CppFile, graph: IncludeGraph, lookups: Lookups) {
    const files = new Set([file]);
    const namespaces = new Set<string>();
    const usings: Using[] = [];
    for (const each of files) {
      for (const included of graph.includedBy(each)) files.add(included);
      for (const namespace of each.detail.namespaces) namespaces.add(namespace);
      for (const using of each.detail.usings) if (using.parent === undefined) usings.push(using);
    }
    this.files = files;
    this.namespaces = namespaces;
    this.usings = uniqueBy(usings, describeUsing).sort((a, b) => compareText(a.target, b.target));
    this.#path = file.path;
    this.#graph = graph;
    this.#lookups = lookups;
    this.#reads = readsOf(lookupKeys.view(file.path));
    this.#usingsByName = groupBy(
      this.usings.filter(({ isNamespace }) => !isNamespace),
      nameBroughtBy,
    );
    this.#directives = groupBy(
      this.usings.filter(({ isNamespace }) => isNamespace),
      ({ namespace }) => namespace,
    );
  }

  /** The macros, and the declarations in any namespace, that have this name. By path. */
  named(name: string): readonly Entity[] {
    let known = this.#named.get(name);
    if (!known) {
      const files = this.#graph.filesShowing(name).filter((file) => this.files.has(file));
      files.sort((a, b) => compareText(a.path, b.path));
      const value = files.length > 0 ? files.flatMap(({ visible }) => visible.get(name) ?? []) : NO_ENTITIES;
      known = { value, reads: readsOf(lookupKeys.visible(this.#path, name)) };
      this.#named.set(name, known);
    }
    this.#lookups.replay(this.#reads);
    this.#lookups.replay(known.reads);
    return known.value;
  }

  has(file: CppFile): boolean {
    this.named(SIGHTS.file(file.path));
    return this.files.has(file);
  }

  hasNamespace(qualifiedName: string): boolean {
    this.named(qualifiedName.slice(qualifiedName.lastIndexOf(":") + 1));
    return this.namespaces.has(qualifiedName);
  }

  /** Each `using a::name;`. It counts as a declaration of that name. */
  usingsOf(name: string): readonly Using[] {
    this.named(name);
    return this.#usingsByName.get(name) ?? NO_USINGS;
  }

  /** What the `using namespace` directives in a namespace name. */
  usedBy(namespace: string): readonly string[] {
    this.#lookups.replay(this.#reads);
    const directives = this.#directives.get(namespace);
    if (!directives) return NO_NAMESPACES;
    return this.#lookups.memo(this.#used, namespace, () =>
      directives.map(({ target }) => namespaceMeant(target, namespace, this)),
    );
  }

  /** Whether it has anything from outside that could declare a class or function without `std::`. */
  seesLibrary(): boolean {
    this.named(SIGHTS.library);
    return this.#seesLibrary();
  }

  readonly #seesLibrary = lazy(
    () =>
      this.usings.some(({ target }) => /^(::)?std\b/.test(target)) ||
      [...this.files].some((file) => this.#graph.includesLibrary(file)),
  );
}

export function describeUsing({ namespace, isNamespace, target }: Using): string {
  return `${namespace} ${isNamespace} ${target}`;
}

export function nameBroughtBy({ target }: Using): string {
  return target.slice(target.lastIndexOf(":") + 1);
}
