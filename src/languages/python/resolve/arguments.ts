// The values of parameters: what the annotation says, or else what the callers pass.
import { remembered } from "../../../support/collections.ts";
import { type ExpressionId, type Parameter, UNKNOWN } from "../detail.ts";
import { type Call, mayFill, type Slot, slotOf, writtenFor } from "./calls.ts";
import { fixturesFor } from "./fixtures.ts";
import type { Flow } from "./flow.ts";
import { isBuiltinAttribute } from "./standard-library.ts";
import type { Binding, Definition } from "./unit.ts";
import { type Key, SCALAR_VALUE, UNKNOWN_VALUE, type Value, type Values } from "./values.ts";

/** Recursion through `*args` shifts positions without end. */
const MAX_POSITION = 12;

export class Arguments {
  readonly #flow: Flow;

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  /** `id` is the parameter's own expression. */
  parameter(definition: Definition, index: number, id: ExpressionId): Values {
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
  givenBy(call: Call, slot: Slot): Values {
    return this.#flow.cell((out) => this.#includeGiven(out, call, slot));
  }

  /** What is passed for a field to the constructor that `dataclass` or the like generates. */
  forField(field: Binding): Values {
    const flow = this.#flow;
    const { home, name, annotation, values } = field;
    if (annotation === undefined || home.variables.has("__init__")) return flow.nothing;
    return flow.cell((out) => {
      const fields = flow.hierarchy
        .order(home)
        .toReversed()
        .flatMap((ancestor) => ancestor.annotatedVariables);
      const { calls, complete } = flow.callers.find(home);
      if (!complete && values.length === 0) out.add(UNKNOWN_VALUE);
      for (const call of calls) {
        flow.of(call.unit, call.callee).each((callee) => {
          if (callee.kind !== "class" || !flow.hierarchy.order(callee.definition).includes(home)) return;
          const slot = { name, position: fields.indexOf(field) };
          if (flow.depth === "deep") this.#includeGiven(out, call, slot);
          else if (mayFill(call, slot)) this.#includeNamed(out, call, writtenFor(call, slot) ?? UNKNOWN);
        });
      }
    });
  }

  #extraPositionals(definition: Definition, parameter: Parameter, index: number): Value {
    const flow = this.#flow;
    const items = this.#declared(definition, parameter, (out) =>
      this.#eachCall(out, definition, (call, skipped, isFollowed) => {
        for (const id of call.positional.slice(Math.max(0, index - skipped))) {
          if (isFollowed) out.include(flow.of(call.unit, id));
          else this.#includeNamed(out, call, id);
        }
      }),
    );
    const positions = new Map<Key, Values>();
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

  #extraKeywords(definition: Definition, parameter: Parameter, id: ExpressionId): Value {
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
  #declared({ unit }: Definition, { annotation }: Parameter, follow: (out: Values) => void): Values {
    const flow = this.#flow;
    if (annotation === undefined) return flow.cell(follow);
    return flow.cell((out) => {
      if (flow.declarations.settles(out, unit, annotation)) return;
      flow.cell(follow).each(flow.declarations.constrained(out, unit, annotation));
    });
  }

  #includePassed(out: Values, definition: Definition, slotAfter: (skipped: number) => Slot): void {
    this.#eachCall(out, definition, (call, skipped, isFollowed) => {
      const slot = slotAfter(skipped);
      if (isFollowed) this.#includeGiven(out, call, slot);
      else if (mayFill(call, slot)) this.#includeNamed(out, call, writtenFor(call, slot) ?? UNKNOWN);
    });
  }

  /** Takes an argument only if it is evident without following anything. */
  #includeNamed(out: Values, { unit }: Call, id: ExpressionId): void {
    const argument = unit.expression(id);
    const isSelf =
      argument.kind === "parameter" && argument.index === 0 && unit.definition(argument.scope).scope.receiver;
    const isNamed = (named: ExpressionId) =>
      this.#flow.names.denote(unit, named).every(({ kind }) => kind !== "computed");
    const isConstruction =
      argument.kind === "call" &&
      this.#flow.names.definitionsAt(unit, argument.callee).some(({ scope }) => scope.kind === "class");
    const isEvident =
      isSelf || isConstruction || /^(?:none|scalar|literal|template)$/.test(argument.kind) || isNamed(id);
    out.include(this.#flow.of(unit, isEvident ? id : UNKNOWN));
  }

  #includeGiven(out: Values, call: Call, slot: Slot): void {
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
    out: Values,
    definition: Definition,
    found: (call: Call, skipped: number, isFollowed: boolean) => void,
  ): void {
    const flow = this.#flow;
    const { calls, complete } = flow.callers.find(definition);
    if (!complete) out.add(UNKNOWN_VALUE);
    for (const call of calls) {
      const told = new Set<string>();
      flow.of(call.unit, call.callee).each((callee) => {
        const skipped = this.#parametersFilled(callee, call, definition);
        if (skipped === undefined) return;
        // A guessed `x.get(key)` is most likely a dictionary's.
        const isLikely = callee.kind !== "unknown" || !isBuiltinAttribute(definition.name);
        const way = `${skipped} ${isLikely}`;
        if (!told.has(way)) found(call, skipped, isLikely && flow.depth === "deep");
        told.add(way);
      });
    }
  }

  /** Undefined unless calling `callee` runs `definition`. */
  #parametersFilled(callee: Value, { unit, callee: id }: Call, definition: Definition): number | undefined {
    const { owner, name, scope } = definition;
    if (callee.kind === "function") {
      return callee.definition === definition ? Number(!!callee.receiver && name !== "__new__") : undefined;
    }
    if (callee.kind === "unknown") {
      const isGuessed = owner && unit.expression(id).kind === "attribute" && unit.spelling(id) === name;
      return isGuessed && !name.startsWith("__") ? Number(!!scope.receiver) : undefined;
    }
    const runs = callee.kind === "class" ? definition.isConstructor : callee.kind === "instance" && name === "__call__";
    const members = runs ? this.#flow.attributes.membersOf(callee, name) : undefined;
    return members?.variables.some(({ home }) => home === owner) ? 1 : undefined;
  }
}
