// Answers each question by deep value flow, or by shallow flow where the deep one drowns in values.
import { Flow, type Statics } from "./flow.ts";
import { Hierarchy } from "./hierarchy.ts";
import { Names } from "./names.ts";
import type { Program } from "./program.ts";
import { Types } from "./types.ts";

export class Analysis implements Statics {
  readonly program: Program;
  readonly names: Names;
  readonly hierarchy: Hierarchy;
  readonly types: Types;
  readonly #deep: Flow;
  readonly #shallow: Flow;

  constructor(program: Program) {
    this.program = program;
    this.names = new Names(program);
    this.hierarchy = new Hierarchy(program, this.names);
    this.types = new Types(this.names, this.hierarchy);
    this.#deep = new Flow(this, "deep");
    this.#shallow = new Flow(this, "shallow");
  }

  /** `question` may be put twice, so it must keep nothing that it finds. */
  ask<Answer>(question: (flow: Flow) => Answer): Answer {
    const { overflows } = this.#deep;
    const answer = question(this.#deep);
    return this.#deep.overflows === overflows ? answer : question(this.#shallow);
  }
}
