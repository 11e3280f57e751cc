// Which decorators, bases, dependencies and permission classes turn a caller away.
import { type Authentication, type Operand, pathsOf, wordsIn } from "../../../models.ts";
import type { AccessCheck, CodeSymbol } from "../../../resolver.ts";
import { type Call, callAt } from "../calls.ts";
import type { Statics } from "../flow.ts";
import { type BoundVariable, type Definition, definitionsIn, symbolsOf } from "../unit.ts";
import type { Application, Written } from "./applications.ts";
import { registered } from "./operands.ts";

export interface FoundGuard extends AccessCheck {
  /** The HTTP methods that it lets through. */
  readonly admits?: readonly string[];
}

type Place = Pick<AccessCheck, "path" | "line">;

/**
 * One of ours is a guard if its name says so, or its code does:
 *   def require_admin(): …                      # by name
 *   def member(): raise HTTPException(403)      # by code
 */
const GUARD_NAMES = [
  /^(?:requires?|needs?|ensure|verify|check|must|only)\w*?(?:auth|login|logged|perm|admin|staff|user|role)/i,
  /^(?:requires?|needs?|ensure|verify|check|must|only)\w*?(?:token|key|scope|access)/i,
  /(?:auth\w*|login|perm\w*|admin|staff|user|role|token|jwt|key)_?(?:required|only)$/i,
  /^authori[sz]e|^(?:authenticated?|auth|protected)$/i,
  /current_\w*(?:user|admin)$/i,
];
const REFUSAL =
  /40[13]|forbidden|unauthori[sz]ed|permissiondenied|notauthenticated|authenticationfailed|redirect_to_login/i;
const OPTIONAL = /optional|maybe|^try_|or_none/i;
const PRIVILEGE = /admin|staff|superuser|perm|role|scope|owner/i;

export class Guards {
  readonly #statics: Statics;

  constructor(statics: Statics) {
    this.#statics = statics;
  }

  /** Those that an operand names, at a call that is written in or near `place`. */
  given(application: Application, operand: Operand | undefined, place: Place): FoundGuard[] {
    return this.#statics.evident.argumentsFor(application, operand).flatMap((written) => this.at(written, place));
  }

  at(written: Written, place: Place, seen = new Set<object>()): FoundGuard[] {
    const { evident } = this.#statics;
    return evident.values(written).flatMap((value) => {
      if (value.kind === "library") return this.#ofLibrary(value.name, place);
      if (value.kind === "definition") return this.#ofOurs(value.definition, place, seen);
      const expression = value.kind === "computed" && value.unit.expression(value.id);
      if (!expression || seen.has(expression)) return [];
      seen.add(expression);
      return this.#partsOf(value).flatMap((part) => this.at(part, place, seen));
    });
  }

  /** What a list or a call is made of that could be a guard. */
  #partsOf(written: Written): Written[] {
    const { evident, names } = this.#statics;
    const call = callAt(written.unit, written.id);
    if (!call) return evident.elements(written).filter(({ id }) => id !== written.id);
    return [
      { unit: call.unit, id: call.callee },
      ...evident.injectedBy(written),
      // One of ours may combine those that it is given: `AnyOf([IsAdmin, IsOwner])`.
      ...(names.definitionsAt(call.unit, call.callee).length > 0 ? argumentsOf(call) : []),
      ...evident.applications(call).flatMap((one) => evident.argumentsFor(one, one.model.guards)),
    ];
  }

  /** Those of its decorators and of the dependencies among its parameters. */
  ofFunction(definition: Definition, seen = new Set<object>()): FoundGuard[] {
    const { unit, scope, symbol } = definition;
    const dependencies = (scope.parameters ?? []).flatMap((_, index) =>
      this.#statics.evident.injectedFor(definition, index),
    );
    const written = [...(scope.decorators ?? []).map((id) => ({ unit, id })), ...dependencies];
    return written.flatMap((one) => this.at(one, symbol, seen));
  }

  /** Those that hold for all handlers of a class: its bases, its decorators, and those of `dispatch`. */
  ofClass(view: Definition): FoundGuard[] {
    const { hierarchy, program } = this.#statics;
    const { order, libraries } = hierarchy.lineage(view);
    const models = program.catalog.classes(libraries);
    const isMixin = (base: Definition) =>
      base !== view && (isNamedLikeGuard(base.name) || dispatchersOf(base).some(refuses));
    const predicates = this.#predicatesOf(view);
    const isHandler = models.some(({ handlers }) => handlers);
    return [
      ...libraries.flatMap((name) => this.#ofLibrary(name, view.symbol)).map((guard) => ({ ...guard, predicates })),
      ...order.filter((base) => isHandler && isMixin(base)).map((base) => guardOf(base, view.symbol)),
      ...order.flatMap((base) => [base, ...dispatchersOf(base)]).flatMap((one) => this.ofFunction(one)),
    ];
  }

  /** Those that a class lists in a variable, or else the settings do. A handler's own list takes their place. */
  listedBy(view: Definition, handler: Definition): FoundGuard[] {
    const { hierarchy, evident } = this.#statics;
    const own = evident
      .decoratorsOf(handler)
      .some((one) => one.model.marks && evident.argumentsFor(one, one.model.guards).length > 0);
    const models = own ? [] : hierarchy.modelsOf(view);
    return models.flatMap(({ guards, defaultGuards }) => {
      const variables = pathsOf(guards).flatMap(
        ({ steps: [step = ""] }) => hierarchy.members(view, step.slice(1), false).inherited ?? [],
      );
      const listed = variables.flatMap((variable) => this.#listedIn(variable, view));
      // A method that chooses the checks may fall back on those of the settings.
      const isDefault = defaultGuards && variables.every((variable) => definitionsIn(variable).length > 0);
      return isDefault ? [...listed, ...this.inRegistry(defaultGuards)] : listed;
    });
  }

  /** What a class-level variable holds, or a method returns. */
  #listedIn(variable: BoundVariable, view: Definition): FoundGuard[] {
    const { home, values } = variable;
    const [method] = definitionsIn(variable);
    const place = method?.symbol ?? symbolsOf(variable)[0] ?? view.symbol;
    return (method ? (method.result.returns ?? []) : values).flatMap((id) => this.at({ unit: home.unit, id }, place));
  }

  inRegistry(registry: string, key?: string): FoundGuard[] {
    return registered(this.#statics, registry, key).flatMap(({ id, library, by }) => {
      if (library) return this.#ofLibrary(library, by);
      return this.#statics.program
        .definitionsWithIds(id ? [id] : [])
        .flatMap((one) => this.#ofOurs(one, by, new Set()));
    });
  }

  #ofLibrary(name: string, { path, line }: Place): FoundGuard[] {
    const { catalog } = this.#statics.program;
    const [type] = catalog.classes([name]);
    const authenticates = (catalog.functions.get(name) ?? type)?.authenticates;
    return authenticates
      ? [{ name: name.replace(/.*\./, ""), authenticates, admits: wordsIn(type?.admits), path, line }]
      : [];
  }

  #ofOurs(definition: Definition, place: Place, seen: Set<object>): FoundGuard[] {
    if (seen.has(definition) || OPTIONAL.test(definition.name)) return [];
    seen.add(definition);
    const { hierarchy, program } = this.#statics;
    const isClass = definition.scope.kind === "class";
    const { order, libraries } = isClass ? hierarchy.lineage(definition) : { order: [definition], libraries: [] };
    if (program.catalog.classes(libraries).some(({ admits }) => admits === "*")) return [];
    const inherited = libraries.flatMap((name) => this.#ofLibrary(name, place));
    const entered = isClass ? hierarchy.methodsOf(definition, "__call__", "__init__") : [definition];
    const inner = entered
      .flatMap((one) => this.ofFunction(one, seen))
      .map((guard) => ({ ...guard, ...placeOf(place) }));
    // A dependency that only needs the user adds no check of its own.
    if (inherited.length === 0 && !isNamedLikeGuard(definition.name) && !order.some(refuses)) return inner;
    const own = guardOf(definition, place, inherited[0]?.authenticates);
    return [{ ...own, predicates: this.#predicatesOf(definition) }, ...inner];
  }

  #predicatesOf(owner: Definition): CodeSymbol[] {
    const { hierarchy } = this.#statics;
    const names = hierarchy.modelsOf(owner).flatMap(({ decides }) => wordsIn(decides));
    return hierarchy.methodsOf(owner, ...names).map(({ symbol }) => symbol);
  }
}

function argumentsOf({ unit, positional, keywords = [] }: Call): Written[] {
  return [...positional, ...keywords.map(([, id]) => id)].map((id) => ({ unit, id }));
}

function guardOf({ name, symbol }: Definition, place: Place, inherited?: Authentication): FoundGuard {
  return {
    name,
    authenticates: inherited ?? (PRIVILEGE.test(name) ? "permission" : "identity"),
    symbol,
    ...placeOf(place),
  };
}

function placeOf({ path, line }: Place): Place {
  return { path, line };
}

function isNamedLikeGuard(name: string): boolean {
  const stem = name.replace(/^_+|Mixin$|Middleware$/g, "");
  return GUARD_NAMES.some((form) => form.test(stem));
}

function refuses({ unit, scope: { body: [first = 0, last = 0] = [] } }: Definition): boolean {
  const expressions = unit.detail.expressions.slice(first, last);
  return expressions.some((expression, offset) => {
    if (expression.kind !== "call") return REFUSAL.test(unit.spelling(first + offset));
    const values = [...expression.positional, ...(expression.keywords ?? []).map(([, value]) => value)];
    return values.some((id) => unit.literal(id) === 401 || unit.literal(id) === 403);
  });
}

/** The methods of this very class through which every request passes. */
function dispatchersOf(view: Definition): Definition[] {
  return ["dispatch", "initial", "setup"].flatMap((name) => view.variable(name) ?? []).flatMap(definitionsIn);
}
