// The functions that run when a function is called, and when an object is made, converted, copied or destroyed.
import type { Confidence, EdgeKind } from "../../resolver.ts";
import { type CppFile, type Entity, has, isFunction } from "./catalog.ts";
import { isLock, isOwningPointer, ownedBy } from "./library.ts";
import { unique } from "./memo.ts";
import type { Observer, Site } from "./observer.ts";
import { acceptsCount, type Match } from "./overloads.ts";
import type { Program } from "./program.ts";
import { classType, decayed, type Found, isObject, isUnknown, type Type, UNKNOWN } from "./types.ts";

/** How deeply members and bases are followed through functions that the compiler generates. */
const MAX_GENERATED_DEPTH = 12;

/** Where unknown types leave more overloads or specializations than this, the choice is by name and arity only. */
const MAX_SURE_OVERLOADS = 2;

export class Effects {
  private readonly program: Program;
  private readonly file: CppFile;
  private readonly observer: Observer;
  /** The generated functions already followed for the outermost one in progress. */
  private readonly followed = new Set<string>();
  private depth = 0;

  constructor(program: Program, file: CppFile, observer: Observer) {
    this.program = program;
    this.file = file;
    this.observer = observer;
  }

  /** Calls the chosen functions. `receiver` is given where the call may dispatch to an override. */
  call(matches: readonly Match[], kind: EdgeKind, site: Site, receiver?: Type): void {
    const { observer } = this;
    if (observer.flow) for (const match of matches) this.passFunctions(match, receiver);
    if (observer.instantiation) for (const match of matches) this.instantiate(match);
    if (!observer.edge) return;
    const isAmbiguous =
      new Set(matches.map(({ entity }) => `${entity.parent?.declaration.specializes}${entity.symbol.overload}`)).size >
      MAX_SURE_OVERLOADS;
    this.reach(
      matches.map(({ entity }) => entity),
      kind,
      site,
      receiver,
      isAmbiguous ? "guess" : undefined,
    );
    for (const { entity, parameters, args } of matches) {
      if (!isAmbiguous) this.passAll(args, parameters, site);
      const omitted = entity.declaration.parameters?.slice(args.length) ?? [];
      const runsCode = omitted.some(
        (each, index) =>
          each.default && (each.default[0] !== "value" || isObject(parameters[args.length + index] ?? UNKNOWN)),
      );
      if (runsCode && !isAmbiguous) observer.defaults?.(entity, site, args.length);
    }
  }

  /** Converts and copies arguments into parameters. */
  passAll(args: readonly Type[], parameters: readonly Type[], site: Site): void {
    for (const [index, arg] of args.entries()) this.pass(arg, parameters[index] ?? UNKNOWN, site);
  }

  /** Edges to the definitions of functions, and to their overriders below `receiver`. */
  reach(functions: readonly Entity[], kind: EdgeKind, site: Site, receiver?: Type, confidence?: Confidence): void {
    const { linker, hierarchy } = this.program;
    if (!this.observer.edge) return;
    const definitionsOf = (entities: readonly Entity[]) =>
      unique(entities.flatMap((each) => linker.definitionsOf(each, this.file)));
    const virtuals = receiver ? functions.filter((each) => hierarchy.isVirtual(each)) : [];
    const overriders = definitionsOf(virtuals.flatMap((each) => hierarchy.overriders(each, receiver ?? UNKNOWN)));
    const definitions = definitionsOf(functions);
    const sure = definitions.length === 1 ? "exact" : "dispatch";
    for (const definition of definitions) this.observer.edge(definition, kind, confidence ?? sure, site);
    for (const overrider of overriders) this.observer.edge(overrider, kind, confidence ?? "dispatch", site);
  }

  /** A method call on an object of unknown type: any method of that name and arity. */
  guess(name: string, argumentCount: number, site: Site): void {
    if (!this.observer.edge) return;
    const methods = this.program.catalog
      .anywhere(name)
      .filter((each) => isFunction(each) && each.parent && !has(each, "friend") && acceptsCount(each, argumentCount));
    this.reach(methods, "call", site, undefined, "guess");
  }

  /** `T(args)`. */
  construct(type: Type, args: readonly Type[], kind: EdgeKind, site: Site): void {
    const { overloads } = this.program;
    const [first] = args;
    if (type.kind === "library" && type.pointers === 0) this.constructLibrary(type, args, site);
    if (!isObject(type) || type.reference) {
      if (first && args.length === 1) this.convert(first, type, site, true);
      return;
    }
    if (first?.kind === "list" && args.length === 1) {
      this.initializeFromList(type, first, kind, site);
      return;
    }
    const isCopy = first !== undefined && args.length === 1 && isObject(first) && overloads.isA(first, type);
    if (isCopy && first.isTemporary && first.name === type.name) return;
    const constructors = overloads.constructorsOf(type);
    const viable = overloads.viable(constructors, { types: args }, !isCopy);
    if (viable.length > 0) this.call(viable, kind, site);
    else if (isCopy) this.copyParts(type, first, site);
    else if (constructors.length === 0 || args.length === 0) this.initializeParts(type, new Set(), site);
    else this.call(overloads.choose(constructors, { types: args }), kind, site);
  }

  /** `T x = value`, and likewise an argument or a result. */
  initialize(type: Type, value: Type, site: Site): void {
    if (value.kind === "list") this.initializeFromList({ ...type, reference: "" }, value, "construct", site);
    else if (isObject(type) && isObject(value) && this.program.overloads.isA(value, type)) {
      if (!type.reference) this.construct(type, [value], "construct", site);
    } else this.convert(value, type, site, false);
  }

  /** Calls a converting constructor or a conversion operator, where the types differ. */
  convert(from: Type, to: Type, site: Site, isExplicit: boolean): void {
    if (!this.observer.edge || isUnknown(from) || isUnknown(to) || (!isObject(from) && !isObject(to))) return;
    const { overloads } = this.program;
    if (from.pointers === to.pointers && overloads.isA(from, to)) return;
    for (const match of overloads.conversions(from, to, isExplicit)) {
      const isConstructor = has(match.entity, "constructor");
      this.reach([match.entity], isConstructor ? "construct" : "implicit", site, isConstructor ? undefined : from);
    }
  }

  /** With `isPolymorphic`, the object may be of a derived class. */
  destroy(type: Type, site: Site, isPolymorphic = false): void {
    if (!this.observer.edge || type.reference || (type.pointers > 0 && !type.isArray)) return;
    if (type.kind === "library") {
      if (isLock(type)) for (const mutex of type.args) this.callMethod(mutex, "unlock", [], site);
      const hasDeleter =
        isOwningPointer(type) && this.callMethod(type.args[1] ?? UNKNOWN, "operator()", undefined, site);
      for (const owned of hasDeleter ? [] : ownedBy(type)) this.destroy(owned, site, isOwningPointer(type));
    }
    if (type.kind !== "class") return;
    const { hierarchy } = this.program;
    const destructorsOf = (each: Type) =>
      each.variants.flatMap((variant) => variant.members?.get(`~${variant.symbol.name}`) ?? []);
    const destructors = destructorsOf(type);
    if (destructors.length > 0) this.reach(destructors, "implicit", site);
    else this.destroyParts(type, site);
    if (
      !isPolymorphic ||
      ![type, ...hierarchy.ancestorsOf(type)].flatMap(destructorsOf).some((each) => has(each, "virtual"))
    )
      return;
    for (const derived of type.variants.flatMap((variant) => hierarchy.descendantsOf(variant))) {
      const own = destructorsOf(classType([derived]));
      if (own.length > 0) this.reach(own, "implicit", site, undefined, "dispatch");
      else this.destroyParts(classType([derived]), site);
    }
  }

  /** What a constructor does for the bases and fields that its initializer list leaves out. */
  initializeParts(type: Type, initialized: ReadonlySet<string>, site: Site): void {
    this.generated(type, "default", site, (part, field) => {
      if (initialized.has(field?.symbol.name ?? part.name)) return;
      if (field?.declaration.code) this.observer.defaults?.(field, site);
      else this.construct(part, [], "implicit", site);
    });
  }

  copyParts(type: Type, { isConst, reference }: Type, site: Site): void {
    this.generated(type, "copy", site, (part) =>
      this.construct(part, [{ ...part, isConst, reference }], "implicit", site),
    );
  }

  destroyParts(type: Type, site: Site): void {
    this.generated(type, "destroy", site, (part) => this.destroy(part, site));
  }

  /** `a = b` where the class declares no such operator. */
  assignParts(type: Type, value: Type, site: Site): void {
    this.generated(type, "assign", site, (part) => {
      const source = { ...part, isConst: value.isConst, reference: value.reference, isTemporary: value.isTemporary };
      if (isObject(part) && !this.callMethod(part, "operator=", [source], site)) this.assignParts(part, value, site);
    });
  }

  /** Calls a method on behalf of a library or of the compiler, and says whether there was one. */
  callMethod(object: Type, name: string, args: readonly Type[] | undefined, site: Site): boolean {
    if (!isObject(object)) return false;
    const methods = this.program.names.members(object, name);
    const chosen: readonly Found[] = args ? this.program.overloads.viable(methods, { types: args }) : methods;
    this.reach(chosen.map(({ entity }) => entity).filter(isFunction), "implicit", site, object);
    return chosen.length > 0;
  }

  /** The fields of a class that take part in its construction, in order. */
  fieldsOf(type: Type): Found[] {
    const members = type.variants.flatMap((variant) => [...(variant.members?.values() ?? [])].flat());
    return members.filter(({ symbol }) => symbol.kind === "field").map((entity) => ({ entity, owner: type }));
  }

  private pass(arg: Type, parameter: Type, site: Site): void {
    if (!isObject(arg) && !isObject(parameter) && arg.kind !== "list") return;
    this.initialize(parameter, arg, site);
    const isBound = parameter.reference && isObject(arg) && this.program.overloads.isA(arg, parameter);
    if (isObject(parameter) && !isBound && !isUnknown(arg)) this.destroy({ ...parameter, reference: "" }, site);
  }

  private instantiate({ entity, bindings }: Match): void {
    const { templateParameters = [] } = entity.declaration;
    if (templateParameters.length === 0) return;
    const args = templateParameters.map(({ name }) => bindings?.get(name) ?? UNKNOWN);
    for (const definition of this.program.linker.definitionsOf(entity, this.file))
      this.observer.instantiation?.(definition, args);
  }

  private passFunctions({ entity, args }: Match, receiver: Type | undefined): void {
    const { linker, hierarchy } = this.program;
    for (const [parameter, { origins }] of args.entries()) {
      if (origins.length === 0) continue;
      const overriders = receiver && hierarchy.isVirtual(entity) ? hierarchy.overriders(entity, receiver) : [];
      for (const callee of [entity, ...overriders].flatMap((each) => linker.definitionsOf(each, this.file))) {
        this.observer.flow?.(origins, { entity: callee, parameter });
      }
    }
  }

  private initializeFromList(type: Type, list: Type, kind: EdgeKind, site: Site): void {
    const { overloads, names } = this.program;
    if (type.isArray || type.kind === "library") {
      const element = type.isArray
        ? { ...type, pointers: type.pointers - 1, isArray: type.pointers > 1 && list.args[0]?.kind === "list" }
        : undefined;
      const owned = element ? [element] : ownedBy(type);
      const isTuple = type.name === "pair" || type.name === "tuple";
      for (const [index, item] of list.args.entries()) {
        const target = isTuple ? owned[index] : owned.length === 2 ? { ...type, name: "pair", args: owned } : owned[0];
        if (target) this.initialize(target, item, site);
      }
      if (isLock(type)) this.constructLibrary(type, list.args, site);
      return;
    }
    if (!isObject(type)) return;
    const constructors = overloads.constructorsOf(type);
    const takesList = constructors.filter(({ entity }) =>
      entity.declaration.parameters?.[0]?.type.includes("initializer_list"),
    );
    if (takesList.length > 0 && list.args.length > 0)
      this.reach(
        takesList.map(({ entity }) => entity),
        kind,
        site,
      );
    else if (constructors.length > 0 && list.args[0]?.kind === "list" && list.args.length === 1)
      this.call(overloads.choose(constructors, { types: list.args }), kind, site);
    else if (constructors.length > 0 || list.args.length === 0) this.construct(type, list.args, kind, site);
    else {
      const fields = this.fieldsOf(type);
      const given = new Set<string>();
      let position = 0;
      for (const item of list.args) {
        if (item.designator) position = fields.findIndex(({ entity }) => entity.symbol.name === item.designator);
        const field = fields[position++];
        if (!field) continue;
        given.add(field.entity.symbol.name);
        if (item.origins.length > 0) this.observer.flow?.(item.origins, { entity: field.entity });
        this.initialize(names.declaredType(field), item, site);
      }
      if (given.size < fields.length) this.initializeParts(type, given, site);
    }
  }

  private constructLibrary(type: Type, args: readonly Type[], site: Site): void {
    const [first] = args;
    if (isLock(type)) for (const mutex of type.args) this.callMethod(mutex, "lock", [], site);
    else if (first?.kind === "list" && args.length === 1) this.initializeFromList(type, first, "construct", site);
    else if (
      type.name === "array" ||
      (type.name === "vector" && args.length === 1 && first?.kind === "builtin") ||
      (type.name === "pair" && !first)
    )
      for (const owned of ownedBy(type)) this.construct(owned, [], "implicit", site);
    else for (const arg of args) this.callMethod(arg, "operator()", undefined, site);
  }

  /** Visits the bases and fields of a class, as a function that the compiler generates would. */
  private generated(type: Type, purpose: string, site: Site, visit: (part: Type, field?: Entity) => void): void {
    const { names } = this.program;
    const key = `${purpose} ${site.line} ${type.variants[0]?.file.path} ${type.variants[0]?.symbol.index} ${type.args.map(({ name }) => name)}`;
    if (!this.observer.edge || this.depth >= MAX_GENERATED_DEPTH || this.followed.has(key)) return;
    this.followed.add(key);
    this.depth++;
    for (const base of names.basesOf(type)) visit(base);
    for (const field of this.fieldsOf(type)) {
      const declared = names.declaredType(field);
      const part = declared.isArray ? { ...decayed(declared), pointers: 0 } : declared;
      if (field.entity.declaration.code || (part.pointers === 0 && !part.reference)) visit(part, field.entity);
    }
    if (--this.depth === 0) this.followed.clear();
  }
}
