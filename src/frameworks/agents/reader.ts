// Reads the agents that some files construct, with everything that is bound to them.

import { moduleWordOf } from "../../languages/python/code.ts";
import { remembered, uniqueBy } from "../../support/collections.ts";
import { readEntry } from "./bindings.ts";
import { defaultSandbox, nodesOf, withDefaultsSpelledOut } from "./entries.ts";
import { type Agent, type BindingGap, identityKey } from "./model.ts";
import { type AgentInstance, agentsAt, instancesOf, type Reading } from "./naming.ts";
import { isApplicationCode } from "./paths.ts";
import type { ApplicationCode } from "./python.ts";
import type { Roles } from "./roles.ts";
import { CAPABILITIES, type Capability, capabilitiesOf, sdkOfSubclass } from "./sdk.ts";
import { argumentOf, parameterAt } from "./trace/calls.ts";
import { callOf, locate, type Region, regionOf, step, type TracedTerm, termAt } from "./trace/terms.ts";
import { Tracer } from "./trace/tracer.ts";
import { type Construction, classOfReceiver, type Rewire } from "./wiring.ts";

export interface Agents {
  /** In the order of their files and lines. */
  readonly agents: readonly Agent[];
  readonly gaps: readonly BindingGap[];
}

/** Reads these files and no others for constructions and rewires. What those name is followed anywhere. */
export function readAgents(code: ApplicationCode, roles: Roles, paths: readonly string[]): Agents {
  const reader = new Reader({ code, roles, tracer: new Tracer(code), products: new Map() });
  const wirings = [...new Set(paths)].sort().map((path) => roles.wiringOf(path));
  for (const construction of wirings.flatMap(({ constructions }) => constructions)) reader.construct(construction);
  for (const rewire of wirings.flatMap(({ rewires }) => rewires)) reader.rewire(rewire);
  for (const { symbol } of wirings.flatMap(({ subclasses }) => subclasses)) {
    reader.note(symbol, `${symbol.name} subclasses an agent class, so its methods can choose what it uses.`);
  }
  return reader.finish();
}

/** The files whose words allow that they change the agents of these builders. This parses nothing. */
export function possibleRewirers({ sources }: ApplicationCode, builders: readonly string[]): string[] {
  const words = new Set(builders.map(moduleWordOf));
  const paths = [...words].flatMap((word) =>
    CAPABILITIES.flatMap((capability) => sources.mentioning(word, capability)),
  );
  return [...new Set(paths)].filter(isApplicationCode);
}

class Reader {
  readonly #reading: Reading;
  readonly #agents = new Map<string, Agent>();
  readonly #gaps: BindingGap[] = [];

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  construct(construction: Construction): void {
    const { call, site, sdk, original } = construction;
    const region = regionOf(call.unit.path, site);
    for (const instance of instancesOf(this.#reading, construction, termAt(call.unit, call.id, region))) {
      const { term, ...identity } = instance;
      const agent = remembered(this.#agents, identityKey(identity), (): Agent => {
        return {
          ...identity,
          sdk,
          line: site.line,
          owner: site.owner,
          constructions: [],
          bindings: [],
          models: [],
          unread: new Set(),
        };
      });
      agent.constructions.push(call);
      const { tracer } = this.#reading;
      for (const capability of capabilitiesOf(call)) {
        const lists = this.#argumentsOf(instance, capability);
        const isDefault = capability === "capabilities" && lists.length === 0 && original === undefined;
        this.#bind(
          agent,
          capability,
          region,
          isDefault ? defaultSandbox(term) : lists.flatMap((list) => tracer.entries(list)),
        );
      }
      const models = this.#argumentsOf(instance, "model").flatMap((model) => tracer.origins(model));
      agent.models.push(...models.map((origin) => ({ origin, construction: term })));
      if (original !== undefined) {
        this.note(agent, `${agent.name} is a copy, so it also has whatever its original was given by then.`);
      }
    }
  }

  rewire({ unit, line, object, capability, entry, list }: Rewire): void {
    const { code, roles, tracer } = this.#reading;
    if (roles.isOtherObject(unit, object)) return;
    const region = regionOf(unit.path, { line });
    const at = (id: number): TracedTerm => ({ ...termAt(unit, id, region), listed: region });
    const objects = tracer.origins(at(object));
    const instances = objects.flatMap((origin) => agentsAt(this.#reading, origin));
    const subclass = classOfReceiver(unit, object);
    // In a class that is no agent, `self.tools = ...` changes no agent.
    if (subclass && !sdkOfSubclass(code, subclass)) return;
    const agents = subclass
      ? [...this.#agents.values()].filter(({ owner }) => subclass.unit.definitionOf(owner)?.owner === subclass)
      : instances.flatMap((instance) => this.#agents.get(identityKey(instance)) ?? []);
    const entries = [
      ...(entry === undefined ? [] : tracer.origins(at(entry))),
      // `x.tools += more` names the old list too, which is bound already.
      ...(list === undefined ? [] : tracer.entries(at(list)).filter((one) => one.unit.spelling(one.id) !== capability)),
    ];
    for (const agent of new Set(agents)) this.#bind(agent, capability, region, entries);
    const isOtherObject = instances.length === 0 && objects.length > 0 && objects.every(isConstructedObject);
    if (isOtherObject) return;
    const names = [...new Set([...agents, ...instances].map(({ name }) => name))].join(", ");
    const message = names
      ? `This changes the ${capability} of ${names} after construction. Whether and when it runs is not known.`
      : `This changes the ${capability} of an object that may be an agent, but could not be traced to one.`;
    this.note({ path: unit.path, line }, message);
  }

  note({ path, line }: { path: string; line: number }, message: string): void {
    this.#gaps.push({ path, line, message });
  }

  finish(): Agents {
    return { agents: [...this.#agents.values()], gaps: uniqueBy(this.#gaps, (gap) => JSON.stringify(gap)) };
  }

  /** What the construction passes. A copy that passes nothing has its original's. */
  #argumentsOf({ term }: AgentInstance, keyword: string, seen: readonly Construction[] = []): TracedTerm[] {
    const { roles, tracer } = this.#reading;
    const given = argumentOf(tracer, term, keyword);
    const construction = roles.wiringOf(term.unit.path).constructions.find(({ call }) => call.id === term.id);
    if (given.length > 0 || construction?.original === undefined || seen.includes(construction)) return given;
    return tracer
      .origins(step(term, construction.original))
      .flatMap((origin) => agentsAt(this.#reading, origin))
      .flatMap((original) => this.#argumentsOf(original, keyword, [...seen, construction]));
  }

  #bind(agent: Agent, capability: Capability, region: Region, entries: readonly TracedTerm[]): void {
    const subject = `The ${capability} of ${agent.name}`;
    const place = { path: region.path, line: region.startLine };
    const { tracer } = this.#reading;
    const spelledOut = entries.flatMap((entry) =>
      capability === "edges" ? nodesOf(tracer, entry) : withDefaultsSpelledOut(tracer, entry),
    );
    for (const entry of spelledOut) {
      const { bindings, read, unread } = entry.isUnread
        ? { bindings: [], read: [], unread: [entry] }
        : readEntry(this.#reading, entry, capability, region);
      agent.bindings.push(...bindings);
      for (const origin of unread) {
        if (!agent.unread.has(capability))
          this.note(place, `${subject} could not be read in full: ${this.#describe(origin)}.`);
        agent.unread.add(capability);
      }
      for (const { callers, patch } of read) {
        const factory = callers[0]?.definition.symbol.qualifiedName;
        if (factory) this.note(place, `${subject} are chosen by the callers of ${factory}. Those found were followed.`);
        if (patch)
          this.note({ path: patch.path, line: patch.startLine }, `${subject} include a name that is replaced here.`);
      }
    }
  }

  #describe(origin: TracedTerm): string {
    const { unit, id, trail } = origin;
    const value = unit.expression(id);
    const parameter = parameterAt(origin);
    if (parameter)
      return `they depend on the parameter ${parameter.name} of ${parameter.definition.symbol.qualifiedName}`;
    const region = locate(this.#reading.code, origin) ?? trail.at(-1);
    const name = value.kind === "call" ? `${unit.spelling(value.callee)}()` : unit.spelling(id);
    return `they depend on ${name || "a value that is computed"} at ${region?.path}:${region?.startLine}`;
  }
}

/** A call of a class, which `agentsAt` has found to be no agent class. */
function isConstructedObject(origin: TracedTerm): boolean {
  const call = callOf(origin);
  return call !== undefined && /^[A-Z](?!.*Agent$)/.test(origin.unit.spelling(call.callee));
}
