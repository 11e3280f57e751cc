// Puts each question about values to the exact flow where that is affordable, and else to the bounded one.
import { lazy } from "../../../support/collections.ts";
import { Overflow } from "../../cells.ts";
import { CallFinder } from "./call-finder.ts";
import { Flow, type Statics } from "./flow.ts";
import { ClassHierarchy } from "./hierarchy.ts";
import { LOOKUP } from "./keys.ts";
import { Evident } from "./libraries/evident.ts";
import { Lineages } from "./lineage.ts";
import { Names } from "./names.ts";
import type { PythonProgram } from "./program.ts";
import { Types } from "./types.ts";

export class Inference implements Statics {
  readonly program: PythonProgram;
  readonly names: Names;
  readonly lineages: Lineages;
  readonly evident: Evident;
  readonly hierarchy: ClassHierarchy;
  readonly types: Types;
  readonly callers: CallFinder;
  readonly #exact = lazy(() => Flow.exact(this));
  readonly #bounded = lazy(() => Flow.bounded(this));

  constructor(program: PythonProgram) {
    this.program = program;
    this.names = new Names(program);
    this.lineages = new Lineages(this.names, program.catalog);
    this.evident = new Evident(program, this.names, this.lineages);
    this.hierarchy = new ClassHierarchy(program);
    this.types = new Types(this.names, this.hierarchy, program.lookups);
    this.callers = new CallFinder(program, this.names, this.hierarchy);
  }

  /** How many cells it holds. */
  get size(): number {
    return this.#exact().size + this.#bounded().size;
  }

  /** `question` may be put twice, so it must keep nothing that it finds. */
  ask<Answer>(question: (flow: Flow) => Answer): Answer {
    const { lookups } = this.program;
    if (!this.program.isLarge) {
      try {
        const { value, reads } = lookups.track(() => question(this.#exact()));
        lookups.replay(reads);
        return value;
      } catch (error) {
        if (!(error instanceof Overflow)) throw error;
        // What was read up to the overflow depends on the questions before this one.
        lookups.note(LOOKUP.anything);
      }
    }
    return question(this.#bounded());
  }
}
