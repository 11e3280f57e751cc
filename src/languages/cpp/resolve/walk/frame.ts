// The state of a walk through one symbol's code: its scope, its locals and where it reports.
import { unique } from "../../../../support/collections.ts";
import { type CppCode, codeOf, someCode } from "../../detail.ts";
import { lastName, type NamePart } from "../../spelling.ts";
import { type Entity, has, isDeduced, isFunction, isMacro } from "../names/entity.ts";
import { namespaceMeant } from "../names/namespaces.ts";
import { type CppScope, deriveScope, isClassLevel } from "../names/scopes.ts";
import type { CppProgram } from "../program.ts";
import { Bindings } from "../types/bindings.ts";
import {
  asAuto,
  type CppType,
  decayed,
  dependsOnParameter,
  eitherOf,
  type Found,
  isKnownPack,
  isUnknown,
  sharesVariant,
  typeWith,
  UNKNOWN,
  unpacked,
  type ValueOrigin,
} from "../types/type.ts";
import { ImplicitCallQueue } from "./implicit-calls.ts";
import { MacroExpander } from "./macros.ts";
import type { Observer } from "./observer.ts";

/** What a frame needs of the walk around it. */
export interface Walker {
  readonly program: CppProgram;
  evaluate(frame: Frame, code: CppCode): CppType;
  /** The type that `auto` stands for in a declaration. */
  deducedType(entity: Entity): CppType;
}

/** The template arguments of a function, and of its class. */
export interface TemplateInstance {
  readonly bindings: Bindings;
  readonly classArgs: readonly CppType[];
}

interface Local {
  readonly name: string;
  type: CppType;
  /** Its namesake in an outer block. */
  readonly hidden: Local | undefined;
}

export class Frame {
  readonly program: CppProgram;
  readonly entity: Entity;
  readonly code: readonly CppCode[];
  readonly observer: Observer;
  readonly macros: MacroExpander;
  /** The type of `*this`. */
  readonly self: CppType | undefined;
  scope: CppScope;
  /** Template arguments, and local aliases, which types are read with in the same way. */
  bindings: Bindings | undefined;
  /** The declared result of the function or lambda being walked, and the first value that it returns. */
  result: { declared: CppType; returned?: CppType } = { declared: UNKNOWN };
  /** How many expressions, and how many braced lists, enclose the one being evaluated. */
  depth = 0;
  listDepth = 0;
  readonly implicitCalls: ImplicitCallQueue;
  readonly isTemplate: boolean;
  readonly #walker: Walker;
  readonly #isInstance: boolean;
  /** What `using a::b;` has brought in, by name. */
  readonly #imported = new Map<string, string>();
  readonly #locals = new Map<string, Local | undefined>();
  /** In the order of their declarations. */
  readonly #declared: Local[] = [];
  /** How many of them stand before the innermost block. */
  #outerLocals = 0;

  constructor(walker: Walker, entity: Entity, observer: Observer, instance?: TemplateInstance) {
    this.#walker = walker;
    this.program = walker.program;
    this.entity = entity;
    this.code = codeOf(entity.declaration);
    this.observer = observer;
    this.macros = new MacroExpander(this);
    this.scope = this.program.scopes.inside(entity);
    this.isTemplate = this.scope.templateParameters.size > 0;
    this.implicitCalls = new ImplicitCallQueue(this.program.memo);
    this.bindings = instance?.bindings;
    this.#isInstance = instance !== undefined;
    const owner = this.scope.levels.find(isClassLevel);
    this.self =
      owner &&
      typeWith(owner, {
        args: instance?.classArgs ?? owner.args,
        reference: "&",
        referent: "this",
        isConst: has(entity, "const"),
      });
  }

  evaluate(code: CppCode): CppType {
    this.depth++;
    const type = this.macros.isArgument(code)
      ? this.macros.evaluateArgument(code, () => this.#walker.evaluate(this, code))
      : this.#walker.evaluate(this, code);
    this.depth--;
    if (this.isTemplate && (isUnknown(type) || dependsOnParameter(type))) this.observer.dependence?.("callees");
    return type.args.length > 0 ? this.program.types.bounded(type) : type;
  }

  evaluateAll(codes: readonly CppCode[]): CppType[] {
    const types = codes.map((code) => this.evaluate(code));
    return this.#isInstance && types.some(isKnownPack) ? unpacked(types) : types;
  }

  /** `pattern...`, once for each item of the packs that it names. */
  expandPack(pattern: CppCode): CppType {
    const packs = this.#declared.filter(
      ({ name, type }) => isKnownPack(type) && someCode([pattern], (code) => code[0] === "name" && code[1] === name),
    );
    const { bindings } = this;
    const whole = packs.map(({ type }) => type);
    if (!whole[0] || !bindings) return typeWith(this.evaluate(pattern), { isPack: true });
    const args = unpacked(whole[0].args).map(({ isPack }, index) => {
      const itemOf = (pack: CppType | undefined) =>
        typeWith(unpacked(pack?.args ?? [])[index] ?? UNKNOWN, { isPack: false });
      for (const [position, local] of packs.entries()) local.type = itemOf(whole[position]);
      this.bindings = bindings.with(
        [...bindings.entries()].flatMap(([name, type]) =>
          isKnownPack(type) ? [[name, decayed(itemOf(type))] as const] : [],
        ),
      );
      return typeWith(this.evaluate(pattern), { isPack });
    });
    for (const [position, local] of packs.entries()) local.type = whole[position] as CppType;
    this.bindings = bindings;
    return typeWith(UNKNOWN, { kind: "list", args, isPack: true });
  }

  /** For `this`, or a value that came by a parameter: the derived class that the caller passed, if that is known. */
  classPassedAs({ referent }: CppType): CppType | undefined {
    if (referent === "any" || referent === "exact") return undefined;
    const passed = this.observer.classOfArgument?.(referent);
    if (passed?.kind !== "class") return undefined;
    if (referent === "this") return passed;
    const { name, type = "" } = this.entity.declaration.parameters?.[referent] ?? {};
    const { kind, pointers, isConst } = this.program.types.read(type, this.scope);
    const isSmart = kind === "library";
    const isFixed = isSmart ? isConst : kind === "class" && pointers === 0;
    return isFixed || !someCode(this.code, (each) => mayRedirect(each, name, isSmart)) ? passed : undefined;
  }

  /** The type that a text denotes here. */
  type(text: string): CppType {
    if (!text) return UNKNOWN;
    const { bindings, program } = this;
    const { operand, pointers } = program.spelling(text);
    const declared = operand === undefined ? undefined : this.local(operand);
    if (declared) return typeWith(declared, { pointers: declared.pointers + pointers });
    // Without bindings, the answer is one that the scope remembers.
    const isBound = this.#isInstance || (bindings && text.match(/\w+/g)?.some((word) => bindings.has(word)));
    const type = program.types.read(text, this.scope, isBound ? bindings : undefined);
    if (this.observer.instantiation) this.#noteInstances(type);
    return type;
  }

  templateArguments(part: NamePart | undefined): CppType[] | undefined {
    const args = this.program.types.argumentsOf(part, this.scope, this.bindings);
    if (args && this.observer.instantiation) for (const arg of args) this.#noteInstances(arg);
    return args;
  }

  /** The type of a variable, or a function's result, with `auto` deduced. */
  typeOf(found: Found, bindings?: Bindings): CppType {
    return isDeduced(found.entity)
      ? asAuto(found.entity.declaration.type ?? "", this.#walker.deducedType(found.entity))
      : this.program.types.declared(found, bindings);
  }

  /** What a name that is not a local's denotes here. */
  lookup(text: string, onlyVisible = false): readonly Found[] {
    const { self } = this;
    const written = (this.#imported.size > 0 && this.#imported.get(text)) || text;
    const isQualified = written.includes("::");
    const found = this.program.lookup.find(written, this.scope, {
      bindings: isQualified ? this.bindings : undefined,
      onlyVisible,
    });
    // The free names of a macro mean something else for each of its users.
    if (found.length === 0 && !onlyVisible && !isQualified && !isMacro(this.entity))
      return this.program.lookup
        .ofIncluders(written, this.scope.file)
        .flatMap((entity) => (isMacro(entity) ? [] : { entity }));
    const owner = found[0]?.owner;
    if (owner && this.observer.instantiation) this.#noteInstances(owner);
    // Members are found in the template, but here they belong to one instance of it.
    const isOwn = this.#isInstance && !isQualified && self && owner && sharesVariant(owner, self);
    return isOwn ? found.map(({ entity }) => ({ entity, owner: self })) : found;
  }

  /**
   * Whether this is a callback parameter to whose function the caller has an edge already.
   * In `void each(F f) { f(); }` entered by `each(tick)`, `f()` then needs no edge to other callers' functions.
   */
  isCovered({ entity, parameter }: ValueOrigin): boolean {
    return entity === this.entity && typeof parameter === "number" && this.observer.coversCallbacks?.() === true;
  }

  /** A parameter or the result of the function being walked, as direct and as virtual calls know it. */
  ownPlaces(parameter: number | "result"): ValueOrigin[] {
    const { entity } = this;
    return [
      { entity, parameter },
      ...this.program.slots.overriddenBy(entity).map((slot) => ({ entity, parameter, slot })),
    ];
  }

  local(name: string): CppType | undefined {
    return this.#locals.get(name)?.type;
  }

  declare(name: string, type: CppType): void {
    if (!name) return;
    const hidden = this.#locals.get(name);
    // Only an `#if` lets one block declare a name twice.
    const isTwin = hidden && this.#declared.includes(hidden, this.#outerLocals);
    const local = { name, type: isTwin ? eitherOf([type, hidden.type]) : type, hidden };
    this.#locals.set(name, local);
    this.#declared.push(local);
  }

  /** Branches are not told apart, so a local may hold any function that has been assigned to it. */
  assign(name: string, origins: readonly ValueOrigin[]): void {
    const local = origins.length > 0 ? this.#locals.get(name) : undefined;
    if (local) local.type = typeWith(local.type, { origins: unique([...local.type.origins, ...origins]) });
  }

  /** `using name = target;`, and also `using target;`, which may name a function. */
  declareAlias(name: string, target: string): void {
    const isType = this.program.lookup
      .find(target, this.scope)
      .every(({ entity }) => !isFunction(entity) && entity.symbol.kind !== "variable");
    if (isType && !(target.startsWith("std::") && lastName(target) === name))
      this.bindings = (this.bindings ?? Bindings.NONE).with([[name, this.type(target)]]);
    else if (!isType) this.#imported.set(name, target);
  }

  useNamespace(written: string): void {
    const { file, namespace, usings } = this.scope;
    const used = namespaceMeant(written, namespace, this.program.catalog.viewFrom(file));
    this.scope = deriveScope(this.scope, { usings: [...usings, used] });
  }

  /** Evaluates a block, at whose end its declarations are forgotten, and gives the type of its last statement. */
  evaluateBlock(body: readonly CppCode[]): CppType {
    const { scope, bindings } = this;
    const [outer, count] = [this.#outerLocals, this.#declared.length];
    this.#outerLocals = count;
    const last = this.evaluateAll(body).at(-1) ?? UNKNOWN;
    while (this.#declared.length > count) {
      const { name, hidden } = this.#declared.pop() as Local;
      this.#locals.set(name, hidden);
    }
    this.#outerLocals = outer;
    this.scope = scope;
    this.bindings = bindings;
    return last;
  }

  #noteInstances({ kind, variants, args }: CppType): void {
    if (kind === "class" && args.length > 0)
      for (const variant of variants) this.observer.instantiation?.(variant, args);
    for (const arg of args) this.#noteInstances(arg);
  }
}

/** Whether code may point a pointer elsewhere. A smart one is often passed by reference, so any callee might. */
function mayRedirect(code: CppCode, pointer: string | undefined, isSmart: boolean): boolean {
  const isIt = (each: CppCode | undefined) => each?.[0] === "name" && each[1] === pointer;
  if (code[0] === "operator") return (code[1] === "=" || code[1] === "&") && isIt(code[2][0]);
  if (code[0] === "member") return code[2] === "." && code[3] !== "get" && isIt(code[1]);
  if (code[0] === "variable") return code[2].endsWith("&") && isIt(code[4][0]);
  if (code[0] !== "call" || !code[2].some(isIt)) return false;
  const callee = code[1][0] === "name" ? lastName(code[1][1]) : "";
  return isSmart ? callee !== "move" : callee === "swap" || callee === "exchange";
}
