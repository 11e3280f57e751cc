// Follows the requests of test clients to the code that answers them.
import { remembered, unique } from "../../../../support/collections.ts";
import type { FunctionModel } from "../../../models.ts";
import type { CodeSymbol, Edge, Request } from "../../../resolver.ts";
import { mayMatch } from "../../../urls.ts";
import { type ExpressionId, type PythonSite, UNKNOWN } from "../../detail.ts";
import { withWrappersMarked } from "../callbacks.ts";
import { type Call, callAt, keywordOf } from "../calls.ts";
import type { Flow } from "../flow.ts";
import type { Inference } from "../inference.ts";
import { realmOf } from "../layout.ts";
import type { EdgeTarget } from "../targets.ts";
import { type Definition, receiverClassOf, type Unit } from "../unit.ts";
import type { Served, Services } from "./entry-points.ts";
import { delegatedTargets, everyMethodTargets } from "./handed-targets.ts";
import { calledTargets, instantiationTargets } from "./model-targets.ts";
import type { ModelUse } from "./model-uses.ts";
import { registeredDefinitions } from "./operands.ts";
import { ANY_TEXT, textsAt } from "./texts.ts";

/** What is in these runs for any request. */
const AROUND_EVERY_ROUTE = ["middleware", "login-backend", "rest-framework", "before", "after"];
/** A client comes from a fixture more often than not, so its name has to tell. */
const CLIENT_NAME = /client|^(?:test_?)?(?:app|api|browser|c|ac)$/i;
const ANY_CLIENT = ["django.test.Client", "starlette.testclient.TestClient"];

export function requestsIn(inference: Inference, services: Services): Request[] {
  const { program } = inference;
  if (!services.served.some(({ kind }) => kind === "route")) return [];
  const requests = new Requests(inference, services);
  const units = program.unitsAt(program.sources.paths.filter((path) => realmOf(path) === "auxiliary"));
  return units.flatMap((unit) => unit.symbols.flatMap((symbol) => requests.by(unit, symbol)));
}

class Requests {
  readonly #inference: Inference;
  readonly #routes: readonly Served[];
  readonly #foreignPaths: readonly string[];
  readonly #matches = new Map<string, readonly Served[] | undefined>();
  readonly #targets = new Map<Served | undefined, readonly EdgeTarget[]>();

  constructor(inference: Inference, { served, foreignPaths }: Services) {
    this.#inference = inference;
    this.#routes = served.filter(({ kind }) => kind === "route");
    this.#foreignPaths = foreignPaths;
  }

  by(unit: Unit, sender: CodeSymbol): Request[] {
    return unit.sitesOf(sender).flatMap((site) => {
      const use = this.#requestAt(unit, site);
      return use ? this.#request(sender, site, use) : [];
    });
  }

  #request(sender: CodeSymbol, site: PythonSite, use: ModelUse): Request {
    const found = this.#urlsOf(use).map((url) => this.#matching(url));
    const isKnown = found.length > 0 && found.every((routes) => routes !== undefined);
    const [method] = this.#inference.evident.literalsFor(use, use.model.requests?.method);
    const named = unique(found.flatMap((routes) => routes ?? [])).filter((route) =>
      takes(route, method?.toUpperCase()),
    );
    // A redirect may lead to any page.
    const isRedirected = followsRedirects(use.call, named);
    const others = isKnown ? this.#routes.filter((route) => isRedirected && takes(route, "GET")) : this.#routes;
    const edges = [
      ...[undefined, ...named].flatMap((route) => this.#edges(sender, site, route, "dispatch")),
      ...others.flatMap((route) => this.#edges(sender, site, route, "guess")),
    ];
    return { sender, line: site.line, edges, isFollowed: isKnown && found.every((routes) => routes?.length) };
  }

  /** A client's method that is called, or taken as a value, in which case nothing is known of the request. */
  #requestAt(unit: Unit, { kind, expression }: PythonSite): ModelUse | undefined {
    const { program, hierarchy, evident } = this.#inference;
    const call = kind === "call" ? callAt(unit, expression) : undefined;
    const read = unit.expression(call ? call.callee : kind === "value" || kind === "entry" ? expression : 0);
    if (call && unit.spelling(call.callee) === "getattr" && isClientName(unit, call.positional[0] ?? UNKNOWN))
      return { model: UNKNOWN_REQUEST, name: "*" };
    if (read.kind !== "attribute") return undefined;
    const owner = receiverClassOf(unit, read.object);
    const isRequest = (types: readonly string[]) => program.catalog.member(types, read.name).method?.requests;
    const types = owner ? hierarchy.lineage(owner).libraries : ANY_CLIENT;
    if (!isRequest(types)) return undefined;
    const isClient =
      owner ||
      isClientName(unit, read.object) ||
      String(unit.literal(call?.positional[0])).startsWith("/") ||
      evident.objects(unit, read.object).some((object) => isRequest(object.types));
    const model = program.catalog.member(types, read.name).method;
    return isClient && model ? { model, name: read.name, call } : undefined;
  }

  #urlsOf(use: ModelUse): readonly string[] {
    const written = this.#inference.evident.argumentsFor(use, use.model.requests?.url);
    return written.flatMap((one) => textsAt(this.#inference, one, (call) => this.#reversed(call)));
  }

  /** `reverse("note")` is the path of the route of that name. */
  #reversed({ unit, callee, positional: [name] }: Call): string[] | undefined {
    if (name === undefined || !/^(?:reverse|reverse_lazy|url_for|url_path_for)$/.test(unit.spelling(callee)))
      return undefined;
    const aliases = textsAt(this.#inference, { unit, id: name }).map((text) => text.replace(/.*:/, ""));
    const paths = aliases.flatMap((alias) => {
      const routes = this.#routes.filter((route) => goesBy(route, alias));
      return routes.length > 0 ? routes.map(({ path = ANY_TEXT }) => path) : [ANY_TEXT];
    });
    return paths.map((path) => path.replace(/<[^<>]*>|\{[^{}]*\}/g, ANY_TEXT));
  }

  /** Empty where a library answers, and undefined where the URL says nothing or fits no path. */
  #matching(url: string): readonly Served[] | undefined {
    return remembered(this.#matches, url, () => {
      if (!/[^*/]/.test(url) && url !== "/") return undefined;
      const fitting = (isLoose: boolean) =>
        this.#routes.filter(({ path, isPrefix }) => path !== undefined && mayMatch(url, path, { isPrefix, isLoose }));
      // What follows the last slash may be a query, or more of the path.
      const strict = url.endsWith("/*") ? [] : fitting(false);
      const routes = strict.length > 0 ? strict : fitting(true);
      const isForeign = () =>
        this.#foreignPaths.some((path) => path !== "/" && mayMatch(url, path, { isPrefix: true }));
      return routes.length > 0 || isForeign() ? routes : undefined;
    });
  }

  /** Without a route, to what runs around them all. */
  #edges(caller: CodeSymbol, site: PythonSite, route: Served | undefined, confidence: Edge["confidence"]): Edge[] {
    const { line, startLine = line, endLine = line } = site;
    const find = () => this.#inference.ask((flow) => (route ? routeTargets(flow, route) : surroundingTargets(flow)));
    return remembered(this.#targets, route, find).flatMap(({ callee, context }) =>
      callee ? { caller, callee, context, kind: "call", confidence, path: caller.path, line, startLine, endLine } : [],
    );
  }
}

const UNKNOWN_REQUEST: FunctionModel = {};

/** A blueprint puts its name in front, as in `notes.edit`, and a router that of the action behind: `note-detail`. */
function goesBy({ alias, definition, view }: Served, name: string): boolean {
  const own = alias ?? definition.name;
  return name === own || name.endsWith(`.${own}`) || (view !== undefined && name.startsWith(`${alias}-`));
}

/** Starlette's client does so unless it is told not to, and the others only if they are told to. */
function followsRedirects(call: Call | undefined, routes: readonly Served[]): boolean {
  const flag = call && (keywordOf(call, "follow") ?? keywordOf(call, "follow_redirects"));
  if (flag !== undefined) return call?.unit.literal(flag) !== 0;
  return routes.some(({ definition }) => definition.unit.uses.calls.get("RedirectResponse")?.some(isIn(definition)));
}

function isIn(definition: Definition): (call: Call) => boolean {
  return ({ unit, id }) => unit.scopeOf(id) === definition;
}

function takes({ methods }: Served, method = "*"): boolean {
  if (method === "*" || methods.length === 0) return true;
  return methods.includes(method) || (method === "HEAD" && methods.includes("GET"));
}

function isClientName(unit: Unit, id: ExpressionId): boolean {
  const written = unit.expression(id);
  const parameter = written.kind === "parameter" && unit.definition(written.scope).scope.parameters?.[written.index];
  return CLIENT_NAME.test(parameter ? parameter.name : unit.spelling(id));
}

function routeTargets(flow: Flow, route: Served): readonly EdgeTarget[] {
  const { definition, guards } = route;
  const checks = guards.flatMap(({ symbol }) => flow.program.definitionOf(symbol) ?? []);
  const own = definition.scope.kind === "class" ? viewTargets(flow, definition) : functionTargets(flow, definition);
  return [...own, ...delegatedTargets(flow, route), ...checks.flatMap((check) => everyMethodTargets(flow, check))];
}

/** The handlers of a view are routes of their own. */
function viewTargets(flow: Flow, view: Definition): EdgeTarget[] {
  const made = instantiationTargets(flow, flow.pool.object("class", view, false));
  return made.filter(({ isDeferred }) => !isDeferred);
}

/** The function, and the wrappers that its decorators put around it. */
function functionTargets(flow: Flow, definition: Definition): readonly EdgeTarget[] {
  const variable = definition.parent?.variable(definition.name);
  const values = variable && definition.scope.decorators ? flow.solve(flow.variable(variable)) : [];
  return withWrappersMarked(flow, calledTargets(flow, [flow.pool.function(definition), ...values]));
}

function surroundingTargets(flow: Flow): EdgeTarget[] {
  const around = AROUND_EVERY_ROUTE.flatMap((registry) => registeredDefinitions(flow, registry));
  return around.flatMap((definition) => everyMethodTargets(flow, definition));
}
