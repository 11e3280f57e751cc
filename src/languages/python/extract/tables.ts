// The growing tables that become a file's facts.
import type { Facts, Span, SymbolFact, UnparsedRegion } from "../../facts.ts";
import {
  containerOf,
  type ExpressionId,
  FACT_KEY,
  type Import,
  MODULE_SCOPE,
  type PythonDetail,
  type PythonExpression,
  type PythonScope,
  type PythonSite,
  type PythonStore,
  type ScopeId,
  type SiteKind,
  UNKNOWN,
  type Variable,
} from "../detail.ts";

type Writable<T> = { -readonly [Key in keyof T]: T[Key] extends readonly (infer Item)[] | undefined ? Item[] : T[Key] };

export interface OpenScope extends Writable<Omit<PythonScope, "variables" | "fields">> {
  readonly variables: Map<string, Writable<Variable>>;
  fields?: Map<string, Writable<Variable>>;
}

export class Tables {
  readonly symbols: SymbolFact[] = [];
  readonly sites: PythonSite[][] = [];
  readonly scopes: OpenScope[] = [];
  readonly imports: Import[] = [];
  readonly stores: PythonStore[] = [];
  readonly unparsed: UnparsedRegion[] = [];
  /** Null once `__all__` has been given something that is not a literal. */
  exported: string[] | null | undefined;
  readonly #expressions: PythonExpression[] = [{ kind: "unknown" }, { kind: "none" }, { kind: "scalar" }];
  readonly #shared = new Map<string, ExpressionId>();

  constructor(lineCount: number) {
    const file = this.addSymbol({
      name: "",
      qualifiedName: "",
      kind: "file",
      line: 0,
      startLine: 1,
      endLine: lineCount,
    });
    this.scopes.push({ kind: "module", symbol: file, variables: new Map() });
  }

  addSymbol(symbol: SymbolFact): number {
    this.sites.push([]);
    return this.symbols.push(symbol) - 1;
  }

  addSite(symbol: number, kind: SiteKind, expression: ExpressionId, line: number, span?: Span, method?: string): void {
    const site: Writable<PythonSite> = { kind, expression, line };
    if (span && span.startLine < line) site.startLine = span.startLine;
    if (span && span.endLine > line) site.endLine = span.endLine;
    if (method) site.method = method;
    this.sites[symbol]?.push(site);
  }

  /** Expressions that are added under the same `identity` are stored once. */
  add(expression: PythonExpression, identity?: string): ExpressionId {
    let id = identity === undefined ? undefined : this.#shared.get(identity);
    if (id === undefined) {
      id = this.#expressions.push(expression) - 1;
      if (identity !== undefined) this.#shared.set(identity, id);
    }
    return id;
  }

  /** The number of expressions so far. */
  get size(): number {
    return this.#expressions.length;
  }

  get(id: ExpressionId): PythonExpression {
    return this.#expressions[id] ?? { kind: "unknown" };
  }

  /** For the value of a local that is an argument. */
  markPassed(id: ExpressionId): void {
    const value = this.get(id);
    if (value.kind === "display" && value.type !== "tuple") this.#expressions[id] = { ...value, isPassed: true };
  }

  name(name: string, scope: ScopeId): ExpressionId {
    return this.add({ kind: "name", name, scope }, `${scope} ${name}`);
  }

  attribute(object: ExpressionId, name: string): ExpressionId {
    return this.add({ kind: "attribute", object, name }, `${object}.${name}`);
  }

  literal(value: string | number): ExpressionId {
    return this.add({ kind: "literal", value }, `${typeof value}:${value}`);
  }

  derived(kind: "slice" | "element" | "entered" | "spread", object: ExpressionId): ExpressionId {
    return this.add({ kind, object }, `${kind}(${object})`);
  }

  either(options: readonly ExpressionId[]): ExpressionId {
    const distinct = [...new Set(options)];
    return distinct.length > 1 ? this.add({ kind: "either", options: distinct }) : (distinct[0] ?? UNKNOWN);
  }

  addImport(imported: Import): ExpressionId {
    return this.add({ kind: "import", index: this.imports.push(imported) - 1 });
  }

  /** The identifier that ends a name, attribute or call: `route` for `app.route("/")`. */
  lastName(id: ExpressionId): string {
    const written = this.get(id);
    const named = written.kind === "call" ? this.get(written.callee) : written;
    if (named.kind === "import") return this.imports[named.index]?.member ?? "";
    return named.kind === "name" || named.kind === "attribute" ? named.name : "";
  }

  stringAt(id: ExpressionId | undefined): string | undefined {
    const expression = this.get(id ?? UNKNOWN);
    return expression.kind === "literal" && typeof expression.value === "string" ? expression.value : undefined;
  }

  finish(): Facts<PythonDetail> {
    const hasStarImport = this.imports.some(({ member }) => member === "*");
    const sites = this.sites.map((own) => own.filter((site) => this.#couldLeadSomewhere(site, hasStarImport)));
    return {
      symbols: this.symbols,
      keys: this.#keys(sites.flat()),
      unparsed: this.unparsed,
      detail: {
        scopes: this.scopes.map(({ variables, fields, ...scope }) => ({
          ...scope,
          variables: [...variables.values()],
          ...(fields && { fields: [...fields.values()] }),
        })),
        expressions: this.#expressions,
        sites,
        imports: this.imports,
        stores: this.stores,
        ...(this.exported && { exported: this.exported }),
      },
    };
  }

  #keys(sites: readonly PythonSite[]): string[] {
    const keys = new Set<string>();
    for (const { attribute, isField } of this.stores) {
      if (attribute) keys.add(FACT_KEY.assigned(attribute));
      if (attribute && !isField) keys.add(FACT_KEY.assignedOutside(attribute));
    }
    const taken = sites.flatMap(({ kind, expression }) => (kind === "value" || kind === "entry" ? expression : []));
    const callees = this.#expressions.flatMap((expression) => (expression.kind === "call" ? expression.callee : []));
    // A subclass that is handed on takes its base's constructor with it.
    const handedOn = [...taken, ...this.scopes.flatMap(({ bases = [] }) => bases)];
    const filled = this.stores.flatMap(({ attribute, object }) =>
      attribute ? [] : containerOf(this.#expressions, object),
    );
    for (const [keyOf, ids] of [
      [FACT_KEY.called, callees],
      [FACT_KEY.handedOn, handedOn],
      [FACT_KEY.filled, filled],
    ] as const) {
      for (const id of ids) {
        const read = this.get(id);
        keys.add(keyOf(this.lastName(read.kind === "item" ? read.object : id)));
      }
      for (const { alias, member } of this.imports)
        if (alias && member && keys.has(keyOf(alias))) keys.add(keyOf(member));
    }
    return [...keys];
  }

  /** Most names read are locals and builtins, but which ones is known only once every scope is complete. */
  #couldLeadSomewhere(site: PythonSite, hasStarImport: boolean): boolean {
    const read = this.get(site.expression);
    if (read.kind !== "name" || (site.kind !== "value" && site.kind !== "entry" && site.kind !== "operand"))
      return true;
    for (let id: ScopeId | undefined = read.scope; id !== undefined; id = this.scopes[id]?.parent) {
      const scope = this.scopes[id];
      const variable = scope?.variables.get(read.name);
      if (!variable || (scope?.kind === "class" && id !== read.scope)) continue;
      if (id === MODULE_SCOPE || scope?.kind === "class") return true;
      return variable.values.some((value) => ["definition", "import"].includes(this.get(value).kind));
    }
    return hasStarImport;
  }
}

export function variableIn(variables: Map<string, Writable<Variable>>, name: string): Writable<Variable> {
  let variable = variables.get(name);
  if (!variable) {
    variable = { name, values: [] };
    variables.set(name, variable);
  }
  return variable;
}
