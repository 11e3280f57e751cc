// The routes that one symbol registers with a library, as summaries. `entry-points.ts` puts them together.
import { addNew, remembered } from "../../../support/collections.ts";
import type { EntryPointKind } from "../../facts.ts";
import type { Authentication, FunctionModel } from "../../models.ts";
import type { CodeSymbol } from "../../resolver.ts";
import { isTypeScriptTest } from "../conventions.ts";
import { type Call, NOTHING, type Site, type TermId, type Variable } from "../detail.ts";
import { Answers, functionsIn, symbolsIn } from "./answers.ts";
import { type LibraryCall, libraryCallsAt } from "./library-calls.ts";
import type { Frame } from "./values.ts";

/** A router is known by the id of a symbol: its global, its field, or else the function that makes or is passed it. */
export interface Route {
  readonly router: string;
  readonly kind: EntryPointKind;
  readonly path: string;
  /** Absent where it mounts something below the path. */
  readonly method?: string;
  readonly handlers: readonly string[];
  /** What stands in the place of a handler and calls it, and the global that holds that. */
  readonly wrappers: readonly string[];
  readonly mounted: readonly string[];
  readonly guards: readonly RouteGuard[];
  /** Its guards hold for what the router was given before it too. */
  readonly isHoisted?: true;
  /** It has the guards of the whole application too. */
  readonly isUnderGlobals?: boolean;
  /** The offset of a decorator that lifts those, and that any other guard may heed. */
  readonly exemptedAt?: number;
}

/** The router of the guards that hold for every decorated route. */
export const GLOBAL = "*";

interface RouteGuard {
  readonly name: string;
  readonly authenticates: Authentication;
  /** Counted from the first line of the symbol that applies it. */
  readonly offset: number;
  /** The id of its function or class, if that is ours. */
  readonly code?: string;
  /** The ids of the methods by which that answers. */
  readonly predicates: readonly string[];
}

/** Middleware of ours is a guard by its name: `requireAdmin`, `auth`, but not `authRouter`. */
const PERMISSION = /admin|role|permission|authori[sz]|scope|policy/i;
const IDENTITY =
  /auth(?!or)|jwt|(?:logged|signed)_?in|protect|(?:require|ensure|check|verify)_?(?:login|user|token|session)/i;
/** A decorator of ours tells guards to let everyone in. */
const EXEMPTION = /^(?:Is)?Public(?:Route)?$|^(?:Skip|No)\w*Auth|Anonymous|^Unprotected$/;
const NO_GUARD = /rout|controller|handler$|plugin|schema/i;

export class Routes {
  readonly #answers: Answers;
  readonly #symbol: CodeSymbol;
  readonly #mountedInPlace = new Map<Variable, boolean>();

  constructor(answers: Answers, symbol: CodeSymbol) {
    this.#answers = answers;
    this.#symbol = symbol;
  }

  ofCall(registration: LibraryCall): Route[] {
    const { serves } = registration.model;
    if (!serves?.callback) return this.#globalGuardsOf(registration);
    const terms = registration.termsOf(serves.callback);
    const handlers = terms.flatMap((id) => this.#handlersIn(id));
    const given = terms.flatMap((id) => {
      const functions = functionsIn(this.#answers.valuesOf(id));
      const holders = functions.length > 0 ? this.#answers.declarationsOf(id) : [];
      return [...functions, ...holders.flatMap(({ frame, variable }) => frame.unit.symbolAt(variable.symbol) ?? [])];
    });
    const methods = methodsOf(registration);
    const checks = registration
      .termsOf(serves.guards)
      .filter((id) => !methods || id !== registration.call.arguments.at(-1));
    const { receiver, path } = this.#chainOf(registration.call);
    const route = {
      router: this.routersBehind(receiver)[0] ?? this.#answers.idOf(this.#symbol),
      kind: serves.kind,
      isHoisted: serves.isHoisted,
      handlers: this.#idsOf(handlers),
      wrappers: this.#idsOf(given.filter((symbol) => !handlers.includes(symbol))),
      mounted: methods ? [] : terms.flatMap((id) => this.#mountedBy(id)),
      guards: checks.flatMap((id) => this.#guardOf(id, registration.site.line) ?? []),
    };
    if (route.handlers.length + route.mounted.length + route.guards.length === 0) return [];
    const paths = registration.knownTextsOf(serves.name, methods ? path : "");
    const { prefix } = originOf(this.#answers, this.#answers.unit.objectOf(registration.call));
    return paths.flatMap((path) =>
      (methods ?? [undefined]).map((method) => ({ ...route, path: prefix ? joined(prefix, path) : path, method })),
    );
  }

  /** `sites` are all the decorators of a class and its methods. */
  ofDecorators(sites: readonly Site[]): Route[] {
    const { unit } = this.#answers;
    const applied = sites.flatMap((site) => libraryCallsAt(this.#answers, site));
    const ofClass = applied.filter(({ site }) => unit.term(site.to as TermId).kind === "class");
    const prefix = ofClass.map((each) => each.knownTextsOf(each.model.serves?.name, "")[0]).join("");
    const guardsOf = (each: LibraryCall): RouteGuard[] =>
      each.termsOf(each.model.guards).flatMap((id) => this.#guardOf(id, each.site.line, "identity") ?? []);
    return applied.flatMap((registration) => {
      const [{ serves }, { site }] = [registration.model, registration];
      if (!serves?.callback) return [];
      const isAround = ({ to }: Site): boolean => to === site.to || unit.term(to as TermId).kind === "class";
      const exemption = sites.find((each) => isAround(each) && EXEMPTION.test(unit.nameOf(each.term)));
      const [method = ""] = methodsOf(registration) ?? [];
      return registration.knownTextsOf(serves.name, "").map((name) => ({
        router: this.#answers.idOf(this.#symbol),
        kind: serves.kind,
        path: method ? joined(prefix, name) : name,
        method,
        handlers: this.#idsOf(functionsIn(this.#answers.valuesOf(site.to as TermId))),
        wrappers: [],
        mounted: [],
        guards: applied.filter((each) => isAround(each.site)).flatMap(guardsOf),
        isUnderGlobals: !exemption && serves.kind === "route",
        exemptedAt: exemption && exemption.line - this.#symbol.startLine,
      }));
    });
  }

  /** Those among other providers are told by their names: `{ provide: APP_GUARD, useClass: JwtGuard }`. */
  #globalGuardsOf(call: LibraryCall): Route[] {
    const guards = call
      .termsOf(call.model.serves?.guards)
      .flatMap((id) => this.#guardOf(id, call.site.line) ?? [])
      .filter(({ name }) => name.endsWith("Guard"));
    if (guards.length === 0 || isTypeScriptTest(this.#symbol.path)) return [];
    return [{ router: GLOBAL, kind: "route", path: "", handlers: [], wrappers: [], mounted: [], guards }];
  }

  /** In `catchAsync((request) => …)`, or a name for that, it is the function that is wrapped. */
  #handlersIn(id: TermId): readonly CodeSymbol[] {
    const answers = this.#answers;
    const functions = functionsIn(answers.valuesOf(id));
    const wrapped = callsBehind(answers, id).flatMap(({ frame, call }) =>
      call.arguments.flatMap((part) => functionsIn(answers.valuesOf(part, frame))),
    );
    return wrapped.length > 0 && (functions.length > 0 || answers.unit.term(id).kind === "call") ? wrapped : functions;
  }

  /** What a chain of calls begins with, and the last path in it: `app.route("/books").get(list).post(add)`. */
  #chainOf(call: Call): { receiver: TermId; path: string } {
    const { unit } = this.#answers;
    const receiver = unit.objectOf(call);
    const object = unit.term(receiver);
    if (object.kind !== "call") return { receiver, path: "" };
    const [chain, first] = [this.#chainOf(object), unit.term(object.arguments[0] ?? NOTHING)];
    return first.kind === "text" && first.text.startsWith("/") ? { ...chain, path: first.text } : chain;
  }

  /** A router, a plugin or its module, or what a function of ours makes: `app.use(usersOf(db))`. */
  #mountedBy(id: TermId): string[] {
    const answers = this.#answers;
    const makers = callsBehind(answers, id).flatMap(({ frame, call }) => answers.valuesOf(call.callee, frame));
    const values = answers.valuesOf(id);
    const plugins = answers.unit.term(id).kind === "module" ? answers.memberOf(values, "default") : values;
    const functions = functionsIn([...makers, ...plugins]);
    return [...this.#idsOf(functions), ...(functionsIn(plugins).length > 0 ? [] : this.routersBehind(id))];
  }

  isRouter(id: TermId): boolean {
    return this.#modelsOf(id, ".use").length > 0;
  }

  routersBehind(router: TermId): string[] {
    const { answers, id } = originOf(this.#answers, router);
    const ids = answers.declarationsOf(id).flatMap(({ frame: { unit }, variable }) => {
      const { role, symbol, owner, name } = variable;
      const holder = unit.symbolAt(symbol ?? (role === "alias" ? undefined : owner));
      if (!holder) return [];
      const isApart = role === "local" && unit === this.#answers.unit && this.#isMountedInPlace(holder, variable);
      return isApart ? `${name} in ${answers.idOf(holder)}` : answers.idOf(holder);
    });
    return ids.sort();
  }

  /** A function is the router that it makes, but not one that it mounts itself: `app.use("/api", api)`. */
  #isMountedInPlace(holder: CodeSymbol, local: Variable): boolean {
    const { unit } = this.#answers;
    return remembered(this.#mountedInPlace, local, () =>
      unit.sitesOf(holder).some((site) => {
        const isGiven =
          site.kind === "call" && (unit.term(site.term) as Call).arguments.some((id) => unit.term(id) === local);
        return isGiven && libraryCallsAt(this.#answers, site).some(({ model }) => model.serves?.name);
      }),
    );
  }

  #guardOf(id: TermId, line: number, otherwise?: Authentication): RouteGuard | undefined {
    const { unit, inference } = this.#answers;
    const written = unit.term(id);
    const name = unit.nameOf(id);
    // A router is no guard, though it be called `admin`.
    if (!name || this.isRouter(id)) return undefined;
    const [modelled] = this.#modelsOf(written.kind === "call" ? written.callee : id)
      .flatMap(({ authenticates }) => authenticates ?? [])
      .sort();
    const authenticates = modelled ?? checkNamed(name) ?? otherwise;
    if (!authenticates) return undefined;
    const values = this.#answers.valuesOf(id);
    const [code] = this.#idsOf(symbolsIn(values));
    const objects = values.flatMap((value) =>
      value.kind === "class" || value.kind === "instance" ? inference.instanceOf(value.frame, value.term) : [],
    );
    const methods = inference.program.catalog.deciders.flatMap((method) => this.#answers.memberOf(objects, method));
    const predicates = this.#idsOf(functionsIn(methods));
    return { name, authenticates, offset: line - this.#symbol.startLine, code, predicates };
  }

  #modelsOf(id: TermId, member = ""): FunctionModel[] {
    const { catalog } = this.#answers.inference.program;
    return this.#answers
      .valuesOf(id)
      .flatMap((value) => (value.kind === "library" && catalog.callOf(value.name + member)) || []);
  }

  #idsOf(symbols: readonly CodeSymbol[]): string[] {
    return [...new Set(symbols.map((symbol) => this.#answers.idOf(symbol)))].sort();
  }
}

/** The call that an expression is, or those that give a name its value. */
function callsBehind(answers: Answers, id: TermId): { frame: Frame; id: TermId; call: Call }[] {
  const named = answers
    .declarationsOf(id)
    .flatMap(({ frame, variable }) => variable.values.map((id) => ({ frame, id })));
  return [{ frame: answers.frame, id }, ...named].flatMap(({ frame, id }) => {
    const call = frame.unit.term(id);
    return call.kind === "call" ? { frame, id, call } : [];
  });
}

/** A router, as the first name of the object that some calls have given back. */
interface Origin {
  readonly answers: Answers;
  readonly id: TermId;
  /** What those calls put before its paths. */
  readonly prefix: string;
}

/** After `const api = app.basePath("/api").use(log)`, `api` is `app` with a prefix. */
function originOf(answers: Answers, id: TermId, seen = new Set<Call>()): Origin {
  const [made, other] = callsBehind(answers, id);
  if (!made || other || !addNew(seen, made.call)) return { answers, id, prefix: "" };
  const there = new Answers(answers.inference, made.frame.unit);
  const [maker] = libraryCallsAt(there, { kind: "call", term: made.id, line: 0 });
  if (maker?.model.returns !== "self") return { answers, id, prefix: "" };
  const { serves } = maker.model;
  const outer = originOf(there, there.unit.objectOf(made.call), seen);
  const prefix = [outer.prefix, !serves?.callback && maker.knownTextsOf(serves?.name)[0]].filter(Boolean).join("/");
  return outer.answers.declarationsOf(outer.id).length > 0 ? { ...outer, prefix } : { answers, id, prefix };
}

function checkNamed(name: string): Authentication | undefined {
  if (NO_GUARD.test(name)) return undefined;
  return PERMISSION.test(name) ? "permission" : IDENTITY.test(name) ? "identity" : undefined;
}

function methodsOf(registration: LibraryCall): string[] | undefined {
  const methods = registration.model.serves?.methods;
  if (!methods) return undefined;
  return (methods === "member" ? [registration.member] : registration.knownTextsOf(methods, "*")).map((each) =>
    each.toUpperCase(),
  );
}

export function joined(prefix: string, path: string): string {
  return `/${prefix}/${path}`.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
}
