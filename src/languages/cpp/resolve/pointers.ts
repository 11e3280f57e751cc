// Follows functions as values, back from a pointer through fields, globals, parameters and results.
import { remembered } from "../../../support/collections.ts";
import type { Confidence, Summary } from "../../resolver.ts";
import { MAX_PLACES } from "./budgets.ts";
import type { Answers } from "./memo.ts";
import type { Entity } from "./names/entity.ts";
import type { CppProgram } from "./program.ts";
import { isDirect, type ValueOrigin } from "./types/type.ts";

/** The flow is blind to which object or caller a value belongs to. With more candidates than this, each is a guess. */
const MAX_SURE_TARGETS = 3;
/** Before the id of a function itself, as opposed to a place that holds one. */
const FUNCTION = "function ";
/** The same for a lambda: its `ValueOrigin.lambda`, and the id or slot. */
const LAMBDA = /^lambda (\w+) (.*)/s;

/** A field's name and id. All fields of one name share a key, for the code that knows no more and gives no id. */
const FIELD = /^(field \S+) (.*)/s;

/** Where a value came from, and the id of the field that it went into. */
type Stored = readonly [source: string, field: string];

/** A target that is text is a slot. */
type Targets = readonly (readonly [target: Entity | string, confidence: Confidence, lambda?: string])[];

export class Pointers {
  readonly #program: CppProgram;
  readonly #stored: Answers<string, readonly Stored[]> = new Map();
  readonly #targets: Answers<string, Targets> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** Says that a value is stored or passed. */
  summaryOf(from: ValueOrigin, into: ValueOrigin): Summary {
    const [key, field] = placeOf(this.#textOf(into));
    return { key, value: [this.#textOf(from), field] satisfies Stored };
  }

  /** It reads summaries, unless all the origins are functions. What is passed to the `covered` function is left out. */
  targetsOf(origins: readonly ValueOrigin[], covered?: string): Targets {
    const start = origins.map((origin) => this.#textOf(origin));
    return this.#program.memo.outermost(this.#targets, [covered, ...start].join("\n"), () =>
      this.#trace(start, covered),
    );
  }

  /** Only a function that is stored straight into the pointer can be better than a guess. */
  #trace(start: readonly string[], covered: string | undefined): Targets {
    const { catalog, linker, memo } = this.#program;
    const functions: { id: string; hops: number; lambda?: string }[] = [];
    const hopsTo = new Map(start.map((text) => [text, 0]));
    let followed = 0;
    for (const [text, hops] of hopsTo) {
      if (covered !== undefined && text.replace(/^\d+ /, "") === covered) continue;
      const [, lambda, id] = LAMBDA.exec(text) ?? [];
      if (id) functions.push({ id, hops, lambda });
      else if (text.startsWith(FUNCTION)) functions.push({ id: text.slice(FUNCTION.length), hops });
      else if (++followed > MAX_PLACES) memo.exhaust("places");
      else for (const [source, length] of this.#sourcesOf(text)) remembered(hopsTo, source, () => hops + length);
    }
    const areFew = functions.filter(({ lambda }) => !isHolder(lambda)).length <= MAX_SURE_TARGETS;
    return functions.flatMap(({ id, hops, lambda }): Targets => {
      const confidence = hops === 0 || (hops === 1 && areFew) ? "dispatch" : "guess";
      if (lambda === "overrides") return [[id, confidence, lambda]];
      const entity = catalog.withId(id);
      if (!entity) return [];
      // Only some of the holder's lines are the lambda's.
      if (isHolder(lambda)) return [[entity, "guess", lambda]];
      return linker.definitionsOf(entity).map((definition) => [definition, confidence, lambda]);
    });
  }

  /** A step by a field's name alone counts double, which makes it a guess. */
  #sourcesOf(place: string): (readonly [source: string, length: number])[] {
    const { catalog, memo } = this.#program;
    const [key, wanted] = placeOf(place);
    const stored = memo.outermost(this.#stored, key, () =>
      catalog.sources.summaries(key).map(({ value }) => value as Stored),
    );
    const isField = FIELD.test(place);
    const named = isField ? stored.filter(([, field]) => !field || !wanted) : [];
    const own = isField && !wanted ? [] : stored.filter(([, field]) => field === wanted);
    return [...own.map(([source]) => [source, 1] as const), ...named.map(([source]) => [source, 2] as const)];
  }

  #textOf(origin: ValueOrigin): string {
    const { entity, parameter = "value", slot = this.#program.catalog.idOf(entity) } = origin;
    const isBody = origin.lambda !== undefined && origin.lambda !== "pointer";
    if (origin.field) return `field ${origin.field} `;
    if (entity.symbol.kind === "field" && parameter === "value" && !isBody)
      return `field ${entity.symbol.name} ${slot}`;
    if (isBody) return `lambda ${origin.lambda} ${slot}`;
    return isDirect(origin) ? FUNCTION + slot : `${parameter} ${slot}`;
  }
}

function placeOf(text: string): [key: string, field: string] {
  const [, name = text, field = ""] = FIELD.exec(text) ?? [];
  return [`stored ${name}`, field];
}

function isHolder(lambda: string | undefined): boolean {
  return lambda === "holder" || lambda === "template";
}
