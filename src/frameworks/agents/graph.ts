// Makes a start of every function that an agent can use now, and could not at the base. It adds no edges.

import type { CodeSymbol, Edge, Resolver, Sources } from "../../languages/resolver.ts";
import { lazy, uniqueBy } from "../../support/collections.ts";
import type { ChangedLines, FrameworkGraph, FrameworkStart } from "../framework.ts";
import { type Agent, type AgentBinding, identityKey } from "./model.ts";
import { pairAgents } from "./pairing.ts";
import { ApplicationCode } from "./python.ts";
import { possibleRewirers, readAgents } from "./reader.ts";
import { Roles } from "./roles.ts";

const CONTEXT = /^(?:ctx|wrapper|(?:\w+_)?context)$/;

export class AgentsGraph implements FrameworkGraph {
  readonly #sources: Sources;
  readonly #resolver: () => Resolver;
  readonly #builders: readonly string[];

  constructor(sources: Sources, resolver: () => Resolver, possibleBuilders: readonly string[]) {
    this.#sources = sources;
    this.#resolver = resolver;
    this.#builders = possibleBuilders;
  }

  symbolsIn(): never[] {
    return [];
  }

  entryPoints(): never[] {
    return [];
  }

  /** The model chooses a tool's arguments, but for the context that the SDK passes. */
  inputTo(symbol: CodeSymbol, parameter: string): "agent" | undefined {
    return this.#sources.has(symbol.path) && !CONTEXT.test(parameter) && this.#tools().has(symbol)
      ? "agent"
      : undefined;
  }

  readonly #tools = lazy(
    () => new Set(this.#read([]).flatMap(({ bindings }) => bindings.flatMap(({ functions }) => functions))),
  );

  /** A tool that cannot be traced is still a reference on its line, which the Python resolver follows. */
  limitsOn(): never[] {
    return [];
  }

  startsSince(base: FrameworkGraph | undefined, lines: ChangedLines): FrameworkStart[] {
    const changed = lines.paths.filter((path) => this.#sources.has(path));
    if (changed.length === 0) return [];
    const agents = this.#read(changed);
    // What stood in a file that is gone may have moved anywhere.
    const survives = (path: string): string => (this.#sources.has(path) ? path : "");
    const former = base instanceof AgentsGraph ? base.#read(changed) : [];
    // An agent under a new name gains nothing by it.
    const { successorOf } = pairAgents(former, agents, (path) => path);
    const old = former.flatMap(usesOf).map(({ agent, binding, used }): Use => {
      return {
        agent: { ...agent, ...successorOf(agent) },
        binding,
        used: "qualifiedName" in used ? used : successorOf(used),
      };
    });
    const known = new Set(old.map((use) => keyOf(use, survives(use.agent.path), survives(use.used.path))));
    const isKnown = (use: Use): boolean =>
      [use.agent.path, ""].some((from) => [use.used.path, ""].some((to) => known.has(keyOf(use, from, to))));
    const byIdentity = new Map(agents.map((agent) => [identityKey(agent), agent]));
    const starts = agents
      .flatMap(usesOf)
      .filter((use) => !isKnown(use))
      .flatMap((use) => functionsBehind(use, byIdentity).map((callee) => startOf(use, callee, lines)));
    return uniqueBy(starts, ({ edge }) => edge.callee);
  }

  #read(changed: readonly string[]): readonly Agent[] {
    const code = new ApplicationCode(this.#resolver());
    const roles = new Roles(code);
    const builders = this.#builders.filter((path) => roles.wires(path));
    return readAgents(code, roles, [...builders, ...possibleRewirers(code, builders), ...changed]).agents;
  }
}

/** An agent can run a function, or give control to another agent. */
interface Use {
  readonly agent: Agent;
  readonly binding: AgentBinding;
  readonly used: CodeSymbol | NonNullable<AgentBinding["target"]>;
}

function usesOf(agent: Agent): Use[] {
  return agent.bindings.flatMap((binding) =>
    (binding.target ? [binding.target] : binding.functions).map((used) => ({ agent, binding, used })),
  );
}

function keyOf({ agent, used }: Use, agentPath: string, usedPath: string): string {
  return [agentPath, agent.name, usedPath, "qualifiedName" in used ? used.qualifiedName : used.name].join("\n");
}

/** A handoff opens all that its target can use, through any number of further handoffs. */
function functionsBehind({ used }: Use, agents: ReadonlyMap<string, Agent>): CodeSymbol[] {
  if ("qualifiedName" in used) return [used];
  const reached = new Set([identityKey(used)]);
  const functions: CodeSymbol[] = [];
  for (const key of reached) {
    for (const binding of agents.get(key)?.bindings ?? []) {
      functions.push(...binding.functions);
      if (binding.target) reached.add(identityKey(binding.target));
    }
  }
  return functions;
}

function startOf({ agent, binding: { listed, trail } }: Use, callee: CodeSymbol, lines: ChangedLines): FrameworkStart {
  const narrowestFirst = [listed, ...trail].toSorted((a, b) => a.endLine - a.startLine - (b.endLine - b.startLine));
  const added = narrowestFirst.flatMap(({ path, startLine, endLine }) => {
    const line = lines.firstAdded(path, startLine, endLine);
    return line === undefined ? [] : { path, line };
  });
  const site = { path: listed.path, line: listed.startLine };
  const edge: Edge = {
    ...site,
    startLine: listed.startLine,
    endLine: listed.endLine,
    caller: agent.owner,
    callee,
    kind: "registration",
    confidence: "exact",
  };
  return { reason: "new-registration", edge, anchor: added[0] ?? site };
}
