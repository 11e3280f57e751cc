// The values of parameters: what the annotation says, or else what the callers pass.
import { remembered } from "../../../support/collections.ts";
import { type ExpressionId, isPlainData, type PythonParameter, UNKNOWN } from "../detail.ts";
import { type Call, mayFill, type Slot, slotOf, writtenFor } from "./calls.ts";
import { fixturesFor } from "./fixtures.ts";
import type { Flow } from "./flow.ts";
import { isBuiltinAttribute } from "./standard-library.ts";
import type { BoundVariable, Definition } from "./unit.ts";
import { type AbstractValue, CUT_VALUE, type Key, SCALAR_VALUE, UNKNOWN_VALUE, type ValueCell } from "./values.ts";

/** Recursion through `*args` shifts positions without end. A later position holds what any position does. */
const MAX_POSITION = 12;

export class ParameterValues {
  readonly #flow: Flow;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  /** `id` is the parameter's own expression. */
  parameter(definition: Definition, index: number, id: ExpressionId): ValueCell {
    const flow = this.#flow;
    const { scope, owner } = definition;
    const parameter = scope.parameters?.[index];
    if (!parameter) return flow.nothing;
    if (parameter.kind === "*") return flow.just(this.#extraPositionals(definition, parameter, index));
    if (parameter.kind === "**") return flow.just(this.#extraKeywords(definition, parameter, id));
    if (index === 0 && scope.receiver && owner) return flow.just(flow.pool.object(scope.receiver, owner, true));
    return this.#declared(definition, parameter, (out) => {
      if (parameter.default !== undefined) out.include(flow.of(definition.unit, parameter.default));
      const fixtures = fixturesFor(flow, definition, parameter.name);
      for (const fixture of fixtures) out.include(flow.results.ofFixture(fixture));
      if (fixtures.length === 0) this.#includePassed(out, definition, (skipped) => slotOf(parameter, index - skipped));
    });
  }

  /** What one call passes for one parameter, spreads included. */
  givenBy(call: Call, slot: Slot): ValueCell {
    return this.#flow.cell((out) => this.#includeGiven(out, call, slot));
  }

  /** What is passed for a field to the constructor that `dataclass` or the like generates. */
  forField(field: BoundVariable): ValueCell {
    const flow = this.#flow;
    const { home, name, annotation, values } = field;
    if (annotation === undefined || home.variable("__init__")) return flow.nothing;
    return flow.cell((out) => {
      const fields = flow.hierarchy
        .order(home)
        .toReversed()
        .flatMap((ancestor) => ancestor.annotatedVariables);
      const slot = { name, position: fields.indexOf(field) };
      const isComplete = this.#eachCallee(out, home, (there, call) => {
        let isIncluded = false;
        return (callee) => {
          if (isIncluded || callee.kind !== "class" || !flow.hierarchy.order(callee.definition).includes(home)) return;
          isIncluded = true;
          there.arguments.#includeGiven(out, call, slot);
        };
      });
      if (!isComplete && values.length === 0) out.add(UNKNOWN_VALUE);
    });
  }

  #extraPositionals(definition: Definition, parameter: PythonParameter, index: number): AbstractValue {
    const items = this.#declared(definition, parameter, (out) =>
      this.#eachCall(out, definition, (there, call, skipped, isLikely) => {
        for (const id of call.positional.slice(Math.max(0, index - skipped))) {
          if (isLikely) out.include(there.of(call.unit, id));
          else there.arguments.#includeNamed(out, call, id);
        }
      }),
    );
    const positions = new Map<Key, ValueCell>();
    const at = (key: Key) =>
      typeof key !== "number" || key < 0 || key > MAX_POSITION
        ? undefined
        : remembered(positions, key, () =>
            this.#declared(definition, parameter, (out) =>
              this.#includePassed(out, definition, (skipped) => ({ position: index + key - skipped })),
            ),
          );
    return { kind: "container", type: "tuple", items, at };
  }

  #extraKeywords(definition: Definition, parameter: PythonParameter, id: ExpressionId): AbstractValue {
    const isNamed = (key: Key) => definition.scope.parameters?.some(({ name, kind }) => name === key && kind !== "**");
    return this.#flow.allocations.allocate(definition.unit, id, "dict", {
      keys: (out) => out.add(SCALAR_VALUE),
      items: (out) => out.include(this.#declared(definition, parameter, (passed) => passed.add(UNKNOWN_VALUE))),
      entry: (out, key) => {
        if (isNamed(key)) return;
        const slot = { name: String(key) };
        out.include(
          this.#declared(definition, parameter, (passed) => this.#includePassed(passed, definition, () => slot)),
        );
      },
    });
  }

  /** What the parameter's annotation says, and if that is not all, what `follow` finds. */
  #declared({ unit }: Definition, { annotation }: PythonParameter, follow: (out: ValueCell) => void): ValueCell {
    const flow = this.#flow;
    if (annotation === undefined) return flow.cell(follow);
    return flow.cell((out) => {
      if (flow.declarations.settles(out, unit, annotation)) return;
      flow.cell(follow).each(flow.declarations.constrained(out, unit, annotation));
    });
  }

  #includePassed(out: ValueCell, definition: Definition, slotAfter: (skipped: number) => Slot): void {
    this.#eachCall(out, definition, (there, call, skipped, isLikely) => {
      const slot = slotAfter(skipped);
      if (isLikely) there.arguments.#includeGiven(out, call, slot);
      else if (mayFill(call, slot)) there.arguments.#includeNamed(out, call, writtenFor(call, slot) ?? UNKNOWN);
    });
  }

  /** Takes an argument only if it is evident without following anything. */
  #includeNamed(out: ValueCell, { unit }: Call, id: ExpressionId): void {
    const argument = unit.expression(id);
    const isSelf =
      argument.kind === "parameter" && argument.index === 0 && unit.definition(argument.scope).scope.receiver;
    const isNamed = (named: ExpressionId) =>
      this.#flow.names.denote(unit, named).every(({ kind }) => kind !== "computed");
    const isConstruction =
      argument.kind === "call" &&
      this.#flow.names.definitionsAt(unit, argument.callee).some(({ scope }) => scope.kind === "class");
    const isEvident = isSelf || isConstruction || isPlainData(argument) || isNamed(id);
    out.include(this.#flow.of(unit, isEvident ? id : UNKNOWN));
  }

  #includeGiven(out: ValueCell, call: Call, slot: Slot): void {
    const flow = this.#flow;
    const { unit, positional, keywords = [] } = call;
    const { name, position } = slot;
    const written = writtenFor(call, slot);
    if (written !== undefined) {
      out.include(flow.of(unit, written));
      return;
    }
    const spreadAt = positional.findIndex((id) => unit.expression(id).kind === "spread");
    const spread = unit.expression(positional[spreadAt]);
    if (position !== undefined && spread.kind === "spread" && position >= spreadAt) {
      flow.of(unit, spread.object).each((source) => out.include(flow.containers.unpacked(source, position - spreadAt)));
      for (const later of positional.slice(spreadAt + 1)) out.include(flow.of(unit, later));
    }
    for (const [keyword, id] of keywords) {
      const mapping = unit.expression(id);
      if (keyword === "**" && name !== undefined && mapping.kind === "spread")
        flow.allocations.includeEntry(out, flow.of(unit, mapping.object), name);
    }
  }

  /** Tells `found` of each call that runs the function, and how many parameters its receiver fills. */
  #eachCall(
    out: ValueCell,
    definition: Definition,
    found: (there: Flow, call: Call, skipped: number, isLikely: boolean) => void,
  ): void {
    const isComplete = this.#eachCallee(out, definition, (there, call) => {
      const told = new Set<string>();
      return (callee) => {
        const skipped = this.#parametersFilled(callee, call, definition);
        if (skipped === undefined) return;
        // A guessed `x.get(key)` is most likely a dictionary's.
        const isLikely = callee !== UNKNOWN_VALUE || !isBuiltinAttribute(definition.name);
        const way = `${skipped} ${isLikely}`;
        if (!told.has(way)) found(there, call, skipped, isLikely);
        told.add(way);
      };
    });
    if (!isComplete) out.add(UNKNOWN_VALUE);
  }

  /** Tells a listener what each call that might run a definition does run. False if there may be other calls. */
  #eachCallee(
    out: ValueCell,
    definition: Definition,
    listenerFor: (there: Flow, call: Call) => (callee: AbstractValue) => void,
  ): boolean {
    const flow = this.#flow;
    if (!flow.follow(out, 1)) return true;
    const { direct, indirect, isComplete, isCut } = flow.callers.find(definition, flow.reach);
    if (isCut) out.add(CUT_VALUE);
    for (const calls of [direct, indirect]) {
      const there = flow.follow(out, calls.length);
      if (!there) continue;
      for (const call of calls) {
        const listener = listenerFor(there, call);
        there.of(call.unit, call.callee).each((callee) => {
          // A value that was cut off may be this function, if that is ever taken as a value.
          if (callee === CUT_VALUE && calls === indirect && !isComplete) out.add(CUT_VALUE);
          else listener(callee);
        });
      }
    }
    return isComplete;
  }

  /** Undefined unless calling `callee` runs `definition`. */
  #parametersFilled(callee: AbstractValue, { unit, callee: id }: Call, definition: Definition): number | undefined {
    const { owner, name, scope } = definition;
    if (callee.kind === "function") {
      return callee.definition === definition ? Number(!!callee.receiver && name !== "__new__") : undefined;
    }
    if (callee.kind === "overrides") {
      const { overrides, receiver } = callee;
      const isAmong = owner && name === overrides.name && overrides.owners.get("method")?.includes(owner.id);
      return isAmong
        ? Number(scope.receiver === "class" ? name !== "__new__" : !!scope.receiver && receiver.kind === "instance")
        : undefined;
    }
    if (callee.kind === "unknown") {
      const isMethodCall = owner && unit.expression(id).kind === "attribute";
      const isGuessed = (isMethodCall || callee === CUT_VALUE) && unit.spelling(id) === name;
      return isGuessed && !name.startsWith("__") ? Number(!!scope.receiver) : undefined;
    }
    const runs = callee.kind === "class" ? definition.isConstructor : callee.kind === "instance" && name === "__call__";
    const members = runs ? this.#flow.attributes.membersOf(callee, name) : undefined;
    const isOverride = owner && members?.overrides?.owners.get("method")?.includes(owner.id);
    return isOverride || members?.variables.some(({ home }) => home === owner) ? 1 : undefined;
  }
}
