// Tells whether two versions of a symbol or of a binding differ, and how.

import type { Comparison } from "../../change/comparison.ts";
import { reboundStarts } from "../../change/starts/rebound.ts";
import type { Start } from "../../change/starts/start.ts";
import { Cosmetics } from "../../change/statements.ts";
import type { Agent, AgentBinding, Options } from "../../frameworks/agents/model.ts";
import type { Region } from "../../frameworks/agents/trace/terms.ts";
import { Tracer } from "../../frameworks/agents/trace/tracer.ts";
import type { Grammars } from "../../languages/grammars.ts";
import { importStatementsIn } from "../../languages/python/code.ts";
import { python } from "../../languages/python/index.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { remembered } from "../../support/collections.ts";
import type { ScopeSide, SideName, Sides } from "../side.ts";
import { conditionsOn } from "./conditions.ts";
import { SwappedLibraries } from "./libraries.ts";
import { type ModelChoice, modelsOf } from "./models.ts";
import { type ReadOptions, readOptions } from "./options.ts";
import { Shapes } from "./shapes.ts";

/** Something as each side has it. */
export type Both<Value> = Readonly<Record<SideName, Value>>;

export class Versions {
  /** The untouched calls that have a new target, from the delta of the stored graph. */
  readonly rebound: readonly Start[];
  readonly libraries: SwappedLibraries;
  readonly #sides: Sides;
  readonly #shapes: Both<Shapes>;
  readonly #tracers: Both<Tracer>;
  readonly #options = new Map<Options, ReadOptions>();

  constructor(comparison: Comparison, sides: Sides, grammars: Grammars) {
    const shapesOf = ({ graph, code }: ScopeSide): Shapes => new Shapes(graph.snapshot, code, grammars);
    this.rebound = reboundStarts(comparison, new Cosmetics(comparison), [python]);
    this.libraries = new SwappedLibraries(comparison.change, sides);
    this.#sides = sides;
    this.#tracers = { base: new Tracer(sides.base.code), head: new Tracer(sides.head.code) };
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
    const read = (options: Options) => () => readOptions(this.#tracers[side], this.#shapes[side], options);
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
      .map((symbol) => this.libraries.usedBy(symbol) ?? this.#reimportedIn(symbol))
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

  /** Undefined when the agent runs on the same model on both sides. */
  modelChangeOf(agents: Both<Agent>): string | undefined {
    const modelsOn = (side: SideName): ModelChoice[] => modelsOf(this.#tracers[side], this.#shapes[side], agents[side]);
    const models = { base: modelsOn("base"), head: modelsOn("head") };
    if (!differs((side) => models[side].map(({ spelling }) => spelling))) return undefined;
    const [before, after] = [models.base, models.head].map((choices) => {
      const names = new Set(choices.map(({ name }) => name));
      return names.has(undefined) ? undefined : [...names].join(" or ") || "the default";
    });
    return before && after ? `It was ${before}, and is ${after}.` : "It is chosen or configured differently.";
  }

  /** What a symbol now calls because an import changed. Other causes lie in its callees, and give no row. */
  #reimportedIn(caller: CodeSymbol): string | undefined {
    const isImport = ({ path, line }: Start["anchor"]): boolean =>
      importStatementsIn(this.#sides.head.code.unit(path)).some((statement) => statement.line === line);
    return this.rebound.find(({ edge, anchor }) => edge?.caller === caller && isImport(anchor))?.symbol.name;
  }
}

/** As sets. */
function differs(textsOn: (side: SideName) => readonly string[]): boolean {
  const [old, now] = [new Set(textsOn("base")), new Set(textsOn("head"))];
  return old.size !== now.size || [...old].some((text) => !now.has(text));
}
