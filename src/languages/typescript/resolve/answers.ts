// Final answers about the terms of one file, in a fixed order, for those who make edges and summaries of them.
import { addNew, compareText, unique } from "../../../support/collections.ts";
import type { CodeSymbol } from "../../resolver.ts";
import { ANY_TEXT, type Term, type TermId, type Variable } from "../detail.ts";
import type { Inference } from "./inference.ts";
import type { Unit } from "./unit.ts";
import type { AbstractValue, ClassValue, Declaration, Frame, InstanceValue, Values } from "./values.ts";

interface Declared {
  readonly frame: Frame;
  readonly variable: Variable;
}

/** A class and its ancestors, with the bases and interfaces of them all that are no classes of ours. */
interface Lineage {
  readonly own: ClassValue | InstanceValue;
  readonly bases: readonly (ClassValue | InstanceValue)[];
  readonly others: readonly AbstractValue[];
}

export class Answers {
  readonly inference: Inference;
  readonly unit: Unit;
  readonly frame: Frame;
  /** How many questions had too many values for an answer. */
  overflows = 0;

  constructor(inference: Inference, unit: Unit) {
    this.inference = inference;
    this.unit = unit;
    this.frame = inference.rootOf(unit);
  }

  /** In no order. Empty if they were too many. */
  valuesOf(id: TermId, frame = this.frame): readonly AbstractValue[] {
    return this.solve(this.inference.of(frame, id));
  }

  /** What reading a member of any of these gives. */
  memberOf(objects: readonly AbstractValue[], name: string): AbstractValue[] {
    return objects.flatMap((object) => this.solve(this.inference.members.named(this.inference.only(object), name)));
  }

  elementsOf(object: AbstractValue): readonly AbstractValue[] {
    return this.solve(this.inference.members.elementsOf(this.inference.only(object)));
  }

  /** Every variable of an object, its bases' too. */
  membersOf(object: AbstractValue): Declaration[] {
    return this.solve(this.inference.members.allOf(this.inference.only(object))) as Declaration[];
  }

  mayHold(id: TermId, isWanted: (value: AbstractValue) => boolean): boolean {
    return this.inference.solve(this.inference.of(this.frame, id))?.some(isWanted) ?? true;
  }

  solve(values: Values): readonly AbstractValue[] {
    const solved = this.inference.solve(values);
    if (!solved) this.overflows++;
    return solved ?? [];
  }

  idOf(symbol: CodeSymbol): string {
    return this.inference.program.sources.idOf(symbol);
  }

  /** The variables that a name or a member is, through imports and exports. */
  declarationsOf(id: TermId): Declared[] {
    const { inference } = this;
    const found: Declared[] = [];
    const pending: Declaration[] = [{ kind: "declaration", frame: this.frame, id }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { kind, frame, id } = next;
      const term = frame.unit.term(id);
      if (term.kind === "union") for (const id of term.parts) pending.push({ kind, frame, id });
      else if (term.kind === "member") {
        for (const value of this.solve(inference.members.declarationsOf(inference.of(frame, term.of), term.name)))
          if (value.kind === "declaration") pending.push(value);
      } else if (term.kind === "variable" && !found.some(({ variable }) => variable === term)) {
        const variable = frame.unit.variable(id);
        found.push({ frame, variable });
        if (variable.role === "alias" && variable.symbol === undefined)
          for (const id of variable.values) pending.push({ kind, frame, id });
      }
    }
    return found;
  }

  /** The text of a literal, or those that a name is given. `*` stands for any other value. */
  textsOf(id: TermId): string[] {
    const textOf = (term: Term): string => (term.kind === "text" ? term.text : ANY_TEXT);
    const variables = this.declarationsOf(id).filter(({ variable }) => variable.role !== "alias" || variable.symbol);
    const texts = variables.flatMap(({ frame, variable: { role, values } }) => [
      ...(role === "parameter" ? [ANY_TEXT] : []),
      ...values.map((value) => textOf(frame.unit.term(value))),
    ]);
    return texts.length > 0 ? texts.sort(compareText) : [textOf(this.unit.term(id))];
  }

  /** Its own, and those above that. */
  classesOf(object: InstanceValue): CodeSymbol[] {
    return [object, ...this.lineageOf(object).bases].map(symbolOfClass);
  }

  /** For an instance, or the term of a class in this file. */
  lineageOf(of: TermId | InstanceValue): Lineage {
    const own = typeof of === "number" ? (this.valuesOf(of)[0] as ClassValue) : of;
    const [classes, others] = [[own], [] as AbstractValue[]];
    const seen = new Set([own.term]);
    for (const { frame, term } of classes) {
      for (const id of term.base === undefined ? term.interfaces : [term.base, ...term.interfaces]) {
        for (const value of this.valuesOf(id, frame)) {
          if (value.kind !== "class" && value.kind !== "instance") others.push(value);
          else if (addNew(seen, value.term)) classes.push(value);
        }
      }
    }
    return { own, bases: classes.slice(1), others };
  }
}

/** Those of the functions among some values. */
export function functionsIn(values: readonly AbstractValue[]): readonly CodeSymbol[] {
  return unique(
    values.flatMap((value) => (value.kind === "function" && value.frame.unit.symbolAt(value.term.symbol)) || []),
  );
}

/** Those of the classes too. */
export function symbolsIn(values: readonly AbstractValue[]): CodeSymbol[] {
  return [...values.filter((value) => value.kind === "class").map(symbolOfClass), ...functionsIn(values)];
}

export function symbolOfClass({ frame, term }: ClassValue | InstanceValue): CodeSymbol {
  return frame.unit.symbols[term.symbol] as CodeSymbol;
}

export function bySource(a: CodeSymbol, b: CodeSymbol): number {
  return compareText(a.path, b.path) || a.index - b.index;
}
