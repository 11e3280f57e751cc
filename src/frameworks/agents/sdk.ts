// The vocabulary of the OpenAI Agents SDK and of Google's Agent Development Kit, and how to recognise it in a file.

import {
  type Call,
  type Definition,
  type ExpressionId,
  importStatementsIn,
  keywordOf,
  type Unit,
} from "../../languages/python/code.ts";
import type { Sources } from "../../languages/resolver.ts";
import { originalNameOf } from "./expressions.ts";
import { isApplicationCode } from "./paths.ts";
import type { ApplicationCode } from "./python.ts";

export type Sdk = "openai-agents" | "google-adk";

const COMMON_CAPABILITIES = ["tools", "handoffs", "mcp_servers", "sub_agents"] as const;
/** Other code uses these words too, so each counts only with its class, or in a file that imports from its package. */
const SPECIAL_CAPABILITIES = {
  capabilities: { agentClass: "SandboxAgent", imports: /^agents\.sandbox\b/ },
  edges: { agentClass: "Workflow", imports: /^google\.adk\.workflow\b/i },
};
export const CAPABILITIES = [...COMMON_CAPABILITIES, "capabilities", "edges"] as const;
export type Capability = (typeof CAPABILITIES)[number];

const AGENT_CLASSES = [
  ...["Agent", "RealtimeAgent", "SandboxAgent"],
  ...["BaseAgent", "LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent", "Workflow"],
  ...["ManagedAgent", "RemoteA2aAgent", "LangGraphAgent", "AntigravityAgent"],
];
const SDK_WORDS = ["agents", "openai_agents", "function_tool", "adk"];

export function isCapability(name: unknown, unit: Unit): name is Capability {
  if (name !== "capabilities" && name !== "edges") return COMMON_CAPABILITIES.some((common) => common === name);
  return importStatementsIn(unit).some(({ module, member }) =>
    SPECIAL_CAPABILITIES[name].imports.test(`${module}.${member}`),
  );
}

/** Those that a call of an agent class, a subclass or a copying method can set. */
export function capabilitiesOf(call: Call): Capability[] {
  return CAPABILITIES.filter((name) => {
    if (name !== "capabilities" && name !== "edges") return true;
    const called = originalNameOf(call.unit, call.callee);
    if (AGENT_CLASSES.includes(called)) return called === SPECIAL_CAPABILITIES[name].agentClass;
    return keywordOf(call, name) !== undefined && isCapability(name, call.unit);
  });
}

export function namesAgentClass(unit: Unit, id: ExpressionId): boolean {
  return AGENT_CLASSES.includes(originalNameOf(unit, id));
}

/** The files whose words allow that they build an agent, in path order. This parses nothing. */
export function possibleBuilders(sources: Sources): string[] {
  const mentioning = (words: readonly string[]): string[] => words.flatMap((word) => sources.mentioning(word));
  const usingSdk = new Set(sources.paths.length > 0 ? mentioning(SDK_WORDS) : []);
  if (usingSdk.size === 0) return [];
  const [classes, capabilities] = [new Set(mentioning(AGENT_CLASSES)), new Set(mentioning(CAPABILITIES))];
  const direct = [...usingSdk].filter((path) => classes.has(path) || capabilities.has(path)).filter(isApplicationCode);
  // One of those may pass the class on to a file that does not name the SDK.
  const indirect = direct.length > 0 ? [...classes].filter((path) => capabilities.has(path)) : [];
  return [...new Set([...direct, ...indirect.filter(isApplicationCode)])].sort();
}

/** The SDK that a file imports. ADK goes first, because its applications often have a package called `agents`. */
export function sdkUsedBy(unit: Unit): Sdk | undefined {
  const absolute = importStatementsIn(unit).filter(({ level }) => level === 0);
  const sdks = absolute.flatMap(({ module, member }) => sdkOfLibraryName(`${module}.${member}`) ?? []);
  const decorators = unit.definitions.flatMap(({ scope }) => scope.decorators ?? []);
  const hasTool = decorators.some((id) => {
    const decorator = unit.expression(id);
    return originalNameOf(unit, decorator.kind === "call" ? decorator.callee : id) === "function_tool";
  });
  return sdks.find((sdk) => sdk === "google-adk") ?? sdks[0] ?? (hasTool ? "openai-agents" : undefined);
}

/** The SDK of which an expression names an agent class, under whatever alias. */
export function sdkOfClassAt(code: ApplicationCode, unit: Unit, id: ExpressionId): Sdk | undefined {
  if (!namesAgentClass(unit, id)) return undefined;
  const expression = unit.expression(id);
  const denotations = code.denotationsOf(unit, expression.kind === "item" ? expression.object : id);
  const libraries = denotations.flatMap((found) => (found.kind === "library" ? found.name : []));
  // A class of that name from the repository or from another library is not the SDK's.
  const isForeign =
    denotations.some(({ kind }) => kind === "definition") || libraries.some((name) => !name.startsWith("builtins."));
  return libraries.map(sdkOfLibraryName).find(Boolean) ?? (isForeign ? undefined : sdkUsedBy(unit));
}

/** The SDK from whose agent class a class of the repository derives. */
export function sdkOfSubclass(code: ApplicationCode, definition: Definition): Sdk | undefined {
  if (!definition.scope.bases) return undefined;
  return code
    .ancestryOf(definition)
    .flatMap(({ unit, scope }) => (scope.bases ?? []).map((base) => sdkOfClassAt(code, unit, base)))
    .find(Boolean);
}

function sdkOfLibraryName(name: string): Sdk | undefined {
  if (name.startsWith("google.adk.") || name === "google.adk") return "google-adk";
  return /^(openai_)?agents\./.test(name) ? "openai-agents" : undefined;
}
