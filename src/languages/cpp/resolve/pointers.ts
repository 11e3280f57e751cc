// Follows functions as values through fields, globals, parameters and results: back from a pointer, and on to its readers.
import { remembered, unique } from "../../../support/collections.ts";
import type { Confidence } from "../../resolver.ts";
import { type Code, keys, someCode } from "../detail.ts";
import { ANY_LIST, pathsMentioning, spelling, wordsFor } from "./mentions.ts";
import type { Entity } from "./names/entity.ts";
import { isHeader } from "./names/includes.ts";
import type { Program } from "./program.ts";
import type { Survey, Surveys } from "./survey.ts";
import { isDirect, type Origin } from "./types/type.ts";

/** How many places a value is followed through. */
const MAX_PLACES = 64;
/** The flow is blind to which object or caller a value belongs to. With more candidates than this, each is a guess. */
const MAX_SURE_TARGETS = 3;

export class Pointers {
  readonly #program: Program;
  readonly #surveys: Surveys;
  readonly #stored = new Map<string, readonly Origin[]>();
  readonly #spread = new Map<string, { paths: readonly string[]; places: readonly Origin[] }>();

  constructor(program: Program, surveys: Surveys) {
    this.#program = program;
    this.#surveys = surveys;
  }

  /** Only a function that is stored straight into the pointer can be better than a guess. */
  targets(origins: readonly Origin[]): [target: Entity, confidence: Confidence][] {
    const functions: { entity: Entity; hops: number }[] = [];
    const places = new Map(origins.map((origin) => [keyOf(origin), { origin, hops: 0 }]));
    let followed = 0;
    for (const { origin, hops } of places.values()) {
      if (isDirect(origin)) functions.push({ entity: origin.entity, hops });
      else if (++followed <= MAX_PLACES) {
        for (const source of this.#storedInto(origin))
          remembered(places, keyOf(source), () => ({ origin: source, hops: hops + 1 }));
      }
    }
    const areFew = functions.length <= MAX_SURE_TARGETS;
    return functions.map(({ entity, hops }) => [entity, hops === 0 || (hops === 1 && areFew) ? "dispatch" : "guess"]);
  }

  /** The files that read a place where a function may have been put. Undefined if those places are too many. */
  pathsReading(target: Entity): string[] | undefined {
    const places = new Map(this.#placesTaking(target).map((place) => [keyOf(place), place]));
    const paths: (readonly string[])[] = [];
    for (const place of places.values()) {
      if (places.size > MAX_PLACES) return undefined;
      const next = this.#readersOf(place);
      paths.push(next.paths);
      for (const each of next.places) places.set(keyOf(each), each);
    }
    return paths.flat();
  }

  #placesTaking({ symbol: { name } }: Entity): Origin[] {
    const { catalog } = this.#program;
    const words = wordsFor(catalog, name);
    const users = spelling(words, catalog.filesAt(pathsMentioning(catalog, words)));
    // Few symbols do more with a function than call it, and only those need a walk.
    return this.#surveys
      .of(users.filter((user) => words.size > 1 || takesAsValue(user, name)))
      .flatMap(({ flows }) =>
        flows.filter(({ from }) => from.parameter === undefined && from.entity.symbol.name === name),
      )
      .map(({ into }) => into);
  }

  #readersOf(place: Origin): { paths: readonly string[]; places: readonly Origin[] } {
    const { catalog } = this.#program;
    const { entity, parameter } = place;
    return remembered(this.#spread, keyOf(place), () => {
      const words = typeof parameter === "number" ? undefined : wordsFor(catalog, entity.symbol.name);
      const paths = words ? pathsMentioning(catalog, words) : [entity.file.path];
      const surveys = words ? this.#surveys.mentioning(words, catalog.filesAt(paths)) : this.#surveys.of([entity]);
      return {
        paths,
        places: surveys.flatMap(({ flows }) => flows.filter(({ from }) => isSame(from, place))).map(({ into }) => into),
      };
    });
  }

  #storedInto(place: Origin): readonly Origin[] {
    return remembered(this.#stored, keyOf(place), () => {
      const flows = this.#surveysStoringInto(place).flatMap((survey) => survey.flows);
      return flows.filter(({ into }) => isSame(into, place)).map(({ from }) => from);
    });
  }

  #surveysStoringInto({ entity, parameter }: Origin): Survey[] {
    if (parameter === "result") return this.#surveys.of([entity]);
    const { catalog } = this.#program;
    const { name, visibility } = entity.symbol;
    const words = wordsFor(catalog, name);
    const isLocal = visibility === "internal" && !isHeader(entity.file.path);
    const filesOf = (each: Iterable<string>) => (isLocal ? [] : catalog.filesAt(pathsMentioning(catalog, each)));
    if (parameter !== undefined) return this.#surveys.mentioning(words, unique([entity.file, ...filesOf(words)]));

    const macros = [...words].slice(1);
    const assigning = isLocal ? [] : catalog.filesWith(keys.storesInto(name));
    // A list can fill a field without naming it, but then its file names the class.
    const listing = entity.parent ? filesOf([entity.parent.symbol.name.replace(/\$type$/, "")]) : [];
    return this.#surveys.mentioning(
      [...words, ANY_LIST],
      unique([entity.file, ...assigning, ...filesOf(macros), ...listing]),
    );
  }
}

/** Whether a name occurs other than as what a call calls. */
function takesAsValue({ declaration }: Entity, name: string): boolean {
  const callees = new Set<Code>();
  return someCode(declaration.code ?? [], (code) => {
    if (code[0] === "call") callees.add(code[1]);
    const written = code[0] === "name" ? code[1] : code[0] === "member" ? code[3] : "";
    return !callees.has(code) && written.includes(name);
  });
}

function isSame(a: Origin, b: Origin): boolean {
  return a.entity === b.entity && a.parameter === b.parameter;
}

function keyOf({ entity, parameter }: Origin): string {
  return `${entity.file.path}\n${entity.symbol.index}\n${parameter}`;
}
