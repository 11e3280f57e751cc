// Tells whether two versions of a symbol or of a binding differ, and how.

import type { Agent, AgentBinding, Options } from "../../frameworks/agents/model.ts";
import type { Region } from "../../frameworks/agents/trace/terms.ts";
import type { Change } from "../../git/types.ts";
import type { Grammars } from "../../languages/grammars.ts";
import { remembered } from "../../support/collections.ts";
import type { Side, SideName, Sides } from "../side.ts";
import { conditionsOn } from "./conditions.ts";
import { type ReadOptions, readOptions } from "./options.ts";
import { ReboundNames } from "./rebound.ts";
import { Shapes } from "./shapes.ts";

/** Something as each side has it. */
export type Both<Value> = Readonly<Record<SideName, Value>>;

export class Versions {
  readonly rebound: ReboundNames;
  readonly #sides: Sides;
  readonly #shapes: Both<Shapes>;
  readonly #options = new Map<Options, ReadOptions>();

  constructor(change: Change, sides: Sides, grammars: Grammars) {
    const shapesOf = ({ graph, code }: Side): Shapes => new Shapes(graph.snapshot, code, grammars);
    this.rebound = new ReboundNames(change, sides);
    this.#sides = sides;
    this.#shapes = { base: shapesOf(sides.base), head: shapesOf(sides.head) };
  }

  /** Whether the syntax of these functions, classes or assignments differs. */
  differ(regionsOn: (side: SideName) => readonly Region[]): boolean {
    return (
      differs((side) => regionsOn(side).map((region) => this.#shapes[side].textOf(region))) &&
      differs((side) => regionsOn(side).map((region) => this.#shapes[side].spellingOf(region)))
    );
  }

  optionsOf(side: SideName, binding: AgentBinding): ReadOptions[] {
    const read = (options: Options) => () => readOptions(this.#sides[side].code, this.#shapes[side], options);
    return binding.options.map((options) => remembered(this.#options, options, read(options)));
  }

  /** Undefined when the agent has the same on both sides. */
  differenceBetween(agents: Both<Agent>, bindings: Both<readonly AgentBinding[]>): string | undefined {
    if (this.differ((side) => bindings[side].flatMap(({ definitions }) => definitions)))
      return "Its definition changed.";
    if (this.differ((side) => bindings[side].flatMap(({ schemas }) => schemas)))
      return "The type of a parameter changed.";
    const options = (side: SideName) => bindings[side].flatMap((binding) => this.optionsOf(side, binding));
    if (differs((side) => options(side).flatMap(({ spelling }) => spelling || []))) return "Its options changed.";
    const name = bindings.head
      .flatMap(({ functions }) => functions)
      .map((symbol) => this.rebound.usedBy(symbol))
      .find(Boolean);
    if (name) return `It uses ${name}, which is now imported from elsewhere.`;

    const isTouched = (side: SideName): boolean =>
      bindings[side].some(({ mentions }) => mentions.some(({ unit }) => this.#sides[side].changed.includes(unit.path)));
    const conditions = (side: SideName) => [
      conditionsOn(this.#sides[side].code, this.#shapes[side], agents[side], bindings[side]),
    ];
    const hasNewCondition = (isTouched("base") || isTouched("head")) && differs(conditions);
    return hasNewCondition ? "The condition under which it is bound changed." : undefined;
  }
}

/** As sets. */
function differs(textsOn: (side: SideName) => readonly string[]): boolean {
  const [old, now] = [new Set(textsOn("base")), new Set(textsOn("head"))];
  return old.size !== now.size || [...old].some((text) => !now.has(text));
}
