// Tells which agent at head is which agent of the base.

import { groupBy } from "../../support/collections.ts";
import { variableHolding } from "./expressions.ts";
import { type Agent, type AgentIdentity, identityKey } from "./model.ts";

export interface Pairing {
  /** Every agent of either side, once. */
  readonly pairs: readonly { readonly base: Agent | undefined; readonly head: Agent | undefined }[];
  /** What an agent of the base is at head, whether or not it was among those paired. */
  successorOf(agent: AgentIdentity): AgentIdentity;
}

/** An agent under a new name is the old one if they have this much of their bindings in common. */
const MIN_SHARE = 0.5;

export function pairAgents(
  base: readonly Agent[],
  head: readonly Agent[],
  pathAtHead: (path: string) => string,
): Pairing {
  const moved = <Identity extends AgentIdentity>(agent: Identity): Identity => ({
    ...agent,
    path: pathAtHead(agent.path),
  });
  const successors = new Map<string, Agent>();
  const pairBy = (keyOf: (agent: Agent) => string): void => {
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
  // Then those that were renamed: ADK's in the same variable, and any that is the most alike in its file.
  pairBy((agent) => variableOf(agent) ?? identityKey(agent));
  const paired = new Set(successors.values());
  const unpaired = base.filter((agent) => !successors.has(identityKey(agent)));
  const likenesses = unpaired.flatMap((old) =>
    head.flatMap((now) =>
      !paired.has(now) && now.path === pathAtHead(old.path) ? { old, now, share: sharedBy(old, now) } : [],
    ),
  );
  for (const { old, now } of likenesses.filter(({ share }) => share >= MIN_SHARE).sort((a, b) => b.share - a.share)) {
    const isFree = !successors.has(identityKey(old)) && ![...successors.values()].includes(now);
    if (isFree) successors.set(identityKey(old), now);
  }
  const taken = new Set(successors.values());
  return {
    pairs: [
      ...base.map((agent) => ({ base: agent, head: successors.get(identityKey(agent)) })),
      ...head.filter((agent) => !taken.has(agent)).map((agent) => ({ base: undefined, head: agent })),
    ],
    successorOf: (agent) => successors.get(identityKey(agent)) ?? moved(agent),
  };
}

function variableOf({ path, within, constructions: [call] }: Agent): string | undefined {
  const variable = call && variableHolding(call.unit, call.id);
  return variable && [path, within, variable].join("\n");
}

function sharedBy(one: Agent, other: Agent): number {
  const namesOf = ({ bindings }: Agent) => new Set(bindings.map(({ name }) => name));
  const [these, those] = [namesOf(one), namesOf(other)];
  const all = new Set([...these, ...those]);
  return all.size === 0 ? 0 : (these.size + those.size - all.size) / all.size;
}
