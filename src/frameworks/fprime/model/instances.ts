// The instances of a model, including those that a topology names but the repository does not define.

import type { FppExpression } from "../../../languages/fpp/members.ts";
import { lastPartOf, qualify } from "../../../languages/fpp/names.ts";
import { remembered } from "../../../support/collections.ts";
import type { Component } from "./components.ts";
import {
  type Definitions,
  fullNameOf,
  type MemberPlacement,
  type ModelPlace,
  ofKind,
  type Placed,
} from "./definitions.ts";

export interface ComponentInstance {
  readonly name: string;
  /** Its definition or, failing that, its first mention. */
  readonly place: ModelPlace;
  readonly definition?: Placed<"instanceDefinition">;
  /** Absent when the instance is opaque: its component is not in the repository. */
  readonly component?: Component;
  readonly phases: Phase[];
}

/** C++ that replaces what the autocoder would write for one instance in one step of set-up or tear-down. */
export interface Phase extends Placed<"phase"> {
  readonly step: PhaseName;
}

/** In the order of `Fpp.ToCpp.Phases`, so that the index is the number. */
const PHASES = [
  "configConstants",
  "configObjects",
  "instances",
  "initComponents",
  "configComponents",
  "regCommands",
  "readParameters",
  "loadParameters",
  "startTasks",
  "stopTasks",
  "freeThreads",
  "tearDownComponents",
  "deinitComponents",
] as const;
export type PhaseName = (typeof PHASES)[number];

export class ComponentInstances {
  readonly #definitions: Definitions;
  readonly #defined = new Map<Placed, ComponentInstance>();
  readonly #undefinedByName = new Map<string, ComponentInstance>();

  constructor(definitions: Definitions, components: ReadonlyMap<Placed, Component>) {
    this.#definitions = definitions;
    for (const definition of definitions.all("instanceDefinition")) {
      const found = definitions.find("component", definition.component, definition);
      const phases = ofKind(definitions.membersOf(definition), "phase").flatMap((phase) => this.#resolvePhase(phase));
      const component = found && components.get(found);
      this.#defined.set(definition, { name: fullNameOf(definition), place: definition, definition, component, phases });
    }
    for (const phase of definitions.loosePhases) {
      this.find(phase.instance ?? "", phase)?.phases.push(...this.#resolvePhase(phase));
    }
  }

  all(): ComponentInstance[] {
    return [...this.#defined.values(), ...this.#undefinedByName.values()];
  }

  find(name: string, user: MemberPlacement): ComponentInstance | undefined {
    const definition = this.#definitions.find("instanceDefinition", name, user);
    return definition && this.#defined.get(definition);
  }

  /** A name without a definition gives an opaque instance. A bare one is taken to be in `module`. */
  findOrAssume(name: string, user: MemberPlacement & ModelPlace, module: string): ComponentInstance {
    const bound = this.#definitions.argumentFor(name, user);
    if (typeof bound?.argument === "string") return this.findOrAssume(bound.argument, bound.site, bound.site.scope);
    const assumedName = name.includes(".") ? name.replace(/^\./, "") : qualify(module, name);
    const assume = (): ComponentInstance => ({ name: assumedName, place: user, phases: [] });
    return this.find(name, user) ?? remembered(this.#undefinedByName, assumedName, assume);
  }

  /** The enumeration of phases is part of the framework, and may be absent, so its names count by themselves. */
  #resolvePhase(phase: Placed<"phase">): Phase[] {
    const seen = new Set<Placed>();
    let value: FppExpression | undefined = phase.name;
    let user: MemberPlacement = phase;
    while (typeof value === "string") {
      const written: string = value;
      const bound = this.#definitions.argumentFor(written, user);
      if (bound) {
        [value, user] = [bound.argument, bound.site];
        continue;
      }
      const step = PHASES[Number(written)] ?? PHASES.find((name) => name === lastPartOf(written));
      if (step) return [{ ...phase, step }];
      const constant = this.#definitions.find("constant", written, user);
      if (!constant || seen.has(constant)) break;
      seen.add(constant);
      [value, user] = [constant.value, constant];
    }
    // Code in an unknown phase still runs at some point of the set-up.
    return [{ ...phase, step: "configComponents" }];
  }
}
