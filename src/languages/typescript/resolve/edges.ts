// The edges that leave one symbol.

import { append } from "../../../support/collections.ts";
import { fits } from "../../models.ts";
import type { CodeSymbol, Confidence, EdgeKind, Resolution } from "../../resolver.ts";
import { type Call, ITERATOR, type Shape, type Site, type TermId } from "../detail.ts";
import { type Answers, functionsIn, symbolOfClass, symbolsIn } from "./answers.ts";
import { isCollection, isOfHole } from "./collections.ts";
import { Context, EdgeSet, type Lines } from "./edge-set.ts";
import { guessesFor } from "./guesses.ts";
import { fillersOf, keysOf, type Passed, passedToMakers } from "./holes.ts";
import { MAX_VALUES } from "./inference.ts";
import { SUMMARY } from "./keys.ts";
import { type LibraryCall, libraryCallsAt } from "./library-calls.ts";
import { Routes } from "./routes.ts";
import { type AbstractValue, type ClassValue, OPAQUE } from "./values.ts";

export class Edges {
  readonly #answers: Answers;
  readonly #caller: CodeSymbol;
  readonly #sites: readonly Site[];
  readonly #edges: EdgeSet;
  readonly #routes: Routes;
  /** What it calls through holes, which only summaries tell. */
  readonly #holes: { keys: string[]; kind: EdgeKind; lines: Lines }[] = [];
  /** The functions that it reaches. The context of a closure among them may have to wait for summaries too. */
  readonly #callees: (Passed & { callee: CodeSymbol; kind: EdgeKind; confidence: Confidence; lines: Lines })[] = [];
  /** The handlers that it registers, each with the lines of the call. */
  readonly #served = new Map<CodeSymbol | undefined, Lines[]>();

  constructor(answers: Answers, caller: CodeSymbol, sites = answers.unit.sitesOf(caller)) {
    this.#answers = answers;
    this.#caller = caller;
    this.#sites = sites;
    this.#edges = new EdgeSet(caller, answers.unit.symbols);
    this.#routes = new Routes(answers, caller);
    for (const site of sites) if (site.kind === "call" || site.kind === "super") this.#call(site);
    for (const site of sites) {
      const { overflows } = answers;
      this.#other(site);
      if (answers.overflows > overflows) this.#cut(site, "An expression");
    }
  }

  get needsSummaries(): boolean {
    return this.#holes.length > 0 || this.#callees.some(({ keys }) => keys.length > 0);
  }

  finish(): Resolution {
    const { sources } = this.#answers.inference.program;
    for (const { keys, kind, lines } of this.#holes) {
      const fillers = fillersOf(sources, keys, this.#caller);
      // A hole merges what all callers pass, to all objects. With several functions in it, this call may never see most.
      const isOnly = fillers.every(({ symbol }) => symbol === fillers[0]?.symbol);
      for (const { symbol, isArgument, isMethod, isClosure } of fillers) {
        const isSure = kind === "registration" || isMethod || (isOnly && kind !== "reference");
        const context = isArgument ? Context.passed : kind === "call" && isClosure ? Context.stored : undefined;
        this.#edges.add(symbol, kind, isSure ? "dispatch" : "guess", lines, context);
      }
    }
    for (const { callee, kind, confidence, lines, symbols, keys } of this.#callees) {
      const [ids, inner] = [symbols.map((symbol) => sources.idOf(symbol)), [] as string[]];
      for (const { symbol, isArgument } of fillersOf(sources, keys, this.#caller))
        (isArgument ? inner : ids).push(sources.idOf(symbol));
      this.#edges.add(callee, kind, confidence, lines, this.#edges.contextOf(callee, ids, inner));
    }
    return this.#edges.finish();
  }

  #cut({ line }: Site, subject: string): void {
    this.#edges.cuts.push({ line, message: `${subject} with over ${MAX_VALUES} possible values was not followed.` });
  }

  #other(site: Site): void {
    const answers = this.#answers;
    const term = answers.unit.term(site.term);
    switch (site.kind) {
      case "read":
      case "select":
      case "write":
        // Most members are plain data in every class, and then their objects need not be known.
        if (term.kind !== "member" || answers.inference.program.hasCode(term.name)) this.#access(site);
        return;
      case "give":
        if ((term.kind === "variable" || term.kind === "member") && answers.mayHold(site.term, mayRun))
          this.#give(site);
        return;
      case "initialize":
        if (term.kind === "class") this.#hooks(site.term, site);
        else if (term.kind === "variable") this.#use(answers.unit.symbolAt(term.symbol), site, false);
        return;
      case "import":
        for (const value of answers.valuesOf(site.term))
          if (value.kind === "shape")
            this.#edges.add(value.frame.unit.symbols[0] as CodeSymbol, "import", "exact", site);
        return;
      case "export":
        this.#export(site);
        return;
      case "decorate":
        this.#decorate(site);
    }
  }

  /** Collections are passed around far more often than run, so it takes a library that is known to call back. */
  #give(site: Site): void {
    const places = this.#answers.valuesOf(site.to as TermId);
    if (!places.some(mayCall)) return;
    const isCalled = places.some((place) => place.kind === "library" && !place.name && place.items);
    const given = this.#answers.valuesOf(site.term);
    // Any other name has a site at which it is read. What a library made of a function may only be its result.
    const term = this.#answers.unit.term(site.term);
    const isLocal = term.kind === "variable" && term.role === "local" && !term.holdsCode;
    const taken = given.filter((each) => (each.kind === "hole" ? isCalled || !isCollection(each) : isLocal));
    this.#reach(taken, "reference", site, "guess", "guess");
  }

  #call(site: Site): void {
    const answers = this.#answers;
    const { unit, inference } = answers;
    const call = unit.term(site.term) as Call;
    const written = unit.term(call.callee);
    const isIndirect = written.kind === "member" && (written.name === "call" || written.name === "apply");
    const kind = call.isNew ? "construct" : "call";
    for (const id of isIndirect ? [call.callee, written.of] : [call.callee]) {
      const term = unit.term(id);
      const callees = inference.solve(inference.of(answers.frame, id));
      const isSettled = term.kind === "member" && this.#isConstant(term.of) && functionsIn(callees ?? []).length > 0;
      this.#reach(callees?.filter((callee) => !isSettled || callee.kind !== "hole") ?? [], kind, site);
      this.#declarations(id, site, true);
      if (term.kind === "element") this.#anyMethod(term.of, site);
      if (term.kind === "member") {
        this.#overrides(term.of, term.name, kind, site);
        const isUnknown = !callees || callees.every(isOfHole) || callees.some((callee) => callee.kind === "unknown");
        if (isUnknown)
          for (const method of guessesFor(answers, term.of, term.name)) this.#edges.add(method, kind, "guess", site);
      } else if (!callees) this.#cut(site, "A callee");
    }
    for (const modelled of libraryCallsAt(answers, site)) this.#library(modelled, site);
  }

  /** After `const local: Store = { save() {} }`, `local.save` is that method, whatever else implements `Store`. */
  #isConstant(id: TermId): boolean {
    return this.#answers
      .declarationsOf(id)
      .some(({ variable }) => variable.role === "global" && variable.values.length === 1);
  }

  #reach(
    values: readonly AbstractValue[],
    kind: EdgeKind,
    lines: Lines,
    amongSeveral: Confidence = "dispatch",
    alone: Confidence = "exact",
  ): void {
    if (!values.some(mayRun)) return;
    const functions = functionsIn(values);
    const classes = values.filter((value) => value.kind === "class");
    const confidence = functions.length + new Set(classes.map(({ term }) => term)).size > 1 ? amongSeveral : alone;
    for (const callee of functions) {
      const route = kind === "reference" ? this.#served.get(callee)?.find((call) => isWithin(lines, call)) : undefined;
      if (route)
        this.#edges.add(callee, "registration", confidence, { ...lines, startLine: route.startLine ?? route.line });
      else this.#callees.push({ callee, kind, confidence, lines, ...passedToMakers(this.#answers, values, callee) });
    }
    for (const made of classes) this.#construct(made, kind === "reference" ? kind : "construct", confidence, lines);
    const keys = keysOf(values);
    if (keys.length > 0) this.#holes.push({ keys, kind, lines });
  }

  /** Each class runs its initializers, up to the first with a constructor. That goes on by `super()`. */
  #construct(made: ClassValue, kind: EdgeKind, confidence: Confidence, lines: Lines): void {
    const answers = this.#answers;
    const classes = new Set([made]);
    for (const each of classes) {
      const { frame, term } = each;
      this.#edges.add(symbolOfClass(each), kind, confidence, lines);
      const own = frame.unit.ownMember(frame.unit.term(term.instance) as Shape, "constructor");
      if (own !== undefined)
        for (const callee of functionsIn(answers.valuesOf(own, frame)))
          this.#edges.add(callee, kind, confidence, lines);
      else if (term.base !== undefined)
        for (const base of answers.valuesOf(term.base, frame)) if (base.kind === "class") classes.add(base);
    }
  }

  #overrides(object: TermId, name: string, kind: EdgeKind, lines: Lines): void {
    const answers = this.#answers;
    if (name.startsWith("#")) return;
    for (const value of answers.valuesOf(object))
      if (value.kind === "instance" && !value.isExact)
        this.#edges.add(SUMMARY.overrides(answers.idOf(symbolOfClass(value)), name), kind, "dispatch", lines);
  }

  /** `this[name]()` */
  #anyMethod(object: TermId, lines: Lines): void {
    const answers = this.#answers;
    const instances = answers.valuesOf(object).filter(({ kind }) => kind === "instance");
    for (const { id, frame } of instances.flatMap((instance) => answers.membersOf(instance)))
      for (const method of functionsIn(answers.valuesOf(id, frame)))
        if (method.name !== "constructor") this.#edges.add(method, "call", "guess", lines);
  }

  #access(site: Site): void {
    const answers = this.#answers;
    const term = answers.unit.term(site.term);
    const isWhole = site.kind === "read";
    const hasAccessor = this.#declarations(site.term, site, isWhole);
    if (term.kind === "member" && hasAccessor) this.#overrides(term.of, term.name, "implicit", site);
    if (!isWhole) return;
    const values = answers.valuesOf(site.term).filter(({ kind }) => kind !== "hole");
    const kind = term.kind === "member" && term.name === ITERATOR ? "implicit" : "reference";
    // Of `table[key]`, it is known neither which it is nor that anyone calls it.
    this.#reach(values, kind, site, term.kind === "element" ? "guess" : "dispatch");
    if (term.kind === "member" && functionsIn(values).length > 0)
      this.#overrides(term.of, term.name, "reference", site);
    // A router that a table lists is mounted by whatever reads the table.
    if (this.#caller.kind === "variable" && this.#routes.isRouter(site.term) && !this.#isInCall(site))
      this.#mount(this.#routes.routersBehind(site.term), site);
    for (const value of values) {
      if (value.kind !== "shape") continue;
      const owner = value.frame.unit.symbolAt(value.term.owner);
      // An object that is handed on takes its functions along: `run(CONFIG.hooks)`, `register(actions)` of `* as actions`.
      if (value.frame.unit.isModule(value.term)) this.#reach(answers.elementsOf(value), "reference", site);
      else if (term.kind !== "variable" && owner?.kind === "variable") this.#use(owner, site, true);
    }
  }

  #isInCall(lines: Lines): boolean {
    return this.#sites.some((site) => site.kind === "call" && isWithin(lines, site));
  }

  /** The accessors that a name runs, and the globals that it uses. Tells whether it has any accessor. */
  #declarations(id: TermId, site: Site, isWhole: boolean): boolean {
    const answers = this.#answers;
    let hasAccessor = false;
    for (const { frame, variable } of answers.declarationsOf(id)) {
      const accessor = site.kind === "write" ? variable.setter : variable.getter;
      for (const callee of accessor === undefined ? [] : functionsIn(answers.valuesOf(accessor, frame))) {
        this.#edges.add(callee, "implicit", "exact", { line: site.line });
        hasAccessor = true;
      }
      const symbol = site.kind === "write" ? undefined : frame.unit.symbolAt(variable.symbol);
      if (symbol?.kind !== "variable" && !(symbol?.kind === "field" && variable.holdsCode && isWhole)) continue;
      // What a library was given, it may run in any of its methods: `store.getState()` after `create(() => …)`.
      const isForeign = (): boolean => answers.valuesOf(id).some((value) => value.kind === "library" && !value.name);
      this.#use(symbol, site, isWhole || isForeign());
    }
    return hasAccessor;
  }

  #use(symbol: CodeSymbol | undefined, lines: Lines, isWhole: boolean): void {
    if (symbol && symbol !== this.#caller)
      this.#edges.add(symbol, "use", "exact", lines, isWhole ? Context.entered : Context.initialized);
  }

  #library(modelled: LibraryCall, site: Site): void {
    const { inference } = this.#answers;
    const { calls, forwards, fires = [] } = modelled.model;
    this.#reach([...modelled.valuesOf(calls), ...modelled.valuesOf(forwards)], "call", site);
    for (const { registry, key } of fires)
      for (const text of modelled.knownTextsOf(key))
        this.#holes.push({ keys: [SUMMARY.registry(registry, text)], kind: "call", lines: site });
    const [route] = this.#routes.ofCall(modelled);
    // The lines of a plugin that is written in place start nothing for its other routes.
    if (route) this.#mount(route.mounted, { line: site.line, endLine: route.handlers[0] ? site.line : site.endLine });
    const served = route ? [...route.handlers, ...route.wrappers] : [];
    for (const id of served) append(this.#served, inference.program.sources.symbolOf(id), site);
  }

  #mount(routers: readonly string[], lines: Lines): void {
    for (const id of routers) this.#holes.push({ keys: [SUMMARY.router(id)], kind: "registration", lines });
  }

  /**
   * The methods that a library may run once it has an instance of a class that extends or is decorated by one of its
   * own. Where a base has no model, that is any public one.
   */
  #hooks(id: TermId, lines: Lines): void {
    const answers = this.#answers;
    const { inference, unit } = answers;
    const { own, others } = answers.lineageOf(id);
    const hooksOf = (values: readonly AbstractValue[]) =>
      values.filter((value) => value.kind === "library").map(({ name }) => inference.program.catalog.hooksOf(name));
    const decorators = this.#sites
      .filter(({ kind, to }) => kind === "decorate" && to === id)
      .flatMap(({ term }) => answers.valuesOf((unit.term(term) as Call).callee));
    const hooks = [...hooksOf(others), ...hooksOf(decorators).filter(Boolean)];
    for (const side of hooks.length > 0 ? [own.term.instance, own.term.statics] : []) {
      for (const { name, symbol } of unit.methodsOf(side)) {
        if (hooks.some((patterns) => patterns?.some((pattern) => fits(pattern, name))))
          this.#edges.add(symbol, "implicit", "exact", lines);
        else if (hooks.includes(undefined) && side === own.term.instance && symbol.visibility !== "private")
          this.#edges.add(symbol, "implicit", "guess", lines);
      }
    }
  }

  /** A decorator registers what it decorates, unless its model serves nothing. */
  #decorate(site: Site): void {
    const models = libraryCallsAt(this.#answers, site);
    // A module is to the classes that it lists as a file is to its imports: the first to list one puts it to work.
    for (const listed of models.flatMap((each) => each.classesIn(each.model.attaches)))
      this.#edges.add(listed, "import", "exact", { line: site.line });
    if (models.length > 0 && !models.some(({ model }) => model.serves?.callback || model.registers)) return;
    for (const method of functionsIn(this.#answers.valuesOf(site.to as TermId)))
      this.#edges.add(method, "registration", "exact", site);
  }

  #export(site: Site): void {
    const answers = this.#answers;
    const values = answers.valuesOf(site.term);
    const isStar = answers.unit.term(site.term).kind === "module";
    for (const symbol of symbolsIn(isStar ? values.flatMap((module) => answers.elementsOf(module)) : values))
      this.#edges.add(symbol, "export", "exact", site);
  }
}

function mayRun({ kind }: AbstractValue): boolean {
  return kind === "function" || kind === "class" || kind === "hole";
}

/** Whether a place of this type takes a function. */
function mayCall(type: AbstractValue): boolean {
  return type.kind === "library"
    ? type !== OPAQUE && type.name !== "Array"
    : type.kind === "hole" || type.kind === "unknown";
}

function isWithin({ line }: Lines, call: Lines): boolean {
  return (call.startLine ?? call.line) <= line && line <= (call.endLine ?? call.line);
}
