// Starts walks, and answers what one walk needs to know of another symbol's code.
import { remembered } from "../../../collections.ts";
import { type Code, someCode } from "../detail.ts";
import type { Entity } from "./catalog.ts";
import { Frame, type Instance } from "./frame.ts";
import type { Answers } from "./memo.ts";
import type { Observer } from "./observer.ts";
import type { Program } from "./program.ts";
import { isObject, type Type, UNKNOWN } from "./types.ts";
import { type Summaries, Walker } from "./walker.ts";

/** Each deduction is a walk inside a walk, so this bounds the stack. */
const MAX_NESTED_DEDUCTIONS = 3;

export class Walks implements Summaries {
  private readonly program: Program;
  /** By how many deductions are in progress. */
  private readonly deducedTypes: Answers<Entity, Type>[] = Array.from(
    { length: MAX_NESTED_DEDUCTIONS },
    () => new Map(),
  );
  private readonly runningInitializers = new Map<Entity, boolean>();
  private deductions = 0;

  constructor(program: Program) {
    this.program = program;
  }

  walk(entity: Entity, observer: Observer, instance?: Instance): Type {
    return new Walker(new Frame(this.program, entity, observer, instance), this).walk();
  }

  /** Walks a field's initializer, or a function's default arguments from one parameter on. */
  walkDefaults(holder: Entity, observer: Observer, firstParameter: number | undefined): void {
    const walker = new Walker(new Frame(this.program, holder, observer), this);
    if (firstParameter === undefined) walker.walk();
    else walker.walkDefaultArguments(firstParameter);
  }

  deducedType(entity: Entity): Type {
    const [definition] = this.program.linker.definitionsOf(entity);
    const answers = this.deducedTypes[this.deductions];
    if (!definition || !answers) return UNKNOWN;
    this.deductions++;
    try {
      return this.program.names.memo.get(answers, definition, UNKNOWN, () => this.walk(definition, {}));
    } finally {
      this.deductions--;
    }
  }

  initializerRuns(global: Entity): boolean {
    return remembered(this.runningInitializers, global, () => {
      const { code } = global.declaration;
      if (!code) return false;
      const type = this.program.names.declaredType({ entity: global });
      const runs = ([tag]: Code) => tag === "name" || tag === "new";
      return isObject(type) || (type.kind === "class" && type.isArray) || someCode(code, runs);
    });
  }
}
