// Overload resolution. Where a type is unknown, every overload that it could select is kept.
import { preferring } from "../../../../support/collections.ts";
import { looksLikeMacro } from "../../mask/tokens.ts";
import { type Entity, EVERY, has, isFunction } from "../names/entity.ts";
import type { CppProgram } from "../program.ts";
import { Bindings } from "./bindings.ts";
import { meetsConstraints, type Truth } from "./constraints.ts";
import { libraryConverts } from "./library.ts";
import { compareRanks, needsLvalue, Rank, rankDeduced, rankObject, rankStandard } from "./ranking.ts";
import { deduceAll, deducePack, selectSpecializations } from "./templates.ts";
import { type CppType, type Found, isObject, typeWith, UNKNOWN } from "./type.ts";

export interface CallArguments {
  readonly types: readonly CppType[];
  /** The object on which a method is called. */
  readonly object?: CppType;
  /** Template arguments that the call spells out. */
  readonly explicit?: readonly CppType[];
  /** The first of `types` is the left operand, which a member operator takes as its object. */
  readonly isOperator?: boolean;
  /** No constructor or conversion operator may be called to make an argument fit. */
  readonly forbidsConversions?: boolean;
}

/** A function that a call could select. */
export interface Match extends Found {
  readonly parameters: readonly CppType[];
  /** The arguments that go with `parameters`. */
  readonly args: readonly CppType[];
  /** The object on which it is called, if it is a method. */
  readonly object: CppType | undefined;
  readonly bindings: Bindings | undefined;
  /** For the object and then each argument, how well it fits. */
  readonly ranks: readonly number[];
  /** Whether its template arguments meet its constraints. */
  readonly isEnabled: Truth;
}

export class Overloads {
  readonly #program: CppProgram;

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** For a call that must mean one of the candidates: if none seems to fit, our types are at fault. */
  choose(candidates: readonly Found[], args: CallArguments): readonly Match[] {
    const functions = this.#functionsAmong(candidates, args);
    const match = (candidate: Found) => this.#match(candidate, args);
    const fixed = args.types.findIndex(({ isPack }) => isPack);
    if (fixed >= 0)
      return preferring(
        functions.map(match),
        ({ entity, ranks }) => mayTakeMore(entity, fixed) && !ranks.slice(0, fixed + 1).includes(Rank.impossible),
      );
    const viable = preferring(preferring(functions, (each) => takesCount(each, args)).map(match), isViable);
    return args.types.some(isOneOfSeveral) ? viable : best(viable);
  }

  /** For an operator or a conversion, which may well mean none of them. */
  viable(candidates: readonly Found[], args: CallArguments): readonly Match[] {
    if (args.types.some(({ isPack }) => isPack)) return this.choose(candidates, args);
    const functions = this.#functionsAmong(candidates, args).filter((each) => takesCount(each, args));
    return best(functions.map((candidate) => this.#match(candidate, args)).filter(isViable));
  }

  /** The constructors or conversion operators that turn `from` into `to`. */
  conversions(from: CppType, to: CppType, isExplicit = false): readonly Match[] {
    const { members, hierarchy, types } = this.#program;
    if (!isObject(from) && !isObject(to)) return [];
    const isAllowed = ({ entity }: Found) => isExplicit || !has(entity, "explicit");
    const candidates = isObject(to) ? members.constructorsOf(to).filter(isAllowed) : [];
    const constructors = this.viable(candidates, { types: [from], forbidsConversions: true });
    if (constructors.length > 0 || !isObject(from)) return constructors;

    const operators = [from, ...hierarchy.ancestorsOf(from)].flatMap((owner) => this.#conversionOperatorsOf(owner));
    const matches = operators.filter(isAllowed).map((operator) => {
      const match = this.#match(operator, { types: [], object: from });
      return { ...match, ranks: [...match.ranks, rankStandard(types.declared(operator), to, hierarchy)] };
    });
    return best(matches.filter(isViable));
  }

  #conversionOperatorsOf(owner: CppType): Found[] {
    return owner.variants
      .flatMap((variant) => this.#program.catalog.membersOf(variant, EVERY.conversion))
      .map((entity) => ({ entity, owner }));
  }

  #functionsAmong(candidates: readonly Found[], { explicit }: CallArguments): readonly Found[] {
    const functions = candidates.filter(({ entity }) => isFunction(entity));
    if (!explicit) return functions;
    const entities = functions.map(({ entity }) => entity);
    const templates = preferring(entities, ({ declaration }) => declaration.templateParameters !== undefined);
    const selected = selectSpecializations(this.#program, templates, explicit);
    return functions.filter(({ entity }) => selected.includes(entity));
  }

  #match(candidate: Found, { types, object, explicit = [], isOperator, forbidsConversions }: CallArguments): Match {
    const reader = this.#program.types;
    const { entity, owner } = candidate;
    const { templateParameters = [] } = entity.declaration;
    const takesObject = isOperator && owner !== undefined;
    const args = takesObject ? types.slice(1) : types;

    const ofClass = reader.bindingsOf(candidate);
    const spelled = explicit.map((type, index) => [templateParameters[index]?.name ?? "", type] as const);
    const isTemplate = templateParameters.length > 0;
    const given = isTemplate && spelled.length > 0 ? (ofClass ?? Bindings.NONE).with(spelled) : ofClass;
    const parameters = reader.parametersOf(entity, given);
    const own = isTemplate ? new Map(given?.entries()) : undefined;
    const last = parameters.at(-1);
    const hasPack =
      last?.kind === "parameter" && templateParameters.some(({ name, isPack }) => isPack && name === last.name);
    if (own && hasPack) own.set(last.name, deducePack(args.slice(parameters.length - 1)));
    if (own) deduceAll(parameters, args, own);
    if (own) this.#addDefaults(entity, own);

    const ranks = (acceptsCount(entity, args.length) ? args : []).map((arg, index) => {
      if (arg.isPack) return Rank.unsure;
      const parameter = parameters[index] ?? (hasPack ? last : undefined);
      if (!parameter) return own ? Rank.unsure : Rank.ellipsis;
      const isDeduced =
        parameter.kind === "parameter" && templateParameters.some(({ name }) => name === parameter.name);
      return isDeduced ? rankDeduced(arg, parameter) : this.rank(arg, parameter, forbidsConversions);
    });
    const receiver = takesObject ? types[0] : object;
    if (takesObject || !isOperator) ranks.unshift(rankObject(receiver, entity));
    const bindings = own ? new Bindings(own) : ofClass;
    const mayFit = entity.declaration.constraints && bindings && !ranks.includes(Rank.impossible);
    const isEnabled =
      !(own && lacksArgument(entity, own, explicit)) &&
      (!mayFit || meetsConstraints(this.#program, entity, withReferences(bindings, parameters, args)));
    return { entity, owner, parameters, args, object: receiver, bindings, ranks, isEnabled };
  }

  #addDefaults(template: Entity, bound: Map<string, CppType>): void {
    const { types, scopes } = this.#program;
    for (const { name, type } of template.declaration.templateParameters ?? []) {
      if (name && type && !bound.has(name))
        bound.set(name, types.read(type, scopes.around(template), new Bindings(bound)));
    }
  }

  /** How well an argument fits a parameter. */
  rank(from: CppType, to: CppType, forbidsConversions = false): number {
    const standard = rankStandard(from, to, this.#program.hierarchy);
    if (standard !== Rank.impossible || forbidsConversions || needsLvalue(to)) return standard;
    if (!libraryConverts(from, to) && this.conversions(from, to).length === 0) return standard;
    return to.reference === "&&" ? Rank.userConvertedAndMoved : Rank.userConverted;
  }
}

export function acceptsCount(entity: Entity, count: number): boolean {
  const { parameters = [], templateParameters } = entity.declaration;
  const isVariadic = has(entity, "variadic");
  if (count >= parameters.length) return isVariadic || count === parameters.length;
  const packs = Number(isVariadic && templateParameters !== undefined);
  return count >= parameters.filter((parameter) => !parameter.default).length - packs;
}

function takesCount({ entity, owner }: Found, { types, isOperator }: CallArguments): boolean {
  return acceptsCount(entity, isOperator && owner ? types.length - 1 : types.length);
}

function mayTakeMore(entity: Entity, count: number): boolean {
  return has(entity, "variadic") || (entity.declaration.parameters?.length ?? 0) >= count;
}

/** `put(x)` cannot mean `template <class Format, class T> void put(T x)`: nothing says what `Format` is. */
function lacksArgument(
  { symbol, declaration }: Entity,
  bound: ReadonlyMap<string, CppType>,
  explicit: readonly CppType[],
): boolean {
  const { templateParameters = [], parameters = [], qualifier } = declaration;
  const { name = "", isPack } = templateParameters[explicit.length] ?? {};
  if (!name || isPack || bound.has(name) || explicit.some((each) => each.isPack)) return false;
  // An out-of-line member lists its class's parameters too, a conversion deduces from its result, and a macro may hide any.
  if (qualifier || symbol.name.startsWith("operator") || looksLikeMacro(name)) return false;
  return !parameters.some(({ type }) => type.includes(name) || type.includes("[]") || type.includes("("));
}

/** `T&&` makes `T` a reference if it is given an lvalue. Only traits can tell. */
function withReferences(bindings: Bindings, parameters: readonly CppType[], args: readonly CppType[]): Bindings {
  const forwarded = parameters.filter(
    ({ kind, reference }, index) => kind === "parameter" && reference === "&&" && !args[index]?.isTemporary,
  );
  return bindings.with(
    forwarded.map(({ name }) => [name, typeWith(bindings.get(name) ?? UNKNOWN, { reference: "&" })]),
  );
}

/** Each of the classes that it stands for may have another best overload. */
function isOneOfSeveral({ variants, name }: CppType): boolean {
  return variants.length > 1 && variants.some(({ symbol }) => symbol.name !== name);
}

function isViable({ ranks, isEnabled }: Match): boolean {
  return isEnabled !== false && !ranks.includes(Rank.impossible);
}

function best(matches: readonly Match[]): readonly Match[] {
  return preferring(matches, (match) => !matches.some((other) => beats(other, match)));
}

function beats(a: Match, b: Match): boolean {
  if (!a.isEnabled) return false;
  // The variants of a class are alternatives, not rivals.
  if (a === b || (a.entity.parent !== b.entity.parent && a.owner && a.owner === b.owner)) return false;
  let isBetter = false;
  for (let index = 0; index < a.ranks.length; index++) {
    const order = compareRanks(a.ranks[index] ?? Rank.unsure, b.ranks[index] ?? Rank.unsure);
    if (order > 0) return false;
    isBetter ||= order < 0;
    // An argument of unknown type could favour either, unless both want the same of it.
    const fromEnd = index - a.ranks.length;
    if (
      index > 0 &&
      Number.isNaN(order) &&
      !wantSame(a.parameters[a.args.length + fromEnd], b.parameters[b.args.length + fromEnd])
    )
      return false;
  }
  return isBetter || (!a.ranks.slice(1).some(Number.isNaN) && genericity(a) < genericity(b));
}

function wantSame(a: CppType | undefined, b: CppType | undefined): boolean {
  return a?.name === b?.name && a?.pointers === b?.pointers;
}

/** Stands in for the partial ordering of templates: `T` is more generic than `T*` or `vector<T>`. */
function genericity({ entity, parameters }: Match): number {
  if (!entity.declaration.templateParameters?.length) return 0;
  return 1 + parameters.filter(({ kind, pointers }) => kind === "parameter" && pointers === 0).length;
}
