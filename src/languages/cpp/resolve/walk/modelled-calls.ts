// Does what a library's model says of a call: runs callbacks and overrides, stores them, and fires those stored.
// Of the operands, it knows parameters, `self`, `member`, `result` and constants, and the steps `.name` and `@function`.

import { uniqueBy } from "../../../../support/collections.ts";
import {
  type AccessPath,
  type Firing,
  type FunctionModel,
  type Operand,
  pathsOf,
  type Registration,
} from "../../../models.ts";
import type { CppCode } from "../../detail.ts";
import { looksLikeMacro } from "../../mask/tokens.ts";
import { lastName } from "../../spelling.ts";
import { type Entity, isCallable } from "../names/entity.ts";
import { type CppType, type Found, isDirect, library, typeWith, UNKNOWN, type ValueOrigin } from "../types/type.ts";
import { sharedPlace } from "./callbacks.ts";
import type { Frame } from "./frame.ts";
import { keyOfObject, keyOfResult } from "./object-keys.ts";
import type { CodeSite } from "./observer.ts";
import { reach, refer } from "./reach.ts";
import { specializationFor } from "./specializations.ts";

export interface ModelledCall {
  readonly name: string;
  readonly self?: CppType;
  /** The receiver as it is written, where it is. */
  readonly selfCode?: CppCode;
  readonly args: readonly CppType[];
  /** The arguments as they are written, where they are. */
  readonly codes?: readonly CppCode[];
  readonly explicit?: readonly CppType[];
  readonly site: CodeSite;
}

/** Gives the result, if the model says what that is. */
export function callModelledFunction(frame: Frame, call: ModelledCall): CppType | undefined {
  const model = frame.program.libraries.function(call.name);
  return model && new Application(frame, model, call).run();
}

/** The model may be that of any class from which the receiver's derives. */
export function callModelledMethod(frame: Frame, call: ModelledCall & { self: CppType }): CppType | undefined {
  const { libraries, hierarchy } = frame.program;
  for (const { name } of [call.self, ...hierarchy.ancestorsOf(call.self)]) {
    const model = libraries.method(name, call.name);
    if (model) return new Application(frame, model, call).run();
  }
  return undefined;
}

/** Entries that every registry has besides those of its keys. */
const ALL = "*";
const UNKEYED = "?";

class Application {
  readonly #frame: Frame;
  readonly #model: FunctionModel;
  readonly #call: ModelledCall;

  constructor(frame: Frame, model: FunctionModel, call: ModelledCall) {
    this.#frame = frame;
    this.#model = model;
    this.#call = call;
  }

  run(): CppType | undefined {
    const frame = this.#frame;
    const { calls, forwards, registers, fires = [], makes } = this.#model;
    const { site } = this.#call;
    for (const { entity, owner } of [calls, forwards].flatMap((operand) => this.#functions(operand))) {
      reach(frame, [entity], "implicit", site, { receiver: owner });
    }
    if (registers) this.#register(registers);
    for (const firing of fires) this.#fire(firing);
    return makes ? typeWith(library(lastName(makes)), { reference: "&" }) : undefined;
  }

  #register(registration: Registration): void {
    const frame = this.#frame;
    const { registry, callback, sender } = registration;
    const keyed = this.#placesOf(registration);
    if (sender && keyed.length === 0) return;
    const named = this.#functions(callback);
    for (const { entity, owner } of named) refer(frame, [entity], this.#call.site, owner);
    const callbacks = [...named.map(({ entity }) => ({ entity })), ...this.#values(callback)];
    const stored = callbacks.map((each) => this.#relayed(each, registry));
    const entries = keyed.length > 0 ? keyed : [this.#entry(registry, "")];
    for (const place of entries) frame.observer.flow?.(stored, place);
    if (sender) return;
    // One step further away, the callbacks are guesses.
    frame.observer.flow?.(entries, this.#entry(registry, ALL));
    if (keyed.length === 0) frame.observer.flow?.(entries, this.#entry(registry, UNKEYED));
  }

  /** A key that is not known, here or where a callback was registered, may be any. */
  #fire(firing: Firing): void {
    const { observer } = this.#frame;
    const places = this.#placesOf(firing);
    if (places.length > 0) observer.indirectCall?.(places, this.#call.site);
    if (!firing.sender)
      observer.indirectCall?.([this.#entry(firing.registry, places.length > 0 ? UNKEYED : ALL)], this.#call.site);
  }

  /**
   * A registry holds callbacks as a pointer does. A key is confined to the class that declares a member of that name,
   * and that of a library's object to the variable that holds it:
   *   connect(m_poll, &QTimer::timeout, this, &Dial::poll);
   *   m_poll->start();
   */
  #placesOf({ registry, key, sender }: Firing): ValueOrigin[] {
    const [named] = pathsOf(key);
    const [sending] = pathsOf(sender);
    const text = named && this.#keyOf(named);
    if (!text) return [];
    const object = sending && this.#typeOf(sending);
    const declarer = object && this.#frame.program.members.named(object, text)[0]?.entity.parent;
    const ofClass = this.#entry(registry, text, declarer);
    if (!object || object.kind === "class") return [ofClass];
    // Any method of a library's object could be a signal. That is not worth waiting for summaries.
    const holder = named.root === "member" ? "" : this.#keyOf(sending);
    const ofHolder = holder ? [this.#entry(registry, `${holder} ${text}`)] : [];
    return sending.root === "self" ? ofHolder : [ofClass, ...ofHolder];
  }

  #entry(registry: string, key: string, declarer?: Entity): ValueOrigin {
    return sharedPlace(this.#frame, `${registry} ${key} ${declarer?.symbol.name ?? ""}`);
  }

  /** A method with no definition, such as a signal that is connected to another, stands for what is registered for it. */
  #relayed(callback: ValueOrigin, registry: string): ValueOrigin {
    const { entity } = callback;
    const isKey = isDirect(callback) && entity.parent && this.#frame.program.linker.definitionsOf(entity).length === 0;
    return isKey && !this.#frame.program.hierarchy.isVirtual(entity)
      ? this.#entry(registry, entity.symbol.name, entity.parent)
      : callback;
  }

  #keyOf(path: AccessPath): string {
    const { codes, selfCode } = this.#call;
    if (path.root === "result") return codes ? keyOfResult(this.#frame, codes) : "";
    return keyOfObject(this.#frame, path.root === "self" ? selfCode : this.#codeOf(path)) ?? this.#textOf(path);
  }

  /** A constant, the member's name, or the name that a macro quotes, as in `SLOT(redraw())`. */
  #textOf(path: AccessPath): string {
    if (path.root.startsWith("'")) return path.root.slice(1, -1);
    if (path.root === "member") return this.#call.name;
    const code = this.#codeOf(path);
    const [quoted] = code?.[0] === "call" && code[1][0] === "name" && looksLikeMacro(code[1][1]) ? code[2] : [];
    return quoted?.[0] === "call" && quoted[1][0] === "name" ? quoted[1][1] : "";
  }

  /** Arguments that are functions or lambdas. */
  #values(operand: Operand): ValueOrigin[] {
    return pathsOf(operand).flatMap((path) => (path.steps.length === 0 ? this.#typeOf(path).origins : []));
  }

  #functions(operand: Operand | undefined): readonly Found[] {
    const paths = pathsOf(operand);
    const methods = paths.flatMap((path) => {
      const [step = ""] = path.steps;
      return step.startsWith(".") ? this.#methodsOf(this.#typeOf(path), step.slice(1)) : [];
    });
    const named = this.#functionsNamed(paths.filter(({ steps }) => steps[0] === "@function"));
    return uniqueBy([...methods, ...named], ({ entity }) => entity);
  }

  /**
   * What a library finds by name for the classes in the call. A class that lacks a hook of a fixed name has it from one
   * of the library's macros, which goes through its fields.
   */
  #functionsNamed(paths: readonly AccessPath[]): Found[] {
    const names = paths.map((path) => this.#textOf(path)).filter(Boolean);
    if (names.length === 0) return [];
    const { members, types } = this.#frame.program;
    const { args, explicit = [] } = this.#call;
    const areHooks = paths.every(({ root }) => root.startsWith("'"));
    const classes = [...explicit, ...args].flatMap(classesIn);
    const entered = new Set<Entity | undefined>();
    const all: Found[] = [];
    for (const type of classes) {
      const found = names.flatMap((name) => this.#functionsOf(type, name));
      all.push(...found);
      if (found.length > 0 || !areHooks || entered.has(type.variants[0])) continue;
      entered.add(type.variants[0]);
      classes.push(...members.fieldsOf(type).flatMap((field) => classesIn(types.declared(field))));
    }
    return all;
  }

  /** Its methods, and free functions that take it. `traits::name` is a method of that template's specialization for it. */
  #functionsOf(type: CppType, text: string): Found[] {
    const [name = "", member] = text.split("::");
    const { program, scope } = this.#frame;
    if (member) return this.#methodsOf(specializationFor(this.#frame, name, type), member);
    const takesIt = ({ entity }: Found) =>
      isCallable(entity) &&
      program.types.parametersOf(entity).some((each) => each.variants.length > 0 && program.hierarchy.isA(type, each));
    return [...this.#methodsOf(type, name), ...program.lookup.associated(name, [type], scope).filter(takesIt)];
  }

  #methodsOf(type: CppType, name: string): Found[] {
    const found = this.#frame.program.members.named(type, name);
    return found.flatMap(({ entity }) => (isCallable(entity) ? { entity, owner: type } : []));
  }

  #typeOf(path: AccessPath): CppType {
    const [position, code] = [this.#positionOf(path), this.#codeOf(path)];
    if (code && code !== this.#call.codes?.[position]) return this.#frame.evaluate(code);
    const type = (path.root === "self" ? this.#call.self : this.#call.args[position]) ?? UNKNOWN;
    // A smart pointer stands for what it holds.
    return type.kind === "library" && /ptr|pointer/i.test(type.name) ? (type.args[0] ?? UNKNOWN) : type;
  }

  /** Without what only picks an overload: `qOverload<int>(&Dial::moved)`. */
  #codeOf(path: AccessPath): CppCode | undefined {
    const code = this.#call.codes?.[this.#positionOf(path)];
    const picks =
      code?.[0] === "cast" || (code?.[0] === "call" && code[1][0] === "name" && /overload/i.test(code[1][1]));
    const [inner] = picks ? (code[2] as readonly CppCode[]) : [];
    return inner?.[0] === "operator" && inner[1] === "&" ? inner : code;
  }

  #positionOf({ root }: AccessPath): number {
    return /^\d/.test(root) ? Number(root) : (this.#model.parameters?.indexOf(root) ?? -1);
  }
}

function classesIn(type: CppType): CppType[] {
  return [...(type.variants.length > 0 ? [type] : []), ...type.args.flatMap(classesIn)];
}

/** A method that the repository declares and does not define, such as a signal. */
export function isLeftToLibrary({ program }: Frame, { entity, owner }: Found): boolean {
  return (
    owner !== undefined && entity.symbol.declarationOnly === true && program.linker.definitionsOf(entity).length === 0
  );
}
