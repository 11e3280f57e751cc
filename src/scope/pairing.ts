// Tells which agent at head is which agent of the base.

import { type Agent, type AgentIdentity, identityKey } from "../frameworks/agents/model.ts";
import { groupBy } from "../support/collections.ts";

export interface Pairing {
  /** Every agent of either side, once. */
  readonly pairs: readonly { readonly base: Agent | undefined; readonly head: Agent | undefined }[];
  /** What an agent of the base is at head, whether or not it was among those paired. */
  successorOf(agent: AgentIdentity): AgentIdentity;
}

export function pairAgents(
  base: readonly Agent[],
  head: readonly Agent[],
  pathAtHead: (path: string) => string,
): Pairing {
  const moved = (agent: AgentIdentity): AgentIdentity => ({ ...agent, path: pathAtHead(agent.path) });
  const successors = new Map<string, Agent>();
  const pairBy = (keyOf: (agent: AgentIdentity) => string): void => {
    const taken = new Set(successors.values());
    const candidates = groupBy(
      head.filter((agent) => !taken.has(agent)),
      keyOf,
    );
    const unpaired = base.filter((agent) => !successors.has(identityKey(agent)));
    for (const [key, [old, rival]] of groupBy(unpaired, (agent) => keyOf(moved(agent)))) {
      const [successor, other] = candidates.get(key) ?? [];
      if (old && successor && !rival && !other) successors.set(identityKey(old), successor);
    }
  };
  // From the surest match to the loosest: in place, relabelled, moved within its file, put in another variable, and
  // moved to another file.
  pairBy(identityKey);
  pairBy((agent) => identityKey({ ...agent, label: "" }));
  pairBy(({ path, name }) => `${path}\n${name}`);
  pairBy((agent) => (agent.label ? `${agent.path}\n${agent.label}` : identityKey(agent)));
  pairBy(({ name }) => name);
  const taken = new Set(successors.values());
  return {
    pairs: [
      ...base.map((agent) => ({ base: agent, head: successors.get(identityKey(agent)) })),
      ...head.filter((agent) => !taken.has(agent)).map((agent) => ({ base: undefined, head: agent })),
    ],
    successorOf: (agent) => successors.get(identityKey(agent)) ?? moved(agent),
  };
}
