// The values of terms: a least fixpoint, computed on demand, without regard to the order of statements.

import { remembered } from "../../../support/collections.ts";
import { Overflow, Solver } from "../../cells.ts";
import { isTypeScriptTest } from "../conventions.ts";
import { BESIDE, type Call, type ClassTerm, FACT_KEY, ITSELF, NOTHING, type Shape, type TermId } from "../detail.ts";
import { libraryNameOf } from "../syntax.ts";
import { Calls } from "./calls.ts";
import { whenCollection } from "./collections.ts";
import { SUMMARY } from "./keys.ts";
import { Libraries } from "./libraries.ts";
import { Members } from "./members.ts";
import type { Program } from "./program.ts";
import type { Unit } from "./unit.ts";
import {
  type AbstractValue,
  ANYTHING,
  Frame,
  type Hole,
  type InstanceValue,
  isCallableType,
  OPAQUE,
  type ShapeValue,
  Values,
} from "./values.ts";

/** A larger set is given up, and so is all that follows from it. */
export const MAX_VALUES = 512;

export class Inference {
  readonly program: Program;
  readonly members = new Members(this);
  readonly calls = new Calls(this);
  readonly libraries = new Libraries(this);
  readonly #solver: Solver<AbstractValue>;
  readonly #roots = new Map<Unit, Frame>();
  readonly #holes = new Map<string, Hole>();
  readonly #singletons = new Map<AbstractValue, Values>();

  constructor(program: Program) {
    this.program = program;
    this.#solver = new Solver(program.lookups, MAX_VALUES);
  }

  /** How many sets have been worked out. */
  get size(): number {
    return this.#solver.size;
  }

  /** The final content of a set, in no order. Undefined if it grew too large. No rule may ask this. */
  solve(values: Values): readonly AbstractValue[] | undefined {
    try {
      return this.#solver.solve(values);
    } catch (error) {
      if (error instanceof Overflow) return undefined;
      throw error;
    }
  }

  cell(rule: (into: Values) => void): Values {
    return new Values(this.#solver, 0, rule as ConstructorParameters<typeof Values>[2]);
  }

  only(value: AbstractValue): Values {
    return remembered(this.#singletons, value, () => this.cell((into) => into.add(value)));
  }

  /** The set that `step` makes of each value in another. `key` names the step. */
  derive(from: Values, key: string, step: (value: AbstractValue, into: Values) => void): Values {
    from.derived ??= new Map();
    return remembered(from.derived, key, () => this.cell((into) => from.each((value) => step(value, into))));
  }

  rootOf(unit: Unit): Frame {
    return remembered(this.#roots, unit, () => new Frame(unit));
  }

  hole(key: string, form: Hole["form"] = "function"): Hole {
    return remembered(this.#holes, `${form} ${key}`, () => ({ kind: "hole", key, form }));
  }

  instanceOf(frame: Frame, term: ClassTerm, isExact = false): InstanceValue {
    const make = (): AbstractValue => ({ kind: "instance", frame, term, isExact });
    return remembered(frame.values, `${isExact} ${term.symbol}`, make) as InstanceValue;
  }

  shapeOf(frame: Frame, id: TermId): ShapeValue {
    return this.#closure(frame, id) as ShapeValue;
  }

  /** The recursion is as deep as the syntax, since it stops at each variable. */
  of(frame: Frame, id: TermId): Values {
    const known = frame.cells.get(id);
    if (known) return known;
    const values = this.#define(frame, id);
    frame.cells.set(id, values);
    return values;
  }

  #define(frame: Frame, id: TermId): Values {
    const term = frame.unit.term(id);
    switch (term.kind) {
      case "unknown":
        return this.only(ANYTHING);
      case "primitive":
      case "text":
        return this.only(OPAQUE);
      case "nothing":
        return this.cell(() => undefined);
      case "variable": {
        const isShared = frame !== frame.root && (term.role === "global" || term.role === "alias") && term.owner === 0;
        return isShared ? this.of(frame.root, id) : this.cell((into) => this.#read(frame, id, into));
      }
      case "global":
        return this.cell((into) => this.#global(term.name, into));
      case "module":
        return this.cell((into) => into.add(this.#module(term.specifier, frame.unit)));
      case "member":
        return this.members.named(this.of(frame, term.of), term.name);
      case "element":
        return this.members.elementsOf(this.of(frame, term.of));
      case "union":
        return this.union(term.parts.map((part) => this.of(frame, part)));
      case "cast":
        return this.cell((into) => {
          into.include(this.of(frame, term.type));
          this.#includeKnown(into, this.of(frame, term.value));
        });
      case "array": {
        const items = term.items.map((item) => this.of(frame, item));
        return this.only({ kind: "library", name: "Array", held: this.union(items), items: term.isTuple && items });
      }
      case "call":
        return this.calls.resultOfCall(frame, term);
      case "argument":
        return this.calls.argumentOf(frame, frame.unit.term(term.call) as Call, term.position);
      case "parameter":
        return this.calls.parameterOf(this.of(frame, term.of), term.position);
      case "result":
        return this.calls.resultOf(this.of(frame, term.of));
      case "instance":
        return this.calls.instancesOf(frame, term);
      default:
        return this.only(this.#closure(frame, id));
    }
  }

  union(parts: readonly Values[]): Values {
    if (parts.length === 1) return parts[0] as Values;
    return this.cell((into) => {
      for (const part of parts) into.include(part);
    });
  }

  #closure(frame: Frame, id: TermId): AbstractValue {
    const term = frame.unit.term(id);
    return remembered(frame.values, term, () => ({ kind: term.kind, frame, term }) as AbstractValue);
  }

  #read(frame: Frame, id: TermId, into: Values): void {
    const { unit } = frame;
    const variable = unit.variable(id);
    const { role, type, values, getter } = variable;
    const hole = (form?: Hole["form"]) => this.hole(SUMMARY.variable(unit.path, unit.labelOf(variable)), form);
    const bound = role === "generic" || (role === "parameter" && type === undefined) ? boundIn(frame, id) : undefined;
    if (bound) {
      // A constraint says no more than the argument does, if that is known.
      const fallback = type === undefined || type === NOTHING ? undefined : this.of(frame, type);
      bound.each((value) => (value === ANYTHING && fallback ? into.include(fallback) : into.add(value)));
      return;
    }
    if (role === "parameter" && type === undefined) for (const value of [ANYTHING, hole("untyped")]) into.add(value);
    whenCollection(this, frame, variable, () => into.add(hole("collection")));

    if (getter !== undefined) into.include(this.calls.resultOf(this.of(frame, getter)));
    if (type === undefined) {
      for (const value of values) into.include(this.of(frame, value));
      return;
    }
    const isFilledByOthers = role === "parameter" || role === "member";
    this.of(frame, type).each((value) => {
      into.add(value);
      if (isFilledByOthers && isCallableType(value)) into.add(hole());
    });
    for (const value of values) this.#includeKnown(into, this.of(frame, value));
  }

  /** A declared type says more than a value that is not known. */
  #includeKnown(into: Values, values: Values): void {
    values.each((value) => value !== ANYTHING && value !== OPAQUE && into.add(value));
  }

  #global(name: string, into: Values): void {
    into.add(this.libraries.named(name));
    for (const path of this.program.pathsWith(FACT_KEY.global(name))) {
      const unit = isTypeScriptTest(path) ? undefined : this.program.unit(path);
      const id = unit?.ownMember(unit.term(unit.exports) as Shape, name);
      if (unit && id !== undefined) into.include(this.of(this.rootOf(unit), id));
    }
  }

  #module(specifier: string, importer: Unit): AbstractValue {
    const beside = specifier === BESIDE ? importer.path.replace(/^(?:.*\/)?(.*)\.html$/, "./$1") : undefined;
    const path = specifier === ITSELF ? importer.path : this.program.modules.pathOf(beside ?? specifier, importer.path);
    const unit = path === undefined || path.endsWith(".json") ? undefined : this.program.unit(path);
    if (unit) return this.shapeOf(this.rootOf(unit), unit.exports);
    // A style sheet or an image has no methods. Code that is generated, or in another language, may call back.
    const isLost =
      /^(?:\.|[@~]\/)/.test(beside ?? specifier) &&
      !/\.(?!vue$|svelte$|[cm]?[jt]sx?$)\w{2,5}(?:\?.*)?$/.test(specifier);
    return isLost ? ANYTHING : this.libraries.named(libraryNameOf(specifier));
  }
}

function boundIn(innermost: Frame, variable: TermId): Values | undefined {
  for (let frame: Frame | undefined = innermost; frame; frame = frame.outer) {
    const values = frame.bind?.(variable);
    if (values) return values;
  }
  return undefined;
}
