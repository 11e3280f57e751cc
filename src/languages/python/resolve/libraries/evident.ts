// What is evident of library objects and calls without value flow. Registrations are found in the first round, which
// has no values yet, and code nearly always makes them by plain names: `@router.get(…)`, `paid.connect(ship)`.
import { type Operand, pathsOf } from "../../../models.ts";
import type { ExpressionId } from "../../detail.ts";
import { type Call, callAt, callOf } from "../calls.ts";
import { LOOKUP } from "../keys.ts";
import type { Lineages } from "../lineage.ts";
import type { Denotation, Names } from "../names.ts";
import { TrackedPairMap } from "../pair-map.ts";
import type { PythonProgram } from "../program.ts";
import { type Definition, receiverClassOf, type Unit } from "../unit.ts";
import type { Catalog } from "./catalog.ts";
import {
  constantAt,
  identityOf,
  isDecoration,
  type LibraryObject,
  type ModelUse,
  type Written,
  writtenAt,
} from "./model-uses.ts";

/** The expressions that one question has gone through. It bounds the work, and cuts cycles. */
type Trail = Set<object>;
const MAX_TRAIL = 48;

/** `@app.get("/notes")` makes a route, wherever `app` comes from. */
const UNKNOWN_ROUTER: LibraryObject = { types: ["fastapi.APIRouter", "flask.Blueprint"] };

export class Evident {
  readonly catalog: Catalog;
  readonly #names: Names;
  readonly #lineages: Lineages;
  readonly #decorators: TrackedPairMap<Unit, Definition, readonly ModelUse[]>;

  constructor(program: PythonProgram, names: Names, lineages: Lineages) {
    this.catalog = program.catalog;
    this.#names = names;
    this.#lineages = lineages;
    this.#decorators = new TrackedPairMap(program.lookups);
  }

  /** The models that a call applies. In `receiver(paid)(ship)`, those of the inner call. */
  usesAt(call: Call, trail: Trail = new Set()): ModelUse[] {
    const { unit, callee, positional } = call;
    const inner = callAt(unit, callee);
    const decorated = positional[0] === undefined ? undefined : { unit, id: positional[0] };
    if (inner) return this.#decorating(inner, decorated, trail);
    const isBare = isDecoration(call);
    return this.#callees(unit, callee, trail).map((found) => (isBare ? { ...found, decorated } : { ...found, call }));
  }

  decoratorsOf(definition: Definition): readonly ModelUse[] {
    if (!definition.scope.decorators) return [];
    return this.#decorators.get(definition.unit, definition, () => this.#findDecorators(definition, new Set()));
  }

  /** The library objects that an expression can be. */
  objects(unit: Unit, id: ExpressionId, trail: Trail = new Set()): LibraryObject[] {
    return this.values({ unit, id }, trail).flatMap((value) => this.objectsOf(value, trail));
  }

  objectsOf(value: Denotation, trail: Trail = new Set()): LibraryObject[] {
    if (value.kind === "module") return [];
    if (value.kind === "library") return [{ types: this.catalog.typesOfNamed(value.name), identity: value.name }];
    if (value.kind === "definition") {
      const { definition } = value;
      if (!enter(trail, definition)) return [];
      if (definition.scope.kind === "class") return [{ types: this.#lineages.of(definition).libraries, definition }];
      const made = this.#findDecorators(definition, trail).flatMap(({ model }) => model.makes ?? []);
      return made.length > 0 ? [{ types: made, identity: definition.id }] : [];
    }
    const { unit, id } = value;
    const expression = unit.expression(id);
    if (expression.kind === "parameter") {
      const annotation = unit.definition(expression.scope).scope.parameters?.[expression.index]?.annotation;
      const classes = annotation === undefined ? [] : this.#names.denote(unit, annotation);
      const named = classes.filter(({ kind }) => kind !== "computed").flatMap((one) => this.objectsOf(one, trail));
      return named.map(({ types }) => ({ types }));
    }
    if (expression.kind === "attribute" && enter(trail, expression)) {
      return this.objects(unit, expression.object, trail).flatMap((object) => {
        const { makes, returns } = this.catalog.member(object.types, expression.name).property ?? {};
        return makes ? { types: [makes] } : returns === "self" ? object : [];
      });
    }
    const call = callAt(unit, id);
    return call && enter(trail, expression) ? this.#madeBy(call, trail) : [];
  }

  /** What an expression denotes, further through casts, fields of `self`, and the results of our functions. */
  values(start: Written, trail: Trail = new Set()): Denotation[] {
    const seen = new Set<object>();
    const follow = (written: Written): Denotation[] =>
      this.#names.denote(written.unit, written.id).flatMap((value) => {
        const next = value.kind === "computed" && seen.size + trail.size < MAX_TRAIL ? this.#sourcesOf(value) : [];
        if (value.kind !== "computed" || next.length === 0) return value;
        const expression = value.unit.expression(value.id);
        if (seen.has(expression)) return [];
        seen.add(expression);
        return next.flatMap(follow);
      });
    return follow(start);
  }

  /** The expressions in some lists, and in their sums. Anything else stands for itself. */
  elements(start: Written): Written[] {
    const seen = new Set<object>();
    const found: Written[] = [];
    const pending = [start];
    for (let written = pending.pop(); written; written = pending.pop()) {
      const lists = this.#names.denote(written.unit, written.id).flatMap((value) => {
        const parts = value.kind === "computed" && partsOfList(value);
        return parts ? { unit: value.unit, expression: value.unit.expression(value.id), parts } : [];
      });
      if (lists.length === 0) found.push(written);
      for (const { unit, expression, parts } of lists.toReversed()) {
        if (!seen.has(expression)) for (const id of parts.toReversed()) pending.push({ unit, id });
        seen.add(expression);
      }
    }
    return found;
  }

  /** The arguments that an operand names. Of its steps, only `[]` is taken; a path with any other gives nothing. */
  argumentsFor(use: ModelUse, operand: Operand | undefined): Written[] {
    return pathsOf(operand).flatMap(({ root, steps }) => {
      const written = steps.every((step) => step === "[]") && writtenAt(use, root);
      return !written ? [] : steps.length > 0 ? this.elements(written) : written;
    });
  }

  /** The texts that are written out for an operand. */
  literalsFor(use: ModelUse, operand: Operand | undefined): string[] {
    const constants = pathsOf(operand).flatMap(({ root }) => constantAt(use, root) ?? []);
    const values = this.argumentsFor(use, operand).flatMap((written) => this.values(written));
    const literals = values.map((value) => (value.kind === "computed" ? value.unit.literal(value.id) : undefined));
    return [...constants, ...literals.filter((text) => typeof text === "string")];
  }

  /** The functions and classes that an expression names, and the classes of the instances that it makes. */
  definitions(written: Written): Definition[] {
    return this.values(written).flatMap((value) => {
      if (value.kind === "definition") return value.definition;
      const call = callOf(value);
      return call ? this.#classesAt(call.unit, call.callee) : [];
    });
  }

  /** The arguments of the `Depends(…)` that are a parameter's default, or in its annotation. */
  injectedFor({ unit, scope }: Definition, index: number): Written[] {
    const { annotation, default: fallback } = scope.parameters?.[index] ?? {};
    const denoted = annotation === undefined ? [] : this.#names.denote(unit, annotation);
    const metadata = denoted.flatMap((value): Written[] => {
      const expression = value.kind === "computed" ? value.unit.expression(value.id) : undefined;
      if (value.kind !== "computed" || expression?.kind !== "item") return [];
      const isAnnotated = value.unit.spelling(expression.object) === "Annotated";
      return isAnnotated ? expression.keys.slice(1).map((id) => ({ unit: value.unit, id })) : [];
    });
    // `Depends()` stands for the annotated class.
    const own = annotation === undefined ? undefined : { unit, id: annotation };
    const defaults = fallback === undefined ? [] : [{ unit, id: fallback }];
    return [...defaults, ...metadata].flatMap((written) => this.injectedBy(written, own));
  }

  injectedBy({ unit, id }: Written, otherwise?: Written): Written[] {
    return this.#names.denote(unit, id).flatMap((value) => {
      const call = callOf(value);
      const name = call && this.#names.libraryName(call.unit, call.callee);
      const model = name ? this.catalog.functions.get(name) : undefined;
      if (!name || !model?.injects) return [];
      const given = this.argumentsFor({ model, name, call }, model.injects);
      return given.length > 0 ? given : (otherwise ?? []);
    });
  }

  #findDecorators({ unit, scope, symbol, parent }: Definition, trail: Trail): ModelUse[] {
    const id = parent?.variable(symbol.name)?.values.find((value) => {
      const expression = unit.expression(value);
      return expression.kind === "definition" && unit.definition(expression.scope).scope === scope;
    });
    const decorated = id === undefined ? undefined : { unit, id };
    return (scope.decorators ?? []).flatMap((decorator) => {
      const call = callAt(unit, decorator);
      if (call) return this.#decorating(call, decorated, trail);
      return this.#callees(unit, decorator, trail).map((found) => ({ ...found, decorated }));
    });
  }

  #decorating(call: Call, decorated: Written | undefined, trail: Trail): ModelUse[] {
    const { unit, callee, positional } = call;
    const found = this.#callees(unit, callee, trail);
    const isPath = found.length === 0 && String(unit.literal(positional[0])).startsWith("/");
    const isMethod = isPath && unit.expression(callee).kind === "attribute" && unit.realm === "product";
    const guessed = isMethod ? this.#methods([UNKNOWN_ROUTER], unit.spelling(callee)) : [];
    return [...found, ...guessed].map((one) => ({ ...one, call, decorated }));
  }

  #callees(unit: Unit, id: ExpressionId, trail: Trail): ModelUse[] {
    const written = unit.expression(id);
    const methods =
      written.kind === "attribute" ? this.#methods(this.objects(unit, written.object, trail), written.name) : [];
    if (methods.length > 0) return methods;
    return this.#names.denote(unit, id).flatMap((value): ModelUse[] => {
      const model = value.kind === "library" ? this.catalog.callable(value.name) : undefined;
      if (value.kind === "library") return model ? [{ model, name: value.name }] : [];
      if (value.kind !== "computed" || (value.unit === unit && value.id === id)) return [];
      // `hookimpl = HookimplMarker("shop")`
      const made = callAt(value.unit, value.id);
      const type = made && this.#names.libraryName(made.unit, made.callee);
      if (type) return this.#methods([{ types: [type] }], "__call__");
      // `route = app.route`
      const alias = value.unit.expression(value.id);
      return alias.kind === "attribute" && enter(trail, alias) ? this.#callees(value.unit, value.id, trail) : [];
    });
  }

  #methods(objects: readonly LibraryObject[], name: string): ModelUse[] {
    return objects.flatMap((receiver) => {
      const model = this.catalog.member(receiver.types, name).method;
      return model ? { model, name, receiver } : [];
    });
  }

  #madeBy(call: Call, trail: Trail): LibraryObject[] {
    const { unit, callee } = call;
    const name = this.#names.libraryName(unit, callee);
    const made = this.usesAt(call, trail).flatMap(({ model }) => model.makes ?? []);
    const types = made.length === 0 && name && this.catalog.classes([name]).length > 0 ? [name] : made;
    const identity = identityOf(call);
    if (types.length > 0) return [{ types, identity, call }];
    return this.#classesAt(unit, callee).flatMap((definition) => {
      const { libraries } = this.#lineages.of(definition);
      return libraries.length > 0 ? { types: libraries, identity, call, definition } : [];
    });
  }

  #classesAt(unit: Unit, id: ExpressionId): Definition[] {
    return this.#names.definitionsAt(unit, id).filter(({ scope }) => scope.kind === "class");
  }

  #sourcesOf({ unit, id }: Written): Written[] {
    const expression = unit.expression(id);
    if (expression.kind === "typed") return [{ unit, id: expression.value }];
    if (expression.kind === "call") {
      const functions = this.#names.definitionsAt(unit, expression.callee).filter(({ scope }) => scope.parameters);
      const results = functions.flatMap(({ unit, result }) => (result.returns ?? []).map((id) => ({ unit, id })));
      // What a wrapper or a dispatcher returns says nothing, and its argument may.
      return results.some((result) => /^(?:definition|parameter)$/.test(result.unit.expression(result.id).kind))
        ? []
        : results;
    }
    if (expression.kind !== "attribute") return [];
    const owner = receiverClassOf(unit, expression.object);
    return (owner ? this.#lineages.of(owner).order : []).flatMap((one) => {
      const members = [one.field(expression.name), one.variable(expression.name)];
      return members.flatMap((member) => member?.values ?? []).map((value) => ({ unit: one.unit, id: value }));
    });
  }
}

function partsOfList({ unit, id }: Written): readonly ExpressionId[] | undefined {
  const expression = unit.expression(id);
  if (expression.kind === "display") return [...expression.items, ...appendedTo(unit, id)];
  if (expression.kind === "spread") return [expression.object];
  return expression.kind === "operation" && expression.operator !== "or"
    ? [expression.left, expression.right]
    : undefined;
}

/** By `append` and its kin, in the file that makes the list. */
function appendedTo(unit: Unit, list: ExpressionId): ExpressionId[] {
  const names = unit.holdersOf(list).map(({ name }) => name);
  const home = unit.scopeOf(list);
  unit.lookups.note(LOOKUP.itemStoresIn(home.id));
  const stores = unit.stores.byScope.get(home) ?? [];
  return stores.flatMap(({ object, value }) => (object === list || names.includes(unit.spelling(object)) ? value : []));
}

function enter(trail: Trail, step: object): boolean {
  if (trail.size >= MAX_TRAIL || trail.has(step)) return false;
  trail.add(step);
  return true;
}
