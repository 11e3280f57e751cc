// What one file's code does to code elsewhere: the functions it stores or passes, and the templates it instantiates.
import { remembered } from "../../../collections.ts";
import { append } from "./memo.ts";
import type { CppFile, Entity } from "./names/entity.ts";
import type { Origin, Type } from "./types/type.ts";
import type { Observer } from "./walk/observer.ts";

export interface Survey {
  /** The values that are stored, by the `keyOf` the place that receives them. */
  readonly flows: ReadonlyMap<string, readonly Origin[]>;
  /** By the class template or function template that is used. */
  readonly uses: ReadonlyMap<Entity, readonly TemplateUse[]>;
}

export interface TemplateUse {
  /** Its own template parameters may appear in `args`. */
  readonly user: Entity;
  readonly args: readonly Type[];
}

export class Surveys {
  private readonly walk: (entity: Entity, observer: Observer) => void;
  private readonly surveys = new Map<CppFile, Survey>();

  constructor(walk: (entity: Entity, observer: Observer) => void) {
    this.walk = walk;
  }

  of(file: CppFile): Survey {
    return remembered(this.surveys, file, () => {
      const flows = new Map<string, Origin[]>();
      const uses = new Map<Entity, TemplateUse[]>();
      for (const user of file.entities) {
        if (user.symbol.kind === "macro") continue;
        this.walk(user, {
          flow(from, into) {
            for (const origin of from) append(flows, keyOf(into), origin);
          },
          instantiation: (template, args) => append(uses, template, { user, args }),
        });
      }
      return { flows, uses };
    });
  }
}

export function keyOf({ entity, parameter }: Origin): string {
  return `${entity.file.path}\n${entity.symbol.index}\n${parameter}`;
}
