// The declarations of one snapshot, loaded on demand and found by name.
import { append, remembered, unique } from "../../../../support/collections.ts";
import type { CodeSymbol, SourceFile, Sources } from "../../../resolver.ts";
import { type CppDetail, keys, type Using } from "../../detail.ts";
import { type CppFile, cppFileOf, type Entity, NO_ENTITIES } from "./entity.ts";
import { Includes } from "./includes.ts";

/** What a file sees: itself and all that it includes, at any depth. */
export interface View {
  readonly files: ReadonlySet<CppFile>;
  readonly namespaces: ReadonlySet<string>;
  /** By the namespace in which they stand. */
  readonly usings: ReadonlyMap<string, readonly Using[]>;
  /** The uses of macros that could define functions, by each word that those could be named after. */
  readonly generators: ReadonlyMap<string, readonly Entity[]>;
  readonly named: Map<string, readonly Entity[]>;
}

export class Catalog {
  readonly sources: Sources<CppDetail>;
  readonly #includes: Includes;
  readonly #files = new Map<string, CppFile>();
  readonly #included = new Map<CppFile, readonly CppFile[]>();
  readonly #views = new Map<CppFile, View>();
  readonly #seeingLibrary = new Map<CppFile, boolean>();
  readonly #specializations = new Map<Entity, readonly Entity[]>();
  readonly #searches = new Map<string, readonly Entity[]>();
  /** Of the files loaded so far. Answers filter it by a set of loaded files, so they do not depend on the rest. */
  readonly #loadedByName = new Map<string, Entity[]>();

  constructor(sources: Sources<CppDetail>) {
    this.sources = sources;
    this.#includes = new Includes(sources);
  }

  file(path: string): CppFile | undefined {
    const known = this.#files.get(path);
    if (known) return known;
    const source = this.sources.file(path);
    return source && this.#load(source);
  }

  filesAt(paths: Iterable<string>): CppFile[] {
    return [...paths].flatMap((path) => this.file(path) ?? []);
  }

  entityOf(symbol: CodeSymbol): Entity | undefined {
    return this.file(symbol.path)?.entities[symbol.index];
  }

  viewFrom(file: CppFile): View {
    return remembered(this.#views, file, () => {
      const files = new Set([file]);
      const namespaces = new Set<string>();
      const usings = new Map<string, Using[]>();
      const generators = new Map<string, Entity[]>();
      for (const each of files) {
        for (const generator of each.generators) {
          for (const part of generator.declaration.nameParts ?? []) append(generators, part, generator);
        }
        for (const included of this.#includedBy(each)) files.add(included);
        for (const namespace of each.detail.namespaces) namespaces.add(namespace);
        for (const using of each.detail.usings) if (using.parent === undefined) append(usings, using.namespace, using);
      }
      return { files, namespaces, usings, generators, named: new Map() };
    });
  }

  /** Whether a file sees anything from outside that could declare a class or function without `std::`. */
  seesLibrary(file: CppFile): boolean {
    return remembered(this.#seeingLibrary, file, () => {
      const { files, usings } = this.viewFrom(file);
      const opensStd = [...usings.values()].flat().some(({ target }) => /^(::)?std\b/.test(target));
      return opensStd || [...files].some((each) => this.#includesLibrary(each));
    });
  }

  /** The entities of this name that a file sees. */
  visible(name: string, from: CppFile): readonly Entity[] {
    const view = this.viewFrom(from);
    return remembered(view.named, name, () => this.#namedIn(name, view.files));
  }

  /** The entities of this name in the files that mention `words`. In a cold run it parses those files. */
  anywhere(name: string, ...words: string[]): readonly Entity[] {
    return remembered(this.#searches, `${name} ${words}`, () =>
      this.#namedIn(name, new Set(this.filesWith(name, ...words))),
    );
  }

  /** A class template, with the specializations of it that a file sees. Any other class stands alone. */
  familyOf(template: Entity, from: CppFile): readonly Entity[] {
    if (!template.declaration.templateParameters) return [template];
    return unique([
      template,
      ...this.visible(template.symbol.name, from).filter((each) => isSameClass(each, template)),
    ]);
  }

  /** In any file. */
  specializationsOf(template: Entity): readonly Entity[] {
    return remembered(this.#specializations, template, () =>
      this.filesWith(keys.specializes(template.symbol.name))
        .flatMap(({ entities }) => entities)
        .filter((each) => each.declaration.specializes && isSameClass(each, template)),
    );
  }

  /** The files that these #include lines of a file mean. */
  includedAs(includes: readonly string[], file: CppFile): CppFile[] {
    return this.filesAt(includes.flatMap((include) => this.#includes.resolve(include, file.path)));
  }

  filesWith(nameOrKey: string, ...words: string[]): readonly CppFile[] {
    return this.sources.declaring(nameOrKey, ...words).map((source) => this.#load(source));
  }

  #namedIn(name: string, files: ReadonlySet<CppFile>): readonly Entity[] {
    return (
      this.#loadedByName
        .get(name)
        ?.filter(({ file }) => files.has(file))
        .sort(inSourceOrder) ?? NO_ENTITIES
    );
  }

  #includedBy(file: CppFile): readonly CppFile[] {
    return remembered(this.#included, file, () => this.includedAs(file.detail.includes, file));
  }

  /** The standard headers of C++ have lower-case names without an extension. */
  #includesLibrary({ path, detail }: CppFile): boolean {
    return detail.includes.some((each) => !/^[a-z_]+$/.test(each) && this.#includes.resolve(each, path).length === 0);
  }

  #load(source: SourceFile<CppDetail>): CppFile {
    return remembered(this.#files, source.path, () => {
      const file = cppFileOf(source);
      for (const entity of file.entities) append(this.#loadedByName, entity.symbol.name, entity);
      return file;
    });
  }
}

function inSourceOrder(a: Entity, b: Entity): number {
  return a.file === b.file ? a.symbol.index - b.symbol.index : a.file.path < b.file.path ? -1 : 1;
}

function isSameClass(a: Entity, b: Entity): boolean {
  return a.symbol.kind === "class" && a.symbol.qualifiedName === b.symbol.qualifiedName;
}
