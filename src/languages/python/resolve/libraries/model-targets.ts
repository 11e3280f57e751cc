// The functions of ours that a library runs, by its model.
import { addNew, remembered, unique } from "../../../../support/collections.ts";
import { type AccessPath, type Firing, type FunctionModel, type Operand, pathsOf } from "../../../models.ts";
import type { EdgeKind } from "../../../resolver.ts";
import { constructionTargets } from "../construction.ts";
import type { Flow } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import { variablesOf } from "../reflection.ts";
import { asDeferred, asDispatch, type EdgeTarget, initializersOf, methodTargets, targetsOf } from "../targets.ts";
import { type BoundVariable, type Definition, definitionsIn } from "../unit.ts";
import { type AbstractValue, CUT_VALUE, isObject, type ObjectValue } from "../values.ts";
import { fitsMember } from "./catalog.ts";
import { identityOf, writtenAt } from "./model-uses.ts";
import {
  type Invocation,
  madeOf,
  methodOf,
  registered,
  textsFor,
  valueOfDefinition,
  valuesAlong,
  valuesFor,
} from "./operands.ts";
import type { Registered } from "./registrations.ts";
import { templatesNamed } from "./templates.ts";
import { textsAt } from "./texts.ts";

export function modelTargets(flow: Flow, invocation: Invocation | undefined): EdgeTarget[] {
  return invocation ? new ModelTargets(flow).of(invocation).map(asDispatch) : [];
}

/** What constructing a class runs, with what the constructor of a library base does. */
export function instantiationTargets(flow: Flow, made: ObjectValue): readonly EdgeTarget[] {
  const inherited = flow.targets.get(made, "inherited", () => modelTargets(flow, methodOf(flow, made, "__init__")));
  return inherited.length > 0 ? [...constructionTargets(flow, made), ...inherited] : constructionTargets(flow, made);
}

/** What runs when a library calls these functions, classes and objects. */
export function calledTargets(flow: Flow, values: readonly AbstractValue[]): EdgeTarget[] {
  const search = new ModelTargets(flow);
  return values.flatMap((value) => search.calling(value, "implicit")).map(asDispatch);
}

/** One search. A library's methods call each other, so it keeps those that it has been through. */
class ModelTargets {
  readonly #flow: Flow;
  readonly #seen = new Map<AbstractValue | undefined, Set<FunctionModel>>();

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  of(invocation: Invocation): EdgeTarget[] {
    const { model } = invocation;
    if (!this.#enter(invocation)) return [];
    return [
      ...this.#called(invocation, model.calls, "implicit"),
      ...this.#called(invocation, model.forwards, "call"),
      ...(model.fires ?? []).flatMap((firing) => this.#fired(invocation, firing)),
      ...asDeferred(this.#called(invocation, model.injects, "reference")),
      ...asDeferred(this.#attached(invocation)),
      ...this.#mounted(invocation),
    ];
  }

  calling(value: AbstractValue, kind: EdgeKind): EdgeTarget[] {
    const flow = this.#flow;
    if (value === CUT_VALUE) return [{ slot: SUMMARY.callbacks("product"), kind, confidence: "guess" }];
    if (value.kind === "function") return targetsOf([value.definition], kind, "dispatch");
    if (value.kind === "overrides") return [{ slot: value.overrides.slot, kind, confidence: "dispatch" }];
    if (value.kind === "instance") return methodTargets(flow, value, "__call__", kind);
    if (value.kind === "class") {
      const own = [...constructionTargets(flow, value), ...this.#inherited(value, "__init__")];
      return own.map((target) => (target.kind === "construct" ? { ...target, kind } : target));
    }
    const callee = value.kind === "module" && flow.program.moduleAt(value.stem)?.symbols[0];
    return callee ? [{ callee, kind: "import", confidence: "dispatch" }] : [];
  }

  #enter({ receiver, model }: Invocation): boolean {
    const models = remembered(this.#seen, receiver, () => new Set());
    return addNew(models, model);
  }

  #called(invocation: Invocation, operand: Operand | undefined, kind: EdgeKind): EdgeTarget[] {
    return pathsOf(operand).flatMap((path) => this.#along(invocation, path, kind));
  }

  /** Not for `def add(plugin): manager.register(plugin)`, which would join each caller to all the others' plug-ins. */
  #attached(invocation: Invocation): EdgeTarget[] {
    return pathsOf(invocation.model.attaches).flatMap((path) => {
      const written = writtenAt(invocation, path.root);
      const isPassedOn = written?.unit.expression(written.id).kind === "parameter";
      return isPassedOn ? [] : this.#along(invocation, path, "reference");
    });
  }

  #along(invocation: Invocation, path: AccessPath, kind: EdgeKind): EdgeTarget[] {
    const flow = this.#flow;
    const { root, steps } = path;
    const { unit, receiver } = invocation;
    const last = steps.at(-1) ?? "";
    if (root === "fields") return receiver && isObject(receiver) ? this.#fields(receiver) : [];
    if (last === "@template") return this.#texts(invocation, path).flatMap((name) => templatesNamed(flow, name));
    if (last === "@function") {
      const realm = unit?.realm ?? "product";
      const slots = textsFor(flow, invocation, root).flatMap((name) => [
        SUMMARY.functions(realm, name),
        SUMMARY.methods(realm, "method", name),
      ]);
      return slots.map((slot) => ({ slot, kind, confidence: "dispatch" }));
    }
    const isMember = last[0] === "." && last !== ".held";
    const values = flow.solve(valuesAlong(flow, invocation, isMember ? { root, steps: steps.slice(0, -1) } : path));
    return values.flatMap((value) =>
      isMember ? this.#members(value, last.slice(1), kind) : this.calling(value, kind),
    );
  }

  /** Those of an argument, or of a class-level variable of the receiver. */
  #texts(invocation: Invocation, { root, steps: [step = ""] }: AccessPath): readonly string[] {
    const { receiver } = invocation;
    if (root !== "self" || !receiver) return textsFor(this.#flow, invocation, root);
    const { inherited } = this.#flow.attributes.membersOf(receiver, step.slice(1)) ?? {};
    return inherited?.values.flatMap((id) => textsAt(this.#flow, { unit: inherited.home.unit, id })) ?? [];
  }

  /** A variable among them leads to its initializer, and so to the functions and classes that it names. */
  #members(object: AbstractValue, pattern: string, kind: EdgeKind): EdgeTarget[] {
    const flow = this.#flow;
    if (object.kind === "module") {
      const referents = this.#namesFitting(object, pattern).flatMap((name) => flow.names.memberOf(object.stem, name));
      const variables = [...flow.names.variablesBehind(referents)];
      return variables.flatMap((one) => [
        ...initializersOf(one, "dispatch"),
        ...targetsOf(definitionsIn(one), kind, "dispatch"),
      ]);
    }
    const own = this.#namesFitting(object, pattern).flatMap((name) => [
      ...methodTargets(flow, object, name, kind),
      ...(flow.attributes.membersOf(object, name)?.variables ?? []).flatMap((one) => initializersOf(one, "dispatch")),
    ]);
    return flow.attributes.membersOf(object, pattern)?.inherited ? own : [...own, ...this.#inherited(object, pattern)];
  }

  #inherited(object: AbstractValue, name: string): EdgeTarget[] {
    const invocation = methodOf(this.#flow, object, name);
    // It is the library that gives that method its arguments.
    return (invocation ? this.of(invocation) : []).map((one) =>
      one.kind === "call" ? { ...one, kind: "implicit" } : one,
    );
  }

  #namesFitting(object: AbstractValue, pattern: string): readonly string[] {
    const { evident, program } = this.#flow;
    const isMark = program.catalog.marks.has(pattern);
    if (!isMark && !pattern.includes("*")) return [pattern];
    const isMarked = (method: Definition) => evident.decoratorsOf(method).some(({ model }) => model.marks === pattern);
    const variables = variablesOf(this.#flow, object).filter((variable) =>
      isMark ? definitionsIn(variable).some(isMarked) : fitsMember(pattern, variable.name),
    );
    return unique(variables.map(({ name }) => name));
  }

  /** The fields' initializers. A field that is annotated with a class of the same library has that constructed too. */
  #fields(object: ObjectValue): EdgeTarget[] {
    const flow = this.#flow;
    const { hierarchy, pool, types } = flow;
    const constructorOf = (definition: Definition) =>
      methodOf(flow, pool.object("class", definition, false), "__init__");
    const fields = hierarchy.order(object.definition).flatMap(({ variables }) => variables);
    const isComputed = ({ home: { unit }, values, annotation }: BoundVariable) =>
      values.some((id) => unit.expression(id).kind === "call") || unit.expression(annotation).kind === "item";
    const own = constructorOf(object.definition)?.model;
    const nested = fields
      .flatMap(({ home, annotation }) => (annotation === undefined ? [] : types.classesIn(home.unit, annotation)))
      .filter((definition) => own && constructorOf(definition)?.model === own && !flow.isRecord(definition));
    return [
      ...fields.filter(isComputed).flatMap((field) => initializersOf(field, "dispatch")),
      ...nested.flatMap((definition) => this.#members(pool.object("class", definition, false), "__init__", "implicit")),
    ];
  }

  #fired(invocation: Invocation, { registry, key, sender, method, forwards }: Firing): EdgeTarget[] {
    const flow = this.#flow;
    const keys = key === undefined ? [undefined] : this.#keys(invocation, key);
    const entries = keys.flatMap((one) =>
      registry === "served" ? servedBy(flow, one) : registered(flow, registry, one),
    );
    const senders =
      sender && entries.some((entry) => entry.sender) ? flow.solve(valuesFor(flow, invocation, sender)) : [];
    const ids = entries.flatMap((entry) => (entry.id && hears(flow, entry, senders) ? entry.id : []));
    const kind = forwards ? "call" : "implicit";
    const targets = flow.program.definitionsWithIds(ids).flatMap((definition) => {
      const value = valueOfDefinition(flow, definition);
      return method && isObject(value) ? this.#members(value, method, kind) : this.calling(value, kind);
    });
    // Reading `router.urls` only hands the views on.
    return invocation.call || registry !== "served" ? targets : asDeferred(targets);
  }

  #keys(invocation: Invocation, operand: Operand): readonly string[] {
    const flow = this.#flow;
    const { call, receiver } = invocation;
    const texts = pathsOf(operand).flatMap(({ root }) => (root === "self" ? [] : textsFor(flow, invocation, root)));
    const identities = flow.solve(valuesFor(flow, invocation, operand)).flatMap((value) => {
      if (value.kind === "function") return madeOf(flow, value.definition).flatMap(({ identity }) => identity ?? []);
      return value.kind === "library" ? (value.identity ?? value.name) : [];
    });
    // The value of an instance of our own subclass does not say which it is, but its name may.
    const callee = call?.unit.expression(call.callee);
    const id = callee?.kind === "attribute" ? callee.object : call?.callee;
    const isOurs = call && id !== undefined && receiver?.kind === "instance" && operand === "self";
    const named = isOurs ? flow.evident.objects(call.unit, id).flatMap(({ identity }) => identity ?? []) : [];
    return [...texts, ...identities, ...named];
  }

  /** `app.include_router(notes)` registers all that `notes` serves, in whichever file that was added to it. */
  #mounted(invocation: Invocation): EdgeTarget[] {
    const flow = this.#flow;
    const { model, call } = invocation;
    const written = pathsOf(model.serves?.callback).flatMap(({ root }) => writtenAt(invocation, root) ?? []);
    const routers = written.flatMap(({ unit, id }) => flow.evident.objects(unit, id));
    const ids = routers
      .filter(({ identity }) => identity !== undefined && call && identity !== identityOf(call))
      .flatMap(({ identity }) => servedBy(flow, identity).flatMap(({ id }) => id ?? []));
    return flow.program
      .definitionsWithIds(ids)
      .flatMap((definition) => this.calling(valueOfDefinition(flow, definition), "registration"))
      .map((target) => ({ ...target, kind: "registration" }));
  }
}

/** Through the routers that are mounted on it too. */
function servedBy(flow: Flow, identity: string | undefined): Registered[] {
  const routers = new Set([identity]);
  const entries: Registered[] = [];
  for (const key of routers) {
    for (const entry of registered(flow, "served", key)) {
      if (entry.router) routers.add(entry.router);
      else entries.push(entry);
    }
  }
  return entries;
}

/** Whether a receiver that is confined to one class could be run for these senders. */
function hears({ hierarchy, program }: Flow, { sender }: Registered, senders: readonly AbstractValue[]): boolean {
  if (!sender || senders.length === 0) return true;
  return senders.some((value) => {
    if (value.kind === "library") return program.definitionsWithIds([sender]).length === 0;
    if (!isObject(value)) return value.kind === "unknown";
    const { definition, orSubclass } = value;
    const classes = [...hierarchy.order(definition), ...(orSubclass ? hierarchy.family(definition) : [])];
    return classes.some(({ id }) => id === sender);
  });
}
