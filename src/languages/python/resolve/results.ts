// What calls and operators give.
import { remembered } from "../../../support/collections.ts";
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import { type Call, callAt, isSuperCall, mayFill, slotOf } from "./calls.ts";
import type { Substitution } from "./declarations.ts";
import type { Flow } from "./flow.ts";
import type { Overrides } from "./hierarchy.ts";
import { includeLibraryCall } from "./libraries/opaque.ts";
import { includeResult, methodOf } from "./libraries/operands.ts";
import { PairMap } from "./pair-map.ts";
import type { DeclaredType } from "./types.ts";
import { type BoundVariable, type Definition, definitionsIn } from "./unit.ts";
import {
  type AbstractValue,
  CUT_VALUE,
  type FunctionValue,
  NONE_VALUE,
  type ObjectValue,
  SCALAR_VALUE,
  unknownFrom,
  type ValueCell,
} from "./values.ts";

export class Results {
  readonly #flow: Flow;
  readonly #generators = new Map<Definition, AbstractValue>();
  readonly #methodResults = new PairMap<string, AbstractValue, ValueCell>();
  readonly #callables = new Map<AbstractValue, ValueCell>();
  readonly #overrideResults = new Map<AbstractValue, ValueCell>();

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  includeCall(out: ValueCell, call: Call): void {
    const flow = this.#flow;
    const applied = new Set<AbstractValue>();
    const instantiated = new Set<Definition>();
    const apply = (callee: AbstractValue): void => {
      if (applied.has(callee)) return;
      applied.add(callee);
      switch (callee.kind) {
        case "function":
          // A generic function's result is a new container, so it is made once, however many receivers there are.
          if (!instantiated.has(callee.definition) && !this.#includeGeneric(out, callee, call))
            this.includeReturned(out, callee, call);
          else instantiated.add(callee.definition);
          break;
        case "class":
          out.add(flow.pool.object("instance", callee.definition, callee.orSubclass));
          break;
        case "instance":
          this.#callablesOf(callee).each(apply);
          break;
        case "overrides":
          out.include(this.#ofOverrides(callee));
          break;
        case "library":
          includeLibraryCall(flow, out, callee, call);
          break;
        case "containerMethod":
          out.include(flow.containers.resultOf(callee.container, callee.name, call.unit.literal(call.positional[0])));
          if (/^(?:get|pop|setdefault)$/.test(callee.name) && call.positional[1] !== undefined)
            out.include(flow.of(call.unit, call.positional[1]));
          break;
        case "callable":
          out.include(callee.returns);
          break;
        case "scalar":
          out.add(/split|partition/.test(call.unit.spelling(call.callee)) ? flow.containers.strings : SCALAR_VALUE);
          break;
        case "unknown":
          out.add(callee);
      }
    };
    flow.of(call.unit, call.callee).each(apply);
  }

  /** What syntax gets from calling a special method. */
  ofMethod(object: AbstractValue, name: string): ValueCell {
    return this.#methodResults.get(name, object, () =>
      this.#flow.cell((out) =>
        this.#flow.attributes.of(object, name).each((method) => {
          if (method.kind === "function") this.includeReturned(out, method);
          else if (method.kind === "overrides") out.include(this.#ofOverrides(method));
          else out.add(unknownFrom(method));
        }),
      ),
    );
  }

  /** What a test receives from a fixture. */
  ofFixture(fixture: Definition): ValueCell {
    const returned = this.#flow.cell((out) => this.includeReturned(out, this.#flow.pool.function(fixture)));
    return fixture.result.yields ? this.#flow.containers.elementsOf(returned) : returned;
  }

  /** `width` is the number of functions that are followed alongside this one. */
  includeReturned(out: ValueCell, { definition, receiver }: FunctionValue, call?: Call, width = 1): void {
    const flow = this.#flow;
    const { unit, scope } = definition;
    if (flow.declarations.settles(out, unit, scope.returnAnnotation)) return;
    const give = flow.declarations.constrained(out, unit, scope.returnAnnotation);
    const { returns, yields } = definition.result;
    const inside = flow.beyond(width * (yields ?? returns ?? []).length);
    if (yields) give(inside ? inside.results.#generatorOf(definition) : flow.containers.cutList);
    else if (!returns) give(NONE_VALUE);
    for (const id of yields ? [] : returnedBy(definition)) {
      const returned = unit.expression(id);
      // A function that hands a parameter back gives each caller its own argument, not every caller's.
      const index =
        returned.kind === "parameter" && unit.definition(returned.scope) === definition ? returned.index : -1;
      const parameter = scope.parameters?.[index];
      const delegated = receiver && delegationAt(flow, definition, id, receiver);
      if (index === 0 && receiver) give(receiver);
      else if (delegated) includeResult(flow, out, delegated);
      else if (!parameter || !call || parameter.kind?.startsWith("*")) {
        if (inside) inside.of(unit, id).each(give);
        else give(CUT_VALUE);
      } else {
        const slot = slotOf(parameter, receiver ? index - 1 : index);
        const passed = mayFill(call, slot)
          ? flow.arguments.givenBy(call, slot)
          : flow.of(unit, parameter.default ?? UNKNOWN);
        passed.each(give);
      }
    }
  }

  /** What the methods or the properties in a slot give. */
  includeOverridden(
    out: ValueCell,
    { name, owners }: Overrides,
    role: "method" | "getter",
    receiver: ObjectValue,
  ): void {
    const flow = this.#flow;
    const ids = owners.get(role) ?? [];
    if (ids.length === 0) return;
    const methodsOf = (variable?: BoundVariable) => (variable ? definitionsIn(variable) : []);
    // An override keeps to the type that the method which it overrides declares.
    const inherited = methodsOf(flow.hierarchy.members(receiver.definition, name, false).inherited);
    if (inherited.some(({ unit, scope }) => flow.declarations.settles(out, unit, scope.returnAnnotation))) return;
    if (!flow.follow(out, ids.length)) return;
    for (const method of flow.program.definitionsWithIds(ids).flatMap((owner) => methodsOf(owner.variable(name))))
      this.includeReturned(out, flow.pool.function(method, receiver), undefined, ids.length);
  }

  includeOperation(out: ValueCell, operator: string, left: ValueCell, right: ValueCell): void {
    const { hierarchy } = this.#flow;
    left.each((value) => {
      const isOverloaded = value.kind === "instance" && hierarchy.has(value.definition, `__${operator}__`);
      if (isOverloaded) out.include(this.ofMethod(value, `__${operator}__`));
      else if (value.kind === "container" && value.type === "tuple") out.include(this.#flow.containers.slice(value));
      else out.add(value);
    });
    right.each((value) => {
      const isOverloaded = value.kind === "instance" && hierarchy.has(value.definition, `__r${operator}__`);
      if (isOverloaded) out.include(this.ofMethod(value, `__r${operator}__`));
      else if ((value.kind === "container" || value === CUT_VALUE) && operator !== "mod")
        out.include(this.#flow.containers.slice(value));
    });
  }

  #ofOverrides(value: Extract<AbstractValue, { kind: "overrides" }>): ValueCell {
    return remembered(this.#overrideResults, value, () =>
      this.#flow.cell((out) => this.includeOverridden(out, value.overrides, "method", value.receiver)),
    );
  }

  /** What calling an instance runs, through any number of others. */
  #callablesOf(instance: AbstractValue): ValueCell {
    return remembered(this.#callables, instance, () =>
      this.#flow.cell((out) =>
        this.#flow.attributes.of(instance, "__call__").each((callee) => {
          if (callee.kind === "instance") out.include(this.#callablesOf(callee));
          else out.add(callee);
        }),
      ),
    );
  }

  #generatorOf(definition: Definition): AbstractValue {
    const flow = this.#flow;
    return remembered(this.#generators, definition, () =>
      flow.containers.listOf(
        flow.cell((out) => {
          for (const id of definition.result.yields ?? []) out.include(flow.of(definition.unit, id));
        }),
      ),
    );
  }

  /** Works out `def first(items: list[T]) -> T` from this call's arguments. False if the signature is not like that. */
  #includeGeneric(out: ValueCell, { definition, receiver }: FunctionValue, call: Call): boolean {
    const flow = this.#flow;
    const { unit, scope } = definition;
    const returned = scope.returnAnnotation === undefined ? [] : flow.types.of(unit, scope.returnAnnotation);
    const wanted = variablesIn(returned);
    if (wanted.length === 0) return false;
    const actuals = new Map<string, ValueCell>();
    scope.parameters?.forEach((parameter, index) => {
      const slot = slotOf(parameter, receiver ? index - 1 : index);
      if (parameter.annotation === undefined || parameter.kind?.startsWith("*") || !mayFill(call, slot)) return;
      this.#match(flow.types.of(unit, parameter.annotation), flow.arguments.givenBy(call, slot), actuals);
    });
    // What a generic decorator returns has the type of its argument, but is often a wrapper.
    const isCallable = returned.some(
      (one) => one.kind === "variable" && one.bound.some(({ kind }) => kind === "callable"),
    );
    if (isCallable || !wanted.every((name) => actuals.has(name))) return false;
    const substitution: Substitution = (name) => actuals.get(name);
    flow.declarations.include(out, returned, substitution);
    return true;
  }

  #match(type: DeclaredType, values: ValueCell, actuals: Map<string, ValueCell>): void {
    const flow = this.#flow;
    for (const option of type) {
      if (option.kind === "container" && option.type !== "dict" && !option.positions) {
        this.#match(option.items, flow.containers.elementsOf(values), actuals);
      } else if (option.kind === "variable") {
        const instanceName = /^type\[(.*)\]$/.exec(option.name)?.[1];
        const earlier = actuals.get(instanceName ?? option.name);
        const merged = flow.cell((out) => {
          if (earlier) out.include(earlier);
          values.each((value) => {
            if (instanceName === undefined) out.add(value);
            else
              out.add(
                value.kind === "class" ? flow.pool.object("instance", value.definition, true) : unknownFrom(value),
              );
          });
        });
        actuals.set(instanceName ?? option.name, merged);
      }
    }
  }
}

/** `return super().get_serializer()` gives what the library's method gives for this receiver, not for every subclass. */
function delegationAt(flow: Flow, { unit, owner }: Definition, id: ExpressionId, receiver: ObjectValue) {
  const call = callAt(unit, id);
  const read = unit.expression(call?.callee);
  if (!owner || read.kind !== "attribute" || !isSuperCall(unit, read.object)) return undefined;
  const invocation = methodOf(flow, receiver, read.name, call);
  const isOurs = flow.hierarchy.membersAfter(owner, read.name).variables.length > 0;
  return !isOurs && (invocation?.model.returns || invocation?.model.makes) ? invocation : undefined;
}

function returnedBy({ unit, result }: Definition): ExpressionId[] {
  const returned = new Set(result.returns);
  for (const id of returned) {
    const expression = unit.expression(id);
    const parts = expression.kind === "either" ? expression.options : [];
    // A cast of a parameter is still that parameter.
    const cast =
      expression.kind === "typed" && unit.expression(expression.value).kind === "parameter" ? [expression.value] : [];
    for (const part of [...parts, ...cast]) returned.add(part);
    if (parts.length + cast.length > 0) returned.delete(id);
  }
  return [...returned];
}

function variablesIn(type: DeclaredType): string[] {
  return type.flatMap((option) => {
    if (option.kind === "container") return variablesIn([...option.items, ...(option.keys ?? [])]);
    return option.kind === "variable" ? [option.name] : [];
  });
}
