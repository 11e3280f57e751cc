// The values that a model's operands have at one call, and what the call gives.
import { type AccessPath, type FunctionModel, type Operand, pathsOf } from "../../../models.ts";
import type { CodeSymbol } from "../../../resolver.ts";
import type { Call } from "../calls.ts";
import type { Flow, Statics } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import type { Definition, Unit } from "../unit.ts";
import {
  type AbstractValue,
  isObject,
  type LibraryValue,
  NONE_VALUE,
  UNKNOWN_VALUE,
  type ValueCell,
} from "../values.ts";
import { constantAt, identityOf, isDecoration, writtenAt } from "./model-uses.ts";
import { referentsOfPattern } from "./paths.ts";
import type { Registered, RelatedProperty } from "./registrations.ts";
import { textsAt } from "./texts.ts";

/** A function with a model runs: by a call, by reading a property, or on behalf of another such function. */
export interface Invocation {
  readonly model: FunctionModel;
  /** The dotted name of the function, or the plain one of the member. */
  readonly name: string;
  /** The file in which it happens. */
  readonly unit: Unit | undefined;
  readonly call?: Call;
  readonly receiver?: AbstractValue;
  /** The object through which a field or a property is read. */
  readonly owner?: AbstractValue;
}

/** Undefined unless the callee has a model. */
export function invocationOf({ program }: Statics, callee: LibraryValue, call: Call): Invocation | undefined {
  const { form, name, receiver } = callee;
  const { catalog } = program;
  const model =
    callee.model ??
    (form === "named"
      ? catalog.callable(name)
      : form === "result"
        ? catalog.member([name], "__call__").method
        : undefined);
  return model && { model, name, unit: call.unit, call, receiver: form === "result" ? callee : receiver };
}

/** The library classes whose members a value has. */
export function typesOf({ program, hierarchy }: Statics, value: AbstractValue): readonly string[] {
  if (isObject(value)) return hierarchy.lineage(value.definition).libraries;
  if (value.kind !== "library" || value.form === "member") return [];
  return value.form === "named" ? program.catalog.typesOfNamed(value.name) : [value.name];
}

/** Undefined unless the value's library classes have a model of this method. */
export function methodOf(statics: Statics, receiver: AbstractValue, name: string, call?: Call): Invocation | undefined {
  const model = statics.program.catalog.member(typesOf(statics, receiver), name).method;
  return model && { model, name, unit: call?.unit ?? homeOf(receiver), call, receiver };
}

export function propertyOf(statics: Statics, receiver: AbstractValue, name: string): Invocation | undefined {
  const model = statics.program.catalog.member(typesOf(statics, receiver), name).property;
  return model && { model, name, unit: homeOf(receiver), receiver, owner: receiver };
}

/** The objects that a function's decorators make of it: a task, a group of commands. */
export function madeOf({ evident, pool }: Flow, definition: Definition): LibraryValue[] {
  const types = evident.decoratorsOf(definition).flatMap(({ model }) => model.makes ?? []);
  return types.map((type) => pool.libraryObject(type, pool.function(definition), definition.id));
}

/** Adds what `object.name` is by the models, and tells whether they have such a member. */
export function includeModelledMember(flow: Flow, out: ValueCell, object: AbstractValue, name: string): boolean {
  const [method, property] = [methodOf(flow, object, name), propertyOf(flow, object, name)];
  if (method) out.add(flow.pool.libraryMethod(object, name, method.model));
  if (property) includeResult(flow, out, property);
  return !!(method || property);
}

/** `note.comment_set`, for a `Comment` with a foreign key to `Note`. Tells whether there is such a relation. */
export function includeRelated(flow: Flow, out: ValueCell, object: AbstractValue, name: string): boolean {
  const { program, pool, hierarchy } = flow;
  const targets = isObject(object) ? hierarchy.order(object.definition).map(({ id }) => id) : [];
  const relations = program.sources
    .summaries(SUMMARY.relations(name))
    .map(({ value }) => value as RelatedProperty)
    .filter(({ target }) => target === undefined || targets.includes(target));
  for (const { owner, makes } of relations) {
    for (const related of program.definitionsWithIds([owner]))
      out.add(
        makes
          ? pool.libraryObject(makes, pool.object("class", related, false))
          : pool.object("instance", related, false),
      );
  }
  return relations.length > 0;
}

/** Adds the result, and tells whether the model says what that is. */
export function includeResult(flow: Flow, out: ValueCell, invocation: Invocation): boolean {
  const { model, name, call, receiver } = invocation;
  const { catalog } = flow.program;
  if (model.returns) out.include(valuesFor(flow, invocation, model.returns));
  const type = model.makes ?? (!receiver && !catalog.functions.get(name) ? name : undefined);
  if (type === undefined) return !!model.returns;
  const identity = call && catalog.hasIdentity(type) ? identityOf(call) : undefined;
  if (!model.holds) out.add(flow.pool.libraryObject(type, undefined, identity));
  else {
    valuesFor(flow, invocation, model.holds).each((held) => {
      // Objects that hold each other would have no end.
      const isFlat = held.kind !== "library" || (!held.held && !held.receiver);
      if (held.kind !== "scalar") out.add(flow.pool.libraryObject(type, isFlat ? held : UNKNOWN_VALUE, identity));
    });
  }
  return true;
}

export function valuesFor(flow: Flow, invocation: Invocation, operand: Operand): ValueCell {
  return flow.union(() => pathsOf(operand).map((path) => valuesAlong(flow, invocation, path)));
}

export function valuesAlong(flow: Flow, invocation: Invocation, { root, steps }: AccessPath): ValueCell {
  const named = steps.findIndex((step) => step[0] === "@");
  const registry = steps[named]?.slice(1);
  let values = registry ? namedValues(flow, invocation, root, registry) : rootValues(flow, invocation, root);
  for (const step of steps.slice(named + 1)) {
    const before = values;
    values = flow.cell((out) => before.each((value) => takeStep(flow, out, value, step)));
  }
  return values;
}

/** The texts at the root of a path. */
export function textsFor(statics: Statics, invocation: Invocation, root: string): readonly string[] {
  const constant = constantAt(invocation, root);
  const written = writtenAt(invocation, root);
  return constant !== undefined ? [constant] : written ? textsAt(statics, written) : [];
}

export function registered({ program }: Statics, registry: string, key?: string): (Registered & { by: CodeSymbol })[] {
  return program.sources
    .summaries(SUMMARY.registered(registry, key))
    .map(({ symbol, value }) => ({ ...(value as Registered), by: symbol }));
}

/** The functions and classes of ours among those. */
export function registeredDefinitions(statics: Statics, registry: string, key?: string): Definition[] {
  return statics.program.definitionsWithIds(registered(statics, registry, key).flatMap(({ id }) => id ?? []));
}

export function valueOfDefinition({ pool }: Flow, definition: Definition): AbstractValue {
  return definition.scope.kind === "class" ? pool.object("class", definition, false) : pool.function(definition);
}

function rootValues(flow: Flow, invocation: Invocation, root: string): ValueCell {
  const { call, receiver = NONE_VALUE, owner = NONE_VALUE } = invocation;
  if (root === "self") return flow.just(receiver);
  if (root === "any") return flow.just(UNKNOWN_VALUE);
  if (root === "held") return flow.cell((out) => includeHeld(flow, out, receiver));
  if (root === "owner")
    return flow.just(isObject(owner) ? flow.pool.object("class", owner.definition, owner.orSubclass) : owner);
  // What a decorator is given is known at the function, without following anything.
  const written = call && isDecoration(call) ? undefined : writtenAt(invocation, root);
  return written ? flow.of(written.unit, written.id) : flow.just(NONE_VALUE);
}

function namedValues(flow: Flow, invocation: Invocation, root: string, registry: string): ValueCell {
  const { program } = flow;
  const { unit, call } = invocation;
  return flow.cell((out) => {
    const add = (definitions: readonly Definition[]) => {
      for (const definition of definitions) out.add(valueOfDefinition(flow, definition));
    };
    for (const text of textsFor(flow, invocation, root)) {
      if (registry === "import") {
        const referents = unit ? referentsOfPattern(flow, unit, text) : [];
        if (referents.length > 0) out.include(flow.ofReferents(referents));
      } else if (registry !== "class") {
        add(registeredDefinitions(flow, registry, text));
      } else if (text === "self" && call) {
        add([call.unit.scopeOf(call.id)]);
      } else {
        const records = program.sources.summaries(SUMMARY.records(text.replace(/.*\./, "")));
        add(records.flatMap(({ symbol }) => program.definitionOf(symbol) ?? []));
      }
    }
  });
}

function takeStep(flow: Flow, out: ValueCell, value: AbstractValue, step: string): void {
  const { pool } = flow;
  if (step === ".held") includeHeld(flow, out, value);
  else if (step === "[]") out.include(flow.containers.element(value));
  else if (step !== "()") out.include(flow.attributes.of(value, step.slice(1)));
  else if (value.kind === "class") out.add(pool.object("instance", value.definition, value.orSubclass));
  else if (value.kind === "function") flow.results.includeReturned(out, value);
  else if (value.kind === "instance") out.include(flow.results.ofMethod(value, "__call__"));
  else if (value.kind !== "library") out.add(value);
  else if (value.form === "named") out.add(pool.library("result", value.name));
  else if (!value.model) out.add(value);
}

/** An object of our own subclass holds the classes in whose bodies it is made. */
function includeHeld(flow: Flow, out: ValueCell, value: AbstractValue): void {
  const { program, hierarchy, pool } = flow;
  if (value.kind === "library" && value.held) out.add(value.held);
  if (value.kind === "unknown") out.add(value);
  if (!isObject(value) || !program.catalog.member(typesOf(flow, value), "__get__").method) return;
  for (const made of value.orSubclass ? hierarchy.family(value.definition) : [value.definition]) {
    for (const { symbol } of program.sources.summaries(SUMMARY.holders(made.id))) {
      const holder = program.definitionOf(symbol);
      if (holder) out.add(pool.object("class", holder, true));
    }
  }
}

function homeOf(value: AbstractValue): Unit | undefined {
  return isObject(value) ? value.definition.unit : undefined;
}
