// The tests that compare a value with some texts, and the routes of which such a text can be true.
//   request.url.path in PUBLIC        self.action == "list"        any(path.startswith(one) for one in ["/a", "/b"])
import { conventionsOf } from "../../languages/registry.ts";
import type { ResolvedEntryPoint } from "../../languages/resolver.ts";
import { mayMatch } from "../../languages/urls.ts";
import { remembered } from "../../support/collections.ts";
import type { Flows } from "../../values/flows.ts";
import { namesCallee, partsOf, plainSourceOf, type Value } from "../../values/value.ts";

/** It holds if the subject fits any of the texts. */
export interface Choice {
  readonly texts: readonly string[];
  /** All else that it is made of. */
  readonly subject: readonly Value[];
  /** The calls that do the comparing. With none, the subject has to equal a text. */
  readonly matcher: string;
  /** What the subject is of a request, where that is evident. */
  readonly aspect?: keyof typeof ASPECTS;
}

const ASPECTS = {
  path: /^(?:path|path_info|pathname|url|originalUrl)$/,
  method: /^method$/,
  action: /^action$/,
  alias: /^(?:endpoint|url_name|view_name)$/,
};
const EQUALITY = /^(?:===?|in|has|includes)$/;
const MATCHER = /^(?:startswith|match|fullmatch|search|test|endswith)$/i;
/** What only holds or joins texts, or goes through them. */
const HOLDER =
  /^(?:tuple|list|array|set|frozenset|element|append|add|extend|\+|\||any|compile|generator_expression|\w+_comprehension)$/;
const SAFE_METHODS = ["GET", "HEAD", "OPTIONS"];
/** A table that is made of more values is no choice, and counts as one test. */
const MAX_PARTS = 2000;

export function choiceAt({ variables, files }: Flows, test: Value): Choice | undefined {
  if (![EQUALITY, MATCHER, /^any$/].some((form) => form.test(test.name))) return undefined;
  const [texts, subject, matchers] = [new Set<string>(), new Set<Value>(), new Set<string>()];
  const isInitial = (store: Value): boolean =>
    store.code.line === 0 || !!conventionsOf(store.code.file.path).usedAs?.(files.ownerOf(store));
  const parts = new Set([test]);
  for (const part of parts) {
    if (parts.size > MAX_PARTS) return undefined;
    const source = plainSourceOf(part);
    const { kind, name, from, node } = source;
    const isMade = kind === "call" || kind === "operation";
    const isConstant = kind === "load" && (/^[A-Z][A-Z\d_]+$/.test(name) || node.via !== "object");
    const stores = isConstant ? variables.find("store", source).values : [];
    // `"/admin" in path` looks for the text anywhere.
    const isSearch = /^(?:in|includes)$/.test(name) && from[name === "in" ? 0 : 1]?.kind === "literal";
    if (isMade && (MATCHER.test(name) || isSearch)) matchers.add(name.toLowerCase());
    if (kind === "literal" && name[0] === '"') texts.add(name.slice(1, -1));
    else if (kind === "output") parts.add(from[0] as Value);
    else if (name === "SAFE_METHODS" && stores.length === 0) for (const method of SAFE_METHODS) texts.add(method);
    else if (isMade && [EQUALITY, MATCHER, HOLDER].some((form) => form.test(name)))
      for (const input of from.filter((one) => !namesCallee(one))) parts.add(input);
    else if (stores.length > 0 && stores.every(isInitial))
      for (const store of stores) parts.add(store.from[0] as Value);
    else subject.add(source);
  }
  const names = partsOf([...subject]).map(({ name }) => name);
  const aspects = Object.keys(ASPECTS) as (keyof typeof ASPECTS)[];
  const aspect = aspects.find((one) => names.some((name) => ASPECTS[one].test(name)));
  return texts.size > 0
    ? { texts: [...texts], subject: [...subject], matcher: [...matchers].join(), aspect }
    : undefined;
}

export class RouteTexts {
  readonly #routes: readonly ResolvedEntryPoint[];
  readonly #tails = new Map<string, string>();

  constructor(routes: readonly ResolvedEntryPoint[]) {
    this.#routes = routes;
  }

  /** False only if no request to the route fits the text. */
  mayHoldFor(route: ResolvedEntryPoint, { aspect, matcher }: Choice, text: string): boolean {
    const { symbol, alias } = route;
    const url = aspect === "path" ? urlOf(text, matcher) : undefined;
    if (url !== undefined) return pathOf(route) === undefined || serves(route, this.#tailOf(url));
    if (matcher !== "" || aspect === undefined || aspect === "path") return true;
    if (aspect === "method") return methodsOf(route)?.includes(text.toUpperCase()) ?? true;
    const name = text.replace(/.*[.:]/, "");
    return isHook(route) || name === symbol.name || (alias !== undefined && `${name}-`.startsWith(`${alias}-`));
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
  return path !== undefined && mayMatch(url, path, { isLoose: true, isPrefix: isHook(route) });
}

function pathOf({ name }: ResolvedEntryPoint): string | undefined {
  return /(?:^| )(\/.*)/.exec(name)?.[1];
}

function methodsOf({ name }: ResolvedEntryPoint): string[] | undefined {
  return /^([A-Z,]+) \//.exec(name)?.[1]?.split(",");
}

/** A view's class, or a method that runs for any request to it. */
function isHook(route: ResolvedEntryPoint): boolean {
  const { kind, name, qualifiedName } = route.symbol;
  return !methodsOf(route) && (kind === "class" || name !== qualifiedName);
}
