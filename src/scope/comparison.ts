// Compares the agents of one application on the two sides of a change.
import { posix } from "node:path";
import type { Comparison } from "../change/comparison.ts";
import { answer, type Limit } from "../contract/limits.ts";
import type { Agent } from "../frameworks/agents/model.ts";
import { pairAgents } from "../frameworks/agents/pairing.ts";
import { possibleRewirers, readAgents } from "../frameworks/agents/reader.ts";
import type { Change } from "../git/types.ts";
import type { Bounds } from "../graph/search.ts";
import type { Grammars } from "../languages/grammars.ts";
import { folderOf } from "./applications.ts";
import { toolsReaching } from "./callees.ts";
import { holds } from "./packages.ts";
import type { Application, ApplicationComparison, NamedAgent, ReachingTool, Row } from "./result.ts";
import { modelRowOf, rowOf, slotsOf, toolKey } from "./rows.ts";
import type { ScopeSide, Sides } from "./side.ts";
import { ChangedCode } from "./versions/changed-code.ts";
import { Versions } from "./versions/versions.ts";

export interface Compared {
  readonly comparison: ApplicationComparison;
  readonly rows: readonly Row[];
  readonly reaching: readonly ReachingTool[];
  /** The files that define what was compared, on either side. */
  readonly toolFiles: readonly string[];
}

export class Comparer {
  readonly #change: Change;
  readonly #sides: Sides;
  readonly #bounds: Bounds;
  readonly #versions: Versions;
  readonly #changedCode: ChangedCode;

  /** `bounds` are those of the search from a tool to changed code. */
  constructor(comparison: Comparison, sides: Sides, bounds: Bounds, grammars: Grammars) {
    this.#change = comparison.change;
    this.#sides = sides;
    this.#bounds = bounds;
    this.#versions = new Versions(comparison, sides, grammars);
    this.#changedCode = new ChangedCode(comparison, sides, this.#versions);
  }

  compare(application: Application): Compared {
    const base = agentsIn(this.#sides.base, application);
    const head = agentsIn(this.#sides.head, application);
    const pairing = pairAgents(base.agents, head.agents, (path) => this.#pathAtHead(path, application));
    const slots = slotsOf(application.scope, pairing);
    const rows = [
      ...slots.flatMap((slot) => rowOf(slot, this.#versions) ?? []),
      ...pairing.pairs.flatMap((agents) => modelRowOf(application.scope, agents, this.#versions) ?? []),
    ];
    const callees = toolsReaching(this.#changedCode, slots, this.#versions, this.#sides.head.graph, this.#bounds);

    // A gap that both sides have is told once, by its place at head.
    const sameGap = ({ path = "", message }: Limit): string => `${path} ${message.replace(/ at \S+:\d+/, "")}`;
    const atHead = new Set(head.limits.map(sameGap));
    const onlyAtBase = base.limits
      .filter((limit) => !atHead.has(sameGap({ ...limit, path: this.#pathAtHead(limit.path ?? "", application) })))
      .map((limit) => ({ ...limit, message: `At the base: ${limit.message}` }));
    const { limits } = answer([...head.limits, ...onlyAtBase, ...callees.limits]);
    const status = limits.length > 0 ? "partial" : pairing.pairs.length > 0 ? "compared" : "not_established";
    const formers = new Map(pairing.pairs.map((pair) => [pair.head, pair.base]));
    const agents = {
      base: base.agents.map((agent) => namedAgent(agent)),
      head: head.agents.map((agent) => namedAgent(agent, formers.get(agent))),
    };
    const bindings = slots.flatMap((slot) => [...slot.base, ...slot.head]);
    return {
      comparison: { ...application, status, agents, limits },
      rows,
      reaching: callees.reaching,
      toolFiles: bindings.flatMap(({ definitions, schemas }) => [...definitions, ...schemas].map(({ path }) => path)),
    };
  }

  #pathAtHead(path: string, { scope, baseScope }: Application): string {
    const renamed = this.#change.files.find(({ base }) => base?.path === path)?.head?.path;
    return renamed ?? (holds(baseScope, path) ? posix.join(scope, posix.relative(`/${baseScope}`, `/${path}`)) : path);
  }
}

function agentsIn(side: ScopeSide, application: Application): { agents: readonly Agent[]; limits: Limit[] } {
  const { code, roles } = side;
  const isInside = (path: string): boolean => holds(folderOf(application, side.name), path);
  const searched = side.searched.filter(isInside);
  const builders = searched.filter((path) => roles.wires(path));
  const others = builders.length > 0 ? [...possibleRewirers(code, builders), ...side.changed].filter(isInside) : [];
  const { agents, gaps } = readAgents(code, roles, [...builders, ...others]);
  const limits = [...gaps.map((gap): Limit => ({ kind: "unread-capability", ...gap })), ...side.unreadIn(searched)];
  return { agents, limits };
}

function namedAgent({ name, path, line, bindings }: Agent, former?: Agent): NamedAgent {
  const tools = [...new Set(bindings.map((binding) => toolKey(binding)))];
  return {
    agent: name,
    path,
    line,
    tools: tools.sort(),
    ...(former && former.name !== name && { formerName: former.name }),
  };
}
