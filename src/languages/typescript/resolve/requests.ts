// Follows the requests of test clients to the routes that answer them.
import { remembered } from "../../../support/collections.ts";
import type { CodeSymbol, Confidence, Edge, Request, Sources, Summary } from "../../resolver.ts";
import { mayMatch } from "../../urls.ts";
import { Context } from "./edge-set.ts";
import { entryPointsIn, type Served } from "./entry-points.ts";
import { SUMMARY } from "./keys.ts";
import type { LibraryCall } from "./library-calls.ts";

/** `*` stands for what is not known. */
interface Sent {
  readonly url: string;
  readonly method: string;
  /** Counted from the sender's first line. */
  readonly offset: number;
}

export function sentBy(call: LibraryCall, sender: CodeSymbol): Summary[] {
  const { requests } = call.model;
  if (!requests) return [];
  const [urls, offset] = [call.textsOf(requests.url), call.site.line - sender.startLine];
  const [method = urls.length > 0 && call.isSpelledOut() ? "GET" : "*", other] =
    requests.method === "member" ? [call.member] : call.textsOf(requests.method);
  return (urls.length > 0 ? urls : ["*"]).map((url) => ({
    key: SUMMARY.requests,
    value: { url, method: other ? "*" : method.toUpperCase().replace(/^DEL$/, "DELETE"), offset } satisfies Sent,
  }));
}

export function requestsIn(sources: Sources): Request[] {
  const sent = sources.summaries(SUMMARY.requests);
  const routes = sent.length > 0 ? entryPointsIn(sources).filter(({ kind }) => kind === "route") : [];
  const known = new Map<string, ReturnType<typeof answering>>();
  return (routes.length > 0 ? sent : []).map(({ symbol: caller, value }) => {
    const { url, method, offset } = value as Sent;
    const line = caller.startLine + offset;
    const { sure, possible, isFollowed } = remembered(known, `${method} ${url}`, () => answering(routes, method, url));
    const site = { caller, kind: "call", path: caller.path, line, startLine: line, endLine: line } as const;
    const edges = possible.flatMap((route) => {
      const confidence: Confidence = sure.has(route) ? "dispatch" : "guess";
      const callees = [route.symbol, ...route.wrappers.flatMap((id) => sources.symbolOf(id) ?? [])];
      return callees.map((callee): Edge => ({ ...site, callee, confidence, context: Context.entered }));
    });
    return { sender: caller, line, edges, isFollowed };
  });
}

/**
 * If no route has the whole path, its router may be mounted in a way that was not followed, so the end has to do:
 *   GET /v1/auth/login    // `router.get("/login", …)`, after `table.forEach(({ path, router }) => app.use(path, router))`
 */
function answering(all: readonly Served[], method: string, url: string) {
  const routes = all.filter(({ name }) => takes(name, method));
  const fitting = (prefix: string, isLoose: boolean): Served[] =>
    routes.filter(({ name }) => mayMatch(url, prefix + patternOf(name), { isPrefix: name[0] === "*", isLoose }));
  const isAnswered = (some: readonly Served[]): boolean => some.some(({ name }) => !name.includes("*"));
  const sure = url.includes("/") ? fitting("", false) : [];
  const possible = fitting(isAnswered(sure) ? "" : "*", true);
  const isFollowed = url.includes("/") && isAnswered(possible);
  return { sure: new Set(sure), possible: isFollowed ? possible : routes, isFollowed };
}

function takes(route: string, method: string): boolean {
  return (
    method === "*" ||
    !/^[A-Z]+ /.test(route) ||
    [method, "ALL", ...(ALSO[method] ?? [])].includes(route.replace(/ .*/, ""))
  );
}

const ALSO: Partial<Record<string, readonly string[]>> = { HEAD: ["GET"], GET: ["SSE"] };

/** From a part that is optional or a regular expression, anything may follow. */
function patternOf(route: string): string {
  return route
    .replace(/^\S+ /, "")
    .replace(/\/[^/]*[?*({].*/, "*")
    .replace(/:\w+/g, "<>");
}
