// Overload resolution. Where a type is unknown, every overload that it could select is kept.
import { type Entity, has, isFunction } from "./catalog.ts";
import type { Hierarchy } from "./hierarchy.ts";
import { couldBeAlias, isStream, isString, isWellKnown } from "./library.ts";
import { preferring } from "./memo.ts";
import type { Names } from "./names.ts";
import { selectSpecializations } from "./templates.ts";
import { type Bindings, couldBeSame, deduce, type Found, isObject, isUnknown, type Type, UNKNOWN } from "./types.ts";

export interface Arguments {
  readonly types: readonly Type[];
  /** The object on which a method is called. */
  readonly object?: Type;
  /** Template arguments that the call spells out. */
  readonly explicit?: readonly Type[];
  /** The first of `types` is the left operand, which a member operator takes as its object. */
  readonly isOperator?: boolean;
}

/** A function that a call could select. */
export interface Match extends Found {
  readonly parameters: readonly Type[];
  /** The arguments that go with `parameters`. */
  readonly args: readonly Type[];
  readonly bindings: Bindings | undefined;
  /** For the object and then each argument, how well it fits. */
  readonly ranks: readonly number[];
}

/** From best to worst. `UNSURE` is neither better nor worse than any other. */
const [EXACT, QUALIFIED, PROMOTED, CONVERTED, USER_CONVERTED, ELLIPSIS, NONE] = [0, 1, 2, 3, 5, 6, 9];
const UNSURE = Number.NaN;

export class Overloads {
  private readonly names: Names;
  private readonly hierarchy: Hierarchy;

  constructor(names: Names, hierarchy: Hierarchy) {
    this.names = names;
    this.hierarchy = hierarchy;
  }

  /** For a call that must mean one of the candidates: if none seems to fit, our types are at fault. */
  choose(candidates: readonly Found[], args: Arguments): readonly Match[] {
    const matches = this.matchAll(candidates, args, true);
    if (args.types.some(({ isPack }) => isPack)) return matches;
    const fitting = preferring(matches, ({ entity, args }) => acceptsCount(entity, args.length));
    return best(preferring(fitting, isViable));
  }

  /** For an operator or a conversion, which may well mean none of them. */
  viable(candidates: readonly Found[], args: Arguments, allowsConversions = true): readonly Match[] {
    const matches = this.matchAll(candidates, args, allowsConversions);
    return best(matches.filter((match) => acceptsCount(match.entity, match.args.length) && isViable(match)));
  }

  constructorsOf(type: Type): readonly Found[] {
    return type.variants.flatMap((variant) => {
      const own = (variant.members?.get(variant.symbol.name) ?? [])
        .filter(isFunction)
        .map((entity) => ({ entity, owner: type }));
      const inherits = variant.file.detail.usings.some(
        ({ parent, target }) => parent === variant.symbol.index && /(\w+)(<.*>)?::\1$/.test(target),
      );
      if (!inherits) return own;
      return [
        ...own,
        ...this.names.memo.get(undefined, variant, [], () =>
          this.names.basesOf(type).flatMap((base) => this.constructorsOf(base)),
        ),
      ];
    });
  }

  /** The constructors or conversion operators that turn `from` into `to` without being asked. */
  conversions(from: Type, to: Type, isExplicit = false): readonly Match[] {
    const allowed = ({ entity }: Found) => isExplicit || !has(entity, "explicit");
    const constructors = isObject(to)
      ? this.viable(this.constructorsOf(to).filter(allowed), { types: [from] }, false)
      : [];
    if (constructors.length > 0 || !isObject(from)) return constructors;
    const operators = [from, ...this.hierarchy.ancestorsOf(from)].flatMap((owner) =>
      owner.variants
        .flatMap((variant) =>
          [...(variant.members ?? [])].flatMap(([name, each]) => (/^operator (?!new|delete)/.test(name) ? each : [])),
        )
        .map((entity) => ({ entity, owner })),
    );
    const ranked = this.matchAll(operators.filter(allowed), { types: [], object: from }, false).map((match) => ({
      ...match,
      ranks: [...match.ranks, this.rank(this.names.declaredType(match), to, false)],
    }));
    return best(ranked.filter(isViable));
  }

  /** Whether an object of class `from` is, or derives from, a `to`. */
  isA(from: Type, to: Type): boolean {
    return (
      couldBeSame(from, to) ||
      this.hierarchy.ancestorsOf(from).some((base) => !isUnknown(base) && couldBeSame(base, to))
    );
  }

  private matchAll(candidates: readonly Found[], args: Arguments, allowsConversions: boolean): Match[] {
    let functions = candidates.filter(({ entity }) => isFunction(entity));
    if (args.explicit) {
      const templates = preferring(
        functions.map(({ entity }) => entity),
        ({ declaration }) => declaration.templateParameters !== undefined,
      );
      const selected = selectSpecializations(templates, args.explicit, this.names);
      functions = functions.filter(({ entity }) => selected.includes(entity));
    }
    return functions.map((candidate) => this.match(candidate, args, allowsConversions));
  }

  private match(
    candidate: Found,
    { types, object, explicit, isOperator }: Arguments,
    allowsConversions: boolean,
  ): Match {
    const { entity, owner } = candidate;
    const { parameters: declared = [], templateParameters } = entity.declaration;
    const takesObject = isOperator && owner !== undefined;
    const args = takesObject ? types.slice(1) : types;
    const scope = this.names.scopeAround(entity);
    let bindings = this.names.bindingsOf(candidate);
    if (explicit && templateParameters) {
      const given = explicit.map((type, index): [string, Type] => [templateParameters[index]?.name ?? "", type]);
      bindings = new Map([...(bindings ?? []), ...given]);
    }
    const parameters = declared.map(({ type }) => this.names.type(type, scope, bindings));
    const isDeduced = (type: Type) =>
      type.kind === "parameter" && templateParameters?.some(({ name }) => name === type.name);
    const ranks = acceptsCount(entity, args.length)
      ? args.map((arg, index) => {
          const parameter = parameters[index];
          if (!parameter) return templateParameters ? UNSURE : ELLIPSIS;
          return isDeduced(parameter) ? rankDeduced(arg, parameter) : this.rank(arg, parameter, allowsConversions);
        })
      : [];
    if (templateParameters?.length) {
      const deduced = new Map(bindings);
      for (const [index, parameter] of parameters.entries()) deduce(parameter, args[index] ?? UNKNOWN, deduced);
      bindings = deduced;
    }
    const objectRank = rankObject(takesObject ? types[0] : object, entity);
    return {
      entity,
      owner,
      parameters,
      args,
      bindings,
      ranks: isOperator && !takesObject ? ranks : [objectRank, ...ranks],
    };
  }

  private rank(from: Type, to: Type, allowsConversions: boolean): number {
    if (isUnknown(from) || isUnknown(to) || from.kind === "list") return UNSURE;
    if (isVague(from) || isVague(to)) {
      if (from.name && from.name === to.name) return from.pointers === to.pointers ? EXACT : UNSURE;
      // A library's own types are not the repository's, though the repository's may derive from them.
      if (isVague(from) && from.name && (to.kind === "class" || to.kind === "enum"))
        return this.rankUserConversion(from, to, allowsConversions);
      return UNSURE;
    }
    const standard = from.pointers > 0 || to.pointers > 0 ? this.rankPointers(from, to) : this.rankValues(from, to);
    return standard === NONE ? this.rankUserConversion(from, to, allowsConversions) : standard;
  }

  private rankUserConversion(from: Type, to: Type, allowsConversions: boolean): number {
    if (!allowsConversions || (to.reference === "&" && !to.isConst && to.pointers === 0)) return NONE;
    if (to.kind === "library" && to.pointers === 0) {
      if (isString(to) && (isString(from) || (from.name === "char" && from.pointers === 1))) return USER_CONVERTED;
      if (/optional|variant|span|_ptr|expected/.test(to.name) || !(isWellKnown(to) || to.name === "va_list"))
        return USER_CONVERTED;
    }
    const conversions = this.conversions(from, to);
    if (conversions.length === 0) return NONE;
    return USER_CONVERTED;
  }

  private rankPointers(from: Type, to: Type): number {
    if (to.pointers === 0) return to.name === "bool" ? CONVERTED + 0.5 : NONE;
    if (from.pointers === 0)
      return from.name === "0" || from.name === "nullptr_t" || from.kind === "function" ? CONVERTED : NONE;
    if (from.isConst && !to.isConst && !(from.isArray && from.name === "char")) return NONE;
    if (from.pointers === to.pointers && couldBeSame(from, to)) return from.isConst === to.isConst ? EXACT : QUALIFIED;
    if (to.name === "void" && to.pointers === 1) return CONVERTED + 0.25;
    return from.pointers === to.pointers && this.isA(from, to) ? CONVERTED : NONE;
  }

  private rankValues(from: Type, to: Type): number {
    const isRvalue = from.isTemporary || from.reference === "&&";
    const needsLvalue = to.reference === "&" && !to.isConst;
    if (needsLvalue && (from.isConst || isRvalue)) return NONE;
    if (couldBeSame(from.name === "0" ? { ...from, name: "int" } : from, to)) {
      if (to.reference === "&&") return isRvalue || from.kind === "builtin" ? EXACT : NONE;
      // Only another overload's `T&` or `T&&` fits better than `const T&`.
      return to.reference === "&" && to.isConst && !from.isConst
        ? EXACT + 0.5
        : EXACT + 0.25 * Number(to.reference === "");
    }
    if (to.kind === "function")
      return from.kind === "builtin" && from.name !== "0" && from.name !== "nullptr_t" ? NONE : UNSURE;
    if (isStream(to) && isStream(from)) return CONVERTED;
    if (from.kind === "library" && to.kind === "library" && !isWellKnown(from)) return UNSURE;
    if (from.kind === "class") return this.isA(from, to) ? CONVERTED : NONE;
    if (to.kind !== "builtin" || needsLvalue || to.name === "nullptr_t" || from.name === "nullptr_t") return NONE;
    if (from.kind === "function") return to.name === "bool" ? CONVERTED : NONE;
    if (from.kind === "enum" ? from.variants.some((each) => has(each, "scoped")) : from.kind !== "builtin") return NONE;
    const isNarrow = from.kind === "enum" || /char|short|bool/.test(from.name);
    return (isNarrow && to.name === "int") || (from.name === "float" && to.name === "double") ? PROMOTED : CONVERTED;
  }
}

export function acceptsCount(entity: Entity, count: number): boolean {
  const { parameters = [] } = entity.declaration;
  const isVariadic = has(entity, "variadic");
  const required =
    parameters.filter((parameter) => !parameter.default).length -
    Number(isVariadic && entity.declaration.templateParameters !== undefined);
  return count >= required && (isVariadic || count <= parameters.length);
}

/** A library type whose conversions are not known: it may even be an alias of `int`. */
function isVague(type: Type): boolean {
  return type.kind === "library" && couldBeAlias(type);
}

function rankDeduced(arg: Type, parameter: Type): number {
  if (isUnknown(arg) || isVague(arg))
    return parameter.pointers === 0 && isVague(arg) && arg.name ? EXACT + 0.5 : UNSURE;
  if (arg.pointers < parameter.pointers || arg.kind === "list") return NONE;
  if (parameter.reference === "&" && !parameter.isConst && arg.isTemporary) return NONE;
  return parameter.isConst && parameter.pointers === 0 && !arg.isConst
    ? EXACT + 0.5
    : EXACT + 0.25 * Number(parameter.reference === "");
}

function rankObject(object: Type | undefined, method: Entity): number {
  if (!object || isUnknown(object) || has(method, "static")) return UNSURE;
  if (has(method, "const")) return object.isConst ? EXACT : EXACT + 0.5;
  return object.isConst ? NONE : EXACT;
}

function isViable({ ranks }: Match): boolean {
  return !ranks.includes(NONE);
}

function best(matches: readonly Match[]): readonly Match[] {
  if (matches.length < 2) return matches;
  const unbeaten = matches.filter((match) => !matches.some((other) => beats(other, match)));
  return unbeaten.length > 0 ? unbeaten : matches;
}

function beats(a: Match, b: Match): boolean {
  // The variants of a class are alternatives, not rivals.
  if (a === b || (a.entity.parent !== b.entity.parent && a.owner && a.owner === b.owner)) return false;
  let isBetter = false;
  let isUnsure = false;
  for (const [index, rank] of a.ranks.entries()) {
    const other = b.ranks[index] ?? UNSURE;
    // Passing by value is as good as any binding of a reference.
    if (rank < QUALIFIED && other < QUALIFIED && (rank === 0.25 || other === 0.25)) continue;
    if (rank > other) return false;
    isBetter ||= rank < other;
    if (index > 0 && (Number.isNaN(rank) || Number.isNaN(other))) {
      const [mine, theirs] = [a.parameters.at(index - a.ranks.length), b.parameters.at(index - b.ranks.length)];
      isUnsure ||= !(mine?.name === theirs?.name && mine?.pointers === theirs?.pointers) && rank >= QUALIFIED !== false;
      isUnsure ||= Number.isNaN(rank) && mine?.name !== theirs?.name;
    }
  }
  if (isBetter) return !isUnsure;
  return !isUnsure && !a.ranks.slice(1).some(Number.isNaN) && genericity(a) < genericity(b);
}

/** Stands in for the partial ordering of templates: `T` is more generic than `T*` or `vector<T>`. */
function genericity({ entity, parameters }: Match): number {
  if (!entity.declaration.templateParameters?.length) return 0;
  return 1 + parameters.filter(({ kind, pointers }) => kind === "parameter" && pointers === 0).length;
}
