// What a symbol's code does to code elsewhere: the functions it stores or passes, and the templates it instantiates.
import { remembered } from "../../../support/collections.ts";
import { spelling } from "./mentions.ts";
import { type CppFile, type Entity, isMacro } from "./names/entity.ts";
import type { Origin, Type } from "./types/type.ts";
import type { Walks } from "./walk/walks.ts";

export interface Survey {
  readonly user: Entity;
  readonly flows: readonly { readonly from: Origin; readonly into: Origin }[];
  /** The user's own template parameters may appear in `args`. */
  readonly uses: readonly { readonly template: Entity; readonly args: readonly Type[] }[];
}

export class Surveys {
  readonly #walks: Walks;
  readonly #surveys = new Map<Entity, Survey>();

  constructor(walks: Walks) {
    this.#walks = walks;
  }

  /** Of the symbols in these files that spell one of the words. */
  mentioning(words: Iterable<string>, files: readonly CppFile[]): Survey[] {
    return this.of(spelling(words, files));
  }

  of(users: readonly Entity[]): Survey[] {
    return users
      .filter((user) => !isMacro(user))
      .map((user) => remembered(this.#surveys, user, () => this.#survey(user)));
  }

  #survey(user: Entity): Survey {
    const flows: Survey["flows"][number][] = [];
    const uses: Survey["uses"][number][] = [];
    this.#walks.walk(user, {
      flow(origins, into) {
        for (const from of origins) flows.push({ from, into });
      },
      instantiation: (template, args) => uses.push({ template, args }),
    });
    return { user, flows, uses };
  }
}
