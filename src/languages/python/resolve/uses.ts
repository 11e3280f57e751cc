// Indexes of one file: by the names that it calls, hands on and stores into, and by what it does with parameters.
import { append, remembered } from "../../../support/collections.ts";
import { containerOf, type ExpressionId, type PythonSite, type PythonStore, UNKNOWN } from "../detail.ts";
import { argumentsIn, type Call, callAt, withoutArguments } from "./calls.ts";
import type { Definition, Unit } from "./unit.ts";

export interface Uses {
  /** By the callee's own name, whatever alias it was imported under. */
  readonly calls: ReadonlyMap<string, readonly Call[]>;
  /** Calls of parameters, variables, items, results and assigned attributes. */
  readonly indirectCalls: readonly Call[];
  /** Names that are taken as values, and so can be called from where they do not appear. Each has its first site. */
  readonly handedOn: ReadonlyMap<string, PythonSite>;
  /** Decorators that are methods of an object, by that object's name: `app` for `@app.route("/")`. */
  readonly decorations: ReadonlyMap<string, readonly Decoration[]>;
}

interface Decoration {
  readonly decorated: Definition;
  readonly call: Call;
}

export function indexUses(unit: Unit): Uses {
  const { expressions, sites, stores } = unit.detail;
  const calls = new Map<string, Call[]>();
  const indirectCalls: Call[] = [];
  const decorations = new Map<string, Decoration[]>();
  const assigned = new Set(stores.map(({ attribute }) => attribute));
  expressions.forEach((expression, id) => {
    if (expression.kind === "definition") {
      const call = callAt(unit, expression.decorations?.at(-1) ?? UNKNOWN);
      const method = call && unit.expression(withoutArguments(unit, call.callee));
      if (call && method?.kind === "attribute")
        append(decorations, unit.spelling(method.object), { decorated: unit.definition(expression.scope), call });
    }
    const call = callAt(unit, id);
    if (!call) return;
    const callee = unit.expression(call.callee);
    // `Stack[int]()` makes a `Stack`.
    const names =
      callee.kind === "item" ? [...originalNames(unit, callee.object), ""] : originalNames(unit, call.callee);
    for (const name of names) if (name) append(calls, name, call);
    if (names.includes("") || (callee.kind === "attribute" && assigned.has(callee.name))) indirectCalls.push(call);
  });
  const handedOn = new Map<string, PythonSite>();
  for (const site of sites.flat()) {
    if (site.kind !== "value" && site.kind !== "entry") continue;
    for (const name of originalNames(unit, site.expression)) if (!handedOn.has(name)) handedOn.set(name, site);
  }
  return { calls, indirectCalls, handedOn, decorations };
}

/** The names of the definitions that an expression could spell. An empty one stands for a computed value. */
export function originalNames(unit: Unit, id: ExpressionId): string[] {
  const expression = unit.expression(id);
  if (expression.kind !== "name") return [unit.spelling(id)];
  const names = [expression.name];
  for (const { values } of unit.definition(expression.scope).lookUp(expression.name)) {
    for (const value of values) {
      const { kind } = unit.expression(value);
      const original = kind === "definition" || kind === "import" ? unit.spelling(value) : "";
      if (!names.includes(original)) names.push(original);
    }
  }
  return names;
}

export interface PlacedStore extends PythonStore {
  readonly unit: Unit;
  /** Whether its container may have been created in another scope. */
  readonly isAliased: boolean;
}

export interface StoreIndex {
  /** Without those to `self.name`, which are fields. */
  readonly byAttribute: ReadonlyMap<string, readonly PlacedStore[]>;
  /** The stores of items, by the scope in which their container is written. */
  readonly byScope: ReadonlyMap<Definition, readonly PlacedStore[]>;
  /** Those of them that are aliased. */
  readonly aliased: readonly PlacedStore[];
  /** The same, by the name that their container goes by. */
  readonly byContainer: ReadonlyMap<string, readonly PlacedStore[]>;
}

export function indexStores(unit: Unit): StoreIndex {
  const index = { byAttribute: new Map(), byScope: new Map(), aliased: [] as PlacedStore[], byContainer: new Map() };
  for (const { object, attribute, key, value, line, isField } of unit.detail.stores) {
    if (isField) continue;
    const isAliased = attribute === undefined && !isCreatedInPlace(unit, object);
    const store = { unit, object, attribute, key, value, line, isAliased };
    if (attribute !== undefined) append(index.byAttribute, attribute, store);
    else {
      append(index.byScope, unit.scopeOf(object), store);
      if (!isAliased) continue;
      index.aliased.push(store);
      for (const name of originalNames(unit, containerOf(unit.detail.expressions, object)))
        if (name) append(index.byContainer, name, store);
    }
  }
  return index;
}

/** Whether the expression is a display, or a local that is only ever assigned displays. */
function isCreatedInPlace(unit: Unit, id: ExpressionId): boolean {
  const expression = unit.expression(id);
  const place = expression.kind === "name" ? unit.definition(expression.scope) : undefined;
  const local = place?.scope.kind === "function" ? place.own.variables.get(unit.spelling(id)) : undefined;
  return (local?.values ?? [id]).every(
    (value) => unit.expression(value).kind === "display" && unit.scopeOf(value) === unit.scopeOf(id),
  );
}

/** The positions of a function's parameters. */
export interface ParameterUses {
  readonly called: Set<number>;
  /** Those that it stores, or passes to something that might. */
  readonly kept: Set<number>;
}

/** Functions that take a function only to look at it, or to copy its name to a wrapper. */
const PASSIVE_CALLEE =
  /^(?:wraps|update_wrapper|signature|getattr|hasattr|setattr|isinstance|callable|cast|is\w+function|get\w*(?:spec|hints|doc)|partial)$/;

export function indexParameterUses(unit: Unit): Map<Definition, ParameterUses> {
  const index = new Map<Definition, ParameterUses>();
  const usesOf = (user: Definition) => remembered(index, user, () => ({ called: new Set(), kept: new Set() }));
  const keep = (id: ExpressionId) => {
    const expression = unit.expression(id);
    if (!("scope" in expression)) return;
    const place = unit.definition(expression.scope);
    if (expression.kind === "parameter") usesOf(place).kept.add(expression.index);
    else if (expression.kind === "name") {
      const position = place.scope.parameters?.findIndex(({ name }) => name === expression.name) ?? -1;
      if (position >= 0) usesOf(place).kept.add(position);
    } else if (place.parent && (expression.decorations?.length ?? 0) === (place.scope.decorators?.length ?? 0)) {
      // Registering a wrapper registers the function that it wraps.
      for (const position of place.parent.scope.parameters?.keys() ?? []) usesOf(place.parent).kept.add(position);
    }
  };
  for (const { value } of unit.detail.stores) keep(value);
  for (const expression of unit.detail.expressions) {
    if (expression.kind === "display") expression.items.forEach(keep);
    if (expression.kind !== "call") continue;
    const callee = unit.expression(expression.callee);
    if (callee.kind === "parameter") {
      const user = unit.definition(callee.scope);
      if (callee.index > 0 || !user.scope.receiver) usesOf(user).called.add(callee.index);
    }
    if (PASSIVE_CALLEE.test(unit.spelling(expression.callee))) continue;
    argumentsIn(expression).forEach(keep);
  }
  return index;
}
