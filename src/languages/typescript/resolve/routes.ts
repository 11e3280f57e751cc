// The routes that code registers with a library. Each call or decorator gives a summary, and the entry points are put
// together from those: a route has the prefixes and the guards of all the routers on which it is mounted.
import { groupBy } from "../../../support/collections.ts";
import type { EntryPointKind } from "../../facts.ts";
import type { Authentication } from "../../models.ts";
import type { CodeSymbol, EntryPoint, Sources } from "../../resolver.ts";
import type { Call, Site, TermId } from "../detail.ts";
import { type Answers, functionsIn } from "./answers.ts";
import { SUMMARY } from "./keys.ts";
import { type LibraryCall, libraryCallsAt } from "./library-calls.ts";

/** A router is known by the id of a symbol: its global, its class, or else the function that makes or is passed it. */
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
}

interface RouteGuard {
  readonly name: string;
  readonly authenticates: Authentication;
  /** Counted from the first line of the symbol that applies it. */
  readonly offset: number;
}

/** Middleware of ours is a guard by its name: `requireAdmin`, `auth`, but not `authRouter`. */
const PERMISSION = /admin|role|permission|authori[sz]|scope|policy/i;
const IDENTITY =
  /auth(?!or)|jwt|(?:logged|signed)_?in|protect|(?:require|ensure|check|verify)_?(?:login|user|token|session)/i;
const NO_GUARD = /rout|controller|handler$|plugin|schema/i;

export class Routes {
  readonly #answers: Answers;
  readonly #symbol: CodeSymbol;

  constructor(answers: Answers, symbol: CodeSymbol) {
    this.#answers = answers;
    this.#symbol = symbol;
  }

  ofCall(registration: LibraryCall): Route | undefined {
    const { serves } = registration.model;
    if (!serves?.callback) return undefined;
    const terms = registration.termsOf(serves.callback);
    const handlers = terms.flatMap((id) => this.#handlersIn(id));
    const given = terms.flatMap((id) => {
      const functions = functionsIn(this.#answers.valuesOf(id));
      const holders = functions.length > 0 ? this.#answers.declarationsOf(id) : [];
      return [...functions, ...holders.flatMap(({ frame, variable }) => frame.unit.symbolAt(variable.symbol) ?? [])];
    });
    const method = methodOf(registration);
    const checks = registration
      .termsOf(serves.guards)
      .filter((id) => !method || id !== registration.call.arguments.at(-1));
    const route = {
      router: this.#receiverOf(registration.call),
      kind: serves.kind,
      path: registration.textOf(serves.name) ?? "",
      method,
      handlers: this.#idsOf(handlers),
      wrappers: this.#idsOf(given.filter((symbol) => !handlers.includes(symbol))),
      mounted: method ? [] : this.#idsOf(terms.flatMap((id) => this.#routersBehind(id))),
      guards: checks.flatMap((id) => this.#guardOf(id, registration.site.line) ?? []),
    };
    return route.handlers.length + route.mounted.length + route.guards.length > 0 ? route : undefined;
  }

  /** `sites` are all the decorators of a class and its methods. */
  ofDecorators(sites: readonly Site[]): Route[] {
    const { unit } = this.#answers;
    const applied = sites.flatMap((site) => libraryCallsAt(this.#answers, site));
    const ofClass = applied.filter(({ site }) => unit.term(site.to as TermId).kind === "class");
    const prefix = ofClass.map((each) => each.textOf(each.model.serves?.name) ?? "").join("");
    const guardsOf = (each: LibraryCall): RouteGuard[] =>
      each.termsOf(each.model.guards).flatMap((id) => this.#guardOf(id, each.site.line, "identity") ?? []);
    return applied.flatMap((registration) => {
      const { model, site } = registration;
      if (!model.serves?.callback) return [];
      const around = [...ofClass, ...applied.filter((other) => other.site.to === site.to)];
      const method = methodOf(registration);
      const name = registration.textOf(model.serves.name) ?? "";
      return {
        router: this.#answers.idOf(this.#symbol),
        kind: model.serves.kind,
        path: method ? joined(prefix, name) : name,
        method: method ?? "",
        handlers: this.#idsOf(functionsIn(this.#answers.valuesOf(site.to as TermId))),
        wrappers: [],
        mounted: [],
        guards: around.flatMap(guardsOf),
      };
    });
  }

  /** In `catchAsync((request) => …)`, or a name for that, it is the function that is wrapped. */
  #handlersIn(id: TermId): readonly CodeSymbol[] {
    const answers = this.#answers;
    const functions = functionsIn(answers.valuesOf(id));
    const declared = functions.length > 0 ? answers.declarationsOf(id) : [];
    const named = declared.flatMap(({ frame, variable }) => variable.values.map((id) => ({ frame, id })));
    const wrapped = [{ frame: answers.frame, id }, ...named].flatMap(({ frame, id }) => {
      const term = frame.unit.term(id);
      return term.kind === "call" ? term.arguments.flatMap((part) => functionsIn(answers.valuesOf(part, frame))) : [];
    });
    return wrapped.length > 0 ? wrapped : functions;
  }

  #receiverOf(call: Call): string {
    const { unit } = this.#answers;
    let [id, term] = [call.callee, unit.term(call.callee)];
    for (; term.kind === "member" || term.kind === "call"; term = unit.term(id))
      id = term.kind === "call" ? term.callee : term.of;
    return this.#idsOf(term.kind === "variable" ? this.#routersBehind(id) : [])[0] ?? this.#answers.idOf(this.#symbol);
  }

  #routersBehind(id: TermId): readonly CodeSymbol[] {
    const answers = this.#answers;
    const term = answers.unit.term(id);
    const functions = functionsIn(answers.valuesOf(term.kind === "call" ? term.callee : id));
    if (functions.length > 0) return functions;
    return answers
      .declarationsOf(id)
      .flatMap(
        ({ frame, variable: { role, symbol, owner } }) =>
          frame.unit.symbolAt(symbol ?? (role === "alias" ? undefined : owner)) ?? [],
      );
  }

  #guardOf(id: TermId, line: number, otherwise?: Authentication): RouteGuard | undefined {
    const { unit, inference } = this.#answers;
    const written = unit.term(id);
    const callee = written.kind === "call" ? written.callee : id;
    const term = unit.term(callee);
    const name = "name" in term ? term.name : undefined;
    if (!name) return undefined;
    const modelled = this.#answers
      .valuesOf(callee)
      .flatMap(
        (value) => (value.kind === "library" && inference.program.catalog.callOf(value.name)?.authenticates) || [],
      );
    const evident = NO_GUARD.test(name)
      ? undefined
      : PERMISSION.test(name)
        ? "permission"
        : IDENTITY.test(name)
          ? "identity"
          : undefined;
    const authenticates = modelled.sort()[0] ?? evident ?? otherwise;
    return authenticates && { name, authenticates, offset: line - this.#symbol.startLine };
  }

  #idsOf(symbols: readonly CodeSymbol[]): string[] {
    return [...new Set(symbols.map((symbol) => this.#answers.idOf(symbol)))].sort();
  }
}

function methodOf(registration: LibraryCall): string | undefined {
  const methods = registration.model.serves?.methods;
  return methods && (methods === "member" ? registration.member : (registration.textOf(methods) ?? "*")).toUpperCase();
}

/** No application mounts its routers deeper, or one router in more ways. */
const MAX_MOUNTS = 16;

type Way = Pick<EntryPoint, "name" | "guards">;

export type Served = EntryPoint & Pick<Route, "wrappers">;

export function entryPointsIn(sources: Sources): Served[] {
  const routes = sources.summaries(SUMMARY.served).map(({ symbol, value }) => {
    const route = value as Route;
    const guards = route.guards.map(({ offset, ...guard }) => ({
      ...guard,
      path: symbol.path,
      line: symbol.startLine + offset,
    }));
    return { ...route, guards };
  });
  type Placed = (typeof routes)[number];
  const byRouter = groupBy(routes, ({ router }) => router);
  const mounts = groupBy(
    routes.flatMap((route) => route.mounted.map((id) => ({ id, route }))),
    ({ id }) => id,
  );

  // `app.use(auth)` guards what the same router is given later, below the same path.
  const guardsBefore = (route: Placed): Placed["guards"] => {
    const siblings = byRouter.get(route.router) ?? [];
    const covers = ({ method, path }: Placed): boolean =>
      method === undefined && route.path.startsWith(path.replace(/\/?\*.*$/, ""));
    return siblings
      .slice(0, siblings.indexOf(route))
      .flatMap((other) => (other.guards.length > 0 && covers(other) ? other.guards : []));
  };
  const ways = new Map<Placed, Way[]>();
  const waysTo = (route: Placed, depth = 0): Way[] => {
    const known = ways.get(route);
    if (known) return known;
    ways.set(route, []);
    const parents =
      depth < MAX_MOUNTS ? (mounts.get(route.router) ?? []).filter((mount) => mount.route.router !== route.router) : [];
    const above = parents.flatMap((mount) => waysTo(mount.route, depth + 1)).slice(0, MAX_MOUNTS);
    const own = [...guardsBefore(route), ...route.guards];
    const found = (above.length > 0 ? above : [{ name: "", guards: [] }]).map(({ name, guards }) => ({
      name: route.method === "" ? route.path : joined(name, route.path),
      guards: [...guards, ...own],
    }));
    ways.set(route, found);
    return found;
  };
  return routes.flatMap((route) =>
    route.handlers.flatMap((id) => {
      const symbol = sources.symbolOf(id);
      const nameOf = (path: string): string => `${route.method ?? "*"} ${path}`.trim();
      // A function that routes are registered in is a router, and answers no request itself.
      if (!symbol || byRouter.has(id)) return [];
      return waysTo(route).map(({ name, guards }) => ({
        symbol,
        kind: route.kind,
        name: nameOf(name),
        guards,
        injected: [],
        wrappers: route.wrappers,
      }));
    }),
  );
}

function joined(prefix: string, path: string): string {
  return `/${prefix}/${path}`.replace(/\/+/g, "/").replace(/(?<=.)\/$/, "");
}
