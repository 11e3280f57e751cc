// One file's facts, with the links that resolution needs. What is read through here notes its own look-up.
//
// A look-up covers the whole of each expression that it gives, and the header of each definition that those name:
// parameters, annotations, decorators and bases. So those can be read freely, and the other parts of a scope cannot.
import { append, groupBy } from "../../../support/collections.ts";
import type { Lookups, Reads } from "../../lookups.ts";
import type { CodeSymbol, SourceFile, Sources } from "../../resolver.ts";
import {
  type ExpressionId,
  type Import,
  MODULE_SCOPE,
  type PythonDetail,
  type PythonExpression,
  type PythonScope,
  type PythonSite,
  type PythonStore,
  type ScopeId,
  type Variable,
} from "../detail.ts";
import { LOOKUP, type Realm } from "./keys.ts";
import { isShared, realmOf } from "./layout.ts";
import { indexParameterUses, indexStores, indexUses, type ParameterUses, type StoreIndex, type Uses } from "./uses.ts";

export class Unit {
  readonly path: string;
  readonly realm: Realm;
  /** Those whose code counts for this file. */
  readonly realmsSeen: readonly Realm[];
  readonly isShared: boolean;
  readonly symbols: readonly CodeSymbol[];
  readonly detail: PythonDetail;
  readonly definitions: Definition[] = [];
  readonly sources: Sources;
  readonly lookups: Lookups;
  readonly #bySymbol = new Map<number, Definition>();
  #byName: Map<string, Definition[]> | undefined;
  #attributes: Map<ExpressionId, string[]> | undefined;
  #imported: ReadonlySet<string | undefined> | undefined;
  #storesByAttribute: Map<string | undefined, PythonStore[]> | undefined;
  #uses: Uses | undefined;
  #stores: StoreIndex | undefined;
  #parameterUses: ReadonlyMap<Definition, ParameterUses> | undefined;
  #holders: Map<ExpressionId, BoundVariable[]> | undefined;
  #lines: Map<ExpressionId, number> | undefined;
  #decorators: ReadonlySet<ExpressionId> | undefined;
  #scopes: Int32Array | undefined;
  #starImports: readonly Import[] | undefined;

  constructor({ path, symbols, detail }: SourceFile<PythonDetail>, sources: Sources, lookups: Lookups) {
    this.path = path;
    this.realm = realmOf(path);
    this.realmsSeen = this.realm === "product" ? ["product"] : ["product", "auxiliary"];
    this.isShared = isShared(path);
    this.symbols = symbols;
    this.detail = detail;
    this.sources = sources;
    this.lookups = lookups;
    for (const scope of detail.scopes) {
      const definition = new Definition(this, scope, this.definitions[scope.parent ?? -1]);
      this.definitions.push(definition);
      this.#bySymbol.set(scope.symbol, definition);
    }
  }

  get module(): Definition {
    return this.definition(MODULE_SCOPE);
  }

  /** Whoever reads the indexes notes the look-up. */
  get uses(): Uses {
    this.#uses ??= indexUses(this);
    return this.#uses;
  }

  get stores(): StoreIndex {
    this.#stores ??= indexStores(this);
    return this.#stores;
  }

  get parameterUses(): ReadonlyMap<Definition, ParameterUses> {
    this.#parameterUses ??= indexParameterUses(this);
    return this.#parameterUses;
  }

  /** The names in `__all__`. */
  get exported(): readonly string[] | undefined {
    this.lookups.note(LOOKUP.stars(this.path));
    return this.detail.exported;
  }

  get starImports(): readonly Import[] {
    this.lookups.note(LOOKUP.stars(this.path));
    this.#starImports ??= this.detail.imports.filter(({ member }) => member === "*");
    return this.#starImports;
  }

  definition(id: ScopeId): Definition {
    return this.definitions[id] as Definition;
  }

  definitionOf(symbol: CodeSymbol): Definition | undefined {
    return this.#bySymbol.get(symbol.index);
  }

  /** What a symbol's own code does. It notes no look-up. */
  sitesOf({ index }: CodeSymbol): readonly PythonSite[] {
    return this.detail.sites[index] ?? [];
  }

  importAt(id: ExpressionId): Import | undefined {
    const expression = this.expression(id);
    return expression.kind === "import" ? this.detail.imports[expression.index] : undefined;
  }

  /** Whether `import *` takes this name from it. */
  offers(name: string): boolean {
    return this.exported?.includes(name) ?? !name.startsWith("_");
  }

  definitionsNamed(name: string): readonly Definition[] {
    this.lookups.note(LOOKUP.file(this.path));
    this.#byName ??= groupBy(this.definitions, (definition) => definition.name);
    return this.#byName.get(name) ?? [];
  }

  /** The attributes that the file reads of an expression, anywhere. */
  attributesOn(object: ExpressionId): readonly string[] {
    this.lookups.note(LOOKUP.file(this.path));
    if (!this.#attributes) {
      this.#attributes = new Map();
      for (const read of this.detail.expressions) {
        if (read.kind === "attribute") append(this.#attributes, read.object, read.name);
      }
    }
    return this.#attributes.get(object) ?? [];
  }

  /** Whether the file takes this name out of some module. */
  imports(name: string): boolean {
    this.lookups.note(LOOKUP.file(this.path));
    this.#imported ??= new Set(this.detail.imports.map(({ member }) => member));
    return this.#imported.has(name);
  }

  expression(id: ExpressionId | undefined): PythonExpression {
    return this.detail.expressions[id ?? 0] ?? { kind: "unknown" };
  }

  /** The innermost definition in whose body an expression was first written. */
  scopeOf(id: ExpressionId): Definition {
    if (!this.#scopes) {
      this.#scopes = new Int32Array(this.detail.expressions.length);
      for (const [scope, { body }] of this.detail.scopes.entries())
        if (body) this.#scopes.fill(scope, body[0], body[1]);
    }
    return this.definition(this.#scopes[id] ?? MODULE_SCOPE);
  }

  /** Whether it stands after an `@`. */
  isDecorator(id: ExpressionId): boolean {
    this.#decorators ??= new Set(this.detail.scopes.flatMap(({ decorators = [] }) => decorators));
    return this.#decorators.has(id);
  }

  /** The first line on which an expression has a site. It notes no look-up, so no edge may depend on it. */
  lineOf(id: ExpressionId): number | undefined {
    if (!this.#lines) {
      this.#lines = new Map();
      for (const { expression, line } of this.detail.sites.flat())
        this.#lines.set(expression, Math.min(line, this.#lines.get(expression) ?? line));
    }
    return this.#lines.get(id);
  }

  /** The name under which the expression's value was defined, as far as the expression itself shows. */
  spelling(id: ExpressionId): string {
    const expression = this.expression(id);
    if (expression.kind === "name" || expression.kind === "attribute") return expression.name;
    if (expression.kind === "definition") return this.definition(expression.scope).name;
    return expression.kind === "import" ? (this.detail.imports[expression.index]?.member ?? "") : "";
  }

  /** The globals, class-level variables and fields to which a container is assigned. They count as part of it. */
  holdersOf(id: ExpressionId): readonly BoundVariable[] {
    if (!this.#holders) {
      this.#holders = new Map();
      for (const { own } of this.definitions.filter(({ scope }) => scope.kind !== "function")) {
        for (const variable of [...own.variables.values(), ...own.fields.values()]) {
          for (const value of variable.values) append(this.#holders, value, variable);
        }
      }
    }
    return this.#holders.get(id) ?? [];
  }

  /** The assignments to an attribute of this name, or with no name, those to items. It notes no look-up. */
  storesTo(attribute: string | undefined): readonly PythonStore[] {
    this.#storesByAttribute ??= groupBy(this.detail.stores, (store) => store.attribute);
    return this.#storesByAttribute.get(attribute) ?? [];
  }

  literal(id: ExpressionId | undefined): string | number | undefined {
    const expression = this.expression(id);
    return expression.kind === "literal" ? expression.value : undefined;
  }
}

interface Namespace {
  readonly variables: ReadonlyMap<string, BoundVariable>;
  readonly fields: ReadonlyMap<string, BoundVariable>;
}

const NO_VARIABLES: ReadonlyMap<string, BoundVariable> = new Map();

/** A module, class or function. Each exists once per snapshot. */
export class Definition {
  readonly unit: Unit;
  readonly scope: PythonScope;
  readonly parent: Definition | undefined;
  readonly symbol: CodeSymbol;
  #own: Namespace | undefined;
  #id: string | undefined;

  constructor(unit: Unit, scope: PythonScope, parent: Definition | undefined) {
    this.unit = unit;
    this.scope = scope;
    this.parent = parent;
    this.symbol = unit.symbols[scope.symbol] as CodeSymbol;
  }

  get name(): string {
    return this.symbol.name;
  }

  get id(): string {
    this.#id ??= this.unit.sources.idOf(this.symbol);
    return this.#id;
  }

  /** Its variables and fields with no look-up noted, for indexing its own file. */
  get own(): Namespace {
    this.#own ??= { variables: this.#bind(this.scope.variables), fields: this.#bind(this.scope.fields) };
    return this.#own;
  }

  variable(name: string): BoundVariable | undefined {
    return this.#noted(name, this.own.variables.get(name));
  }

  /** What a class's methods assign to `self.name`. */
  field(name: string): BoundVariable | undefined {
    return this.#noted(name, this.own.fields.get(name));
  }

  get variables(): BoundVariable[] {
    this.unit.lookups.note(LOOKUP.variables(this.id));
    return [...this.own.variables.values()];
  }

  /** In source order, which makes them the fields of a dataclass or named tuple. */
  get annotatedVariables(): BoundVariable[] {
    this.unit.lookups.note(LOOKUP.annotatedVariables(this.id));
    return [...this.own.variables.values()].filter(({ annotation }) => annotation !== undefined);
  }

  /** A function's scope, for reading what it returns or yields. */
  get result(): Pick<PythonScope, "returns" | "yields" | "returnAnnotation"> {
    this.unit.lookups.note(LOOKUP.result(this.id));
    return this.scope;
  }

  get parameterUses(): ParameterUses | undefined {
    if (!this.scope.parameters?.length) return undefined;
    this.unit.lookups.note(LOOKUP.parameterUses(this.id));
    return this.unit.parameterUses.get(this);
  }

  get isConstructor(): boolean {
    return this.owner !== undefined && (this.name === "__init__" || this.name === "__new__");
  }

  /** The class in whose body this is defined directly. */
  get owner(): Definition | undefined {
    return this.parent?.scope.kind === "class" ? this.parent : undefined;
  }

  /** The variables that a name could be here, by lexical scope. Which they are counts as part of the name's expression. */
  lookUp(name: string): BoundVariable[] {
    const found: BoundVariable[] = [];
    for (let place: Definition | undefined = this; place; place = place.parent) {
      const variable = place.own.variables.get(name);
      if (!variable || (place.scope.kind === "class" && place !== this)) continue;
      found.push(variable);
      // In a class body, `name = name` reads the outer one.
      if (place.scope.kind !== "class") break;
    }
    return found;
  }

  #noted(name: string, found: BoundVariable | undefined): BoundVariable | undefined {
    const { lookups } = this.unit;
    if (found) {
      found.lookup ??= lookups.named(LOOKUP.variable(this.id, name));
      lookups.replay(found.lookup);
    } else {
      // Nearly all code searches some class for `__init__` or `__eq__`, so one key for those would be too wide.
      const isShared = this.scope.kind === "class" && !name.startsWith("__");
      lookups.note(isShared ? LOOKUP.missing(name) : LOOKUP.variable(this.id, name));
    }
    return found;
  }

  #bind(variables: readonly Variable[] | undefined): ReadonlyMap<string, BoundVariable> {
    if (!variables?.length) return NO_VARIABLES;
    const bound = new Map<string, BoundVariable>();
    for (const { name, values, annotation, symbols } of variables)
      bound.set(name, { name, values, annotation, symbols, home: this, lookup: undefined });
    return bound;
  }
}

/** A variable in its place. Each exists once per snapshot. */
export interface BoundVariable extends Variable {
  readonly home: Definition;
  lookup: Reads | undefined;
}

/** The class whose method has this expression as its `self` or `cls`. */
export function receiverClassOf(unit: Unit, id: ExpressionId): Definition | undefined {
  const expression = unit.expression(id);
  const method =
    expression.kind === "parameter" && expression.index === 0 ? unit.definition(expression.scope) : undefined;
  return method?.scope.receiver ? method.owner : undefined;
}

/** Whether the function around a definition gives it as its result. */
export function isReturned({ unit, parent, name }: Definition): boolean {
  return parent?.result.returns?.some((id) => unit.spelling(id) === name) ?? false;
}

/** The expressions by which its decorators make something else of a function. Markers such as `@property` make none. */
export function decoratedForms({ unit, name, parent }: Definition): ExpressionId[] {
  return (parent?.variable(name)?.values ?? []).filter((id) => {
    const expression = unit.expression(id);
    return expression.kind === "definition" && expression.decorations !== undefined;
  });
}

export function symbolsOf({ home, symbols = [] }: BoundVariable): CodeSymbol[] {
  return symbols.flatMap((index) => home.unit.symbols[index] ?? []);
}

/** The functions and classes that `def` and `class` statements bind to it. */
export function definitionsIn({ home: { unit }, values }: BoundVariable): Definition[] {
  const definitions: Definition[] = [];
  for (const id of values) {
    const expression = unit.expression(id);
    if (expression.kind === "definition") definitions.push(unit.definition(expression.scope));
  }
  return definitions;
}
