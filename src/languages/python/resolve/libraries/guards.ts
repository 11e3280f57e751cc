// Which decorators, bases, dependencies and permission classes turn a caller away.
import { compareText, unique } from "../../../../support/collections.ts";
import {
  type Authentication,
  type ClassModel,
  type FunctionModel,
  type Operand,
  pathsOf,
  wordsIn,
} from "../../../models.ts";
import type { AccessCheck, CodeSymbol } from "../../../resolver.ts";
import type { AttributeExpression, ExpressionId } from "../../detail.ts";
import { argumentsIn, type Call, callAt, keywordOf } from "../calls.ts";
import type { Statics } from "../flow.ts";
import { type BoundVariable, type Definition, definitionsIn, symbolsOf, type Unit } from "../unit.ts";
import type { ModelUse, Written } from "./model-uses.ts";
import { registered } from "./operands.ts";
import { placesReplacing } from "./tables.ts";

export interface FoundGuard extends AccessCheck {
  /** The HTTP methods that it lets through. */
  readonly admits?: readonly string[];
  /** With either of these, it does not ask who calls. */
  readonly exempts?: FunctionModel["exempts"];
  readonly prevents?: FunctionModel["prevents"];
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
  /40[13]|forbidden|unauthori[sz]ed|permissiondenied|notauthenticated|authenticationfailed|redirect_to_login|handle_no_permission|^login_url$/i;
const OPTIONAL = /optional|maybe|^try_|or_none/i;
const PRIVILEGE = /admin|staff|superuser|perm|role|scope|owner/i;

export class AccessChecks {
  readonly #statics: Statics;

  constructor(statics: Statics) {
    this.#statics = statics;
  }

  /** Those that an operand names, at a call that is written in or near `place`. */
  given(use: ModelUse, operand: Operand | undefined, place: Place): FoundGuard[] {
    return this.#statics.evident.argumentsFor(use, operand).flatMap((written) => this.at(written, place));
  }

  at(written: Written, place: Place, seen = new Set<object>()): FoundGuard[] {
    const { evident } = this.#statics;
    return evident.values(written).flatMap((value) => {
      if (value.kind === "library") return this.#ofLibrary(value.name, place);
      if (value.kind === "definition") return this.#ofOurs(value.definition, place, seen);
      const expression = value.kind === "computed" && value.unit.expression(value.id);
      if (!expression || seen.has(expression)) return [];
      seen.add(expression);
      const call = callAt(value.unit, value.id);
      if (call) return this.#ofCall(call, place, seen);
      if (expression.kind === "attribute") return this.#ofMember(value.unit, expression, place);
      if (expression.kind === "operation" && expression.operator === "or") {
        const [left, right] = [expression.left, expression.right].map((id) => this.at({ ...value, id }, place, seen));
        return eitherOf(left ?? [], right ?? []);
      }
      return evident.elements(value).flatMap((part) => this.at(part, place, seen));
    });
  }

  #ofCall(call: Call, place: Place, seen: Set<object>): FoundGuard[] {
    const { evident, names } = this.#statics;
    const { unit, callee, positional, keywords = [] } = call;
    if (this.#isSwitchedOff(call)) return [];
    const own = this.at({ unit, id: callee }, place, seen);
    const combined = [
      // One of ours may combine those that it is given: `AnyOf([IsAdmin, IsOwner])`.
      ...(names.definitionsAt(unit, callee).length > 0 ? argumentsIn(call).map((id) => ({ unit, id })) : []),
      ...evident.usesAt(call).flatMap((one) => evident.argumentsFor(one, one.model.guards)),
    ];
    const handed = [
      ...evident.injectedBy(call).flatMap((dependency) => this.#ofDependency(dependency, place, seen)),
      ...combined.flatMap((part) => this.at(part, place, seen)),
    ];
    if (own.length + handed.length === 0) return [];
    const demanded = [
      ...(own.some(asksWhoCalls) && handed.length === 0 ? positional : []),
      ...keywords.flatMap(([name, id]) => (PRIVILEGE.test(name) ? id : [])),
    ];
    return [...own, ...handed, ...demanded.flatMap((id) => this.#demands({ unit, id }, place))];
  }

  /** A replacement may be conditional, so the check stays, and one that does not check is an exemption from it. */
  #ofDependency(dependency: Written, place: Place, seen: Set<object>): FoundGuard[] {
    const guards = this.at(dependency, place, seen);
    const lifting = (guards.some(asksWhoCalls) ? placesReplacing(this.#statics, dependency) : []).filter(
      ({ callback }) => !this.#ofOurs(callback, place, new Set(seen)).some(asksWhoCalls),
    );
    return [...guards, ...lifting.flatMap((entry) => ofModel(`${guards[0]?.name} replaced`, { exempts: true }, entry))];
  }

  /** `@csrf.exempt`, where `csrf` is a library's object. */
  #ofMember(unit: Unit, { object, name }: AttributeExpression, place: Place): FoundGuard[] {
    const { evident, program } = this.#statics;
    const types = evident.objects(unit, object).flatMap((one) => one.types);
    return ofModel(name, program.catalog.member(types, name).method, place);
  }

  /** `HTTPBearer(auto_error=False)`, `jwt_required(optional=True)` */
  #isSwitchedOff(call: Call): boolean {
    const { names, program, evident } = this.#statics;
    const models = program.catalog.classes([names.libraryName(call.unit, call.callee) ?? ""]);
    const waivers = evident.usesAt(call).flatMap((one) => evident.argumentsFor(one, one.model.waivedBy));
    return (
      models.some(({ enforcedBy }) => enforcedBy && call.unit.literal(keywordOf(call, enforcedBy)) === 0) ||
      waivers.some(({ unit, id }) => unit.literal(id) !== 0)
    );
  }

  /**
   * What a guard is told to demand. Each is a check of its own, so that a route can lose one and keep the guard:
   *   permission_required(["notes.view", "notes.export"])
   *   user_passes_test(lambda user: user.is_active and user.is_staff)
   */
  #demands(written: Written, place: Place): FoundGuard[] {
    const { evident } = this.#statics;
    const named = (name: string): FoundGuard => ({ name, authenticates: "permission", ...placeOf(place) });
    return evident.elements(written).flatMap((element) =>
      evident.values(element).flatMap((value) => {
        if (value.kind === "definition") {
          const { definition } = value;
          if (definition.name === "<lambda>") return attributesIn(definition).map(named);
          return { ...guardOf(definition, place, "permission"), predicates: [definition.symbol] };
        }
        const text = value.kind === "computed" ? value.unit.literal(value.id) : undefined;
        if (typeof text === "string") return named(JSON.stringify(text));
        const member = element.unit.expression(element.id);
        return member.kind === "attribute" ? named(member.name) : [];
      }),
    );
  }

  /**
   * Those of its decorators and of the dependencies among its parameters. A decorator above the one that serves it
   * comes too late, because the route has the function without it.
   */
  ofFunction(definition: Definition, servedBy?: Call, seen = new Set<object>()): FoundGuard[] {
    const { unit, scope, symbol } = definition;
    const dependencies = (scope.parameters ?? []).flatMap((_, index) =>
      this.#statics.evident.injectedFor(definition, index),
    );
    const { decorators = [] } = scope;
    const applied = decorators.slice(servedBy?.unit === unit ? decorators.indexOf(servedBy.id) + 1 : 0);
    return [
      ...applied.flatMap((id) => this.at({ unit, id }, symbol, seen)),
      ...dependencies.flatMap((dependency) => this.#ofDependency(dependency, symbol, seen)),
    ];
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

  /** Those that a class lists in a variable, or else the settings do. A handler's or a maker's list replaces them. */
  listedBy(view: Definition, handler: Definition, maker: Call | undefined): FoundGuard[] {
    const { hierarchy, evident } = this.#statics;
    const own = evident
      .decoratorsOf(handler)
      .some((one) => one.model.marks && evident.argumentsFor(one, one.model.guards).length > 0);
    const models = own ? [] : hierarchy.modelsOf(view);
    return models.flatMap(({ guards, defaultGuards }) => {
      const given = pathsOf(guards).flatMap(
        ({ steps: [step = ""] }) => (maker && keywordOf(maker, step.slice(1))) ?? [],
      );
      if (maker && given.length > 0) return given.flatMap((id) => this.at({ unit: maker.unit, id }, view.symbol));
      const variables = pathsOf(guards).flatMap(
        ({ steps: [step = ""] }) => hierarchy.members(view, step.slice(1), false).inherited ?? [],
      );
      const listed = variables.flatMap((variable) => this.#listedIn(variable, view));
      // A method that chooses the checks may fall back on those of the settings.
      const isDefault = defaultGuards && variables.every((variable) => definitionsIn(variable).length > 0);
      const all = isDefault ? [...listed, ...this.inRegistry(defaultGuards)] : listed;
      const [chooser] = variables.flatMap(definitionsIn);
      const suffix = chooser && this.#mayWaive(chooser) ? ` unless ${chooser.name} waives it` : "";
      return all.map((guard) => (chooser ? { ...guard, name: guard.name + suffix, chosenBy: chooser.symbol } : guard));
    });
  }

  /** What a class-level variable holds, or a method chooses among. */
  #listedIn(variable: BoundVariable, view: Definition): FoundGuard[] {
    const { home, values } = variable;
    const [method] = definitionsIn(variable);
    const place = method?.symbol ?? symbolsOf(variable)[0] ?? view.symbol;
    const written = (method ? (method.result.returns ?? []) : values).map((id) => ({ unit: home.unit, id }));
    const guards = [...written, ...(method ? this.#classesNamedIn(method) : [])].flatMap((one) => this.at(one, place));
    const isOfTexts = guards.length === 0 && !method;
    return isOfTexts
      ? written.flatMap((one) => this.#demands(one, place)).filter(({ name }) => name[0] === '"')
      : guards;
  }

  /** Those that could be permissions, by their library classes. */
  #classesNamedIn(method: Definition): Written[] {
    return namedIn(method).filter((one) => this.#modelsAt(one).some(({ decides }) => decides));
  }

  /** Whether a method that chooses the checks can choose none: `return [AllowAny()]`, or `return []`. */
  #mayWaive(method: Definition): boolean {
    const { unit, result } = method;
    const isEmpty = (id: ExpressionId) => this.#statics.evident.elements({ unit, id }).length === 0;
    const admitsAll = (one: Written) => this.#modelsAt(one).some(({ admits }) => admits === "*");
    return (result.returns ?? []).some(isEmpty) || namedIn(method).some(admitsAll);
  }

  #modelsAt({ unit, id }: Written): readonly ClassModel[] {
    const { names, hierarchy, program } = this.#statics;
    return names.denote(unit, id).flatMap((value) => {
      if (value.kind === "library") return program.catalog.classes([value.name]);
      return value.kind === "definition" && value.definition.scope.bases ? hierarchy.modelsOf(value.definition) : [];
    });
  }

  inRegistry(registry: string, key?: string): FoundGuard[] {
    return registered(this.#statics, registry, key).flatMap(({ id, library, by }) => {
      if (library) return this.#ofLibrary(library, by);
      return this.#statics.program
        .definitionsWithIds(id ? [id] : [])
        .flatMap((one) => this.#ofOurs(one, by, new Set()));
    });
  }

  #ofLibrary(name: string, place: Place): FoundGuard[] {
    const { catalog } = this.#statics.program;
    const [type] = catalog.classes([name]);
    const guards = ofModel(name.replace(/.*\./, ""), catalog.functions.get(name) ?? type, place);
    return guards.map((guard) => ({ ...guard, admits: wordsIn(type?.admits) }));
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
      .flatMap((one) => this.ofFunction(one, undefined, seen))
      .map((guard) => ({ ...guard, ...placeOf(place) }));
    // A dependency that only needs the user adds no check of its own.
    if (inherited.length === 0 && !isNamedLikeGuard(definition.name) && !order.some(refuses)) return inner;
    if (inherited[0]?.prevents) return inherited;
    const own = guardOf(definition, place, inherited[0]?.authenticates);
    return [{ ...own, predicates: this.#predicatesOf(definition) }, ...inner];
  }

  #predicatesOf(owner: Definition): CodeSymbol[] {
    const { hierarchy } = this.#statics;
    const names = hierarchy.modelsOf(owner).flatMap(({ decides }) => wordsIn(decides));
    return hierarchy.methodsOf(owner, ...names).map(({ symbol }) => symbol);
  }
}

export function asksWhoCalls({ exempts, prevents }: FoundGuard): boolean {
  return !exempts && !prevents;
}

/** Past this many pairs, all are one check, which any edit then loses. */
const MAX_PAIRS = 16;

/** `(A & B) | C` is the two checks `A | C` and `B | C`. There is none if either side admits everyone. */
function eitherOf(left: readonly FoundGuard[], right: readonly FoundGuard[]): FoundGuard[] {
  const isFew = left.length * right.length <= MAX_PAIRS;
  const groups = isFew ? left.flatMap((one) => right.map((other) => [one, other])) : [[...left, ...right]];
  return groups.map((group) => ({
    name: unique(group.flatMap(({ name }) => name.split(" | ")))
      .toSorted(compareText)
      .join(" | "),
    authenticates: group.some(({ authenticates }) => authenticates === "identity") ? "identity" : "permission",
    predicates: unique(group.flatMap(({ predicates = [] }) => predicates)),
    admits: unique(group.flatMap(({ admits = [] }) => admits)),
    ...placeOf(group[0] as FoundGuard),
  }));
}

function bodyOf({ unit, scope: { body: [first = 0, last = 0] = [] } }: Definition): Written[] {
  return Array.from({ length: last - first }, (_, offset) => ({ unit, id: first + offset }));
}

/** A name that its file has used before has no expression in its body, but a site. */
function namedIn({ unit, symbol }: Definition): Written[] {
  return unit.sitesOf(symbol).map(({ expression }) => ({ unit, id: expression }));
}

function ofModel(
  name: string,
  model: Pick<FunctionModel, "authenticates" | "exempts" | "prevents"> | undefined,
  place: Place,
): FoundGuard[] {
  const { authenticates, exempts, prevents } = model ?? {};
  return authenticates || exempts || prevents
    ? [{ name, authenticates: authenticates ?? "identity", exempts, prevents, ...placeOf(place) }]
    : [];
}

function attributesIn(definition: Definition): string[] {
  return bodyOf(definition).flatMap(({ unit, id }) =>
    unit.expression(id).kind === "attribute" ? unit.spelling(id) : [],
  );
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

function refuses(definition: Definition): boolean {
  return bodyOf(definition).some(({ unit, id }) => {
    const call = callAt(unit, id);
    if (!call) return REFUSAL.test(unit.spelling(id));
    const given = argumentsIn(call).map((one) => String(unit.literal(one)));
    const isRedirection = /redirect|^(?:reverse|url_for)/i.test(unit.spelling(call.callee));
    return given.some((text) => /^40[13]$/.test(text) || (isRedirection && /\b(?:log|sign)-?in\b/.test(text)));
  });
}

/** The methods of this very class through which every request passes. */
function dispatchersOf(view: Definition): Definition[] {
  return ["dispatch", "initial", "setup"].flatMap((name) => view.variable(name) ?? []).flatMap(definitionsIn);
}
