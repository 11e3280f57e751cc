// What one entry of a capability binds: a function, a wrapped function, another agent or an object of a library.

import { type Call, callAt, type Definition, type ExpressionId, keywordOf } from "../../languages/python/code.ts";
import { originalNameOf, variableHolding } from "./expressions.ts";
import type { AgentBinding, BindingKind, Options } from "./model.ts";
import { agentsAt, type Reading } from "./naming.ts";
import { schemasOf } from "./schemas.ts";
import type { Capability } from "./sdk.ts";
import { argumentOrigins } from "./trace/calls.ts";
import { callOf, definitionOf, literalAmong, type Region, step, type TracedTerm } from "./trace/terms.ts";

/** What an entry is, apart from where it is bound. */
type Bound = Omit<AgentBinding, "kind" | "capability" | "listed" | "trail" | "mentions" | "callers"> & {
  readonly origin: TracedTerm;
};

const NO_CODE = { functions: [], definitions: [], schemas: [], decorators: [], options: [] };

export interface CapabilityEntry {
  readonly bindings: readonly AgentBinding[];
  /** The origins of those bindings. */
  readonly read: readonly TracedTerm[];
  /** The origins that could not be read. */
  readonly unread: readonly TracedTerm[];
}

const KINDS: Record<Capability, BindingKind> = {
  tools: "tool",
  handoffs: "handoff",
  sub_agents: "sub-agent",
  mcp_servers: "mcp-server",
  capabilities: "capability",
  edges: "node",
};

/** Calls that make a tool of something else, with the keywords that can pass it in place of the first argument. */
const WRAPPERS = new Map([
  ["function_tool", ["func"]],
  ["tool", ["func"]],
  ["node", ["node_like"]],
  ["FunctionNode", ["func"]],
  ["FunctionTool", ["func", "on_invoke_tool"]],
  ["LongRunningFunctionTool", ["func"]],
  ["AuthenticatedFunctionTool", ["func"]],
  ["AgentTool", ["agent"]],
  ["LangchainTool", ["tool"]],
  ["CrewaiTool", ["tool"]],
  ["handoff", ["agent"]],
  ["realtime_handoff", ["agent"]],
  ["partial", []],
]);
const RENAMING_KEYWORDS = ["name_override", "tool_name", "name"];
const MAX_WRAPPERS = 8;

export function readEntry(
  reading: Reading,
  entry: TracedTerm,
  capability: Capability,
  construction: Region,
): CapabilityEntry {
  const unread: TracedTerm[] = [];
  const bound = read(reading, entry, unread, 0);
  const bindings = bound.map(({ origin, ...what }): AgentBinding => {
    const isServer =
      capability === "tools" && /^(remote)?mcp(toolset|server)|^HostedMCPTool/i.test(calleeNameOf(origin));
    const { listed = construction, trail, mentions, callers } = origin;
    const kind = isServer ? "mcp-server" : capability === "edges" && what.target ? "sub-agent" : KINDS[capability];
    return { ...what, kind, capability, listed, trail, mentions, callers };
  });
  return { bindings, read: bound.map(({ origin }) => origin), unread };
}

function read(reading: Reading, origin: TracedTerm, unread: TracedTerm[], depth: number): Bound[] {
  const definition = definitionOf(origin);
  const call = callOf(origin);
  if (definition) return ofDefinition(reading, origin, definition);
  if (origin.library && !origin.library.startsWith("builtins.")) {
    return [{ ...NO_CODE, name: origin.library.replace(/.*\./, ""), origin }];
  }
  const agents = agentsAt(reading, origin);
  if (agents.length > 0) {
    return agents.map(({ term, ...target }) => ({ ...NO_CODE, name: target.name, target, origin }));
  }
  const wrapped = call && depth < MAX_WRAPPERS ? wrappedBy(call) : undefined;
  if (call && wrapped) {
    // In `function_tool(options)(f)`, the callee has the options.
    const maker = step(origin, call.callee);
    const name = nameGivenBy(reading, origin) ?? nameGivenBy(reading, maker);
    const options = [...optionsOf(origin, wrapped.argument), ...optionsOf(maker)];
    return reading.tracer
      .origins(step(origin, wrapped.id))
      .flatMap((inner) => read(reading, inner, unread, depth + 1))
      .map((inner) => ({ ...inner, name: name ?? inner.name, options: [...options, ...inner.options] }));
  }
  const made = call && ofObject(reading, origin, call);
  if (!made) unread.push(origin);
  return made ? [made] : [];
}

function ofDefinition(reading: Reading, origin: TracedTerm, definition: Definition): Bound[] {
  const { code, tracer } = reading;
  const { symbol, scope, parent } = definition;
  const decorators = (scope.decorators ?? []).map((id) => step(origin, id));
  const renamed = decorators.map((decorator) => nameGivenBy(reading, decorator, ["name_override"])).find(Boolean);
  const decorating = decorators
    .flatMap(({ unit, id }) => code.denotationsOf(unit, callAt(unit, id)?.callee ?? id))
    .flatMap((found) => (found.kind === "definition" ? found.definition.symbol : []));
  const options = [
    ...decorators.flatMap((decorator) => optionsOf(decorator)),
    ...(scope.receiver && origin.receiver ? optionsOf(origin.receiver) : []),
    ...(parent?.scope.kind === "function" ? [{ term: origin }] : []),
  ];
  // `functools.wraps` gives a wrapper the name and the signature of the function inside it.
  const inner = decorators
    .filter((decorator) => calleeNameOf(decorator) === "wraps")
    .flatMap((decorator) => argumentOrigins(tracer, decorator, "wrapped", 0))
    .flatMap((wrapped) => definitionOf(wrapped) ?? []);
  return (inner.length > 0 ? inner : [definition]).map((named) => {
    const functions = [...new Set([named.symbol, symbol])];
    const schemas = schemasOf(code, named);
    return {
      name: renamed ?? named.name,
      functions,
      definitions: functions,
      schemas,
      decorators: decorating,
      options,
      origin,
    };
  });
}

/** `argument` is the keyword or the position that passes it, and is absent for a receiver. */
function wrappedBy(call: Call): { id: ExpressionId; argument?: string | 0 } | undefined {
  const { unit, callee, positional } = call;
  const method = unit.expression(callee);
  if (method.kind === "attribute" && method.name === "as_tool") return { id: method.object };
  const keywords = WRAPPERS.get(originalNameOf(unit, method.kind === "call" ? method.callee : callee));
  if (!keywords) return undefined;
  const keyword = keywords.find((name) => keywordOf(call, name) !== undefined);
  const id = keyword === undefined ? positional[0] : keywordOf(call, keyword);
  return id === undefined ? undefined : { id, argument: keyword ?? 0 };
}

/** An instance of a class: a hosted tool, a toolset, an MCP server, or a tool class of the repository. */
function ofObject(reading: Reading, origin: TracedTerm, call: Call): Bound | undefined {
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
  const isAnonymous = /toolset|server|mcp/i.test(className);
  return {
    ...NO_CODE,
    name:
      nameGivenBy(reading, origin) ?? (isAnonymous ? variableHolding(origin.unit, origin.id) : undefined) ?? className,
    functions: [...methods, ...callbacks].map(({ symbol }) => symbol),
    definitions: [...classes, ...callbacks].map(({ symbol }) => symbol),
    options: optionsOf(origin),
    origin,
  };
}

function nameGivenBy({ tracer }: Reading, term: TracedTerm, keywords = RENAMING_KEYWORDS): string | undefined {
  const names = keywords.map((keyword) => literalAmong(argumentOrigins(tracer, term, keyword)));
  return names.find((name) => typeof name === "string");
}

/** None for a call without options, so that its file need not be parsed to compare them. */
function optionsOf(term: TracedTerm, wrapped?: Options["wrapped"]): Options[] {
  const { positional = [], keywords = [] } = callOf(term) ?? {};
  return positional.length + keywords.length > Number(wrapped !== undefined) ? [{ term, wrapped }] : [];
}

function calleeNameOf(term: TracedTerm): string {
  const call = callOf(term);
  return call ? originalNameOf(call.unit, call.callee) : "";
}
