// The bindings that differ between the agents of two sides.

import type { Agent, AgentBinding, AgentIdentity } from "../frameworks/agents/model.ts";
import type { Pairing } from "../frameworks/agents/pairing.ts";
import { compareText, groupBy } from "../support/collections.ts";
import type { BindingKey, BoundAt, Row } from "./result.ts";
import type { SideName } from "./side.ts";
import type { Both, Versions } from "./versions/versions.ts";

/** All that one agent binds under one name, on each side. */
export interface BindingSlot {
  readonly key: BindingKey;
  readonly base: readonly AgentBinding[];
  readonly head: readonly AgentBinding[];
  readonly agents: Both<Agent | undefined>;
}

export function slotsOf(scope: string, { pairs, successorOf }: Pairing): BindingSlot[] {
  const slots = pairs.flatMap((agents) => {
    const { name: agent, path: agentSource } = (agents.head ?? agents.base) as Agent;
    const base = groupBy(agents.base?.bindings ?? [], (binding) => toolKey(binding, successorOf));
    const head = groupBy(agents.head?.bindings ?? [], (binding) => toolKey(binding));
    return [...new Map([...base, ...head])].flatMap(([tool, [binding]]): BindingSlot[] => {
      const key = binding && { scope, agent, agentSource, tool, kind: binding.kind };
      return key ? [{ key, agents, base: base.get(tool) ?? [], head: head.get(tool) ?? [] }] : [];
    });
  });
  return slots.sort(
    ({ key: a }, { key: b }) =>
      compareText(a.agentSource, b.agentSource) || compareText(a.agent, b.agent) || compareText(a.tool, b.tool),
  );
}

export function toolKey({ kind, name, target }: AgentBinding, successorOf = (agent: AgentIdentity) => agent): string {
  if (kind !== "handoff" && kind !== "sub-agent") return name;
  const now = target && successorOf(target);
  return now ? `handoff:${now.path}:${now.name}` : `handoff:${name}`;
}

/** Undefined when both sides bind the same. */
export function rowOf(slot: BindingSlot, versions: Versions): Row | undefined {
  const { key, base, head, agents } = slot;
  const [before, after] = [base[0], head[0]];
  const places = { before: before ? boundAt(before) : null, after: after ? boundAt(after) : null };
  if (before && after && agents.base && agents.head) {
    const why = versions.differenceBetween({ base: agents.base, head: agents.head }, slot);
    return why === undefined
      ? undefined
      : (namesakeRowOf(slot, versions) ?? { ...key, change: "changed", why, ...places });
  }
  const [change, other] = after ? (["added", "base"] as const) : (["removed", "head"] as const);
  const capability = (after ?? before)?.capability;
  if (capability && agents[other]?.unread.has(capability)) {
    const why = `Not all of the agent's ${capability} could be read at ${other}, so it may be among them.`;
    return { ...key, change: "not_established", candidateChange: change, why, ...places };
  }
  const why = agents[other]
    ? `The agent ${after ? "did not have it before" : "no longer has it"}.`
    : `The agent is ${after ? "new" : "gone"}.`;
  return { ...key, change, why, ...places };
}

/** A new agent's model is no row: its tools say that it is new. */
export function modelRowOf(
  scope: string,
  { base, head }: Both<Agent | undefined>,
  versions: Versions,
): Row | undefined {
  const why = base && head && versions.modelChangeOf({ base, head });
  if (!base || !head || !why) return undefined;
  const placeOf = ({ path, line }: Agent): BoundAt => ({ path, line, definition: null });
  return {
    scope,
    agent: head.name,
    agentSource: head.path,
    tool: "model",
    kind: "model",
    change: "changed",
    why,
    before: placeOf(base),
    after: placeOf(head),
  };
}

/** Unnamed objects go by their class, so a second `WebSearchTool()` in a list is an addition, not a change. */
function namesakeRowOf(slot: BindingSlot, versions: Versions): Row | undefined {
  const spell = (side: SideName, binding: AgentBinding): string =>
    versions
      .optionsOf(side, binding)
      .map(({ spelling }) => spelling)
      .join();
  const onlyOn = (side: SideName, other: SideName): AgentBinding | undefined =>
    slot[side].find((binding) => !slot[other].some((one) => spell(other, one) === spell(side, binding)));
  const [added, removed] = [onlyOn("head", "base"), onlyOn("base", "head")];
  const { key, base, head } = slot;
  if ([...base, ...head].some(({ definitions }) => definitions.length > 0)) return undefined;
  if (added && !removed) {
    return { ...key, change: "added", why: "The agent has another of this name.", before: null, after: boundAt(added) };
  }
  if (!removed || added) return undefined;
  return {
    ...key,
    change: "removed",
    why: "The agent keeps another of this name.",
    before: boundAt(removed),
    after: null,
  };
}

function boundAt({ listed, functions: [first] }: AgentBinding): BoundAt {
  return {
    path: listed.path,
    line: listed.startLine,
    definition: first ? { path: first.path, line: first.line } : null,
  };
}
