// Finds the functions that a pointer may hold, by following values back through fields, globals and parameters.
import { remembered } from "../../../collections.ts";
import type { Confidence } from "../../resolver.ts";
import { keys } from "../detail.ts";
import type { Catalog } from "./names/catalog.ts";
import { type CppFile, type Entity, isFunction } from "./names/entity.ts";
import { isHeader } from "./names/includes.ts";
import { keyOf, type Surveys } from "./survey.ts";
import type { Origin } from "./types/type.ts";

/** How many places a value is followed back through. */
const MAX_PLACES = 64;
/** The flow is blind to which object or caller a value belongs to. With more candidates than this, each is a guess. */
const MAX_SURE_TARGETS = 3;

export class Pointers {
  private readonly catalog: Catalog;
  private readonly surveys: Surveys;
  private readonly stored = new Map<string, readonly Origin[]>();

  constructor(catalog: Catalog, surveys: Surveys) {
    this.catalog = catalog;
    this.surveys = surveys;
  }

  /** Only a function that is stored straight into the pointer can be better than a guess. */
  targets(origins: readonly Origin[]): [target: Entity, confidence: Confidence][] {
    const functions: { entity: Entity; hops: number }[] = [];
    const places = new Map(origins.map((origin) => [keyOf(origin), { origin, hops: 0 }]));
    let followed = 0;
    for (const { origin, hops } of places.values()) {
      if (isFunctionItself(origin)) functions.push({ entity: origin.entity, hops });
      else if (++followed <= MAX_PLACES) {
        for (const source of this.storedInto(origin))
          remembered(places, keyOf(source), () => ({ origin: source, hops: hops + 1 }));
      }
    }
    const areFew = functions.length <= MAX_SURE_TARGETS;
    return functions.map(({ entity, hops }) => [entity, hops === 0 || (hops === 1 && areFew) ? "dispatch" : "guess"]);
  }

  /** Whether any of these files takes a function of this name as a value and puts it somewhere. */
  isStoredBy(paths: Iterable<string>, name: string): boolean {
    return this.catalog.filesAt(paths).some((file) => {
      const stored = [...this.surveys.of(file).flows.values()].flat();
      return stored.some((origin) => isFunctionItself(origin) && origin.entity.symbol.name === name);
    });
  }

  private storedInto(place: Origin): readonly Origin[] {
    const key = keyOf(place);
    return remembered(this.stored, key, () =>
      this.filesStoringInto(place).flatMap((file) => this.surveys.of(file).flows.get(key) ?? []),
    );
  }

  private filesStoringInto({ entity, parameter }: Origin): readonly CppFile[] {
    const { catalog } = this;
    const { name, visibility } = entity.symbol;
    if (visibility === "internal" && !isHeader(entity.file.path)) return [entity.file];
    // A list can fill a field without naming it, but then its file names the class.
    const word = parameter === undefined ? entity.parent?.symbol.name : name;
    const mentioning = word && /^\w+$/.test(word) ? catalog.filesAt(catalog.sources.mentioning(word)) : [];
    const assigning = parameter === undefined ? catalog.filesWith(keys.storesInto(name)) : [];
    return [...new Set([entity.file, ...mentioning, ...assigning])];
  }
}

function isFunctionItself({ entity, parameter }: Origin): boolean {
  return parameter === undefined && isFunction(entity);
}
