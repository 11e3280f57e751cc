// The declarations of one snapshot, loaded on demand. Every way to one in another file leads through here or through a
// `FileView`, and notes its look-up.
import { append, remembered, unique } from "../../../../support/collections.ts";
import type { Lookups, Tracked } from "../../../lookups.ts";
import type { CodeSymbol, Sources } from "../../../resolver.ts";
import type { CppDetail } from "../../detail.ts";
import { keys, keysOf } from "../../keys.ts";
import { type CppFile, cppFileOf, type Entity, NO_ENTITIES } from "./entity.ts";
import { Includes } from "./includes.ts";
import { lookupKeys, readsOf } from "./lookup-keys.ts";
import { FileView, type IncludeGraph } from "./view.ts";

export class Catalog implements IncludeGraph {
  readonly sources: Sources<CppDetail>;
  readonly #lookups: Lookups;
  readonly #includes: Includes;
  readonly #files = new Map<string, CppFile>();
  readonly #filesByName = new Map<string, CppFile[]>();
  readonly #entitiesByKey = new Map<CppFile, ReadonlyMap<string, readonly Entity[]>>();
  readonly #included = new Map<CppFile, readonly CppFile[]>();
  readonly #includingLibrary = new Map<CppFile, boolean>();
  readonly #searches = new Map<string, Tracked<readonly Entity[]>>();

  constructor(sources: Sources<CppDetail>, lookups: Lookups) {
    this.sources = sources;
    this.#lookups = lookups;
    this.#includes = new Includes(sources);
  }

  file(path: string): CppFile | undefined {
    const known = this.#files.get(path);
    const source = known ? undefined : this.sources.file(path);
    if (!source) return known;
    const file = cppFileOf(source, this.#files.size);
    this.#files.set(path, file);
    for (const name of file.visible.keys()) append(this.#filesByName, name, file);
    return file;
  }

  /** For the symbol that a question is about. It notes nothing. */
  entityOf(symbol: CodeSymbol): Entity | undefined {
    return this.file(symbol.path)?.entities[symbol.index];
  }

  idOf({ symbol }: Entity): string {
    return this.sources.idOf(symbol);
  }

  withId(id: string): Entity | undefined {
    this.#lookups.note(lookupKeys.symbol(id));
    const symbol = this.sources.symbolOf(id);
    return symbol && this.entityOf(symbol);
  }

  viewFrom(file: CppFile): FileView {
    file.view ??= new FileView(file, this, this.#lookups);
    return file.view;
  }

  /** Frees the memory of a view. It is made again if it is needed. */
  release(file: CppFile): void {
    file.view = undefined;
  }

  /** The macros and the members of namespaces that a file sees under this name. */
  visible(name: string, from: CppFile): readonly Entity[] {
    return this.viewFrom(from).named(name);
  }

  /** What stands between the braces of a class, enumeration or function. */
  membersOf(owner: Entity, name: string): readonly Entity[] {
    owner.lookedUp ??= new Map();
    let known = owner.lookedUp.get(name);
    if (!known) {
      known = {
        value: owner.members?.get(name) ?? NO_ENTITIES,
        reads: readsOf(lookupKeys.member(this.idOf(owner), name)),
      };
      owner.lookedUp.set(name, known);
    }
    this.#lookups.replay(known.reads);
    return known.value;
  }

  /** The declarations with one of `keys`, in any file. */
  anywhere(key: string): readonly Entity[] {
    return this.#lookups.memo(this.#searches, key, () => {
      this.#lookups.replay(readsOf(key));
      const files = this.sources.declaring(key).flatMap(({ path }) => this.file(path) ?? []);
      return files.length > 0 ? files.flatMap((file) => this.entitiesByKey(file).get(key) ?? []) : NO_ENTITIES;
    });
  }

  /** The definitions `owner::name`, or failing those, the ones that go by an alias of the owner. */
  qualifiedBy(owner: string, name: string): readonly Entity[] {
    const direct = this.anywhere(keys.qualified(owner, name));
    if (direct.length > 0) return direct;
    const aliases = this.spellingsOf(owner, ({ parent }) => !parent).slice(1);
    return aliases.flatMap((alias) => this.anywhere(keys.qualified(alias, name)));
  }

  /** A name, and those of its aliases at any depth. */
  spellingsOf(name: string, counts: (alias: Entity) => boolean = () => true): string[] {
    const spellings = new Set([name]);
    for (const each of spellings) {
      for (const alias of this.anywhere(keys.aliasOf(each))) if (counts(alias)) spellings.add(alias.symbol.name);
    }
    return [...spellings];
  }

  /** A class template, with the specializations of it that a file sees. Any other class stands alone. */
  familyOf(template: Entity, from: CppFile): readonly Entity[] {
    const { symbol, declaration, parent } = template;
    if (!declaration.templateParameters) return [template];
    const namesakes = [...(parent ? this.membersOf(parent, symbol.name) : []), ...this.visible(symbol.name, from)];
    return unique([template, ...namesakes.filter((each) => isSameClass(each, template))]);
  }

  /** In any file. */
  specializationsOf(template: Entity): readonly Entity[] {
    return this.anywhere(keys.specializes(template.symbol.name)).filter((each) => isSameClass(each, template));
  }

  /** The files that these #include lines of a file mean. */
  includedAs(includes: readonly string[], file: CppFile): CppFile[] {
    const paths = includes.flatMap((include) => this.#includes.resolve(include, file.path));
    return paths.flatMap((path) => this.file(path) ?? []);
  }

  includedBy(file: CppFile): readonly CppFile[] {
    return (
      this.#included.get(file) ?? remembered(this.#included, file, () => this.includedAs(file.detail.includes, file))
    );
  }

  /** The standard headers of C++ have lower-case names without an extension. */
  includesLibrary(file: CppFile): boolean {
    const isLibrary = (each: string) => !/^[a-z_]+$/.test(each) && this.#includes.resolve(each, file.path).length === 0;
    return remembered(this.#includingLibrary, file, () => file.detail.includes.some(isLibrary));
  }

  filesShowing(name: string): readonly CppFile[] {
    return this.#filesByName.get(name) ?? [];
  }

  entitiesByKey(file: CppFile): ReadonlyMap<string, readonly Entity[]> {
    return remembered(this.#entitiesByKey, file, () => {
      const byKey = new Map<string, Entity[]>();
      for (const entity of file.entities) {
        for (const key of unique(keysOf(entity.symbol, entity.declaration))) append(byKey, key, entity);
      }
      return byKey;
    });
  }
}

function isSameClass(a: Entity, b: Entity): boolean {
  return a.symbol.kind === "class" && a.symbol.qualifiedName === b.symbol.qualifiedName;
}
