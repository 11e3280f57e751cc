// One file's facts, with the links and indexes that resolution needs.
import { append } from "../../../support/collections.ts";
import type { CodeSymbol, SourceFile } from "../../resolver.ts";
import type { Expression, ExpressionId, PythonDetail, Scope, ScopeId, Store, Variable } from "../detail.ts";

export class Unit {
  readonly path: string;
  readonly symbols: readonly CodeSymbol[];
  readonly detail: PythonDetail;
  readonly definitions: Definition[] = [];
  readonly #bySymbol = new Map<number, Definition>();
  #stores: Map<string | undefined, Store[]> | undefined;
  #holders: Map<ExpressionId, Binding[]> | undefined;
  #aliases: Map<string, string[]> | undefined;

  constructor({ path, symbols, detail }: SourceFile<PythonDetail>) {
    this.path = path;
    this.symbols = symbols;
    this.detail = detail;
    for (const scope of detail.scopes) {
      const definition = new Definition(this, scope, this.definitions[scope.parent ?? -1]);
      this.definitions.push(definition);
      this.#bySymbol.set(scope.symbol, definition);
    }
  }

  get module(): Definition {
    return this.definition(0);
  }

  definition(id: ScopeId): Definition {
    return this.definitions[id] as Definition;
  }

  definitionOf(symbol: CodeSymbol): Definition | undefined {
    return this.#bySymbol.get(symbol.index);
  }

  expression(id: ExpressionId | undefined): Expression {
    return this.detail.expressions[id ?? 0] ?? { kind: "unknown" };
  }

  /** The name under which the expression's value was defined, as far as the expression itself shows. */
  spelling(id: ExpressionId): string {
    const expression = this.expression(id);
    if (expression.kind === "name" || expression.kind === "attribute") return expression.name;
    if (expression.kind === "definition") return this.definition(expression.scope).name;
    return expression.kind === "import" ? (this.detail.imports[expression.index]?.member ?? "") : "";
  }

  /** The other global names that this file gives to `name`: by `import name as alias` or `alias = name`. */
  aliasesOf(name: string): readonly string[] {
    if (!this.#aliases) {
      this.#aliases = new Map();
      for (const { name: alias, values } of this.module.scope.variables) {
        for (const original of values.map((value) => this.spelling(value))) {
          if (original && original !== alias) append(this.#aliases, original, alias);
        }
      }
    }
    return this.#aliases.get(name) ?? [];
  }

  /** The assignments to an attribute of this name, or with no name, those to items. */
  storesTo(attribute: string | undefined): readonly Store[] {
    if (!this.#stores) {
      this.#stores = new Map();
      for (const store of this.detail.stores) append(this.#stores, store.attribute, store);
    }
    return this.#stores.get(attribute) ?? [];
  }

  /** The globals, class-level variables and fields to which an expression is assigned. */
  holdersOf(id: ExpressionId): readonly Binding[] {
    if (!this.#holders) {
      this.#holders = new Map();
      for (const { scope, variables, fields } of this.definitions) {
        for (const binding of scope.kind === "function" ? [] : [...variables.values(), ...fields.values()]) {
          for (const value of binding.values) append(this.#holders, value, binding);
        }
      }
    }
    return this.#holders.get(id) ?? [];
  }

  literal(id: ExpressionId | undefined): string | number | undefined {
    const expression = this.expression(id);
    return expression.kind === "literal" ? expression.value : undefined;
  }
}

/** A module, class or function. Each exists once per snapshot. */
export class Definition {
  readonly unit: Unit;
  readonly scope: Scope;
  readonly parent: Definition | undefined;
  readonly symbol: CodeSymbol;
  #variablesByName: Map<string, Binding> | undefined;
  #fieldsByName: Map<string, Binding> | undefined;

  constructor(unit: Unit, scope: Scope, parent: Definition | undefined) {
    this.unit = unit;
    this.scope = scope;
    this.parent = parent;
    this.symbol = unit.symbols[scope.symbol] as CodeSymbol;
  }

  get name(): string {
    return this.symbol.name;
  }

  get variables(): ReadonlyMap<string, Binding> {
    this.#variablesByName ??= this.#bind(this.scope.variables);
    return this.#variablesByName;
  }

  get fields(): ReadonlyMap<string, Binding> {
    this.#fieldsByName ??= this.#bind(this.scope.fields ?? []);
    return this.#fieldsByName;
  }

  /** In source order, which makes them the fields of a dataclass or named tuple. */
  get annotatedVariables(): Binding[] {
    return [...this.variables.values()].filter(({ annotation }) => annotation !== undefined);
  }

  get isConstructor(): boolean {
    return this.owner !== undefined && (this.name === "__init__" || this.name === "__new__");
  }

  /** The class in whose body this is defined directly. */
  get owner(): Definition | undefined {
    return this.parent?.scope.kind === "class" ? this.parent : undefined;
  }

  /** The variables that a name could be here, by lexical scope. */
  lookUp(name: string): Binding[] {
    const found: Binding[] = [];
    for (let place: Definition | undefined = this; place; place = place.parent) {
      const binding = place.variables.get(name);
      if (!binding || (place.scope.kind === "class" && place !== this)) continue;
      found.push(binding);
      // In a class body, `name = name` reads the outer one.
      if (place.scope.kind !== "class") break;
    }
    return found;
  }

  #bind(variables: readonly Variable[]): Map<string, Binding> {
    return new Map(variables.map((variable) => [variable.name, { ...variable, home: this }]));
  }
}

/** A variable in its place. Each exists once per snapshot. */
export interface Binding extends Variable {
  readonly home: Definition;
}

/** Whether the function around a definition gives it as its result. */
export function isReturned({ unit, parent, name }: Definition): boolean {
  return parent?.scope.returns?.some((id) => unit.spelling(id) === name) ?? false;
}

export function symbolsOf({ home, symbols = [] }: Binding): CodeSymbol[] {
  return symbols.flatMap((index) => home.unit.symbols[index] ?? []);
}

/** The functions and classes that `def` and `class` statements bind to it. */
export function definitionsIn({ home: { unit }, values }: Binding): Definition[] {
  return values.flatMap((id) => {
    const expression = unit.expression(id);
    return expression.kind === "definition" ? [unit.definition(expression.scope)] : [];
  });
}
