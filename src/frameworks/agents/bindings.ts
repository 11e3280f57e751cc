// What one entry of a capability binds: a function, a wrapped function, another agent or an object of a library.
import type { CodeSymbol } from "../../languages/resolver.ts";
import { originalNameOf, variableHolding } from "./expressions.ts";
import type { Binding, BindingKind, Part } from "./model.ts";
import { agentsAt, type Reading } from "./naming.ts";
import { type Call, type Definition, type ExpressionId, keywordOf, symbolsOf } from "./python.ts";
import type { Capability } from "./sdk.ts";
import { argumentOrigins } from "./trace/calls.ts";
import { callOf, definitionOf, literalAmong, locate, type Region, step, type Term } from "./trace/terms.ts";

/** What an entry is, apart from where it is bound. */
type Bound = Pick<Binding, "name" | "target" | "functions" | "parts"> & { readonly origin: Term };

export interface Entry {
  readonly bindings: readonly Binding[];
  /** The origins of those bindings. */
  readonly read: readonly Term[];
  /** The origins that could not be read. */
  readonly unread: readonly Term[];
}

const KINDS: Record<Capability, BindingKind> = {
  tools: "tool",
  handoffs: "handoff",
  sub_agents: "sub-agent",
  mcp_servers: "mcp-server",
};

/** Calls that make a tool of something else, with the keywords that can pass it in place of the first argument. */
const WRAPPERS = new Map([
  ["function_tool", ["func"]],
  ["FunctionTool", ["func", "on_invoke_tool"]],
  ["LongRunningFunctionTool", ["func"]],
  ["AuthenticatedFunctionTool", ["func"]],
  ["AgentTool", ["agent"]],
  ["handoff", ["agent"]],
  ["partial", []],
]);
const RENAMING_KEYWORDS = ["name_override", "tool_name", "name"];
const MAX_WRAPPERS = 8;

export function readEntry(reading: Reading, entry: Term, capability: Capability, construction: Region): Entry {
  const unread: Term[] = [];
  const bound = read(reading, entry, unread, 0);
  const bindings = bound.map(({ origin, ...what }): Binding => {
    const isServer = capability === "tools" && /^mcp(toolset|server)|^HostedMCPTool/i.test(calleeNameOf(origin));
    const { listed = construction, trail } = origin;
    return { ...what, kind: isServer ? "mcp-server" : KINDS[capability], capability, listed, trail };
  });
  return { bindings, read: bound.map(({ origin }) => origin), unread };
}

function read(reading: Reading, origin: Term, unread: Term[], depth: number): Bound[] {
  const definition = definitionOf(origin);
  const call = callOf(origin);
  if (definition) return ofDefinition(reading, origin, definition);
  if (origin.library && !origin.library.startsWith("builtins.")) {
    return [{ name: origin.library.replace(/.*\./, ""), functions: [], parts: [], origin }];
  }
  const agents = agentsAt(reading, origin);
  if (agents.length > 0) {
    return agents.map(({ term, ...target }) => ({ name: target.name, target, functions: [], parts: [], origin }));
  }
  const wrapped = call && depth < MAX_WRAPPERS ? wrappedBy(call) : undefined;
  if (wrapped) {
    const name = nameGivenBy(reading, origin);
    const options = optionsOf(reading, origin, wrapped.keyword);
    return reading.tracer
      .origins(step(origin, wrapped.id))
      .flatMap((inner) => read(reading, inner, unread, depth + 1))
      .map((inner) => ({ ...inner, name: name ?? inner.name, parts: [...options, ...inner.parts] }));
  }
  const made = call && ofObject(reading, origin, call);
  if (!made) unread.push(origin);
  return made ? [made] : [];
}

function ofDefinition(reading: Reading, origin: Term, definition: Definition): Bound[] {
  const { symbol, scope } = definition;
  const decorators = (scope.decorators ?? []).map((id) => step(origin, id));
  const renamed = decorators.map((decorator) => nameGivenBy(reading, decorator, ["name_override"])).find(Boolean);
  const parts: Part[] = [{ kind: "definition", region: symbol }];
  const own = { name: renamed ?? symbol.name, functions: [symbol], parts, origin };
  // `functools.wraps` gives a wrapper the name of the function inside it.
  const inner = decorators
    .filter((decorator) => calleeNameOf(decorator) === "wraps")
    .flatMap((decorator) => argumentOrigins(reading.tracer, decorator, "wrapped", 0))
    .flatMap((wrapped) => definitionOf(wrapped)?.symbol ?? []);
  const wrapping = (region: CodeSymbol): Bound => {
    return {
      name: renamed ?? region.name,
      functions: [region, symbol],
      parts: [{ kind: "definition", region }, ...parts],
      origin,
    };
  };
  return inner.length > 0 ? inner.map(wrapping) : [own];
}

/** `keyword` is empty when it is passed by position or is the receiver. */
function wrappedBy(call: Call): { id: ExpressionId; keyword: string } | undefined {
  const { unit, callee, positional } = call;
  const method = unit.expression(callee);
  if (method.kind === "attribute" && method.name === "as_tool") return { id: method.object, keyword: "" };
  // `function_tool(options)(f)` is the decorator, applied by hand.
  const keywords = WRAPPERS.get(originalNameOf(unit, method.kind === "call" ? method.callee : callee));
  if (!keywords) return undefined;
  const keyword = keywords.find((name) => keywordOf(call, name) !== undefined);
  const id = keyword === undefined ? positional[0] : keywordOf(call, keyword);
  return id === undefined ? undefined : { id, keyword: keyword ?? "" };
}

/** An instance of a class: a hosted tool, a toolset, an MCP server, or a tool class of the repository. */
function ofObject(reading: Reading, origin: Term, call: Call): Bound | undefined {
  const { code, tracer } = reading;
  const className = calleeNameOf(origin);
  const classes = tracer.origins(step(origin, call.callee)).flatMap((callee) => definitionOf(callee) ?? []);
  if (classes.length === 0 && !/^[A-Z]/.test(className)) return undefined;
  const methods = classes
    .flatMap((definition) => code.ancestryOf(definition))
    .flatMap((ancestor) => ancestor.unit.definitions.filter(({ owner }) => owner === ancestor));
  // A library calls back the functions that such an object is given.
  const callbacks = [...call.positional, ...(call.keywords ?? []).map(([, id]) => id)]
    .flatMap((id) => tracer.entries(step(origin, id)))
    .flatMap((argument) => definitionOf(argument) ?? []);
  const definitions = [...classes, ...callbacks].map(({ symbol }): Part => ({ kind: "definition", region: symbol }));
  const isAnonymous = /toolset|server|mcp/i.test(className);
  return {
    name:
      nameGivenBy(reading, origin) ?? (isAnonymous ? variableHolding(origin.unit, origin.id) : undefined) ?? className,
    functions: [...methods, ...callbacks].map(({ symbol }) => symbol),
    parts: [...optionsOf(reading, origin), ...definitions],
    origin,
  };
}

function nameGivenBy({ tracer }: Reading, term: Term, keywords = RENAMING_KEYWORDS): string | undefined {
  const names = keywords.map((keyword) => literalAmong(argumentOrigins(tracer, term, keyword)));
  return names.find((name) => typeof name === "string");
}

/** A call's own arguments, and the globals that they name. */
function optionsOf({ code }: Reading, term: Term, wrapped?: string): Part[] {
  const { unit } = term;
  const call = callOf(term);
  const region = locate(code, term);
  const options = (call?.keywords ?? []).flatMap(([name, id]) => (name === wrapped ? [] : id));
  const pending = new Set(wrapped === undefined ? [...(call?.positional ?? []), ...options] : options);
  const hasOptions = pending.size > 0 || wrapped === undefined;
  if (!call || !region || !hasOptions) return [];
  const parts: Part[] = [{ kind: "options", region, callee: unit.spelling(call.callee), wrapped }];
  for (const id of pending) {
    const value = unit.expression(id);
    const inner =
      value.kind === "call"
        ? [...value.positional, ...(value.keywords ?? []).map(([, argument]) => argument)]
        : value.kind === "display"
          ? value.items
          : [];
    for (const next of inner) pending.add(next);
    parts.push(
      ...code
        .globalsAt(unit, id)
        .flatMap(symbolsOf)
        .map((symbol): Part => ({ kind: "definition", region: symbol })),
    );
  }
  return parts;
}

function calleeNameOf(term: Term): string {
  const call = callOf(term);
  return call ? originalNameOf(call.unit, call.callee) : "";
}
