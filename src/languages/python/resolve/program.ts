// The Python files of one snapshot, loaded one at a time, and the searches across them.
import { remembered } from "../../../support/collections.ts";
import type { Lookups, Tracked } from "../../lookups.ts";
import type { CodeSymbol, Sources } from "../../resolver.ts";
import { FACT_KEY, type PythonDetail } from "../detail.ts";
import type { Call } from "./calls.ts";
import { LOOKUP, type Realm } from "./keys.ts";
import { Layout, realmOf, type Stem } from "./layout.ts";
import type { Catalog } from "./libraries/catalog.ts";
import { TrackedPairMap } from "./pair-map.ts";
import { type Definition, Unit } from "./unit.ts";
import type { PlacedStore } from "./uses.ts";

/** The most calls of one name, or stores under one name, that are followed. */
export const MAX_USES = 1024;

/** The most functions, outside tests, of a program that is not large. */
const MAX_SMALL_PROGRAM = 8000;

export interface NamedCalls {
  readonly calls: readonly Call[] | undefined;
  /** The files that take the name as a value. */
  readonly handedOnIn: readonly Unit[] | undefined;
}

export class PythonProgram {
  readonly sources: Sources<PythonDetail>;
  readonly lookups: Lookups;
  readonly catalog: Catalog;
  /** How many expressions the loaded files have. */
  size = 0;
  readonly #units = new Map<string, Unit | undefined>();
  readonly #realms = new Map<string, Realm>();
  readonly #calls: TrackedPairMap<string, string, NamedCalls>;
  readonly #attributeStores: TrackedPairMap<Realm, string, readonly PlacedStore[]>;
  readonly #itemStores: TrackedPairMap<Realm, string, readonly PlacedStore[]>;
  readonly #declared = new Map<string, Tracked<boolean>>();
  #layout: Layout | undefined;
  #isLarge: boolean | undefined;

  constructor(sources: Sources<PythonDetail>, lookups: Lookups, catalog: Catalog) {
    this.catalog = catalog;
    this.sources = sources;
    this.lookups = lookups;
    this.#calls = new TrackedPairMap(lookups);
    this.#attributeStores = new TrackedPairMap(lookups);
    this.#itemStores = new TrackedPairMap(lookups);
  }

  get layout(): Layout {
    this.#layout ??= new Layout(this.sources, this.lookups, (name) => this.catalog.isModelled(name));
    return this.#layout;
  }

  get isLarge(): boolean {
    this.lookups.note(LOOKUP.size);
    this.#isLarge ??= this.#countsMoreThan(MAX_SMALL_PROGRAM);
    return this.#isLarge;
  }

  /** Notes nothing: the path comes from a look-up, and the unit notes what is read of it. */
  unit(path: string | undefined): Unit | undefined {
    if (path === undefined) return undefined;
    return remembered(this.#units, path, () => {
      const file = this.sources.file(path);
      this.size += file?.detail.expressions.length ?? 0;
      return file && new Unit(file, this.sources, this.lookups);
    });
  }

  /**
   * Lets the details of the loaded files go, once this is no longer used. Those of the product that its predecessor
   * loaded too will be wanted a third time, and stay. Gives what its successor must be told here.
   */
  release(earlier: ReadonlySet<string>): Set<string> {
    const loaded = new Set(this.#units.keys());
    const isCore = (path: string) => loaded.has(path) && earlier.has(path) && this.#realmOf(path) === "product";
    for (const path of [...earlier, ...loaded]) if (!isCore(path)) this.sources.file(path)?.release?.();
    return loaded;
  }

  /** Undefined for a namespace package. */
  moduleAt(stem: Stem): Unit | undefined {
    return this.unit(this.layout.fileOf(stem));
  }

  unitsAt(paths: Iterable<string>): Unit[] {
    return [...paths].flatMap((path) => this.unit(path) ?? []);
  }

  definitionOf(symbol: CodeSymbol | undefined): Definition | undefined {
    return symbol && this.unit(symbol.path)?.definitionOf(symbol);
  }

  definitionsWithIds(ids: readonly string[]): Definition[] {
    return ids.flatMap((id) => this.definitionOf(this.sources.symbolOf(id)) ?? []);
  }

  /** Whether any file has this among its keys. */
  isDeclared(key: string): boolean {
    return this.lookups.memo(this.#declared, key, () => {
      this.lookups.note(LOOKUP.declared(key));
      return this.sources.pathsDeclaring(key).length > 0;
    });
  }

  /** The calls of a name in each realm that counts for `viewer`. Undefined where more than `most` files have some. */
  callsOf(viewer: Unit, name: string, most: number): NamedCalls[] {
    return viewer.realmsSeen.map((realm) =>
      this.#calls.get(`${realm} ${most}`, name, () => {
        this.lookups.note(LOOKUP.calls(realm, name));
        const [callers, takers] = [FACT_KEY.called(name), FACT_KEY.handedOn(name)].map((key) =>
          this.#declaring(realm, key, most),
        );
        return {
          calls: callers?.flatMap((unit) => unit.uses.calls.get(name) ?? []),
          handedOnIn: takers?.filter((unit) => unit.uses.handedOn.has(name)),
        };
      }),
    );
  }

  /** It notes no look-up, so no stored answer may depend on it. */
  productCallsOf(name: string): Call[] {
    const units = this.#declaring("product", FACT_KEY.called(name), Infinity) ?? [];
    return units.flatMap((unit) => unit.uses.calls.get(name) ?? []);
  }

  /** `object.name = value`, where the object is not a method's own. */
  attributeStores(viewer: Unit, name: string): PlacedStore[] {
    return viewer.realmsSeen.flatMap((realm) =>
      this.#attributeStores.get(realm, name, () => {
        this.lookups.note(LOOKUP.attributeStores(realm, name));
        const writers = this.#declaring(realm, FACT_KEY.assignedOutside(name), Infinity) ?? [];
        return writers.flatMap((unit) => unit.stores.byAttribute.get(name) ?? []);
      }),
    );
  }

  /** `name[key] = value`, `object.name.append(value)` and the like. */
  itemStores(viewer: Unit, name: string): PlacedStore[] {
    return viewer.realmsSeen.flatMap((realm) =>
      this.#itemStores.get(realm, name, () => {
        this.lookups.note(LOOKUP.itemStores(realm, name));
        const writers = this.#declaring(realm, FACT_KEY.filled(name), Infinity) ?? [];
        return writers.flatMap((unit) => unit.stores.byContainer.get(name) ?? []);
      }),
    );
  }

  #countsMoreThan(most: number): boolean {
    let functions = 0;
    return this.sources.paths.some((path) => {
      const symbols = this.#realmOf(path) === "product" ? this.sources.file(path)?.symbols : undefined;
      for (const { kind } of symbols ?? []) if (kind === "function") functions++;
      return functions > most;
    });
  }

  #realmOf(path: string): Realm {
    return remembered(this.#realms, path, () => realmOf(path));
  }

  /** Undefined if there are more than `most`, which takes no file's detail to find out. */
  #declaring(realm: Realm, key: string, most: number): Unit[] | undefined {
    const paths = this.sources.pathsDeclaring(key).filter((path) => this.#realmOf(path) === realm);
    return paths.length > most ? undefined : this.unitsAt(paths);
  }
}
