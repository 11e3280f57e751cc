// The bindings that differ between the agents of two sides.
import { compareText, groupBy } from "../collections.ts";
import type { Agent, AgentIdentity, Binding, Part } from "../frameworks/agents/model.ts";
import type { Pairing } from "./pairing.ts";
import type { BindingKey, BoundAt, Row } from "./result.ts";
import type { Shapes } from "./shapes.ts";
import type { SideName } from "./side.ts";

/** All that one agent binds under one name, on each side. */
export interface Slot {
  readonly key: BindingKey;
  readonly base: readonly Binding[];
  readonly head: readonly Binding[];
  readonly agents: Readonly<Record<SideName, Agent | undefined>>;
}

export interface Versions {
  readonly shapes: Readonly<Record<SideName, Shapes>>;
  /** Whether a file at the base and one at head have the same content. */
  isSame(basePath: string, headPath: string): boolean;
}

export function slotsOf(scope: string, { pairs, successorOf }: Pairing): Slot[] {
  const slots = pairs.flatMap((agents) => {
    const { name: agent, path: agentSource } = (agents.head ?? agents.base) as Agent;
    const base = groupBy(agents.base?.bindings ?? [], (binding) => toolKey(binding, successorOf));
    const head = groupBy(agents.head?.bindings ?? [], (binding) => toolKey(binding));
    return [...new Map([...base, ...head])].flatMap(([tool, [binding]]): Slot[] => {
      const key = binding && { scope, agent, agentSource, tool, kind: binding.kind };
      return key ? [{ key, agents, base: base.get(tool) ?? [], head: head.get(tool) ?? [] }] : [];
    });
  });
  return slots.sort(
    ({ key: a }, { key: b }) =>
      compareText(a.agentSource, b.agentSource) || compareText(a.agent, b.agent) || compareText(a.tool, b.tool),
  );
}

export function toolKey({ kind, name, target }: Binding, successorOf = (agent: AgentIdentity) => agent): string {
  if (kind !== "handoff" && kind !== "sub-agent") return name;
  const now = target && successorOf(target);
  return now ? `handoff:${now.path}:${now.name}` : `handoff:${name}`;
}

/** Undefined when both sides bind the same. */
export async function rowOf({ key, base, head, agents }: Slot, versions: Versions): Promise<Row | undefined> {
  const [before, after] = [base[0], head[0]];
  const places = { before: before ? boundAt(before) : null, after: after ? boundAt(after) : null };
  if (before && after) {
    const why = await differenceBetween(base, head, versions);
    return why === undefined ? undefined : { ...key, change: "changed", why, ...places };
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

async function differenceBetween(
  base: readonly Binding[],
  head: readonly Binding[],
  { shapes, isSame }: Versions,
): Promise<string | undefined> {
  const differs = async <Item extends { readonly region: Part["region"] }>(
    itemsOf: (binding: Binding) => readonly Item[],
    shapeOf: (side: Shapes, item: Item) => Promise<string>,
  ): Promise<boolean> => {
    const [old, now] = [base.flatMap(itemsOf), head.flatMap(itemsOf)];
    const isUntouched = ({ region }: Item, i: number): boolean =>
      region.startLine === now[i]?.region.startLine && isSame(region.path, now[i].region.path);
    if (old.length === now.length && old.every(isUntouched)) return false;
    const spelled = async (side: Shapes, items: readonly Item[]): Promise<string> =>
      [...new Set(await Promise.all(items.map((item) => shapeOf(side, item))))].sort().join("\n");
    return (await spelled(shapes.base, old)) !== (await spelled(shapes.head, now));
  };
  for (const [kind, why] of PART_DIFFERENCES) {
    const partsOf = ({ parts }: Binding): Part[] => parts.filter((part) => part.kind === kind);
    if (await differs(partsOf, (side, part) => side.ofPart(part))) return why;
  }
  const hasNewCondition = await differs(
    ({ listed }) => [{ region: listed }],
    (side, { region }) => side.conditionsOn(region),
  );
  return hasNewCondition ? "The condition under which it is bound changed." : undefined;
}

const PART_DIFFERENCES = [
  ["definition", "Its definition changed."],
  ["options", "Its options changed."],
] as const;

function boundAt({ listed, functions: [first] }: Binding): BoundAt {
  return {
    path: listed.path,
    line: listed.startLine,
    definition: first ? { path: first.path, line: first.line } : null,
  };
}
