// Finds the functions that a pointer may hold, by following values back through fields, globals and parameters.
import type { Confidence } from "../../resolver.ts";
import { keys } from "../detail.ts";
import { type CppFile, type Entity, isFunction } from "./catalog.ts";
import { append, cached } from "./memo.ts";
import type { Observer } from "./observer.ts";
import type { Program } from "./program.ts";
import type { Origin } from "./types.ts";

/** How many places a value is followed back through. */
const MAX_PLACES = 64;

export class Pointers {
  private readonly program: Program;
  private readonly walk: (entity: Entity, observer: Observer) => void;
  /** For each file, the values that its code stores, by the place that receives them. */
  private readonly flows = new Map<CppFile, Map<string, Origin[]>>();
  private readonly stored = new Map<string, readonly Origin[]>();

  constructor(program: Program, walk: (entity: Entity, observer: Observer) => void) {
    this.program = program;
    this.walk = walk;
  }

  /** A function stored straight into the pointer is a `dispatch` target; one that came a longer way is a guess. */
  targets(origins: readonly Origin[]): Map<Entity, Confidence> {
    const targets = new Map<Entity, Confidence>();
    const places = new Map(origins.map((origin) => [keyOf(origin), { origin, hops: 0 }]));
    let followed = 0;
    for (const { origin, hops } of places.values()) {
      if (origin.parameter === undefined && isFunction(origin.entity))
        targets.set(origin.entity, hops > 1 ? "guess" : "dispatch");
      else if (++followed <= MAX_PLACES) {
        for (const source of this.storedInto(origin)) {
          if (!places.has(keyOf(source))) places.set(keyOf(source), { origin: source, hops: hops + 1 });
        }
      }
    }
    return targets;
  }

  /** Whether any of these files takes a function as a value and puts it somewhere. */
  isStoredBy(paths: Iterable<string>, target: Entity): boolean {
    const { catalog } = this.program;
    const { name } = target.symbol;
    return [...paths].some((path) => {
      const file = catalog.file(path);
      return (
        file &&
        [...this.flowsIn(file).values()]
          .flat()
          .some(({ entity, parameter }) => parameter === undefined && entity.symbol.name === name)
      );
    });
  }

  private storedInto(place: Origin): readonly Origin[] {
    const key = keyOf(place);
    return cached(this.stored, key, () =>
      this.filesStoringInto(place).flatMap((file) => this.flowsIn(file).get(key) ?? []),
    );
  }

  private filesStoringInto({ entity, parameter }: Origin): CppFile[] {
    const { catalog } = this.program;
    const { name, visibility } = entity.symbol;
    if (visibility === "internal" && entity.file.path.endsWith(".c")) return [entity.file];
    // A list can fill a field without naming it, but then it names the class.
    const word = parameter === undefined ? entity.parent?.symbol.name : name;
    const mentioning =
      word && /^\w+$/.test(word) ? catalog.sources.mentioning(word).flatMap((path) => catalog.file(path) ?? []) : [];
    return [
      ...new Set([
        entity.file,
        ...mentioning,
        ...(parameter === undefined ? catalog.filesWith(keys.storesInto(name)) : []),
      ]),
    ];
  }

  private flowsIn(file: CppFile): Map<string, Origin[]> {
    return cached(this.flows, file, () => {
      const flows = new Map<string, Origin[]>();
      const flow = (from: readonly Origin[], into: Origin) => {
        for (const origin of from) append(flows, keyOf(into), origin);
      };
      for (const entity of file.entities)
        if (entity.declaration.code && entity.symbol.kind !== "macro") this.walk(entity, { flow });
      return flows;
    });
  }
}

function keyOf({ entity, parameter }: Origin): string {
  return `${entity.file.path}\n${entity.symbol.index}\n${parameter}`;
}
