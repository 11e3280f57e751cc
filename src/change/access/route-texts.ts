import type { ResolvedEntryPoint } from "../../languages/resolver.ts";
import { mayMatch } from "../../languages/urls.ts";
import { remembered } from "../../support/collections.ts";
import type { Aspect } from "./choices.ts";

export class RouteTexts {
  readonly #routes: readonly ResolvedEntryPoint[];
  readonly #tails = new Map<string, string>();

  constructor(routes: readonly ResolvedEntryPoint[]) {
    this.#routes = routes;
  }

  /** False only if no request to the route fits the text. */
  mayHoldFor(route: ResolvedEntryPoint, aspect: Aspect | undefined, matcher: string, text: string): boolean {
    const { symbol, alias } = route;
    const url = aspect === "path" ? urlOf(text, matcher) : undefined;
    if (url !== undefined) return pathOf(route) === undefined || serves(route, this.#tailOf(url));
    if (matcher !== "" || aspect === undefined || aspect === "path") return true;
    if (aspect === "method") return methodsOf(route)?.includes(text.toUpperCase()) ?? true;
    const name = text.replace(/.*[.:]/, "");
    return (
      servesAnyRequest(route) || name === symbol.name || (alias !== undefined && `${name}-`.startsWith(`${alias}-`))
    );
  }

  /** The longest that some route serves, because their names lack a prefix that the deployment chooses. */
  #tailOf(url: string): string {
    return remembered(this.#tails, url, () => {
      const tails = url.split("/").map((_, i, segments) => `/${segments.slice(i + 1).join("/")}`);
      const isServed = (tail: string): boolean => this.#routes.some((route) => serves(route, tail));
      return tails.find((tail) => /\w/.test(tail) && isServed(tail)) ?? url;
    });
  }
}

/** Undefined unless the text says how a path begins. */
function urlOf(text: string, matcher: string): string | undefined {
  const isPattern = /^(?:full)?match$/.test(matcher) && /^[\^/][^|]*$/.test(text);
  if (isPattern) return `/${/^\^?\/?([\w/-]*)(?![?*{])/.exec(text)?.[1] ?? ""}*`;
  if (text[0] !== "/") return undefined;
  return matcher === "" ? text : matcher === "startswith" ? `${text}*` : undefined;
}

function serves(route: ResolvedEntryPoint, url: string): boolean {
  const path = pathOf(route);
  return path !== undefined && mayMatch(url, path, { isLoose: true, isPrefix: servesAnyRequest(route) });
}

function pathOf({ name }: ResolvedEntryPoint): string | undefined {
  return /(?:^| )(\/.*)/.exec(name)?.[1];
}

function methodsOf({ name }: ResolvedEntryPoint): string[] | undefined {
  return /^([A-Z,]+) \//.exec(name)?.[1]?.split(",");
}

/** A view's class, or a method that runs for any request to it. */
function servesAnyRequest(route: ResolvedEntryPoint): boolean {
  const { kind, name, qualifiedName } = route.symbol;
  return !methodsOf(route) && (kind === "class" || name !== qualifiedName);
}
