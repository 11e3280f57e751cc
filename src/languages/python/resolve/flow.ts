// The values of expressions and variables: a context-insensitive, field-based flow analysis that runs on demand.
import { remembered } from "../../../support/collections.ts";
import type { ExpressionId } from "../detail.ts";
import { Allocations } from "./allocations.ts";
import { Arguments } from "./arguments.ts";
import { Attributes } from "./attributes.ts";
import { CallFinder } from "./call-finder.ts";
import { Solver } from "./cells.ts";
import { Containers } from "./containers.ts";
import { Declarations } from "./declarations.ts";
import { Guesses } from "./guesses.ts";
import type { Hierarchy } from "./hierarchy.ts";
import { Memo } from "./memo.ts";
import type { Names, Referent } from "./names.ts";
import type { Program } from "./program.ts";
import { Results } from "./results.ts";
import type { Types } from "./types.ts";
import type { Binding, Definition, Unit } from "./unit.ts";
import { NONE_VALUE, SCALAR_VALUE, UNKNOWN_VALUE, type Value, ValuePool, type Values } from "./values.ts";

/** The layers below value flow. */
export interface Statics {
  readonly program: Program;
  readonly names: Names;
  readonly hierarchy: Hierarchy;
  readonly types: Types;
}

/** A `deep` flow follows every argument into its parameter; a `shallow` one only functions and classes given by name. */
export type Depth = "deep" | "shallow";

/** The most values that one expression may have. Past that, a deep flow has merged unrelated code into one set. */
const CAPACITY: Readonly<Record<Depth, number>> = { deep: 160, shallow: 2048 };

/** The rules are spread over the parts below, which reach each other through this object. */
export class Flow implements Statics {
  readonly program: Program;
  readonly names: Names;
  readonly hierarchy: Hierarchy;
  readonly types: Types;
  readonly depth: Depth;
  readonly pool = new ValuePool();
  readonly nothing: Values;
  readonly allocations = new Allocations(this);
  readonly arguments = new Arguments(this);
  readonly attributes = new Attributes(this);
  readonly callers = new CallFinder(this);
  readonly containers = new Containers(this);
  readonly declarations = new Declarations(this);
  readonly guesses = new Guesses(this);
  readonly results = new Results(this);
  /** How many answers have been "unknown" only because there were too many values. */
  overflows = 0;
  readonly #solver: Solver<Value>;
  readonly #expressions = new Memo<Unit, ExpressionId, Values>();
  readonly #variables = new Map<Binding, Values>();
  readonly #constants = new Map<Value, Values>();

  constructor({ program, names, hierarchy, types }: Statics, depth: Depth) {
    this.program = program;
    this.names = names;
    this.hierarchy = hierarchy;
    this.types = types;
    this.depth = depth;
    this.#solver = new Solver(CAPACITY[depth]);
    this.nothing = this.cell(() => {});
  }

  /** The final answer. Rules use `of` instead. */
  valuesOf(unit: Unit, id: ExpressionId): Value[] {
    return this.solve(this.of(unit, id));
  }

  solve(values: Values): Value[] {
    const solved = this.#solver.solve(values);
    if (!solved) this.overflows++;
    return solved ? [...solved] : [UNKNOWN_VALUE];
  }

  cell(rule: (out: Values) => void): Values {
    return this.#solver.cell(rule);
  }

  union(parts: () => readonly Values[]): Values {
    return this.cell((out) => {
      for (const part of parts()) out.include(part);
    });
  }

  just(value: Value): Values {
    return remembered(this.#constants, value, () => this.cell((out) => out.add(value)));
  }

  of(unit: Unit, id: ExpressionId): Values {
    return this.#expressions.get(unit, id, () => this.#cellFor(unit, id));
  }

  variable(binding: Binding): Values {
    return remembered(this.#variables, binding, () =>
      this.cell((out) => {
        const { unit } = binding.home;
        if (this.declarations.settles(out, unit, binding.annotation)) return;
        const assigned = this.declarations.constrained(out, unit, binding.annotation);
        for (const value of binding.values) this.of(unit, value).each(assigned);
        if (binding.symbols) this.attributes.assignedElsewhere(binding.home, binding.name).each(assigned);
        if (binding.symbols && binding.home.scope.kind === "class") this.arguments.forField(binding).each(assigned);
      }),
    );
  }

  ofReferents(referents: readonly Referent[]): Values {
    const cells = referents.map((referent) => {
      if (referent.kind === "binding") return this.variable(referent.binding);
      return this.just(
        referent.kind === "module" ? this.pool.module(referent.stem) : this.pool.library("named", referent.name),
      );
    });
    return cells.length > 1 ? this.union(() => cells) : (cells[0] ?? this.just(UNKNOWN_VALUE));
  }

  /** Looks at no other expression until the cell is needed, so that long chains take no stack. */
  #cellFor(unit: Unit, id: ExpressionId): Values {
    const expression = unit.expression(id);
    const { containers } = this;
    const through = (object: ExpressionId, step: (value: Value) => Values) =>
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
          const dotted = value.kind === "library" && value.form === "named" ? `${value.name}.${expression.name}` : "";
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
        return this.cell((out) => this.results.includeCall(out, { ...expression, unit, id }));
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
  #ofDefinition(definition: Definition, decorations: readonly ExpressionId[]): Values {
    if (definition.scope.kind === "class") return this.just(this.pool.object("class", definition, false));
    return this.cell((out) => {
      out.add(this.pool.function(definition));
      for (const decoration of decorations) {
        this.of(definition.unit, decoration).each((result) => {
          if (result.kind === "instance" || (result.kind === "function" && isReplacement(result.definition)))
            out.add(result);
        });
      }
    });
  }
}

/** A decorator that hands its argument back seems to return every function it was ever applied to. Those are not it. */
function isReplacement({ scope, parent }: Definition): boolean {
  return !scope.decorators || parent?.scope.kind === "function";
}
