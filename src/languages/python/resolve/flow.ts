// The values of expressions and variables: a context-insensitive, field-based flow analysis that runs on demand.
//
// The exact flow follows values wherever they go. In a large program that ties most of the code into one knot, on all
// of which every answer rests. A bounded flow has a budget instead: a step into another function spends some, and a
// step into many at once spends more. There is one `Flow` for each amount that can be left, so that a value does not
// depend on who asked for it first.
import { remembered } from "../../../support/collections.ts";
import { Cell, Solver } from "../../cells.ts";
import type { ExpressionId } from "../detail.ts";
import { Allocations } from "./allocations.ts";
import { ParameterValues } from "./arguments.ts";
import { Attributes } from "./attributes.ts";
import type { CallFinder } from "./call-finder.ts";
import { placed } from "./calls.ts";
import { Containers } from "./containers.ts";
import { DeclaredValues } from "./declarations.ts";
import type { ClassHierarchy } from "./hierarchy.ts";
import type { Evident } from "./libraries/evident.ts";
import type { Lineages } from "./lineage.ts";
import type { Names, Referent } from "./names.ts";
import { TrackedPairMap } from "./pair-map.ts";
import { MAX_USES, type PythonProgram } from "./program.ts";
import { Results } from "./results.ts";
import type { EdgeTarget } from "./targets.ts";
import type { Types } from "./types.ts";
import type { BoundVariable, Definition, Unit } from "./unit.ts";
import {
  type AbstractValue,
  CUT_VALUE,
  NONE_VALUE,
  SCALAR_VALUE,
  UNKNOWN_VALUE,
  type ValueCell,
  ValuePool,
} from "./values.ts";

/** The layers below value flow. */
export interface Statics {
  readonly program: PythonProgram;
  readonly names: Names;
  readonly lineages: Lineages;
  readonly evident: Evident;
  readonly hierarchy: ClassHierarchy;
  readonly types: Types;
  readonly callers: CallFinder;
}

/** What a question to the bounded flow may spend. */
const BUDGET = 2;
/** A step costs one unit, and one more for each factor of this in the number of places that it leads to. */
const BRANCHING = 4;
/** The most values that one expression may have. */
const CAPACITY = { exact: 256, bounded: 16 };

/** The rules are spread over the parts below, which reach each other through this object. */
export class Flow implements Statics {
  readonly program: PythonProgram;
  readonly names: Names;
  readonly lineages: Lineages;
  readonly evident: Evident;
  readonly hierarchy: ClassHierarchy;
  readonly types: Types;
  readonly callers: CallFinder;
  readonly pool: ValuePool;
  readonly nothing: ValueCell;
  readonly allocations: Allocations;
  readonly arguments: ParameterValues;
  readonly attributes: Attributes;
  readonly containers: Containers;
  readonly declarations: DeclaredValues;
  readonly results: Results;
  /** Where each use of a value leads, because many sites use the same value in the same way. */
  readonly targets: TrackedPairMap<AbstractValue, string, readonly EdgeTarget[]>;
  readonly #solver: Solver<AbstractValue>;
  /** The flows with smaller budgets, by budget. Undefined in the exact flow. */
  readonly #poorer: readonly Flow[] | undefined;
  readonly #expressions: TrackedPairMap<Unit, ExpressionId, ValueCell>;
  readonly #variables = new Map<BoundVariable, ValueCell>();
  readonly #constants = new Map<AbstractValue, ValueCell>();

  static exact(statics: Statics): Flow {
    return new Flow(statics, new Solver(statics.program.lookups, CAPACITY.exact), new ValuePool(), undefined);
  }

  static bounded(statics: Statics): Flow {
    const solver = new Solver(statics.program.lookups, CAPACITY.bounded, [CUT_VALUE]);
    const pool = new ValuePool();
    const flows: Flow[] = [];
    while (flows.length < BUDGET) flows.push(new Flow(statics, solver, pool, [...flows]));
    return new Flow(statics, solver, pool, flows);
  }

  private constructor(
    statics: Statics,
    solver: Solver<AbstractValue>,
    pool: ValuePool,
    poorer: readonly Flow[] | undefined,
  ) {
    this.program = statics.program;
    this.names = statics.names;
    this.lineages = statics.lineages;
    this.evident = statics.evident;
    this.hierarchy = statics.hierarchy;
    this.types = statics.types;
    this.callers = statics.callers;
    this.pool = pool;
    this.#solver = solver;
    this.#poorer = poorer;
    this.#expressions = new TrackedPairMap(solver.lookups);
    this.targets = new TrackedPairMap(solver.lookups);
    this.nothing = this.cell(() => {});
    this.allocations = new Allocations(this);
    this.arguments = new ParameterValues(this);
    this.attributes = new Attributes(this);
    this.containers = new Containers(this);
    this.declarations = new DeclaredValues(this);
    this.results = new Results(this);
  }

  /** How many cells it holds, with those of the poorer flows. */
  get size(): number {
    return this.#solver.size;
  }

  /** The most places in which it can go on at once. */
  get reach(): number {
    return this.#poorer ? (this.#poorer.length > 0 ? BRANCHING ** this.#poorer.length : 0) : MAX_USES;
  }

  /** The flow in which to go on in `width` other places. Undefined when the budget is spent. */
  beyond(width: number): Flow | undefined {
    if (!this.#poorer) return width <= MAX_USES ? this : undefined;
    let left = this.#poorer.length - 1;
    for (let places = BRANCHING; places < width; places *= BRANCHING) left--;
    return this.#poorer[left];
  }

  /** The same for a rule, whose cell is told when the budget is spent. */
  follow(out: ValueCell, width: number): Flow | undefined {
    const flow = this.beyond(width);
    if (!flow && width > 0) out.add(CUT_VALUE);
    return flow;
  }

  /** Whether code names the class to say what a library should fetch. */
  isRecord(definition: Definition): boolean {
    return this.hierarchy.modelsOf(definition).some(({ isRecord }) => isRecord);
  }

  /** The final answer. Rules use `of` instead. */
  valuesOf(unit: Unit, id: ExpressionId): readonly AbstractValue[] {
    return this.solve(this.of(unit, id));
  }

  solve(values: ValueCell): readonly AbstractValue[] {
    return this.#solver.solve(values);
  }

  cell(rule: (out: ValueCell) => void): ValueCell {
    return new Cell(this.#solver, this.#poorer?.length ?? 0, rule);
  }

  union(parts: () => readonly ValueCell[]): ValueCell {
    return this.cell((out) => {
      for (const part of parts()) out.include(part);
    });
  }

  just(value: AbstractValue): ValueCell {
    return remembered(this.#constants, value, () => this.cell((out) => out.add(value)));
  }

  of(unit: Unit, id: ExpressionId): ValueCell {
    return this.#expressions.get(unit, id, () => this.#cellFor(unit, id));
  }

  variable(variable: BoundVariable): ValueCell {
    return remembered(this.#variables, variable, () =>
      this.cell((out) => {
        const { unit } = variable.home;
        if (this.declarations.settles(out, unit, variable.annotation)) return;
        const assigned = this.declarations.constrained(out, unit, variable.annotation);
        for (const value of variable.values) this.of(unit, value).each(assigned);
        if (variable.symbols) this.attributes.assignedElsewhere(variable.home, variable.name).each(assigned);
        if (variable.symbols && variable.home.scope.kind === "class") this.arguments.forField(variable).each(assigned);
      }),
    );
  }

  ofReferents(referents: readonly Referent[]): ValueCell {
    const cells = referents.map((referent) => {
      if (referent.kind === "variable") return this.variable(referent.variable);
      return this.just(
        referent.kind === "module" ? this.pool.module(referent.stem) : this.pool.library("named", referent.name),
      );
    });
    return cells.length > 1 ? this.union(() => cells) : (cells[0] ?? this.just(UNKNOWN_VALUE));
  }

  /** Looks at no other expression until the cell is needed, so that long chains take no stack. */
  #cellFor(unit: Unit, id: ExpressionId): ValueCell {
    const expression = unit.expression(id);
    const { containers } = this;
    const through = (object: ExpressionId, step: (value: AbstractValue) => ValueCell) =>
      this.cell((out) => this.of(unit, object).each((value) => out.include(step(value))));
    switch (expression.kind) {
      case "unknown":
        return this.just(UNKNOWN_VALUE);
      case "none":
        return this.just(NONE_VALUE);
      case "scalar":
      case "literal":
      case "template":
        return this.just(SCALAR_VALUE);
      case "name":
      case "import":
        return this.ofReferents(this.names.referents(unit, id));
      case "parameter":
        return this.arguments.parameter(unit.definition(expression.scope), expression.index, id);
      case "definition":
        return this.#ofDefinition(unit.definition(expression.scope), expression.decorations ?? []);
      case "attribute":
        return through(expression.object, (value) => {
          // A dotted name grows only where it is written out, or `node = node.parent` would make names without end.
          const isPlain =
            value.kind === "library" && value.form === "named" && !this.attributes.isModelled(value, expression.name);
          const dotted = isPlain ? `${value.name}.${expression.name}` : "";
          const isWritten =
            dotted && this.names.denote(unit, id).some((one) => one.kind === "library" && one.name === dotted);
          return isWritten ? this.just(this.pool.library("named", dotted)) : this.attributes.of(value, expression.name);
        });
      case "item":
        return through(expression.object, (value) => containers.item(value, unit.literal(expression.keys[0])));
      case "slice":
        return through(expression.object, (value) => containers.slice(value));
      case "element":
      case "spread":
        return through(expression.object, (value) => containers.element(value));
      case "entered":
        return through(expression.object, (value) => containers.entered(value));
      case "unpacked":
        return through(expression.object, (value) => containers.unpacked(value, expression.index));
      case "call":
        return this.cell((out) => this.results.includeCall(out, placed(unit, id, expression)));
      case "display":
        return this.cell((out) => out.add(this.allocations.display(unit, id, expression)));
      case "either":
        return this.union(() => expression.options.map((option) => this.of(unit, option)));
      case "operation":
        return this.cell((out) => {
          const { operator, left, right } = expression;
          this.results.includeOperation(out, operator, this.of(unit, left), this.of(unit, right));
        });
      case "typed":
        return this.cell((out) => {
          if (this.declarations.settles(out, unit, expression.annotation)) return;
          this.of(unit, expression.value).each(this.declarations.constrained(out, unit, expression.annotation));
        });
    }
  }

  /** A decorated function is taken to be both itself and whatever of the repository's its decorators return. */
  #ofDefinition(definition: Definition, decorations: readonly ExpressionId[]): ValueCell {
    if (definition.scope.kind === "class") return this.just(this.pool.object("class", definition, false));
    return this.cell((out) => {
      out.add(this.pool.function(definition));
      for (const decoration of decorations) {
        this.of(definition.unit, decoration).each((result) => {
          const isWrapper = result.kind === "function" ? isReplacement(result.definition) : result.kind === "instance";
          if (isWrapper || result === CUT_VALUE) out.add(result);
        });
      }
    });
  }
}

/** A decorator that hands its argument back seems to return every function it was ever applied to. Those are not it. */
function isReplacement({ scope, parent }: Definition): boolean {
  return !scope.decorators || parent?.scope.kind === "function";
}
