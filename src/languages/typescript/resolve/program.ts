// The files of one snapshot, and the questions that go to all of them.
import { remembered } from "../../../support/collections.ts";
import type { Lookups, Tracked } from "../../lookups.ts";
import type { Sources } from "../../resolver.ts";
import { FACT_KEY, type TypeScriptDetail } from "../detail.ts";
import type { Catalog } from "./catalog.ts";
import { LOOKUP } from "./keys.ts";
import { Modules } from "./modules.ts";
import { Unit } from "./unit.ts";

export class Program {
  readonly sources: Sources<TypeScriptDetail>;
  readonly lookups: Lookups;
  readonly catalog: Catalog;
  readonly modules: Modules;
  /** How many terms have been loaded. */
  size = 0;
  readonly #paths = new Map<string, readonly string[]>();
  readonly #hasCode = new Map<string, Tracked<boolean>>();
  readonly #units = new Map<string, Unit | undefined>();

  constructor(sources: Sources<TypeScriptDetail>, lookups: Lookups, catalog: Catalog) {
    this.sources = sources;
    this.lookups = lookups;
    this.catalog = catalog;
    this.modules = new Modules(sources, lookups);
  }

  unit(path: string): Unit | undefined {
    return remembered(this.#units, path, () => {
      const file = this.sources.file(path);
      if (!file) return undefined;
      const unit = new Unit(file, this.lookups);
      this.size += unit.rows.size;
      return unit;
    });
  }

  /** Whether a member or an export of this name holds code in any file. */
  hasCode(name: string): boolean {
    return this.lookups.memo(this.#hasCode, name, () => {
      this.lookups.note(LOOKUP.any(FACT_KEY.code(name)));
      return this.#pathsWith(FACT_KEY.code(name)).length > 0;
    });
  }

  /** For one of `FACT_KEY`. */
  pathsWith(key: string): readonly string[] {
    this.lookups.note(LOOKUP.all(key));
    return this.#pathsWith(key);
  }

  #pathsWith(key: string): readonly string[] {
    return remembered(this.#paths, key, () => this.sources.pathsDeclaring(key));
  }

  release(): void {
    for (const path of this.#units.keys()) this.sources.file(path)?.release?.();
    this.lookups.forget();
  }
}
