// What libraries do with our values, by their models. Arrays, maps and promises are libraries like any other.

import { lazy, remembered } from "../../../support/collections.ts";
import { type AccessPath, type FunctionModel, type Operand, pathsOf, positionOf } from "../../models.ts";
import { type Call, ITERATOR } from "../detail.ts";
import { COLLECTION } from "./collections.ts";
import type { Inference } from "./inference.ts";
import { SUMMARY } from "./keys.ts";
import { type AbstractValue, ANYTHING, type Frame, type LibraryValue, OPAQUE, type Values } from "./values.ts";

/** One call, whichever library function it turns out to be of. */
export interface Invocation {
  readonly frame: Frame;
  readonly call: Call;
  /** What the object that it makes holds. There is one set for all callees, or `rows = rows.slice()` would never end. */
  readonly held: () => Values;
  /** Likewise, the type of its callbacks. */
  readonly callback: () => LibraryValue;
}

/** Any file may put a function on these: `window.onReady = start`. */
const GLOBAL_OBJECT = /^(?:globalThis|global|window|self)$/;
/** The members by which a container with no model gives what it holds: `cache.get(id)` of an `LRUCache<Id, Job>`. */
const FETCHER = /\.(?:get|value|getValue|peek|first|last)$/;
/** A longer chain of members is no name that a model knows. */
const MAX_NAME_PARTS = 4;
/** Models say what this many parameters of a callback get. */
const MAX_PASSED = 3;

export class Libraries {
  readonly #inference: Inference;
  readonly #values = new Map<Values | undefined, Map<string, LibraryValue>>();
  readonly #invocations = new Map<Frame, Map<Call, Invocation>>();

  constructor(inference: Inference) {
    this.#inference = inference;
  }

  named(spelling: string, held?: Values): LibraryValue {
    const name = this.#inference.program.catalog.canonical(spelling);
    if (!name && !held) return OPAQUE;
    const byName = remembered(this.#values, held, () => new Map<string, LibraryValue>());
    return remembered(byName, name, () => ({ kind: "library", name, held }));
  }

  findMember(object: LibraryValue, name: string, into: Values): void {
    const { catalog } = this.#inference.program;
    const property = catalog.propertyOf(object.name, name);
    if (GLOBAL_OBJECT.test(object.name)) into.add(this.#inference.hole(SUMMARY.variable("", name)));
    if (property) this.#readProperty(object, name, property, into);
    else if (/^\d+$/.test(name)) {
      const item = object.items?.[Number(name)];
      if (item) into.include(item);
      else this.findElements(object, into);
    } else if (name === "default") into.add(object);
    else if (!object.name || object.name.split(".").length >= MAX_NAME_PARTS) into.add(OPAQUE);
    else {
      const whole = `${object.name}.${name}`;
      const isFetcher = !catalog.callOf(whole) && FETCHER.test(whole);
      if (isFetcher && object.held) into.include(object.held);
      into.add(this.named(whole, isFetcher || catalog.callOf(whole) ? object.held : undefined));
    }
  }

  /** Any value may be a promise of itself, a function has `call`, and what is not known may be an array. */
  findImplied(object: AbstractValue, all: Values, name: string, into: Values): void {
    const { catalog } = this.#inference.program;
    const { kind } = object;
    if (/^(?:then|catch|finally)$/.test(name)) into.add(this.named(`Promise.${name}`, all));
    else if (kind === "function" || kind === "hole") {
      if (catalog.callOf(`Function.${name}`)) into.add(this.named(`Function.${name}`, all));
      const method =
        kind === "hole" && object.form !== "function" ? catalog.callOf(`${COLLECTION}.${name}`) : undefined;
      // The `get` or `set` of a parameter is as likely to be anything else.
      if (method && kind === "hole" && (method.passes || object.form === "collection"))
        into.add(this.named(`${COLLECTION}.${name}`, this.#inference.only(object)));
    } else if (kind === "unknown" || (kind === "library" && !catalog.callOf(`${object.name}.${name}`))) {
      if (!catalog.callOf(`Array.${name}`)?.passes) return;
      const held = kind === "unknown" ? this.#inference.only(ANYTHING) : (object.held ?? this.#inference.only(OPAQUE));
      into.add(this.named(`Array.${name}`, held));
    }
  }

  findElements(object: LibraryValue, into: Values): void {
    const property = this.#inference.program.catalog.propertyOf(object.name, ITERATOR);
    if (property) this.#readProperty(object, ITERATOR, property, into);
    else if (object.held) into.include(object.held);
    else into.add(OPAQUE);
  }

  /** `FC<Props>` is passed what it holds. */
  findParameter(type: LibraryValue, position: number, into: Values): void {
    const given = type.items?.[position] ?? (position === 0 ? type.held : undefined);
    if (given) into.include(given);
    if (!type.items?.[position]) into.add(OPAQUE);
  }

  findArgument(callee: LibraryValue, invocation: Invocation, into: Values): void {
    const model = this.#modelOf(callee);
    const held = this.#heldBy(callee, invocation);
    if (model?.passes) into.add(invocation.callback());
    else if (model?.serves) into.add(this.named("Handler"));
    // `listeners.push(…)` takes what it holds, and `<Context value={…}>` has it among its properties.
    else if (held) {
      into.include(held);
      into.add(callee);
    } else into.add(ANYTHING);
  }

  findResult(callee: LibraryValue, invocation: Invocation, into: Values): void {
    const { frame, call } = invocation;
    const model = this.#modelOf(callee);
    if (model?.returns) into.include(this.operand(model.returns, callee, invocation));
    if (model?.makes) into.add(this.named(model.makes, invocation.held()));
    if (model?.returns || model?.makes) return;
    if (call.isNew) into.add(this.named(callee.name, invocation.held()));
    else into.add(OPAQUE);
    if (model || call.isNew) return;
    // Without a model, `load<Job>()` and `container.get(Job)` give a job, and `debounce(save)` saves.
    const inference = this.#inference;
    if (callee.held && FETCHER.test(callee.name)) into.include(callee.held);
    for (const id of call.typeArguments ?? []) into.include(inference.of(frame, id));
    if (call.arguments[0] === undefined) return;
    inference.of(frame, call.arguments[0]).each((value) => {
      if (value.kind === "function" || value.kind === "hole" || value.kind === "class") into.add(value);
      if (value.kind === "class") into.add(inference.instanceOf(value.frame, value.term));
    });
  }

  invocationOf(frame: Frame, call: Call): Invocation {
    const inference = this.#inference;
    const ofEachModel = (find: (model: FunctionModel) => Operand | undefined, into: Values, invocation: Invocation) =>
      inference.of(frame, call.callee).each((callee) => {
        const model = callee.kind === "library" ? this.#modelOf(callee) : undefined;
        const operand = model && find(model);
        if (operand) into.include(this.operand(operand, callee as LibraryValue, invocation));
      });
    const byCall = remembered(this.#invocations, frame, () => new Map<Call, Invocation>());
    return remembered(byCall, call, () => {
      const held = lazy(() =>
        inference.cell((into) => {
          for (const id of call.typeArguments ?? []) into.include(inference.of(frame, id));
          ofEachModel(({ holds }) => holds, into, invocation);
        }),
      );
      const passed = (position: number) =>
        inference.cell((into) => ofEachModel(({ passes }) => passes?.[position], into, invocation));
      const callback = lazy(
        (): LibraryValue => ({
          ...OPAQUE,
          items: Array.from({ length: MAX_PASSED }, (_, position) => passed(position)),
        }),
      );
      const invocation: Invocation = { frame, call, held, callback };
      return invocation;
    });
  }

  /** The values at a call that a model means. */
  operand(operand: Operand, callee: LibraryValue, invocation?: Invocation): Values {
    const { members, calls } = this.#inference;
    const valuesOf = (path: AccessPath): Values | never[] => {
      let values = this.#rootOf(path, callee, invocation);
      for (const step of path.steps) {
        if (!values) break;
        if (step === "[]") values = members.elementsOf(values);
        else values = step === "()" ? calls.resultOf(values) : members.named(values, step.slice(1));
      }
      return values ?? [];
    };
    return this.#inference.union(pathsOf(operand).flatMap(valuesOf));
  }

  #rootOf({ root }: AccessPath, callee: LibraryValue, invocation: Invocation | undefined): Values | undefined {
    const inference = this.#inference;
    if (root === "any") return inference.only(ANYTHING);
    if (root === "held") return this.#heldBy(callee, invocation) ?? inference.only(OPAQUE);
    if (root === "self") return inference.only(this.named(callee.name.replace(/\.[^.]*$/, ""), callee.held));
    if (root.startsWith("'")) return inference.only(OPAQUE);
    const argument = invocation?.call.arguments[positionOf(root, this.#modelOf(callee))];
    return invocation && argument !== undefined ? inference.of(invocation.frame, argument) : undefined;
  }

  /** Type arguments say what a function holds, as in `useState<Job>()`. */
  #heldBy({ held }: LibraryValue, invocation: Invocation | undefined): Values | undefined {
    return held ?? (invocation?.call.typeArguments && invocation.held());
  }

  #readProperty(object: LibraryValue, name: string, { returns, makes }: FunctionModel, into: Values): void {
    if (makes) into.add(this.named(makes, object.held));
    if (returns) into.include(this.operand(returns, { ...object, name: `${object.name}.${name}` }));
  }

  #modelOf({ name }: LibraryValue): FunctionModel | undefined {
    return name ? this.#inference.program.catalog.callOf(name) : undefined;
  }
}
