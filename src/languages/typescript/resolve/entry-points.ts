// Puts the routes of a program together: each has the prefixes and the guards of all the routers on which it is mounted.
import { groupBy } from "../../../support/collections.ts";
import type { AccessCheck, ResolvedEntryPoint, Sources } from "../../resolver.ts";
import { SUMMARY } from "./keys.ts";
import { GLOBAL, joined, type Route } from "./routes.ts";

export type Served = ResolvedEntryPoint & Pick<Route, "wrappers">;

type PlacedRoute = Omit<Route, "guards"> & { readonly guards: readonly AccessCheck[]; readonly exemptionLine: number };

/** How a request comes to a route, with the guards that it passes. One with a `prefix` holds only below that. */
interface Way {
  readonly path: string;
  readonly checks: readonly { readonly prefix?: string; readonly guard: AccessCheck }[];
}

/** The most routers within each other, and the most ways to one. Past either, the prefix is unknown. */
const MAX_MOUNTS = 16;

export function entryPointsIn(sources: Sources): Served[] {
  const symbolsOf = (ids: readonly string[]) => ids.flatMap((id) => sources.symbolOf(id) ?? []);
  const routes = sources.summaries(SUMMARY.served).map(({ symbol: { path, startLine }, value }): PlacedRoute => {
    const route = value as Route;
    const guards = route.guards.map(({ offset, code, predicates, ...guard }) => {
      const symbol = code === undefined ? undefined : sources.symbolOf(code);
      return { ...guard, symbol, predicates: symbolsOf(predicates), path, line: startLine + offset };
    });
    return { ...route, guards, exemptionLine: startLine + (route.exemptedAt ?? 0) };
  });
  const byRouter = groupBy(routes, ({ router }) => router);
  const mounts = groupBy(
    routes.flatMap((route) => route.mounted.flatMap((id) => (id === route.router ? [] : { id, route }))),
    ({ id }) => id,
  );

  const ways = new Map<PlacedRoute, Way[]>();
  const waysTo = (route: PlacedRoute, depth = 0): Way[] => {
    const known = depth > MAX_MOUNTS ? [{ path: "*", checks: [] }] : ways.get(route);
    if (known) return known;
    ways.set(route, []);
    const above = fewOf((mounts.get(route.router) ?? []).flatMap((mount) => waysTo(mount.route, depth + 1)));
    const globals = (route.isUnderGlobals && byRouter.get(GLOBAL)) || [];
    const middleware = middlewareOf(route, byRouter.get(route.router) ?? []);
    const found = above.map(({ path, checks }) => ({
      path: route.method === "" ? route.path : joined(path, route.path),
      checks: [
        ...checks,
        ...globals.flatMap(({ guards }) => guards.map((guard) => ({ guard }))),
        ...middleware.flatMap((each) => each.guards.map((guard) => ({ prefix: joined(path, each.path), guard }))),
        ...route.guards.map((guard) => ({ guard })),
      ],
    }));
    ways.set(route, found);
    return found;
  };

  // A function that routes are registered in is a router, and answers no request itself.
  return routes.flatMap((route) =>
    symbolsOf(route.handlers.filter((id) => !byRouter.has(id))).flatMap((symbol) =>
      waysTo(route).map((way) => {
        const guards = guardsOn(way);
        // A route without guards is public already, so marking it lifts nothing.
        const isPublic = route.exemptedAt !== undefined || guards.length === 0;
        const exemptions = isPublic ? [{ name: "public", path: symbol.path, line: route.exemptionLine }] : [];
        const name = `${route.method ?? "*"} ${way.path}`.trim();
        return { symbol, kind: route.kind, name, guards, exemptions, injected: [], wrappers: route.wrappers };
      }),
    ),
  );
}

/** `app.use(auth)` guards what the same router is given later. */
function middlewareOf(route: PlacedRoute, siblings: readonly PlacedRoute[]): PlacedRoute[] {
  const position = siblings.indexOf(route);
  return siblings.filter(
    ({ method, guards, isHoisted }, at) =>
      method === undefined && guards.length > 0 && (at < position || (at > position && isHoisted)),
  );
}

/** One way stands for those past the bound, with the guards that they all have. */
function fewOf(ways: readonly Way[]): readonly Way[] {
  if (ways.length === 0) return [{ path: "", checks: [] }];
  const [first, ...others] = ways.slice(MAX_MOUNTS).map(guardsOn);
  if (!first) return ways;
  const shared = first.filter(({ name }) => others.every((guards) => guards.some((other) => other.name === name)));
  return [...ways.slice(0, MAX_MOUNTS), { path: "*", checks: shared.map((guard) => ({ guard })) }];
}

function guardsOn({ path, checks }: Way): AccessCheck[] {
  return checks.flatMap(({ prefix, guard }) => (prefix === undefined || isBelow(path, prefix) ? guard : []));
}

/** `/admin/users` lies below `/admin` and `/admin/*`, and `/administrators` only below `/admin*`. */
function isBelow(path: string, prefix: string): boolean {
  const spelled = (text: string): string => `${text}/`.replace(/:\w+/g, ":").replace(/\/+$/, "/");
  return spelled(path).startsWith(spelled(prefix).replace(/\*.*/, ""));
}
