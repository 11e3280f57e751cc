// The state of a walk through one symbol's code: its scope, its locals and where it reports.
import type { Code } from "../detail.ts";
import type { Entity } from "./catalog.ts";
import { Effects } from "./effects.ts";
import type { Observer, Site } from "./observer.ts";
import type { Program } from "./program.ts";
import { createScope, isClassLevel, namespaceMeant, type Scope } from "./scopes.ts";
import { type Bindings, type Found, isUnknown, sharesVariant, type Type, UNKNOWN } from "./types.ts";

/** The walk itself, as its parts call back into it. */
export interface Evaluator {
  evaluate(code: Code): Type;
  /** The type of a variable, or a function's result, with `auto` deduced. */
  typeOf(found: Found, bindings?: Bindings): Type;
  /** Whether the initializer of a global names a function, directly or through other globals. */
  initializerRuns(global: Entity): boolean;
  /** Evaluates the expansions of a macro's definitions. `then` wraps the body of an object-like one. */
  expand(macros: readonly Entity[], args: readonly Code[], site: Site, then?: (body: Code) => Code): Type;
  /** The macros of this name that may be expanded here. */
  macrosNamed(name: string, unseen?: boolean): readonly Entity[];
}

/** The template arguments of a function, and of its class. */
export interface Instance {
  readonly bindings: Bindings;
  readonly classArgs: readonly Type[];
}

export class Frame {
  readonly program: Program;
  readonly entity: Entity;
  readonly observer: Observer;
  readonly effects: Effects;
  /** The type of `*this`. */
  readonly self: Type | undefined;
  scope: Scope;
  /** Local aliases, which types are read with just as template arguments are. */
  aliases: Bindings | undefined;
  /** What `using a::b;` has brought in, by name. */
  readonly imported = new Map<string, string>();
  private readonly isInstance: boolean;
  private locals: [name: string, type: Type][] = [];

  constructor(program: Program, entity: Entity, observer: Observer, instance?: Instance) {
    this.program = program;
    this.entity = entity;
    this.observer = observer;
    this.effects = new Effects(program, entity.file, observer);
    this.scope = program.names.scopeInside(entity);
    const owner = this.scope.levels.find(isClassLevel);
    this.aliases = instance?.bindings;
    this.isInstance = instance !== undefined;
    this.self = owner && {
      ...owner,
      args: instance?.classArgs ?? owner.args,
      reference: "&",
      isConst: entity.declaration.traits?.includes("const") === true,
    };
  }

  type(text: string): Type {
    const { names } = this.program;
    const { operand, pointers } = names.spelling(text);
    const declared = operand === undefined ? undefined : this.local(operand);
    if (declared) return { ...declared, pointers: declared.pointers + pointers };
    if (!text) return UNKNOWN;
    const usesAliases =
      this.isInstance || (this.aliases && text.match(/\w+/g)?.some((word) => this.aliases?.has(word)));
    const type = names.type(text, this.scope, usesAliases ? this.aliases : undefined);
    if (this.observer.instantiation) this.noteInstances(type);
    return type;
  }

  /** What a name that is not a local's denotes here. */
  lookup(text: string, onlyVisible: boolean): readonly Found[] {
    const { self } = this;
    const written = this.imported.get(text) ?? text;
    const isQualified = written.includes("::");
    const found = this.program.names.lookup(
      written,
      this.scope,
      "any",
      isQualified ? this.aliases : undefined,
      onlyVisible,
    );
    const owner = found[0]?.owner;
    if (owner && this.observer.instantiation) this.noteInstances(owner);
    // Members are found in the template; here they belong to one instance of it.
    return this.isInstance && self && owner && !isQualified && sharesVariant(owner, self)
      ? found.map(({ entity }) => ({ entity, owner: self }))
      : found;
  }

  /** Notes that a value of unknown type was met in a template. */
  noteDependence(type: Type): void {
    if (this.scope.templateParameters.size > 0 && isUnknown(type)) this.observer.dependence?.();
  }

  private noteInstances({ kind, variants, args }: Type): void {
    if (kind === "class" && args.length > 0)
      for (const variant of variants) this.observer.instantiation?.(variant, args);
    for (const arg of args) this.noteInstances(arg);
  }

  local(name: string): Type | undefined {
    return this.locals.findLast(([each]) => each === name)?.[1];
  }

  declare(name: string, type: Type): void {
    if (name) this.locals.push([name, type]);
  }

  declareAlias(name: string, target: string): void {
    this.aliases = new Map([...(this.aliases ?? []), [name, this.type(target)]]);
    this.imported.set(name, target);
  }

  useNamespace(written: string): void {
    const { file, namespace, usings } = this.scope;
    const used = namespaceMeant(written, namespace, this.program.catalog.viewFrom(file));
    this.scope = createScope(file, namespace, { ...this.scope, usings: [...usings, used] });
  }

  /** Runs `body` in a block, at whose end its declarations are forgotten. */
  inBlock<Result>(body: () => Result): Result {
    const { scope, aliases } = this;
    const count = this.locals.length;
    const result = body();
    this.locals.length = count;
    Object.assign(this, { scope, aliases });
    return result;
  }
}
